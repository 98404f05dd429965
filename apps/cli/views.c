#include "views.h"

#include "colmap.h"
#include "nerf.h"
#include "view_assets.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define MOST_KEYS 1000

static const struct number_key {
    const char *key;
    size_t offset;
    bool positive, whole;
} number_keys[] = {{"fx", offsetof(view, fx), true, false},
                   {"fy", offsetof(view, fy), true, false},
                   {"cx", offsetof(view, cx), false, false},
                   {"cy", offsetof(view, cy), false, false},
                   {"width", offsetof(view, width), true, true},
                   {"height", offsetof(view, height), true, true},
                   {"time", offsetof(view, time), false, false},
                   {"near", offsetof(view, near_plane), false, false},
                   {"far", offsetof(view, far_plane), true, false}};

static const char *read_known_number(const struct number_key *known, const json_value *value,
                                     view *into)
{
    double *number = (double *)((char *)into + known->offset);
    if (value->type == JSON_NULL) return NULL;
    if (!view_read_number(value, number)) return "must be a number";
    if (known->positive && *number <= 0) return "must be above 0";
    return known->whole && *number != floor(*number) ? "must be a whole number" : NULL;
}

static bool read_word(const json_value *value, const char *first, const char *second, int *choice)
{
    if (value->string && !strcasecmp(value->string, first)) *choice = 0;
    if (value->string && !strcasecmp(value->string, second)) *choice = 1;
    return *choice >= 0;
}

/* What a line gives in more than one way. */
typedef struct view_keys {
    const json_value *pose, *matrix, *distortion;
    double intrinsics[9];
} view_keys;

static const char *read_pose(view_reader *self, const json_value *member, view_keys *keys,
                             view *into)
{
    if (keys->pose && strcasecmp(keys->pose->key, member->key) != 0) return "is a second pose";
    keys->pose = member;
    const char *fault = view_read_pose(self, member, &into->pose);
    if (!fault && !strcasecmp(member->key, "world_to_camera"))
        into->pose = view_inverse_pose(&into->pose);
    return fault;
}

