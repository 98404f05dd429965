#include "run_record.h"

#include "files.h"
#include "help.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_KEY "glpick_run"
#define ROUNDING 1e-13 /* by which two machines' sines may differ */
#define LARGEST_ENVIRONMENT ((size_t)1 << 30)

/* Options that change no byte of a frame, or that are recorded by their result. */
static const char *const unrecorded[] = {
    "output",         "range",       "resume",     "quiet",
    "threads",        "root",        "max-memory", "max-json-depth",
    "max-image-size", "max-objects", "max-pixels", "views",
    "environment",    "layers",      "no-preview", "size",
    "world",          "class",       "fps",        "animation",
    "scale",          "rotate",      "place",      "max-amplification"};

/* FNV-1a. It tells files apart that differ by mistake, not by design. */
static const uint64_t empty_digest = 0xcbf29ce484222325;

static uint64_t add_to_digest(uint64_t digest, const void *data, size_t size)
{
    for (const uint8_t *byte = data; byte && size--; byte++)
        digest = (digest ^ *byte) * 0x100000001b3;
    return digest;
}

static void json_digest(app_json *json, const char *key, uint64_t digest)
{
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, digest);
    json_string(json, key, digits);
}

/* Of what was loaded, so that it covers the files beside the model and not where they lie. */
static uint64_t digest_of_model(const gp_model *model)
{
    size_t length = gp_model_json(model, "", NULL, 0);
    char *text = app_resize(NULL, length + 1, 1);
    gp_model_json(model, "", text, length + 1);
    uint64_t digest = add_to_digest(empty_digest, text, length);
    free(text);
    const gp_buffer *buffer;
    for (int32_t i = 0; (buffer = gp_model_buffer(model, i)); i++)
        digest = add_to_digest(digest, buffer->data, (size_t)buffer->size);
    const gp_image *image;
    for (int32_t i = 0; (image = gp_model_image(model, i)); i++)
        if (image->uri) digest = add_to_digest(digest, image->data, (size_t)image->size);
    return digest;
}

static void write_models(invocation *run, app_json *json)
{
    const app_stage *stage = &run->stage;
    uint64_t *digests = app_zeroed(stage->count, sizeof *digests);
    json_begin_array(json, "models");
    for (size_t i = 0; i < stage->count; i++) {
        size_t first = 0;
        while (stage->models[first] != stage->models[i]) first++;
        digests[i] = first < i ? digests[first] : digest_of_model(stage->models[i]);
        json_break(json);
        json_begin_object(json, NULL);
        json_string(json, "file", run->settings.files[i].path);
        json_digest(json, "digest", digests[i]);
        json_index(json, "animation", stage->animations[i]);
        json_string(json, "class", run->settings.files[i].class_name);
        json_matrix(json, "transform", &run->settings.files[i].transform);
        json_end_object(json);
    }
    json_end_array(json);
    free(digests);
}

/* Numbers are recorded as numbers, however they were typed. */
static void write_value(app_json *json, const char *value)
{
    double numbers[16];
    size_t count = value ? app_read_numbers(value, numbers, APP_COUNT(numbers)) : 0;
    if (count) json_numbers(json, NULL, numbers, count);
    else if (value) json_string(json, NULL, value);
}

static bool is_recorded(const app_settings *settings, const app_option *option)
{
    if (!(option->commands & settings->command) || option->kind->read == app_read_edit)
        return false;
    for (size_t i = 0; i < APP_COUNT(unrecorded); i++)
        if (!strcmp(option->name, unrecorded[i])) return false;
    return app_given(settings, option->name);
}

