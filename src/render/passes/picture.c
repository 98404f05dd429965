/* The passes of a picture. */
#include "render/draw/lights.h"
#include "render/id/id_pass.h"
#include "render/passes/caps.h"
#include "render/passes/edges.h"
#include "render/passes/ground_shadow.h"
#include "render/passes/highlight.h"
#include "render/passes/overlay.h"
#include "render/passes/ties.h"

enum { DRAWN_BIT = 0x80 }; /* of the stencil, which caps set too */

static const float transparent[4];

/* The table is measured from where the eye was when it was made. That may lag by what costs a
 * hundredth of a pixel at the nearest depth. */
static bool is_near_origin(const gp_renderer *renderer, const gpi_pass_view *view)
{
    const gp_camera *camera = view->filter.view.camera;
    double lag = gpi_largest(gpi_sub(camera->eye, renderer->picture.origin));
    if (view->repeatable) return lag == 0;
    return lag * 1e-5 * camera->fy <=
           (camera->orthographic ? 1 : renderer->device.uniforms.nearest);
}

static gp_status aim_at_scene(gp_renderer *renderer, const gpi_pass_view *view,
                              const gp_draw_options *options)
{
    gpi_draw_list *list = &renderer->picture;
    const gpi_hit_filter *filter = &view->filter;
    renderer->device.uniforms.light_limit =
        options->physical_lights ? 3e38F : (float)GPI_LIGHT_LIMIT;
    renderer->device.uniforms.z_up = options->z_up;
    if (view->repeatable) renderer->picture_contacts.changes = 0;
    if (renderer->has_picture && renderer->picture_is_physical == options->physical_lights &&
        renderer->picture_revision == renderer->scene->revision &&
        renderer->picture_has_hidden == filter->options->include_hidden) {
        gpi_pass_view_aim(&renderer->device, view, list);
        if (is_near_origin(renderer, view)) return GP_OK;
    }
    renderer->has_picture = renderer->edges.has_list = false;
    renderer->shading.samples = 0;
    gpi_draw_list_start(renderer->scene, list, GPI_PASS_SHADE, filter, filter->view.origin);
    list->batches.has_lights = gpi_scene_has_lights(renderer->scene);
    GPI_TRY(gpi_draw_list_add_scene(&renderer->device, renderer->scene, list));
    GPI_TRY(gpi_lights_add(&renderer->device.gl, renderer->scene, list, options->physical_lights));
    GPI_TRY(gpi_draw_list_upload(&renderer->device.gl, list));
    renderer->has_picture = true;
    renderer->picture_is_physical = options->physical_lights;
    renderer->picture_revision = renderer->scene->revision;
    renderer->picture_has_hidden = filter->options->include_hidden;
    gpi_pass_view_aim(&renderer->device, view, list);
    return GP_OK;
}

/* Copies a multisampled target into textures, and binds the scene's again. */
static gp_status resolve(gp_renderer *renderer, const gpi_framebuffer *source,
                         gpi_framebuffer *target, gpi_gl_format depth, GLbitfield what)
{
    gpi_gl *gl = &renderer->device.gl;
    struct gpi_framebuffer_shape shape = source->shape;
    GLint width = (GLint)shape.width, height = (GLint)shape.height, fine = renderer->supersampled;
    shape.width >>= fine;
    shape.height >>= fine;
    shape.samples = 0;
    shape.depth = depth;
    GPI_TRY(gpi_framebuffer_use(gl, target, shape));
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, source->framebuffer.name);
    GL(BlitFramebuffer)
    (0, 0, width, height, 0, 0, width >> fine, height >> fine, what,
     fine && what == GL_COLOR_BUFFER_BIT ? GL_LINEAR : GL_NEAREST);
    return gpi_framebuffer_use(gl, &renderer->scene_target, renderer->scene_target.shape);
}

