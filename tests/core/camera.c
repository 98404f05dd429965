#include "gltf.h"
#include "solids.h"

#include "base/maths.h"

static gp_vec3 random_point(uint64_t *seed, double reach)
{
    double x = test_random(seed, -reach, reach), y = test_random(seed, -reach, reach);
    return (gp_vec3){x, y, test_random(seed, -reach, reach)};
}

static gp_camera random_camera(uint64_t *seed)
{
    gp_camera_options lens = {.width = 640, .height = 400, .near_plane = 0.5};
    lens.fov = test_random(seed, 0.2, 2);
    lens.orthographic = test_random_below(seed, 2);
    lens.far_plane = lens.orthographic || test_random_below(seed, 2) ? 50 : 0;
    gp_camera camera;
    CHECK_OK(gp_camera_look_at(random_point(seed, 9), (gp_vec3){0, 0, 0}, &lens, &camera, NULL));
    camera.cx += test_random(seed, -90, 90);
    camera.cy += test_random(seed, -90, 90);
    camera.fx *= test_random(seed, 0.5, 2);
    if (test_random_below(seed, 4) == 0) camera.right = gpi_scale(camera.right, -1);
    return camera;
}

TEST(rays_projections_and_matrices_agree)
{
    for (uint64_t round = 0; round < 200; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        gp_camera camera = random_camera(&seed), back;
        gp_vec2 pixel = {test_random(&seed, 0, 640), test_random(&seed, 0, 400)}, seen = {0};
        gp_ray ray = gp_camera_ray(&camera, pixel);
        gp_vec3 point = gpi_add_scaled(ray.origin, ray.direction, 9);
        CHECK(!gp_camera_project(&camera, gpi_sub(ray.origin, ray.direction), &seen));

        gp_mat4 view, projection;
        CHECK_OK(gp_camera_to_matrices(&camera, &view, &projection, NULL));
        gp_mat4 both = gp_mat4_multiply(&projection, &view);
        gp_vec3 clip = gp_mat4_transform_point(&both, point);
        CHECK_NEAR((clip.x + 1) * 320, pixel.x, 1e-9);
        CHECK_NEAR((1 - clip.y) * 200, pixel.y, 1e-9);
        CHECK(fabs(clip.z) < 1);

        /* A host that works in millimetres scales its view. */
        gp_mat4 grow = test_placed(0, 0, 0, 1000), shrink = test_placed(0, 0, 0, 0.001);
        view = gp_mat4_multiply(&grow, &view);
        projection = gp_mat4_multiply(&projection, &shrink);
        CHECK_OK(gp_camera_from_matrices(&view, &projection, 640, 400, &back, NULL));
        CHECK(gp_camera_project(&back, point, &seen));
        CHECK_NEAR(seen.x, pixel.x, 1e-9);
        CHECK_NEAR(seen.y, pixel.y, 1e-9);
        CHECK_NEAR(back.near_plane, camera.near_plane, 1e-9);
        CHECK_NEAR(back.far_plane, camera.far_plane, 1e-9);
    }
}

TEST(a_framed_box_is_all_in_view_and_nearly_fills_it)
{
    for (uint64_t round = 0; round < 200; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        double size = pow(10, test_random(&seed, -6, 6));
        gp_vec3 min = random_point(&seed, 9 * size);
        gp_box box = {min, gpi_add(min, gpi_abs(random_point(&seed, size)))};
        gp_camera_options lens = {.width = test_random(&seed, 100, 900), .height = 300};
        lens.orthographic = round % 2;
        lens.up.z = round % 3 == 0;
        gp_camera camera;
        CHECK_OK(
            gp_camera_frame(box, random_point(&seed, round % 5 ? 1 : 0), &lens, &camera, NULL));
        double reach = 0;
        for (int i = 0; i < 8; i++) {
            gp_vec3 corner = {i & 1 ? box.max.x : min.x, i & 2 ? box.max.y : min.y,
                              i & 4 ? box.max.z : min.z};
            gp_vec2 at = test_pixel_of(&camera, corner, 0, 0);
            reach = fmax(reach, fmax(fabs(at.x / camera.cx - 1), fabs(at.y / camera.cy - 1)));
        }
        CHECK_NEAR(reach, 0.95, 0.01);
    }
}

