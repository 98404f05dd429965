#include "jumble.h"

#include "deformed_model.h"

#include <stdlib.h>

enum { MOST_RINGS = 24, SOUP_VERTICES = 90, NODE_COUNT = 20 };
enum { BALL, SOUP, CUT_OUT, MARKS, SQUARE, MESH_COUNT };

const gp_primitive_arrays test_square = {
    .vertex_count = 4,
    .index_count = 6,
    .positions = (const float[]){-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0},
    .uvs = (const float[]){0, 1, 1, 1, 1, 0, 0, 0},
    .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3}};

gp_mat4 test_placed(double x, double y, double z, double scale)
{
    return gp_mat4_from_trs(&(gp_trs){{x, y, z}, {0, 0, 0, 1}, {scale, scale, scale}});
}

gp_primitive_arrays test_ball(uint32_t rings)
{
    static float positions[(MOST_RINGS + 1) * MOST_RINGS][3];
    static uint32_t indices[MOST_RINGS * MOST_RINGS][6];
    REQUIRE(rings <= MOST_RINGS);
    for (uint32_t i = 0; i < (rings + 1) * rings; i++) {
        uint32_t ring = i / rings, next = ring * rings + (i + 1) % rings;
        double down = M_PI * ring / rings, around = 2 * M_PI * (i % rings) / rings;
        double radius = ring == rings ? 0 : sin(down);
        positions[i][0] = (float)(radius * sin(around));
        positions[i][1] = (float)cos(down);
        positions[i][2] = (float)(radius * cos(around));
        if (ring < rings)
            memcpy(indices[i], (uint32_t[]){i, i + rings, next + rings, i, next + rings, next},
                   sizeof *indices);
    }
    return (gp_primitive_arrays){.vertex_count = (rings + 1) * rings,
                                 .index_count = 6 * rings * rings,
                                 .positions = *positions,
                                 .indices = *indices};
}

gp_scene *test_scene_of(const gp_primitive_arrays *primitive, const gp_mat4 *matrices,
                        uint32_t count)
{
    gp_node_arrays *nodes = calloc(count, sizeof *nodes);
    REQUIRE(nodes);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = (gp_node_arrays){.has_mesh = true, .matrix = &matrices[i]};
    gp_mesh_arrays mesh = {.primitives = primitive, .primitive_count = 1};
    gp_model *model = gp_model_create(
        &(gp_model_arrays){.meshes = &mesh, .mesh_count = 1, .nodes = nodes, .node_count = count},
        NULL, NULL);
    free(nodes);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    REQUIRE(model && scene && gp_scene_add(scene, model, NULL, NULL, NULL) == GP_OK);
    gp_model_release(model);
    return scene;
}

/* Each corner is at its own distance from the last, which makes specks, slivers and sails. */
static int add_soup(test_gltf *gltf, uint64_t *seed)
{
    float soup[SOUP_VERTICES * 3];
    for (int i = 0; i < SOUP_VERTICES; i++) {
        double reach = i % 3 == 0 ? 1.5 : i == 1 ? 300 : pow(10, test_random(seed, -3, 0.7));
        for (int at = 3 * i; at < 3 * i + 3; at++)
            soup[at] = (float)(test_random(seed, -reach, reach) + (i % 3 ? soup[at - 3] : 0));
    }
    soup[40] = NAN;
    return test_gltf_floats(gltf, "VEC3", SOUP_VERTICES, soup);
}

static void add_meshes(test_gltf *gltf, uint64_t *seed)
{
    gp_primitive_arrays ball = test_ball(4 + test_random_below(seed, 10));
    int round = test_gltf_floats(gltf, "VEC3", ball.vertex_count, ball.positions);
    int faces = test_gltf_indices(gltf, ball.index_count, ball.indices);
    int flat = test_gltf_floats(gltf, "VEC3", 4, test_square.positions);
    int halves = test_gltf_accessor(gltf, GP_COMPONENT_UINT16, false, "SCALAR", 6,
                                    (uint16_t[]){0, 1, 2, 0, 2, 3});
    int uvs = test_gltf_floats(gltf, "VEC2", 4, test_square.uvs), soup = add_soup(gltf, seed);
    uint8_t texels[4 * 4 * 4];
    for (size_t i = 0; i < sizeof texels; i++) texels[i] = (uint8_t)test_random_below(seed, 256);
    test_gltf_image(gltf, 4, 4, texels);
    int marks = test_random_floats(gltf, seed, "VEC3", 12, -2, 2);
    test_gltf_json(gltf,
                   "'textures':[{'source':0}],'materials':[{},{'doubleSided':true},{'alphaMode':"
                   "'MASK','doubleSided':true,'pbrMetallicRoughness':{'baseColorTexture':{'index':"
                   "0}}}],'meshes':[{'primitives':[{'attributes':{'POSITION':%d},'indices':%d}]},",
                   round, faces);
    test_gltf_json(gltf,
                   "{'primitives':[{'attributes':{'POSITION':%d},'material':0},{'attributes':{"
                   "'POSITION':%d},'material':1}]},",
                   soup, marks);
    test_gltf_json(gltf,
                   "{'primitives':[{'attributes':{'POSITION':%d,'TEXCOORD_0':%d},'indices':%d,"
                   "'material':2}]},",
                   flat, uvs, halves);
    test_gltf_json(gltf,
                   "{'primitives':[{'attributes':{'POSITION':%d},'mode':0},{'attributes':{"
                   "'POSITION':%d},'mode':1}]},",
                   marks, marks);
    test_gltf_json(gltf,
                   "{'primitives':[{'attributes':{'POSITION':%d,'TEXCOORD_0':%d},'indices':%d},{"
                   "'attributes':{'POSITION':%d},'indices':%d,'material':1}]}],",
                   flat, uvs, halves, flat, halves);
}

