/* A context, and small pictures of a scene. The context is GLES 3.0, unless GLPICK_TEST_DEVICE is
 * "opengl", for 3.3 core, or "capped", for the least that WebGL2 may offer. */
#ifndef TEST_DEVICE_H
#define TEST_DEVICE_H

#include "gltf.h"
#include "headless.h"
#include "solids.h"

#include <GLES3/gl3.h>

enum { SIDE = 64 };

/* CALL(Viewport)(0, 0, 1, 1), for tests that play the host. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define CALL(name) ((__typeof__(gl##name) *)headless_get_proc_address("gl" #name))

typedef struct rig {
    gp_scene *scene;
    gp_renderer *renderer;
    gp_camera camera; /* SIDE pixels a side, orthographic, from +z; sees x and y from -2 to 2 */
    gp_draw_options draw;
    uint8_t pixels[SIDE][SIDE][4];
    int warning_count;
    char warning[320]; /* the last, after its place */
} rig;

/* Takes the scene. Limits that are 0 are the device's. */
rig *rig_create(gp_scene *scene, gp_device_limits limits);

/* Also checks that GL has no complaint. */
void rig_destroy(rig *with);

/* Places the model, and releases it. */
gp_scene *scene_with(gp_model *model, gp_allocator allocator);

/* One node for each material, with the mesh, and with its matrix unless they are NULL. */
gp_scene *scene_of_materials(gp_primitive_arrays mesh, const gp_material *materials,
                             const gp_mat4 *matrices, uint32_t count);

gp_material unlit(double red, double green, double blue, double alpha);

void rig_draw(rig *with);

/* What was last drawn at a point of the plane z = 0. */
const uint8_t *rig_at(const rig *with, double x, double y);
gp_vec2 rig_pixel(double x, double y);

gp_hit rig_pick(rig *with, double x, double y);

/* Lights the scene evenly from all around, by 1. */
void rig_furnace(rig *with);

bool check_color(const uint8_t *got, const int wanted[4], const char *file, int line);

/* To within 2 of 255. */
#define CHECK_COLOR(got, ...) check_color(got, (const int[]){__VA_ARGS__}, __FILE__, __LINE__)

#endif
