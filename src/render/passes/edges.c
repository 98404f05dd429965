#include "render/passes/edges.h"

#include "render/passes/caps.h"
#include "render/passes/ties.h"

enum { WIDEST_EDGE = 8, LONGEST_STAIR = 16 }; /* pixels */
enum { EDGES = 1, CUT_OUTLINES = 2, SMOOTH = 4 };

/* Edges show through what is less opaque than this, and it has none of its own. */
#define LEAST_ALPHA 0.9

/* The list lasts as long as the picture's. */
static gp_status make_list(gp_renderer *renderer, const gpi_pass_view *view)
{
    gpi_edges *edges = &renderer->edges;
    gpi_draw_list *list = &edges->list;
    if (edges->has_list && edges->list_has_caps == view->filter.cap) return GP_OK;
    edges->has_list = false;
    gpi_draw_list_start(renderer->scene, list, GPI_PASS_IDS, &view->filter,
                        renderer->picture.origin);
    list->batches.for_edges = true;
    GPI_TRY(gpi_draw_list_add_scene(&renderer->device, renderer->scene, list));
    GPI_TRY(gpi_draw_list_upload(&renderer->device.gl, list));
    edges->has_list = true;
    edges->list_has_caps = view->filter.cap;
    return GP_OK;
}

static gp_status use_target(gpi_gl *gl, gpi_framebuffer *target, const gpi_pass_view *view,
                            gpi_gl_format color, gpi_gl_format depth)
{
    return gpi_framebuffer_use(
        gl, target, (struct gpi_framebuffer_shape){view->width, view->height, color, depth, 0});
}

/* Fills the buffer of edge_buffer.glsl. */
static gp_status draw_surfaces(gp_renderer *renderer, const gpi_pass_view *picture, bool outlines)
{
    static const GLuint nothing[4];
    static const GLboolean solid_only[] = {GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE};
    gpi_gl *gl = &renderer->device.gl;
    gpi_edges *edges = &renderer->edges;
    gpi_draw_list *list = &edges->list;
    gpi_pass_view view = *picture;
    view.min = (gp_vec2){view.min.x - 0.5, view.min.y - 0.5};
    view.max = (gp_vec2){view.max.x - 0.5, view.max.y - 0.5};
    view.compose = false;
    view.point_radius = view.line_radius = 0;
    view.filter.radius = -1;
    view.filter.blend_threshold = LEAST_ALPHA;
    view.filter.as_drawn = true;
    view.filter.cap |= outlines;
    GPI_TRY(make_list(renderer, &view));
    GPI_TRY(use_target(gl, &edges->surfaces, &view, GPI_FORMAT_WORDS, GPI_FORMAT_FLOAT_DEPTH));
    gpi_pass_view_aim(&renderer->device, &view, list);
    if (view.repeatable) edges->contacts.changes = 0;
    GPI_TRY(gpi_contacts_mark(&renderer->device, &edges->contacts, list));

    gpi_range all = {0, list->item_count};
    GL(ClearBufferuiv)(GL_COLOR, 0, nothing);
    if (picture->filter.cap || !list->has_solids) {
        GPI_TRY(gpi_draw_caps(renderer, list));
    } else {
        /* An open solid is outlined where its cap would be, since its sides may not be seen. */
        GL(ClearBufferfi)(GL_DEPTH_STENCIL, 0, 1, 0);
        GPI_TRY(gpi_mask_caps(renderer, list, all, solid_only));
        GL(ClearBufferfi)(GL_DEPTH_STENCIL, 0, 1, 0);
        GL(ColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    }
    GPI_TRY(gpi_draw_items(&renderer->device, &renderer->queue, list, all, GPI_OPAQUE));
    if (list->has_ties) GPI_TRY(gpi_draw_tied_ids(renderer, list));
    GL(ColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    return GP_OK;
}

GPI_FETCHED_LATER gp_status gpi_find_edges(gp_renderer *renderer, const gpi_pass_view *view,
                                           const gp_draw_options *options)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_edges *edges = &renderer->edges;
    float *argument = &renderer->device.uniforms.arguments[1][0];
    bool outlines = options->cut_outlines && view->filter.plane_count;
    uint32_t kinds = (options->edges ? EDGES : 0) | (outlines ? CUT_OUTLINES : 0) |
                     (options->samples != 1 ? SMOOTH : 0);
    if (edges->kinds == kinds) return GP_OK;
    edges->kinds = 0;
    GPI_TRY(draw_surfaces(renderer, view, outlines));

    GPI_TRY(use_target(gl, &edges->found, view, GPI_FORMAT_BYTES, GPI_NO_DEPTH));
    gpi_bind_clamped(gl, GPI_UNIT_POOL, edges->surfaces.color.name, GL_NEAREST);
    *argument = options->edges;
    GPI_TRY(gpi_cover_viewport(&renderer->device, GPI_PASS_FIND_EDGES,
                               GPI_WITH_EDGES | (outlines ? GPI_WITH_SECTION : 0)));

    GPI_TRY(use_target(gl, &edges->lines, view, GPI_FORMAT_BYTES, GPI_NO_DEPTH));
    gpi_bind_clamped(gl, GPI_UNIT_SCENE, edges->found.color.name, GL_NEAREST);
    *argument = kinds & SMOOTH ? LONGEST_STAIR : 0;
    GPI_TRY(gpi_cover_viewport(&renderer->device, GPI_PASS_SMOOTH_EDGES, 0));
    edges->kinds = kinds;
    return GP_OK;
}

GPI_FETCHED_LATER gp_status gpi_draw_edges(gp_renderer *renderer, const gpi_pass_view *view,
                                           uint32_t features)
{
    float *widths = renderer->device.uniforms.arguments[1];
    widths[0] = (float)gpi_min(2 * view->line_radius, WIDEST_EDGE);
    widths[1] = renderer->edges.kinds & CUT_OUTLINES ? 2 * widths[0] : 0;
    gpi_bind_clamped(&renderer->device.gl, GPI_UNIT_POOL, renderer->edges.lines.color.name,
                     GL_NEAREST);
    return gpi_cover_viewport(&renderer->device, GPI_PASS_EDGES, features);
}
