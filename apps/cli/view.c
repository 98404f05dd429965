#include "view.h"

#include <math.h>
#include <stdlib.h>

void view_list_free(view_list *views)
{
    for (size_t index = 0; index < views->count; index++) {
        view *line = &views->items[index];
        for (size_t i = 0; i < line->asset_count; i++) {
            free(line->assets[i].file);
            free(line->assets[i].name);
            free(line->assets[i].animation);
            free(line->assets[i].class_name);
        }
        free(line->assets);
        free(line->image);
        free(line->sequence);
    }
    for (size_t i = 0; i < views->ignored_count; i++) free(views->ignored_keys[i]);
    free(views->ignored_keys);
    free(views->items);
    *views = (view_list){0};
}

static double or_else(double given, double otherwise)
{
    return isnan(given) ? otherwise : given;
}

uint32_t view_axes(const view *line, const app_settings *settings)
{
    return line->axes < 0 ? settings->axes : (uint32_t)line->axes;
}

bool view_camera(const view *line, const app_settings *settings, gp_camera *camera,
                 app_error *error)
{
    gp_camera_options lens = settings->lens;
    lens.width = or_else(line->width, lens.width);
    lens.height = or_else(line->height, lens.height);
    lens.near_plane = or_else(line->near_plane, lens.near_plane);
    lens.far_plane = or_else(line->far_plane, lens.far_plane);
    lens.orthographic = line->projection == 1;
    if (lens.orthographic && isnan(line->fx) && isnan(line->fy))
        return app_fail(error, APP_UNUSABLE,
                        "%s, line %zu: an orthographic view needs fx or fy, in pixels a metre",
                        settings->views, line->line);
    gp_mat4 pose = line->pose;
    for (int i = 4; i < 12 && view_axes(line, settings) == APP_AXES_OPENCV; i++)
        pose.m[i] = -pose.m[i];

    gp_error cause;
    if (gp_camera_look_at((gp_vec3){0, 0, 0}, (gp_vec3){0, 0, -1}, &lens, camera, &cause) ||
        gp_camera_set_pose(camera, &pose, &cause))
        return app_fail(error, APP_UNUSABLE, "%s, line %zu: %s", settings->views, line->line,
                        cause.message);
    camera->fx = or_else(line->fx, or_else(line->fy, camera->fx));
    camera->fy = or_else(line->fy, camera->fx);
    camera->cx = or_else(line->cx, camera->cx);
    camera->cy = or_else(line->cy, camera->cy);
    return true;
}

gp_mat4 view_inverse_pose(const gp_mat4 *pose)
{
    gp_mat4 inverse = gp_mat4_identity();
    for (size_t row = 0; row < 3; row++) {
        const double *axis = pose->m + 4 * row;
        double square = axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2];
        for (size_t i = 0; i < 3; i++) {
            inverse.m[4 * i + row] = axis[i] / square;
            inverse.m[12 + row] -= axis[i] / square * pose->m[12 + i];
        }
    }
    return inverse;
}

static gp_mat4 pose_of(const gp_camera *camera, uint32_t axes)
{
    double flip = axes == APP_AXES_OPENCV ? -1 : 1;
    gp_vec3 x = camera->right, y = camera->up, z = camera->forward, eye = camera->eye;
    return (gp_mat4){{x.x, x.y, x.z, 0, flip * y.x, flip * y.y, flip * y.z, 0, -flip * z.x,
                      -flip * z.y, -flip * z.z, 0, eye.x, eye.y, eye.z, 1}};
}

gp_mat4 view_world_to_camera(const gp_camera *camera)
{
    gp_mat4 pose = pose_of(camera, APP_AXES_OPENCV);
    return view_inverse_pose(&pose);
}

gp_distortion view_distortion(const double coefficients[8], bool fisheye)
{
    const double *n = coefficients;
    if (fisheye)
        return (gp_distortion){.k1 = n[0], .k2 = n[1], .k3 = n[2], .k4 = n[3], .fisheye = true};
    return (gp_distortion){.k1 = n[0],
                           .k2 = n[1],
                           .p1 = n[2],
                           .p2 = n[3],
                           .k3 = n[4],
                           .k4 = n[5],
                           .k5 = n[6],
                           .k6 = n[7]};
}

bool view_is_distorted(const gp_distortion *distortion)
{
    const gp_distortion *d = distortion;
    return d && (d->fisheye || d->k1 != 0 || d->k2 != 0 || d->k3 != 0 || d->k4 != 0 || d->k5 != 0 ||
                 d->k6 != 0 || d->p1 != 0 || d->p2 != 0);
}

void json_distortion(app_json *json, const gp_distortion *distortion)
{
    const gp_distortion *d = distortion;
    if (!view_is_distorted(d)) return;
    if (d->fisheye) json_numbers(json, "fisheye", (double[]){d->k1, d->k2, d->k3, d->k4}, 4);
    else
        json_numbers(json, "distortion",
                     (double[]){d->k1, d->k2, d->p1, d->p2, d->k3, d->k4, d->k5, d->k6}, 8);
}

void json_opencv_camera(app_json *json, const char *key, const gp_camera *camera,
                        const gp_distortion *distortion)
{
    if (camera->orthographic) {
        json_null(json, key);
        return;
    }
    gp_mat4 extrinsics = view_world_to_camera(camera);
    json_begin_object(json, key);
    json_begin_array(json, "K");
    json_vec3(json, NULL, (gp_vec3){camera->fx, 0, camera->cx - 0.5});
    json_vec3(json, NULL, (gp_vec3){0, camera->fy, camera->cy - 0.5});
    json_vec3(json, NULL, (gp_vec3){0, 0, 1});
    json_end_array(json);
    json_matrix(json, "world_to_camera", &extrinsics);
    json_distortion(json, distortion);
    json_end_object(json);
}

void json_camera(app_json *json, const char *key, const gp_camera *camera,
                 const gp_distortion *distortion, uint32_t axes)
{
    gp_mat4 pose = pose_of(camera, axes);
    json_begin_object(json, key);
    json_matrix(json, "pose", &pose);
    json_number(json, "fx", camera->fx);
    json_number(json, "fy", camera->fy);
    json_number(json, "cx", camera->cx);
    json_number(json, "cy", camera->cy);
    json_number(json, "width", camera->width);
    json_number(json, "height", camera->height);
    json_string(json, "axes", axes == APP_AXES_OPENCV ? "opencv" : "gltf");
    json_string(json, "projection", camera->orthographic ? "orthographic" : "perspective");
    json_number(json, "near", camera->near_plane);
    json_number(json, "far", camera->far_plane > 0 ? camera->far_plane : NAN);
    json_distortion(json, distortion);
    json_end_object(json);
}
