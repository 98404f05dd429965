/* getopt_long would take a pixel such as -3,5 for an option. */
#include "arguments.h"

#include "help.h"
#include "options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* What an option needs, or cannot go with: any of the names in a list. */
static const struct {
    const char *option;
    bool needs;
    const char *others[9];
} rules[] = {
    {"camera", false, {"eye", "target", "up", "from", "frame", "fov", "ortho", "turntable"}},
    {"views", false, {"eye", "target", "up", "from", "frame", "camera", "turntable", "times"}},
    {"eye", false, {"from"}},
    {"ortho", false, {"fov", "views"}},
    {"all", false, {"snap", "snap-radius", "snap-to"}},
    {"no-snap", false, {"snap", "snap-radius", "snap-to"}},
    {"ray", false, {"snap", "snap-radius", "snap-to", "plane", "axis"}},
    {"rect", false, {"lasso"}},
    {"fps", false, {"turntable"}},
    {"cap", true, {"clip"}},
    {"fps", true, {"times"}},
    {"axes", true, {"views"}},
    {"range", true, {"times", "turntable", "views"}},
    {"resume", true, {"times", "turntable", "views"}},
    {"class", true, {"dataset"}},
    {"classes", true, {"dataset"}},
    {"face-angle", true, {"face"}},
    {"ignore-ids", true, {"face"}},
};

static const char *const cpu_only[] = {"all", "through", "inside", "ray"};

