/* Random scenes with a little of everything, for comparing one way of picking with another. */
#ifndef TEST_JUMBLE_H
#define TEST_JUMBLE_H

#include "test.h"

/* Placement 1 is a test_deformed_model, at some time of its clip. 2 and 3 are solids, slivers, huge
 * triangles, cut-outs, decals, points and lines; instanced, mirrored, hidden and blocking. The
 * scene is sometimes cut by a section, or far from the origin. */
typedef struct test_jumble {
    gp_scene *scene;
    gp_camera camera; /* often among the objects */
} test_jumble;

test_jumble test_jumble_create(uint64_t seed, double width, double height, gp_allocator allocator);

/* A node for each matrix, all with one mesh. Pass the result to gp_scene_destroy. */
gp_scene *test_scene_of(const gp_primitive_arrays *primitive, const gp_mat4 *matrices,
                        uint32_t count);

/* From (-1, -1, 0) to (1, 1, 0), facing +z. */
extern const gp_primitive_arrays test_square;

/* Scales, then moves. */
gp_mat4 test_placed(double x, double y, double z, double scale);

/* A ball of radius 1. The arrays are overwritten by the next call. */
gp_primitive_arrays test_ball(uint32_t rings);

#endif
