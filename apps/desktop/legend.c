#include "legend.h"

#include <stdlib.h>
#include <string.h>

/* Some items that were given one colour, and the overrides that they had. */
typedef struct legend_paint {
    gp_highlights found;
    gp_highlight whole; /* in place of those: a placement */
    gp_override *before;
} legend_paint;

gp_catalog *legend_catalog(legend *list)
{
    gp_error cause;
    if (list->catalog || list->failure.status) return list->catalog;
    list->catalog = gp_catalog_create(list->scene, &cause);
    if (!list->catalog) app_fail_with(&list->failure, NULL, &cause);
    return list->catalog;
}

static const gp_highlight *items_of(const legend_paint *paint, size_t *count)
{
    *count = paint->found.items ? paint->found.count : 1;
    return paint->found.items ? paint->found.items : &paint->whole;
}

/* A colour multiplies the texture, and metal mirrors its surroundings, so neither would show the
 * legend's colour. A texture with alpha stays, since it decides what is there. */
static gp_status strip_materials(legend *list, bool strips, gp_error *cause)
{
    gp_status status = GP_OK;
    const gp_model *model;
    for (gp_placement i = 0; (model = gp_scene_model(list->scene, i)); i++) {
        gp_target target = {i, .has_material = true};
        for (const gp_material *own; !status && (own = gp_model_material(model, target.material));
             target.material++) {
            gp_material bare = *own;
            gp_texture_use *texture = &bare.textures[GP_TEXTURE_BASE_COLOR];
            if (!texture->has_texture && bare.metallic == 0) continue;
            if (bare.alpha_mode == GP_ALPHA_OPAQUE) *texture = (gp_texture_use){0};
            bare.metallic = 0;
            gp_override value = {0};
            gp_scene_get_override(list->scene, &target, &value, NULL);
            value.material = strips ? &bare : NULL;
            value.material_fields = 0;
            status = gp_scene_set_override(list->scene, &target, &value, cause);
        }
    }
    return status;
}

/* Gives back the colours of the command line too. */
static void unpaint(legend *list)
{
    if (list->paint_count) strip_materials(list, false, NULL);
    while (list->paint_count) {
        legend_paint *paint = &list->paints[--list->paint_count];
        size_t count;
        const gp_highlight *items = items_of(paint, &count);
        gp_scene_set_color(list->scene, items, count, NULL, NULL);
        for (size_t i = 0; i < count; i++) {
            const double *color = paint->before[i].color;
            if (!items[i].element_count && paint->before[i].has_color)
                gp_scene_set_color(list->scene, &items[i], 1,
                                   &(gp_vec3){color[0], color[1], color[2]}, NULL);
        }
        gp_highlights_free(&paint->found);
        free(paint->before);
    }
    free(list->paints);
    list->paints = NULL;
}

static gp_status add_paint(legend *list, legend_paint paint, gp_vec3 color, gp_error *cause)
{
    size_t count;
    const gp_highlight *items = items_of(&paint, &count);
    paint.before = app_zeroed(count, sizeof *paint.before);
    for (size_t i = 0; i < count; i++)
        gp_scene_get_override(list->scene, &items[i].target, &paint.before[i], NULL);
    list->paints = app_grow(list->paints, list->paint_count, sizeof paint);
    list->paints[list->paint_count++] = paint;
    return gp_scene_set_color(list->scene, items, count, &color, cause);
}

