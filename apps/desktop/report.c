#include "report.h"

#include "hit.h"

#include <math.h>
#include <stdio.h>

static void describe_hit(app_text *text, const viewer *app, const gp_hit *hit, bool details)
{
    app_json(text, hit->kind ? "\"hit\":{" : "\"hit\":null");
    if (!hit->kind) return;
    app_json_hit(text, app->open->stage.scene, hit, details);
    app_json(text, "}");
}

void describe_selection(app_text *text, const viewer *app)
{
    describe_hit(text, app, &app->state->click, true);
    app_json(text, ",\"selection\":[");
    for (size_t i = 0; i < app->state->selection_count; i++) {
        const gp_highlight *item = &app->state->selection[i];
        const gp_target *target = &item->target;
        const gp_model *model = app->open->stage.models[target->placement];
        int32_t node = target->has_node ? target->node : GP_NONE;
        app_json_next(text);
        app_json(text, "{\"placement\":%d,\"node\":%i,\"name\":%s,\"instance\":%i",
                 target->placement, node, gp_model_name(model, GP_KIND_NODE, node),
                 target->has_instance ? target->instance : GP_NONE);
        if (target->has_material) app_json(text, ",\"material\":%d", target->material);
        if (target->has_primitive) app_json(text, ",\"primitive\":%d", target->primitive);
        for (size_t n = 0; n < item->element_count; n++)
            app_json(text, n ? ",%u" : ",\"elements\":[%u", item->elements[n]);
        if (item->element_count) app_json(text, "]");
        app_add_member(text, ",\"extras\":", model, "nodes", node, "extras");
        app_json(text, "}");
    }
    app_json(text, "]");
}

/* One option for a target that has a presence of its own. */
static void describe_presence(app_text *text, const viewer *app, gp_target target, bool isolated)
{
    static const char *const options[] = {NULL, "only", "hide", "ghost", "pass", "block"};
    const app_stage *stage = &app->open->stage;
    const gp_model *model = stage->models[target.placement];
    const gp_node *node = gp_model_node(model, target.node);
    gp_override value = {0};
    gp_scene_get_override(stage->scene, &target, &value, NULL);
    if (!value.presence || (value.presence == GP_PRESENCE_SHOWN && !isolated)) return;
    /* The command line names a node without its children by naming its primitives. */
    const gp_mesh *mesh = gp_model_mesh(model, node->mesh);
    bool by_primitive = mesh && target.without_subtree && node->child_count;
    for (uint32_t i = 0; i < (by_primitive ? mesh->primitive_count : 1); i++) {
        app_say(text, " --%s ", options[value.presence]);
        if (stage->count > 1) app_say(text, "%d:", target.placement);
        app_say(text, "%d", target.node);
        if (target.has_instance) app_say(text, "#%d", target.instance);
        if (by_primitive || target.has_primitive)
            app_say(text, "@%d", by_primitive ? (int32_t)i : target.primitive);
    }
}

static void describe_parts(app_text *text, const viewer *app, const tree_entry *entry)
{
    const app_stage *stage = &app->open->stage;
    gp_target target = {.placement = entry->placement};
    gp_override whole = {0};
    gp_scene_get_override(stage->scene, &target, &whole, NULL);
    bool isolated = whole.presence > GP_PRESENCE_SHOWN;
    target.has_node = true;
    target.node = entry->node;
    describe_presence(text, app, target, isolated);
    target.without_subtree = true;
    do describe_presence(text, app, target, isolated);
    while (tree_next_part(&app->open->nodes, &target));
}

