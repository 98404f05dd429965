/* The colour, the opacity and the visibility of features, faces and pieces. */
#include "base/error.h"
#include "scene/features.h"
#include "scene/paint.h"
#include "scene/target.h"
#include "scene/visibility_edit.h"

#include <glpick/feature.h>

static gp_status check_items(const gp_scene *scene, const gp_highlight *items, size_t count,
                             gp_error *error)
{
    if (!scene || (count && !items))
        return GPI_FAIL_ARGUMENT(error, "no scene or items were given");
    for (size_t i = 0; i < count; i++) GPI_TRY(gpi_check_item(scene, &items[i], error));
    return GP_OK;
}

/* Changes the opacity, or else the colour, which NULL gives back. */
typedef struct stroke {
    const double *opacity;
    const gp_vec3 *color;
} stroke;

static const gpi_paint_run unpainted = {.color = {GPI_OWN_COLOR}, .opacity = 1};

static bool looks_alike(const gpi_paint_run *a, const gpi_paint_run *b)
{
    return a->color[0] == b->color[0] && a->color[1] == b->color[1] && a->color[2] == b->color[2] &&
           a->opacity == b->opacity;
}

static void add_run(gpi_paint *paint, gpi_paint_run run, uint64_t first, uint64_t last)
{
    if (first > last || looks_alike(&run, &unpainted)) return;
    gpi_paint_run *before = paint->count ? &paint->runs[paint->count - 1] : NULL;
    run.first = (uint32_t)first;
    run.last = (uint32_t)last;
    paint->fades |= run.opacity < 1;
    if (before && before->last + 1 == run.first && looks_alike(before, &run))
        before->last = run.last;
    else paint->runs[paint->count++] = run;
}

static gpi_paint_run with_stroke(gpi_paint_run run, stroke change)
{
    const gp_vec3 *color = change.color;
    if (change.opacity) run.opacity = (float)*change.opacity;
    else if (!color) memcpy(run.color, unpainted.color, sizeof run.color);
    else
        memcpy(run.color, (float[]){(float)color->x, (float)color->y, (float)color->z},
               sizeof run.color);
    return run;
}

/* `keys` ascend. */
static void merge_runs(const gpi_paint *old, const uint32_t *keys, size_t count, stroke change,
                       gpi_paint *made)
{
    size_t next = 0, known = old->count;
    uint64_t done = 0; /* all below it is in `made` */
    for (size_t i = 0; i <= count; i++) {
        uint64_t key = i < count ? keys[i] : UINT64_MAX;
        gpi_paint_run under = unpainted;
        for (; next < known && old->runs[next].first <= key; next++) {
            const gpi_paint_run *run = &old->runs[next];
            uint64_t first = run->first > done ? run->first : done;
            if (first < key) add_run(made, *run, first, run->last < key ? run->last : key - 1);
            if (run->last < key) continue;
            under = *run;
            break;
        }
        if (i < count) add_run(made, with_stroke(under, change), key, key);
        done = key + 1;
    }
}

static gpi_paint *paint_by(gpi_paints *paints, const gpi_features *set)
{
    for (uint32_t i = 0; paints && i < paints->count; i++)
        if (paints->items[i].set == set) return &paints->items[i];
    return NULL;
}

/* Gives the part a paint for the item's elements or ids, with no runs yet. */
static gp_status open_paint(gpi_memory *memory, const gpi_part *part, const gp_highlight *item,
                            gp_error *error)
{
    const gpi_features *set = gpi_item_set(part, item);
    gpi_placement *placement = part->placement;
    gpi_paints *paints = gpi_paints_of(part);
    if (paint_by(paints, set)) return GP_OK;
    if (!paints) {
        paints = GPI_NEW_ZEROED(memory, gpi_paints, 1);
        if (!paints || !gpi_table_set(memory, &placement->paints,
                                      (uint64_t)(part - placement->parts), paints)) {
            gpi_free(paints);
            return gpi_fail_memory(error);
        }
    }
    if (set && paints->count - !!paint_by(paints, NULL) == GPI_MOST_SETS)
        return gpi_fail_more_sets(item, "coloured or faded", error);
    gpi_paint *at = &paints->items[paints->count++];
    for (; at > paints->items && (uintptr_t)at[-1].set > (uintptr_t)set; at--) *at = at[-1];
    *at = (gpi_paint){.set = set};
    return GP_OK;
}

/* Drops those with no runs. */
static void close_paints(const gpi_part *part)
{
    gpi_paints *paints = gpi_paints_of(part), kept = {0};
    if (!paints) return;
    for (const gpi_paint *paint = paints->items; paint < paints->items + paints->count; paint++) {
        kept.fades |= paint->fades;
        if (paint->count) kept.items[kept.count++] = *paint;
        else gpi_free(paint->runs);
    }
    *paints = kept;
    if (kept.count) return;
    gpi_table_remove(&part->placement->paints, (uint64_t)(part - part->placement->parts));
    gpi_free(paints);
}

