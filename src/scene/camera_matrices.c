/* Cameras from and to the view and projection matrices of other engines. */
#include "base/error.h"
#include "scene/camera.h"
#include "scene/placement.h"

/* What floats, and the margin that some infinite projections keep, leave of an exact depth. */
#define DEPTH_SLACK 1e-5

static gp_status read_convention(const gp_matrix_convention *given,
                                 gp_matrix_convention *convention, gp_error *error)
{
    *convention = given ? *given : (gp_matrix_convention){0};
    if ((uint32_t)convention->clip_space <= GP_CLIP_SPACE_VULKAN) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "%d is not a gp_clip_space", (int)convention->clip_space);
}

/* The lower end of the depth range. */
static double least_depth(gp_clip_space space)
{
    return space <= GP_CLIP_SPACE_OPENGL ? -1 : 0;
}

static bool is_projection(const double *p)
{
    if (p[1] != 0 || p[2] != 0 || p[3] != 0 || p[4] != 0 || p[6] != 0 || p[7] != 0) return false;
    if (p[11] == 0) return p[8] == 0 && p[9] == 0 && p[10] != 0 && p[15] != 0;
    return p[12] == 0 && p[13] == 0 && p[15] == 0;
}

/* Each sets the near and far planes, and returns the sign of the view's z in front of the eye.
 * `scale` is the view's along z. */
static double read_perspective(gp_camera *camera, const double *p, double scale,
                               gp_clip_space space)
{
    /* The depth d lands at a + b / d. A positive b is reversed depth. */
    double a = p[10] / p[11], b = p[14] / (fabs(p[11]) * scale), least = least_depth(space);
    /* Reversed depth that never reaches -1 runs from 1 to 0. */
    if (space == GP_CLIP_SPACE_AUTO && b > 0 && a > -1 + DEPTH_SLACK) least = 0;
    double far_plane = b / ((b > 0 ? least : 1) - a);
    camera->near_plane = b / ((b > 0 ? 1 : least) - a);
    camera->far_plane = far_plane > 0 && far_plane < INFINITY ? far_plane : 0;
    return copysign(1, p[11]);
}

static double read_orthographic(gp_camera *camera, const double *p, double scale,
                                gp_matrix_convention convention)
{
    double at_eye = p[14] / p[15], slope = p[10] / p[15] * scale;
    double least = least_depth(convention.clip_space);
    bool is_guess = convention.clip_space == GP_CLIP_SPACE_AUTO;
    /* Unless depth is reversed, an eye at 1 or more has the whole range behind it. */
    bool reversed = convention.reversed_depth ||
                    (convention.clip_space != GP_CLIP_SPACE_OPENGL && at_eye > 1 - DEPTH_SLACK);
    /* An eye just short of 0 is that of a range from 0, with a near plane close ahead. */
    if (is_guess && (reversed || at_eye > -0.125)) least = 0;
    if (reversed) slope = -slope;
    double per_depth = reversed ? -fabs(slope) : fabs(slope);
    camera->near_plane = ((reversed ? 1 : least) - at_eye) / per_depth;
    camera->far_plane = ((reversed ? least : 1) - at_eye) / per_depth;
    if (is_guess) camera->near_plane = gpi_max(camera->near_plane, 0);
    return copysign(1, slope);
}

/* Vulkan's projections negate y. So do OpenGL's for views with y down and z ahead, as in OpenCV. */
static bool looks_like_vulkan(const double *p, double w, double ahead, const gpi_affine *view)
{
    return p[0] / w > 0 && p[5] / w < 0 && (ahead < 0 || gpi_affine_determinant(view) < 0);
}

