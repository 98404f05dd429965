#include "hit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAMES_IN_PATH 8

const char *app_hit_kind_name(gp_hit_kind kind)
{
    static const char *const names[] = {"none", "point", "line", "triangle", "cap"};
    return names[kind];
}

const char *app_snap_kind_name(gp_snap_kind kind)
{
    if (kind == GP_SNAP_VERTEX) return "vertex";
    if (kind == GP_SNAP_MIDPOINT) return "midpoint";
    return kind == GP_SNAP_EDGE ? "edge" : "surface";
}

bool app_add_member(app_text *text, const char *before, const gp_model *model, const char *list,
                    int32_t index, const char *member)
{
    char pointer[128];
    if (list) snprintf(pointer, sizeof pointer, "/%s/%d/%s", list, index, member);
    else snprintf(pointer, sizeof pointer, "/%s", member);
    size_t length = gp_model_json(model, pointer, NULL, 0);
    if (!length) return false;
    char *json = app_resize(NULL, length + 1, 1);
    gp_model_json(model, pointer, json, length + 1);
    app_text_add(text, before, strlen(before));
    app_json_value(text, json);
    free(json);
    return true;
}

/* The nodes from the root down. Most paths fit in `few`. */
typedef struct path {
    int32_t few[32], *nodes;
    size_t count;
} path;

static void path_find(path *found, const gp_model *model, int32_t node)
{
    found->nodes = found->few;
    found->count = gp_model_node_path(model, node, found->few, APP_COUNT(found->few));
    if (found->count <= APP_COUNT(found->few)) return;
    found->nodes = app_resize(NULL, found->count, sizeof node);
    gp_model_node_path(model, node, found->nodes, found->count);
}

static void path_free(path *found)
{
    if (found->nodes != found->few) free(found->nodes);
}

static void json_details(app_text *text, const gp_model *model, const gp_hit *hit, const path *up)
{
    app_json(text, ",\"smooth_normal\":%p,\"back_face\":", &hit->smooth_normal);
    app_json_bool(text, hit->back_face);
    if (hit->has_feature_id) app_json(text, ",\"feature_id\":%u", hit->feature_id);
    else app_json(text, ",\"feature_id\":null");
    for (size_t i = up->count; i--;) {
        int32_t node = up->nodes[i];
        bool own = i + 1 == up->count;
        if (!own) {
            app_json_next(text);
            app_json(text, "{\"node\":%d,\"name\":%s", node, gp_model_node(model, node)->name);
        }
        if (!app_add_member(text, ",\"extras\":", model, "nodes", node, "extras"))
            app_json(text, ",\"extras\":null");
        if (!app_add_member(text, ",\"extensions\":", model, "nodes", node, "extensions"))
            app_json(text, ",\"extensions\":null");
        if (own) app_json(text, ",\"ancestors\":[");
        else app_json(text, "}");
    }
    app_json(text, "]");
}

void app_json_hit(app_text *text, const gp_scene *scene, const gp_hit *hit, bool details)
{
    const gp_model *model = gp_scene_model(scene, hit->placement);
    app_json(text,
             "\"placement\":%i,\"node\":%i,\"name\":%s,\"mesh\":%i,\"primitive\":%i,"
             "\"instance\":%i,\"material\":%i,\"kind\":%s,\"element\":%u,\"distance\":%g,"
             "\"position\":%p,\"normal\":",
             hit->placement, hit->node, hit->name, hit->mesh, hit->primitive, hit->instance,
             hit->material, app_hit_kind_name(hit->kind), hit->element, hit->distance,
             &hit->position);
    if (hit->kind >= GP_HIT_TRIANGLE) app_json(text, "%p", &hit->normal);
    else app_json(text, "null");
    app_json(text, ",\"barycentric\":");
    app_json_numbers(text, hit->barycentric, 3);
    if (hit->has_uv) app_json(text, ",\"uv\":[%g,%g]", hit->uv.x, hit->uv.y);
    else app_json(text, ",\"uv\":null");
    app_json(text, ",\"mesh_name\":%s,\"material_name\":%s,\"path\":[", hit->mesh_name,
             hit->material_name);

    path up;
    path_find(&up, model, hit->node);
    for (size_t i = 0; i < up.count; i++) app_json(text, i ? ",%d" : "%d", up.nodes[i]);
    app_json(text, "]");
    if (details) json_details(text, model, hit, &up);
    path_free(&up);
}

