#include "document.h"

#include "arguments.h"
#include "files.h"
#include "presences.h"
#include "ui_paint.h"

#include <GLES3/gl3.h>

#include <stdlib.h>
#include <string.h>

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
    if (!app_settings_parse(&opened->settings, APP_VIEW, count, opened->arguments, error)) {
        document_destroy(opened);
        return NULL;
    }
    if (opened->settings.viewpoint)
        opened->sidecars.viewpoint = app_copy(opened->settings.viewpoint);
    return opened;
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
    opened->picker = gp_picker_create(stage->scene, NULL, &cause);
    if (!opened->picker) return app_fail_with(error, NULL, &cause);
    app_stage_warnings(stage, &opened->warnings);
    opened->legend.scene = stage->scene;
    tree_create(&opened->nodes, stage, &opened->legend);
    for (size_t i = 0; i < stage->count; i++) {
        uint32_t sets = gp_model_feature_set_count(stage->models[i]);
        if (sets > opened->feature_set_count) opened->feature_set_count = sets;
    }
    count_elements(opened);
    return true;
}

static void warn(void *user, const gp_warning *warning)
{
    document *opened = user;
    app_say(&opened->warnings, "glpick: warning: %s%s%s\n", warning->where,
            *warning->where ? ": " : "", warning->message);
}

static bool make_renderer(document *opened, app_error *error)
{
    const char *path = opened->settings.environment;
    gp_renderer_options options = {
        .get_proc_address = glfwGetProcAddress, .warn = warn, .user = opened};
    gp_error cause;
    opened->renderer = gp_renderer_create(opened->stage.scene, &options, &cause);
    if (!opened->renderer) return app_fail_with(error, "cannot draw", &cause);
    app_text hdr = {0};
    bool lit =
        !path || (app_read_file(path, LARGEST_ENVIRONMENT, &hdr, error) &&
                  (!gp_renderer_set_environment(opened->renderer, hdr.data, hdr.size, &cause) ||
                   app_fail_with(error, path, &cause)));
    app_text_free(&hdr);
    return lit;
}

static gp_view_settings given_settings(const document *opened)
{
    static const double grey[4] = VIEWER_BACKGROUND;
    const app_settings *given = &opened->settings;
    gp_view_settings settings = {.up = given->lens.up, .pick = given->pick, .draw = given->draw};
    gp_section section = gp_scene_get_section(opened->stage.scene);
    settings.no_caps = section.plane_count && !section.cap;
    settings.ease = VIEWER_EASE;
    settings.feature_set = (int32_t)given->feature_set;
    settings.draw.framebuffer = opened->framebuffer;
    settings.styles[GP_HIGHLIGHT_SELECTION] = given->highlight_style;
    settings.styles[GP_HIGHLIGHT_SELECTION].behind = 0.5;
    if (!app_given(given, "background")) memcpy(settings.draw.background, grey, sizeof grey);
    return settings;
}

static void aim_and_select(document *opened)
{
    static const char *const aiming[] = {"eye", "target", "from", "frame", "ortho", "near", "far"};
    const app_stage *stage = &opened->stage;
    gp_view_set_lens(opened->view, opened->settings.lens.fov, false, NULL);
    for (size_t i = 0; i < APP_COUNT(aiming); i++)
        if (app_given(&opened->settings, aiming[i]))
            gp_view_set_camera(opened->view, &stage->camera, NULL);
    if (stage->file_camera != GP_NONE)
        gp_view_follow_camera(opened->view, stage->camera_placement, stage->file_camera, NULL);
    gp_view_select(opened->view, stage->highlights, stage->highlight_count, GP_SELECT_ADD, NULL);
}

