#include "tree.h"

#include <stdlib.h>
#include <string.h>

/* Levels start open for as long as the list stays this short. */
#define FIRST_ROWS 200

static const char *name_of(const app_stage *stage, gp_placement placement, int32_t node)
{
    if (node == GP_NONE) return basename(stage->settings->files[placement].path);
    const gp_model *model = stage->models[placement];
    const gp_node *found = gp_model_node(model, node);
    return found->name ? found->name : gp_model_name(model, GP_KIND_MESH, found->mesh);
}

void tree_label(app_text *text, const app_stage *stage, gp_placement placement, int32_t node)
{
    const char *name = gp_scene_node_label(stage->scene, placement, node);
    if (!name) name = name_of(stage, placement, node);
    if (name) app_say(text, "%s", name);
    else app_say(text, "node %d", node);
}

/* Adds the entries of a stack until it is empty. A hierarchy may be too deep for recursion. */
static void add_entries(tree *nodes, tree_entry *stack, size_t height)
{
    while (height) {
        tree_entry entry = stack[--height];
        uint32_t index = nodes->count++;
        if (!entry.depth) entry.parent = index;
        entry.end = index + 1;
        nodes->entries[index] = entry;
        if (entry.node == GP_NONE) continue;
        nodes->entry_of[entry.placement][entry.node] = index;
        const gp_node *node = gp_model_node(nodes->stage->models[entry.placement], entry.node);
        for (uint32_t i = node->child_count; i--;)
            stack[height++] =
                (tree_entry){entry.placement, node->children[i], index, .depth = entry.depth + 1};
    }
}

static void add_placement(tree *nodes, gp_placement placement)
{
    const app_stage *stage = nodes->stage;
    const gp_model *model = stage->models[placement];
    uint32_t count = gp_model_count(model, GP_KIND_NODE), head = nodes->count;
    nodes->entry_of[placement] = app_zeroed(count, sizeof(uint32_t));
    tree_entry *stack = app_zeroed(count + 1, sizeof *stack);
    size_t height = 0;
    for (int32_t node = (int32_t)count; node--;) {
        int32_t parent = gp_model_node(model, node)->parent;
        if (gp_scene_has_node(stage->scene, placement, node) &&
            (parent == GP_NONE || !gp_scene_has_node(stage->scene, placement, parent)))
            stack[height++] = (tree_entry){placement, node, head, .depth = stage->count > 1};
    }
    if (stage->count > 1) stack[height++] = (tree_entry){.placement = placement, .node = GP_NONE};
    add_entries(nodes, stack, height);
    free(stack);
}

static void open_first_levels(tree *nodes)
{
    uint32_t counts[16] = {0}, levels = 0;
    for (uint32_t i = 0; i < nodes->count; i++)
        if (nodes->entries[i].depth < APP_COUNT(counts)) counts[nodes->entries[i].depth]++;
    for (uint32_t rows = counts[0]; levels + 1 < APP_COUNT(counts); levels++) {
        bool lone = counts[levels] == 1;
        rows += counts[levels + 1];
        if (rows > FIRST_ROWS && !lone) break;
    }
    for (uint32_t i = 0; i < nodes->count; i++)
        nodes->entries[i].open = nodes->entries[i].depth < levels;
}

void tree_create(tree *nodes, const app_stage *stage, legend *properties)
{
    size_t most = stage->count;
    for (size_t i = 0; i < stage->count; i++)
        most += gp_model_count(stage->models[i], GP_KIND_NODE);
    *nodes = (tree){.stage = stage,
                    .properties = properties,
                    .entries = app_zeroed(most, sizeof(tree_entry)),
                    .entry_of = app_zeroed(stage->count, sizeof(uint32_t *)),
                    .rows = app_zeroed(most, sizeof(uint32_t)),
                    .reveal = -1};
    for (size_t i = 0; i < stage->count; i++) add_placement(nodes, (gp_placement)i);
    for (uint32_t i = nodes->count; i--;) {
        tree_entry *entry = &nodes->entries[i], *parent = &nodes->entries[entry->parent];
        if (entry->end > parent->end) parent->end = entry->end;
    }
    open_first_levels(nodes);
    tree_list(nodes);
}

