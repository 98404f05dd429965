#include "deformed_model.h"

#include <stdlib.h>

enum { MESHES = 8, JOINTS = 6, NODES = 20, KEYS = 3 };

typedef struct maker {
    test_gltf gltf;
    uint64_t seed;
} maker;

static int sheet_positions(maker *make, uint32_t side, bool with_holes)
{
    test_text data = {0};
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            double x = (double)column / side - 0.5, y = (double)row / side - 0.5;
            float position[] = {
                (float)x, (float)y,
                (float)(0.2 * sin(9 * x) * cos(7 * y) + test_random(&make->seed, 0, 0.01))};
            if (with_holes && !test_random_below(&make->seed, 40))
                position[column % 3] = row % 2 ? NAN : INFINITY;
            test_append(&data, position, sizeof position);
        }
    }
    int accessor =
        test_gltf_floats(&make->gltf, "VEC3", (size_t)side * side, (const float *)data.data);
    free(data.data);
    return accessor;
}

static int sheet_indices(maker *make, uint32_t side, bool shuffled, bool torn)
{
    uint32_t cells = side - 1, count = 2 * cells * cells,
             (*triangles)[3] = malloc(count * sizeof *triangles);
    REQUIRE(triangles);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = i / 2 / cells * side + i / 2 % cells,
                 place = shuffled ? test_random_below(&make->seed, i + 1) : i;
        uint32_t triangle[] = {corner, i % 2 ? corner + side + 1 : corner + 1,
                               i % 2 ? corner + side : corner + side + 1};
        if (torn && i % 16 == 0) triangle[1] = test_random_below(&make->seed, side * side);
        memmove(triangles[i], triangles[place], sizeof triangle);
        memcpy(triangles[place], triangle, sizeof triangle);
    }
    size_t corner_count = (size_t)3 * count;
    bool narrow = side * side < 65535 && test_random_below(&make->seed, 2);
    for (size_t i = 0; narrow && i < corner_count; i++) {
        uint16_t vertex = (uint16_t)triangles[i / 3][i % 3];
        memcpy((char *)triangles + i * sizeof vertex, &vertex, sizeof vertex);
    }
    int accessor =
        test_gltf_accessor(&make->gltf, narrow ? GP_COMPONENT_UINT16 : GP_COMPONENT_UINT32, false,
                           "SCALAR", corner_count, triangles);
    free(triangles);
    return accessor;
}

static void add_influences(maker *make, uint32_t side, int set)
{
    test_text joints = {0};
    for (uint32_t vertex = 0; vertex < side * side; vertex++) {
        for (uint32_t slot = 0; slot < 4; slot++) {
            uint16_t joint =
                (uint16_t)((vertex / side * (JOINTS - 2) / side + slot % (2 + (uint32_t)set)) %
                           JOINTS);
            test_append(&joints, &joint, set ? 1 : 2);
        }
    }
    size_t count = (size_t)side * side;
    int joint_accessor =
        test_gltf_accessor(&make->gltf, set ? GP_COMPONENT_UINT8 : GP_COMPONENT_UINT16, false,
                           "VEC4", count, joints.data);
    test_gltf_json(&make->gltf, ",'JOINTS_%d':%d,'WEIGHTS_%d':%d", set, joint_accessor, set,
                   test_random_floats(&make->gltf, &make->seed, "VEC4", count, 0.2, 0.3));
    free(joints.data);
}

static bool is_skinned(int mesh)
{
    return mesh % 4 >= 2;
}