static void add_node(test_gltf *gltf, uint64_t *seed, int node)
{
    int mesh = node % MESH_COUNT;
    gp_trs trs = test_random_trs(seed, 2);
    double size = test_random(seed, 0.05, 0.7);
    trs.scale = (gp_vec3){trs.scale.x * size, trs.scale.y * size, trs.scale.z * size};
    test_gltf_json(gltf, "%s{'mesh':%d,", node ? "," : "", mesh);
    test_gltf_trs(gltf, trs);
    uint32_t oddity = test_random_below(seed, 10);
    if (oddity < 2 && mesh != SOUP) {
        test_random_instances(gltf, seed, 3);
    } else if (oddity == 2) {
        test_gltf_json(gltf, ",'extensions':{'KHR_node_visibility':{'visible':false}}");
    } else if (oddity == 3) {
        test_gltf_json(gltf, ",'extensions':{'KHR_node_selectability':{'selectable':false}}");
    }
    test_gltf_json(gltf, "}");
}

static gp_model *create_props(uint64_t *seed)
{
    test_gltf gltf = {0};
    add_meshes(&gltf, seed);
    test_gltf_json(&gltf, "'extensionsUsed':['EXT_mesh_gpu_instancing','KHR_node_visibility',"
                          "'KHR_node_selectability'],'nodes':[");
    for (int node = 0; node < NODE_COUNT; node++) add_node(&gltf, seed, node);
    /* Decals so close together that each ties with some of the others, but not with all. */
    for (int i = 0; i < 6; i++)
        test_gltf_json(&gltf, ",{'mesh':%d,'translation':[%g,0,%g]}", SQUARE, 0.1 * i,
                       test_random(seed, 0, 8e-6));
    test_gltf_json(&gltf, "]");
    return test_gltf_load(&gltf);
}

static gp_vec3 moved(gp_vec3 point, double offset)
{
    return (gp_vec3){point.x + offset, point.y, point.z};
}

test_jumble test_jumble_create(uint64_t seed, double width, double height, gp_allocator allocator)
{
    test_jumble jumble = {.scene =
                              gp_scene_create(&(gp_scene_options){.allocator = allocator}, NULL)};
    REQUIRE(jumble.scene);
    double offset = test_random_below(&seed, 4) ? 0 : 6.4e6;
    gp_model *props = create_props(&seed), *sheets = test_deformed_model(seed, 5);
    for (int i = 0; i < 4; i++) {
        gp_mat4 transform = test_placed(offset + (i == 3), 0, i == 3 ? -1 : 0, i == 3 ? -0.6 : 1);
        CHECK_OK(gp_scene_add(jumble.scene, i == 1 ? sheets : props,
                              &(gp_placement_options){.transform = &transform}, NULL, NULL));
    }
    CHECK_OK(gp_scene_set_animation(jumble.scene, 1, 0, test_random(&seed, 0, 1), NULL));
    gp_model_release(props);
    gp_model_release(sheets);
    CHECK_OK(gp_scene_remove(jumble.scene, 0, NULL));
    if (test_random_below(&seed, 3) == 0) {
        gp_target wall = {.placement = 2, .has_node = true, .node = SQUARE};
        CHECK_OK(gp_scene_set_override(jumble.scene, &wall,
                                       &(gp_override){.presence = GP_PRESENCE_BLOCKING}, NULL));
    }
    gp_section section = {.plane_count = test_random_below(&seed, 2) * (1 + seed % 2)};
    for (uint32_t i = 0; i < section.plane_count; i++) {
        gp_vec3 normal = test_random_vec3(&seed, 1);
        section.planes[i] = (gp_plane){normal, 0.5 - normal.x * offset};
    }
    CHECK_OK(gp_scene_set_section(jumble.scene, &section, NULL));

    gp_camera_options lens = {.width = width, .height = height, .ortho_height = 5};
    lens.fov = test_random(&seed, 0.3, 1.8);
    lens.orthographic = test_random_below(&seed, 4) == 0;
    if (test_random_below(&seed, 2)) {
        lens.near_plane = test_random(&seed, lens.orthographic ? -2 : 0.01, 1.5);
        lens.far_plane = test_random(&seed, 3, 9);
    }
    gp_vec3 eye = moved(test_random_vec3(&seed, 4), offset);
    CHECK_OK(gp_camera_look_at(eye, moved(test_random_vec3(&seed, 0.5), offset), &lens,
                               &jumble.camera, NULL));
    jumble.camera.cx += test_random(&seed, -9, 9);
    jumble.camera.fx *= test_random(&seed, 0.8, 1.2);
    return jumble;
}
