#include "inspector.h"

#include "actions.h"
#include "properties.h"
#include "tool_panel.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_LISTED 12

static void show_named(viewer *app, const char *field, const gp_model *model, gp_kind kind,
                       int32_t index)
{
    app_text *text = viewer_text(app);
    const char *name = gp_model_name(model, kind, index);
    if (index == GP_NONE) app_say(text, "none");
    else app_say(text, "%d", index);
    if (name) app_say(text, "  “%s”", name);
    ui_field(field, "%s", text->data);
}

static void show_material(viewer *app, const gp_model *model, int32_t index)
{
    static const char *const modes[] = {"opaque", "mask", "blend"};
    const gp_material *material = gp_model_material(model, index);
    if (!material) return;
    ui_heading("Material");
    show_named(app, "Material", model, GP_KIND_MATERIAL, index);
    ui_swatch("Base colour", material->base_color);
    const gp_texture_use *use = &material->textures[GP_TEXTURE_BASE_COLOR];
    if (use->has_texture) show_named(app, "Texture", model, GP_KIND_TEXTURE, use->texture);
    ui_field("Metallic", "%.3g", material->metallic);
    ui_field("Roughness", "%.3g", material->roughness);
    ui_field("Alpha", "%s, %.3g", modes[material->alpha_mode], material->base_color[3]);
    if (material->transmission > 0) ui_field("Transmits", "%.3g", material->transmission);
    ui_field("Sides", "%s", material->double_sided ? "both" : "front only");
    show_extras(app, "Extras of the material", model, "/materials/%d", index);
}

static void show_hit(viewer *app, const gp_hit *hit)
{
    static const char *const kinds[] = {"", "Point", "Line", "Triangle", "Cap of"};
    uint32_t depth = app->state->depth;
    app_text *title = viewer_text(app);
    app_say(title, depth ? "Hit, behind %u other%s" : "Hit", depth, depth > 1 ? "s" : "");
    ui_heading(title->data);
    ui_field("Primitive", "%d", hit->primitive);
    ui_field(kinds[hit->kind], "%u", hit->element);
    show_vector("Position", hit->position);
    if (hit->kind >= GP_HIT_TRIANGLE) show_vector("Normal", hit->normal);
    if (hit->has_uv) ui_field("UV", "%.4f, %.4f", hit->uv.x, hit->uv.y);
    ui_field("Distance", "%.5g m", hit->distance);
}

static double clicked_area(viewer *app)
{
    const gp_view_state *state = app->state;
    gp_picker *picker = app->open->picker;
    gp_face face = {0};
    if (state->click.kind != GP_HIT_TRIANGLE || state->selection_count != 1) return 0;
    if (state->settings.grain == GP_GRAIN_FACE)
        gp_face_find(picker, &state->click, &state->settings.face, &face, NULL);
    if (state->settings.grain == GP_GRAIN_PIECE) gp_piece_find(picker, &state->click, &face, NULL);
    double area = face.element_count == state->selection->element_count ? face.area : 0;
    gp_face_free(&face);
    return area;
}

/* The selection's, or else the scene's. Large bounds are too slow to find on every frame. */
static void show_size(viewer *app)
{
    gp_scene *scene = app->open->stage.scene;
    const gp_view_state *state = app->state;
    known_bounds *known = &app->open->bounds;
    if (known->revision != gp_scene_revision(scene) ||
        known->selection_revision != state->selection_revision) {
        if (state->settings.playing) {
            ui_field("Size", "pause to see");
            return;
        }
        *known = (known_bounds){gp_scene_revision(scene), state->selection_revision,
                                gp_view_selection_bounds(app->view), clicked_area(app)};
        if (!state->selection_count) gp_scene_bounds(scene, GP_NONE, GP_NONE, &known->box, NULL);
    }
    gp_vec3 min = known->box.min, max = known->box.max;
    gp_vec3 size = {max.x - min.x, max.y - min.y, max.z - min.z};
    double largest = fmax(fmax(size.x, size.y), size.z);
    if (!(largest > 0)) return;
    double unit = largest < 1 ? 1000 : 1;
    int decimals = (int)fmax(3 - floor(log10(largest * unit)), 0);
    ui_field("Size", "%.*f × %.*f × %.*f %s", decimals, size.x * unit, decimals, size.y * unit,
             decimals, size.z * unit, largest < 1 ? "mm" : "m");
    if (known->area > 0)
        ui_field("Area", "%.5g %s²", known->area * unit * unit, largest < 1 ? "mm" : "m");
}

