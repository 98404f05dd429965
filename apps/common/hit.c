#include "hit.h"

#include <stdio.h>
#include <stdlib.h>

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

char *app_member(const gp_model *model, const char *list, int32_t index, const char *member)
{
    char pointer[128];
    if (list) snprintf(pointer, sizeof pointer, "/%s/%d/%s", list, index, member);
    else snprintf(pointer, sizeof pointer, "/%s", member);
    size_t length = gp_model_json(model, pointer, NULL, 0);
    if (!length) return NULL;
    char *value = app_resize(NULL, length + 1, 1);
    gp_model_json(model, pointer, value, length + 1);
    return value;
}

void app_json_member(app_json *json, const char *key, const gp_model *model, const char *list,
                     int32_t index, const char *member)
{
    char *value = app_member(model, list, index, member);
    json_verbatim(json, key, value);
    free(value);
}

bool app_add_member(app_text *text, const char *before, const gp_model *model, const char *list,
                    int32_t index, const char *member)
{
    char *value = app_member(model, list, index, member);
    if (!value) return false;
    app_say(text, "%s%s", before, value);
    free(value);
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

static void json_extras(app_json *json, const gp_model *model, int32_t node)
{
    app_json_member(json, "extras", model, "nodes", node, "extras");
    app_json_member(json, "extensions", model, "nodes", node, "extensions");
}

/* The caller frees them. */
static gp_feature *features_of(const gp_scene *scene, const gp_hit *hit, size_t *count)
{
    *count = gp_hit_features(scene, hit, NULL, 0);
    if (!*count) return NULL;
    gp_feature *features = app_zeroed(*count, sizeof *features);
    gp_hit_features(scene, hit, features, *count);
    return features;
}

char *app_row(const gp_model *model, int32_t table, uint32_t row)
{
    size_t size = gp_model_properties(model, table, row, NULL, 0) + 1;
    char *text = app_resize(NULL, size, 1);
    gp_model_properties(model, table, row, text, size);
    return text;
}

static char *node_properties(const gp_scene *scene, const gp_hit *hit)
{
    size_t length = gp_scene_properties(scene, hit->placement, hit->node, NULL, 0);
    if (!length) return NULL;
    char *text = app_resize(NULL, length + 1, 1);
    gp_scene_properties(scene, hit->placement, hit->node, text, length + 1);
    return text;
}

static char *surface_properties(const gp_scene *scene, const gp_hit *hit)
{
    size_t length = gp_hit_surface_properties(scene, hit, NULL, 0);
    if (!length) return NULL;
    char *text = app_resize(NULL, length + 1, 1);
    gp_hit_surface_properties(scene, hit, text, length + 1);
    return text;
}

static void json_features(app_json *json, const gp_scene *scene, const gp_hit *hit)
{
    size_t count = 0;
    gp_feature *features = features_of(scene, hit, &count);
    json_begin_array(json, "features");
    for (size_t i = 0; i < count; i++) {
        char *properties =
            app_row(gp_scene_model(scene, hit->placement), features[i].table, features[i].id);
        json_begin_object(json, NULL);
        json_integer(json, "set", features[i].set);
        json_integer(json, "id", features[i].id);
        if (features[i].label) json_string(json, "label", features[i].label);
        json_verbatim(json, "properties", properties);
        json_end_object(json);
        free(properties);
    }
    json_end_array(json);
    free(features);
    char *properties = node_properties(scene, hit);
    if (properties) json_verbatim(json, "properties", properties);
    free(properties);
    properties = surface_properties(scene, hit);
    if (properties) json_verbatim(json, "surface_properties", properties);
    free(properties);
}

static void say_features(app_text *text, const gp_scene *scene, const gp_hit *hit)
{
    size_t count = 0;
    gp_feature *features = features_of(scene, hit, &count);
    for (const gp_feature *feature = features; count--; feature++) {
        char *properties =
            app_row(gp_scene_model(scene, hit->placement), feature->table, feature->id);
        app_say(text, "  feature   %u in set %d", feature->id, feature->set);
        if (feature->label) app_say(text, " (%s)", feature->label);
        if (feature->table != GP_NONE) app_say(text, " %s", properties);
        app_say(text, "\n");
        free(properties);
    }
    free(features);
    char *properties = node_properties(scene, hit);
    if (properties) app_say(text, "  property  %s\n", properties);
    free(properties);
    properties = surface_properties(scene, hit);
    if (properties) app_say(text, "  surface   %s\n", properties);
    free(properties);
}

/* The file's node that this one is a copy of, or GP_NONE. */
static int32_t original_of(const gp_model *model, int32_t node)
{
    const gp_node *found = gp_model_node(model, node);
    return found && found->file_node != node ? found->file_node : GP_NONE;
}

void app_json_node(app_json *json, const gp_model *model, int32_t node)
{
    int32_t original = original_of(model, node);
    json_index(json, "node", node);
    if (original != GP_NONE) json_index(json, "file_node", original);
}

static void json_details(app_json *json, const gp_model *model, const gp_hit *hit, const path *up)
{
    json_vec3(json, "smooth_normal", hit->smooth_normal);
    json_bool(json, "back_face", hit->back_face);
    if (hit->has_feature_id) json_integer(json, "feature_id", hit->feature_id);
    else json_null(json, "feature_id");
    json_extras(json, model, hit->node);
    json_begin_array(json, "ancestors");
    for (size_t i = 2; i <= up->count; i++) {
        int32_t node = up->nodes[up->count - i];
        json_begin_object(json, NULL);
        app_json_node(json, model, node);
        json_string(json, "name", gp_model_node(model, node)->name);
        json_extras(json, model, node);
        json_end_object(json);
    }
    json_end_array(json);
}

void app_json_hit(app_json *json, const gp_scene *scene, const gp_hit *hit, bool details)
{
    const gp_model *model = gp_scene_model(scene, hit->placement);
    json_index(json, "placement", hit->placement);
    app_json_node(json, model, hit->node);
    json_string(json, "name", hit->name);
    json_index(json, "mesh", hit->mesh);
    json_index(json, "primitive", hit->primitive);
    json_index(json, "instance", hit->instance);
    json_index(json, "material", hit->material);
    json_string(json, "kind", app_hit_kind_name(hit->kind));
    json_integer(json, "element", hit->element);
    json_number(json, "distance", hit->distance);
    json_vec3(json, "position", hit->position);
    if (hit->kind >= GP_HIT_TRIANGLE) json_vec3(json, "normal", hit->normal);
    else json_null(json, "normal");
    json_numbers(json, "barycentric", hit->barycentric, 3);
    if (hit->has_uv) json_vec2(json, "uv", hit->uv);
    else json_null(json, "uv");
    json_string(json, "mesh_name", hit->mesh_name);
    json_string(json, "material_name", hit->material_name);

    path up;
    path_find(&up, model, hit->node);
    json_indices(json, "path", up.nodes, up.count);
    json_features(json, scene, hit);
    if (details) json_details(json, model, hit, &up);
    path_free(&up);
}

void app_say_object(app_text *text, const gp_scene *scene, gp_placement placement, int32_t node,
                    int32_t instance)
{
    const gp_model *model = gp_scene_model(scene, placement);
    const char *name = gp_model_name(model, GP_KIND_NODE, node);
    int32_t original = original_of(model, node);
    if (name) app_say(text, "%s (", name);
    if (gp_scene_placements(scene, NULL, 0) > 1) app_say(text, "placement %d, ", placement);
    app_say(text, "node %d", node);
    if (original != GP_NONE) app_say(text, ", a copy of node %d", original);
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
        app_say(text, "  smooth    %s\n  side      %s\n", app_xyz(hit->smooth_normal).text,
                hit->back_face ? "back" : "front");
    app_say(text, "  weights   %s\n", app_xyz(weights).text);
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
    if (hit->material == GP_NONE) app_say(text, "  material  none");
    else app_say(text, "  material  %d", hit->material);
    app_say(text, "%s%s\n", hit->material_name ? " " : "", hit->material_name);
    app_say(text, "  position  %s\n  distance  %g\n", app_xyz(hit->position).text, hit->distance);
    if (hit->kind >= GP_HIT_TRIANGLE) app_say(text, "  normal    %s\n", app_xyz(hit->normal).text);
    if (hit->has_uv) app_say(text, "  uv        %g,%g\n", hit->uv.x, hit->uv.y);
    say_features(text, scene, hit);
    if (details) say_details(text, model, hit, &up);
    path_free(&up);
}
