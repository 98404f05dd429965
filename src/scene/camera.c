#include "scene/camera.h"

#include "base/error.h"
#include "scene/animation.h"
#include "scene/placement.h"
#include "scene/pose.h"

/* How much of the view a framed box leaves free. */
#define FRAME_MARGIN 1.05

static bool is_positive(double value)
{
    return value > 0 && value < INFINITY;
}

gp_status gpi_camera_check(const gp_camera *camera, gp_error *error)
{
    const char *fault = NULL;
    if (!camera) fault = "is NULL";
    else if (!is_positive(camera->width) || !is_positive(camera->height))
        fault = "needs a positive width and height";
    else if (!is_positive(camera->fx) || !is_positive(camera->fy) ||
             !isfinite(camera->cx + camera->cy))
        fault = "needs positive fx and fy, and finite cx and cy";
    else if (!gpi_is_finite(camera->eye)) fault = "needs a finite eye";
    else if (!(gpi_axes_skew(camera->right, camera->up, camera->forward) < GPI_MOST_SKEW))
        fault = "needs axes that have unit length and are perpendicular";
    else if (!isfinite(camera->near_plane) || (camera->near_plane < 0 && !camera->orthographic))
        fault = "needs a finite near plane, which is negative only when orthographic";
    else if (camera->far_plane != 0 && !(camera->far_plane > camera->near_plane))
        fault = "needs a far plane beyond its near plane";
    else if (camera->aspect != 0 && !is_positive(camera->aspect))
        fault = "needs a positive aspect, or 0";
    return fault ? GPI_FAIL_ARGUMENT(error, "the camera %s", fault) : GP_OK;
}

/* Hands a camera over only when it is valid. */
static gp_status deliver(const gp_camera *made, gp_camera *camera, gp_error *error)
{
    GPI_TRY(gpi_camera_check(made, error));
    *camera = *made;
    return GP_OK;
}

/* Like gpi_normalize, for lengths whose squares a double cannot hold. */
static gp_vec3 direction_of(gp_vec3 vector)
{
    return gpi_normalize(gpi_scale(vector, 1 / gpi_largest(vector)));
}

/* The side that a model faces: +Z, or -Y where Z is up. */
static gp_vec3 front_for(gp_vec3 up)
{
    gp_vec3 front = fabs(up.z) > 0.9 ? (gp_vec3){0, up.z > 0 ? -1 : 1, 0} : (gp_vec3){0, 0, 1};
    return gpi_normalize(gpi_add_scaled(front, up, -gpi_dot(front, up)));
}

void gpi_camera_aim(gp_camera *camera, gp_vec3 forward, gp_vec3 up)
{
    gp_vec3 right = gpi_cross(forward, up);
    if (gpi_length(right) < 1e-12)
        right = gpi_cross(forward, gpi_scale(front_for(up), gpi_dot(forward, up)));
    camera->forward = forward;
    camera->up = gpi_normalize(gpi_cross(right, forward));
    camera->right = gpi_cross(forward, camera->up);
}

static gp_status with_defaults(const gp_camera_options *given, gp_camera_options *options,
                               gp_error *error)
{
    *options = given ? *given : (gp_camera_options){0};
    if (options->width == 0 && options->height == 0) {
        options->width = 800;
        options->height = 600;
    }
    if (options->fov == 0) options->fov = GPI_PI / 4;
    if (!(options->fov > 0 && options->fov < GPI_PI))
        return GPI_FAIL_ARGUMENT(
            error, "the field of view must be between 0 and pi radians (180 degrees)");
    if (options->ortho_height != 0 && !is_positive(options->ortho_height))
        return GPI_FAIL_ARGUMENT(error, "the orthographic height must be positive");
    if (!gpi_is_finite(options->up)) return GPI_FAIL_ARGUMENT(error, "`up` must be finite");
    options->up = gpi_largest(options->up) == 0 ? (gp_vec3){0, 1, 0} : direction_of(options->up);
    return GP_OK;
}

