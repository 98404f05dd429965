#include "properties.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More is cut short here, and copied whole. */
#define LONGEST_JSON (1 << 18)
#define LONGEST_VALUE 600
#define MOST_ROWS 300
#define MOST_SETS 16

static void say_start(app_text *text, const char *string, size_t size)
{
    char start[LONGEST_VALUE + 1];
    size_t kept = size < LONGEST_VALUE ? size : LONGEST_VALUE;
    while (kept && kept < size && (string[kept] & 0xC0) == 0x80) kept--;
    memcpy(start, string, kept);
    start[kept] = '\0';
    app_text_clear(text);
    app_text_add(text, "", 0);
    app_say(text, "%s%s", start, kept < size ? " …" : "");
}

/* The keys of one property set stand under its name. */
static void show_list(viewer *app, const gp_property_list *list)
{
    app_text key = {0}, *value = viewer_text(app);
    const char *set = "";
    size_t set_size = 0;
    for (size_t i = 0; i < list->count && i < MOST_ROWS; i++) {
        const gp_property *item = &list->items[i];
        const char *dot = strchr(item->key, '.');
        size_t size = dot && dot[1] && dot[1] != ' ' ? (size_t)(dot - item->key) + 1 : 0;
        bool starts = size != set_size || strncmp(set, item->key, size) != 0;
        set = item->key;
        set_size = size;
        say_start(&key, set, size ? size - 1 : 0);
        if (starts && size) ui_text(UI_PLAIN, key.data);
        say_start(&key, set + size, strlen(set + size));
        say_start(value, item->value, strlen(item->value));
        ui_property(key.data, size > 0, value->data);
    }
    if (list->count > MOST_ROWS) {
        app_say(viewer_text(app), "and %zu more", list->count - MOST_ROWS);
        ui_text(UI_DIM, value->data);
    }
    app_text_free(&key);
}

/* It has `size` bytes, or is cut short. Extras need not be an object. */
static void show_json(viewer *app, const char *json, size_t size)
{
    gp_property_list list = {0};
    if (*json == '{' && size < LONGEST_JSON && gp_properties_flatten(json, &list, NULL) == GP_OK) {
        show_list(app, &list);
    } else {
        say_start(viewer_text(app), json, strlen(json));
        ui_text(UI_PLAIN, app->scratch.data);
    }
    gp_property_list_free(&list);
}

/* It frees the JSON. */
static void show_any(viewer *app, const char *heading, char *json, size_t size)
{
    if (size && strcmp(json, "{}") != 0) {
        ui_heading(heading);
        show_json(app, json, size);
    }
    free(json);
}

static void show_row(viewer *app, gp_placement placement, int32_t table, uint32_t row)
{
    char *json = app_resize(NULL, LONGEST_JSON, 1);
    const gp_model *model = app->open->stage.models[placement];
    show_json(app, json, gp_model_properties(model, table, row, json, LONGEST_JSON));
    free(json);
}

void show_found_row(viewer *app)
{
    const gp_holder *holder = &app->open->row.holder;
    if (app->open->row.selection_stamp != app->state->selection_revision + 1) return;
    app_text *title = viewer_text(app);
    app_say(title, "Feature %u", holder->row);
    ui_heading(title->data);
    show_row(app, holder->placement, holder->table, holder->row);
}

void show_features(viewer *app, const gp_hit *hit)
{
    const app_stage *stage = &app->open->stage;
    gp_feature features[MOST_SETS];
    size_t count = gp_hit_features(stage->scene, hit, features, MOST_SETS);
    for (size_t i = 0; i < count && i < MOST_SETS; i++) {
        app_text *title = viewer_text(app);
        app_say(title, "Feature %u of ", features[i].id);
        viewer_say_set(title, features[i].label, features[i].set);
        ui_heading(title->data);
        show_row(app, hit->placement, features[i].table, features[i].id);
    }
    char *json = app_resize(NULL, LONGEST_JSON, 1);
    show_any(app, "At this point", json,
             gp_hit_surface_properties(stage->scene, hit, json, LONGEST_JSON));
}

void show_node_properties(viewer *app, gp_placement placement, int32_t node)
{
    char *json = app_resize(NULL, LONGEST_JSON, 1);
    show_any(app, "Properties", json,
             gp_scene_properties(app->open->stage.scene, placement, node, json, LONGEST_JSON));
}

void show_extras(viewer *app, const char *heading, const gp_model *model, const char *format, ...)
{
    app_text pointer = {0};
    va_list arguments;
    va_start(arguments, format);
    app_say_list(&pointer, format, arguments);
    va_end(arguments);
    app_say(&pointer, "/extras");
    char *json = app_resize(NULL, LONGEST_JSON, 1);
    show_any(app, heading, json, gp_model_json(model, pointer.data, json, LONGEST_JSON));
    app_text_free(&pointer);
}

void show_vector(const char *name, gp_vec3 value)
{
    /* Enough digits for a millimetre far from the origin, and none for rounding noise. */
    double largest = fmax(fmax(fabs(value.x), fabs(value.y)), fabs(value.z));
    int decimals = largest > 0 && largest < 0.1 ? (int)fmin(3 - floor(log10(largest)), 12) : 3;
    double parts[] = {value.x, value.y, value.z};
    for (int i = 0; i < 3; i++)
        if (fabs(parts[i]) <= pow(10, -decimals) / 2) parts[i] = 0; /* never "-0.000" */
    ui_field(name, "%.*f, %.*f, %.*f", decimals, parts[0], decimals, parts[1], decimals, parts[2]);
}
