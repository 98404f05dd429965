/* Making and ending a renderer. */
#include "render/id/readback.h"
#include "render/resources/program.h"

static void release(gp_renderer *renderer)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_framebuffer *targets[] = {
        &renderer->scene_target,  &renderer->resolved,    &renderer->winners,
        &renderer->mask_target,   &renderer->mask,        &renderer->pixels,
        &renderer->pixel_ids,     &renderer->view_ids,    &renderer->edges.surfaces,
        &renderer->edges.found,   &renderer->edges.lines, &renderer->ground.ids,
        &renderer->ground.shadow, &renderer->face_counts};
    for (size_t i = 0; i < GPI_COUNT_OF(targets); i++) gpi_framebuffer_delete(gl, targets[i]);
    gpi_readbacks_free(renderer);
    gpi_gpu_models_sweep(&renderer->device, renderer->scene, true);
    gpi_table_free(&renderer->device.gpu_models);
    gpi_programs_delete(gl, &renderer->device.programs);
    gpi_renderer_free_lists(renderer);
    gpi_environment_release(gl, &renderer->environment);
    gpi_gl_object_delete(gl, &renderer->vertex_array);
    gpi_gl_object_delete(gl, &renderer->uniform_buffer);
    gpi_samplers_delete(gl);
    gpi_free(renderer->device.staged);
    renderer->device.staged = NULL;
    gl->is_taken_over = renderer->host.optional.is_known = false;
    renderer->ground.is_known = false;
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
    if (options) renderer->device.options = *options;
    renderer->device.gl.memory = &renderer->memory;
    renderer->device.gl.error = error;
    gp_renderer_set_highlight_style(renderer, GP_HIGHLIGHT_SELECTION, NULL, NULL);
    gp_renderer_set_highlight_style(renderer, GP_HIGHLIGHT_HOVER, NULL, NULL);
    renderer->accel = gpi_accel_create(scene, &renderer->memory, GP_TIER_CLUSTERS, gpi_best_isa());
    if (!renderer->accel) gpi_fail_memory(error);
    else if (gpi_gl_open(&renderer->device.gl, &renderer->device.options) == GP_OK) return renderer;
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
    renderer->device.gl.lost = true;
    release(renderer);
}
