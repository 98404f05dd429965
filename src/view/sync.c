#include "view/sync.h"

#include "scene/scene.h"
#include "view/camera.h"
#include "view/click.h"
#include "view/hover.h"
#include "view/measurement.h"
#include "view/play.h"
#include "view/section.h"
#include "view/selection.h"
#include "view/visibility.h"

/* Hits point into their models, so none may outlive its placement. */
static void follow_placements(gp_view *view)
{
    gp_view_state *state = &view->state;
    gp_scene *scene = view->scene;
    view->stale |= GPI_STALE_TICKET;
    view->can_step = false;
    if (state->hover.kind && !gp_scene_model(scene, state->hover.placement)) {
        gpi_view_forget_hover(view);
        gpi_view_raise(view, GP_EVENT_HOVER);
    }
    state->snapped = (gp_snapped){.hit = gpi_view_miss};
    for (size_t i = 0; i < view->pointed_count; i++)
        if (!gp_scene_model(scene, view->pointed[i].target.placement))
            gp_view_point_out_items(view, NULL, 0, NULL);
    if (state->measurement_count) gpi_view_prune_measurements(view);
    gpi_view_prune_selection(view);
    if (state->presence_count) gpi_view_prune_visibility(view);
    if (state->settings.playing) gpi_view_cue(view);
}

void gpi_view_sync(gp_view *view)
{
    gpi_scene_change change = gpi_view_catch_up(view, &view->seen);
    if (!change) return;
    view->stale |= GPI_STALE_PICTURE | GPI_STALE_HOVER;
    if (change == GPI_SCENE_RELISTED) follow_placements(view);
    if (gpi_view_is_cut(view) || view->scene->section.plane_count) gpi_view_sync_section(view);
    gpi_view_sync_camera(view);
    if (view->state.click.kind) gpi_view_refresh_click(view);
    gpi_view_catch_up(view, &view->seen);
}