/* This is where images are decoded, shaders compiled and meshes sent to the GPU. */
static bool draw_first_picture(document *opened, app_error *error)
{
    if (opened->stage.count && !make_renderer(opened, error)) return false;
    glGenFramebuffers(1, &opened->framebuffer);
    gp_error cause;
    gp_view_settings settings = given_settings(opened);
    opened->view = gp_view_create(opened->picker, opened->renderer, &cause);
    if (!opened->view ||
        gp_view_resize(opened->view, opened->first_size.x, opened->first_size.y,
                       opened->first_scale, &cause) ||
        gp_view_set_settings(opened->view, &settings, &cause))
        return app_fail_with(error, NULL, &cause);
    if (opened->stage.count) aim_and_select(opened);
    if (hand_presences_to_view(&opened->stage, opened->view, &cause))
        return app_fail_with(error, NULL, &cause);
    return !document_draw(opened, &cause) || app_fail_with(error, "cannot draw", &cause);
}

static void *run_load(void *context)
{
    document *opened = context;
    glfwMakeContextCurrent(opened->context);
    opened->failed = !load(opened, &opened->error) || !draw_first_picture(opened, &opened->error);
    glFinish();
    glfwMakeContextCurrent(NULL);
    opened->done = true;
    glfwPostEmptyEvent();
    return NULL;
}

void document_load(document *opened, GLFWwindow *window, gp_vec2 size, double scale)
{
    opened->first_size = size;
    opened->first_scale = scale;
    opened->context = glfwCreateWindow(1, 1, "", NULL, window);
    if (opened->context && pthread_create(&opened->thread, NULL, run_load, opened) == 0) return;
    app_fail(&opened->error, APP_UNUSABLE, "cannot make a %s to load in",
             opened->context ? "thread" : "GL context");
    opened->thread = pthread_self();
    opened->failed = true;
    opened->done = true;
}

bool document_finish(document *opened, app_error *error)
{
    if (!pthread_equal(opened->thread, pthread_self())) pthread_join(opened->thread, NULL);
    *error = opened->error;
    return !opened->failed;
}

void use_context(GLFWwindow *context)
{
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    glfwMakeContextCurrent(context);
    glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(fence);
}

gp_status document_draw(document *opened, gp_error *error)
{
    const gp_camera *camera = &gp_view_get_state(opened->view)->camera;
    if (camera->width != opened->texture_size.x || camera->height != opened->texture_size.y) {
        opened->texture_size = (gp_vec2){camera->width, camera->height};
        ui_fill_texture(&opened->texture, (int)camera->width, (int)camera->height, NULL);
        glBindFramebuffer(GL_FRAMEBUFFER, opened->framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, opened->texture,
                               0);
    }
    return gp_view_draw(opened->view, error);
}

void sidecars_add_other(sidecars *waiting, const char *path)
{
    waiting->others = app_grow(waiting->others, waiting->other_count, sizeof *waiting->others);
    waiting->others[waiting->other_count++] = app_copy(path);
}

void sidecars_clear(sidecars *waiting)
{
    for (size_t i = 0; i < waiting->other_count; i++) free(waiting->others[i]);
    free(waiting->others);
    free(waiting->viewpoint);
    *waiting = (sidecars){0};
}

void document_destroy(document *opened)
{
    if (!opened) return;
    if (opened->context) {
        GLFWwindow *before = glfwGetCurrentContext();
        use_context(opened->context);
        gp_view_destroy(opened->view);
        gp_renderer_destroy(opened->renderer);
        glDeleteTextures(1, &opened->texture);
        use_context(before);
        glfwDestroyWindow(opened->context);
    }
    gp_picker_destroy(opened->picker);
    tree_destroy(&opened->nodes);
    legend_destroy(&opened->legend);
    sidecars_clear(&opened->sidecars);
    free(opened->properties);
    app_stage_close(&opened->stage);
    app_text_free(&opened->warnings);
    app_settings_free(&opened->settings);
    for (int i = 0; i < opened->argument_count; i++) free(opened->arguments[i]);
    free(opened->arguments);
    free(opened);
}
