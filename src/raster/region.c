#include "raster/region.h"

#include "accel/prepare.h"
#include "base/error.h"
#include "base/sort.h"
#include "raster/region_features.h"

#define COORDINATE_LIMIT 1e9

static bool holds_object(gpi_region *region, gpi_placement *placement, const gpi_part *member)
{
    const gpi_part *part = member, *end = placement->parts + placement->part_count;
    while (part > placement->parts && part[-1].object == member->object) part--;
    for (; part < end && part->object == member->object; part++)
        if (gpi_region_take_part(region, placement, part) && !gpi_region_holds_surface(region))
            return false;
    return true;
}

/* Leaves one key for each thing that is selected, and returns how many items they make. */
static size_t weed_keys(gpi_region *region, bool inside)
{
    uint64_t last = UINT64_MAX, *keys = region->keys;
    size_t count = 0, items = 0;
    for (size_t i = 0; i < region->key_count; i++) {
        const gpi_part_ids_entry *entry;
        const gpi_part *part = gpi_part_ids_part(&region->sampling.part_ids, keys[i], &entry);
        uint64_t thing = region->elements ? keys[i] : entry->first_object + part->object;
        if (thing == last) continue;
        last = thing;
        if (inside && region->elements) {
            if (part != region->posed.part && !gpi_region_take_part(region, entry->placement, part))
                continue;
            if (!gpi_region_holds_element(region, (uint32_t)keys[i])) continue;
        } else if (inside && !holds_object(region, entry->placement, part)) {
            continue;
        }
        items += count == 0 || keys[count - 1] >> 32 != keys[i] >> 32;
        keys[count++] = keys[i];
    }
    region->key_count = count;
    return items;
}

/* The elements follow the items in one block. False when out of memory. */
static bool write_selection(const gpi_region *region, size_t count, gp_selection *selection)
{
    size_t element_count = region->elements ? region->key_count : 0;
    size_t extra = element_count / (sizeof(gp_selected) / sizeof(uint32_t)) + 1;
    if (!gpi_reserve_detached(region->sampling.picker->memory.allocator, &selection->items,
                              count + extra, sizeof(gp_selected)))
        return false;
    uint32_t *elements = (uint32_t *)(selection->items + count);
    const uint64_t *keys = region->keys;
    selection->count = 0;
    for (size_t i = 0; i < region->key_count;) {
        const gpi_part_ids_entry *entry;
        const gpi_part *part = gpi_part_ids_part(&region->sampling.part_ids, keys[i], &entry);
        size_t first = i;
        while (i < region->key_count && keys[i] >> 32 == keys[first] >> 32) i++;
        gp_selected *item = &selection->items[selection->count++];
        *item = (gp_selected){.placement = entry->placement->id,
                              .node = part->node,
                              .instance = part->instance,
                              .primitive = GP_NONE};
        if (!region->elements) continue;
        item->primitive = part->primitive;
        item->elements = elements + first;
        item->element_count = i - first;
    }
    for (size_t i = 0; i < element_count; i++) elements[i] = (uint32_t)keys[i];
    return true;
}

static gp_status find(gpi_region *region, const gp_region_options *options, gp_selection *selection,
                      gp_error *error)
{
    gp_picker *picker = region->sampling.picker;
    const gp_camera *camera = region->sampling.filter.view.camera;
    gp_vec2 min = region->outline.min, max = region->outline.max;
    region->min = (gp_vec2){gpi_max(min.x, 0), gpi_max(min.y, 0)};
    region->max = (gp_vec2){gpi_min(max.x, camera->width), gpi_min(max.y, camera->height)};
    region->plane_count = gpi_hit_filter_planes(&region->sampling.filter, region->planes);
    if (region->min.x <= region->max.x && region->min.y <= region->max.y) {
        if (options->through) {
            gpi_region_find_through(region);
        } else {
            bool held = false;
            GPI_TRY(gpi_accel_hold(picker->accel, &picker->pool, &held, error));
            gpi_region_find_visible(region);
            gpi_accel_release(picker->accel, held);
        }
    }
    bool by_features = region->add_sample;
    if (by_features && options->inside) gpi_region_keep_held_features(region);
    if (region->out_of_memory ||
        !gpi_sort_keys(&picker->memory, region->keys, region->key_count, 0) ||
        !write_selection(region, weed_keys(region, options->inside && !by_features), selection))
        return gpi_fail_memory(error);
    return GP_OK;
}

static gp_status select_outline(gp_picker *picker, const gp_camera *camera, const gp_vec2 *points,
                                uint32_t count, bool is_rectangle, const gp_region_options *options,
                                int32_t feature_set, gp_selection *selection, gp_error *error)
{
    if (!selection) return GPI_FAIL_ARGUMENT(error, "there is no selection to fill");
    for (uint32_t i = 0; i < count; i++)
        if (!(fabs(points[i].x) <= COORDINATE_LIMIT && fabs(points[i].y) <= COORDINATE_LIMIT))
            return GPI_FAIL_ARGUMENT(error, "the region's point (%g, %g) is not within %g pixels",
                                     points[i].x, points[i].y, COORDINATE_LIMIT);
    gp_region_options given = options ? *options : (gp_region_options){0};
    gpi_region region = {.elements = given.elements};
    if (feature_set != GP_NONE) gpi_region_take_features(&region, feature_set);
    GPI_TRY(gpi_sampling_begin(&region.sampling, picker, camera, given.pick, given.point_size,
                               given.line_width, error));
    bool ready = gpi_outline_init(&region.outline, &picker->memory, points, count, is_rectangle);
    gp_status status = ready ? find(&region, &given, selection, error) : gpi_fail_memory(error);
    gpi_outline_free(&region.outline);
    gpi_sampling_end(&region.sampling);
    gpi_free(region.keys);
    gpi_free(region.blockers);
    return status;
}

gp_status gp_select_rect(gp_picker *picker, const gp_camera *camera, gp_vec2 corner,
                         gp_vec2 opposite, const gp_region_options *options,
                         gp_selection *selection, gp_error *error)
{
    const gp_vec2 points[] = {corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}};
    return select_outline(picker, camera, points, GPI_COUNT_OF(points), true, options, GP_NONE,
                          selection, error);
}

gp_status gp_select_lasso(gp_picker *picker, const gp_camera *camera, const gp_vec2 *points,
                          size_t count, const gp_region_options *options, gp_selection *selection,
                          gp_error *error)
{
    if (!points || count == 0) return GPI_FAIL_ARGUMENT(error, "a lasso needs at least one point");
    if (count > GPI_OUTLINE_LIMIT)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL, "a lasso may have at most %d points",
                        GPI_OUTLINE_LIMIT);
    return select_outline(picker, camera, points, (uint32_t)count, false, options, GP_NONE,
                          selection, error);
}

gp_status gpi_select_feature_ids(gp_picker *picker, const gp_camera *camera, const gp_vec2 *points,
                                 size_t count, const gp_region_options *options, int32_t set,
                                 gp_selection *selection, gp_error *error)
{
    if (count != 2)
        return select_outline(picker, camera, points,
                              count < GPI_OUTLINE_LIMIT ? (uint32_t)count : GPI_OUTLINE_LIMIT,
                              false, options, set, selection, error);
    const gp_vec2 corners[] = {
        points[0], {points[1].x, points[0].y}, points[1], {points[0].x, points[1].y}};
    return select_outline(picker, camera, corners, GPI_COUNT_OF(corners), true, options, set,
                          selection, error);
}

void gp_selection_free(gp_selection *selection)
{
    if (!selection) return;
    gpi_free(selection->items);
    *selection = (gp_selection){0};
}