static gp_status make_backdrop(gp_renderer *renderer, gpi_gl_format depth)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_framebuffer *backdrop = &renderer->resolved;
    GPI_TRY(resolve(renderer, &renderer->scene_target, backdrop, depth, GL_COLOR_BUFFER_BIT));
    gpi_edit_texture(gl, backdrop->color.name);
    GL(GenerateMipmap)(GL_TEXTURE_2D);
    gp_status status = GP_OK;
    if (!backdrop->has_mipmaps)
        status = gpi_gl_object_charge(gl, &backdrop->color, backdrop->color.size / 3);
    backdrop->has_mipmaps = true;
    if (status != GP_OK) gpi_framebuffer_delete(gl, backdrop);
    gpi_bind_clamped(gl, GPI_UNIT_SCENE, backdrop->color.name, GL_LINEAR_MIPMAP_LINEAR);
    return status;
}

/* Marks each pixel that is drawn from now on, or else draws only where none is marked. */
static void use_drawn_bit(gpi_gl *gl, bool marks)
{
    GL(Enable)(GL_STENCIL_TEST);
    GL(StencilFuncSeparate)
    (GL_FRONT_AND_BACK, marks ? GL_ALWAYS : GL_NOTEQUAL, DRAWN_BIT, DRAWN_BIT);
    GL(StencilOpSeparate)(GL_FRONT_AND_BACK, GL_KEEP, GL_KEEP, marks ? GL_REPLACE : GL_KEEP);
}

static gp_status shade(gp_renderer *renderer, const gpi_pass_view *view, gpi_gl_format depth,
                       bool has_shadow)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_draw_list *list = &renderer->picture;
    gpi_range all = {0, list->item_count};
    GPI_TRY(gpi_contacts_mark(&renderer->device, &renderer->picture_contacts, list));
    GL(ClearBufferfv)(GL_COLOR, 0, transparent);
    if (has_shadow) GPI_TRY(gpi_draw_ground_shadow(renderer, view));
    GPI_TRY(gpi_draw_caps(renderer, list));
    if (view->compose) use_drawn_bit(gl, true);
    GPI_TRY(gpi_draw_items(&renderer->device, &renderer->queue, list, all, GPI_OPAQUE));
    if (list->has_ties) GPI_TRY(gpi_draw_ties(renderer));
    if (list->batches.features & GPI_WITH_TRANSMISSION) {
        GPI_TRY(make_backdrop(renderer, depth));
        GPI_TRY(gpi_draw_items(&renderer->device, &renderer->queue, list, all, GPI_GLASS));
    }
    GL(Disable)(GL_STENCIL_TEST);
    GL(DepthMask)(GL_FALSE);
    GL(Enable)(GL_BLEND);
    if (list->batches.features & GPI_WITH_SIDES)
        GPI_TRY(gpi_draw_items(&renderer->device, &renderer->queue, list, all, GPI_BLENDED));
    GL(Disable)(GL_BLEND);
    return resolve(renderer, &renderer->scene_target, &renderer->resolved, depth,
                   GL_COLOR_BUFFER_BIT);
}

static bool is_same_shading(const gpi_shading *a, const gpi_shading *b)
{
    return a->samples == b->samples && a->z_up == b->z_up && a->ground_shadow == b->ground_shadow &&
           a->point_radius == b->point_radius && a->line_radius == b->line_radius &&
           memcmp(a->background, b->background, sizeof a->background) == 0 &&
           memcmp(a->camera, b->camera, sizeof a->camera) == 0;
}

/* The section cuts once for all the samples of a pixel, which would leave the cut jagged and let
 * the faces under a cap show through. It is drawn twice as large instead, with one sample, as is
 * all on a device that cannot multisample its format. */
