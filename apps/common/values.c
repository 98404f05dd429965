#include "values.h"

#include "number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* Returns what follows a number and the spaces around it, or NULL. */
static const char *read_number(const char *text, const char *end, double *number)
{
    text = app_number_read(skip_spaces(text), end, number);
    return text ? skip_spaces(text) : NULL;
}

size_t app_read_numbers(const char *text, double *numbers, size_t capacity)
{
    const char *end = text + strlen(text);
    text = skip_spaces(text);
    const char *closer = *text == '(' ? ")" : *text == '[' ? "]" : "";
    text += strlen(closer);
    for (size_t count = 0; count < capacity;) {
        const char *after = read_number(text, end, &numbers[count++]);
        if (!after) return 0;
        if (*after == *closer) return *skip_spaces(after + strlen(closer)) ? 0 : count;
        if (*after != ',' && skip_spaces(after - 1) != after) return 0;
        text = after + (*after == ',');
    }
    return 0;
}

static bool in_range(const app_option *option, double number)
{
    return number >= option->kind->least && number <= option->kind->most;
}

static bool is_whole(const app_option *option, double number)
{
    return in_range(option, number) && number == floor(number);
}

#define READER(name)                                                                               \
    bool name(const app_option *option __attribute__((unused)),                                    \
              const char *value __attribute__((unused)), void *field __attribute__((unused)),      \
              app_settings *settings __attribute__((unused)))

READER(app_read_flag)
{
    *(bool *)field = strcmp(option->name, "no-snap") != 0;
    return true;
}

/* The stage finds it among the typed options, once the files are loaded. */
READER(app_read_name)
{
    return *value;
}

READER(app_read_word)
{
    *(const char **)field = value;
    return *value;
}

READER(app_read_words)
{
    app_words *words = field;
    words->items = app_grow(words->items, words->count, sizeof *words->items);
    words->items[words->count++] = value;
    return *value;
}

static int find_word(const char *const *words, const char *text, size_t length)
{
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == length && !strncasecmp(words[i], text, length)) return i;
    return -1;
}

READER(app_read_choice)
{
    int found = find_word(option->words, value, strlen(value));
    memcpy(field, &found, sizeof found);
    return found >= 0;
}

READER(app_read_choices)
{
    uint32_t *bits = field;
    while (*(value += strspn(value, ", "))) {
        size_t length = strcspn(value, ", ");
        int found = find_word(option->words, value, length);
        if (found < 0) return false;
        *bits |= 1U << found;
        value += length;
    }
    return *bits;
}

READER(app_read_real)
{
    return app_read_numbers(value, field, 1) && in_range(option, *(double *)field);
}

/* For fields where the library takes 0 as its default, and a negative number as a real 0. */
READER(app_read_threshold)
{
    if (!app_read_real(option, value, field, settings)) return false;
    if (*(double *)field == 0) *(double *)field = -1;
    return true;
}

READER(app_read_degrees)
{
    if (!app_read_real(option, value, field, settings)) return false;
    *(double *)field *= M_PI / 180;
    return true;
}

READER(app_read_count)
{
    double number;
    if (!app_read_numbers(value, &number, 1) || !is_whole(option, number)) return false;
    *(uint32_t *)field = (uint32_t)number;
    return true;
}

READER(app_read_amount)
{
    static const char *const units[] = {"",   "K",  "M", "G",   "T",   "B",   "KB",  "MB",
                                        "GB", "TB", "B", "KiB", "MiB", "GiB", "TiB", NULL};
    double number;
    const char *unit = read_number(value, value + strlen(value), &number);
    int found = unit ? find_word(units, unit, strlen(unit)) : -1;
    if (found < 0) return false;
    number = ldexp(number, found % 5 * 10);
    if (!in_range(option, number)) return false;
    *(uint64_t *)field = (uint64_t)number;
    return true;
}

READER(app_read_size)
{
    static const char times_sign[] = "\xc3\x97";
    gp_camera_options *lens = field;
    const char *end = value + strlen(value), *rest = read_number(value, end, &lens->width);
    if (!rest || !*rest) return false;
    if (!strncmp(rest, times_sign, 2)) rest += 2;
    else if (strchr("xX*,", *rest)) rest++;
    return read_number(rest, end, &lens->height) == end && is_whole(option, lens->width) &&
           is_whole(option, lens->height);
}

READER(app_read_vector)
{
    double n[3];
    if (app_read_numbers(value, n, 3) != 3) return false;
    *(gp_vec3 *)field = (gp_vec3){n[0], n[1], n[2]};
    return fabs(n[0]) + fabs(n[1]) + fabs(n[2]) >= option->kind->least;
}

READER(app_read_list)
{
    app_numbers *list = field;
    if (option->kind->variant == APP_LIST_REPLACE) list->count = 0;
    size_t room = strlen(value) / 2 + 1;
    list->items = app_resize(list->items, list->count + room, sizeof(double));
    size_t count = app_read_numbers(value, list->items + list->count, room);
    list->count += count;
    return in_range(option, (double)count) && count % 2 == 0;
}