TEST(awkward_views_still_give_a_camera)
{
    gp_camera camera = test_camera_at(0, 5, 0, 0);
    CHECK_VEC3(camera.right, 1, 0, 0, 0);
    CHECK_VEC3(camera.up, 0, 0, -1, 0);
    CHECK_OK(gp_camera_frame(gpi_box_empty(), (gp_vec3){0, 0, 0}, NULL, &camera, NULL));
    CHECK(camera.eye.x > 0 && camera.eye.y > 0 && camera.eye.z > camera.eye.x);
    double fy = camera.fy;
    CHECK_OK(gp_camera_resize(&camera, 100, 300, NULL));
    CHECK(camera.fy == fy / 2 && camera.fx == fy / 2 && camera.cx == 50 && camera.cy == 150);
}

TEST(a_camera_that_cannot_be_is_refused)
{
    gp_vec3 eye = {0, 0, 1}, zero = {0, 0, 0};
    gp_camera camera = test_camera_at(0, 0, 2, 0);
    gp_mat4 identity = gp_mat4_identity(), flat = test_placed(0, 0, 0, 0), view, projection;
    const gp_status refused[] = {
        gp_camera_look_at(eye, eye, NULL, &camera, NULL),
        gp_camera_look_at((gp_vec3){NAN, 0, 0}, zero, NULL, &camera, NULL),
        gp_camera_look_at(eye, zero, &(gp_camera_options){.fov = 45}, &camera, NULL),
        gp_camera_look_at(eye, zero, &(gp_camera_options){.width = 5}, &camera, NULL),
        gp_camera_look_at(eye, zero, &(gp_camera_options){.near_plane = -1}, &camera, NULL),
        gp_camera_look_at(eye, zero, &(gp_camera_options){.near_plane = 2, 1}, &camera, NULL),
        gp_camera_frame((gp_box){zero, {INFINITY, 1, 1}}, zero, NULL, &camera, NULL),
        gp_camera_from_matrices(&flat, &identity, 8, 8, &camera, NULL),
        gp_camera_from_matrices(&identity, &flat, 8, 8, &camera, NULL),
        gp_camera_to_matrices(&camera, &view, &projection, NULL),
        gp_camera_set_pose(&camera, &flat, NULL),
        gp_camera_resize(&camera, 0, 0, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        test_case("call %zu", i);
        CHECK_EQUAL(refused[i], GP_ERROR_ARGUMENT);
    }
    CHECK(camera.eye.z == 2 && camera.width == 800);
}

TEST(a_files_camera_loses_its_scale_and_follows_the_clip)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){1, 2});
    test_gltf_json(
        &gltf,
        "'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'aspectRatio':1.25,'znear':0.1}"
        "},"
        "{'type':'orthographic','orthographic':{'xmag':1,'ymag':2,'znear':0,'zfar':5}},{'type':"
        "'perspective','perspective':{'yfov':1,'znear':1}}],'nodes':[{'camera':0,'scale':[-2,3,4],"
        "'translation':[1,2,3]},{'camera':1},{'camera':0}],'animations':[{'samplers':[{'input':0,"
        "'output':0}],'channels':[{'sampler':0,'target':{'path':'pointer','extensions':{"
        "'KHR_animation_pointer':{'pointer':'/cameras/0/perspective/yfov'}}}}]}]");
    gp_picker *picker = test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
    gp_scene *scene = gp_picker_scene(picker);
    gp_camera camera;
    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 1.5, NULL));
    CHECK_OK(gp_scene_camera(scene, 0, 0, 300, 200, &camera, NULL));
    CHECK_VEC3(camera.eye, 1, 2, 3, 0);
    CHECK_VEC3(camera.right, 1, 0, 0, 0);
    CHECK_VEC3(camera.forward, 0, 0, -1, 0);
    CHECK_NEAR(camera.fx, 100 / tan(0.75), 1e-12);
    CHECK_EQUAL(camera.near_plane, 0.1);
    CHECK_OK(gp_scene_camera(scene, 0, 1, 300, 200, &camera, NULL));
    CHECK(camera.orthographic && camera.fx == 50 && camera.fy == 50 && camera.far_plane == 5);
    CHECK_EQUAL(gp_scene_camera(scene, 0, 2, 300, 200, &camera, NULL), GP_ERROR_ARGUMENT);
    test_picker_end(picker);
}

