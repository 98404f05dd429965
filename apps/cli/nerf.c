/* Poses are camera to world in glTF's axes, the world is Z-up, and pixels' centres lie on halves. A
 * key of the lens holds for all frames, unless a frame has its own. */
#include "nerf.h"

#include "png_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum number_key {
    FL_X,
    FL_Y,
    W,
    H,
    ANGLE_X,
    ANGLE_Y, /* these must be above 0 */
    CX,
    CY,
    TIME,
    K1,
    K2,
    K3,
    K4,
    P1,
    P2,
    NUMBER_COUNT
} number_key;

static const char *const number_keys[NUMBER_COUNT] = {
    "fl_x", "fl_y", "w",  "h", "camera_angle_x", "camera_angle_y", "cx", "cy", "time", "k1", "k2",
    "k3",   "k4",   "p1", "p2"};
static const char *const other_keys[] = {"frames", "transform_matrix", "file_path", "camera_model",
                                         "is_fisheye"};

static const json_value *member_of(const json_value *document, const json_value *frame,
                                   const char *key)
{
    return json_get(json_get(frame, key)->type ? frame : document, key);
}

static bool check_keys(view_reader *self, const json_value *object)
{
    for (size_t i = 0; object->type == JSON_OBJECT && i < object->count; i++) {
        const char *key = object->items[i].key;
        bool known = false;
        for (size_t n = 0; n < APP_COUNT(number_keys); n++) known |= !strcmp(key, number_keys[n]);
        for (size_t n = 0; n < APP_COUNT(other_keys); n++) known |= !strcmp(key, other_keys[n]);
        const char *fault =
            known ? NULL
                  : view_ignore_key(self, key,
                                    "is not a key of a NeRF lens, which are camera_angle_x, "
                                    "camera_angle_y, fl_x, fl_y, "
                                    "cx, cy, w, h, k1 to k4, p1, p2, camera_model and is_fisheye");
        if (fault) return view_fail(self, key, fault);
    }
    return true;
}

/* The Blender script writes no size, and leaves .png off its pictures' names. */
static bool find_size(view_reader *self, view *into)
{
    if (!isnan(into->width) && !isnan(into->height)) return true;
    uint32_t width, height;
    bool found = app_given(self->settings, "size");
    for (int suffixed = 0; !found && into->image && suffixed < 2; suffixed++) {
        app_text name = {0};
        app_text_add_string(&name, into->image);
        app_text_add_string(&name, suffixed ? ".png" : "");
        char *path = view_path_beside(self, name.data);
        found = app_png_size(path, &width, &height);
        if (found) into->width = width, into->height = height;
        free(path);
        app_text_free(&name);
    }
    return found ||
           view_fail(self, "w",
                     "and \"h\" are missing, and there is no PNG at \"file_path\"; give --size");
}

static bool read_distortion(view_reader *self, const json_value *document, const json_value *frame,
                            double *n, view *into)
{
    static const char *const models[] = {"OPENCV_FISHEYE", "OPENCV",        "PINHOLE",
                                         "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL"};
    const json_value *model = member_of(document, frame, "camera_model");
    size_t found = 0;
    while (found < APP_COUNT(models) && !(model->string && !strcmp(model->string, models[found])))
        found++;
    if (model->type && found == APP_COUNT(models))
        return view_fail(self, "camera_model", "must be PINHOLE, OPENCV or OPENCV_FISHEYE");
    bool fisheye = found == 0 || member_of(document, frame, "is_fisheye")->number != 0;
    for (number_key key = K1; key <= P2; key++) {
        if (isnan(n[key])) n[key] = 0;
        /* The tools take k4 as a fourth radial term, which OpenCV's model lacks. */
        if (n[key] != 0 && (fisheye ? key >= P1 : key == K4))
            return view_fail(self, number_keys[key],
                             fisheye ? "is not supported for a fisheye"
                                     : "is supported only for a fisheye");
    }
    into->distortion = (gp_distortion){.k1 = n[K1],
                                       .k2 = n[K2],
                                       .k3 = n[K3],
                                       .k4 = n[K4],
                                       .p1 = n[P1],
                                       .p2 = n[P2],
                                       .fisheye = fisheye};
    return true;
}

static bool read_frame(view_reader *self, const json_value *document, const json_value *frame)
{
    view *into = view_append(self, frame->place);
    if ((frame == json_get(document, "frames")->items && !check_keys(self, document)) ||
        !check_keys(self, frame))
        return false;
    const char *fault = view_read_pose(self, json_get(frame, "transform_matrix"), &into->pose);
    if (fault) return view_fail(self, "transform_matrix", fault);
    if ((fault = view_read_text(json_get(frame, "file_path"), &into->image)))
        return view_fail(self, "file_path", fault);

    double n[NUMBER_COUNT];
    for (number_key key = 0; key < NUMBER_COUNT; key++) {
        const json_value *value = member_of(document, frame, number_keys[key]);
        if (!value->type) n[key] = NAN;
        else if (!view_read_number(value, &n[key])) fault = "must be a number";
        else if (key <= ANGLE_Y && n[key] <= 0) fault = "must be above 0";
        else if ((key == W || key == H) && n[key] != floor(n[key]))
            fault = "must be a whole number";
        else if ((key == ANGLE_X || key == ANGLE_Y) && n[key] >= M_PI)
            fault = "must be in radians, below pi";
        if (fault) return view_fail(self, number_keys[key], fault);
    }
    if (!app_given(self->settings, "axes")) into->axes = APP_AXES_GLTF;
    into->width = n[W];
    into->height = n[H];
    into->cx = n[CX];
    into->cy = n[CY];
    into->time = n[TIME];
    if (!find_size(self, into)) return false;
    double width = isnan(into->width) ? self->settings->lens.width : into->width;
    double height = isnan(into->height) ? self->settings->lens.height : into->height;
    into->fx = isnan(n[FL_X]) ? width / 2 / tan(n[ANGLE_X] / 2) : n[FL_X];
    into->fy = isnan(n[FL_Y]) ? height / 2 / tan(n[ANGLE_Y] / 2) : n[FL_Y];
    if (isnan(into->fx) && isnan(into->fy) && !app_given(self->settings, "fov"))
        return view_fail(self, "fl_x", "and \"camera_angle_x\" are both missing; give --fov");
    return read_distortion(self, document, frame, n, into);
}

bool nerf_read(view_reader *self, const json_value *document)
{
    const json_value *list = json_get(document, "frames");
    self->views->z_up = true;
    for (size_t i = 0; i < list->count; i++)
        if (!read_frame(self, document, &list->items[i])) return false;
    return true;
}