static bool is_same_color(gp_vec3 a, gp_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* What lacks the property is grey. The groups of one colour are found in one pass. */
static gp_status paint(legend *list, gp_error *cause)
{
    gp_status status = GP_OK;
    for (size_t i = 0; !status && i < gp_scene_placements(list->scene, NULL, 0); i++)
        status = add_paint(list, (legend_paint){.whole.target.placement = (gp_placement)i},
                           (gp_vec3){0.32, 0.34, 0.37}, cause);
    if (!status) status = strip_materials(list, true, cause);
    uint32_t *holders = NULL;
    size_t count = 0;
    for (size_t i = 0; !status && i < list->group_count; i++) {
        const gp_property_group *group = &list->groups[i];
        for (size_t n = 0; n < group->holder_count; n++) {
            holders = app_grow(holders, count, sizeof *holders);
            holders[count++] = group->holders[n];
        }
        if (i + 1 < list->group_count && is_same_color(group->color, group[1].color)) continue;
        legend_paint next = {0};
        status = gp_catalog_find(list->catalog, holders, count, &next.found, cause);
        if (!status) status = add_paint(list, next, group->color, cause);
        free(holders);
        holders = NULL;
        count = 0;
    }
    free(holders);
    return status;
}

static void ungroup(legend *list)
{
    for (size_t i = 0; i < list->group_count; i++) gp_highlights_free(&list->found[i].items);
    free(list->found);
    free(list->groups);
    list->found = NULL;
    list->groups = NULL;
    list->group_count = 0;
    list->is_listed = false;
}

bool legend_choose(legend *list, const char *key, app_error *error)
{
    char *copy = key ? app_copy(key) : NULL;
    free(list->key);
    list->key = copy;
    list->last_selection = UINT64_MAX;
    unpaint(list);
    ungroup(list);
    if (copy && legend_catalog(list))
        list->group_count = gp_catalog_group(list->catalog, copy, NULL, 0);
    if (!list->group_count) {
        free(list->key);
        list->key = NULL;
        return true;
    }
    list->groups = app_zeroed(list->group_count, sizeof *list->groups);
    list->found = app_zeroed(list->group_count, sizeof *list->found);
    gp_catalog_group(list->catalog, copy, list->groups, list->group_count);
    gp_error cause;
    if (list->is_plain || paint(list, &cause) == GP_OK) return true;
    unpaint(list);
    return app_fail_with(error, "cannot colour by it", &cause);
}

bool legend_reread(legend *list, app_error *error)
{
    ungroup(list);
    gp_catalog_destroy(list->catalog);
    list->catalog = NULL;
    list->failure.status = 0;
    return legend_choose(list, list->key, error);
}

static const char *text_of(const legend *list, uint32_t index)
{
    if (!list->key) return list->catalog ? gp_catalog_key(list->catalog, index) : NULL;
    return index < list->group_count ? list->groups[index].value : NULL;
}

void legend_list(legend *list)
{
    legend_catalog(list);
    free(list->rows);
    list->rows = NULL;
    list->row_count = list->last_row = 0;
    list->last_selection = UINT64_MAX;
    list->is_listed = list->reveals = true;
    for (uint32_t i = 0; text_of(list, i); i++) {
        if (!gp_text_holds(text_of(list, i), list->filter)) continue;
        list->rows = app_grow(list->rows, list->row_count, sizeof *list->rows);
        list->rows[list->row_count++] = i;
    }
}

const char *legend_text(const legend *list, uint32_t row)
{
    return text_of(list, list->rows[row]);
}

const gp_highlights *legend_items(legend *list, uint32_t row)
{
    const gp_property_group *group = &list->groups[list->rows[row]];
    gp_highlights *items = &list->found[list->rows[row]].items;
    if (!items->items &&
        gp_catalog_find(list->catalog, group->holders, group->holder_count, items, NULL) != GP_OK)
        app_out_of_memory();
    return items;
}

uint32_t legend_presences(legend *list, gp_view *view, uint32_t row)
{
    const gp_view_state *state = gp_view_get_state(view);
    legend_group *group = &list->found[list->rows[row]];
    if (!state->presence_count) return 1U << GP_PRESENCE_SHOWN;
    if (group->presences_stamp != state->presence_revision + 1) {
        const gp_highlights *items = legend_items(list, row);
        group->presences = gp_view_get_item_presences(view, items->items, items->count);
        group->presences_stamp = state->presence_revision + 1;
    }
    return group->presences;
}

void legend_destroy(legend *list)
{
    unpaint(list);
    ungroup(list);
    gp_catalog_destroy(list->catalog);
    free(list->key);
    free(list->rows);
}
