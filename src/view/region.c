#include "view/region.h"

#include "raster/region.h"
#include "tools/face.h"
#include "tools/feature.h"
#include "view/click.h"

static gp_status query(gp_view *view, bool through, bool inside, gp_selection *found)
{
    const gp_view_settings *settings = &view->state.settings;
    const gp_camera *camera = &view->state.camera;
    gp_region_options options = {.through = through,
                                 .inside = inside,
                                 .elements = settings->grain != GP_GRAIN_OBJECT,
                                 .point_size = gpi_view_pixels(view, settings->draw.point_size, 3),
                                 .line_width = gpi_view_pixels(view, settings->draw.line_width, 1),
                                 .pick = gpi_view_pick_options(view, GP_PURPOSE_SELECT)};
    bool is_box = view->drag == GPI_DRAG_BOX;
    if (!is_box && view->path_count < 3) return GP_OK;
    if (settings->grain == GP_GRAIN_FEATURE)
        return gpi_select_feature_ids(
            view->picker, camera, view->path, is_box ? 2 : view->path_count, &options,
            settings->feature_set < 0 ? INT32_MAX : settings->feature_set, found, &view->error);
    if (is_box)
        return gp_select_rect(view->picker, camera, view->path[0], view->path[1], &options, found,
                              &view->error);
    return gp_select_lasso(view->picker, camera, view->path, view->path_count, &options, found,
                           &view->error);
}

static int64_t order_of(const gp_selected *a, const gp_selected *b)
{
    if (a->placement != b->placement) return (int64_t)a->placement - b->placement;
    if (a->node != b->node) return (int64_t)a->node - b->node;
    if (a->instance != b->instance) return (int64_t)a->instance - b->instance;
    return (int64_t)a->primitive - b->primitive;
}

typedef struct region {
    bool grows;          /* from elements to their faces or pieces */
    gp_selection found;  /* when it grows, all that the shape touches */
    gp_selection within; /* and then, for `select_inside`, the elements that lie wholly inside */
    gp_highlight *items;
    size_t count;
} region;

static gp_status gather(gp_view *view, region *taken)
{
    const gp_view_settings *settings = &view->state.settings;
    bool bounded = taken->grows && settings->select_inside;
    GPI_TRY(
        query(view, settings->select_through, settings->select_inside && !bounded, &taken->found));
    if (bounded) GPI_TRY(query(view, true, true, &taken->within));
    taken->items = GPI_NEW(&view->memory, gp_highlight, taken->found.count);
    if (!taken->items) return gpi_fail_memory(&view->error);
    const gp_selection *within = &taken->within;
    for (size_t i = 0, next = 0; i < taken->found.count; i++) {
        gp_selected one = taken->found.items[i];
        while (next < within->count && order_of(&within->items[next], &one) < 0) next++;
        if (bounded && (next == within->count || order_of(&within->items[next], &one))) continue;
        if (taken->grows)
            GPI_TRY(gpi_grow_to_faces(view->picker, &one, bounded ? &within->items[next] : NULL,
                                      settings->grain == GP_GRAIN_FACE ? &settings->face : NULL,
                                      &view->error));
        if (taken->grows && !one.element_count) {
            gpi_free(one.elements);
            continue;
        }
        taken->items[taken->count++] =
            (gp_highlight){.target = {.placement = one.placement,
                                      .has_node = true,
                                      .node = one.node,
                                      .has_instance = one.instance != GP_NONE,
                                      .instance = one.instance,
                                      .has_primitive = one.element_count > 0,
                                      .primitive = one.primitive,
                                      .without_subtree = true},
                           .elements = one.elements,
                           .element_count = one.element_count};
    }
    return GP_OK;
}

void gpi_view_select_path(gp_view *view)
{
    const gp_view_settings *settings = &view->state.settings;
    region taken = {.grows = settings->grain == GP_GRAIN_FACE || settings->grain == GP_GRAIN_PIECE};
    bool adds = settings->select_adds || view->press_modifiers & GP_MODIFIER_SHIFT;
    gp_highlights features = {0};
    bool by_feature = settings->grain == GP_GRAIN_FEATURE;
    gp_status status = gather(view, &taken);
    if (status == GP_OK && by_feature)
        status = gpi_grow_to_features(view->scene, taken.items, taken.count, settings->feature_set,
                                      &features, &view->error);
    if (status == GP_OK)
        gpi_view_user_select(view, by_feature ? features.items : taken.items,
                             by_feature ? features.count : taken.count,
                             adds ? GP_SELECT_ADD : GP_SELECT_REPLACE);
    gp_highlights_free(&features);
    for (size_t i = 0; taken.grows && i < taken.count; i++) gpi_free(taken.items[i].elements);
    gpi_free(taken.items);
    gp_selection_free(&taken.found);
    gp_selection_free(&taken.within);
}