void tree_copy_folds(tree *nodes, const tree *old)
{
    for (uint32_t i = 0; i < nodes->count && i < old->count; i++) {
        tree_entry *entry = &nodes->entries[i];
        const tree_entry *before = &old->entries[i];
        if (entry->node == before->node && entry->parent == before->parent)
            entry->open = before->open;
    }
}

void tree_destroy(tree *nodes)
{
    for (size_t i = 0; nodes->stage && i < nodes->stage->count; i++) free(nodes->entry_of[i]);
    free(nodes->entry_of);
    free(nodes->entries);
    free(nodes->rows);
    free(nodes->holders);
}

gp_target tree_target(const tree *nodes, uint32_t entry, bool subtree)
{
    const tree_entry *found = &nodes->entries[entry];
    const gp_node *node = gp_model_node(nodes->stage->models[found->placement], found->node);
    return (gp_target){.placement = found->placement,
                       .has_node = node != NULL,
                       .node = found->node,
                       .without_subtree = node && node->mesh != GP_NONE && !subtree};
}

/* Features and materials match too, though they have no rows. */
static void match_properties(tree *nodes)
{
    gp_catalog *catalog = legend_catalog(nodes->properties);
    size_t room = nodes->holder_room;
    size_t count = catalog ? gp_catalog_search(catalog, nodes->search, nodes->holders, room) : 0;
    if (count > room) {
        nodes->holders = app_resize(nodes->holders, count, sizeof *nodes->holders);
        nodes->holder_room = gp_catalog_search(catalog, nodes->search, nodes->holders, count);
    }
    nodes->holder_count = count;
    for (size_t i = 0; i < count; i++) {
        const gp_holder *holder = gp_catalog_holder(catalog, nodes->holders[i]);
        if (holder->node == GP_NONE) nodes->match_count++;
        else nodes->entries[nodes->entry_of[holder->placement][holder->node]].matches = true;
    }
}

static void match(tree *nodes)
{
    char *digits_end;
    /* A node with no name is listed as "node 12". */
    const char *digits = nodes->search + (strncasecmp(nodes->search, "node ", 5) ? 0 : 5);
    long number = strtol(digits, &digits_end, 10);
    bool is_number = digits_end > digits && !*digits_end;
    nodes->match_count = 0;
    for (uint32_t i = 0; i < nodes->count; i++)
        nodes->entries[i].matches = nodes->entries[i].leads_to_match = false;
    match_properties(nodes);
    for (uint32_t i = nodes->count; i--;) {
        tree_entry *entry = &nodes->entries[i];
        const char *name = name_of(nodes->stage, entry->placement, entry->node);
        entry->name_matches =
            (name && gp_text_holds(name, nodes->search)) || (is_number && number == entry->node);
        entry->matches |= entry->name_matches;
        nodes->match_count += entry->matches;
        entry->leads_to_match |= entry->matches || entry->selected;
        nodes->entries[entry->parent].leads_to_match |= entry->leads_to_match;
    }
}

void tree_list(tree *nodes)
{
    bool searching = *nodes->search;
    if (searching) match(nodes);
    nodes->row_count = 0;
    for (uint32_t i = 0; i < nodes->count;) {
        const tree_entry *entry = &nodes->entries[i];
        bool listed = !searching || entry->leads_to_match;
        if (listed) nodes->rows[nodes->row_count++] = i;
        i = listed && (searching || entry->open) ? i + 1 : entry->end;
    }
}

