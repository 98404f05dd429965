/* Poses are world to camera in OpenCV's axes, and pixels' centres lie on halves. */
#include "colmap.h"

#include "number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLANKS " \t"

/* The parameters are the focal lengths, the principal point, and coefficients in OpenCV's order. */
static const struct lens_model {
    const char *name;
    size_t focal_count, coefficient_count;
    bool fisheye;
} lens_models[] = {{"SIMPLE_PINHOLE", 1, 0, false}, {"PINHOLE", 2, 0, false},
                   {"SIMPLE_RADIAL", 1, 1, false},  {"RADIAL", 1, 2, false},
                   {"OPENCV", 2, 4, false},         {"FULL_OPENCV", 2, 8, false},
                   {"OPENCV_FISHEYE", 2, 4, true},  {"SIMPLE_RADIAL_FISHEYE", 1, 1, true},
                   {"RADIAL_FISHEYE", 1, 2, true}};

typedef struct camera_entry {
    double id, width, height, fx, fy, cx, cy;
    gp_distortion distortion;
} camera_entry;

typedef struct camera_list {
    camera_entry *items;
    size_t count;
} camera_list;

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool colmap_is_named(const char *path)
{
    static const char *const names[] = {"images.txt", "cameras.txt", "images.bin", "cameras.bin"};
    for (size_t i = 0; i < APP_COUNT(names); i++)
        if (!strcmp(basename(path), names[i])) return true;
    return is_folder(path);
}

static bool fail_line(const view_reader *self, const char *fault)
{
    return app_fail(self->error, APP_UNUSABLE, "%s, line %zu: %s", self->path, self->line, fault);
}

/* The next line that is neither blank nor a comment, terminated and trimmed, or NULL. */
static char *next_line(view_reader *self, char **rest)
{
    while (**rest) {
        char *line = *rest, *end = line + strcspn(line, "\r\n");
        *rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        self->line++;
        while (end > line && strchr(BLANKS, end[-1])) end--;
        *end = '\0';
        if (!strncmp(line, "\xef\xbb\xbf", 3)) line += 3;
        line += strspn(line, BLANKS);
        if (*line && *line != '#') return line;
    }
    return NULL;
}

/* Reads up to `most` numbers, moves past them, and returns how many. `numbers` may be NULL. */
static size_t take_numbers(const char **text, double *numbers, size_t most)
{
    size_t count = 0;
    for (double number; count < most && **text; count++) {
        const char *end = *text + strcspn(*text, BLANKS);
        if (app_number_read(*text, end, &number) != end) break;
        if (numbers) numbers[count] = number;
        *text = end + strspn(end, BLANKS);
    }
    return count;
}

static bool read_camera(view_reader *self, const char *line, camera_entry *into)
{
    if (!take_numbers(&line, &into->id, 1))
        return fail_line(self, "expected CAMERA_ID MODEL WIDTH HEIGHT PARAMS");
    size_t length = strcspn(line, BLANKS);
    const struct lens_model *model = lens_models, *end = lens_models + APP_COUNT(lens_models);
    while (model < end && (strncmp(model->name, line, length) != 0 || model->name[length])) model++;
    if (model == end)
        return fail_line(
            self, "the camera's model is not supported; those that are: SIMPLE_PINHOLE, PINHOLE, "
                  "SIMPLE_RADIAL, RADIAL, OPENCV, FULL_OPENCV, and the FISHEYE forms of "
                  "SIMPLE_RADIAL, RADIAL and OPENCV");
    line += length + strspn(line + length, BLANKS);
    double n[16] = {0};
    size_t wanted = 4 + model->focal_count + model->coefficient_count;
    if (take_numbers(&line, n, wanted) != wanted || *line)
        return app_fail(self->error, APP_UNUSABLE,
                        "%s, line %zu: %s needs a width, a height and %zu numbers", self->path,
                        self->line, model->name, wanted - 2);
    const double *rest = n + 2 + model->focal_count;
    *into = (camera_entry){into->id, n[0],    n[1],    n[2],
                           rest[-1], rest[0], rest[1], view_distortion(rest + 2, model->fisheye)};
    if (n[0] < 1 || n[1] < 1 || n[0] != floor(n[0]) || n[1] != floor(n[1]) || into->fx <= 0 ||
        into->fy <= 0)
        return fail_line(self, "the size must be whole numbers, and the focal lengths above 0");
    return true;
}

