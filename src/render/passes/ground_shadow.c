#include "render/passes/ground_shadow.h"

#include "render/id/id_pass.h"

enum { SIDE = 128 };

/* The ground's two axes, and up, in the order of a camera that looks up at it. */
static const gp_vec3 ground_axes[2][3] = {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                                          {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}};

/* `reach` is how far the shadow spreads from what casts it. */
static gp_status draw_from_below(gp_renderer *renderer, double reach)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_ground *ground = &renderer->ground;
    const gp_vec3 *axes = ground_axes[ground->z_up];
    double scale = SIDE / ground->side;
    gp_camera camera = {.eye = gpi_add_scaled(ground->center, axes[2], -reach),
                        .right = axes[0],
                        .up = axes[1],
                        .forward = axes[2],
                        .width = SIDE,
                        .height = SIDE,
                        .fx = scale,
                        .fy = scale,
                        .cx = SIDE / 2.0,
                        .cy = SIDE / 2.0,
                        .orthographic = true};
    gp_pick_options casters = {.purpose = GP_PURPOSE_SEE,
                               .include_hidden = ground->has_hidden,
                               .back_faces = true,
                               .radius = -1,
                               .blend_threshold = 0.5};
    gpi_pass_view view;
    GPI_TRY(gpi_renderer_start_view(&view, renderer, &camera, &casters, gl->error));
    view.filter.as_drawn = true;
    GPI_TRY(gpi_draw_ids(renderer, &ground->ids, &view));

    GPI_TRY(gpi_framebuffer_use(
        gl, &ground->shadow,
        (struct gpi_framebuffer_shape){SIDE, SIDE, GPI_FORMAT_BYTES, GPI_NO_DEPTH, 0}));
    renderer->device.uniforms.arguments[1][0] = (float)(reach * scale);
    renderer->device.uniforms.arguments[1][1] = (float)scale;
    gpi_bind_clamped(gl, GPI_UNIT_POOL, ground->ids.color.name, GL_NEAREST);
    return gpi_cover_viewport(&renderer->device, GPI_PASS_FIND_SHADOW, 0);
}

GPI_FETCHED_LATER gp_status gpi_find_ground_shadow(gp_renderer *renderer, const gpi_pass_view *view,
                                                   bool z_up)
{
    gp_scene *scene = renderer->scene;
    gpi_ground *ground = &renderer->ground;
    bool has_hidden = view->filter.options->include_hidden;
    bool is_alike = ground->is_known && ground->z_up == z_up && ground->has_hidden == has_hidden;
    if (is_alike && ground->revision == scene->revision && !(view->repeatable && ground->is_held))
        return GP_OK;
    gp_box box;
    GPI_TRY(gp_scene_bounds(scene, GP_NONE, GP_NONE, &box, renderer->device.gl.error));

    const gp_vec3 *axes = ground_axes[z_up];
    gp_vec3 size = gpi_sub(box.max, box.min), middle = gpi_box_center(box);
    double level = gpi_dot(box.min, axes[2]), before = gpi_dot(ground->center, axes[2]);
    double footprint = gpi_max(gpi_dot(size, axes[0]), gpi_dot(size, axes[1]));
    double reach = 0.3 * gpi_max(footprint, 0.5 * gpi_dot(size, axes[2]));
    /* The ground does not rise with what jumps. */
    ground->is_held = is_alike && ground->side > 0 && !view->repeatable &&
                      renderer->picture.plays && ground->list_revision == scene->list_revision &&
                      before < level;
    if (ground->is_held) level = before;
    ground->center = gpi_add_scaled(middle, axes[2], level - gpi_dot(middle, axes[2]));
    ground->side = size.x >= 0 && reach > 1e-30 && reach < 1e30 ? footprint + 2 * reach : 0;
    ground->z_up = z_up;
    ground->has_hidden = has_hidden;
    ground->revision = scene->revision;
    ground->list_revision = scene->list_revision;
    ground->is_known = false;
    renderer->shading.samples = 0;
    if (view->repeatable) renderer->id_contacts.changes = 0;
    if (ground->side > 0) GPI_TRY(draw_from_below(renderer, reach));
    ground->is_known = true;
    return GP_OK;
}

GPI_FETCHED_LATER gp_status gpi_draw_ground_shadow(gp_renderer *renderer, const gpi_pass_view *view)
{
    gpi_gl *gl = &renderer->device.gl;
    const gpi_ground *ground = &renderer->ground;
    if (ground->side == 0) return GP_OK;
    gp_vec3 eye = gpi_sub(view->filter.view.origin, ground->center);
    for (int i = 0; i < 3; i++) {
        gp_vec3 axis = gpi_scale(ground_axes[ground->z_up][i], (i == 1 ? -1 : 1) / ground->side);
        gpi_texel plane = gpi_texel_of(axis, gpi_dot(axis, eye));
        memcpy(renderer->device.uniforms.arguments[1 + i], &plane, sizeof plane);
    }
    GL(Disable)(GL_DEPTH_TEST);
    gpi_bind_clamped(gl, GPI_UNIT_SCENE, ground->shadow.color.name, GL_LINEAR);
    return gpi_cover_viewport(&renderer->device, GPI_PASS_SHADOW, 0);
}
