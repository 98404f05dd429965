/* Simple solids as exporters write them, and a picker to look at them with. */
#ifndef TEST_SOLIDS_H
#define TEST_SOLIDS_H

#include "jumble.h"

enum { TEST_SOLID_CORNERS = 3072 };

/* Triangles that share no vertex. Start it zeroed. */
typedef struct test_solid {
    float positions[TEST_SOLID_CORNERS][3];
    uint32_t count;
} test_solid;

void test_add_facet(test_solid *solid, gp_vec3 a, gp_vec3 b, gp_vec3 c);

/* Two triangles for each of -x, +x, -y, +y, -z and +z, in that order. */
void test_add_box(test_solid *solid, gp_vec3 min, gp_vec3 max);

/* Of radius 1 from y = -1 to 1. For each side: two triangles of the wall, one of the top and one of
 * the bottom. The seam is off by a rounding error. */
void test_add_cylinder(test_solid *solid, uint32_t sides);

/* `count` triangles from `first` on; 0 means the rest. */
gp_primitive_arrays test_solid_arrays(const test_solid *solid, uint32_t first, uint32_t count);

/* A node for each matrix, all with the solid; NULL means one node in place. */
gp_picker *test_picker_of(const test_solid *solid, const gp_mat4 *matrices, uint32_t count);

/* Places the model, and releases it. */
gp_picker *test_picker_over(gp_model *model, gp_allocator allocator);

/* Destroys its scene too. */
void test_picker_end(gp_picker *picker);

/* 800 x 600, at the origin; orthographic unless `ortho_height` is 0. */
gp_camera test_camera_at(double x, double y, double z, double ortho_height);

/* The pixel of a point, moved by some pixels. */
gp_vec2 test_pixel_of(const gp_camera *camera, gp_vec3 point, double right, double down);

gp_hit test_hit_along(gp_picker *picker, gp_vec3 origin, gp_vec3 direction);

/* Keeps the positive side of one plane. */
void test_cut(gp_picker *picker, gp_plane plane, bool cap);

#endif
