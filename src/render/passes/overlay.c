#include "render/passes/overlay.h"

/* Cuts an overlay to the view and its surroundings, in pixels. False when nothing is left. */
static bool place(const gpi_pass_view *view, const gp_overlay *overlay, gpi_texel *pixels)
{
    const gpi_view_space *frame = &view->filter.view;
    gp_vec3 ends[] = {overlay->from, overlay->to};
    gpi_span kept = {0, 1};
    if (!overlay->in_pixels) {
        double margin = overlay->width + 2;
        gpi_frustum frustum =
            gpi_view_frustum(frame, (gp_vec2){-margin, -margin},
                             (gp_vec2){view->max.x + margin, view->max.y + margin});
        for (int i = 0; i < 2; i++) ends[i] = gpi_sub(ends[i], frame->origin);
        for (int i = 0; i < 4; i++)
            gpi_span_cut(&kept, gpi_plane_at(frustum.sides[i], ends[0]),
                         gpi_plane_at(frustum.sides[i], ends[1]));
    }
    for (int i = 0; i < 2; i++) {
        gp_vec3 end = gpi_add_scaled(ends[0], gpi_sub(ends[1], ends[0]), i ? kept.to : kept.from);
        gp_vec2 pixel =
            overlay->in_pixels
                ? (gp_vec2){end.x, end.y}
                : gpi_view_space_pixel(frame->camera, gpi_affine_vector(&frame->axes, end));
        if (!(fabs(pixel.x) + fabs(pixel.y) < 1e9)) return false;
        pixels->numbers[2 * i] = (float)pixel.x;
        pixels->numbers[2 * i + 1] = (float)pixel.y;
    }
    return kept.from <= kept.to;
}

static bool look_alike(const gp_overlay *a, const gp_overlay *b)
{
    return a->width == b->width && memcmp(a->color, b->color, sizeof a->color) == 0;
}

gp_status gpi_draw_overlays(gp_renderer *renderer, const gpi_pass_view *view,
                            const gp_overlay *overlays, size_t count)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_queue *queue = &renderer->queue;
    float(*arguments)[4] = renderer->device.uniforms.arguments;
    if (count && !GPI_RESERVE(gl->memory, queue->staged, count)) return gpi_fail_memory(gl->error);
    for (size_t next = 0; next < count;) {
        const gp_overlay *first = &overlays[next];
        size_t placed = 0;
        do placed += place(view, &overlays[next++], &queue->staged[placed]);
        while (next < count && look_alike(first, &overlays[next]));
        if (!placed || !(first->width >= 0)) continue;
        arguments[0][1] = first->width == 0 ? 0.5F : (float)(first->width / 2);
        for (int i = 0; i < 4; i++) arguments[1][i] = (float)gpi_clamp(first->color[i], 0, 1);
        GPI_TRY(gpi_queue_upload(gl, queue, placed));
        GPI_TRY(gpi_use_pass(&renderer->device, GPI_PASS_OVERLAY, 0));
        gpi_queue_seek(gl, queue, 0);
        GL(DrawArraysInstanced)(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)placed);
        gl->draw_calls++;
    }
    return GP_OK;
}
