#include "tree_panel.h"

#include "actions.h"

#include <stdlib.h>

static void select_rows(viewer *app, uint32_t first, uint32_t last, bool matches_only,
                        gp_select_mode mode)
{
    const tree *nodes = &app->open->nodes;
    gp_highlight *items = app_zeroed(last - first + 1, sizeof *items);
    size_t count = 0;
    for (uint32_t row = first; row <= last; row++)
        if (!matches_only || nodes->entries[nodes->rows[row]].matches)
            items[count++].target =
                tree_target(nodes, nodes->rows[row], app->modifiers & GP_MODIFIER_ALT);
    viewer_select(app, items, count, mode);
    free(items);
}

/* A property selects only the parts that have it, and a name all that its row stands for. */
static void select_matches(viewer *app)
{
    const tree *nodes = &app->open->nodes;
    gp_highlight *items = app_zeroed(nodes->count + 1, sizeof *items);
    size_t count = 0;
    for (uint32_t i = 0; i < nodes->count; i++)
        if (nodes->entries[i].name_matches) items[count++].target = tree_target(nodes, i, false);
    viewer_select_holders(app, nodes->holders, nodes->holder_count, items, count,
                          GP_SELECT_REPLACE);
    tree_list(&app->open->nodes); /* a feature has no row but its node's */
    free(items);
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
        bool toggles = app->modifiers & (GP_MODIFIER_SHIFT | GP_MODIFIER_CONTROL);
        /* A row that is marked for one face or instance is deselected whole. */
        gp_highlight whole = {.target = tree_target(nodes, nodes->rows[row], false)};
        if (toggles && nodes->entries[nodes->rows[row]].selected)
            gp_view_select(app->view, &whole, 1, GP_SELECT_ADD, NULL);
        select_rows(app, row, row, false, toggles ? GP_SELECT_TOGGLE : GP_SELECT_REPLACE);
    }
    app->last_row = row;
}

enum { UNSEEN = 1U << GP_PRESENCE_HIDDEN | 1U << GP_PRESENCE_GHOST };

static void toggle_eye(viewer *app, uint32_t entry)
{
    tree *nodes = &app->open->nodes;
    bool hidden = tree_presences(nodes, app->view, entry) & 1U << GP_PRESENCE_HIDDEN;
    gp_target target = tree_target(nodes, entry, app->modifiers & GP_MODIFIER_ALT);
    gp_error cause;
    gp_presence presence = hidden ? GP_PRESENCE_SHOWN : GP_PRESENCE_HIDDEN;
    viewer_check(app, gp_view_set_presence(app->view, &target, 1, presence, false, &cause), &cause);
}

static ui_row_action show_row(viewer *app, size_t row)
{
    tree *nodes = &app->open->nodes;
    const gp_hit *hover = &app->state->hover;
    const tree_entry *entry = &nodes->entries[nodes->rows[row]];
    bool visible = true;
    gp_scene_get_flag(nodes->stage->scene, entry->placement, entry->node, GP_SPACE_WORLD,
                      GP_NODE_VISIBLE, &visible, NULL);
    app_text *label = viewer_text(app);
    tree_label(label, nodes->stage, entry->placement, entry->node);
    uint32_t presences = tree_presences(nodes, app->view, nodes->rows[row]);
    return ui_list_row(
        row, &(ui_row){.text = label->data,
                       .depth = entry->depth,
                       .has_children = entry->end > nodes->rows[row] + 1,
                       .open = entry->open || *nodes->search,
                       .selected = entry->selected,
                       .focused = app->list_has_keys && row == app->last_row,
                       .hovered = hover->kind && hover->placement == entry->placement &&
                                  hover->node == entry->node,
                       .dim = !visible || (presences && !(presences & ~(uint32_t)UNSEEN)) ||
                              (*nodes->search && !entry->matches),
                       .hidden = presences & 1U << GP_PRESENCE_HIDDEN,
                       .partly = presences != 1U << GP_PRESENCE_HIDDEN});
}

static void act(viewer *app, ui_row_action action, uint32_t row)
{
    tree *nodes = &app->open->nodes;
    uint32_t entry = action ? nodes->rows[row] : 0;
    if (app->points_out != (action != UI_ROW_NONE) || entry != app->pointed_entry) {
        gp_target target = action ? tree_target(nodes, entry, false) : (gp_target){0};
        gp_view_point_out(app->view, action ? &target : NULL, NULL);
        app->points_out = action != UI_ROW_NONE;
        app->pointed_entry = entry;
        app->owes_frame = true;
    }
    app->list_has_keys |= action > UI_ROW_POINTED;
    if (action == UI_ROW_CLICKED) click_row(app, row);
    if (action == UI_ROW_DOUBLE_CLICKED) gp_view_frame(app->view, false);
    if (action == UI_ROW_EYE) toggle_eye(app, entry);
    if (action == UI_ROW_FOLDED) {
        app->last_row = row;
        nodes->entries[entry].open = !nodes->entries[entry].open;
        tree_list(nodes);
    }
}

void tree_panel_step(viewer *app, list_step step, bool extends)
{
    tree *nodes = &app->open->nodes;
    if (!nodes->row_count) return;
    uint32_t last = nodes->row_count - 1, row = app->last_row < last ? app->last_row : last;
    uint32_t index = nodes->rows[row], from = row;
    tree_entry *entry = &nodes->entries[index];
    bool folds = entry->end > index + 1 && !*nodes->search;
    if (folds && step == (entry->open ? LIST_OUT : LIST_IN)) {
        act(app, UI_ROW_FOLDED, row);
        return;
    }
    row = list_step_row(step == LIST_IN && folds ? LIST_DOWN : step, row, nodes->row_count);
    while (step == LIST_OUT && nodes->rows[row] != entry->parent) row--;
    app->modifiers = 0;
    if (extends)
        select_rows(app, from < row ? from : row, from < row ? row : from, false, GP_SELECT_ADD);
    else select_rows(app, row, row, false, GP_SELECT_REPLACE);
    nodes->reveal = app->last_row = row;
}

void tree_panel_toggle(viewer *app)
{
    const tree *nodes = &app->open->nodes;
    if (app->last_row < nodes->row_count) toggle_eye(app, nodes->rows[app->last_row]);
}

void show_tree(viewer *app)
{
    tree *nodes = &app->open->nodes;
    bool entered;
    if (ui_search(nodes->search, sizeof nodes->search, "Name, or key=value", app->wants_search,
                  &entered)) {
        tree_list(nodes);
        nodes->reveal = 0;
        if (!*nodes->search) tree_select(nodes, app->state, true);
    }
    app->wants_search = false;
    if (*nodes->search && nodes->match_count) {
        app_text *label = viewer_text(app);
        app_say(label, nodes->match_count > 1 ? "Select all %u matches" : "Select %u match",
                nodes->match_count);
        if (ui_button(label->data, false, "Enter") || entered) select_matches(app);
    } else if (*nodes->search) {
        ui_text(UI_DIM, "Nothing matches.");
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
}