/* The numbers are exact, so that the other commands see the same pixels. */
static void describe_camera(app_text *text, const viewer *app)
{
    const gp_view_state *state = app->state;
    const gp_camera *camera = &state->camera;
    app_json(text, "--size %dx%d", (int)camera->width, (int)camera->height);
    if (state->file_camera != GP_NONE) {
        app_say(text, " --camera ");
        if (app->open->stage.count > 1) app_say(text, "%d:", state->camera_placement);
        app_say(text, "%d", state->file_camera);
        return;
    }
    const char *const names[] = {"eye", "target", "up"};
    const gp_vec3 vectors[] = {camera->eye, state->target, camera->up};
    for (int i = 0; i < 3; i++) {
        app_say(text, " --%s ", names[i]);
        app_json(text, "%g,%g,%g", vectors[i].x, vectors[i].y, vectors[i].z);
    }
    if (camera->orthographic) app_json(text, " --ortho %g", camera->height / camera->fy);
    else app_json(text, " --fov %g", state->fov * 180 / M_PI);
    if (camera->near_plane != 0) app_json(text, " --near %g", camera->near_plane);
    if (camera->far_plane != 0) app_json(text, " --far %g", camera->far_plane);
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
        app_json(text, "%d --time %g", index, time);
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
        app_json(text, " --clip %g,%g,%g,%g", plane->normal.x, plane->normal.y, plane->normal.z,
                 plane->offset);
    if (section.plane_count && section.cap) app_say(text, " --cap");
    for (uint32_t i = 0; i < opened->nodes.count; i++)
        if (opened->nodes.entries[i].node != GP_NONE)
            describe_parts(text, app, &opened->nodes.entries[i]);
}

void describe_measurement(app_text *text, const gp_measurement *measurement)
{
    char value[48];
    double length = measurement->distance;
    if (measurement->count > 2)
        snprintf(value, sizeof value, "%.2f°", measurement->angle * 180 / M_PI);
    else if (length >= 1) snprintf(value, sizeof value, "%.3f m", length);
    else snprintf(value, sizeof value, "%.4g mm", length * 1000);
    app_say(text, "%s", value);
}

static void describe_event(app_text *text, const viewer *app, gp_view_event event)
{
    static const char *const tools[] = {"select", "box", "lasso", "distance", "angle", "section"};
    static const char *const grains[] = {"object", "face", "piece", "element"};
    const gp_view_state *state = app->state;
    const gp_measurement *measured = &state->measurement;
    if (event == GP_EVENT_HOVER || event == GP_EVENT_CLICK) {
        app_json(text, "\"pixel\":[%g,%g],", state->pointer.x, state->pointer.y);
        describe_hit(text, app, event == GP_EVENT_HOVER ? &state->hover : &state->click, false);
    } else if (event == GP_EVENT_SELECT) {
        describe_selection(text, app);
    } else if (event == GP_EVENT_MEASURE) {
        app_json(text, "\"points\":[");
        for (uint32_t i = 0; i < measured->count; i++)
            app_json(text, i ? ",%p" : "%p", &measured->points[i]);
        app_json(text, "],\"distance\":%g,\"degrees\":%g",
                 measured->count > 1 ? measured->distance : NAN,
                 measured->count > 2 ? measured->angle * 180 / M_PI : NAN);
    } else if (event == GP_EVENT_SETTINGS) {
        app_json(text, "\"tool\":%s,\"grain\":%s,\"playing\":", tools[state->settings.tool],
                 grains[state->settings.grain]);
        app_json_bool(text, state->settings.playing);
    }
}

static void print_line(app_text *text)
{
    printf("%s}\n", text->data);
    fflush(stdout);
    app_text_free(text);
}

void report_event(viewer *app, gp_view_event event)
{
    static const char *const names[] = {[GP_EVENT_HOVER] = "hover",
                                        [GP_EVENT_CLICK] = "click",
                                        [GP_EVENT_SELECT] = "select",
                                        [GP_EVENT_MEASURE] = "measure",
                                        [GP_EVENT_SETTINGS] = "settings"};
    if (!app->json || event >= APP_COUNT(names) || !names[event]) return;
    app_text text = {0};
    app_json(&text, "{\"event\":%s,", names[event]);
    describe_event(&text, app, event);
    print_line(&text);
}

void report_text(viewer *app, const char *event, const char *text)
{
    if (!app->json) return;
    app_text line = {0};
    const ui_rect *at = &app->picture;
    app_json(&line, "{\"event\":%s,\"text\":%s,\"picture\":[%d,%d,%d,%d]", event, text, (int)at->x,
             (int)at->y, (int)at->width, (int)at->height);
    print_line(&line);
}
