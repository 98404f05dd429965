#include "gltf.h"
#include "solids.h"

#include "scene/material_state.h"

/* Node 0 > 1 > 2. Node 2 has two instances of two primitives, with materials 0 and 1; node 1 has
 * one of each too. The clip fades material 1, hides node 2 at its end, and dims the light. */
static gp_picker *load_shelf(void)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, test_square.positions);
    test_gltf_indices(&gltf, 6, test_square.indices);
    test_gltf_floats(&gltf, "VEC2", 4, test_square.uvs);
    test_gltf_floats(&gltf, "VEC3", 2, (float[]){3, 0, 0, 6, 0, 0});
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){0, 1});
    test_gltf_floats(&gltf, "VEC4", 2, (float[]){1, 1, 1, 1, 1, 1, 1, 0});
    test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "SCALAR", 2, (uint8_t[]){1, 0});
    test_gltf_image(&gltf, 2, 1, (uint8_t[]){9, 9, 9, 0, 9, 9, 9, 255});
    test_gltf_json(
        &gltf,
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'clear'}]},"
        "'KHR_lights_punctual':{'lights':[{'type':'point'}]}},'textures':[{'source':0}],"
        "'materials':[{},{'alphaMode':'BLEND'},{'alphaMode':'MASK','pbrMetallicRoughness':{"
        "'baseColorFactor':[1,1,1,0]}}],'nodes':[{'children':[1]},{'children':[2],'mesh':0},{"
        "'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':3}}}}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1,"
        "'material':0},{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1,'material':1,"
        "'extensions':{'KHR_materials_variants':{'mappings':[{'material':2,'variants':[0]}]}}}]}],"
        "'animations':[{'samplers':[{'input':4,'output':5},{'input':4,'output':6,'interpolation':"
        "'STEP'},{'input':4,'output':4}],'channels':[");
    static const char *const pointers[] = {"/materials/1/pbrMetallicRoughness/baseColorFactor",
                                           "/nodes/2/extensions/KHR_node_visibility/visible",
                                           "/extensions/KHR_lights_punctual/lights/0/intensity"};
    for (int i = 0; i < 3; i++)
        test_gltf_json(&gltf,
                       "{'sampler':%d,'target':{'path':'pointer','extensions':{"
                       "'KHR_animation_pointer':{'pointer':'%s'}}}}%s",
                       i, pointers[i], i < 2 ? "," : "]}]");
    return test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
}

static gp_hit hit_at(gp_picker *picker, double x)
{
    return test_hit_along(picker, (gp_vec3){x, 0.1, 1}, (gp_vec3){0, 0, -1});
}

static gpi_resolved_material look_of(gp_scene *scene, int32_t node, int32_t instance,
                                     int32_t primitive)
{
    gpi_placement *placement = gpi_scene_find(scene, 0);
    const gpi_part *part = NULL;
    REQUIRE(gpi_placement_find_part(placement, node, instance, primitive, &part, NULL) == GP_OK);
    gpi_resolved_material look;
    gpi_resolve_material(placement, part, &look);
    return look;
}

TEST(the_narrowest_target_decides_each_field)
{
    static const gp_target widest_first[] = {
        {0},
        {.has_material = true, .material = 1},
        {.has_node = true, .node = 0},
        {.has_node = true, .node = 1},
        {.has_node = true, .node = 2},
        {.has_node = true, .node = 2, .without_subtree = true},
        {.has_node = true, .node = 2, .has_instance = true, .instance = 1},
        {.has_node = true, .node = 2, .has_primitive = true, .primitive = 1},
        {.has_node = true, .has_instance = true, .has_primitive = true, .node = 2, 1, 1}};
    gp_picker *picker = load_shelf();
    gp_scene *scene = gp_picker_scene(picker);
    gpi_placement *placement = gpi_scene_find(scene, 0);
    for (size_t i = COUNT_OF(widest_first); i-- > 0;) {
        gp_override value = {.has_opacity = true, .opacity = (double)i / 10, .color = {0.5}};
        value.has_color = i == 0;
        CHECK_OK(gp_scene_set_override(scene, &widest_first[i], &value, NULL));
        CHECK(gpi_target_holds(placement, &widest_first[i], &placement->parts[5]));
        CHECK_EQUAL(gpi_target_holds(placement, &widest_first[i], &placement->parts[0]),
                    i == 0 || i == 2 || i == 3);
    }
    CHECK_EQUAL(look_of(scene, 2, 0, 0).opacity, 0.5);
    CHECK_EQUAL(look_of(scene, 2, 1, 0).opacity, 0.6);
    CHECK_EQUAL(look_of(scene, 2, 0, 1).opacity, 0.7);
    for (size_t i = COUNT_OF(widest_first); i-- > 0;) {
        test_case("target %zu", i);
        gpi_resolved_material look = look_of(scene, 2, 1, 1);
        gp_override value;
        CHECK_OK(gp_scene_get_override(scene, &widest_first[i], &value, NULL));
        CHECK_EQUAL(value.opacity, (double)i / 10);
        CHECK_EQUAL(look.opacity, value.opacity);
        CHECK(look.color && look.color[0] == 0.5);
        CHECK_OK(gp_scene_set_override(scene, &widest_first[i], NULL, NULL));
    }
    CHECK(look_of(scene, 2, 1, 1).opacity == 1 && !look_of(scene, 2, 1, 1).color);
    test_picker_end(picker);
}