static uint32_t choose_samples(gp_renderer *renderer, gpi_pass_view *view, uint32_t asked)
{
    gpi_gl *gl = &renderer->device.gl;
    uint64_t offered = gpi_gl_sample_counts(gl, renderer->environment.atlas.shape.color) &
                       gpi_gl_sample_counts(gl, GPI_FORMAT_DEPTH) &
                       gpi_gl_sample_counts(gl, GPI_FORMAT_BYTES);
    uint32_t wanted = asked ? asked : 4, samples = 1, half = gl->target_size / 2;
    for (uint32_t count = 2; count <= 64 && samples < wanted; count++)
        if (offered >> (count - 1) & 1) samples = count;
    renderer->supersampled = (view->filter.plane_count || samples == 1) && wanted > 1 &&
                             view->width <= half && view->height <= half;
    view->width <<= renderer->supersampled;
    view->height <<= renderer->supersampled;
    return renderer->supersampled ? 1 : samples;
}

/* Fills the resolved target, and the mask where `highlighted`. */
static gp_status draw_scene(gp_renderer *renderer, const gpi_pass_view *whole,
                            const gp_draw_options *options, bool *highlighted)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_draw_list *list = &renderer->picture;
    gpi_pass_view sampled = *whole, *view = &sampled;

    bool reuses = options->reuse_shading && !view->compose && renderer->environment.is_fresh;
    bool has_shadow = options->ground_shadow && !view->compose;
    if (has_shadow) GPI_TRY(gpi_find_ground_shadow(renderer, view, options->z_up));
    GPI_TRY(gpi_environment_use(&renderer->device, &renderer->environment));
    uint32_t samples = choose_samples(renderer, view, options->samples);
    GPI_TRY(aim_at_scene(renderer, view, options));
    struct gpi_framebuffer_shape shape = {view->width, view->height,
                                          renderer->environment.atlas.shape.color, GPI_FORMAT_DEPTH,
                                          samples};
    if (memcmp(&shape, &renderer->scene_target.shape, sizeof shape) != 0)
        gpi_framebuffer_delete(gl, &renderer->mask_target);
    GPI_TRY(gpi_framebuffer_use(gl, &renderer->scene_target, shape));
    gpi_gl_format depth = view->compose ? GPI_FORMAT_DEPTH : GPI_NO_DEPTH;
    gpi_shading shading = {.samples = (uint8_t)(samples << 2 * renderer->supersampled),
                           .z_up = options->z_up,
                           .ground_shadow = has_shadow,
                           .point_radius = (float)view->point_radius,
                           .line_radius = (float)view->line_radius};
    memcpy(shading.camera, view->filter.view.camera, sizeof shading.camera);
    memcpy(shading.background, renderer->device.uniforms.background, sizeof shading.background);
    if (!reuses || !is_same_shading(&shading, &renderer->shading)) {
        renderer->shading.samples = 0;
        renderer->edges.kinds = 0;
        GPI_TRY(shade(renderer, view, depth, has_shadow));
        if (!view->compose) renderer->shading = shading;
    }
    GL(Enable)(GL_DEPTH_TEST);
    GL(DepthMask)(GL_FALSE);
    if (list->has_ties)
        gpi_bind_clamped(gl, GPI_UNIT_WINNERS, renderer->winners.color.name, GL_NEAREST);
    GPI_TRY(gpi_mask_highlights(renderer, view, highlighted));
    if (*highlighted)
        GPI_TRY(resolve(renderer, &renderer->mask_target, &renderer->mask, GPI_NO_DEPTH,
                        GL_COLOR_BUFFER_BIT));
    GL(DepthMask)(GL_TRUE);
    if (!view->compose) return GP_OK;

    /* The host gets one depth for a pixel: the opaque one, else that of the nearest blend. */
    if (list->batches.features & GPI_WITH_SIDES) {
        gpi_bind_clamped(gl, GPI_UNIT_SCENE, renderer->resolved.color.name, GL_NEAREST);
        gpi_set_tie_step(&renderer->device, GPI_TIE_TEST);
        use_drawn_bit(gl, false);
        GPI_TRY(gpi_draw_items(&renderer->device, &renderer->queue, list,
                               (gpi_range){0, list->item_count}, GPI_BLENDED));
        GL(Disable)(GL_STENCIL_TEST);
    }
    return resolve(renderer, &renderer->scene_target, &renderer->resolved, depth,
                   GL_DEPTH_BUFFER_BIT);
}

