/* Each material extension against its specification's formulas. A swatch's right half shows the
 * factors alone, and its left half what a texel does to them. */
#include "swatch.h"

#define PI 3.14159265358979323846

#define BASE(level, metallic, roughness)                                                           \
    "'pbrMetallicRoughness':{'baseColorFactor':[" #level "," #level "," #level ",1],"              \
    "'metallicFactor':" #metallic ",'roughnessFactor':" #roughness "},"
#define WITH(extensions) "'extensions':{" extensions "}"
#define KHR(name, members) "'KHR_materials_" #name "':{" members "}"
#define IOR(value) KHR(ior, "'ior':" #value)
#define MAP(name) "'" #name "Texture':{'index':0}"
#define NO_GLOSS KHR(specular, "'specularFactor':0") ","
/* clang-format off */
#define GREY(level) {level, level, level}
/* clang-format on */

typedef struct example {
    swatch of;
    double left[3], right[3];
} example;

static void check_examples(const example *examples, size_t count, int tolerance)
{
    for (size_t i = 0; i < count; i++) {
        test_case("%zu: %s", i, examples[i].of.material);
        rig *with = rig_of_swatch(examples[i].of);
        rig_draw(with);
        check_light(rig_at(with, -1, -1), examples[i].left, tolerance);
        check_light(rig_at(with, 1, -1), examples[i].right, tolerance);
        rig_destroy(with);
    }
}

/* The sRGB byte 188 is a half, and 137 a quarter. The linear byte 51 is a fifth. */

TEST(ior_sets_the_reflectance)
{
    const example examples[] = {
        {{BASE(0, 0, 0) WITH(""), .furnace = true}, GREY(0.04), GREY(0.04)},
        {{BASE(0, 0, 0) WITH(IOR(3)), .furnace = true}, GREY(0.25), GREY(0.25)},
        {{BASE(0, 0, 0) WITH(IOR(0)), .furnace = true}, GREY(1), GREY(1)},
    };
    check_examples(examples, COUNT_OF(examples), 2);
}

TEST(specular_scales_and_tints_the_reflection_and_the_base_gets_the_rest)
{
    const example examples[] = {
        {{BASE(0, 0, 0) WITH(IOR(3) "," KHR(specular, "'specularFactor':0.5," MAP(specular))),
          .texel = {0, 0, 0, 51}, .furnace = true},
         GREY(0.025),
         GREY(0.125)},
        {{BASE(0, 0, 0)
              WITH(IOR(3) "," KHR(specular, "'specularColorFactor':[2,1,0.5]," MAP(specularColor))),
          .texel = {188, 137, 0, 0}, .furnace = true},
         {0.25, 0.0625, 0},
         {0.5, 0.25, 0.125}},
        {{BASE(0.4, 0, 0) WITH(IOR(3) "," KHR(specular, MAP(specularColor))),
          .texel = {255, 0, 0, 255}, .furnace = true},
         {0.55, 0.3, 0.3},
         GREY(0.55)},
    };
    check_examples(examples, COUNT_OF(examples), 2);
}

/* GGX for a white f0, with the viewer along the normal and the light `angle` from it, times the
 * cosine. The alphas are along the light's side and across it. */
static double highlight(double angle, double along, double across)
{
    double spread = pow(sin(angle / 2) / along, 2) + pow(cos(angle / 2), 2);
    double visibility = 0.5 / (cos(angle) + hypot(along * sin(angle), cos(angle)));
    return visibility * cos(angle) / (PI * along * across * spread * spread);
}

