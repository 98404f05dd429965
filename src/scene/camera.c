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

/* To the precision of axes that were worked out in floats. */
static bool are_orthonormal(gp_vec3 a, gp_vec3 b, gp_vec3 c)
{
    return gpi_axes_skew(a, b, c) < 1e-3;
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
    else if (!are_orthonormal(camera->right, camera->up, camera->forward))
        fault = "needs axes that have unit length and are perpendicular";
    else if (!isfinite(camera->near_plane) || (camera->near_plane < 0 && !camera->orthographic))
        fault = "needs a finite near plane, which is negative only when orthographic";
    else if (camera->far_plane != 0 && !(camera->far_plane > camera->near_plane))
        fault = "needs a far plane beyond its near plane";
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

/* Both have unit length. Looking straight down or up, the front is below or above. */
static void aim(gp_camera *camera, gp_vec3 forward, gp_vec3 up)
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
    aim(&made, forward, lens.up);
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
    aim(&made, direction_of(direction), lens.up);
    double distance = fit(&made, half, &lens);
    made.eye = gpi_add_scaled(gpi_box_center(box), made.forward, -distance);
    set_lens(&made, &lens, distance);
    return deliver(&made, camera, error);
}

/* `w` is the divisor for each unit of depth. */
static void read_perspective(gp_camera *camera, const double *p, double w)
{
    camera->cx = camera->width / 2 * (1 + p[8] / p[11]);
    camera->cy = camera->height / 2 * (1 - p[9] / p[11]);
    /* The depth d lands at a + b / d. A positive b is a reversed depth range. */
    double a = p[10] / p[11], b = p[14] / w, near_end = b > 0 ? 1 : -1;
    double far_plane = b / (-near_end - a);
    camera->near_plane = b / (near_end - a);
    camera->far_plane = is_positive(far_plane) ? far_plane : 0;
}

static void read_orthographic(gp_camera *camera, const double *p, double depth_scale)
{
    camera->cx = camera->width / 2 * (1 + p[12] / p[15]);
    camera->cy = camera->height / 2 * (1 - p[13] / p[15]);
    double slope = fabs(p[10] / p[15]) * depth_scale;
    camera->near_plane = (-1 - p[14] / p[15]) / slope;
    camera->far_plane = (1 - p[14] / p[15]) / slope;
    if (camera->far_plane > 0) return;
    camera->eye = gpi_add_scaled(camera->eye, camera->forward, camera->near_plane);
    camera->far_plane -= camera->near_plane;
    camera->near_plane = 0;
}

static bool is_projection(const double *p)
{
    if (p[1] != 0 || p[2] != 0 || p[3] != 0 || p[4] != 0 || p[6] != 0 || p[7] != 0) return false;
    if (p[11] == 0) return p[8] == 0 && p[9] == 0 && p[10] != 0 && p[15] != 0;
    return p[12] == 0 && p[13] == 0 && p[15] == 0;
}

gp_status gp_camera_from_matrices(const gp_mat4 *view, const gp_mat4 *projection, double width,
                                  double height, gp_camera *camera, gp_error *error)
{
    GPI_TRY(gpi_require_affine(view, "the view matrix", error));
    if (!projection || !is_projection(projection->m))
        return GPI_FAIL_ARGUMENT(
            error,
            "the projection must be perspective or orthographic, column-major and not skewed");
    const double *p = projection->m;
    gpi_affine map = gpi_affine_from_mat4(view), inverse;
    gp_vec3 x = map.rows[0].normal, y = map.rows[1].normal, z = map.rows[2].normal;
    if (!gpi_affine_invert(&map, &inverse) ||
        !are_orthonormal(gpi_normalize(x), gpi_normalize(y), gpi_normalize(z)))
        return GPI_FAIL_ARGUMENT(error, "the view matrix is sheared or has no inverse");

    gp_camera made = {.eye = gpi_affine_origin(&inverse), .width = width, .height = height};
    made.orthographic = p[11] == 0;
    double w = made.orthographic ? p[15] : fabs(p[11]) * gpi_length(z);
    x = gpi_scale(x, p[0] / w);
    y = gpi_scale(y, p[5] / w);
    aim(&made, gpi_normalize(gpi_scale(z, made.orthographic ? p[10] * w : p[11])),
        gpi_normalize(y));
    if (gpi_dot(made.right, x) < 0) made.right = gpi_scale(made.right, -1);
    made.fx = width / 2 * gpi_length(x);
    made.fy = height / 2 * gpi_length(y);
    if (made.orthographic) read_orthographic(&made, p, gpi_length(z));
    else read_perspective(&made, p, w);
    return deliver(&made, camera, error);
}

static gp_mat4 projection_of(const gp_camera *camera)
{
    gp_mat4 projection = {
        {[0] = 2 * camera->fx / camera->width, [5] = 2 * camera->fy / camera->height}};
    double *p = projection.m;
    double x = 2 * camera->cx / camera->width - 1, y = 1 - 2 * camera->cy / camera->height;
    double front = camera->near_plane, back = camera->far_plane;
    if (camera->orthographic) {
        if (!is_positive(back)) back = gpi_max(front, 0) + 1000 * camera->height / camera->fy;
        p[10] = -2 / (back - front);
        p[12] = x;
        p[13] = y;
        p[14] = -(back + front) / (back - front);
        p[15] = 1;
    } else {
        double ratio = is_positive(back) ? front / back : 0;
        p[8] = -x;
        p[9] = -y;
        p[10] = -(1 + ratio) / (1 - ratio);
        p[11] = -1;
        p[14] = -2 * front / (1 - ratio);
    }
    return projection;
}

gp_status gp_camera_to_matrices(const gp_camera *camera, gp_mat4 *view, gp_mat4 *projection,
                                gp_error *error)
{
    GPI_TRY(gpi_camera_check(camera, error));
    if (projection && !camera->orthographic && camera->near_plane == 0)
        return GPI_FAIL_ARGUMENT(error, "a perspective projection needs a near plane");
    gpi_affine map = {{{camera->right, 0}, {camera->up, 0}, {gpi_scale(camera->forward, -1), 0}}};
    map = gpi_affine_relative(&map, gpi_affine_vector(&map, camera->eye));
    if (view) *view = gpi_affine_to_mat4(&map);
    if (projection) *projection = projection_of(camera);
    return GP_OK;
}

gp_status gp_camera_set_pose(gp_camera *camera, const gp_mat4 *pose, gp_error *error)
{
    GPI_TRY(gpi_require_affine(pose, "the camera's pose", error));
    const double *m = pose->m;
    gp_vec3 forward = direction_of((gp_vec3){-m[8], -m[9], -m[10]});
    gp_vec3 up = direction_of((gp_vec3){m[4], m[5], m[6]});
    if (gpi_length(gpi_cross(forward, up)) < 1e-12)
        return GPI_FAIL_ARGUMENT(error, "the camera's pose flattens its Y or Z axis");
    aim(camera, forward, up);
    camera->eye = (gp_vec3){m[12], m[13], m[14]};
    return GP_OK;
}

gp_status gp_camera_resize(gp_camera *camera, double width, double height, gp_error *error)
{
    GPI_TRY(gpi_camera_check(camera, error));
    gp_camera made = *camera;
    double factor = height / camera->height;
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
    return deliver(&made, camera, error);
}