/* Levenshtein's distance, between names of less than 32 letters. */
static size_t distance(const char *typed, size_t length, const char *name)
{
    size_t row[32];
    for (size_t i = 0; i <= length; i++) row[i] = i;
    for (; *name; name++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (tolower((unsigned char)typed[i - 1]) != *name);
            size_t shifted = 1 + (row[i] < row[i - 1] ? row[i] : row[i - 1]);
            diagonal = row[i];
            row[i] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[length];
}

static bool fail_unknown(app_command command, const char *argument, app_error *error)
{
    const char *name = argument + strspn(argument, "-"), *nearest = NULL;
    size_t length = strcspn(name, "="), best = length > 3 ? 3 : 1;
    const app_option *other = app_find_option(name, length, ~0U);
    if (other && !app_find_option(name, length, command))
        return app_fail(error, APP_USAGE, "--%s is an option of `glpick %s`, not of `glpick %s`",
                        other->name, app_command_name(other->commands), app_command_name(command));
    for (size_t i = 0; i < app_option_count && length < 32; i++) {
        if (!(app_options[i].commands & command)) continue;
        size_t edits = distance(name, length, app_options[i].name);
        if (length > 3 && edits > 2 && !strncmp(app_options[i].name, name, length)) edits = 2;
        if (edits >= best) continue;
        best = edits;
        nearest = app_options[i].name;
    }
    if (nearest)
        return app_fail(error, APP_USAGE, "unknown option %s; did you mean --%s?", argument,
                        nearest);
    return app_fail(error, APP_USAGE, "unknown option %s; `glpick %s --help` lists them", argument,
                    app_command_name(command));
}

static bool fail_value(const app_option *option, const char *value, app_error *error)
{
    app_text text = {0};
    app_say(&text, "--%s needs %s", option->name, option->kind->wanted);
    if (option->words)
        app_say(&text, "%s of", option->kind->read == app_read_choice ? "one" : "some");
    for (size_t i = 0; option->words && option->words[i]; i++)
        app_say(&text, "%s %s", i ? "," : "", option->words[i]);
    if (value) app_say(&text, "; got '%s'", value);
    else app_say(&text, ": --%s %s", option->name, option->value);
    app_fail(error, APP_USAGE, "%s", text.data);
    app_text_free(&text);
    return false;
}

/* Reads the option at `*cursor`, and leaves the cursor on the last argument that it used. */
static bool read_option(app_settings *settings, char *const **cursor, char *const *end,
                        app_error *error)
{
    const char *argument = **cursor, *value = NULL;
    const app_option *option = NULL;
    if (argument[1] == '-') {
        size_t length = strcspn(argument + 2, "=");
        option = app_find_option(argument + 2, length, settings->command);
        if (argument[2 + length]) value = argument + 3 + length;
    } else if (!argument[2]) {
        static const char *const lettered[] = {"output", "help", "quiet"};
        for (size_t i = 0; i < APP_COUNT(lettered); i++)
            if (argument[1] == *lettered[i])
                option = app_find_option(lettered[i], strlen(lettered[i]), settings->command);
    }
    if (!option) return fail_unknown(settings->command, argument, error);
    if (!option->value && value)
        return app_fail(error, APP_USAGE, "--%s takes no value", option->name);
    if (option->value && !value) {
        if (*cursor + 1 == end || !strncmp((*cursor)[1], "--", 2))
            return fail_value(option, NULL, error);
        value = *++*cursor;
    }
    size_t index = (size_t)(option - app_options);
    settings->given[index / 64] |= (uint64_t)1 << index % 64;
    settings->typed = app_grow(settings->typed, settings->typed_count, sizeof(app_typed));
    settings->typed[settings->typed_count++] =
        (app_typed){option, value, settings->file_count - !!settings->file_count};
    return option->kind->read(option, value, (char *)settings + option->offset, settings) ||
           fail_value(option, value, error);
}

static bool names_a_file(const app_settings *settings, const char *argument)
{
    if (!(settings->command & (APP_PICK | APP_MEASURE | APP_LOCATE))) return true;
    double pixel[2];
    if (app_read_numbers(argument, pixel, 2) == 2) return false;
    if (!settings->file_count) return true;
    const char *suffix = strrchr(argument, '.');
    return (suffix && (!strcasecmp(suffix, ".gltf") || !strcasecmp(suffix, ".glb"))) ||
           access(argument, F_OK) == 0;
}

static bool check_rules(const app_settings *settings, app_error *error)
{
    for (size_t i = 0; i < APP_COUNT(rules); i++) {
        if (!app_given(settings, rules[i].option)) continue;
        const char *const *others = rules[i].others, *const *found = others;
        while (*found && !app_given(settings, *found)) found++;
        if (*found && !rules[i].needs)
            return app_fail(error, APP_USAGE, "--%s cannot go with --%s", rules[i].option, *found);
        if (*found || !rules[i].needs) continue;
        if (!others[1])
            return app_fail(error, APP_USAGE, "--%s needs --%s", rules[i].option, others[0]);
        return app_fail(error, APP_USAGE, "--%s needs --%s, --%s or --%s", rules[i].option,
                        others[0], others[1], others[2]);
    }
    for (size_t i = 0; i < APP_COUNT(cpu_only) && settings->method == APP_METHOD_GPU; i++)
        if (app_given(settings, cpu_only[i]))
            return app_fail(error, APP_USAGE, "--%s needs --method cpu", cpu_only[i]);
    if (settings->command == APP_PICK && settings->views && !strcmp(settings->views, "-") &&
        !settings->operands.count && !settings->rays.count)
        return app_fail(error, APP_USAGE,
                        "--views - takes standard input, so give the pixels as X,Y");
    if (settings->fed && settings->views && !strcmp(settings->views, "-"))
        return app_fail(error, APP_USAGE,
                        "--views - and --range - cannot both take standard input");
    const gp_camera_options *lens = &settings->lens;
    if (lens->near_plane < 0 && !lens->orthographic && !app_given(settings, "camera"))
        return app_fail(error, APP_USAGE, "--near may be negative only with --ortho");
    if (lens->far_plane > 0 && lens->far_plane <= lens->near_plane)
        return app_fail(error, APP_USAGE, "--far must lie beyond --near");
    return true;
}

/* Spreads what one option says over the library's structs. */
static void derive(app_settings *settings)
{
    settings->lens.orthographic = settings->lens.ortho_height > 0;
    settings->pick.purpose = settings->hover ? GP_PURPOSE_HOVER : GP_PURPOSE_SELECT;
    settings->draw.include_hidden = settings->pick.include_hidden;
    if (isnan(settings->time) && app_given(settings, "times")) settings->time = 0;
    if (settings->world == APP_WORLD_Z_UP && !app_given(settings, "up"))
        settings->lens.up = (gp_vec3){0, 0, 1};
    if (settings->dataset && !settings->layers)
        settings->layers =
            1U << APP_LAYER_COLOR | 1U << APP_LAYER_DEPTH | 1U << APP_LAYER_PLACEMENT;
    if (settings->dataset && !app_given(settings, "background")) settings->draw.background[3] = 1;
    settings->snaps.pick = settings->pick;
    if (settings->snaps.radius > 0 || settings->snaps.kinds) settings->snap = true;
}

bool app_settings_parse(app_settings *settings, app_command command, int count,
                        char *const *arguments, app_error *error)
{
    *settings = (app_settings){
        .command = command,
        .files = app_zeroed((size_t)count + 1, sizeof(app_file)),
        .pixel_limit = (uint64_t)8192 * 8192,
        .lens = {.width = 800, .height = 600},
        .snap = command == APP_MEASURE,
        .highlight_style = {{1, 0.35, 0.02, 0.35}, {1, 0.35, 0.02, 1}, .outline_width = 2},
        .time = NAN,
        .fps = 30,
        .range = {0, 1e15},
    };
    for (int i = 0; i <= count; i++) settings->files[i].transform = gp_mat4_identity();

    bool options_ended = false;
    for (char *const *cursor = arguments; cursor < arguments + count; cursor++) {
        const char *argument = *cursor;
        bool dashed = argument[0] == '-' && argument[1] && !strchr("0123456789.", argument[1]);
        if (!options_ended && !strcmp(argument, "--")) {
            options_ended = true;
        } else if (!options_ended && dashed) {
            if (!read_option(settings, &cursor, arguments + count, error)) return false;
        } else if (names_a_file(settings, argument)) {
            settings->files[settings->file_count++].path = argument;
        } else {
            app_read_words(NULL, argument, &settings->operands, settings);
        }
        if (settings->help) return true;
    }
    if (!settings->file_count && command != APP_VIEW && !settings->views)
        return app_fail(error, APP_USAGE, "name a .gltf or .glb file; see `glpick %s --help`",
                        app_command_name(command));
    derive(settings);
    return check_rules(settings, error);
}

void app_settings_free(app_settings *settings)
{
    for (size_t i = 0; i < settings->edit_count; i++) free(settings->edits[i].parts);
    void *arrays[] = {settings->files,      settings->edits,       settings->operands.items,
                      settings->rays.items, settings->plane.items, settings->highlights.items,
                      settings->axis.items, settings->rect.items,  settings->lasso.items,
                      settings->typed};
    for (size_t i = 0; i < APP_COUNT(arrays); i++) free(arrays[i]);
    *settings = (app_settings){0};
}