/* All but the eye and the axes. `distance` is the target's. */
static void set_lens(gp_camera *camera, const gp_camera_options *options, double distance)
{
    double seen = 2 * tan(options->fov / 2);
    if (options->orthographic)
        seen = options->ortho_height != 0 ? options->ortho_height : seen * distance;
    camera->width = options->width;
    camera->height = options->height;
    camera->fx = camera->fy = options->height / seen;
    camera->cx = options->width / 2;
    camera->cy = options->height / 2;
    camera->near_plane = options->near_plane;
    camera->far_plane = options->far_plane;
    camera->orthographic = options->orthographic;
}

gp_status gp_camera_look_at(gp_vec3 eye, gp_vec3 target, const gp_camera_options *options,
                            gp_camera *camera, gp_error *error)
{
    gp_camera_options lens;
    GPI_TRY(with_defaults(options, &lens, error));
    gp_vec3 offset = gpi_sub(target, eye), forward = direction_of(offset);
    if (gpi_largest(forward) == 0)
        return GPI_FAIL_ARGUMENT(error, "the eye and the target must be finite, and differ");
    gp_camera made = {.eye = eye};
    gpi_camera_aim(&made, forward, lens.up);
    set_lens(&made, &lens, gpi_dot(offset, forward));
    return deliver(&made, camera, error);
}

static gp_vec3 standard_direction(gp_vec3 up)
{
    gp_vec3 front = front_for(up);
    gp_vec3 eye = gpi_add_scaled(gpi_add_scaled(front, gpi_cross(up, front), 0.45), up, 0.35);
    return gpi_scale(eye, -1);
}

/* How far from a box's centre the eye must stand. Fits an orthographic height that is not given. */
static double fit(const gp_camera *aimed, gp_vec3 half, gp_camera_options *lens)
{
    double distance = 0, height = 0, radius = gpi_length(half);
    double gap =
        gpi_max(lens->near_plane * FRAME_MARGIN, lens->orthographic ? radius : radius / 20);
    for (int i = 0; i < 8; i++) {
        gp_vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                          i & 4 ? half.z : -half.z};
        double across = fabs(gpi_dot(corner, aimed->right)) * lens->height / lens->width;
        double reach = gpi_max(across, fabs(gpi_dot(corner, aimed->up))) * FRAME_MARGIN;
        double depth = lens->orthographic ? gap : gpi_max(reach / tan(lens->fov / 2), gap);
        distance = gpi_max(depth - gpi_dot(corner, aimed->forward), distance);
        height = gpi_max(2 * reach, height);
    }
    if (lens->ortho_height == 0) lens->ortho_height = height;
    return distance;
}

gp_status gp_camera_frame(gp_box box, gp_vec3 direction, const gp_camera_options *options,
                          gp_camera *camera, gp_error *error)
{
    gp_camera_options lens;
    GPI_TRY(with_defaults(options, &lens, error));
    if (box.min.x > box.max.x) box = (gp_box){{0, 0, 0}, {0, 0, 0}};
    gp_vec3 half = gpi_box_half(box);
    if (!gpi_is_finite(half) || !gpi_is_finite(direction))
        return GPI_FAIL_ARGUMENT(error, "the box and the direction must be finite");
    if (gpi_largest(half) == 0) half = (gp_vec3){0.5, 0.5, 0.5};
    if (gpi_largest(direction) == 0) direction = standard_direction(lens.up);
    gp_camera made = {0};
    gpi_camera_aim(&made, direction_of(direction), lens.up);
    double distance = fit(&made, half, &lens);
    made.eye = gpi_add_scaled(gpi_box_center(box), made.forward, -distance);
    set_lens(&made, &lens, distance);
    return deliver(&made, camera, error);
}

gp_status gp_camera_set_pose(gp_camera *camera, const gp_mat4 *pose, gp_error *error)
{
    GPI_TRY(gpi_require_affine(pose, "the camera's pose", error));
    const double *m = pose->m;
    gp_vec3 forward = direction_of((gp_vec3){-m[8], -m[9], -m[10]});
    gp_vec3 up = direction_of((gp_vec3){m[4], m[5], m[6]});
    if (gpi_length(gpi_cross(forward, up)) < 1e-12)
        return GPI_FAIL_ARGUMENT(error, "the camera's pose flattens its Y or Z axis");
    gpi_camera_aim(camera, forward, up);
    camera->eye = (gp_vec3){m[12], m[13], m[14]};
    return GP_OK;
}

