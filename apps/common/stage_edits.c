#include "stage_edits.h"

#include <stdlib.h>
#include <string.h>

static const gp_override hidden = {.presence = GP_PRESENCE_HIDDEN};

/* Adds to what an earlier option has set on the same target. */
static bool merge_override(gp_scene *scene, const gp_target *target, const gp_override *change,
                           app_error *error)
{
    gp_error cause;
    gp_override value;
    if (gp_scene_get_override(scene, target, &value, &cause))
        return app_fail_with(error, NULL, &cause);
    if (change->presence) value.presence = change->presence;
    if (change->has_color) memcpy(value.color, change->color, sizeof value.color);
    if (change->has_opacity) value.opacity = change->opacity;
    value.has_color |= change->has_color;
    value.has_opacity |= change->has_opacity;
    return !gp_scene_set_override(scene, target, &value, &cause) ||
           app_fail_with(error, NULL, &cause);
}

static bool restyle(gp_scene *scene, const gp_highlight *item, const gp_override *change,
                    app_error *error)
{
    gp_error cause;
    gp_vec3 color = {change->color[0], change->color[1], change->color[2]};
    gp_status status = change->has_color ? gp_scene_set_color(scene, item, 1, &color, &cause)
                       : change->has_opacity
                           ? gp_scene_set_opacity(scene, item, 1, change->opacity, &cause)
                           : gp_scene_set_visibility(scene, item, 1, change->presence, &cause);
    return !status || app_fail_with(error, NULL, &cause);
}

/* Its overrides go while it is away, since one on a node would show that node. */
bool app_stage_apply_absence(app_stage *stage, gp_placement placement, app_error *error)
{
    bool absent = stage->poses[placement].absent, fine = true;
    if (absent == stage->put_away[placement]) return true;
    stage->put_away[placement] = absent;
    gp_scene_clear_overrides(stage->scene, placement, NULL);
    if (stage->divided.count)
        fine = restyle(stage->scene, &(gp_highlight){.target.placement = placement},
                       &(gp_override){0}, error);
    if (absent)
        return fine &&
               merge_override(stage->scene, &(gp_target){.placement = placement}, &hidden, error);
    for (size_t i = 0; fine && i < stage->applied_count; i++)
        if (stage->applied[i].target.placement == placement)
            fine = merge_override(stage->scene, &stage->applied[i].target, stage->applied[i].change,
                                  error);
    for (size_t i = 0; fine && i < stage->divided.count; i++)
        if (stage->divided.items[i].target.placement == placement)
            fine =
                restyle(stage->scene, &stage->divided.items[i], stage->divided_changes[i], error);
    return fine;
}

static bool apply(app_stage *stage, const gp_target *target, const gp_override *change,
                  app_error *error)
{
    stage->applied = app_grow(stage->applied, stage->applied_count, sizeof(struct app_applied));
    stage->applied[stage->applied_count++] = (struct app_applied){*target, change};
    return merge_override(stage->scene, target, change, error);
}

static void add_divided(app_stage *stage, const gp_highlight *item, const gp_override *change)
{
    stage->divided_changes =
        app_grow(stage->divided_changes, stage->divided.count, sizeof(gp_override *));
    stage->divided_changes[stage->divided.count] = change;
    app_items_add(&stage->divided, item);
}

static bool apply_to_item(app_stage *stage, const gp_highlight *item, const gp_override *change,
                          app_error *error)
{
    /* Elements that --only has shown outrank an override, so they are hidden as elements. */
    if (item->element_count || (stage->divided.count && change->presence == GP_PRESENCE_HIDDEN))
        add_divided(stage, item, change);
    return item->element_count || apply(stage, &item->target, change, error);
}

/* A ghost does not bring back what an override hides. So where only some elements of a hidden
 * primitive are to be one, it is hidden as elements instead, before all else that they are given.
 */