static bool paint_part(gpi_memory *memory, const gpi_part *part, const gpi_features *set,
                       const uint32_t *keys, size_t count, stroke change)
{
    gpi_paint *old = paint_by(gpi_paints_of(part), set);
    if (!old) return true;
    if (change.opacity && !gpi_cap_gaps_reserve(memory, part)) return false;
    /* Each run of keys may end one old run and start another, and alternate with those it covers.
     */
    size_t most = 2 * old->count;
    for (size_t i = 0; i < count; i++) most += i && keys[i] == keys[i - 1] + 1 ? 0 : 2;
    gpi_paint made = {.set = set, .runs = GPI_NEW(memory, gpi_paint_run, most)};
    if (!made.runs) return false;
    merge_runs(old, keys, count, change, &made);
    gpi_free(old->runs);
    *old = made;
    return true;
}

static gp_status paint_elements(gp_scene *scene, const gp_highlight *item, stroke change,
                                gp_error *error)
{
    gpi_placement *placement = gpi_scene_find(scene, item->target.placement);
    uint32_t *keys = GPI_NEW(&scene->memory, uint32_t, item->element_count);
    if (!keys) return gpi_fail_memory(error);
    size_t count = gpi_sort_ids(memcpy(keys, item->elements, item->element_count * sizeof *keys),
                                item->element_count);
    gpi_target_parts parts = gpi_target_parts_of(placement, &item->target);
    bool fits = true;
    for (const gpi_part *part; fits && (part = gpi_target_next(&parts));)
        fits = paint_part(&scene->memory, part, gpi_item_set(part, item), keys, count, change);
    gpi_free(keys);
    return fits ? GP_OK : gpi_fail_memory(error);
}

static gp_status paint_target(gp_scene *scene, const gp_target *target, stroke change,
                              gp_error *error)
{
    gp_override value;
    GPI_TRY(gp_scene_get_override(scene, target, &value, error));
    if (change.opacity) {
        value.has_opacity = true;
        value.opacity = *change.opacity;
    } else {
        value.has_color = change.color != NULL;
        if (change.color) memcpy(value.color, change.color, sizeof value.color);
    }
    return gp_scene_set_override(scene, target, &value, error);
}

static gpi_target_parts parts_of(gp_scene *scene, const gp_highlight *item)
{
    return gpi_target_parts_of(gpi_scene_find(scene, item->target.placement), &item->target);
}

/* A set that is one too many is refused before anything is painted. */
static gp_status open_and_paint(gp_scene *scene, const gp_highlight *items, size_t count,
                                stroke change, gp_error *error)
{
    bool adds = change.opacity ? *change.opacity < 1 : change.color != NULL;
    for (size_t i = 0; adds && i < count; i++) {
        gpi_target_parts parts = parts_of(scene, &items[i]);
        for (const gpi_part *part; items[i].element_count && (part = gpi_target_next(&parts));)
            GPI_TRY(open_paint(&scene->memory, part, &items[i], error));
    }
    for (const gp_highlight *item = items; count--; item++)
        GPI_TRY(item->element_count ? paint_elements(scene, item, change, error)
                                    : paint_target(scene, &item->target, change, error));
    return GP_OK;
}

static gp_status paint(gp_scene *scene, const gp_highlight *items, size_t count, stroke change,
                       gp_error *error)
{
    GPI_TRY(check_items(scene, items, count, error));
    gp_status status = open_and_paint(scene, items, count, change, error);
    for (size_t i = 0; i < count; i++) {
        if (!items[i].element_count) continue;
        gpi_target_parts parts = parts_of(scene, &items[i]);
        for (const gpi_part *part; (part = gpi_target_next(&parts));) close_paints(part);
        gpi_placement_restyle(scene, parts.placement);
    }
    return status;
}

gp_status gp_scene_set_color(gp_scene *scene, const gp_highlight *items, size_t count,
                             const gp_vec3 *color, gp_error *error)
{
    if (color && !(gpi_is_finite(*color) && color->x >= 0 && color->y >= 0 && color->z >= 0))
        return GPI_FAIL_ARGUMENT(error, "a colour must be finite and not negative");
    return paint(scene, items, count, (stroke){.color = color}, error);
}

gp_status gp_scene_set_opacity(gp_scene *scene, const gp_highlight *items, size_t count,
                               double opacity, gp_error *error)
{
    if (!(opacity >= 0 && opacity <= 1))
        return GPI_FAIL_ARGUMENT(error, "an opacity must be from 0 to 1");
    return paint(scene, items, count, (stroke){.opacity = &opacity}, error);
}

gp_status gp_scene_set_visibility(gp_scene *scene, const gp_highlight *items, size_t count,
                                  gp_presence presence, gp_error *error)
{
    GPI_TRY(check_items(scene, items, count, error));
    if ((uint32_t)presence > GP_PRESENCE_BLOCKING)
        return GPI_FAIL_ARGUMENT(error, "%d is not a gp_presence", (int)presence);
    gp_status status = GP_OK;
    for (size_t i = 0; status == GP_OK && i < count; i++)
        status = gpi_visibility_prepare(scene, &items[i], error);
    /* Settling joins a part's bytes again, so it waits for the last edit. */
    for (int settles = status != GP_OK; settles < 2; settles++) {
        for (size_t i = 0; i < count; i++) {
            gpi_placement *placement = gpi_scene_find(scene, items[i].target.placement);
            gpi_target_parts parts = gpi_target_parts_of(placement, &items[i].target);
            for (const gpi_part *part; (part = gpi_target_next(&parts));) {
                if (settles) gpi_visibility_settle(placement, part);
                else gpi_visibility_edit(placement, part, &items[i], 0, (uint8_t)presence);
            }
            if (settles) gpi_placement_restyle(scene, placement);
        }
    }
    return status;
}
