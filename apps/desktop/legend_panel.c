#include "legend_panel.h"

#include "actions.h"

#include <stdio.h>
#include <stdlib.h>

static void choose(viewer *app, const char *key)
{
    app_error error;
    legend *list = &app->open->legend;
    if (key != list->key) *list->filter = '\0';
    if (!legend_choose(list, key, &error)) viewer_complain(app, &error);
    legend_list(list);
    app->owes_frame = true;
}

/* Rows of a table cost a pass over the triangles, so all are found at once. */
static void select_rows(viewer *app, uint32_t first, uint32_t last, gp_select_mode mode)
{
    legend *list = &app->open->legend;
    uint32_t *holders = NULL;
    size_t count = 0;
    for (uint32_t row = first; row <= last; row++) {
        const gp_property_group *group = &list->groups[list->rows[row]];
        for (size_t i = 0; i < group->holder_count; i++) {
            holders = app_grow(holders, count, sizeof *holders);
            holders[count++] = group->holders[i];
        }
    }
    viewer_select_holders(app, holders, count, NULL, 0, mode);
    free(holders);
    bool is_alone = first == last && mode == GP_SELECT_REPLACE;
    list->last_selection = is_alone ? app->state->selection_revision : UINT64_MAX;
}

static void click_row(viewer *app, uint32_t row)
{
    legend *list = &app->open->legend;
    uint32_t from = list->last_row;
    list->last_row = row;
    if (!list->key) choose(app, legend_text(list, row));
    else if (app->modifiers & GP_MODIFIER_SHIFT && app->state->selection_count)
        select_rows(app, from < row ? from : row, from < row ? row : from, GP_SELECT_ADD);
    else
        select_rows(app, row, row,
                    app->modifiers & GP_MODIFIER_CONTROL ? GP_SELECT_TOGGLE : GP_SELECT_REPLACE);
}

static void toggle_eye(viewer *app, uint32_t row)
{
    legend *list = &app->open->legend;
    bool hidden = legend_presences(list, app->view, row) & 1U << GP_PRESENCE_HIDDEN;
    const gp_highlights *found = legend_items(list, row);
    gp_error cause;
    viewer_check(app,
                 gp_view_set_visibility(app->view, found->items, found->count,
                                        hidden ? GP_PRESENCE_SHOWN : GP_PRESENCE_HIDDEN, false,
                                        &cause),
                 &cause);
}

static ui_row_action show_row(viewer *app, uint32_t row)
{
    legend *list = &app->open->legend;
    const char *value = legend_text(list, row);
    app_text *text = viewer_text(app);
    app_say(text, "%s", *value ? value : "(empty)");
    ui_row shown = {.text = text->data,
                    .focused = app->list_has_keys && row == list->last_row,
                    .has_no_eye = !list->key};
    char count[24];
    if (list->key) {
        const gp_property_group *group = &list->groups[list->rows[row]];
        snprintf(count, sizeof count, "%zu", group->holder_count);
        /* A material is one holder, however many parts use it. */
        if (gp_catalog_holder(list->catalog, *group->holders)->material == GP_NONE)
            shown.note = count;
        shown.color = list->paint_count ? &group->color.x : NULL;
        shown.selected =
            row == list->last_row && list->last_selection == app->state->selection_revision;
        uint32_t presences = legend_presences(list, app->view, row);
        shown.hidden = presences & 1U << GP_PRESENCE_HIDDEN;
        shown.partly = presences != 1U << GP_PRESENCE_HIDDEN;
        shown.dim = !shown.partly;
    }
    return ui_list_row(row, &shown);
}

void legend_panel_step(viewer *app, list_step step)
{
    legend *list = &app->open->legend;
    if (!list->is_listed) legend_list(list);
    if (step == LIST_OUT && list->key) choose(app, NULL);
    if (step == LIST_OUT || !list->row_count) return;
    app->modifiers = 0;
    list->last_row = list_step_row(step, list->last_row, list->row_count);
    list->reveals = true;
    if (list->key || step == LIST_IN) click_row(app, list->last_row);
}

void legend_panel_toggle(viewer *app)
{
    const legend *list = &app->open->legend;
    if (list->key && list->is_listed && list->row_count) toggle_eye(app, list->last_row);
}

static void show_choice(viewer *app)
{
    legend *list = &app->open->legend;
    app_text *key = viewer_text(app);
    app_say(key, "%s", list->key);
    ui_text(UI_TITLE, key->data);
    bool colors = !list->is_plain, leaves = ui_button("‹ Back", false, "All properties (Left)");
    ui_beside(10);
    bool toggles = ui_check("Colour", &colors);
    list->is_plain = !colors;
    if (leaves || toggles) choose(app, leaves ? NULL : list->key);
}

void show_legend(viewer *app)
{
    legend *list = &app->open->legend;
    bool entered;
    if (ui_search(list->filter, sizeof list->filter, list->key ? "Find a value" : "Find a property",
                  app->wants_search, &entered) ||
        !list->is_listed)
        legend_list(list);
    app->wants_search = false;
    if (entered && list->row_count) {
        app->list_has_keys = true;
        if (list->key) select_rows(app, 0, list->row_count - 1, GP_SELECT_REPLACE);
        else choose(app, legend_text(list, 0));
    }
    if (list->key) show_choice(app);
    if (list->failure.status) ui_text(UI_ALERT, list->failure.message);
    else if (!list->row_count && *list->filter) ui_text(UI_DIM, "Nothing matches.");
    else if (!list->key && list->row_count < 2 && !*list->filter)
        ui_text(UI_DIM, "For more, drop a JSON file that has an object for each node's name.");

    size_t first, end;
    ui_row_action action = UI_ROW_NONE;
    uint32_t acted = 0;
    ui_begin_list(list->row_count, list->reveals ? (ptrdiff_t)list->last_row : -1, &first, &end);
    list->reveals = false;
    for (uint32_t row = (uint32_t)first; row < end; row++) {
        ui_row_action here = show_row(app, row);
        if (!here) continue;
        action = here;
        acted = row;
    }
    ui_end_list(list->row_count);
    app->list_has_keys |= action > UI_ROW_POINTED;
    if (action == UI_ROW_CLICKED) click_row(app, acted);
    if (action == UI_ROW_DOUBLE_CLICKED && list->key && app->state->selection_count)
        gp_view_frame(app->view, false);
    if (action == UI_ROW_EYE) toggle_eye(app, acted);
}