static bool hide_as_elements(app_stage *stage, app_error *error)
{
    static const gp_override shown = {.presence = GP_PRESENCE_SHOWN};
    app_items items = stage->divided;
    const gp_override **changes = stage->divided_changes;
    stage->divided = (app_items){0};
    stage->divided_changes = NULL;
    gp_picker *picker = NULL;
    gp_view *view = NULL;
    bool fine = true;
    for (size_t i = 0; fine && i < items.count; i++) {
        const gp_target *target = &items.items[i].target;
        if (changes[i]->presence <= GP_PRESENCE_HIDDEN) continue;
        if (!view)
            view = gp_view_create(picker = gp_picker_create(stage->scene, NULL, NULL), NULL, NULL);
        if (!view) app_out_of_memory();
        if (gp_view_get_presences(view, target) != 1U << GP_PRESENCE_HIDDEN) continue;
        fine = apply(stage, target, &shown, error);
        add_divided(stage, &(gp_highlight){.target = *target}, &hidden);
    }
    gp_view_destroy(view);
    gp_picker_destroy(picker);
    for (size_t i = 0; i < items.count; i++) add_divided(stage, &items.items[i], changes[i]);
    app_items_free(&items);
    free(changes);
    return fine;
}

/* By what they say, then by their place on the command line. */
static int compare_edits(const void *one, const void *other)
{
    const app_edit *a = *(const app_edit *const *)one, *b = *(const app_edit *const *)other;
    int order = strcmp(a->option, b->option);
    if (!order) order = strcmp(a->parts, b->parts);
    return order ? order : (a > b) - (a < b);
}

/* Marks the edits that a later one repeats or replaces, since each may name every node. */
static bool *find_replaced_edits(const app_settings *settings)
{
    size_t count = settings->edit_count;
    const app_edit **sorted = app_zeroed(count, sizeof(app_edit *));
    bool *replaced = app_zeroed(count, sizeof *replaced);
    for (size_t i = 0; i < count; i++) sorted[i] = &settings->edits[i];
    qsort(sorted, count, sizeof(app_edit *), compare_edits);
    for (size_t i = 0; i + 1 < count; i++)
        replaced[sorted[i] - settings->edits] = !strcmp(sorted[i]->option, sorted[i + 1]->option) &&
                                                !strcmp(sorted[i]->parts, sorted[i + 1]->parts);
    free(sorted);
    return replaced;
}

bool app_stage_apply_edits(app_stage *stage, app_error *error)
{
    const app_settings *settings = stage->settings;
    bool fine = true;
    for (gp_placement i = 0; fine && (size_t)i < stage->count && app_given(settings, "only"); i++)
        fine = apply(stage, &(gp_target){.placement = i}, &hidden, error);
    bool *replaced = find_replaced_edits(settings);
    /* --only goes first wherever it stands, so that --hide and the rest can take from it. */
    for (size_t step = 0; fine && step < 2 * settings->edit_count; step++) {
        const app_edit *edit = &settings->edits[step % settings->edit_count];
        if ((edit->change.presence == GP_PRESENCE_SHOWN) != (step < settings->edit_count)) continue;
        if (replaced[edit - settings->edits]) continue;
        app_items found = {0};
        fine = app_find_items(stage->scene, &stage->parts, settings, edit->option, edit->parts,
                              &found, error);
        for (size_t i = 0; fine && i < found.count; i++)
            fine = apply_to_item(stage, &found.items[i], &edit->change, error);
        app_items_free(&found);
    }
    free(replaced);
    fine = fine && hide_as_elements(stage, error);
    for (size_t i = 0; fine && i < stage->divided.count; i++)
        fine = restyle(stage->scene, &stage->divided.items[i], stage->divided_changes[i], error);
    gp_scene_set_double_sided(stage->scene, settings->double_sided, NULL);
    gp_error cause;
    if (fine && settings->section.plane_count &&
        gp_scene_set_section(stage->scene, &settings->section, &cause))
        return app_fail_with(error, "--clip", &cause);
    return fine;
}
