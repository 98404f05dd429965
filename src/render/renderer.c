/* The frame round each of a renderer's calls. */
#include "render/renderer.h"

static gp_status prepare(gp_renderer *renderer)
{
    gpi_gl *gl = &renderer->device.gl;
    if (!renderer->vertex_array.name) {
        gpi_gl_object_create(gl, &renderer->vertex_array, GPI_VERTEX_ARRAY);
        GL(BindVertexArray)(renderer->vertex_array.name);
        GL(EnableVertexAttribArray)(0);
        GL(VertexAttribDivisor)(0, 1);
    }
    GL(BindVertexArray)(renderer->vertex_array.name);
    renderer->queue.end = 0;
    if (!renderer->queue.buffer.name) {
        GPI_TRY(gpi_queue_upload(gl, &renderer->queue, 0));
        gpi_queue_seek(gl, &renderer->queue, 0);
    }
    if (!renderer->uniform_buffer.name)
        GPI_TRY(gpi_buffer_create(gl, &renderer->uniform_buffer, GL_UNIFORM_BUFFER,
                                  sizeof(gpi_uniforms), NULL, GL_DYNAMIC_DRAW));
    GL(BindBufferBase)(GL_UNIFORM_BUFFER, 0, renderer->uniform_buffer.name);
    return GP_OK;
}

void gpi_renderer_free_lists(gp_renderer *renderer)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_draw_list_free(gl, &renderer->picture);
    gpi_draw_list_free(gl, &renderer->scratch);
    gpi_draw_list_free(gl, &renderer->edges.list);
    gpi_contacts_free(&renderer->picture_contacts);
    gpi_contacts_free(&renderer->id_contacts);
    gpi_contacts_free(&renderer->edges.contacts);
    gpi_queue_free(gl, &renderer->queue);
    renderer->has_picture = false;
}

/* What grew with a model goes with it. */
static void follow_removals(gp_renderer *renderer)
{
    if (renderer->list_revision == renderer->scene->list_revision) return;
    renderer->list_revision = renderer->scene->list_revision;
    if (!gpi_gpu_models_sweep(&renderer->device, renderer->scene, false)) return;
    gpi_renderer_free_lists(renderer);
    gpi_framebuffer_delete(&renderer->device.gl, &renderer->winners);
    gpi_accel_sync(renderer->accel, NULL);
}

gp_status gpi_renderer_enter(gp_renderer *renderer, gp_error *error)
{
    gpi_gl *gl = &renderer->device.gl;
    gl->error = error;
    gl->starved = false;
    if (gl->lost) GPI_TRY(gpi_gl_open(gl, &renderer->device.options));
    gl->lost = false;
    if (!renderer->device.options.owns_context) gpi_gl_save(gl, &renderer->host);
    if (!gl->is_taken_over) gpi_gl_take_over(gl, &renderer->host);
    gpi_gl_reset(gl);
    follow_removals(renderer);
    return prepare(renderer);
}

gp_status gpi_renderer_leave(gp_renderer *renderer, gp_status status)
{
    gpi_gl *gl = &renderer->device.gl;
    if (gl->lost) return status;
    if (!renderer->device.options.owns_context) gpi_gl_restore(gl, &renderer->host);
    else GL(BindFramebuffer)(GL_FRAMEBUFFER, 0);
    if (status == GP_OK && gl->starved) status = gpi_fail_memory(gl->error);
    if (gl->starved) renderer->has_picture = false;
    gl->is_taken_over = renderer->device.options.owns_context && status == GP_OK;
    return status;
}

gp_renderer_stats gp_renderer_get_stats(const gp_renderer *renderer)
{
    const gpi_gl *gl = &renderer->device.gl;
    return (gp_renderer_stats){.draw_calls = gl->draw_calls,
                               .elements = gl->elements,
                               .gpu_memory = gl->used,
                               .device = gl->device};
}

gp_status gpi_renderer_start_view(gpi_pass_view *view, const gp_renderer *renderer,
                                  const gp_camera *camera, const gp_pick_options *options,
                                  gp_error *error)
{
    *view = (gpi_pass_view){0};
    if (!renderer) return GPI_FAIL_ARGUMENT(error, "no renderer was given");
    GPI_TRY(gpi_view_space_from_camera(camera, &view->filter.view, error));
    GPI_TRY(gpi_hit_filter_init(&view->filter, renderer->scene, options, error));
    view->max = view->wanted_max = (gp_vec2){camera->width, camera->height};
    view->width = (uint32_t)gpi_clamp(camera->width + 0.5, 1, INT32_MAX);
    view->height = (uint32_t)gpi_clamp(camera->height + 0.5, 1, INT32_MAX);
    view->point_radius = view->line_radius = gpi_max(view->filter.radius, 0);
    return GP_OK;
}

gp_status gp_renderer_set_environment(gp_renderer *renderer, const void *hdr, size_t size,
                                      gp_error *error)
{
    if (!renderer) return GPI_FAIL_ARGUMENT(error, "no renderer was given");
    gpi_panorama panorama = {0};
    if (hdr) GPI_TRY(gpi_panorama_read(&renderer->memory, hdr, size, &panorama, error));
    gpi_free(renderer->environment.panorama.texels);
    renderer->environment.panorama = panorama;
    renderer->environment.is_fresh = false;
    return GP_OK;
}