static int compare_cameras(const void *one, const void *other)
{
    double a = ((const camera_entry *)one)->id, b = ((const camera_entry *)other)->id;
    return (a > b) - (a < b);
}

static bool read_cameras(view_reader *self, char *text, camera_list *cameras)
{
    for (const char *line; (line = next_line(self, &text));) {
        cameras->items = app_grow(cameras->items, cameras->count, sizeof(camera_entry));
        if (!read_camera(self, line, &cameras->items[cameras->count++])) return false;
    }
    if (!cameras->count)
        return app_fail(self->error, APP_UNUSABLE, "%s holds no cameras", self->path);
    qsort(cameras->items, cameras->count, sizeof(camera_entry), compare_cameras);
    for (size_t i = 1; i < cameras->count; i++)
        if (cameras->items[i].id == cameras->items[i - 1].id)
            return app_fail(self->error, APP_UNUSABLE, "%s has camera %g twice", self->path,
                            cameras->items[i].id);
    return true;
}

static bool read_image(view_reader *self, const char *line, const camera_list *cameras)
{
    double n[9];
    if (take_numbers(&line, n, 9) != 9 || !*line)
        return fail_line(self, "expected IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME");
    const camera_entry *camera = bsearch(&(camera_entry){.id = n[8]}, cameras->items,
                                         cameras->count, sizeof *camera, compare_cameras);
    if (!camera) return fail_line(self, "cameras.txt does not have this image's camera");
    double length = sqrt(n[1] * n[1] + n[2] * n[2] + n[3] * n[3] + n[4] * n[4]);
    if (fabs(length - 1) > 0.01) return fail_line(self, "the quaternion's length must be 1");
    gp_trs trs = {{n[5], n[6], n[7]},
                  {n[2] / length, n[3] / length, n[4] / length, n[1] / length},
                  {1, 1, 1}};
    gp_mat4 world_to_camera = gp_mat4_from_trs(&trs);

    view *into = view_append(self, self->counted);
    into->pose = view_inverse_pose(&world_to_camera);
    into->axes = APP_AXES_OPENCV;
    into->width = camera->width;
    into->height = camera->height;
    into->fx = camera->fx;
    into->fy = camera->fy;
    into->cx = camera->cx;
    into->cy = camera->cy;
    into->distortion = camera->distortion;
    into->image = app_copy(line);
    return true;
}

/* An image's second line lists its points in threes. It may be empty, so it is told by that. */
static bool lists_points(const char *line)
{
    return take_numbers(&line, NULL, SIZE_MAX) % 3 == 0 && !*line;
}

static int compare_images(const void *one, const void *other)
{
    const view *a = one, *b = other;
    int order = strverscmp(a->image, b->image);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static bool read_images(view_reader *self, char *text, const camera_list *cameras)
{
    bool after_image = false;
    for (const char *line; (line = next_line(self, &text));) {
        after_image = !(after_image && lists_points(line));
        if (after_image && !read_image(self, line, cameras)) return false;
    }
    if (self->views->count)
        qsort(self->views->items, self->views->count, sizeof(view), compare_images);
    return true;
}

bool colmap_read(const app_settings *settings, view_list *views, app_error *error)
{
    app_text named = {0}, texts[2] = {{0}};
    app_text_add_string(&named, settings->views);
    if (is_folder(settings->views)) app_text_add_string(&named, "/");
    view_reader self = {settings, named.data, named.data, 0, views, error, ""};
    char *paths[] = {view_path_beside(&self, "cameras.txt"), view_path_beside(&self, "images.txt"),
                     view_path_beside(&self, "images.bin")};
    camera_list cameras = {0};
    bool fine =
        access(paths[1], F_OK) == 0 || access(paths[2], F_OK) != 0 ||
        app_fail(
            error, APP_UNUSABLE,
            "%s is binary; write the model as text with `colmap model_converter --output_type TXT`",
            paths[2]);
    for (size_t i = 0; fine && i < APP_COUNT(texts); i++) {
        self.path = paths[i];
        self.line = 0;
        fine = view_read_file(paths[i], &texts[i], error) &&
               (i ? read_images(&self, texts[i].data, &cameras)
                  : read_cameras(&self, texts[i].data, &cameras));
        app_text_free(&texts[i]);
    }
    for (size_t i = 0; i < APP_COUNT(paths); i++) free(paths[i]);
    free(cameras.items);
    app_text_free(&named);
    return fine;
}
