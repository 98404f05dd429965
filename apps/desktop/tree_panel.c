#include "tree_panel.h"

#include "actions.h"
#include "events.h"
#include "report.h"

#include <stdlib.h>

static void select_rows(viewer *app, uint32_t first, uint32_t last, bool matches_only,
                        gp_select_mode mode)
{
    const tree *nodes = &app->open->nodes;
    gp_highlight *items = app_zeroed(last - first + 1, sizeof *items);
    size_t count = 0;
    for (uint32_t row = first; row <= last; row++)
        if (!matches_only || nodes->entries[nodes->rows[row]].matches)
            items[count++].target = tree_target(nodes, nodes->rows[row]);
    gp_error cause;
    viewer_check(app, gp_view_select(app->view, items, count, mode, &cause), &cause);
    free(items);
    viewer_take_events(app);
    report_event(app, GP_EVENT_SELECT);
}

static void click_row(viewer *app, uint32_t row)
{
    const tree *nodes = &app->open->nodes;
    uint32_t from = app->last_row;
    if (app->modifiers & GP_MODIFIER_SHIFT && app->state->selection_count &&
        from < nodes->row_count) {
        select_rows(app, from < row ? from : row, from < row ? row : from, *nodes->search,
                    GP_SELECT_ADD);
    } else {
        select_rows(app, row, row, false, app->modifiers ? GP_SELECT_TOGGLE : GP_SELECT_REPLACE);
    }
    app->last_row = row;
}

static void toggle_eye(viewer *app, uint32_t entry)
{
    const tree *nodes = &app->open->nodes;
    bool hidden = nodes->entries[entry].presence == GP_PRESENCE_HIDDEN;
    /* A click on the model sets the presence of a node without its children, or of one of its
     * parts, and that would outrank the row's. */
    gp_target row = tree_target(nodes, entry), part = row;
    size_t count = 2;
    part.without_subtree = row.has_node;
    for (gp_target next = part; row.has_node && tree_next_part(nodes, &next);) count++;
    gp_target *targets = app_zeroed(count, sizeof *targets);
    targets[0] = row;
    targets[1] = part;
    count = 2;
    while (row.has_node && tree_next_part(nodes, &part))
        if (tree_presence(nodes, part, 0)) targets[count++] = part;
    gp_error cause;
    gp_presence presence = hidden ? GP_PRESENCE_SHOWN : GP_PRESENCE_HIDDEN;
    viewer_check(app, gp_view_set_presence(app->view, targets, count, presence, false, &cause),
                 &cause);
    free(targets);
}

static ui_row_action show_row(viewer *app, size_t row)
{
    const tree *nodes = &app->open->nodes;
    const gp_hit *hover = &app->state->hover;
    const tree_entry *entry = &nodes->entries[nodes->rows[row]];
    bool visible = true;
    gp_scene_get_flag(nodes->stage->scene, entry->placement, entry->node, GP_SPACE_WORLD,
                      GP_NODE_VISIBLE, &visible, NULL);
    app_text *label = viewer_text(app);
    tree_label(label, nodes->stage, entry->placement, entry->node);
    bool hidden = entry->presence == GP_PRESENCE_HIDDEN;
    return ui_list_row(
        row, &(ui_row){.text = label->data,
                       .depth = entry->depth,
                       .has_children = entry->end > nodes->rows[row] + 1,
                       .open = entry->open || *nodes->search,
                       .selected = entry->selected,
                       .hovered = hover->kind && hover->placement == entry->placement &&
                                  hover->node == entry->node,
                       .dim = !visible || hidden || entry->presence == GP_PRESENCE_GHOST ||
                              (*nodes->search && !entry->matches),
                       .hidden = hidden});
}

static void act(viewer *app, ui_row_action action, uint32_t row)
{
    tree *nodes = &app->open->nodes;
    uint32_t entry = action ? nodes->rows[row] : 0;
    if (app->points_out != (action != UI_ROW_NONE) || entry != app->pointed_entry) {
        gp_target target = action ? tree_target(nodes, entry) : (gp_target){0};
        gp_view_point_out(app->view, action ? &target : NULL, NULL);
        app->points_out = action != UI_ROW_NONE;
        app->pointed_entry = entry;
        app->owes_frame = true;
    }
    if (action == UI_ROW_CLICKED) click_row(app, row);
    if (action == UI_ROW_DOUBLE_CLICKED) gp_view_frame(app->view, false);
    if (action == UI_ROW_EYE) toggle_eye(app, entry);
    if (action == UI_ROW_FOLDED) {
        nodes->entries[entry].open = !nodes->entries[entry].open;
        tree_list(nodes);
    }
}

void show_tree(viewer *app)
{
    tree *nodes = &app->open->nodes;
    ui_begin_panel("nodes", app->left, false);
    ui_edge(1, &app->left_width);
    bool entered;
    if (ui_search(nodes->search, sizeof nodes->search, app->wants_search, &entered)) {
        tree_list(nodes);
        nodes->reveal = 0;
        if (!*nodes->search) tree_select(nodes, app->state, true);
    }
    app->wants_search = false;
    if (*nodes->search && nodes->match_count) {
        app_text *label = viewer_text(app);
        app_say(label, nodes->match_count > 1 ? "Select all %u matches" : "Select %u match",
                nodes->match_count);
        if (ui_button(label->data, false, "Enter") || entered)
            select_rows(app, 0, nodes->row_count - 1, true, GP_SELECT_REPLACE);
    } else if (*nodes->search) {
        ui_text(UI_DIM, "No node matches.");
    }

    size_t first, end;
    ui_row_action action = UI_ROW_NONE;
    uint32_t acted = 0;
    ui_begin_list(nodes->row_count, nodes->reveal, &first, &end);
    if (nodes->reveal >= 0) app->last_row = (uint32_t)nodes->reveal;
    nodes->reveal = -1;
    for (size_t row = first; row < end; row++) {
        ui_row_action here = show_row(app, row);
        if (!here) continue;
        action = here;
        acted = (uint32_t)row;
    }
    ui_end_list(nodes->row_count);
    act(app, action, acted);
    ui_end();
}
