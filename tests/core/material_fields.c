#include "gltf.h"
#include "solids.h"

#include "scene/material_state.h"

/* Node 0 > 1, a square of rough brown wood, which a variant makes steel. */
static gp_picker *load_plank(test_heap *heap)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, test_square.positions);
    test_gltf_indices(&gltf, 6, test_square.indices);
    test_gltf_floats(&gltf, "VEC2", 4, test_square.uvs);
    test_gltf_json(&gltf,
                   "'extensions':{'KHR_materials_variants':{'variants':[{'name':'steel'}]}},"
                   "'materials':[{'name':'wood','pbrMetallicRoughness':{'metallicFactor':0,"
                   "'roughnessFactor':0.5,'baseColorFactor':[0.5,0.25,0,0.25]}},{'name':'steel'}],"
                   "'nodes':[{'children':[1]},{'mesh':0}],'meshes':[{'primitives':[{'attributes':{"
                   "'POSITION':0,'TEXCOORD_0':2},'indices':1,'material':0,'extensions':{'KHR_"
                   "materials_variants':{"
                   "'mappings':[{'material':1,'variants':[0]}]}}}]}]");
    return test_picker_over(test_gltf_load(&gltf), heap ? test_allocator(heap) : (gp_allocator){0});
}

static const gp_material *material_of(gp_scene *scene)
{
    gpi_placement *placement = gpi_scene_find(scene, 0);
    gpi_resolved_material resolved;
    gpi_resolve_material(placement, placement->parts, &resolved);
    return resolved.material;
}

static gp_status patch(gp_scene *scene, gp_target target, uint64_t fields, gp_material values)
{
    return gp_scene_set_override(
        scene, &target, &(gp_override){.material = &values, .material_fields = fields}, NULL);
}

static const gp_target group = {.has_node = true}, plank = {.has_node = true, .node = 1},
                       wood = {.has_material = true};

TEST(an_override_changes_only_the_fields_that_it_names)
{
    gp_picker *picker = load_plank(NULL);
    gp_scene *scene = gp_picker_scene(picker);
    CHECK_OK(patch(scene, plank, GP_FIELD_ROUGHNESS, (gp_material){.roughness = 0.875}));
    const gp_material *got = material_of(scene);
    CHECK(got->roughness == 0.875 && got->metallic == 0 && got->base_color[1] == 0.25);
    CHECK_TEXT(got->name, "wood");
    gp_override kept;
    CHECK_OK(gp_scene_get_override(scene, &plank, &kept, NULL));
    CHECK(kept.material_fields == GP_FIELD_ROUGHNESS && kept.material->roughness == 0.875);

    CHECK_OK(patch(scene, wood, GP_FIELD_IOR | GP_FIELD_ROUGHNESS, (gp_material){.ior = 2}));
    CHECK_OK(patch(scene, group, GP_FIELD_CLEARCOAT, (gp_material){.clearcoat = 1}));
    got = material_of(scene);
    CHECK(got->roughness == 0.875 && got->ior == 2 && got->clearcoat == 1 && got->metallic == 0);

    CHECK_OK(gp_scene_set_variant(scene, 0, 0, NULL));
    got = material_of(scene);
    CHECK(got->roughness == 0.875 && got->ior == 1.5 && got->clearcoat == 1 && got->metallic == 1);

    /* With no fields named it is a whole material, which narrower fields still change. */
    CHECK_OK(patch(scene, group, 0, (gp_material){.metallic = 0.75}));
    got = material_of(scene);
    CHECK(got->roughness == 0.875 && got->ior == 0 && got->metallic == 0.75);
    test_picker_end(picker);
}

TEST(a_named_field_changes_the_pick)
{
    gp_picker *picker = load_plank(NULL);
    gp_vec3 from = {0.1, 0.1, 1}, along = {0, 0, -1};
    CHECK_EQUAL(test_hit_along(picker, from, along).node, 1);
    CHECK_OK(patch(gp_picker_scene(picker), (gp_target){0}, GP_FIELD_ALPHA_MODE,
                   (gp_material){.alpha_mode = GP_ALPHA_MASK}));
    CHECK_EQUAL(test_hit_along(picker, from, along).node, GP_NONE);
    test_picker_end(picker);
}

