#include "render/passes/caps.h"

#include "scene/solids.h"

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

typedef struct solid {
    gp_box box; /* from the list's origin */
    bool by_parity, is_layered, mirrored;
} solid;

/* Queues the solid that an item is the first part of, and finds its box. A list keeps an object's
 * parts together. */
static gp_status queue_solid(gp_renderer *renderer, gpi_draw_list *list, gpi_draw_item *first,
                             const gpi_draw_item *end, solid *whole)
{
    gpi_queue_start(&renderer->queue, list, GPI_AS_SOLID);
    for (gpi_draw_item *item = first; item < end; item++) {
        if (item->placement != first->placement || item->part->object != first->part->object) break;
        if (item->solid != first->solid) continue;
        item->capped = true;
        whole->box = gpi_box_with(gpi_box_with(whole->box, gpi_sub(item->center, item->half)),
                                  gpi_add(item->center, item->half));
        uint32_t sides = (item->fills && whole->by_parity ? 0 : GPI_RUN_NO_FRONT) |
                         (item->fills ? 0 : GPI_RUN_NO_BACK);
        GPI_TRY(gpi_queue_add(&renderer->device.gl, &renderer->queue, item, sides, 0));
        if (first->solid == GPI_SOLID_ALONE) break;
    }
    return gpi_queue_upload_runs(&renderer->device.gl, &renderer->queue);
}

static gp_vec3 vector_of(const float *numbers)
{
    return (gp_vec3){numbers[0], numbers[1], numbers[2]};
}

/* A point that is measured from the eye, in clip space but for its z, with w in its place. */
static gp_vec3 project(const gpi_uniforms *view, gp_vec3 point)
{
    const double coordinates[] = {point.x, point.y, point.z, 1};
    gp_vec3 sum = {0, 0, 0};
    for (int i = 0; i < 4; i++)
        sum = gpi_add_scaled(sum, (gp_vec3){view->clip[i][0], view->clip[i][1], view->clip[i][3]},
                             coordinates[i]);
    return sum;
}

/* Where the planes cut a box, in normalised device coordinates. False if that reaches the eye. */
static bool bound_cut(const gpi_uniforms *view, gp_box box, gp_box *bounds)
{
    gp_vec3 corners[8], center = gpi_sub(gpi_box_center(box), vector_of(view->eye));
    double slack = 1e-5 * (gpi_largest(center) + gpi_largest(gpi_box_half(box)));
    gp_vec3 half = gpi_add(gpi_box_half(box), (gp_vec3){slack, slack, slack});
    for (int i = 0; i < 8; i++)
        corners[i] = gpi_add(center, (gp_vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                                               i & 4 ? half.z : -half.z});
    *bounds = gpi_box_empty();
    for (uint32_t number = 0; number < view->plane_count; number++) {
        gp_plane plane = {vector_of(view->planes[number]), view->planes[number][3]};
        for (int edge = 0; edge < 24; edge++) {
            gp_vec3 from = corners[edge / 3], to = corners[edge / 3 ^ 1 << edge % 3];
            double above = gpi_plane_at(plane, from), below = gpi_plane_at(plane, to);
            if (above < 0 || below >= 0) continue;
            gp_vec3 clip =
                project(view, gpi_add_scaled(from, gpi_sub(to, from), above / (above - below)));
            if (!(clip.z > 0)) return false;
            *bounds = gpi_box_with(*bounds, gpi_scale(clip, 1 / clip.z));
        }
    }
    return true;
}

/* Narrows the drawing to the pixels that a solid's cap may have. False if there are none. A pass
 * over one pixel lacks the parts that are not under it, and so the box. */
static bool scissor_to_cap(gpi_device *device, gp_box box)
{
    gpi_gl *gl = &device->gl;
    const GLint *viewport = device->viewport;
    gp_box cut;
    bool narrows = viewport[0] == 0 && viewport[2] > 1 && bound_cut(&device->uniforms, box, &cut);
    gpi_gl_switch(gl, GL_SCISSOR_TEST, narrows);
    if (!narrows) return true;
    const double ends[] = {cut.min.x, cut.min.y, cut.max.x, cut.max.y};
    GLint sides[4];
    for (int i = 0; i < 4; i++) {
        GLint size = viewport[2 + i % 2];
        sides[i] = (GLint)gpi_clamp((ends[i] + 1) / 2 * size + (i < 2 ? -1 : 2), 0, size);
    }
    if (sides[2] <= sides[0] || sides[3] <= sides[1]) return false;
    GL(Scissor)(sides[0], sides[1], sides[2] - sides[0], sides[3] - sides[1]);
    return true;
}