TEST(shown_undoes_an_ancestor_but_not_a_material)
{
    gp_picker *picker = load_shelf();
    gp_scene *scene = gp_picker_scene(picker);
    gp_override hidden = {.presence = GP_PRESENCE_HIDDEN}, shown = {.presence = GP_PRESENCE_SHOWN};
    CHECK_OK(
        gp_scene_set_override(scene, &(gp_target){.has_node = true, .node = 0}, &hidden, NULL));
    CHECK_OK(gp_scene_set_override(scene, &(gp_target){.has_node = true, .node = 2}, &shown, NULL));
    CHECK_EQUAL(hit_at(picker, 0).kind, GP_HIT_NONE);
    CHECK_EQUAL(hit_at(picker, 3).primitive, 1);
    CHECK_OK(gp_scene_set_override(scene, &(gp_target){.has_material = true, .material = 1},
                                   &hidden, NULL));
    CHECK_EQUAL(hit_at(picker, 3).primitive, 0);
    CHECK_OK(gp_scene_clear_overrides(scene, GP_NONE, NULL));
    CHECK_EQUAL(hit_at(picker, 0).primitive, 1);
    test_picker_end(picker);
}

TEST(variants_and_animated_looks_change_the_pick)
{
    gp_picker *picker = load_shelf();
    gp_scene *scene = gp_picker_scene(picker);
    CHECK_OK(gp_scene_set_variant(scene, 0, 0, NULL));
    CHECK_EQUAL(look_of(scene, 1, GP_NONE, 1).material_index, 2);
    CHECK_EQUAL(hit_at(picker, 0).material, 0);
    CHECK_OK(gp_scene_set_variant(scene, 0, GP_NONE, NULL));

    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 0.5, NULL));
    CHECK_EQUAL(hit_at(picker, 3).material, 1);
    CHECK_EQUAL(gpi_placement_light(gpi_scene_find(scene, 0), 0)->intensity, 0.5);
    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 0.99, NULL));
    CHECK_EQUAL(hit_at(picker, 3).material, 0);
    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 1, NULL));
    CHECK_EQUAL(hit_at(picker, 3).kind, GP_HIT_NONE);
    CHECK_OK(gp_scene_set_flag(scene, 0, 2, GP_NODE_VISIBLE, true, NULL));
    CHECK_EQUAL(hit_at(picker, 3).node, 2);
    CHECK_OK(gp_scene_reset(scene, 0, 2, GP_RESET_FLAGS, NULL));
    CHECK_EQUAL(hit_at(picker, 3).kind, GP_HIT_NONE);
    CHECK_OK(gp_scene_set_animation(scene, 0, GP_NONE, 0, NULL));
    CHECK_EQUAL(hit_at(picker, 3).material, 1);
    test_picker_end(picker);
}

TEST(a_material_of_the_callers_is_copied_and_gets_the_alpha_that_it_needs)
{
    gp_picker *picker = load_shelf();
    gp_scene *scene = gp_picker_scene(picker);
    char name[] = "lace";
    gp_material lace;
    gp_material_init(&lace);
    lace.name = name;
    lace.alpha_mode = GP_ALPHA_MASK;
    lace.textures[GP_TEXTURE_BASE_COLOR].has_texture = true;
    lace.textures[GP_TEXTURE_BASE_COLOR].texture = 0;
    gp_override value = {.material = &lace};
    CHECK_OK(gp_scene_set_override(scene, &(gp_target){0}, &value, NULL));
    name[0] = 'r';
    lace.textures[GP_TEXTURE_BASE_COLOR].texture = 1;
    CHECK_EQUAL(gp_scene_set_override(scene, &(gp_target){0}, &value, NULL), GP_ERROR_ARGUMENT);

    /* What was read back can be set again, though it points into what it replaces. */
    CHECK_OK(gp_scene_get_override(scene, &(gp_target){0}, &value, NULL));
    CHECK_OK(gp_scene_set_override(scene, &(gp_target){0}, &value, NULL));
    CHECK_TEXT(look_of(scene, 1, GP_NONE, 0).material->name, "lace");
    CHECK_EQUAL(hit_at(picker, -0.5).kind, GP_HIT_NONE);
    CHECK_EQUAL(hit_at(picker, 0.5).kind, GP_HIT_TRIANGLE);
    test_picker_end(picker);
}

TEST(a_bad_target_or_override_is_refused)
{
    gp_material broken;
    gp_material_init(&broken);
    broken.anisotropy_rotation = NAN;
    const struct {
        gp_target target;
        gp_override value;
    } cases[] = {
        {.target = {.placement = 1}},
        {.target = {.has_material = true, .material = 3}},
        {.target = {.has_material = true, .has_node = true}},
        {.target = {.has_primitive = true}},
        {.target = {.has_node = true, .node = 0, .has_primitive = true}},
        {.target = {.has_node = true, .node = 1, .has_instance = true}},
        {.target = {.has_node = true, .node = 2, .has_instance = true, .instance = 2}},
        {.value = {.has_opacity = true, .opacity = 1.5}},
        {.value = {.has_color = true, .color = {0, NAN, 0}}},
        {.value = {.material = &broken}},
    };
    gp_picker *picker = load_shelf();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("case %zu", i);
        CHECK_EQUAL(
            gp_scene_set_override(gp_picker_scene(picker), &cases[i].target, &cases[i].value, NULL),
            GP_ERROR_ARGUMENT);
    }
    test_picker_end(picker);
}
