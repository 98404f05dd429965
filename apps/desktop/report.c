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

/* Options for a target whose parts are all alike. False when they differ. An isolation names what
 * it keeps, and anything else what it changes. */
static bool describe_presence(app_text *text, const viewer *app, gp_target target, bool isolated)
{
    static const char *const options[] = {NULL, "only", "hide", "ghost", "pass", "block"};
    uint32_t presences = gp_view_get_presences(app->view, &target);
    /* The command line cannot name elements, so a primitive that has some left counts as shown. */
    if (presences & (presences - 1) && !target.has_primitive) return false;
    if (!presences) return true;
    uint32_t seen = presences & ~(1U << GP_PRESENCE_HIDDEN);
    gp_presence presence = seen ? (gp_presence)__builtin_ctz(seen) : GP_PRESENCE_HIDDEN;
    if (presence == (isolated ? GP_PRESENCE_HIDDEN : GP_PRESENCE_SHOWN)) return true;
    app_say(text, " --%s ", options[presence]);
    if (app->open->stage.count > 1) app_say(text, "%d:", target.placement);
    app_say(text, "%d", target.node);
    if (target.has_instance) app_say(text, "#%d", target.instance);
    if (target.has_primitive) app_say(text, "@%d", target.primitive);
    return true;
}

/* True when its options cover the entry's whole subtree. */
static bool describe_parts(app_text *text, const viewer *app, const tree_entry *entry,
                           bool isolated)
{
    if (entry->node == GP_NONE) return false;
    gp_target target = {.placement = entry->placement, .has_node = true, .node = entry->node};
    if (describe_presence(text, app, target, isolated)) return true;
    const gp_model *model = app->open->stage.models[entry->placement];
    const gp_node *node = gp_model_node(model, entry->node);
    const gp_mesh *mesh = gp_model_mesh(model, node->mesh);
    target.has_instance = node->instance_count > 0;
    for (uint32_t i = 0; mesh && (!i || i < node->instance_count); i++) {
        target.instance = (int32_t)i;
        target.has_primitive = false;
        if (target.has_instance && describe_presence(text, app, target, isolated)) continue;
        target.has_primitive = true;
        for (target.primitive = 0; target.primitive < (int32_t)mesh->primitive_count;
             target.primitive++)
            describe_presence(text, app, target, isolated);
    }
    return false;
}

/* The numbers are exact, so that the other commands see the same pixels. */
static void add_option(app_text *text, const char *name, const double *numbers, size_t count)
{
    app_say(text, " --%s ", name);
    for (size_t i = 0; i < count; i++) {
        if (i) app_say(text, ",");
        app_text_add_exact(text, numbers[i]);
    }
}

static void describe_camera(app_text *text, const viewer *app)
{
    const gp_view_state *state = app->state;
    const gp_camera *camera = &state->camera;
    app_say(text, "--size %dx%d", (int)camera->width, (int)camera->height);
    if (state->file_camera != GP_NONE) {
        app_say(text, " --camera ");
        if (app->open->stage.count > 1) app_say(text, "%d:", state->camera_placement);
        app_say(text, "%d", state->file_camera);
        return;
    }
    const char *const names[] = {"eye", "target", "up"};
    const gp_vec3 vectors[] = {camera->eye, state->target, camera->up};
    for (int i = 0; i < 3; i++)
        add_option(text, names[i], (double[]){vectors[i].x, vectors[i].y, vectors[i].z}, 3);
    if (camera->orthographic) add_option(text, "ortho", &(double){camera->height / camera->fy}, 1);
    else add_option(text, "fov", &(double){state->fov * 180 / M_PI}, 1);
    if (camera->near_plane != 0) add_option(text, "near", &camera->near_plane, 1);
    if (camera->far_plane != 0) add_option(text, "far", &camera->far_plane, 1);
}

void describe_view(app_text *text, const viewer *app)
{
    const document *opened = app->open;
    const gp_scene *scene = opened->stage.scene;
    describe_camera(text, app);
    gp_placement placement = viewer_placement_with(app, GP_KIND_ANIMATION);
    int32_t index = GP_NONE;
    double time;
    gp_scene_get_animation(scene, placement, &index, &time, NULL);
    if (index != GP_NONE) {
        app_say(text, " --animation ");
        if (opened->stage.count > 1) app_say(text, "%d:", placement);
        app_say(text, "%d", index);
        add_option(text, "time", &time, 1);
    }
    placement = viewer_placement_with(app, GP_KIND_VARIANT);
    index = placement == GP_NONE ? GP_NONE : gp_scene_get_variant(scene, placement);
    if (index != GP_NONE) {
        app_say(text, " --variant ");
        if (opened->stage.count > 1) app_say(text, "%d:", placement);
        app_say(text, "%d", index);
    }
    gp_section section = gp_scene_get_section(scene);
    for (const gp_plane *plane = section.planes; plane < section.planes + section.plane_count;
         plane++)
        add_option(text, "clip",
                   (double[]){plane->normal.x, plane->normal.y, plane->normal.z, plane->offset}, 4);
    if (section.plane_count && section.cap) app_say(text, " --cap");
    const gp_draw_options *draw = &app->state->settings.draw;
    if (draw->edges) app_say(text, " --edges");
    if (draw->cut_outlines) app_say(text, " --cut-outlines");
    if (draw->ground_shadow) app_say(text, " --ground-shadow");
    uint32_t presences = 0;
    for (size_t i = 0; i < opened->stage.count; i++)
        presences |= gp_view_get_presences(app->view, &(gp_target){.placement = (gp_placement)i});
    bool isolated =
        app->state->isolation == GP_PRESENCE_HIDDEN && presences & 1U << GP_PRESENCE_SHOWN;
    for (uint32_t i = 0; i < opened->nodes.count;) {
        const tree_entry *entry = &opened->nodes.entries[i];
        i = describe_parts(text, app, entry, isolated) ? entry->end : i + 1;
    }
}

void describe_measurement(app_text *text, const gp_measurement *measurement)
{
    char value[48];
    double length = measurement->distance;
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