TEST(clearcoat_reflects_over_the_base_and_dims_it)
{
    const example examples[] = {
        {{BASE(0, 0, 1) WITH(NO_GLOSS KHR(clearcoat, "'clearcoatFactor':1," MAP(clearcoat))),
          .texel = {51, 0, 0, 0}, .furnace = true},
         GREY(0.008),
         GREY(0.04)},
        {{.material = "'emissiveFactor':[1,1,1]," WITH(
              KHR(clearcoat, "'clearcoatFactor':1," MAP(clearcoat)))},
         GREY(1),
         GREY(0.96)},
        {{BASE(0, 0, 1) WITH(NO_GLOSS KHR(
              clearcoat,
              "'clearcoatFactor':1,'clearcoatRoughnessFactor':0.5," MAP(clearcoatRoughness))),
          .texel = {0, 153, 0, 0}, .light = {0, 0, 1}},
         GREY(0.04 * highlight(0, 0.09, 0.09)),
         GREY(0.04 * highlight(0, 0.25, 0.25))},
    };
    check_examples(examples, COUNT_OF(examples), 2);
}

TEST(a_normal_map_leans_only_its_own_layer_with_or_without_tangents)
{
#define COAT "'clearcoatFactor':1,'clearcoatRoughnessFactor':0.3"
    /* The texel leans the normal by `lean` toward +y, which is half way to the light. */
    double lean = atan2(2 * 170 - 255, 255), alpha2 = pow(0.3, 4), cosine = cos(lean);
    double peak = 0.04 / (4 * PI * alpha2 * cosine), flat = 0.04 * highlight(2 * lean, 0.09, 0.09);
    const struct {
        const char *material;
        double wanted;
    } cases[] = {
        {BASE(0, 0, 1) WITH(NO_GLOSS KHR(clearcoat, COAT "," MAP(clearcoatNormal))), peak},
        {BASE(0, 0, 1) MAP(normal) "," WITH(NO_GLOSS KHR(clearcoat, COAT)), flat},
        {BASE(0, 0, 0.3) MAP(normal), peak},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        test_case("%zu", i);
        rig *with =
            rig_of_swatch((swatch){cases[i / 2].material, .texel = {128, 170, 255, 255},
                                   .light = {0, sin(2 * lean), cos(2 * lean)}, .tangents = i % 2});
        rig_draw(with);
        double wanted = cases[i / 2].wanted;
        CHECK_LIGHT(rig_at(with, -1, -1), wanted, wanted, wanted);
        rig_destroy(with);
    }
}

/* The same for the fibres of a white sheen. */
static double sheen(double angle, double roughness)
{
    double power = 1 / (roughness * roughness);
    return (2 + power) * pow(sin(angle / 2), power) / (2 * PI) * 0.25 * cos(angle);
}

TEST(sheen_catches_light_from_the_side_and_takes_its_share_from_the_base)
{
    gp_vec3 side = {sin(1), 0, cos(1)};
    double rough = sheen(1, 1), albedo = 0;
    for (int i = 0; i < 157; i++) albedo += sheen(i * 0.01, 1) * 2 * PI * sin(i * 0.01) * 0.01;
    const example examples[] = {
        {{BASE(0, 0, 1) WITH(NO_GLOSS KHR(
              sheen, "'sheenColorFactor':[1,1,0.5],'sheenRoughnessFactor':1," MAP(sheenColor))),
          .texel = {188, 0, 255, 0}, .light = side},
         {rough / 2, 0, rough / 2},
         {rough, rough, rough / 2}},
        {{BASE(0, 0, 1) WITH(NO_GLOSS KHR(
              sheen, "'sheenColorFactor':[1,1,1],'sheenRoughnessFactor':1," MAP(sheenRoughness))),
          .texel = {0, 0, 0, 153}, .light = side},
         GREY(sheen(1, 0.6)),
         GREY(rough)},
        {{BASE(0.5, 0, 1) WITH(NO_GLOSS KHR(
              sheen, "'sheenColorFactor':[1,0,0],'sheenRoughnessFactor':1," MAP(sheenColor))),
          .furnace = true},
         GREY(0.5),
         {0.5 + albedo / 2, 0.5 - albedo / 2, 0.5 - albedo / 2}},
    };
    check_examples(examples, COUNT_OF(examples), 2);
}

#define CLEAR KHR(transmission, "'transmissionFactor':1")

