#include "views.h"

#include "files.h"
#include "json_value.h"
#include "number.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LARGEST_VIEWS ((size_t)1 << 30)
#define MOST_IGNORED_KEYS 1000
/* Wide enough for a rotation that was rounded to three decimals. */
#define POSE_TOLERANCE 5e-3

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

/* What other tools call the parts of a lens. Ignoring one would give a wrong picture. */
static const char *const lens_patterns[] = {"f",
                                            "f_[xy]",
                                            "fl",
                                            "fl[xy]",
                                            "fl_[xy]",
                                            "c_[xy]",
                                            "[fc][uv]",
                                            "pp[xy]",
                                            "[whkd]",
                                            "[kps][1-6]",
                                            "*_k",
                                            "k_*",
                                            "*focal*",
                                            "*fov*",
                                            "*field_of_view*",
                                            "camera_angle*",
                                            "*intrinsic*",
                                            "*distort*",
                                            "dist",
                                            "dist*coef*",
                                            "radial*",
                                            "tangential*",
                                            "*fisheye*",
                                            "camera_m[ao]*",
                                            "principal*",
                                            "*projection*",
                                            "skew",
                                            "lens*",
                                            "sensor_[whs]*",
                                            "shift_[xy]",
                                            "zoom",
                                            "aspect*",
                                            "[xy]mag",
                                            "z*near",
                                            "z*far",
                                            "clip_start",
                                            "clip_end",
                                            "ortho*",
                                            "resolution",
                                            "image_size",
                                            "im*_width",
                                            "im*_height"};

typedef struct reader {
    const char *path, *counted;
    size_t line; /* at `counted` */
    view_list *views;
    app_error *error;
} reader;

static size_t line_at(reader *self, const char *place)
{
    for (; self->counted < place; self->counted++)
        self->line +=
            *self->counted == '\n' || (*self->counted == '\r' && self->counted[1] != '\n');
    return self->line;
}

static bool fail_key(const reader *self, const char *key, const char *fault)
{
    return app_fail(self->error, APP_UNUSABLE, "%s, line %zu (view %zu): \"%s\" %s", self->path,
                    self->line, self->views->count, key, fault);
}

/* A number in quotes counts too, as a converted spreadsheet has it. */
static bool read_number(const json_value *value, double *number)
{
    *number = value->number;
    if (value->type != JSON_STRING) return value->type == JSON_NUMBER && isfinite(*number);
    const char *end = value->string + strlen(value->string);
    return app_number_read(value->string, end, number) == end;
}

static bool read_numbers(const json_value *list, size_t count, double *numbers, size_t stride)
{
    if (list->type != JSON_ARRAY || list->count != count) return false;
    for (size_t i = 0; i < count; i++)
        if (!read_number(&list->items[i], numbers + i * stride)) return false;
    return true;
}

/* These return what is wrong, or NULL. */
static const char *read_matrix(const json_value *value, gp_mat4 *matrix)
{
    *matrix = gp_mat4_identity();
    double *m = matrix->m;
    bool by_rows = value->type == JSON_ARRAY && (value->count == 3 || value->count == 4);
    bool read = by_rows || read_numbers(value, 16, m, 1);
    for (size_t row = 0; by_rows && read && row < value->count; row++)
        read = read_numbers(&value->items[row], 4, m + row, 4);
    if (!read) return "must be 3 or 4 rows of 4 numbers, or 16 numbers by columns";
    if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) > 1e-5)
        return by_rows ? "must have 0, 0, 0, 1 as its last row; is it transposed?"
                       : "must have 0, 0, 0, 1 as its last row; 16 numbers are read by columns, "
                         "so write rows as [[...], [...], [...], [...]]";
    m[3] = m[7] = m[11] = 0;
    m[15] = 1;
    return NULL;
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static const char *check_rotation(reader *self, const gp_mat4 *pose)
{
    const double *x = pose->m, *y = x + 4, *z = x + 8;
    for (size_t i = 0; i < 3; i++) {
        const double *a = x + 4 * i, *b = x + 4 * ((i + 1) % 3);
        double length = sqrt(dot(a, a));
        if (!(length > 0)) return "has an axis of no length";
        if (fabs(dot(a, b)) > POSE_TOLERANCE * length * sqrt(dot(b, b)))
            return "is sheared: a camera's three axes must be at right angles";
        if (fabs(length - 1) > 2 * POSE_TOLERANCE && !self->views->scaled_line)
            self->views->scaled_line = self->line;
    }
    double across[] = {x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2],
                       x[0] * y[1] - x[1] * y[0]};
    return dot(across, z) > 0 ? NULL
                              : "is mirrored, as from a left-handed world or one flipped axis; "
                                "--axes opencv flips both Y and Z";
}

static const char *read_known_number(const struct number_key *known, const json_value *value,
                                     view *into)
{
    double *number = (double *)((char *)into + known->offset);
    if (value->type == JSON_NULL) return NULL;
    if (!read_number(value, number)) return "must be a number";
    if (known->positive && *number <= 0) return "must be above 0";
    return known->whole && *number != floor(*number) ? "must be a whole number" : NULL;
}

static bool read_word(const json_value *value, const char *first, const char *second, int *choice)
{
    if (value->string && !strcasecmp(value->string, first)) *choice = 0;
    if (value->string && !strcasecmp(value->string, second)) *choice = 1;
    return *choice >= 0;
}

