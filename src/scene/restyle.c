/* The colour and the visibility of features, faces and pieces. */
#include "base/error.h"
#include "scene/features.h"
#include "scene/paint.h"
#include "scene/target.h"
#include "scene/visibility.h"

#include <glpick/feature.h>

static gp_status check_items(const gp_scene *scene, const gp_highlight *items, size_t count,
                             gp_error *error)
{
    if (!scene || (count && !items))
        return GPI_FAIL_ARGUMENT(error, "no scene or items were given");
    for (size_t i = 0; i < count; i++) GPI_TRY(gpi_check_item(scene, &items[i], error));
    return GP_OK;
}

/* One shader reads one texture of ids, for both colour and visibility. */
static gp_status check_textures(const gp_scene *scene, const gp_highlight *item, bool is_color,
                                gp_error *error)
{
    gpi_placement *placement = gpi_scene_find(scene, item->target.placement);
    gpi_target_parts parts = gpi_target_parts_of(placement, &item->target);
    for (const gpi_part *part; item->element_count && (part = gpi_target_next(&parts));) {
        const gpi_paint *paint = gpi_paint_of(part);
        const gpi_element_visibility *split = gpi_visibility_elements(placement, part);
        if (paint && (is_color || (paint->set && item->has_feature_set)))
            GPI_TRY(gpi_check_division(paint->set, part, item, error));
        if (split && split->set && item->has_feature_set)
            GPI_TRY(gpi_check_division(split->set, part, item, error));
    }
    return GP_OK;
}

/* `keys` ascend. Without a colour they are taken out. */
static bool paint_part(gpi_memory *memory, const gpi_part *part, const gpi_features *set,
                       const uint32_t *keys, size_t count, const gp_vec3 *color)
{
    gpi_placement *placement = part->placement;
    const gpi_paint *old = gpi_paint_of(part);
    size_t known = old ? old->count : 0;
    gpi_paint *made = gpi_alloc(memory, 1 + known + count, sizeof(gpi_paint_entry));
    _Static_assert(sizeof *made <= sizeof(gpi_paint_entry), "the head takes one entry's room");
    if (!made) return false;
    *made = (gpi_paint){.set = set};
    for (size_t i = 0, j = 0; i < known || j < count;) {
        if (j == count || (i < known && old->entries[i].key < keys[j])) {
            made->entries[made->count++] = old->entries[i++];
            continue;
        }
        i += i < known && old->entries[i].key == keys[j];
        if (color)
            made->entries[made->count++] =
                (gpi_paint_entry){keys[j], {(float)color->x, (float)color->y, (float)color->z}};
        j++;
    }
    uint64_t index = (uint64_t)(part - placement->parts);
    bool is_empty = !made->count;
    bool fits = is_empty || gpi_table_set(memory, &placement->paints, index, made);
    if (is_empty && old) gpi_table_remove(&placement->paints, index);
    if (is_empty || !fits) gpi_free(made);
    if (fits) gpi_free(old);
    return fits;
}

static gp_status color_elements(gp_scene *scene, const gp_highlight *item, const gp_vec3 *color,
                                gp_error *error)
{
    GPI_TRY(check_textures(scene, item, true, error));
    gpi_placement *placement = gpi_scene_find(scene, item->target.placement);
    uint32_t *keys = GPI_NEW(&scene->memory, uint32_t, item->element_count);
    if (!keys) return gpi_fail_memory(error);
    size_t count = gpi_sort_ids(memcpy(keys, item->elements, item->element_count * sizeof *keys),
                                item->element_count);
    gpi_target_parts parts = gpi_target_parts_of(placement, &item->target);
    bool fits = true;
    for (const gpi_part *part; fits && (part = gpi_target_next(&parts));)
        fits = paint_part(&scene->memory, part, gpi_item_texture(part, item), keys, count, color);
    gpi_free(keys);
    gpi_placement_restyle(scene, placement);
    return fits ? GP_OK : gpi_fail_memory(error);
}

static gp_status color_target(gp_scene *scene, const gp_target *target, const gp_vec3 *color,
                              gp_error *error)
{
    gp_override value;
    GPI_TRY(gp_scene_get_override(scene, target, &value, error));
    value.has_color = color != NULL;
    if (color) memcpy(value.color, color, sizeof value.color);
    return gp_scene_set_override(scene, target, &value, error);
}

gp_status gp_scene_set_color(gp_scene *scene, const gp_highlight *items, size_t count,
                             const gp_vec3 *color, gp_error *error)
{
    GPI_TRY(check_items(scene, items, count, error));
    if (color && !(gpi_is_finite(*color) && color->x >= 0 && color->y >= 0 && color->z >= 0))
        return GPI_FAIL_ARGUMENT(error, "a colour must be finite and not negative");
    for (size_t i = 0; i < count; i++) GPI_TRY(check_textures(scene, &items[i], true, error));
    for (const gp_highlight *item = items; count--; item++)
        GPI_TRY(item->element_count ? color_elements(scene, item, color, error)
                                    : color_target(scene, &item->target, color, error));
    return GP_OK;
}

gp_status gp_scene_set_visibility(gp_scene *scene, const gp_highlight *items, size_t count,
                                  gp_presence presence, gp_error *error)
{
    GPI_TRY(check_items(scene, items, count, error));
    if ((uint32_t)presence > GP_PRESENCE_BLOCKING)
        return GPI_FAIL_ARGUMENT(error, "%d is not a gp_presence", (int)presence);
    gp_status status = GP_OK;
    for (size_t i = 0; status == GP_OK && i < count; i++) {
        status = check_textures(scene, &items[i], false, error);
        if (status == GP_OK) status = gpi_visibility_prepare(scene, &items[i], error);
    }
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