TEST(transmission_shows_what_is_behind_through_the_base_colour)
{
    const example examples[] = {
        {{BASE(0.5, 0, 0) WITH(KHR(transmission, "'transmissionFactor':0.8," MAP(transmission))),
          .texel = {51, 0, 0, 0}, .wall = true},
         GREY(0.96 * 0.08),
         GREY(0.96 * 0.4)},
        {{BASE(1, 1, 0) WITH(CLEAR), .wall = true}, GREY(0), GREY(0)},
    };
    check_examples(examples, COUNT_OF(examples), 2);
}

TEST(roughness_blurs_what_is_behind_unless_light_is_not_bent)
{
    static const struct {
        const char *material;
        bool blurs;
    } cases[] = {{BASE(1, 0, 0) WITH(CLEAR), false},
                 {BASE(1, 0, 0.6) WITH(CLEAR), true},
                 {BASE(1, 0, 0.6) WITH(CLEAR "," IOR(1)), false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("%s", cases[i].material);
        rig *with = rig_of_swatch((swatch){cases[i].material, .wall = true});
        rig_draw(with);
        int past_the_edge = rig_at(with, 0, 0.3)[0];
        CHECK(cases[i].blurs ? past_the_edge > 60 : past_the_edge == 0);
        rig_destroy(with);
    }
}

TEST(glass_is_transparent_over_a_transparent_background_and_picked_unless_let_through)
{
    rig *with = rig_of_swatch((swatch){BASE(1, 0, 0) WITH(CLEAR), .wall = true});
    with->draw.background[3] = 0;
    rig_draw(with);
    CHECK_NEAR(rig_at(with, 0, 1)[3], 0.04 * 255, 2);
    CHECK_EQUAL(rig_at(with, 0, -1)[3], 255);
    CHECK_EQUAL(rig_pick(with, 0, -1).node, 0);
    gp_hit hit = {0};
    gp_gpu_pick_options through = {.pick.through_glass = true};
    CHECK_OK(
        gp_renderer_pick(with->renderer, &with->camera, rig_pixel(0, -1), &through, &hit, NULL));
    CHECK_EQUAL(hit.node, 1);
    rig_destroy(with);
}

/* A thickness is in the mesh's units, and the swatch's node doubles it. */

TEST(volume_absorbs_by_the_distance_in_the_world)
{
    const example absorbing = {{BASE(1, 0, 0) WITH(NO_GLOSS CLEAR "," KHR(
                                    volume, "'thicknessFactor':2.5,'attenuationDistance':2.5,"
                                            "'attenuationColor':[0.5,1,0.2]," MAP(thickness))),
                                .texel = {0, 51, 0, 0}, .wall = true},
                               {pow(0.5, 0.4), 1, pow(0.2, 0.4)},
                               {0.25, 1, 0.04}};
    check_examples(&absorbing, 1, 2);
}

TEST(volume_bends_light_by_snells_law)
{
    rig *with = rig_of_swatch((swatch){
        BASE(1, 0, 0) WITH(IOR(2) "," CLEAR "," KHR(volume, "'thicknessFactor':1," MAP(thickness))),
        .wall = true, .lean = 0.8});
    rig_draw(with);
    double shift = 2 * sin(0.8 - asin(sin(0.8) / 2));
    CHECK(rig_at(with, 1, shift - 0.1)[0] > 200 && rig_at(with, 1, shift + 0.1)[0] < 50);
    CHECK(rig_at(with, -1, -0.1)[0] > 200 && rig_at(with, -1, 0.1)[0] < 50);
    rig_destroy(with);
}

TEST(dispersion_bends_blue_more_than_red)
{
    /* An Abbe number of 1 spreads the index from 1.5 to 2.5. */
    rig *with = rig_of_swatch(
        (swatch){BASE(1, 0, 0) WITH(IOR(2) "," CLEAR "," KHR(volume, "'thicknessFactor':1") "," KHR(
                     dispersion, "'dispersion':20")),
                 .wall = true, .lean = 0.8});
    rig_draw(with);
    for (int channel = 0; channel < 3; channel++) {
        double shift = 2 * sin(0.8 - asin(sin(0.8) / (1.5 + 0.5 * channel)));
        CHECK(rig_at(with, 1, shift - 0.09)[channel] > 200);
        CHECK(rig_at(with, 1, shift + 0.09)[channel] < 50);
    }
    rig_destroy(with);
}

/* A film of index 2 on a base of index 4, by Airy's formula. */
static double film(double thickness, double wavelength)
{
    double wave = cos(8 * PI * thickness / wavelength);
    return (2 + 2 * wave) / (9 + 1.0 / 9 + 2 * wave);
}

TEST(iridescence_colours_the_reflection_by_the_films_thickness)
{
#define FILM(members)                                                                              \
    BASE(0, 0, 0)                                                                                  \
    WITH(IOR(4) "," KHR(iridescence, "'iridescenceFactor':1,'iridescenceIor':2," members))
    /* sRGB's primaries are no single wavelengths, so these only come near. */
    enum { RED = 610, GREEN = 545, BLUE = 450 };
    const example examples[] = {
        {{FILM("'iridescenceThicknessMinimum':0,'iridescenceThicknessMaximum':140," MAP(
              iridescenceThickness)),
          .texel = {0, 51, 0, 0}, .furnace = true},
         {film(28, RED), film(28, GREEN), film(28, BLUE)},
         {film(140, RED), film(140, GREEN), film(140, BLUE)}},
        {{FILM("'iridescenceThicknessMaximum':140," MAP(iridescence)), .texel = {0, 255, 255, 255},
          .furnace = true},
         GREY(0.36),
         {film(140, RED), film(140, GREEN), film(140, BLUE)}},
    };
    check_examples(examples, COUNT_OF(examples), 8);
}

TEST(anisotropy_stretches_the_highlight_along_its_direction)
{
#define BRUSHED(members)                                                                           \
    BASE(0, 0, 0.4)                                                                                \
    WITH(IOR(0) "," KHR(anisotropy, "'anisotropyStrength':0.7," members))
    /* The light is toward (1, 1), as a white texel points. */
    double angle = 0.7, smooth = 0.16, rough = smooth + (1 - smooth) * 0.49;
    gp_vec3 light = {sin(angle) * sqrt(0.5), sin(angle) * sqrt(0.5), cos(angle)};
    double along = highlight(angle, rough, smooth), across = highlight(angle, smooth, rough);
    for (int tangents = 0; tangents < 2; tangents++) {
        const example examples[] = {
            {{BRUSHED("'anisotropyRotation':0.785398"), .light = light, .tangents = tangents},
             GREY(along),
             GREY(along)},
            {{BRUSHED(MAP(anisotropy)), .texel = {255, 255, 0, 0}, .light = light,
              .tangents = tangents},
             GREY(highlight(angle, smooth, smooth)),
             GREY(along)},
            {{BRUSHED("'anisotropyRotation':1.570796," MAP(anisotropy)), .texel = {255, 0, 255, 0},
              .light = light, .tangents = tangents},
             GREY(along),
             GREY(across)},
        };
        check_examples(examples, COUNT_OF(examples), 2);
    }
}

TEST(emissive_strength_unlit_and_specular_glossiness)
{
    const example examples[] = {
        {{"'emissiveFactor':[0.1,0.2,0]," MAP(emissive) "," WITH(
              KHR(emissive_strength, "'emissiveStrength':4")),
          .texel = {188, 137, 255, 0}},
         {0.2, 0.2, 0},
         {0.4, 0.8, 0}},
        {{.material = BASE(0.3, 0, 1) WITH(KHR(unlit, ""))}, GREY(0.3), GREY(0.3)},
        {{WITH(KHR(
              pbrSpecularGlossiness,
              "'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.5,0.2]," MAP(specularGlossiness))),
          .texel = {137, 188, 0, 255}, .furnace = true},
         {0.25, 0.25, 0},
         {1, 0.5, 0.2}},
    };
    check_examples(examples, COUNT_OF(examples), 2);
}