void app_say_object(app_text *text, const gp_scene *scene, gp_placement placement, int32_t node,
                    int32_t instance)
{
    const char *name = gp_model_name(gp_scene_model(scene, placement), GP_KIND_NODE, node);
    if (name) app_say(text, "%s (", name);
    if (gp_scene_placements(scene, NULL, 0) > 1) app_say(text, "placement %d, ", placement);
    app_say(text, "node %d", node);
    if (instance != GP_NONE) app_say(text, ", instance %d", instance);
    if (name) app_say(text, ")");
}

static void say_node(app_text *text, const gp_model *model, int32_t node)
{
    const char *name = gp_model_name(model, GP_KIND_NODE, node);
    if (name) app_say(text, "%s", name);
    else app_say(text, "node %d", node);
}

static void say_path(app_text *text, const gp_model *model, const path *up)
{
    size_t first = up->count > NAMES_IN_PATH ? up->count - NAMES_IN_PATH : 0;
    app_say(text, "  path      ");
    if (first) app_say(text, "(%zu more) / ", first);
    for (size_t i = first; i < up->count; i++) {
        say_node(text, model, up->nodes[i]);
        app_say(text, i + 1 < up->count ? " / " : "\n");
    }
}

static void say_details(app_text *text, const gp_model *model, const gp_hit *hit, const path *up)
{
    static const char *const members[][2] = {{"  extras    ", "extras"},
                                             {"  extension ", "extensions"}};
    gp_vec3 weights = {hit->barycentric[0], hit->barycentric[1], hit->barycentric[2]};
    if (hit->kind == GP_HIT_TRIANGLE)
        app_say(text, "  smooth    %p\n  side      %s\n", &hit->smooth_normal,
                hit->back_face ? "back" : "front");
    app_say(text, "  weights   %p\n", &weights);
    if (hit->has_feature_id) app_say(text, "  feature   %u\n", hit->feature_id);
    for (size_t i = up->count; i--;) {
        for (size_t m = 0; m < APP_COUNT(members); m++) {
            if (!app_add_member(text, members[m][0], model, "nodes", up->nodes[i], members[m][1]))
                continue;
            app_say(text, " of ");
            say_node(text, model, up->nodes[i]);
            app_say(text, "\n");
        }
    }
}

void app_say_hit(app_text *text, const gp_scene *scene, const gp_hit *hit, bool details)
{
    const gp_model *model = gp_scene_model(scene, hit->placement);
    path up;
    path_find(&up, model, hit->node);
    app_say_object(text, scene, hit->placement, hit->node, hit->instance);
    app_say(text, "\n");
    if (up.count > 1) say_path(text, model, &up);
    app_say(text, "  mesh      %d%s%s, primitive %d, %s %u\n", hit->mesh, hit->mesh_name ? " " : "",
            hit->mesh_name, hit->primitive,
            hit->kind == GP_HIT_CAP ? "the cap before triangle" : app_hit_kind_name(hit->kind),
            hit->element);
    app_say(text, "  material  %i%s%s\n", hit->material, hit->material_name ? " " : "",
            hit->material_name);
    app_say(text, "  position  %p\n  distance  %g\n", &hit->position, hit->distance);
    if (hit->kind >= GP_HIT_TRIANGLE) app_say(text, "  normal    %p\n", &hit->normal);
    if (hit->has_uv) app_say(text, "  uv        %g,%g\n", hit->uv.x, hit->uv.y);
    if (details) say_details(text, model, hit, &up);
    path_free(&up);
}