/* Binds the framebuffer, and tells the shaders whether it encodes sRGB by itself. */
static gp_status use_destination(gp_renderer *renderer, const gpi_pass_view *view,
                                 const gp_draw_options *options)
{
    gpi_gl *gl = &renderer->device.gl;
    bool encodes = false;
    GL(BindFramebuffer)(GL_FRAMEBUFFER, options->framebuffer);
    GL(Viewport)(options->x, options->y, (GLsizei)view->width, (GLsizei)view->height);
    GPI_TRY(gpi_gl_check_destination(gl, options->framebuffer, &encodes));
    GPI_NATIVELY(gpi_optional_state_mask_others(&renderer->host.optional));
    renderer->device.uniforms.arguments[0][0] = encodes;
    return GP_OK;
}

static gp_status draw(gp_renderer *renderer, gpi_pass_view *view, const gp_draw_options *options)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_uniforms *uniforms = &renderer->device.uniforms;
    uint32_t features = view->compose ? GPI_WITH_COMPOSE : 0;
    bool highlighted = false, shows_ids = options->show != GP_SHOW_PICTURE;
    double alpha = gpi_clamp(options->background[3], 0, 1);
    for (int i = 0; i < 4; i++)
        uniforms->background[i] =
            view->compose ? 0 : (float)(i < 3 ? options->background[i] * alpha : alpha);
    gl->draw_calls = gl->elements = 0;
    GPI_TRY(shows_ids ? gpi_draw_view_ids(renderer, view)
                      : draw_scene(renderer, view, options, &highlighted));
    bool has_edges =
        !shows_ids && (options->edges || (options->cut_outlines && view->filter.plane_count));
    if (has_edges) GPI_TRY(gpi_find_edges(renderer, view, options));
    GPI_TRY(use_destination(renderer, view, options));
    gpi_gl_switch(gl, GL_DEPTH_TEST, view->compose && !shows_ids);
    gpi_gl_switch(gl, GL_BLEND, view->compose);
    if (shows_ids) {
        uniforms->arguments[0][1] = options->show == GP_SHOW_ELEMENT_IDS;
        gpi_bind_clamped(gl, GPI_UNIT_POOL, renderer->view_ids.color.name, GL_NEAREST);
    } else {
        uniforms->arguments[0][1] = (float)exp2(gpi_clamp(options->exposure, -60, 60));
        uniforms->arguments[0][2] = options->tone_mapping == GP_TONE_NEUTRAL;
        gpi_bind_clamped(gl, GPI_UNIT_SCENE, renderer->resolved.color.name, GL_NEAREST);
        gpi_bind_clamped(gl, GPI_UNIT_MATERIAL, renderer->resolved.depth.name, GL_NEAREST);
    }
    GPI_TRY(gpi_cover_viewport(&renderer->device, shows_ids ? GPI_PASS_SHOW_IDS : GPI_PASS_PRESENT,
                               features));
    GL(Enable)(GL_BLEND);
    GL(DepthMask)(GL_FALSE);
    if (has_edges) GPI_TRY(gpi_draw_edges(renderer, view, features));
    if (highlighted) GPI_TRY(gpi_draw_highlights(renderer, features));
    GL(Disable)(GL_DEPTH_TEST);
    return gpi_draw_overlays(renderer, view, options->overlays, options->overlay_count);
}

