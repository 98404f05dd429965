#include "report.h"

#include "hit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void describe_hit(app_json *json, const viewer *app, const gp_hit *hit, bool details)
{
    if (!hit->kind) {
        json_null(json, "hit");
        return;
    }
    json_begin_object(json, "hit");
    app_json_hit(json, app->open->stage.scene, hit, details);
    json_end_object(json);
}

void describe_selection(app_json *json, const viewer *app)
{
    describe_hit(json, app, &app->state->click, true);
    json_integer(json, "parts", (int64_t)app->open->nodes.selected_parts);
    json_begin_array(json, "selection");
    for (size_t i = 0; i < app->state->selection_count; i++) {
        const gp_highlight *item = &app->state->selection[i];
        const gp_target *target = &item->target;
        const gp_model *model = app->open->stage.models[target->placement];
        int32_t node = target->has_node ? target->node : GP_NONE;
        json_begin_object(json, NULL);
        json_index(json, "placement", target->placement);
        json_index(json, "node", node);
        json_string(json, "name", gp_model_name(model, GP_KIND_NODE, node));
        json_index(json, "instance", target->has_instance ? target->instance : GP_NONE);
        if (target->has_material) json_index(json, "material", target->material);
        if (target->has_primitive) json_index(json, "primitive", target->primitive);
        if (item->has_feature_set) json_integer(json, "set", item->feature_set);
        if (item->element_count)
            json_integers(json, item->has_feature_set ? "features" : "elements", item->elements,
                          item->element_count);
        const gp_scene *scene = app->open->stage.scene;
        size_t size = gp_scene_properties(scene, target->placement, node, NULL, 0) + 1;
        char *properties = app_resize(NULL, size, 1);
        if (gp_scene_properties(scene, target->placement, node, properties, size))
            json_verbatim(json, "properties", properties);
        free(properties);
        char *extras = app_member(model, "nodes", node, "extras");
        if (extras) json_verbatim(json, "extras", extras);
        free(extras);
        json_end_object(json);
    }
    json_end_array(json);
}

void describe_measurement(app_text *text, const gp_measurement *measurement)
{
    char value[48];
    /* Between two corners of one face, a lock across it leaves only the vertices' rounding. */
    double free_length = gp_measure_distance(measurement->points[0], measurement->unlocked);
    double length = measurement->distance < 1e-6 * free_length ? 0 : measurement->distance;
    if (measurement->count > 2)
        snprintf(value, sizeof value, "%.2f°", measurement->angle * 180 / M_PI);
    else if (length >= 1) snprintf(value, sizeof value, "%.3f m", length);
    else snprintf(value, sizeof value, "%.4g mm", length * 1000);
    app_say(text, "%s%s", (const char *[]){"", "X ", "Y ", "Z "}[measurement->axis], value);
}

static void describe_event(app_json *json, const viewer *app, gp_view_event event)
{
    static const char *const tools[] = {"select", "box", "lasso", "distance", "angle", "section"};
    static const char *const grains[] = {"object", "face", "piece", "element", "feature"};
    const gp_view_state *state = app->state;
    const gp_measurement *measured = &state->measurement;
    if (event == GP_EVENT_HOVER || event == GP_EVENT_CLICK) {
        json_vec2(json, "pixel", state->pointer);
        describe_hit(json, app, event == GP_EVENT_HOVER ? &state->hover : &state->click, false);
    } else if (event == GP_EVENT_SELECT) {
        describe_selection(json, app);
    } else if (event == GP_EVENT_MEASURE) {
        json_begin_array(json, "points");
        for (uint32_t i = 0; i < measured->count; i++) json_vec3(json, NULL, measured->points[i]);
        json_end_array(json);
        json_number(json, "distance", measured->count > 1 ? measured->distance : NAN);
        json_number(json, "degrees", measured->count > 2 ? measured->angle * 180 / M_PI : NAN);
    } else if (event == GP_EVENT_SETTINGS) {
        json_string(json, "tool", tools[state->settings.tool]);
        json_string(json, "grain", grains[state->settings.grain]);
        json_integer(json, "set", state->settings.feature_set);
        json_bool(json, "playing", state->settings.playing);
    }
}

static app_json begin_line(app_text *text, const char *event)
{
    app_json json = {.text = text};
    json_begin_object(&json, NULL);
    json_string(&json, "event", event);
    return json;
}

static void print_line(app_json *json)
{
    json_end_object(json);
    puts(json->text->data);
    fflush(stdout);
    app_text_free(json->text);
}

void report_event(viewer *app, gp_view_event event)
{
    static const char *const names[] = {[GP_EVENT_HOVER] = "hover",
                                        [GP_EVENT_CLICK] = "click",
                                        [GP_EVENT_SELECT] = "select",
                                        [GP_EVENT_MEASURE] = "measure",
                                        [GP_EVENT_SETTINGS] = "settings"};
    if (!app->json || event >= APP_COUNT(names) || !names[event]) return;
    app_json json = begin_line(&(app_text){0}, names[event]);
    describe_event(&json, app, event);
    print_line(&json);
}

void report_text(viewer *app, const char *event, const char *text)
{
    if (!app->json) return;
    const ui_rect *at = &app->picture;
    app_json json = begin_line(&(app_text){0}, event);
    json_string(&json, "text", text);
    json_numbers(&json, "picture",
                 (double[]){(int)at->x, (int)at->y, (int)at->width, (int)at->height}, 4);
    print_line(&json);
}