TEST(a_new_texture_cuts_its_holes_and_lives_as_long_as_its_override)
{
    test_heap heap = {0};
    gp_picker *picker = load_plank(NULL);
    gp_scene *scene = gp_picker_scene(picker);
    gp_material material;
    gp_material_init(&material);
    gp_texture_use *use = &material.textures[GP_TEXTURE_BASE_COLOR];
    material.alpha_mode = GP_ALPHA_BLEND;
    use->has_texture = true;
    use->texture = 0;
    gp_texture_pixels left_clear = {
        .pixels = {.width = 2,
                   .height = 1,
                   .rgba = {.data = (uint8_t[]){9, 9, 9, 0, 9, 9, 9, 255}, .size = 8}}};
    gp_load_options options = {.allocator = test_allocator(&heap)};
    use->appearance = gp_appearance_create(&material, &left_clear, 1, &options, NULL);
    REQUIRE(use->appearance);
    CHECK(!gp_appearance_create(&material, &left_clear, 1, NULL, NULL));
    CHECK_OK(patch(scene, wood, GP_FIELD_TEXTURES, material));
    CHECK_OK(patch(scene, plank, GP_FIELD_ALPHA_MODE, (gp_material){.alpha_mode = GP_ALPHA_BLEND}));
    use->texture = 1;
    CHECK_EQUAL(patch(scene, wood, GP_FIELD_TEXTURES, material), GP_ERROR_ARGUMENT);
    gp_appearance_release(use->appearance);
    CHECK_EQUAL(test_hit_along(picker, (gp_vec3){-0.5, 0.1, 1}, (gp_vec3){0, 0, -1}).node, GP_NONE);
    CHECK_EQUAL(test_hit_along(picker, (gp_vec3){0.5, 0.1, 1}, (gp_vec3){0, 0, -1}).node, 1);
    CHECK_OK(gp_scene_set_override(scene, &wood, NULL, NULL));
    CHECK_EQUAL(heap.live, 0);
    test_picker_end(picker);
}

TEST(an_override_that_runs_out_of_memory_changes_nothing)
{
    gp_status status = GP_ERROR_MEMORY;
    for (size_t nth = 1; status != GP_OK; nth++) {
        test_heap heap = {0};
        gp_picker *picker = load_plank(&heap);
        heap.fail_at = heap.allocations + nth;
        status = patch(gp_picker_scene(picker), plank, GP_FIELD_ROUGHNESS, (gp_material){0});
        CHECK(material_of(gp_picker_scene(picker))->roughness == (status ? 0.5 : 0));
        test_picker_end(picker);
        CHECK_EQUAL(heap.live, 0);
    }
}

TEST(the_fields_of_a_primitive_lie_over_those_of_each_instance)
{
    for (int primitive_first = 0; primitive_first < 2; primitive_first++) {
        test_gltf gltf = {0};
        test_gltf_floats(&gltf, "VEC3", 3, test_square.positions);
        test_gltf_json(&gltf, "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
                              "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                              "{'attributes':{'TRANSLATION':0}}}}]");
        gp_picker *picker = test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
        gp_scene *scene = gp_picker_scene(picker);
        gp_target primitive = {.has_node = true, .has_primitive = true};
        gp_target instance = {.has_node = true, .has_instance = true};
        for (int step = 0; step < 2; step++) {
            if (step != primitive_first) {
                CHECK_OK(
                    patch(scene, primitive, GP_FIELD_ROUGHNESS, (gp_material){.roughness = 0.25}));
                continue;
            }
            CHECK_OK(
                patch(scene, instance, GP_FIELD_IOR | GP_FIELD_ROUGHNESS, (gp_material){.ior = 2}));
            instance.instance = 2;
            CHECK_OK(patch(scene, instance, 0, (gp_material){.ior = 3}));
        }
        gpi_placement *placement = gpi_scene_find(scene, 0);
        gpi_resolved_material got[3];
        for (int i = 0; i < 3; i++) gpi_resolve_material(placement, &placement->parts[i], &got[i]);
        for (int i = 0; i < 3; i++) {
            CHECK_EQUAL(got[i].material->roughness, 0.25);
            CHECK_EQUAL(got[i].material->ior, ((double[]){2, 1.5, 3})[i]);
        }
        test_picker_end(picker);
    }
}
