/* Picks in an engine's own arrays: a skinned ribbon that bends and widens as it plays. */
#include <glpick/glpick.h>
#include <stdio.h>

enum { ROWS = 16, VERTICES = 2 * ROWS };

typedef struct vertex {
    float position[3];
    uint8_t joints[2], weights[2];
} vertex;

static vertex vertices[VERTICES];
static float bones[2][16]; /* column-major: each bone's pose times its inverse bind matrix */

/* The engine's own work, which knows nothing of glpick. */
static void play(int frame)
{
    for (int i = 0; i < VERTICES; i++) {
        int row = i / 2;
        float x = (i % 2 ? 0.1F : -0.1F) * (float)(1 + frame), y = 2.0F * (float)row / (ROWS - 1);
        vertices[i] = (vertex){{x, y, 0}, {0, 1}, {(uint8_t)(ROWS - 1 - row), (uint8_t)row}};
    }
    for (int i = 0; i < 16; i += 5) bones[0][i] = bones[1][i] = 1;
    bones[1][14] = 0.5F * (float)frame;
}

int main(void)
{
    size_t stride = sizeof(vertex);
    gp_geometry_streams moved = {.vertex_count = VERTICES,
                                 .positions = {.data = vertices->position, .stride = stride}};
    gp_geometry_streams all = moved;
    all.joints = (gp_stream){vertices->joints, stride, GP_FORMAT_UINT8, .width = 2};
    all.weights = (gp_stream){vertices->weights, stride, GP_FORMAT_UNORM8, .width = 2};
    gp_geometry_options strip = {.has_mode = true, .mode = GP_MODE_TRIANGLE_STRIP, .borrow = true};
    gp_matrices pose = {.stream.data = bones, .count = 2, .borrow = true};

    play(0);
    gp_error error;
    gp_camera camera;
    gp_placement ribbon;
    gp_geometry *geometry = gp_geometry_create(&all, &strip, &error);
    gp_scene *scene = geometry ? gp_scene_create(NULL, &error) : NULL;
    gp_picker *picker = scene ? gp_picker_create(scene, NULL, &error) : NULL;
    bool failed =
        !picker ||
        gp_scene_add_geometry(scene, geometry, &(gp_part_options){.user_id = 7}, &ribbon, &error) ||
        gp_camera_look_at((gp_vec3){0.15, 1, 5}, (gp_vec3){0.15, 1, 0}, NULL, &camera, &error);

    for (int frame = 0; frame < 4 && !failed; frame++) {
        gp_hit hit;
        play(frame);
        failed = gp_geometry_update(geometry, &moved, &error) || /* says that they changed */
                 gp_scene_set_joints(scene, ribbon, &pose, &error) ||
                 gp_pick(picker, &camera, (gp_vec2){400, 300}, NULL, &hit, &error);
        if (failed) break;
        if (hit.kind == GP_HIT_NONE) puts("nothing");
        else printf("entity %d, triangle %u, %g m\n", (int)hit.user_id, hit.element, hit.distance);
    }
    if (failed) fprintf(stderr, "%s\n", error.message);

    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    gp_geometry_release(geometry);
    return failed;
}
