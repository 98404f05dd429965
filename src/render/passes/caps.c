#include "render/passes/caps.h"

/* Back faces count down, so that inside a solid the count is negative. */
enum { ODD_BIT = 1, SIGN_BIT = 0x40, COUNT_BITS = 0x7f, CAPPED_BIT = 0x80 };

static void set_stencil(gpi_gl *gl, GLenum test, GLuint read, GLenum front, GLenum back,
                        GLuint written)
{
    GL(StencilFuncSeparate)(GL_FRONT_AND_BACK, test, CAPPED_BIT, read);
    GL(StencilOpSeparate)(GL_FRONT, GL_KEEP, GL_KEEP, front);
    GL(StencilOpSeparate)(GL_BACK, GL_KEEP, GL_KEEP, back);
    GL(StencilMaskSeparate)(GL_FRONT_AND_BACK, written);
}

/* Queues the solid that an item is the first part of. A list keeps an object's parts together. */
static gp_status queue_solid(gp_renderer *renderer, gpi_draw_list *list, gpi_draw_item *first,
                             const gpi_draw_item *end, bool by_parity)
{
    gpi_queue_start(&renderer->queue, list, GPI_AS_SOLID);
    for (gpi_draw_item *item = first; item < end; item++) {
        if (item->placement != first->placement || item->part->object != first->part->object) break;
        if (item->solid != first->solid) continue;
        item->capped = true;
        uint32_t sides =
            (item->fills && by_parity ? 0 : GPI_RUN_NO_FRONT) | (item->fills ? 0 : GPI_RUN_NO_BACK);
        GPI_TRY(gpi_queue_add(&renderer->device.gl, &renderer->queue, item, sides, 0));
        if (first->solid == GPI_SOLID_ALONE) break;
    }
    return gpi_queue_upload_runs(&renderer->device.gl, &renderer->queue);
}

static gp_status draw_solid(gp_renderer *renderer, gpi_pass pass, bool by_parity, bool mirrored,
                            const GLboolean colors[4])
{
    gpi_gl *gl = &renderer->device.gl;
    const gpi_program_key count = {.features = GPI_WITH_CAP, .pass = GPI_PASS_MASK};
    const gpi_program_key fill = {.features = GPI_WITH_CAP | GPI_WITH_SIDES, .pass = (uint8_t)pass};
    set_stencil(gl, GL_ALWAYS, 0, mirrored ? GL_DECR_WRAP : GL_INCR_WRAP,
                mirrored ? GL_INCR_WRAP : GL_DECR_WRAP, COUNT_BITS);
    GPI_TRY(gpi_queue_draw(&renderer->device, &renderer->queue, &count));

    set_stencil(gl, GL_NOTEQUAL, by_parity ? ODD_BIT : SIGN_BIT, GL_REPLACE, GL_REPLACE,
                CAPPED_BIT);
    gpi_gl_switch(gl, GL_DEPTH_TEST, pass != GPI_PASS_MASK);
    GL(ColorMask)(colors[0], colors[1], colors[2], colors[3]);
    GPI_TRY(gpi_queue_draw(&renderer->device, &renderer->queue, &fill));

    set_stencil(gl, GL_ALWAYS, 0, GL_ZERO, GL_ZERO, COUNT_BITS);
    GL(Disable)(GL_DEPTH_TEST);
    GL(ColorMask)(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    return gpi_queue_draw(&renderer->device, &renderer->queue, &count);
}

static gp_status draw_solids(gp_renderer *renderer, gpi_draw_list *list, gpi_range items,
                             const GLboolean colors[4])
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_draw_item *first = list->items + items.first, *end = first + items.count;
    GL(Disable)(GL_DEPTH_TEST);
    GL(Enable)(GL_STENCIL_TEST);
    GL(ColorMask)(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    for (gpi_draw_item *item = first; item < end; item++) item->capped = false;
    for (gpi_draw_item *item = first; item < end; item++) {
        if (!item->solid || item->capped || (!item->in_view && item->solid == GPI_SOLID_ALONE))
            continue;
        bool by_parity = gpi_solid_is_by_parity(item->part);
        GPI_TRY(queue_solid(renderer, list, item, end, by_parity));
        GPI_TRY(draw_solid(renderer, list->pass, by_parity, item->mirrored, colors));
    }
    GL(Enable)(GL_DEPTH_TEST);
    return GP_OK;
}

static void finish(gpi_gl *gl, const GLboolean colors[4])
{
    GL(Disable)(GL_STENCIL_TEST);
    GL(StencilMaskSeparate)(GL_FRONT_AND_BACK, UINT8_MAX);
    GL(DepthFunc)(GL_LEQUAL);
    GL(ColorMask)(colors[0], colors[1], colors[2], colors[3]);
}

gp_status gpi_draw_solid_caps(gp_renderer *renderer, gpi_draw_list *list)
{
    static const GLboolean all[] = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE};
    gpi_gl *gl = &renderer->device.gl;

    GPI_TRY(draw_solids(renderer, list, (gpi_range){0, list->item_count}, all));
    set_stencil(gl, GL_EQUAL, CAPPED_BIT, GL_KEEP, GL_KEEP, 0);
    GL(DepthFunc)(GL_ALWAYS);
    GPI_TRY(gpi_cover_viewport(&renderer->device, GPI_PASS_SETTLE,
                               GPI_WITH_CAP | renderer->device.view_features));
    finish(gl, all);
    return GP_OK;
}

gp_status gpi_mask_caps(gp_renderer *renderer, gpi_draw_list *list, gpi_range items,
                        const GLboolean colors[4])
{
    if (!list->has_solids) return GP_OK;
    GPI_TRY(draw_solids(renderer, list, items, colors));
    finish(&renderer->device.gl, colors);
    return GP_OK;
}