static const char *ignore(view_list *views, const char *key)
{
    for (size_t i = 0; i < views->ignored_count; i++)
        if (!strcmp(views->ignored_keys[i], key)) return NULL;
    for (size_t i = 0; i < APP_COUNT(lens_patterns); i++)
        if (!fnmatch(lens_patterns[i], key, FNM_CASEFOLD))
            return "is not a key of a view's lens, which are fx, fy, cx, cy, width, height, near, "
                   "far and projection";
    if (views->ignored_count == MOST_IGNORED_KEYS)
        return "is one unknown key too many: the limit is 1000";
    views->ignored_keys = app_grow(views->ignored_keys, views->ignored_count, sizeof(char *));
    views->ignored_keys[views->ignored_count++] = app_copy(key);
    return NULL;
}

static const char *read_member(reader *self, const json_value *member, view *into)
{
    const char *key = member->key;
    for (size_t i = 0; i < APP_COUNT(number_keys); i++)
        if (!strcasecmp(key, number_keys[i].key))
            return read_known_number(&number_keys[i], member, into);
    if (!strcasecmp(key, "pose")) {
        const char *fault = read_matrix(member, &into->pose);
        return fault ? fault : check_rotation(self, &into->pose);
    }
    if (!strcasecmp(key, "axes"))
        return read_word(member, "gltf", "opencv", &into->axes) ? NULL : "must be gltf or opencv";
    if (!strcasecmp(key, "projection"))
        return read_word(member, "perspective", "orthographic", &into->projection)
                   ? NULL
                   : "must be perspective or orthographic";
    return ignore(self->views, key);
}

static bool add_view(reader *self, const json_value *object)
{
    view read = {
        {{0}}, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, -1, -1, line_at(self, object->place)};
    if (object->type != JSON_OBJECT)
        return app_fail(self->error, APP_UNUSABLE,
                        "%s, line %zu: expected an object with a \"pose\"", self->path, self->line);
    if (object->count > MOST_IGNORED_KEYS)
        return fail_key(self, object->items[MOST_IGNORED_KEYS].key,
                        "is past the limit of 1000 keys");
    for (const json_value *member = object->items; member < object->items + object->count;
         member++) {
        const char *fault = read_member(self, member, &read);
        for (const json_value *other = object->items; !fault && other < member; other++)
            if (!strcasecmp(other->key, member->key) && !json_equal(other, member, 0))
                fault = "is given twice";
        if (fault) return fail_key(self, member->key, fault);
    }
    if (read.pose.m[15] == 0)
        return app_fail(self->error, APP_UNUSABLE, "%s, line %zu (view %zu): there is no \"pose\"",
                        self->path, self->line, self->views->count);
    view_list *views = self->views;
    views->items = app_grow(views->items, views->count, sizeof read);
    views->items[views->count++] = read;
    return true;
}

static bool add_views(reader *self, const char **next)
{
    json_value value;
    size_t line = line_at(self, *next);
    const char *fault = json_parse(next, &value);
    bool fine = !fault;
    if (fault) {
        char excerpt[24];
        snprintf(excerpt, sizeof excerpt, "%.*s", (int)strcspn(*next, "\r\n"), *next);
        app_fail(self->error, APP_UNUSABLE, "%s, line %zu: not JSON at '%s': %s", self->path, line,
                 excerpt, fault);
    } else if (value.type == JSON_ARRAY) {
        for (size_t i = 0; fine && i < value.count; i++) fine = add_view(self, &value.items[i]);
    } else {
        fine = add_view(self, &value);
    }
    json_free(&value);
    return fine;
}

/* Objects may also span lines, or stand in one array, as a JSON formatter leaves them. */
bool views_read(const char *path, view_list *views, app_error *error)
{
    app_text text = {0};
    bool fine = app_read_file(path, LARGEST_VIEWS, &text, error);
    if (fine && strlen(text.data) != text.size)
        fine =
            app_fail(error, APP_UNUSABLE, "%s has zero bytes; save it as UTF-8, not UTF-16", path);
    reader self = {path, text.data, 1, views, error};
    for (const char *next = text.data; fine;) {
        if (!strncmp(next, "\xef\xbb\xbf", 3)) next += 3;
        next += strspn(next, " \t\r\n,");
        if (!*next) break;
        if (*next == '#' || !strncmp(next, "//", 2)) next += strcspn(next, "\r\n");
        else fine = add_views(&self, &next);
    }
    app_text_free(&text);
    return fine && (views->count || app_fail(error, APP_UNUSABLE, "%s holds no views", path));
}

void views_free(view_list *views)
{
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

void json_camera(app_json *json, const char *key, const gp_camera *camera, uint32_t axes)
{
    double flip = axes == APP_AXES_OPENCV ? -1 : 1;
    gp_vec3 x = camera->right, y = camera->up, z = camera->forward, eye = camera->eye;
    gp_mat4 pose = {{x.x, x.y, x.z, 0, flip * y.x, flip * y.y, flip * y.z, 0, -flip * z.x,
                     -flip * z.y, -flip * z.z, 0, eye.x, eye.y, eye.z, 1}};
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
    json_end_object(json);
}
