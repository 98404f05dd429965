#include "solids.h"

void test_add_facet(test_solid *solid, gp_vec3 a, gp_vec3 b, gp_vec3 c)
{
    REQUIRE(solid->count + 3 <= TEST_SOLID_CORNERS);
    const gp_vec3 corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        memcpy(solid->positions[solid->count++],
               (float[]){(float)corners[i].x, (float)corners[i].y, (float)corners[i].z},
               sizeof *solid->positions);
}

void test_add_box(test_solid *solid, gp_vec3 min, gp_vec3 max)
{
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    gp_vec3 at[8];
    for (int i = 0; i < 8; i++)
        at[i] = (gp_vec3){i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z};
    for (int i = 0; i < 6; i++) {
        test_add_facet(solid, at[faces[i][0]], at[faces[i][1]], at[faces[i][2]]);
        test_add_facet(solid, at[faces[i][0]], at[faces[i][2]], at[faces[i][3]]);
    }
}

static gp_vec3 on_rim(uint32_t step, uint32_t sides, double y)
{
    float angle = (float)(2 * M_PI * step / sides);
    return (gp_vec3){sinf(angle), y, cosf(angle)};
}

void test_add_cylinder(test_solid *solid, uint32_t sides)
{
    for (uint32_t i = 0; i < sides; i++) {
        gp_vec3 a = on_rim(i, sides, -1), b = on_rim(i + 1, sides, -1);
        gp_vec3 c = on_rim(i + 1, sides, 1), d = on_rim(i, sides, 1);
        test_add_facet(solid, a, b, c);
        test_add_facet(solid, a, c, d);
        test_add_facet(solid, (gp_vec3){0, 1, 0}, d, c);
        test_add_facet(solid, (gp_vec3){0, -1, 0}, b, a);
    }
}

gp_primitive_arrays test_solid_arrays(const test_solid *solid, uint32_t first, uint32_t count)
{
    return (gp_primitive_arrays){.vertex_count = count ? 3 * count : solid->count - 3 * first,
                                 .positions = (const float *)solid->positions + 9 * (size_t)first};
}

gp_picker *test_picker_of(const test_solid *solid, const gp_mat4 *matrices, uint32_t count)
{
    gp_primitive_arrays arrays = test_solid_arrays(solid, 0, 0);
    gp_mat4 identity = gp_mat4_identity();
    gp_scene *scene = test_scene_of(&arrays, matrices ? matrices : &identity, matrices ? count : 1);
    gp_picker *picker = gp_picker_create(scene, NULL, NULL);
    REQUIRE(picker);
    return picker;
}

gp_picker *test_picker_over(gp_model *model, gp_allocator allocator)
{
    gp_scene *scene = gp_scene_create(&(gp_scene_options){.allocator = allocator}, NULL);
    REQUIRE(scene && gp_scene_add(scene, model, NULL, NULL, NULL) == GP_OK);
    gp_model_release(model);
    gp_picker *picker = gp_picker_create(scene, NULL, NULL);
    REQUIRE(picker);
    return picker;
}

void test_picker_end(gp_picker *picker)
{
    gp_scene *scene = gp_picker_scene(picker);
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
}

gp_camera test_camera_at(double x, double y, double z, double ortho_height)
{
    gp_camera camera = {0};
    gp_camera_options lens = {.orthographic = ortho_height != 0, .ortho_height = ortho_height};
    CHECK_OK(gp_camera_look_at((gp_vec3){x, y, z}, (gp_vec3){0, 0, 0}, &lens, &camera, NULL));
    return camera;
}

gp_vec2 test_pixel_of(const gp_camera *camera, gp_vec3 point, double right, double down)
{
    gp_vec2 pixel = {0};
    CHECK(gp_camera_project(camera, point, &pixel));
    return (gp_vec2){pixel.x + right, pixel.y + down};
}

gp_hit test_hit_along(gp_picker *picker, gp_vec3 origin, gp_vec3 direction)
{
    gp_hit hit = {0};
    CHECK_OK(gp_pick_ray(picker, (gp_ray){origin, direction}, NULL, &hit, NULL));
    return hit;
}

void test_cut(gp_picker *picker, gp_plane plane, bool cap)
{
    gp_section section = {.planes = {plane}, .plane_count = 1, .cap = cap};
    CHECK_OK(gp_scene_set_section(gp_picker_scene(picker), &section, NULL));
}
