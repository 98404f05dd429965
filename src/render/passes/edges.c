#include "render/passes/edges.h"

#include "render/id/id_pass.h"

enum { WIDEST_EDGE = 8, MOST_FINE_PIXELS = 2200000 };

/* Edges show through what is less opaque than this, and it has none of its own. */
#define LEAST_ALPHA 0.9

gp_status gpi_find_edges(gp_renderer *renderer, const gpi_pass_view *view,
                         const gp_draw_options *options)
{
    static const float unmarked[4];
    gpi_gl *gl = &renderer->device.gl;
    gpi_edges *edges = &renderer->edges;
    uint32_t kinds = (uint32_t)options->edges | (uint32_t)options->cut_outlines << 1;
    if (edges->kinds == kinds) return GP_OK;
    edges->kinds = 0;

    /* Twice as fine as the picture antialiases the lines, where that does not take too much memory.
     */
    gpi_pass_view ids = *view;
    bool fine = options->samples != 1 && (uint64_t)view->width * view->height <= MOST_FINE_PIXELS &&
                view->width <= gl->target_size / 2 && view->height <= gl->target_size / 2;
    ids.width <<= fine;
    ids.height <<= fine;
    ids.compose = false;
    ids.point_radius = ids.line_radius = 0;
    ids.filter.radius = -1;
    ids.filter.blend_threshold = LEAST_ALPHA;
    ids.filter.as_drawn = true;
    if (view->repeatable) renderer->id_contacts.changes = 0;
    GPI_TRY(gpi_draw_view_ids(renderer, &ids));

    GPI_TRY(gpi_framebuffer_use(
        gl, &edges->mask,
        (struct gpi_framebuffer_shape){ids.width, ids.height, GPI_FORMAT_BYTES, GPI_NO_DEPTH, 0}));
    renderer->device.uniforms.arguments[1][0] = options->edges;
    renderer->device.uniforms.arguments[1][1] = options->cut_outlines;
    gpi_bind_clamped(gl, GPI_UNIT_POOL, renderer->view_ids.color.name, GL_NEAREST);
    GL(ClearBufferfv)(GL_COLOR, 0, unmarked);
    GPI_TRY(gpi_cover_viewport(&renderer->device, GPI_PASS_FIND_EDGES,
                               options->cut_outlines && view->filter.plane_count ? GPI_WITH_SECTION
                                                                                 : 0));
    edges->kinds = kinds;
    return GP_OK;
}

gp_status gpi_draw_edges(gp_renderer *renderer, const gpi_pass_view *view, uint32_t features)
{
    const gpi_framebuffer *mask = &renderer->edges.mask;
    float *arguments = renderer->device.uniforms.arguments[1];
    double width = gpi_min(2 * view->line_radius, WIDEST_EDGE);
    arguments[0] = (float)width;
    arguments[1] = renderer->edges.kinds & 2 && view->filter.plane_count ? (float)(2 * width) : 0;
    arguments[2] = mask->shape.width > view->width ? 1 : 2;
    gpi_bind_clamped(&renderer->device.gl, GPI_UNIT_SCENE, mask->color.name, GL_LINEAR);
    return gpi_cover_viewport(&renderer->device, GPI_PASS_EDGES, features);
}
