#include "document.h"

#include "files.h"

#include <GLES3/gl3.h>
#include <GLFW/glfw3.h>

#include <stdlib.h>
#include <string.h>

/* Images past this many decoded bytes are left for the renderer to decode one at a time. */
#define IMAGE_BUDGET ((uint64_t)1 << 30)
#define LARGEST_ENVIRONMENT ((size_t)1 << 30)

document *document_create(int count, char *const *arguments, app_error *error)
{
    document *opened = app_zeroed(1, sizeof *opened);
    opened->arguments = app_zeroed((size_t)count, sizeof(char *));
    opened->argument_count = count;
    for (int i = 0; i < count; i++) {
        size_t size = strlen(arguments[i]) + 1;
        opened->arguments[i] = memcpy(app_zeroed(size, 1), arguments[i], size);
    }
    if (app_settings_parse(&opened->settings, APP_VIEW, count, opened->arguments, error))
        return opened;
    document_destroy(opened);
    return NULL;
}

static void decode_images(document *opened)
{
    const app_stage *stage = &opened->stage;
    uint64_t used = 0;
    opened->images = app_zeroed(stage->count, sizeof(gp_pixels *));
    for (size_t i = 0; i < stage->count; i++) {
        const gp_model *model = stage->models[i];
        gp_pixels *pixels = app_zeroed(gp_model_count(model, GP_KIND_IMAGE), sizeof *pixels);
        opened->images[i] = pixels;
        const gp_image *image;
        for (int32_t n = 0; (image = gp_model_image(model, n)); n++) {
            used += (uint64_t)image->width * image->height * 4;
            if (used <= IMAGE_BUDGET) gp_model_decode_image(model, n, &pixels[n], NULL);
        }
    }
}

void document_drop_images(document *opened)
{
    for (size_t i = 0; opened->images && i < opened->stage.count; i++) {
        for (uint32_t n = gp_model_count(opened->stage.models[i], GP_KIND_IMAGE); n--;)
            gp_pixels_free(&opened->images[i][n]);
        free(opened->images[i]);
    }
    free(opened->images);
    opened->images = NULL;
}

static void count_elements(document *opened)
{
    for (uint32_t i = 0; i < opened->nodes.count; i++) {
        const tree_entry *entry = &opened->nodes.entries[i];
        const gp_model *model = opened->stage.models[entry->placement];
        const gp_node *node = gp_model_node(model, entry->node);
        const gp_mesh *mesh = node ? gp_model_mesh(model, node->mesh) : NULL;
        for (uint32_t n = 0; mesh && n < mesh->primitive_count; n++) {
            const gp_primitive *primitive = &mesh->primitives[n];
            int kind = (primitive->mode > GP_MODE_POINTS) + (primitive->mode >= GP_MODE_TRIANGLES);
            opened->element_counts[kind] += (uint64_t)primitive->element_count *
                                            (node->instance_count ? node->instance_count : 1);
        }
    }
}

static bool load(document *opened, app_error *error)
{
    const app_settings *settings = &opened->settings;
    app_stage *stage = &opened->stage;
    gp_error cause;
    if (settings->file_count) {
        if (!app_stage_open(stage, settings, error)) return false;
    } else {
        stage->settings = settings;
        stage->scene = gp_scene_create(NULL, &cause);
        if (!stage->scene) return app_fail_with(error, NULL, &cause);
    }
    if (settings->environment &&
        !app_read_file(settings->environment, LARGEST_ENVIRONMENT, &opened->environment, error))
        return false;
    opened->picker = gp_picker_create(stage->scene, NULL, &cause);
    if (!opened->picker) return app_fail_with(error, NULL, &cause);
    app_stage_warnings(stage, &opened->warnings);
    tree_create(&opened->nodes, stage);
    count_elements(opened);
    decode_images(opened);
    return true;
}

static void *run_load(void *context)
{
    document *opened = context;
    opened->failed = !load(opened, &opened->error);
    opened->done = true;
    glfwPostEmptyEvent();
    return NULL;
}

void document_load(document *opened)
{
    if (pthread_create(&opened->thread, NULL, run_load, opened) == 0) return;
    opened->thread = pthread_self();
    run_load(opened);
}

static bool upload_image(void *user, const gp_model *model, int32_t image, uint32_t internal_format,
                         uint32_t max_size)
{
    const document *opened = user;
    if (!opened->images) return false;
    size_t placement = 0;
    while (opened->stage.models[placement] != model) placement++;
    const gp_pixels *pixels = &opened->images[placement][image];
    if (!pixels->rgba.data || pixels->width > max_size || pixels->height > max_size) return false;
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal_format, (GLsizei)pixels->width,
                 (GLsizei)pixels->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels->rgba.data);
    return true;
}

static void warn(void *user, const gp_warning *warning)
{
    document *opened = user;
    app_say(&opened->warnings, "glpick: warning: %s%s%s\n", warning->where,
            *warning->where ? ": " : "", warning->message);
}

bool document_finish(document *opened, app_error *error)
{
    if (!pthread_equal(opened->thread, pthread_self())) pthread_join(opened->thread, NULL);
    *error = opened->error;
    if (opened->failed) return false;
    gp_error cause;
    if (opened->stage.count) {
        gp_renderer_options options = {.get_proc_address = glfwGetProcAddress,
                                       .upload_image = upload_image,
                                       .warn = warn,
                                       .user = opened};
        opened->renderer = gp_renderer_create(opened->stage.scene, &options, &cause);
        if (!opened->renderer) return app_fail_with(error, "cannot draw", &cause);
        const app_text *hdr = &opened->environment;
        if (hdr->data &&
            gp_renderer_set_environment(opened->renderer, hdr->data, hdr->size, &cause))
            return app_fail_with(error, opened->settings.environment, &cause);
        app_text_free(&opened->environment);
    }
    opened->view = gp_view_create(opened->picker, opened->renderer, &cause);
    return opened->view || app_fail_with(error, NULL, &cause);
}

void document_apply_options(document *opened)
{
    static const char *const aiming[] = {"eye", "target", "from", "frame", "ortho", "near", "far"};
    const app_stage *stage = &opened->stage;
    if (!stage->count) return;
    gp_view_set_lens(opened->view, opened->settings.lens.fov, false, NULL);
    for (size_t i = 0; i < APP_COUNT(aiming); i++)
        if (app_given(&opened->settings, aiming[i]))
            gp_view_set_camera(opened->view, &stage->camera, NULL);
    if (stage->file_camera != GP_NONE)
        gp_view_follow_camera(opened->view, stage->camera_placement, stage->file_camera, NULL);
    gp_view_select(opened->view, stage->highlights, stage->highlight_count, GP_SELECT_ADD, NULL);
}

void document_destroy(document *opened)
{
    if (!opened) return;
    gp_view_destroy(opened->view);
    gp_renderer_destroy(opened->renderer);
    gp_picker_destroy(opened->picker);
    document_drop_images(opened);
    tree_destroy(&opened->nodes);
    app_stage_close(&opened->stage);
    app_text_free(&opened->environment);
    app_text_free(&opened->warnings);
    app_settings_free(&opened->settings);
    for (int i = 0; i < opened->argument_count; i++) free(opened->arguments[i]);
    free(opened->arguments);
    free(opened);
}