/* The one that was clicked, or else the first few, with the materials that they have now. */
static void show_primitives(viewer *app, const gp_target *target, int32_t mesh_index)
{
    const app_stage *stage = &app->open->stage;
    const gp_model *model = stage->models[target->placement];
    const gp_mesh *mesh = gp_model_mesh(model, mesh_index);
    int32_t variant = gp_scene_get_variant(stage->scene, target->placement);
    int32_t first = target->has_primitive ? target->primitive : 0;
    for (int32_t i = first; mesh && i < (int32_t)mesh->primitive_count &&
                            i < first + (target->has_primitive ? 1 : MOST_LISTED);
         i++) {
        show_extras(app, "Extras of the primitive", model, "/meshes/%d/primitives/%d", mesh_index,
                    i);
        show_material(app, model, material_in_variant(&mesh->primitives[i], variant));
    }
}

static void show_node(viewer *app, const gp_target *target)
{
    gp_placement placement = target->placement;
    int32_t index = target->node, instance = target->has_instance ? target->instance : GP_NONE;
    const app_stage *stage = &app->open->stage;
    const gp_model *model = stage->models[placement];
    const gp_node *node = gp_model_node(model, index);
    const gp_hit *hit = &app->state->click;
    if (hit->kind) show_features(app, hit);
    show_node_properties(app, placement, index);
    show_extras(app, "Extras of the node", model, "/nodes/%d", index);
    show_extras(app, "Extras of its parent", model, "/nodes/%d", node->parent);
    show_extras(app, "Extras of the mesh", model, "/meshes/%d", node->mesh);
    ui_heading("Node");
    if (stage->count > 1) ui_field("Placement", "%d", placement);
    show_named(app, "Node", model, GP_KIND_NODE, index);
    if (instance != GP_NONE) ui_field("Instance", "%d of %u", instance, node->instance_count);
    if (node->parent != GP_NONE) show_named(app, "Parent", model, GP_KIND_NODE, node->parent);
    if (node->child_count) ui_field("Children", "%u", node->child_count);
    if (node->mesh != GP_NONE) show_named(app, "Mesh", model, GP_KIND_MESH, node->mesh);
    if (node->skin != GP_NONE) show_named(app, "Skin", model, GP_KIND_SKIN, node->skin);

    if (hit->kind) show_hit(app, hit);
    show_primitives(app, target, node->mesh);
}

static const char *label_of(viewer *app, const gp_target *target)
{
    app_text *text = viewer_text(app);
    const app_stage *stage = &app->open->stage;
    if (target->has_material) {
        const char *name =
            gp_model_name(stage->models[target->placement], GP_KIND_MATERIAL, target->material);
        if (name) app_say(text, "Material “%s”", name);
        else app_say(text, "Material %d", target->material);
    } else {
        tree_label(text, stage, target->placement, target->has_node ? target->node : GP_NONE);
    }
    return text->data;
}

/* Ids in a set, or else elements. */
static void show_element_count(const gp_view_state *state)
{
    size_t counts[2] = {0};
    for (size_t i = 0; i < state->selection_count; i++)
        counts[state->selection[i].has_feature_set] += state->selection[i].element_count;
    for (int ids = 0; ids < 2; ids++)
        if (counts[ids])
            ui_field("Selected", "%zu %s%s", counts[ids], ids ? "feature" : "element",
                     counts[ids] > 1 ? "s" : "");
}

static bool is_same_node(const gp_target *a, const gp_target *b)
{
    return a->has_node && b->has_node && a->placement == b->placement && a->node == b->node;
}

/* A node is listed once, however many of its instances or faces are selected. */
static void show_members(viewer *app)
{
    const gp_highlight *items = app->state->selection;
    size_t count = 0;
    for (size_t i = 0; i < app->state->selection_count; i++)
        if (!(i && is_same_node(&items[i - 1].target, &items[i].target)) && count++ < MOST_LISTED)
            ui_text(UI_PLAIN, label_of(app, &items[i].target));
    if (count <= MOST_LISTED) return;
    app_text *rest = viewer_text(app);
    app_say(rest, "and %zu more", count - MOST_LISTED);
    ui_text(UI_DIM, rest->data);
}

