/* Section caps. For each solid that is cut, the stencil counts its faces beyond the plane, and
 * where it is left more often than entered its back faces are drawn as the cap. They have their own
 * depths, so the innermost solid wins. A last pass moves the depth of every cap to the plane. */
#include "accel/topology.h"
#include "render/renderer.h"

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

/* Queues the solid that an entry is the first part of. A list keeps an object's parts together. */
static gp_status queue_solid(gp_renderer *renderer, gpi_list *list, gpi_entry *first,
                             const gpi_entry *end, bool by_parity)
{
    gpi_queue_start(&renderer->queue, list, GPI_AS_SOLID);
    for (gpi_entry *entry = first; entry < end; entry++) {
        if (entry->placement != first->placement || entry->part->object != first->part->object)
            break;
        if (entry->solid != first->solid) continue;
        entry->capped = true;
        uint32_t sides = (entry->fills && by_parity ? 0 : GPI_RUN_NO_FRONT) |
                         (entry->fills ? 0 : GPI_RUN_NO_BACK);
        GPI_TRY(gpi_queue_add(&renderer->gl, &renderer->queue, entry, sides, 0));
        if (first->solid == GPI_SOLID_ALONE) break;
    }
    return gpi_queue_close(&renderer->gl, &renderer->queue);
}

static gp_status draw_solid(gp_renderer *renderer, gpi_pass pass, bool by_parity, bool mirrored,
                            const GLboolean colors[4])
{
    gpi_gl *gl = &renderer->gl;
    const gpi_program_key count = {.features = GPI_WITH_CAP, .pass = GPI_PASS_MASK};
    const gpi_program_key fill = {.features = GPI_WITH_CAP | GPI_WITH_SIDES, .pass = (uint8_t)pass};
    set_stencil(gl, GL_ALWAYS, 0, mirrored ? GL_DECR_WRAP : GL_INCR_WRAP,
                mirrored ? GL_INCR_WRAP : GL_DECR_WRAP, COUNT_BITS);
    GPI_TRY(gpi_queue_draw(renderer, &count));

    set_stencil(gl, GL_NOTEQUAL, by_parity ? ODD_BIT : SIGN_BIT, GL_REPLACE, GL_REPLACE,
                CAPPED_BIT);
    gpi_gl_switch(gl, GL_DEPTH_TEST, pass != GPI_PASS_MASK);
    GL(ColorMask)(colors[0], colors[1], colors[2], colors[3]);
    GPI_TRY(gpi_queue_draw(renderer, &fill));

    set_stencil(gl, GL_ALWAYS, 0, GL_ZERO, GL_ZERO, COUNT_BITS);
    GL(Disable)(GL_DEPTH_TEST);
    GL(ColorMask)(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    return gpi_queue_draw(renderer, &count);
}

static gp_status draw_solids(gp_renderer *renderer, gpi_list *list, gpi_stretch entries,
                             const GLboolean colors[4])
{
    gpi_gl *gl = &renderer->gl;
    gpi_entry *first = list->entries + entries.first, *end = first + entries.count;
    GL(Disable)(GL_DEPTH_TEST);
    GL(Enable)(GL_STENCIL_TEST);
    GL(ColorMask)(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    for (gpi_entry *entry = first; entry < end; entry++) entry->capped = false;
    for (gpi_entry *entry = first; entry < end; entry++) {
        if (!entry->solid || entry->capped || (!entry->in_view && entry->solid == GPI_SOLID_ALONE))
            continue;
        bool by_parity = gpi_solid_is_by_parity(entry->placement, entry->part);
        GPI_TRY(queue_solid(renderer, list, entry, end, by_parity));
        GPI_TRY(draw_solid(renderer, list->pass, by_parity, entry->mirrored, colors));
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

gp_status gpi_draw_caps(gp_renderer *renderer, gpi_list *list)
{
    static const GLboolean all[] = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE};
    gpi_gl *gl = &renderer->gl;
    GL(ClearBufferfi)(GL_DEPTH_STENCIL, 0, 1, 0);
    GL(Enable)(GL_DEPTH_TEST);
    if (!list->has_solids) return GP_OK;
    GPI_TRY(draw_solids(renderer, list, (gpi_stretch){0, list->entry_count}, all));
    set_stencil(gl, GL_EQUAL, CAPPED_BIT, GL_KEEP, GL_KEEP, 0);
    GL(DepthFunc)(GL_ALWAYS);
    GPI_TRY(gpi_cover_viewport(renderer, GPI_PASS_SETTLE, GPI_WITH_CAP | renderer->depth_features));
    finish(gl, all);
    return GP_OK;
}

gp_status gpi_mask_caps(gp_renderer *renderer, gpi_list *list, gpi_stretch entries,
                        const GLboolean colors[4])
{
    if (!list->has_solids) return GP_OK;
    GPI_TRY(draw_solids(renderer, list, entries, colors));
    finish(&renderer->gl, colors);
    return GP_OK;
}
