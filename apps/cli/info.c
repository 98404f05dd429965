#include "frames.h"
#include "hit.h"
#include "info_fields.h"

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
    static const char *const members[][3] = {
        {",\"asset\":", "asset", ",\"asset\":null"},
        {",\"extensions_used\":", "extensionsUsed", ",\"extensions_used\":[]"},
        {",\"extensions_required\":", "extensionsRequired", ",\"extensions_required\":[]"},
        {",\"extras\":", "extras", ",\"extras\":null"}};
    const gp_model *model = run->stage.models[placement];
    app_text *out = &run->out;
    app_json(out, "{\"file\":%s", run->settings.files[placement].path);
    for (size_t i = 0; i < APP_COUNT(members); i++)
        if (!app_add_member(out, members[i][0], model, NULL, 0, members[i][1]))
            app_json_value(out, members[i][2]);

    gp_box box = bounds_of(run, placement);
    if (box.min.x > box.max.x) app_json(out, ",\"bounds\":null");
    else app_json(out, ",\"bounds\":{\"min\":%p,\"max\":%p}", &box.min, &box.max);
    totals sum = count_drawn(run->stage.scene, placement);
    app_json(out, ",\"objects\":%zu,\"triangles\":%zu,\"lines\":%zu,\"points\":%zu,\"view\":",
             sum.objects, sum.triangles, sum.lines, sum.points);
    json_camera(out, &run->stage.camera, APP_AXES_GLTF);

    app_json(out, ",\"warnings\":[");
    const gp_warning *warning;
    for (int32_t i = 0; (warning = gp_model_warning(model, i)); i++) {
        app_json_next(out);
        app_json(out, "{\"where\":%s,\"message\":%s}", warning->where, warning->message);
    }
    app_json(out, "]");
}

static void json_file(invocation *run, describer *to, gp_placement placement)
{
    json_head(run, placement);
    for (gp_kind kind = 0; kind < APP_COUNT(kind_listings); kind++) {
        app_json(to->out, ",%s:[", kind_listings[kind].key);
        for (int32_t i = 0; i < (int32_t)gp_model_count(to->model, kind); i++) {
            if (i) app_json(to->out, ",");
            describe(to, kind, i);
            flush_if_full(run);
        }
        app_json(to->out, "]");
    }
    app_json(to->out, "}\n");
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
    else app_say(out, "  bounds      %p to %p\n  size        %p\n", &box.min, &box.max, &size);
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
}

void command_info(invocation *run)
{
    invocation_open(run);
    for (gp_placement i = 0; (size_t)i < run->stage.count; i++) {
        describer to = {&run->out, run->stage.models[i], run->settings.json, run->settings.details,
                        0};
        (to.json ? json_file : say_file)(run, &to, i);
    }
}