static void show_selection(viewer *app)
{
    static const char *const actions[][3] = {
        {"Frame", "f", "Fit it to the view (F)"},
        {"Hide", "h", "Hide it (H)"},
        {"Ghost", "g", "Draw it faintly, and pick through it (G)"},
        {"Isolate", "i", "Hide everything else (I)"}};
    const gp_view_state *state = app->state;
    const gp_target *first = &state->selection->target;
    size_t count = state->selection_count;
    uint64_t parts = app->open->nodes.selected_parts;
    bool is_one = count == 1 || parts == 1;
    char title[48];
    snprintf(title, sizeof title, "%" PRIu64 " parts", parts);
    ui_heading(is_one ? label_of(app, first) : title);
    uint32_t pressed = 0;
    for (size_t i = 0; i < APP_COUNT(actions); i++) {
        if (ui_button(actions[i][0], false, actions[i][2])) pressed = (uint32_t)*actions[i][1];
        ui_beside(2);
    }
    if (ui_button("Copy", false, "Copy the hit and the selection as JSON (Ctrl+C)"))
        viewer_copy_selection(app);
    if (count == 1 && parts > 1) ui_field("Parts", "%" PRIu64, parts);
    show_element_count(state);
    show_size(app);

    const gp_hit *hit = &state->click;
    if (!hit->kind) show_found_row(app);
    if (hit->kind) {
        gp_target clicked = {hit->placement,
                             .has_node = true,
                             .node = hit->node,
                             .has_instance = hit->instance != GP_NONE,
                             .instance = hit->instance,
                             .has_primitive = true,
                             .primitive = hit->primitive};
        if (!is_one) ui_heading(label_of(app, &clicked));
        show_node(app, &clicked);
    } else if (is_one && first->has_node) {
        show_node(app, first);
    } else if (is_one && first->has_material) {
        show_material(app, app->open->stage.models[first->placement], first->material);
    } else if (count > 1) {
        show_members(app);
    }
    if (pressed) viewer_press(app, pressed);
}

static void show_model(viewer *app)
{
    static const struct {
        const char *name;
        gp_kind kind;
    } counts[] = {{"Nodes", GP_KIND_NODE},         {"Meshes", GP_KIND_MESH},
                  {"Materials", GP_KIND_MATERIAL}, {"Images", GP_KIND_IMAGE},
                  {"Clips", GP_KIND_ANIMATION},    {"Cameras", GP_KIND_CAMERA},
                  {"Variants", GP_KIND_VARIANT}};
    const app_stage *stage = &app->open->stage;
    for (size_t i = 0; i < stage->count; i++) {
        const gp_model *model = stage->models[i];
        ui_heading(label_of(app, &(gp_target){.placement = (gp_placement)i}));
        for (size_t n = 0; n < APP_COUNT(counts); n++)
            if (gp_model_count(model, counts[n].kind))
                ui_field(counts[n].name, "%u", gp_model_count(model, counts[n].kind));
        app_text *generator = viewer_text(app);
        app_say(generator, "%s", gp_model_json_string(model, "/asset/generator"));
        if (generator->size) ui_field("Made by", "%s", generator->data);
    }
    if (stage->count > 1) ui_heading("In all");
    static const char *const elements[] = {"Points", "Lines", "Triangles"};
    for (size_t i = APP_COUNT(elements); i--;)
        if (app->open->element_counts[i])
            ui_field(elements[i], "%" PRIu64, app->open->element_counts[i]);
    show_size(app);
    if (!app->open->warnings.size) return;
    ui_heading("Warnings");
    ui_text(UI_DIM, app->open->warnings.data);
}

void show_inspector(viewer *app)
{
    ui_begin_panel("inspector", app->right, false);
    ui_edge(-1, &app->right_width);
    if (app->open->stage.count) {
        show_tools(app);
        if (app->state->selection_count) show_selection(app);
        else show_model(app);
    }
    ui_end();
}
