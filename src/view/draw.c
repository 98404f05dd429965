/* Drawing: the scene, the two highlight layers, and the tools' lines and dots. */
#include "render/passes/highlight.h"
#include "view/section.h"
#include "view/sync.h"

typedef enum ink { INK_WHITE, INK_YELLOW, INK_GREEN, INK_BLUE, INK_SHADOW } ink;

static const float inks[][4] = {
    {1, 1, 1, 1}, {1, 0.7F, 0.05F, 1}, {0.1F, 0.9F, 0.3F, 1}, {0.15F, 0.5F, 1, 1}, {0, 0, 0, 0.6F}};

/* The first pass draws everything wider and dark, so that the second shows on any background. */
typedef struct pen {
    gp_view *view;
    bool shadow, in_pixels, failed;
} pen;

static void add(pen *with, const gp_overlay *overlay)
{
    gp_view *view = with->view;
    with->failed |= !GPI_RESERVE(&view->memory, view->overlays, view->overlay_count + 1);
    if (with->failed) return;
    gp_overlay *added = &view->overlays[view->overlay_count++];
    *added = *overlay;
    added->width *= view->state.pixel_ratio;
}

static void line(pen *with, gp_vec3 from, gp_vec3 to, ink color, double width)
{
    gp_overlay overlay = {
        .from = from, .to = to, .width = width + 2 * with->shadow, .in_pixels = with->in_pixels};
    for (int i = 0; i < 4; i++) overlay.color[i] = inks[with->shadow ? INK_SHADOW : color][i];
    add(with, &overlay);
}

static void dot(pen *with, gp_vec3 at, ink color, double width)
{
    line(with, at, at, color, width);
}

static gp_vec3 path_point(const gp_view *view, size_t i)
{
    const gp_vec2 *path = view->path;
    if (view->drag == GPI_DRAG_BOX) return (gp_vec3){path[i >> 1].x, path[((i + 1) >> 1) & 1].y, 0};
    return (gp_vec3){path[i].x, path[i].y, 0};
}

static void draw_measurement(pen *with, const gp_measurement *measurement)
{
    const gp_vec3 *points = measurement->points;
    if (measurement->axis && measurement->count > 1) {
        line(with, points[1], measurement->unlocked, INK_WHITE, 1);
        dot(with, measurement->unlocked, INK_WHITE, 5);
    }
    for (uint32_t i = 0; i < measurement->count; i++) {
        if (i) line(with, points[i - 1], points[i], INK_YELLOW, 2);
        dot(with, points[i], INK_YELLOW, 7);
    }
}

static void draw_tools(pen *with)
{
    const gp_view *view = with->view;
    const gp_view_state *state = &view->state;
    with->in_pixels = false;
    if (state->settings.tool == GP_TOOL_SECTION && gpi_view_is_cut(view)) {
        gp_vec3 corners[4];
        gpi_view_section_corners(view, corners);
        for (int i = 0; i < 4; i++) line(with, corners[i], corners[(i + 1) % 4], INK_BLUE, 1.5);
    }
    if (view->drag == GPI_DRAG_ORBIT) dot(with, view->pivot, INK_WHITE, 6);

    const gp_snapped *snapped = &state->snapped;
    if (snapped->kind & (GP_SNAP_EDGE | GP_SNAP_MIDPOINT))
        line(with, snapped->edge[0], snapped->edge[1], INK_BLUE, 2);
    for (uint32_t i = 0; i < state->measurement_count; i++)
        draw_measurement(with, &view->measurements[i].shown);
    if (snapped->kind == GP_SNAP_SURFACE) dot(with, snapped->hit.position, INK_WHITE, 5);
    else if (snapped->kind)
        dot(with, snapped->hit.position, snapped->kind == GP_SNAP_EDGE ? INK_BLUE : INK_GREEN, 10);

    with->in_pixels = true;
    size_t count = view->drag == GPI_DRAG_BOX ? 4 : view->path_count;
    for (size_t i = 0; i < count; i++)
        line(with, path_point(view, i), path_point(view, (i + 1) % count), INK_WHITE, 1.5);
}

static gp_status send_highlights(gp_view *view, gp_error *error)
{
    const gp_view_state *state = &view->state;
    const gp_view_settings *settings = &state->settings;
    for (int layer = 0; layer < 2 && view->stale & GPI_STALE_STYLES; layer++) {
        gp_highlight_style style = settings->styles[layer];
        if (style.fill[3] == 0 && style.outline_width == 0) {
            style = gpi_usual_styles[layer];
            /* What is chosen from a list, or by stepping behind, may be out of sight. */
            if (layer == GP_HIGHLIGHT_SELECTION || view->pointed_count) style.behind = 0.5;
        }
        style.outline_width *= state->pixel_ratio;
        GPI_TRY(gp_renderer_set_highlight_style(view->renderer, (gp_highlight_layer)layer, &style,
                                                error));
    }
    if (view->stale & GPI_STALE_SELECTION_LAYER)
        GPI_TRY(gp_renderer_set_highlights(view->renderer, GP_HIGHLIGHT_SELECTION, state->selection,
                                           state->selection_count, error));
    /* A highlight would only be in the way of the other tools. */
    bool hovers =
        view->hovered.exists && !settings->no_hover_highlight && settings->tool <= GP_TOOL_LASSO;
    const gp_highlight *items = view->pointed;
    size_t count = view->pointed_count;
    if (hovers && !count) count = gpi_hover_target_items(&view->hovered, &items);
    if (view->stale & GPI_STALE_HOVER_LAYER)
        GPI_TRY(
            gp_renderer_set_highlights(view->renderer, GP_HIGHLIGHT_HOVER, items, count, error));
    view->stale &=
        ~(uint32_t)(GPI_STALE_STYLES | GPI_STALE_SELECTION_LAYER | GPI_STALE_HOVER_LAYER);
    return GP_OK;
}

static gp_status prepare(gp_view *view, gp_draw_options *options, gp_error *error)
{
    *options = view->state.settings.draw;
    options->reuse_shading = true;
    options->point_size = gpi_view_pixels(view, options->point_size, 3);
    options->line_width = gpi_view_pixels(view, options->line_width, 1);
    pen with = {.view = view, .shadow = true};
    view->overlay_count = 0;
    for (size_t i = 0; i < options->overlay_count; i++) add(&with, &options->overlays[i]);
    draw_tools(&with);
    with.shadow = false;
    draw_tools(&with);
    if (with.failed) return gpi_fail_memory(error);
    options->overlays = view->overlays;
    options->overlay_count = view->overlay_count;
    return send_highlights(view, error);
}

gp_status gp_view_draw(gp_view *view, gp_error *error)
{
    gpi_view_sync(view);
    /* On failure too, or a host would try again for ever. */
    view->stale &= ~(uint32_t)GPI_STALE_PICTURE;
    if (!view->renderer) return GP_OK;
    gp_draw_options options;
    GPI_TRY(prepare(view, &options, error));
    return gp_renderer_draw(view->renderer, &view->state.camera, &options, error);
}

gp_status gp_view_draw_pixels(gp_view *view, uint8_t *rgba, gp_error *error)
{
    if (!view->renderer) return GPI_FAIL_ARGUMENT(error, "the view has no renderer");
    gpi_view_sync(view);
    gp_draw_options options;
    GPI_TRY(prepare(view, &options, error));
    return gp_renderer_draw_pixels(view->renderer, &view->state.camera, &options, rgba, error);
}
