#include "view/state.h"

#include "scene/scene.h"

const gp_hit gpi_view_miss = {.placement = GP_NONE,
                              .node = GP_NONE,
                              .instance = GP_NONE,
                              .mesh = GP_NONE,
                              .primitive = GP_NONE,
                              .material = GP_NONE,
                              .element = (uint32_t)GP_NONE};

gpi_scene_change gpi_view_catch_up(const gp_view *view, gpi_revisions *seen)
{
    gpi_revisions before = *seen;
    *seen = (gpi_revisions){view->scene->revision, view->scene->list_revision};
    if (before.list != seen->list) return GPI_SCENE_RELISTED;
    return before.any != seen->any ? GPI_SCENE_EDITED : GPI_SCENE_SAME;
}

gp_box gpi_view_scene_bounds(gp_view *view)
{
    gp_box bounds = gpi_box_empty();
    gp_scene_bounds(view->scene, GP_NONE, GP_NONE, &bounds, NULL);
    return gpi_box_is_empty(bounds) ? (gp_box){{-1, -1, -1}, {1, 1, 1}} : bounds;
}

double gpi_view_pixels(const gp_view *view, double size, double usual)
{
    return (size != 0 ? size : usual) * view->state.pixel_ratio;
}

gp_pick_options gpi_view_pick_options(const gp_view *view, gp_purpose purpose)
{
    gp_pick_options options = view->state.settings.pick;
    options.purpose = purpose;
    options.identity_only = false;
    options.radius = gpi_view_pixels(view, options.radius, 4);
    return options;
}

gp_hit gpi_view_pick(gp_view *view, gp_vec2 pixel, gp_purpose purpose)
{
    gp_pick_options options = gpi_view_pick_options(view, purpose);
    gp_hit hit = gpi_view_miss;
    gp_pick(view->picker, &view->state.camera, pixel, &options, &hit, &view->error);
    return hit;
}

void gpi_view_find_target(gp_view *view, const gp_hit *hit, gpi_hover_target *found)
{
    gpi_hover_target_find(view->picker, &view->state.settings, hit, found, &view->error);
}
