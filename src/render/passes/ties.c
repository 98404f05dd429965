#include "render/passes/ties.h"

void gpi_set_tie_step(gpi_device *device, gpi_tie_step step)
{
    device->uniforms.tie_step = step;
    gpi_send_uniforms(device);
}

static gp_status draw_step(gp_renderer *renderer, const gpi_program_key *instead, gpi_tie_step step)
{
    gpi_gl *gl = &renderer->device.gl;
    GL(DepthMask)(step == GPI_TIE_FAR_ENDS || step == GPI_TIE_UNDERLAY);
    gpi_set_tie_step(&renderer->device, step);
    GPI_TRY(gpi_queue_draw(&renderer->device, &renderer->queue, instead));
    GL(DepthMask)(GL_TRUE);
    return GP_OK;
}

static gp_status draw_twice(gp_renderer *renderer, const gpi_program_key *instead,
                            gpi_tie_step first, gpi_tie_step second)
{
    GPI_TRY(draw_step(renderer, instead, first));
    return draw_step(renderer, instead, second);
}

gp_status gpi_draw_tied_ids(gp_renderer *renderer, gpi_draw_list *list)
{
    GPI_TRY(gpi_queue_ties(&renderer->device.gl, &renderer->queue, list));
    return draw_twice(renderer, NULL, GPI_TIE_FAR_ENDS, GPI_TIE_IDS);
}

/* The winners are found at the centres of pixels, but the picture has a depth for each sample. So
 * the ranges are first laid a little behind their place, which fills the samples that the winner
 * does not cover, and then each is drawn in its place where it is not beaten. */
gp_status gpi_draw_ties(gp_renderer *renderer)
{
    static const GLuint nobody[4];
    static const gpi_program_key winners = {.features = GPI_WITH_TIES, .pass = GPI_PASS_IDS};
    gpi_gl *gl = &renderer->device.gl;
    struct gpi_framebuffer_shape shape = renderer->scene_target.shape;
    GPI_TRY(gpi_queue_ties(gl, &renderer->queue, &renderer->picture));
    gpi_bind_texture(gl, GPI_UNIT_WINNERS, 0, 0);
    GPI_TRY(gpi_framebuffer_use(gl, &renderer->winners,
                                (struct gpi_framebuffer_shape){shape.width, shape.height,
                                                               GPI_FORMAT_WORDS,
                                                               GPI_FORMAT_FLOAT_DEPTH, 0}));
    GL(ClearBufferuiv)(GL_COLOR, 0, nobody);
    GL(ClearBufferfi)(GL_DEPTH_STENCIL, 0, 1, 0);
    GPI_TRY(draw_twice(renderer, &winners, GPI_TIE_FAR_ENDS, GPI_TIE_WINNERS));
    GPI_TRY(gpi_framebuffer_use(gl, &renderer->scene_target, shape));
    gpi_bind_clamped(gl, GPI_UNIT_WINNERS, renderer->winners.color.name, GL_NEAREST);
    if (shape.samples > 1) return draw_twice(renderer, NULL, GPI_TIE_UNDERLAY, GPI_TIE_TEST);

    /* With one sample the winner covers all, and the underlay needs no colour. */
    const gpi_program_key depths = {
        .features = GPI_WITH_TIES | (renderer->device.view_features & GPI_WITH_LOG_DEPTH),
        .pass = GPI_PASS_MASK};
    GL(ColorMask)(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    GPI_TRY(draw_step(renderer, &depths, GPI_TIE_UNDERLAY));
    GL(ColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    return draw_step(renderer, NULL, GPI_TIE_TEST);
}