static void write_options(invocation *run, app_json *json)
{
    const app_settings *settings = &run->settings;
    json_begin_object(json, "options");
    json_vec2(json, "size", (gp_vec2){settings->lens.width, settings->lens.height});
    json_string(json, "world", settings->world == APP_WORLD_Z_UP ? "z-up" : "y-up");
    json_number(json, "fps", settings->fps);
    for (const app_option *option = app_options; option < app_options + app_option_count;
         option++) {
        if (!is_recorded(settings, option)) continue;
        json_begin_array(json, option->name);
        for (size_t i = 0; i < settings->typed_count; i++)
            if (settings->typed[i].option == option) write_value(json, settings->typed[i].value);
        json_end_array(json);
    }
    if (settings->environment) {
        app_text hdr = {0};
        must(run, app_read_file(settings->environment, LARGEST_ENVIRONMENT, &hdr, &run->error));
        json_digest(json, "environment", add_to_digest(empty_digest, hdr.data, hdr.size));
        app_text_free(&hdr);
    }
    json_end_object(json);

    /* Their order matters. */
    json_begin_array(json, "filters");
    for (const app_typed *typed = settings->typed; typed < settings->typed + settings->typed_count;
         typed++) {
        if (typed->option->kind->read != app_read_edit) continue;
        json_begin_object(json, NULL);
        json_string(json, typed->option->name, typed->value);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_asset(app_json *json, const view_asset *asset)
{
    json_index(json, "placement", asset->placement);
    json_string(json, "name", asset->name);
    json_string(json, "class", asset->class_name);
    json_number(json, "time", asset->time);
    if (asset->has_animation) json_index(json, "animation", asset->clip);
    if (asset->has_transform) json_matrix(json, "transform", &asset->transform);
}

/* Of what the views say, so that a file may be formatted again. */
static uint64_t digest_of_views(const view_list *views)
{
    uint64_t digest = empty_digest;
    app_text text = {0};
    for (const view *line = views->items; line < views->items + views->count; line++) {
        app_json json = {.text = &text};
        app_text_clear(&text);
        json_matrix(&json, NULL, &line->pose);
        double numbers[] = {line->fx,        line->fy,     line->cx,        line->cy,
                            line->width,     line->height, line->time,      line->near_plane,
                            line->far_plane, line->axes,   line->projection};
        json_numbers(&json, NULL, numbers, APP_COUNT(numbers));
        json_distortion(&json, &line->distortion);
        if (line->image) json_string(&json, "image", line->image);
        if (line->sequence) json_string(&json, "sequence", line->sequence);
        for (size_t i = 0; i < line->asset_count; i++) write_asset(&json, &line->assets[i]);
        digest = add_to_digest(digest, text.data, text.size);
    }
    app_text_free(&text);
    return digest;
}

void run_record_write(invocation *run, const frames *list, app_json *json)
{
    json_integer(json, VERSION_KEY, 1);
    json_string(json, "command", app_command_name(run->settings.command));
    json_number(json, "frames", list->numbered ? (double)list->count : NAN);
    write_models(run, json);
    json_break(json);
    write_options(run, json);
    if (run->settings.views) json_digest(json, "views", digest_of_views(&list->views));
}

bool run_record_is_valid(const json_value *record)
{
    return json_get(record, VERSION_KEY)->type == JSON_NUMBER;
}

/* The first key under which two objects differ, or NULL. */
static const char *differing_key(const json_value *one, const json_value *other, const char *except)
{
    for (int side = 0; side < 2; side++) {
        const json_value *object = side ? other : one;
        for (size_t i = 0; object->type == JSON_OBJECT && i < object->count; i++) {
            const char *key = object->items[i].key;
            if (strcmp(key, except) != 0 &&
                !json_equal(json_get(one, key), json_get(other, key), ROUNDING))
                return key;
        }
    }
    return NULL;
}

static bool models_differ(const json_value *ours, const json_value *theirs, app_text *difference)
{
    if (ours->count != theirs->count) {
        app_say(difference, "of %zu model%s", theirs->count, theirs->count == 1 ? "" : "s");
        return true;
    }
    for (size_t i = 0; i < ours->count; i++) {
        const char *key = differing_key(&ours->items[i], &theirs->items[i], "file");
        const json_value *file = json_get(&theirs->items[i], "file");
        if (!key) continue;
        if (strcmp(key, "digest") != 0)
            app_say(difference, "with another %s for %s", key, file->string);
        else if (json_equal(file, json_get(&ours->items[i], "file"), 0))
            app_say(difference, "of %s before it changed", file->string);
        else app_say(difference, "of %s", file->string);
        return true;
    }
    return false;
}

bool run_records_differ(const json_value *ours, const json_value *theirs, app_text *difference)
{
    if (models_differ(json_get(ours, "models"), json_get(theirs, "models"), difference))
        return true;
    const char *key = differing_key(json_get(ours, "options"), json_get(theirs, "options"), "");
    if (key) app_say(difference, "whose --%s differs", key);
    else if ((key = differing_key(ours, theirs, "models")))
        app_say(difference, "with other %s", strcmp(key, "files") ? key : "layers");
    return key != NULL;
}