/* The pixels that a camera's own picture is high, in a viewport. */
static double picture_height(double aspect, double width, double height)
{
    return aspect > 0 ? gpi_min(width / aspect, height) : height;
}

gp_status gp_camera_resize(gp_camera *camera, double width, double height, gp_error *error)
{
    GPI_TRY(gpi_camera_check(camera, error));
    gp_camera made = *camera;
    double factor = picture_height(camera->aspect, width, height) /
                    picture_height(camera->aspect, camera->width, camera->height);
    made.width = width;
    made.height = height;
    made.fx *= factor;
    made.fy *= factor;
    made.cx = width / 2 + (camera->cx - camera->width / 2) * factor;
    made.cy = height / 2 + (camera->cy - camera->height / 2) * factor;
    return deliver(&made, camera, error);
}

gp_ray gp_camera_ray(const gp_camera *camera, gp_vec2 pixel)
{
    gp_vec3 aside = gpi_add_scaled(gpi_scale(camera->right, (pixel.x - camera->cx) / camera->fx),
                                   camera->up, (camera->cy - pixel.y) / camera->fy);
    if (camera->orthographic) return (gp_ray){gpi_add(camera->eye, aside), camera->forward};
    return (gp_ray){camera->eye, gpi_normalize(gpi_add(camera->forward, aside))};
}

bool gp_camera_project(const gp_camera *camera, gp_vec3 point, gp_vec2 *pixel)
{
    gp_vec3 offset = gpi_sub(point, camera->eye);
    double depth = gpi_dot(offset, camera->forward);
    if (!camera->orthographic && !(depth > 0)) return false;
    double factor = camera->orthographic ? 1 : 1 / depth;
    *pixel = (gp_vec2){camera->cx + camera->fx * gpi_dot(offset, camera->right) * factor,
                       camera->cy - camera->fy * gpi_dot(offset, camera->up) * factor};
    return depth >= camera->near_plane && (camera->far_plane == 0 || depth <= camera->far_plane);
}

/* The first in the placed scene, else the first in the file. */
static int32_t camera_holder(const gpi_placement *placement, int32_t file_camera)
{
    int32_t holder = GP_NONE;
    for (int32_t i = 0; i < (int32_t)placement->model->counts[GP_KIND_NODE]; i++) {
        if (placement->model->nodes[i].camera != file_camera) continue;
        if (placement->nodes[i].placed) return i;
        if (holder == GP_NONE) holder = i;
    }
    return holder;
}

gp_status gp_scene_camera(gp_scene *scene, gp_placement placement, int32_t file_camera,
                          double width, double height, gp_camera *camera, gp_error *error)
{
    gpi_placement *posed = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &posed, error));
    GPI_TRY(gpi_require_index(file_camera, posed->model->counts[GP_KIND_CAMERA], "camera", error));
    int32_t node = camera_holder(posed, file_camera);
    if (node == GP_NONE) return GPI_FAIL_ARGUMENT(error, "no node holds camera %d", file_camera);
    gp_file_camera file = posed->model->cameras[file_camera];
    gpi_channels_play(gpi_clip_channels(posed, GP_KIND_CAMERA, file_camera), posed->time, &file);

    gp_camera_options given = {.width = width, .height = height}, lens;
    if (file.orthographic) given.ortho_height = 2 * fabs(file.ymag);
    else given.fov = file.yfov;
    given.orthographic = file.orthographic;
    given.near_plane = file.znear;
    given.far_plane = file.zfar;
    GPI_TRY(with_defaults(&given, &lens, error));
    gp_camera made = {0};
    gp_mat4 pose = gpi_affine_to_mat4(gpi_node_world(posed, node));
    GPI_TRY(gp_camera_set_pose(&made, &pose, error));
    set_lens(&made, &lens, 0);
    double aspect = file.orthographic ? fabs(file.xmag / file.ymag) : file.aspect_ratio;
    made.aspect = is_positive(aspect) ? aspect : 0;
    made.fy *= picture_height(made.aspect, lens.width, lens.height) / lens.height;
    made.fx = made.fy;
    return deliver(&made, camera, error);
}