TEST(a_files_camera_is_never_cropped)
{
    test_gltf gltf = {0};
    test_gltf_json(
        &gltf,
        "'cameras':[{'type':'orthographic','orthographic':{'xmag':4,'ymag':1,'znear':0,'zfar':5}},"
        "{'type':'perspective','perspective':{'yfov':%.17g,'aspectRatio':4,'znear':0.1}}],'nodes':["
        "{'camera':0},{'camera':1}]",
        GPI_PI / 2);
    gp_picker *picker = test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
    /* Where the top right corner of either camera's own picture lies in a viewport. */
    static const struct {
        double width, height, x, y;
    } cases[] = {{80, 80, 80, 30}, {800, 100, 600, 0}, {40, 300, 40, 145}, {400, 100, 400, 0}};
    for (int32_t index = 0; index < 2; index++) {
        gp_camera resized, fresh;
        CHECK_OK(gp_scene_camera(gp_picker_scene(picker), 0, index, 30, 20, &resized, NULL));
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            test_case("camera %d, row %zu", index, i);
            CHECK_OK(gp_scene_camera(gp_picker_scene(picker), 0, index, cases[i].width,
                                     cases[i].height, &fresh, NULL));
            CHECK_OK(gp_camera_resize(&resized, cases[i].width, cases[i].height, NULL));
            for (int k = 0; k < 2; k++) {
                gp_vec2 corner = test_pixel_of(k ? &fresh : &resized, (gp_vec3){4, 1, -1}, 0, 0);
                CHECK_NEAR(corner.x, cases[i].x, 1e-9);
                CHECK_NEAR(corner.y, cases[i].y, 1e-9);
            }
        }
    }
    test_picker_end(picker);
}

static void check_same_view(const gp_camera *got, const gp_camera *wanted)
{
    CHECK_VEC3(got->eye, wanted->eye.x, wanted->eye.y, wanted->eye.z, 1e-9);
    gp_ray ray = gp_camera_ray(got, (gp_vec2){30, 70}),
           right = gp_camera_ray(wanted, (gp_vec2){30, 70});
    CHECK_VEC3(ray.origin, right.origin.x, right.origin.y, right.origin.z, 1e-9);
    CHECK_VEC3(ray.direction, right.direction.x, right.direction.y, right.direction.z, 1e-9);
}

TEST(matrices_of_every_convention_put_the_planes_where_it_says_and_come_back)
{
    for (uint64_t round = 0; round < 320; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        gp_matrix_convention convention = {.clip_space = (gp_clip_space)(1 + round % 4),
                                           .reversed_depth = round & 4,
                                           .left_handed = round & 8};
        gp_camera camera = random_camera(&seed), back;
        if (camera.orthographic && round & 16) camera.near_plane = -20;
        gp_mat4 view, projection;
        CHECK_OK(gp_camera_export_matrices(&camera, &convention, &view, &projection, NULL));
        gp_mat4 both = gp_mat4_multiply(&projection, &view);
        gp_ray ray = gp_camera_ray(&camera, (gp_vec2){0, 0});
        for (int at_far = 0; at_far < 2; at_far++) {
            double depth = !at_far ? camera.near_plane : camera.far_plane ? camera.far_plane : 1e12;
            gp_vec3 point = gpi_add_scaled(ray.origin, ray.direction,
                                           depth / gpi_dot(ray.direction, camera.forward));
            double least = convention.clip_space == GP_CLIP_SPACE_OPENGL ? -1 : 0;
            CHECK_VEC3(gp_mat4_transform_point(&both, point), -1,
                       convention.clip_space == GP_CLIP_SPACE_VULKAN ? -1 : 1,
                       at_far != convention.reversed_depth ? 1 : least, 1e-9);
            CHECK((gp_mat4_transform_point(&view, point).z * depth > 0) == convention.left_handed);
        }
        CHECK_OK(gp_camera_import_matrices(&view, &projection, 640, 400, &convention, &back, NULL));
        check_same_view(&back, &camera);
        CHECK_NEAR(back.near_plane, camera.near_plane, 1e-9);
        CHECK_NEAR(back.far_plane, camera.far_plane, 1e-9);
    }
}

TEST(an_unstated_convention_is_recognised_and_never_reaches_behind_the_eye)
{
    for (uint64_t round = 0; round < 640; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        gp_matrix_convention convention = {.clip_space = (gp_clip_space)(1 + round % 4),
                                           .reversed_depth = round & 4,
                                           .left_handed = round & 8};
        gp_camera camera = random_camera(&seed), back;
        camera.right = gpi_cross(camera.forward, camera.up);
        if (camera.orthographic) camera.near_plane = (double)(round / 16 % 4) * 4;
        gp_mat4 view, projection;
        CHECK_OK(gp_camera_export_matrices(&camera, &convention, &view, &projection, NULL));
        CHECK_OK(gp_camera_from_matrices(&view, &projection, 640, 400, &back, NULL));
        check_same_view(&back, &camera);
        CHECK(back.near_plane >= 0 && back.near_plane <= camera.near_plane + 1e-9);
        /* Orthographic reversed depth is taken to end at 0, as it does wherever it is of use. */
        if (!(camera.orthographic && convention.reversed_depth && round % 4 == 0))
            CHECK_NEAR(back.far_plane, camera.far_plane, 1e-9);
    }
}