/* The stencil's count would wrap inside 65 shells. This counts in half floats, and leaves the
 * stencil as one shell would. GP_ERROR_DEVICE where the device cannot draw into them. */
static gp_status count_by_blending(gp_renderer *renderer)
{
    static const float none[4];
    static const gpi_program_key count = {.features = GPI_WITH_CAP, .pass = GPI_PASS_COUNT_FACES};
    gpi_device *device = &renderer->device;
    gpi_gl *gl = &device->gl;
    const GLint *viewport = device->viewport;
    GLuint target = gl->target;
    /* It only grows, since passes of several sizes take turns. */
    struct gpi_framebuffer_shape shape = renderer->face_counts.shape;
    shape.width = (uint32_t)gpi_max(shape.width, viewport[0] ? 1 : viewport[2]);
    shape.height = (uint32_t)gpi_max(shape.height, viewport[0] ? 1 : viewport[3]);
    shape.color = GPI_FORMAT_HALF;
    gpi_bind_texture(gl, GPI_UNIT_SCENE, 0, 0);
    gp_status status = gpi_framebuffer_use(gl, &renderer->face_counts, shape);
    GL(Viewport)(viewport[0], viewport[1], viewport[2], viewport[3]);
    if (status == GP_OK) {
        GL(ColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        GL(ClearBufferfv)(GL_COLOR, 0, none);
        GL(Enable)(GL_BLEND);
        status = gpi_queue_draw(device, &renderer->queue, &count);
        GL(Disable)(GL_BLEND);
        GL(ColorMask)(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    }
    GL(BindFramebuffer)(GL_FRAMEBUFFER, gl->target = target);
    GPI_TRY(status);
    gpi_bind_clamped(gl, GPI_UNIT_SCENE, renderer->face_counts.color.name, GL_NEAREST);
    set_stencil(gl, GL_ALWAYS, 0, GL_DECR_WRAP, GL_DECR_WRAP, COUNT_BITS);
    return gpi_cover_viewport(device, GPI_PASS_MARK_INSIDE, 0);
}

static gp_status draw_solid(gp_renderer *renderer, gpi_pass pass, const solid *whole,
                            const GLboolean colors[4])
{
    gpi_gl *gl = &renderer->device.gl;
    const gpi_program_key count = {.features = GPI_WITH_CAP, .pass = GPI_PASS_MASK};
    const gpi_program_key fill = {.features = GPI_WITH_CAP | GPI_WITH_SIDES, .pass = (uint8_t)pass};
    gp_status status = whole->is_layered ? count_by_blending(renderer) : GP_OK;
    if (!whole->is_layered || status == GP_ERROR_DEVICE) {
        set_stencil(gl, GL_ALWAYS, 0, whole->mirrored ? GL_DECR_WRAP : GL_INCR_WRAP,
                    whole->mirrored ? GL_INCR_WRAP : GL_DECR_WRAP, COUNT_BITS);
        status = gpi_queue_draw(&renderer->device, &renderer->queue, &count);
    }
    GPI_TRY(status);

    set_stencil(gl, GL_NOTEQUAL, whole->by_parity ? ODD_BIT : SIGN_BIT, GL_REPLACE, GL_REPLACE,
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
        solid whole = {gpi_box_empty(), gpi_solid_is_by_parity(item->part),
                       gpi_geometry_is_layered(item->part->geometry, gpi_part_mesh(item->part)),
                       item->mirrored};
        GPI_TRY(queue_solid(renderer, list, item, end, &whole));
        if (scissor_to_cap(&renderer->device, whole.box))
            GPI_TRY(draw_solid(renderer, list->pass, &whole, colors));
    }
    GL(Disable)(GL_SCISSOR_TEST);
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
