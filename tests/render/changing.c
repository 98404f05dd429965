/* Variants and KHR_animation_pointer, in the picture and in the id buffer. */
#include "swatch.h"

#define UNLIT "'extensions':{'KHR_materials_unlit':{}}"

static void draw_at(rig *with, double time)
{
    CHECK_OK(gp_scene_set_animation(with->scene, 0, 0, time, NULL));
    rig_draw(with);
}

TEST(a_variant_changes_the_picture_and_the_pick)
{
    rig *with = rig_of_swatch(
        (swatch){"'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]}," UNLIT,
                 "'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[0,1,0,1],"
                 "'baseColorTexture':{'index':0}}," UNLIT,
                 .wall = true});
    for (int round = 0; round < 3; round++) {
        bool chosen = round == 1;
        CHECK_OK(gp_scene_set_variant(with->scene, 0, chosen ? 0 : GP_NONE, NULL));
        rig_draw(with);
        CHECK_LIGHT(rig_at(with, 1, -1), !chosen, chosen, 0);
        CHECK_LIGHT(rig_at(with, -1, -1), 1, chosen, chosen);
        CHECK_EQUAL(rig_pick(with, 1, -1).material, chosen);
        CHECK_EQUAL(rig_pick(with, -1, -1).node, chosen);
    }
    rig_destroy(with);
}

TEST(animated_alpha_changes_the_picture_and_the_pick)
{
    rig *with =
        rig_of_swatch((swatch){"'alphaMode':'BLEND'," UNLIT, .wall = true,
                               .pointer = "/materials/0/pbrMetallicRoughness/baseColorFactor",
                               .key = {1, 0, 0, 1}, .key_type = "VEC4"});
    draw_at(with, 0.5);
    CHECK_LIGHT(rig_at(with, 0, -1), 0.75, 0.5, 0.5);
    CHECK_EQUAL(rig_pick(with, 0, -1).node, 0);
    draw_at(with, 0);
    CHECK_LIGHT(rig_at(with, 0, -1), 1, 1, 1);
    CHECK_EQUAL(rig_pick(with, 0, -1).node, 1);
    rig_destroy(with);
}

TEST(an_animated_texture_transform_moves_the_holes)
{
    rig *with = rig_of_swatch((swatch){
        "'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1],'baseColorTexture':"
        "{'index':0,'extensions':{'KHR_texture_transform':{}}}}," UNLIT,
        .wall = true,
        .pointer = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/"
                   "KHR_texture_transform/offset",
        .key = {0.5F, 0}, .key_type = "VEC2"});
    for (int time = 0; time < 2; time++) {
        double hole = time ? 1 : -1;
        draw_at(with, time);
        CHECK_LIGHT(rig_at(with, hole, -1), 1, 1, 1);
        CHECK_LIGHT(rig_at(with, -hole, -1), 1, 0, 0);
        CHECK_EQUAL(rig_pick(with, hole, -1).node, 1);
        CHECK_EQUAL(rig_pick(with, -hole, -1).node, 0);
    }
    rig_destroy(with);
}

TEST(a_clip_brings_in_an_extension_that_rests_at_zero)
{
    rig *with = rig_of_swatch(
        (swatch){"'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0},"
                 "'extensions':{'KHR_materials_transmission':{}}",
                 .wall = true,
                 .pointer = "/materials/0/extensions/KHR_materials_transmission/transmissionFactor",
                 .key = {1}, .key_type = "SCALAR"});
    draw_at(with, 0);
    CHECK_LIGHT(rig_at(with, 0, -1), 0, 0, 0);
    draw_at(with, 0.5);
    CHECK_LIGHT(rig_at(with, 0, -1), 0.48, 0.48, 0.48);
    rig_destroy(with);
}

TEST(a_clip_changes_a_light)
{
    rig *with = rig_of_swatch((swatch){
        "'pbrMetallicRoughness':{'metallicFactor':0},'extensions':{'KHR_materials_specular':{"
        "'specularFactor':0}}",
        .light = {0, 0, 1}, .pointer = "/extensions/KHR_lights_punctual/lights/0/intensity",
        .key = {3.14159F}, .key_type = "SCALAR"});
    with->draw.physical_lights = true;
    draw_at(with, 0.25);
    CHECK_LIGHT(rig_at(with, 0, 0), 0.25, 0.25, 0.25);
    draw_at(with, 0.75);
    CHECK_LIGHT(rig_at(with, 0, 0), 0.75, 0.75, 0.75);
    rig_destroy(with);
}

TEST(a_clip_changes_a_camera)
{
    rig *with = rig_of_swatch((swatch){UNLIT, .pointer = "/cameras/0/orthographic/ymag", .key = {8},
                                       .key_type = "SCALAR"});
    CHECK_OK(gp_scene_set_animation(with->scene, 0, 0, 0.5, NULL));
    CHECK_OK(gp_scene_camera(with->scene, 0, 0, SIDE, SIDE, &with->camera, NULL));
    rig_draw(with);
    CHECK_LIGHT(rig_at(with, 0, 0.9), 1, 1, 1);
    CHECK_LIGHT(rig_at(with, 0, 1.1), 0, 0, 0);
    rig_destroy(with);
}

TEST(no_clip_changes_an_index_of_refraction_of_zero)
{
    rig *with = rig_of_swatch((swatch){"'pbrMetallicRoughness':{'metallicFactor':0,'"
                                       "roughnessFactor':0,'baseColorFactor':[1,0,0,1]},"
                                       "'extensions':{'KHR_materials_ior':{'ior':0}}",
                                       .furnace = true,
                                       .pointer = "/materials/0/extensions/KHR_materials_ior/ior",
                                       .key = {1.5F}, .key_type = "SCALAR"});
    draw_at(with, 1);
    CHECK_LIGHT(rig_at(with, 0, 0), 1, 1, 1);
    rig_destroy(with);
}