static gp_status check_options(const gp_draw_options *options, const gp_camera *camera,
                               gp_error *error)
{
    const double *color = options->background;
    const char *fault = NULL;
    if (!isfinite(color[0] + color[1] + color[2] + color[3] + options->exposure))
        fault = "the background and the exposure must be finite";
    else if (!(options->point_size >= 0 && options->line_width >= 0) ||
             !isfinite(options->point_size + options->line_width))
        fault = "point_size and line_width must be finite and not negative";
    else if ((uint32_t)options->tone_mapping > GP_TONE_NONE ||
             (uint32_t)options->show > GP_SHOW_ELEMENT_IDS)
        fault = "tone_mapping or show is out of range";
    else if (options->overlay_count && !options->overlays) fault = "no overlays were given";
    else if (options->compose && !camera->orthographic && camera->near_plane == 0)
        fault = "to compose, the camera needs the host's near plane";
    return fault ? GPI_FAIL_ARGUMENT(error, "%s", fault) : GP_OK;
}

static gp_status read_pixels(gp_renderer *renderer, gpi_pass_view *view, gp_draw_options *options,
                             uint8_t *rgba)
{
    gpi_gl *gl = &renderer->device.gl;
    GPI_TRY(gpi_framebuffer_use(gl, &renderer->pixels,
                                (struct gpi_framebuffer_shape){view->width, view->height,
                                                               GPI_FORMAT_BYTES, GPI_NO_DEPTH, 1}));
    options->framebuffer = renderer->pixels.framebuffer.name;
    options->x = options->y = 0;
    GPI_TRY(draw(renderer, view, options));
    GL(ReadPixels)
    (0, 0, (GLsizei)view->width, (GLsizei)view->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    size_t row = (size_t)view->width * 4, size = row * view->height;
    for (uint8_t *top = rgba, *bottom = rgba + size - row; top < bottom; top += row, bottom -= row)
        for (size_t i = 0; i < row; i++) {
            uint8_t kept = top[i];
            top[i] = bottom[i];
            bottom[i] = kept;
        }
    for (uint8_t *pixel = rgba; pixel < rgba + size; pixel += 4)
        for (int i = 0, alpha = pixel[3]; i < 3 && alpha && alpha < 255; i++)
            pixel[i] = (uint8_t)(pixel[i] < alpha ? (pixel[i] * 255 + alpha / 2) / alpha : 255);
    return GP_OK;
}

/* Into `rgba`, or else the options' framebuffer. */
static gp_status render(gp_renderer *renderer, const gp_camera *camera,
                        const gp_draw_options *given, uint8_t *rgba, gp_error *error)
{
    gp_draw_options options = given ? *given : (gp_draw_options){0};
    gp_pick_options seen = {.purpose = GP_PURPOSE_SEE, .include_hidden = options.include_hidden};
    gpi_pass_view view;
    options.compose &= !rgba;
    GPI_TRY(gpi_renderer_start_view(&view, renderer, camera, &seen, error));
    GPI_TRY(check_options(&options, camera, error));
    GPI_TRY(gpi_scene_check_piles(renderer->scene, error));
    if (rgba && (view.width != camera->width || view.height != camera->height))
        return GPI_FAIL_ARGUMENT(error,
                                 "to draw into memory, the camera needs a size in whole pixels");
    gpi_pass_view_set_sizes(&view, options.point_size, options.line_width);
    view.compose = options.compose;
    view.repeatable = rgba;
    gp_status status = gpi_renderer_enter(renderer, error);
    if (status == GP_OK)
        status =
            rgba ? read_pixels(renderer, &view, &options, rgba) : draw(renderer, &view, &options);
    return gpi_renderer_leave(renderer, status);
}

gp_status gp_renderer_draw(gp_renderer *renderer, const gp_camera *camera,
                           const gp_draw_options *options, gp_error *error)
{
    return render(renderer, camera, options, NULL, error);
}

gp_status gp_renderer_draw_pixels(gp_renderer *renderer, const gp_camera *camera,
                                  const gp_draw_options *options, uint8_t *rgba, gp_error *error)
{
    if (!rgba) return GPI_FAIL_ARGUMENT(error, "no pixels were given to fill");
    return render(renderer, camera, options, rgba, error);
}