static const char *read_intrinsics(const json_value *value, double k[9])
{
    bool read = view_read_numbers(value, 9, k, 1),
         by_rows = value->type == JSON_ARRAY && value->count == 3;
    for (size_t row = 0; by_rows && row < 3; row++)
        read = (read || !row) && view_read_numbers(&value->items[row], 3, k + 3 * row, 1);
    if (!read) return "must be 3 rows of 3 numbers, or 9 numbers by rows";
    if (k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
        return "must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]; is it transposed?";
    if (fabs(k[1]) > 1e-6 * fabs(k[0])) return "has a skew, which is not supported";
    return k[0] > 0 && k[4] > 0 ? NULL : "must have focal lengths above 0";
}

/* OpenCV returns the coefficients as one row or one column. */
static const char *read_distortion(const json_value *value, bool fisheye, gp_distortion *into)
{
    const char *wanted = fisheye
                             ? "must be k1, k2, k3, k4"
                             : "must be k1, k2, p1, p2, and perhaps k3, or k3 to k6, as in OpenCV";
    if (value->type == JSON_ARRAY && value->count == 1) value = value->items;
    size_t count = value->type == JSON_ARRAY ? value->count : 0;
    if (count != 4 && (fisheye || (count != 5 && count != 8 && count != 12 && count != 14)))
        return wanted;
    double n[14] = {0};
    for (size_t i = 0; i < count; i++) {
        if (!view_read_number(&value->items[i], &n[i]) &&
            !view_read_numbers(&value->items[i], 1, &n[i], 1))
            return wanted;
        if (i >= 8 && n[i] != 0) return "has thin prism or tilt terms, which are not supported";
    }
    *into = view_distortion(n, fisheye);
    return NULL;
}

static const char *read_member(view_reader *self, const json_value *member, view_keys *keys,
                               view *into)
{
    const char *key = member->key;
    for (size_t i = 0; i < APP_COUNT(number_keys); i++)
        if (!strcasecmp(key, number_keys[i].key))
            return read_known_number(&number_keys[i], member, into);
    if (!strcasecmp(key, "pose") || !strcasecmp(key, "camera_to_world") ||
        !strcasecmp(key, "world_to_camera"))
        return read_pose(self, member, keys, into);
    if (!strcasecmp(key, "K")) return read_intrinsics(keys->matrix = member, keys->intrinsics);
    if (!strcasecmp(key, "distortion") || !strcasecmp(key, "fisheye")) {
        if (member->type == JSON_NULL) return NULL;
        if (keys->distortion) return "is a second distortion";
        return read_distortion(keys->distortion = member, !strcasecmp(key, "fisheye"),
                               &into->distortion);
    }
    if (!strcasecmp(key, "axes"))
        return read_word(member, "gltf", "opencv", &into->axes) ? NULL : "must be gltf or opencv";
    if (!strcasecmp(key, "projection"))
        return read_word(member, "perspective", "orthographic", &into->projection)
                   ? NULL
                   : "must be perspective or orthographic";
    if (!strcasecmp(key, "sequence")) return view_read_text(member, &into->sequence);
    if (!strcasecmp(key, "assets")) return view_assets_read(self, member, into);
    return view_ignore_key(self, key,
                           "is not a key of a view's lens, which are K, or fx, fy, cx and cy; "
                           "distortion or fisheye; and width, height, near, far and projection");
}

/* Joins what several keys say about the camera. */
static bool finish_camera(view_reader *self, const view_keys *keys, view *into)
{
    if (!keys->pose)
        return app_fail(self->error, APP_UNUSABLE,
                        "%s, line %zu (view %zu): there is no \"pose\", \"camera_to_world\" or "
                        "\"world_to_camera\"",
                        self->path, self->line, self->views->count - 1);
    bool has_axes = into->axes >= 0 || app_given(self->settings, "axes");
    bool plain = !strcasecmp(keys->pose->key, "pose");
    if (!has_axes && !plain) into->axes = APP_AXES_OPENCV;
    if (into->projection == 1 && view_is_distorted(&into->distortion))
        return view_fail(self, keys->distortion->key, "needs a perspective view");
    if (!keys->matrix) return true;
    if (!isnan(into->fx) || !isnan(into->fy) || !isnan(into->cx) || !isnan(into->cy))
        return view_fail(self, keys->matrix->key, "cannot go with fx, fy, cx or cy");
    if (plain && !has_axes)
        return view_fail(self, keys->matrix->key,
                         "is OpenCV's and \"pose\" is glTF's: give \"axes\", or name the pose "
                         "\"camera_to_world\" or \"world_to_camera\" for OpenCV's axes");
    /* OpenCV puts the pixels' centres on whole numbers. */
    into->fx = keys->intrinsics[0];
    into->fy = keys->intrinsics[4];
    into->cx = keys->intrinsics[2] + 0.5;
    into->cy = keys->intrinsics[5] + 0.5;
    return true;
}

static bool add_view(view_reader *self, const json_value *object)
{
    view *into = view_append(self, object->place);
    if (object->type != JSON_OBJECT)
        return app_fail(self->error, APP_UNUSABLE,
                        "%s, line %zu: expected an object with a \"pose\"", self->path, self->line);
    if (object->count > MOST_KEYS)
        return view_fail(self, object->items[MOST_KEYS].key, "is past the limit of 1000 keys");
    view_keys keys = {0};
    for (const json_value *member = object->items; member < object->items + object->count;
         member++) {
        for (const json_value *other = object->items; other < member; other++)
            if (!strcasecmp(other->key, member->key))
                return view_fail(self, member->key, "is given twice");
        const char *fault = read_member(self, member, &keys, into);
        if (fault) return view_fail(self, member->key, fault);
    }
    return finish_camera(self, &keys, into);
}

static bool add_views(view_reader *self, const char **next)
{
    json_value value;
    size_t line = view_line_at(self, *next);
    const char *fault = json_parse(next, &value);
    bool fine = !fault;
    if (fault) {
        char excerpt[24];
        snprintf(excerpt, sizeof excerpt, "%.*s", (int)strcspn(*next, "\r\n"), *next);
        app_fail(self->error, APP_UNUSABLE, "%s, line %zu: not JSON at '%s': %s", self->path, line,
                 excerpt, fault);
    } else if (value.type == JSON_ARRAY) {
        for (size_t i = 0; fine && i < value.count; i++) fine = add_view(self, &value.items[i]);
    } else if (json_get(&value, "frames")->type == JSON_ARRAY) {
        fine = nerf_read(self, &value);
    } else {
        fine = add_view(self, &value);
    }
    json_free(&value);
    return fine;
}

/* Objects may also span lines, or stand in one array, as a JSON formatter leaves them. */
static bool read_json(const app_settings *settings, view_list *views, app_error *error)
{
    app_text text = {0};
    bool fine = view_read_file(settings->views, &text, error);
    view_reader self = {settings, settings->views, text.data, 1, views, error, ""};
    for (const char *next = text.data; fine;) {
        if (!strncmp(next, "\xef\xbb\xbf", 3)) next += 3;
        next += strspn(next, " \t\r\n,");
        if (!*next) break;
        if (*next == '#' || !strncmp(next, "//", 2)) next += strcspn(next, "\r\n");
        else fine = add_views(&self, &next);
    }
    app_text_free(&text);
    return fine;
}

bool views_read(const app_settings *settings, view_list *views, app_error *error)
{
    bool fine = colmap_is_named(settings->views) ? colmap_read(settings, views, error)
                                                 : read_json(settings, views, error);
    return fine &&
           (views->count || app_fail(error, APP_UNUSABLE, "%s holds no views", settings->views));
}