/* Of times, or in its variant of frame numbers, where either end may be left out. */
READER(app_read_span)
{
    double *span = field;
    bool frames = option->kind->variant;
    const char *colon = strchr(value, ':');
    span[0] = option->kind->least;
    span[1] = option->kind->most;
    if (!colon) {
        if (!frames || !app_read_numbers(value, span, 1)) return false;
        span[1] = span[0] + 1;
    } else {
        if (!(frames && colon == value) && read_number(value, colon, span) != colon) return false;
        if (!(frames && !colon[1]) && !app_read_numbers(colon + 1, span + 1, 1)) return false;
    }
    return span[0] <= span[1] &&
           (!frames || (is_whole(option, span[0]) && is_whole(option, span[1])));
}

READER(app_read_map_range)
{
    settings->fed = !strcmp(value, "-");
    return settings->fed || app_read_span(option, value, field, settings);
}

READER(app_read_color)
{
    static const char *const names[] = {"transparent", "black", "white", NULL};
    static const char *const codes[] = {"0000", "000", "fff"};
    int named = find_word(names, value, strlen(value));
    const char *digits = named >= 0 ? codes[named] : value + (*value == '#');
    size_t length = strlen(digits), width = length > 4 ? 2 : 1;
    if (strspn(digits, "0123456789abcdefABCDEF") != length) return false;
    if (length != 3 * width && length != 4 * width) return false;

    double *color = field;
    color[3] = 1;
    for (size_t i = 0; i * width < length; i++) {
        char pair[] = {digits[i * width], digits[i * width + width - 1], '\0'};
        double level = (double)strtol(pair, NULL, 16) / 255;
        double linear = level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
        color[i] = i < 3 ? linear : level;
    }
    return true;
}

READER(app_read_clip)
{
    gp_section *section = field;
    double n[4];
    if (section->plane_count == GP_SECTION_PLANES || app_read_numbers(value, n, 4) != 4)
        return false;
    section->planes[section->plane_count++] = (gp_plane){{n[0], n[1], n[2]}, n[3]};
    return n[0] != 0 || n[1] != 0 || n[2] != 0;
}

static gp_mat4 rotation_of(const double degrees[3])
{
    gp_mat4 total = gp_mat4_identity();
    for (int i = 0; i < 3; i++) {
        gp_vec3 axis = {i == 0, i == 1, i == 2};
        gp_trs turn = {
            {0, 0, 0}, gp_quat_from_axis_angle(axis, degrees[i] * M_PI / 180), {1, 1, 1}};
        gp_mat4 step = gp_mat4_from_trs(&turn);
        total = gp_mat4_multiply(&step, &total);
    }
    return total;
}

static app_file *last_file(app_settings *settings)
{
    return &settings->files[settings->file_count - !!settings->file_count];
}

READER(app_read_class)
{
    last_file(settings)->class_name = value;
    return *value;
}

READER(app_read_transform)
{
    uint32_t kind = option->kind->variant;
    gp_mat4 step = gp_mat4_identity();
    double n[16];
    size_t count = app_read_numbers(value, n, 16);
    if (kind == APP_MOVE && count == 16 && n[3] == 0 && n[7] == 0 && n[11] == 0 && n[15] == 1) {
        memcpy(step.m, n, sizeof n);
    } else if (kind == APP_MOVE && count == 3) {
        memcpy(step.m + 12, n, 3 * sizeof *n);
    } else if (kind == APP_ROTATE && count == 3) {
        step = rotation_of(n);
    } else if (kind == APP_SCALE && (count == 1 || count == 3)) {
        for (size_t i = 0; i < 3; i++) step.m[5 * i] = n[i % count];
    } else {
        return false;
    }
    gp_mat4 *transform = &last_file(settings)->transform;
    *transform = gp_mat4_multiply(&step, transform);
    return true;
}

READER(app_read_edit)
{
    uint32_t kind = option->kind->variant;
    app_edit edit = {.option = option->name};
    const char *end = kind < APP_EDIT_COLOR ? value + strlen(value) : strrchr(value, '=');
    if (!end || end == value) return false;
    if (kind == APP_EDIT_COLOR) {
        double color[4];
        if (!app_read_color(option, end + 1, color, settings) || color[3] != 1) return false;
        memcpy(edit.change.color, color, sizeof edit.change.color);
        edit.change.has_color = true;
    } else if (kind == APP_EDIT_OPACITY) {
        if (!app_read_real(option, end + 1, &edit.change.opacity, settings)) return false;
        edit.change.has_opacity = true;
    } else {
        edit.change.presence = (gp_presence)kind;
    }
    app_text parts = {0};
    app_text_add(&parts, value, (size_t)(end - value));
    edit.parts = parts.data;
    settings->edits = app_grow(settings->edits, settings->edit_count, sizeof edit);
    settings->edits[settings->edit_count++] = edit;
    return true;
}