int32_t material_in_variant(const gp_primitive *primitive, int32_t variant)
{
    const int32_t *variants = primitive->variant_materials;
    int32_t chosen = variants && variant != GP_NONE ? variants[variant] : GP_NONE;
    return chosen == GP_NONE ? primitive->material : chosen;
}

static bool uses(const gp_mesh *mesh, int32_t variant, int32_t material)
{
    for (uint32_t i = 0; i < mesh->primitive_count; i++)
        if (material_in_variant(&mesh->primitives[i], variant) == material) return true;
    return false;
}

/* Counts the parts of an entry that a target takes, unless it is marked, and marks it. */
static void count_entry(tree *nodes, tree_entry *entry, const gp_target *target)
{
    const app_stage *stage = nodes->stage;
    const gp_node *node = gp_model_node(stage->models[entry->placement], entry->node);
    const gp_mesh *mesh = node ? gp_model_mesh(stage->models[entry->placement], node->mesh) : NULL;
    if (!mesh || entry->counted || entry->placement != target->placement) return;
    if (target->has_material &&
        !uses(mesh, gp_scene_get_variant(stage->scene, entry->placement), target->material))
        return;
    entry->selected |= target->has_material;
    entry->counted = !target->has_instance;
    nodes->selected_parts += node->instance_count && entry->counted ? node->instance_count : 1;
}

/* The selection is in order, so the items of one instance are together. */
static void count_parts(tree *nodes, const gp_view_state *state)
{
    nodes->selected_parts = 0;
    for (size_t i = 0; i < state->selection_count; i++) {
        const gp_target *target = &state->selection[i].target;
        const gp_target *last = &state->selection[i ? i - 1 : 0].target;
        uint32_t first = 0, end = nodes->count;
        if (i && target->has_instance && last->has_instance && last->node == target->node &&
            last->instance == target->instance && last->placement == target->placement)
            continue;
        if (target->has_node) {
            if (!gp_scene_has_node(nodes->stage->scene, target->placement, target->node)) continue;
            first = nodes->entry_of[target->placement][target->node];
            end = target->without_subtree ? first + 1 : nodes->entries[first].end;
        }
        for (; first < end; first++) count_entry(nodes, &nodes->entries[first], target);
    }
}

void tree_select(tree *nodes, const gp_view_state *state, bool reveal)
{
    for (uint32_t i = 0; i < nodes->count; i++)
        nodes->entries[i].selected = nodes->entries[i].counted = false;
    count_parts(nodes, state);
    uint32_t shown = nodes->count;
    for (size_t i = state->selection_count; i--;) {
        const gp_target *target = &state->selection[i].target;
        if (target->has_node &&
            gp_scene_has_node(nodes->stage->scene, target->placement, target->node)) {
            shown = nodes->entry_of[target->placement][target->node];
            nodes->entries[shown].selected = true;
        } else if (!target->has_node && !target->has_material) {
            for (uint32_t top = 0; top < nodes->count; top = nodes->entries[top].end)
                nodes->entries[top].selected |= nodes->entries[top].placement == target->placement;
        }
    }
    if (state->click.kind) shown = nodes->entry_of[state->click.placement][state->click.node];
    if (!reveal || shown == nodes->count) return;
    for (uint32_t i = shown; nodes->entries[i].depth;) {
        i = nodes->entries[i].parent;
        nodes->entries[i].open = true;
    }
    tree_list(nodes);
    for (uint32_t row = 0; row < nodes->row_count; row++)
        if (nodes->rows[row] == shown) nodes->reveal = row;
}

uint32_t tree_presences(tree *nodes, gp_view *view, uint32_t entry)
{
    tree_entry *found = &nodes->entries[entry];
    uint64_t stamp = gp_view_get_state(view)->presence_revision + 1;
    gp_target target = tree_target(nodes, entry, false);
    if (found->presences_stamp != stamp) found->presences = gp_view_get_presences(view, &target);
    found->presences_stamp = stamp;
    return found->presences;
}
