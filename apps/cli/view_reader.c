#include "view_reader.h"

#include "files.h"
#include "number.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_VIEWS ((size_t)1 << 30)
#define MOST_IGNORED_KEYS 1000
/* Wide enough for a rotation that was rounded to three decimals. */
#define POSE_TOLERANCE 5e-3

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

bool view_read_file(const char *path, app_text *text, app_error *error)
{
    return app_read_file(path, LARGEST_VIEWS, text, error) &&
           (strlen(text->data) == text->size ||
            app_fail(error, APP_UNUSABLE, "%s has zero bytes; save it as UTF-8, not UTF-16", path));
}

char *view_path_beside(const view_reader *self, const char *path)
{
    const char *slash = strrchr(self->path, '/');
    app_text joined = {0};
    if (slash && *path != '/') app_text_add(&joined, self->path, (size_t)(slash + 1 - self->path));
    app_text_add_string(&joined, path);
    return joined.data;
}

size_t view_line_at(view_reader *self, const char *place)
{
    for (; self->counted < place; self->counted++)
        self->line +=
            *self->counted == '\n' || (*self->counted == '\r' && self->counted[1] != '\n');
    return self->line;
}

bool view_fail(const view_reader *self, const char *key, const char *fault)
{
    return app_fail(self->error, APP_UNUSABLE, "%s, line %zu (view %zu): \"%s\" %s", self->path,
                    self->line, self->views->count - 1, key, fault);
}

/* A number in quotes counts too, as a converted spreadsheet has it. */
bool view_read_number(const json_value *value, double *number)
{
    *number = value->number;
    if (value->type != JSON_STRING) return value->type == JSON_NUMBER && isfinite(*number);
    const char *end = value->string + strlen(value->string);
    return app_number_read(value->string, end, number) == end;
}

bool view_read_numbers(const json_value *list, size_t count, double *numbers, size_t stride)
{
    if (list->type != JSON_ARRAY || list->count != count) return false;
    for (size_t i = 0; i < count; i++)
        if (!view_read_number(&list->items[i], numbers + i * stride)) return false;
    return true;
}

const char *view_read_matrix(const json_value *value, gp_mat4 *matrix)
{
    *matrix = gp_mat4_identity();
    double *m = matrix->m;
    bool by_rows = value->type == JSON_ARRAY && (value->count == 3 || value->count == 4);
    bool read = by_rows || view_read_numbers(value, 16, m, 1);
    for (size_t row = 0; by_rows && read && row < value->count; row++)
        read = view_read_numbers(&value->items[row], 4, m + row, 4);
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

static const char *check_rotation(view_reader *self, const gp_mat4 *pose)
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

const char *view_read_pose(view_reader *self, const json_value *value, gp_mat4 *pose)
{
    const char *fault = view_read_matrix(value, pose);
    return fault ? fault : check_rotation(self, pose);
}

const char *view_read_text(const json_value *value, char **text)
{
    if (value->type == JSON_NULL) return NULL;
    app_text read = {0};
    if (value->string && *value->string) app_text_add_string(&read, value->string);
    else if (value->type == JSON_NUMBER && isfinite(value->number))
        app_text_add_exact(&read, value->number);
    else return "must be a name or a number";
    free(*text);
    *text = read.data;
    return NULL;
}

view *view_append(view_reader *self, const char *place)
{
    view_list *views = self->views;
    views->items = app_grow(views->items, views->count, sizeof(view));
    view *added = &views->items[views->count++];
    *added = (view){.axes = -1, .projection = -1, .line = view_line_at(self, place)};
    added->fx = added->fy = added->cx = added->cy = added->width = added->height = NAN;
    added->time = added->near_plane = added->far_plane = NAN;
    return added;
}

const char *view_ignore_key(view_reader *self, const char *key, const char *lens_fault)
{
    view_list *views = self->views;
    for (size_t i = 0; i < views->ignored_count; i++)
        if (!strcmp(views->ignored_keys[i], key)) return NULL;
    for (size_t i = 0; i < APP_COUNT(lens_patterns); i++)
        if (!fnmatch(lens_patterns[i], key, FNM_CASEFOLD)) return lens_fault;
    if (views->ignored_count == MOST_IGNORED_KEYS)
        return "is one unknown key too many: the limit is 1000";
    views->ignored_keys = app_grow(views->ignored_keys, views->ignored_count, sizeof(char *));
    views->ignored_keys[views->ignored_count++] = app_copy(key);
    return NULL;
}
