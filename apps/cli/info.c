#include "info.h"

#include "hit.h"
#include "info_fields.h"
#include "view.h"

#include <stdlib.h>

/* Deeper levels give their depth as a number, or a long chain's text would grow as its square. */
#define DEEPEST_INDENT 24

typedef struct totals {
    size_t objects, triangles, lines, points;
} totals;

static totals count_drawn(const gp_scene *scene, gp_placement placement)
{
    const gp_model *model = gp_scene_model(scene, placement);
    totals sum = {0};
    for (int32_t i = 0; i < (int32_t)gp_model_count(model, GP_KIND_NODE); i++) {
        const gp_node *node = gp_model_node(model, i);
        const gp_mesh *mesh = gp_model_mesh(model, node->mesh);
        if (!mesh || !gp_scene_has_node(scene, placement, i)) continue;
        size_t copies = node->instance_count ? node->instance_count : 1;
        sum.objects += copies;
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            gp_mode mode = mesh->primitives[p].mode;
            size_t *total = mode == GP_MODE_POINTS     ? &sum.points
                            : mode < GP_MODE_TRIANGLES ? &sum.lines
                                                       : &sum.triangles;
            *total += copies * mesh->primitives[p].element_count;
        }
    }
    return sum;
}

static gp_box bounds_of(invocation *run, gp_placement placement)
{
    gp_box box;
    check(run, gp_scene_bounds(run->stage.scene, placement, GP_NONE, &box, &run->cause));
    return box;
}

static void json_head(invocation *run, gp_placement placement)
{
    static const char *const members[][3] = {{"asset", "asset", "null"},
                                             {"extensions_used", "extensionsUsed", "[]"},
                                             {"extensions_required", "extensionsRequired", "[]"},
                                             {"extras", "extras", "null"}};
    const gp_model *model = run->stage.models[placement];
    app_json *json = &run->json;
    json_string(json, "file", run->settings.files[placement].path);
    for (size_t i = 0; i < APP_COUNT(members); i++) {
        char *value = app_member(model, NULL, 0, members[i][1]);
        json_verbatim(json, members[i][0], value ? value : members[i][2]);
        free(value);
    }

    gp_box box = bounds_of(run, placement);
    if (box.min.x > box.max.x) {
        json_null(json, "bounds");
    } else {
        json_begin_object(json, "bounds");
        json_vec3(json, "min", box.min);
        json_vec3(json, "max", box.max);
        json_end_object(json);
    }
    totals sum = count_drawn(run->stage.scene, placement);
    json_integer(json, "objects", (int64_t)sum.objects);
    json_integer(json, "triangles", (int64_t)sum.triangles);
    json_integer(json, "lines", (int64_t)sum.lines);
    json_integer(json, "points", (int64_t)sum.points);
    json_camera(json, "view", &run->stage.camera, NULL, APP_AXES_GLTF);

    json_begin_array(json, "warnings");
    const gp_warning *warning;
    for (int32_t i = 0; (warning = gp_model_warning(model, i)); i++) {
        json_begin_object(json, NULL);
        json_string(json, "where", warning->where);
        json_string(json, "message", warning->message);
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_file(invocation *run, describer *to, gp_placement placement)
{
    json_begin_object(to->json, NULL);
    json_head(run, placement);
    for (gp_kind kind = 0; kind < APP_COUNT(kind_listings); kind++) {
        json_begin_array(to->json, kind_listings[kind].key);
        for (int32_t i = 0; i < (int32_t)gp_model_count(to->model, kind); i++) {
            describe(to, kind, i);
            flush_if_full(run);
        }
        json_end_array(to->json);
    }
    describe_features(to);
    json_end_object(to->json);
    json_end_line(to->json);
}

static void say_head(invocation *run, gp_placement placement)
{
    static const char *const facts[][2] = {{"generator", "/asset/generator"},
                                           {"copyright", "/asset/copyright"}};
    const gp_model *model = run->stage.models[placement];
    app_text *out = &run->out;
    app_say(out, "%s%s\n", placement ? "\n" : "", run->settings.files[placement].path);
    for (size_t i = 0; i < APP_COUNT(facts); i++) {
        const char *fact = gp_model_json_string(model, facts[i][1]);
        if (fact) app_say(out, "  %s   %s\n", facts[i][0], fact);
    }
    if (app_add_member(out, "  extensions  ", model, NULL, 0, "extensionsUsed")) app_say(out, "\n");

    totals sum = count_drawn(run->stage.scene, placement);
    app_say(out, "  objects     %zu\n  triangles   %zu\n", sum.objects, sum.triangles);
    if (sum.lines) app_say(out, "  lines       %zu\n", sum.lines);
    if (sum.points) app_say(out, "  points      %zu\n", sum.points);
    gp_box box = bounds_of(run, placement);
    gp_vec3 size = {box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z};
    if (box.min.x > box.max.x) app_say(out, "  bounds      none: nothing is drawn\n");
    else
        app_say(out, "  bounds      %s to %s\n  size        %s\n", app_xyz(box.min).text,
                app_xyz(box.max).text, app_xyz(size).text);
}

static void say_tree(invocation *run, describer *to, gp_placement placement)
{
    int32_t count = (int32_t)gp_model_count(to->model, GP_KIND_NODE);
    struct pending {
        int32_t node, depth;
    } *stack = app_zeroed((size_t)count, sizeof *stack);
    size_t size = 0;
    for (int32_t i = count; i--;)
        if (gp_model_node(to->model, i)->parent == GP_NONE) stack[size++] = (struct pending){i, 0};
    while (size) {
        struct pending next = stack[--size];
        for (int32_t i = 0; i <= next.depth && i <= DEEPEST_INDENT; i++)
            app_text_add(to->out, "  ", 2);
        if (next.depth > DEEPEST_INDENT) app_say(to->out, "[depth %d] ", next.depth);
        describe(to, GP_KIND_NODE, next.node);
        bool outside = !next.depth && !gp_scene_has_node(run->stage.scene, placement, next.node);
        app_say(to->out, outside ? "  (not in this scene)\n" : "\n");
        flush_if_full(run);

        const gp_node *node = gp_model_node(to->model, next.node);
        for (uint32_t i = node->child_count; i--;)
            stack[size++] = (struct pending){node->children[i], next.depth + 1};
    }
    free(stack);
}

static void say_file(invocation *run, describer *to, gp_placement placement)
{
    say_head(run, placement);
    for (gp_kind kind = 0; kind < APP_COUNT(kind_listings); kind++) {
        int32_t count = (int32_t)gp_model_count(to->model, kind);
        bool listed = to->details || (kind != GP_KIND_ACCESSOR && kind != GP_KIND_BUFFER_VIEW);
        if (!count) continue;
        app_say(to->out, "\n%s (%d)%s\n", kind_listings[kind].title, count,
                listed ? "" : ", listed by --details");
        if (kind == GP_KIND_NODE) say_tree(run, to, placement);
        for (int32_t i = 0; listed && kind != GP_KIND_NODE && i < count; i++) {
            app_say(to->out, "  ");
            describe(to, kind, i);
            app_say(to->out, "\n");
            flush_if_full(run);
        }
    }
    describe_features(to);
}

void command_info(invocation *run)
{
    invocation_open(run);
    for (gp_placement i = 0; (size_t)i < run->stage.count; i++) {
        describer to = {&run->out, run->settings.json ? &run->json : NULL, run->stage.models[i],
                        run->settings.details, 0};
        (to.json ? json_file : say_file)(run, &to, i);
    }
}