gp_status gp_camera_import_matrices(const gp_mat4 *view, const gp_mat4 *projection, double width,
                                    double height, const gp_matrix_convention *convention,
                                    gp_camera *camera, gp_error *error)
{
    gp_matrix_convention stated;
    GPI_TRY(read_convention(convention, &stated, error));
    GPI_TRY(gpi_require_affine(view, "the view matrix", error));
    if (!projection || !is_projection(projection->m))
        return GPI_FAIL_ARGUMENT(
            error,
            "the projection must be perspective or orthographic, column-major and not skewed");
    const double *p = projection->m;
    gpi_affine map = gpi_affine_from_mat4(view), inverse;
    gp_vec3 x = map.rows[0].normal, y = map.rows[1].normal, z = map.rows[2].normal;
    if (!gpi_affine_invert(&map, &inverse) ||
        !(gpi_axes_skew(gpi_normalize(x), gpi_normalize(y), gpi_normalize(z)) < GPI_MOST_SKEW))
        return GPI_FAIL_ARGUMENT(error, "the view matrix is sheared or has no inverse");

    gp_camera made = {.eye = gpi_affine_origin(&inverse), .width = width, .height = height};
    made.orthographic = p[11] == 0;
    double scale = gpi_length(z), w = made.orthographic ? p[15] : fabs(p[11]) * scale;
    double ahead = made.orthographic ? read_orthographic(&made, p, scale, stated)
                                     : read_perspective(&made, p, scale, stated.clip_space);
    bool y_down = stated.clip_space == GP_CLIP_SPACE_AUTO
                      ? looks_like_vulkan(p, w, ahead, &map)
                      : stated.clip_space == GP_CLIP_SPACE_VULKAN;
    double upward = y_down ? -1 : 1;
    x = gpi_scale(x, p[0] / w);
    y = gpi_scale(y, upward * p[5] / w);
    gpi_camera_aim(&made, gpi_normalize(gpi_scale(z, ahead)), gpi_normalize(y));
    if (gpi_dot(made.right, x) < 0) made.right = gpi_scale(made.right, -1);
    made.fx = width / 2 * gpi_length(x);
    made.fy = height / 2 * gpi_length(y);
    const double *shift = made.orthographic ? p + 12 : p + 8;
    made.cx = width / 2 * (1 + shift[0] / shift[3]);
    made.cy = height / 2 * (1 - upward * shift[1] / shift[3]);
    if (made.orthographic && made.far_plane <= 0) {
        /* A far plane of 0 would mean none. */
        made.eye = gpi_add_scaled(made.eye, made.forward, made.near_plane);
        made.far_plane -= made.near_plane;
        made.near_plane = 0;
    }
    GPI_TRY(gpi_camera_check(&made, error));
    *camera = made;
    return GP_OK;
}

/* For a view that looks down -Z. */
static gp_mat4 projection_of(const gp_camera *camera, gp_matrix_convention convention)
{
    double upward = convention.clip_space == GP_CLIP_SPACE_VULKAN ? -1 : 1;
    gp_mat4 projection = {
        {[0] = 2 * camera->fx / camera->width, [5] = upward * 2 * camera->fy / camera->height}};
    double *p = projection.m;
    double x = 2 * camera->cx / camera->width - 1,
           y = upward * (1 - 2 * camera->cy / camera->height);
    double least = least_depth(convention.clip_space);
    double at_near = convention.reversed_depth ? 1 : least,
           at_far = convention.reversed_depth ? least : 1;
    double front = camera->near_plane, back = camera->far_plane;
    bool is_endless = back == 0 || back == INFINITY;
    if (camera->orthographic) {
        if (is_endless) back = gpi_max(front, 0) + 1000 * camera->height / camera->fy;
        p[10] = (at_near - at_far) / (back - front);
        p[12] = x;
        p[13] = y;
        p[14] = (at_near * back - at_far * front) / (back - front);
        p[15] = 1;
    } else {
        double ratio = is_endless ? 0 : front / back;
        p[8] = -x;
        p[9] = -y;
        p[10] = (at_near * ratio - at_far) / (1 - ratio);
        p[11] = -1;
        p[14] = (at_near - at_far) * front / (1 - ratio);
    }
    return projection;
}

gp_status gp_camera_export_matrices(const gp_camera *camera, const gp_matrix_convention *convention,
                                    gp_mat4 *view, gp_mat4 *projection, gp_error *error)
{
    gp_matrix_convention stated;
    GPI_TRY(read_convention(convention, &stated, error));
    GPI_TRY(gpi_camera_check(camera, error));
    if (projection && !camera->orthographic && camera->near_plane == 0)
        return GPI_FAIL_ARGUMENT(error, "a perspective projection needs a near plane");
    gp_vec3 z = gpi_scale(camera->forward, stated.left_handed ? 1 : -1);
    gpi_affine map = {{{camera->right, 0}, {camera->up, 0}, {z, 0}}};
    map = gpi_affine_relative(&map, gpi_affine_vector(&map, camera->eye));
    if (view) *view = gpi_affine_to_mat4(&map);
    if (!projection) return GP_OK;
    *projection = projection_of(camera, stated);
    for (int i = 8; stated.left_handed && i < 12; i++) projection->m[i] = 0 - projection->m[i];
    return GP_OK;
}

gp_status gp_camera_from_matrices(const gp_mat4 *view, const gp_mat4 *projection, double width,
                                  double height, gp_camera *camera, gp_error *error)
{
    return gp_camera_import_matrices(view, projection, width, height, NULL, camera, error);
}

gp_status gp_camera_to_matrices(const gp_camera *camera, gp_mat4 *view, gp_mat4 *projection,
                                gp_error *error)
{
    return gp_camera_export_matrices(camera, NULL, view, projection, error);
}
