/* A renderer's life, and the frame round each of its calls. */
#include "render/renderer.h"

#include <stdarg.h>
#include <stdio.h>

static gp_status prepare(gp_renderer *renderer)
{
    gpi_gl *gl = &renderer->gl;
    if (!renderer->vertex_array.name) {
        gpi_object_create(gl, &renderer->vertex_array, GPI_VERTEX_ARRAY);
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

/* What grew with a model goes with it. */
static void follow_removals(gp_renderer *renderer)
{
    if (renderer->list_revision == renderer->scene->list_revision) return;
    renderer->list_revision = renderer->scene->list_revision;
    if (!gpi_assets_sweep(renderer, false)) return;
    gpi_list_free(&renderer->gl, &renderer->picture);
    gpi_list_free(&renderer->gl, &renderer->scratch);
    gpi_queue_free(&renderer->gl, &renderer->queue);
    gpi_accel_sync(renderer->accel, NULL);
}

gp_status gpi_renderer_enter(gp_renderer *renderer, gp_error *error)
{
    gpi_gl *gl = &renderer->gl;
    gl->error = error;
    gl->starved = false;
    if (gl->lost) GPI_TRY(gpi_gl_open(gl, &renderer->options));
    gl->lost = false;
    if (!renderer->options.owns_context) gpi_gl_save(gl, &renderer->host);
    if (!gl->is_taken_over) gpi_gl_take_over(gl);
    gpi_gl_reset(gl);
    follow_removals(renderer);
    return prepare(renderer);
}

gp_status gpi_renderer_leave(gp_renderer *renderer, gp_status status)
{
    gpi_gl *gl = &renderer->gl;
    if (gl->lost) return status;
    if (!renderer->options.owns_context) gpi_gl_restore(gl, &renderer->host);
    else GL(BindFramebuffer)(GL_FRAMEBUFFER, 0);
    if (status == GP_OK && gl->starved) status = gpi_fail_memory(gl->error);
    if (gl->starved) renderer->has_picture = false;
    gl->is_taken_over = renderer->options.owns_context && status == GP_OK;
    return status;
}

static void release(gp_renderer *renderer)
{
    gpi_gl *gl = &renderer->gl;
    gpi_target *targets[] = {&renderer->scene_target, &renderer->resolved,  &renderer->mask,
                             &renderer->pixels,       &renderer->pixel_ids, &renderer->view_ids};
    for (size_t i = 0; i < GPI_COUNT_OF(targets); i++) gpi_target_delete(gl, targets[i]);
    gpi_tickets_free(renderer);
    gpi_assets_sweep(renderer, true);
    gpi_table_free(&renderer->assets);
    gpi_programs_delete(gl, &renderer->programs);
    gpi_list_free(gl, &renderer->picture);
    gpi_list_free(gl, &renderer->scratch);
    gpi_queue_free(gl, &renderer->queue);
    gpi_environment_release(gl, &renderer->environment);
    gpi_object_delete(gl, &renderer->vertex_array);
    gpi_object_delete(gl, &renderer->uniform_buffer);
    gpi_gl_close(gl);
    gl->is_taken_over = false;
    renderer->has_picture = false;
}

gp_renderer *gp_renderer_create(gp_scene *scene, const gp_renderer_options *options,
                                gp_error *error)
{
    if (!scene) {
        GPI_FAIL_ARGUMENT(error, "no scene was given");
        return NULL;
    }
    gp_renderer *renderer = gpi_alloc_detached(scene->memory.allocator, 1, sizeof *renderer);
    if (!renderer) {
        gpi_fail_memory(error);
        return NULL;
    }
    memset(renderer, 0, sizeof *renderer);
    renderer->memory.allocator = scene->memory.allocator;
    renderer->scene = scene;
    if (options) renderer->options = *options;
    renderer->gl.memory = &renderer->memory;
    renderer->gl.error = error;
    gp_renderer_set_highlight_style(renderer, GP_HIGHLIGHT_SELECTION, NULL, NULL);
    gp_renderer_set_highlight_style(renderer, GP_HIGHLIGHT_HOVER, NULL, NULL);
    renderer->accel = gpi_accel_create(scene, &renderer->memory, GP_TIER_CLUSTERS, gpi_best_isa());
    if (!renderer->accel) gpi_fail_memory(error);
    else if (gpi_gl_open(&renderer->gl, &renderer->options) == GP_OK) return renderer;
    gp_renderer_destroy(renderer);
    return NULL;
}

void gp_renderer_destroy(gp_renderer *renderer)
{
    if (!renderer) return;
    release(renderer);
    gpi_accel_destroy(renderer->accel);
    gpi_free(renderer->environment.panorama.texels);
    gpi_free(renderer->highlights[0].items);
    gpi_free(renderer->highlights[1].items);
    gpi_free(renderer);
}

void gp_renderer_context_lost(gp_renderer *renderer)
{
    if (!renderer) return;
    renderer->gl.lost = true;
    release(renderer);
}

gp_renderer_stats gp_renderer_get_stats(const gp_renderer *renderer)
{
    const gpi_gl *gl = &renderer->gl;
    return (gp_renderer_stats){.draw_calls = gl->draw_calls,
                               .elements = gl->elements,
                               .gpu_memory = gl->used,
                               .device = gl->device};
}

void gpi_renderer_warn(gp_renderer *renderer, const char *list, int32_t index, const char *format,
                       ...)
{
    if (!renderer->options.warn) return;
    char where[32] = "", message[256];
    if (index != GP_NONE) (void)snprintf(where, sizeof where, "/%s/%d", list, index);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    renderer->options.warn(renderer->options.user,
                           &(gp_warning){.where = where, .message = message});
}

void gpi_send_uniforms(gp_renderer *renderer)
{
    gpi_gl *gl = &renderer->gl;
    GL(BufferSubData)(GL_UNIFORM_BUFFER, 0, sizeof renderer->uniforms, &renderer->uniforms);
}

gp_status gpi_use_pass(gp_renderer *renderer, gpi_pass pass, uint32_t features)
{
    gpi_program_key key = {.features = features, .pass = (uint8_t)pass};
    gpi_send_uniforms(renderer);
    return gpi_program_use(&renderer->gl, &renderer->programs, &key, NULL, GP_NONE);
}

gp_status gpi_cover_viewport(gp_renderer *renderer, gpi_pass pass, uint32_t features)
{
    gpi_gl *gl = &renderer->gl;
    GPI_TRY(gpi_use_pass(renderer, pass, features));
    GL(DrawArrays)(GL_TRIANGLES, 0, 3);
    gl->draw_calls++;
    return GP_OK;
}
