#include "random_gltf.h"

#include <stdlib.h>

gp_vec3 test_random_vec3(uint64_t *seed, double reach)
{
    double x = test_random(seed, -reach, reach), y = test_random(seed, -reach, reach);
    return (gp_vec3){x, y, test_random(seed, -reach, reach)};
}

gp_trs test_random_trs(uint64_t *seed, double reach)
{
    gp_vec3 shift = test_random_vec3(seed, reach), axis = test_random_vec3(seed, 1),
            scale = test_random_vec3(seed, 0.4);
    gp_quat turn = gp_quat_from_axis_angle(axis, test_random(seed, 0, 6));
    return (gp_trs){
        shift, turn, {test_random_below(seed, 4) ? 1 + scale.x : -1, 1 + scale.y, 1 + scale.z}};
}

int test_random_floats(test_gltf *gltf, uint64_t *seed, const char *type, size_t count, double low,
                       double high)
{
    float *values = malloc(4 * count * sizeof *values);
    REQUIRE(values);
    size_t width = strcmp(type, "SCALAR") ? (size_t)(type[3] - '0') : 1;
    for (size_t i = 0; i < count * width; i++) values[i] = (float)test_random(seed, low, high);
    int accessor = test_gltf_floats(gltf, type, count, values);
    free(values);
    return accessor;
}

void test_gltf_trs(test_gltf *gltf, gp_trs trs)
{
    test_gltf_json(gltf, "'translation':[%g,%g,%g],'rotation':[%g,%g,%g,%g],'scale':[%g,%g,%g]",
                   trs.translation.x, trs.translation.y, trs.translation.z, trs.rotation.x,
                   trs.rotation.y, trs.rotation.z, trs.rotation.w, trs.scale.x, trs.scale.y,
                   trs.scale.z);
}

void test_random_instances(test_gltf *gltf, uint64_t *seed, double reach)
{
    int shifts = test_random_floats(gltf, seed, "VEC3", 4, -reach, reach);
    int scales = test_random_floats(gltf, seed, "VEC3", 4, -1, 1);
    test_gltf_json(gltf,
                   ",'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':%d,"
                   "'SCALE':%d}}}",
                   shifts, scales);
}