static void add_mesh(maker *make, int mesh, uint32_t cells)
{
    uint32_t side =
        mesh == 0 ? cells + 1 : 2 + test_random_below(&make->seed, cells < 24 ? cells : 24);
    test_gltf_json(&make->gltf, "%s{'primitives':[{'attributes':{'POSITION':%d", mesh ? "," : "",
                   sheet_positions(make, side, mesh >= 4));
    for (int set = 0; is_skinned(mesh) && set <= mesh / 4; set++) add_influences(make, side, set);
    uint32_t form = test_random_below(&make->seed, 8);
    test_gltf_json(&make->gltf, "},'indices':%d,'mode':%d,'material':%d",
                   sheet_indices(make, side, form % 2, form == 2),
                   mesh >= 4 && form >= 6 ? (int)form - 6 : 4, mesh % 3 != 2);
    if (mesh % 2) {
        int smooth = sheet_positions(make, side, false),
            rough = test_random_floats(&make->gltf, &make->seed, "VEC3", (size_t)side * side, -0.05,
                                       0.1);
        test_gltf_json(&make->gltf, ",'targets':[{'POSITION':%d},{'POSITION':%d}]", smooth, rough);
    }
    test_gltf_json(&make->gltf, "}]}");
}

/* The first nodes are a chain of joints. After them, every third node is the next one's parent. */
static void add_node(maker *make, int node)
{
    gp_trs trs = test_random_trs(&make->seed, node < JOINTS ? 0.1 : 1);
    if (node < JOINTS)
        trs = (gp_trs){trs.translation, gp_quat_from_axis_angle(trs.scale, 0.2), {1, 1, 1}};
    if (node == NODES - 2) trs.scale.z = 0;
    if (node == NODES - 4) trs.scale.z = 1e-6;
    test_gltf_json(&make->gltf, node ? ",{" : "{");
    test_gltf_trs(&make->gltf, trs);
    if (node < JOINTS - 1 || (node >= JOINTS && node % 3 == 0))
        test_gltf_json(&make->gltf, ",'children':[%d]", node + 1);
    int mesh = (node - JOINTS) % MESHES;
    if (node >= JOINTS)
        test_gltf_json(&make->gltf, ",'mesh':%d%s", mesh, is_skinned(mesh) ? ",'skin':0" : "");
    if (node == JOINTS + 4) test_random_instances(&make->gltf, &make->seed, 1);
    test_gltf_json(&make->gltf, "}");
}

static void add_clip(maker *make)
{
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"},
                             *const types[] = {"VEC3", "VEC4", "VEC3", "SCALAR"};
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    int times = test_gltf_floats(&make->gltf, "SCALAR", KEYS, (const float[]){0, 0.4F, 1});
    test_text channels = {0};
    test_gltf_json(&make->gltf, ",'animations':[{'samplers':[");
    for (int node = 1, count = 0; node < NODES; node += 1 + (node > JOINTS), count++) {
        bool morphs = node > JOINTS && node % 4 == 3;
        uint32_t path = morphs ? 3 : test_random_below(&make->seed, 3),
                 interpolation = test_random_below(&make->seed, 3);
        size_t keys = (size_t)KEYS * (interpolation == 2 ? 3 : 1) * (morphs ? 2 : 1);
        int values = test_random_floats(&make->gltf, &make->seed, types[path], keys,
                                        path == 2 ? 0.7 : -0.5, path == 0 ? 0.5 : 1.2);
        test_gltf_json(&make->gltf, "%s{'input':%d,'output':%d,'interpolation':'%s'}",
                       count ? "," : "", times, values, interpolations[interpolation]);
        test_print(&channels, ",{'sampler':%d,'target':{'node':%d,'path':'%s'}}", count, node,
                   paths[path]);
    }
    test_gltf_json(&make->gltf, "],'channels':[%s]}]", channels.data + 1);
    free(channels.data);
}

gp_model *test_deformed_model(uint64_t seed, uint32_t cells)
{
    maker make = {.seed = seed};
    test_gltf_json(
        &make.gltf,
        "'materials':[{},{'doubleSided':true}],'skins':[{'joints':[0,1,2,3,4,5]}],'meshes':[");
    for (int mesh = 0; mesh < MESHES; mesh++) add_mesh(&make, mesh, cells);
    test_gltf_json(&make.gltf, "],'nodes':[");
    for (int node = 0; node < NODES; node++) add_node(&make, node);
    test_gltf_json(&make.gltf, "]");
    add_clip(&make);
    return test_gltf_load(&make.gltf);
}
