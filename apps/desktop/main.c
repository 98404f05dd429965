/* glpick-view, which `glpick view` runs. */
#include "arguments.h"
#include "files.h"
#include "frame.h"
#include "help.h"
#include "input.h"
#include "request.h"
#include "ui_frame.h"

#include <GLES3/gl3.h>

#include <math.h>
#include <stdlib.h>

static bool fail_display(app_error *error, const char *problem)
{
    const char *reason = NULL;
    glfwGetError(&reason);
    return app_fail(error, APP_UNUSABLE,
                    "%s (%s); `glpick render` draws a picture and `glpick pick` says what is at a "
                    "pixel, with no display",
                    problem, reason ? reason : "no reason given");
}

/* --size is the picture's, so that its pixels are those of the other commands. */
static void size_window(viewer *app, const app_settings *settings)
{
    int width, height, pixels;
    glfwGetWindowSize(app->window, &width, NULL);
    glfwGetFramebufferSize(app->window, &pixels, NULL);
    glfwGetWindowContentScale(app->window, &app->scale, NULL);
    float per_pixel = (float)width / (float)pixels, per_point = per_pixel * app->scale;
    if (app_given(settings, "size")) {
        app->asked_width = (float)settings->lens.width;
        float sides = floorf(app->left_width * app->scale) + floorf(app->right_width * app->scale);
        width = (int)((settings->lens.width + sides) * per_pixel);
        height = (int)((settings->lens.height + 2 * floorf(BAR_HEIGHT * app->scale)) * per_pixel);
    } else {
        GLFWmonitor *monitor = glfwGetPrimaryMonitor();
        width = height = 1 << 14;
        if (monitor) glfwGetMonitorWorkarea(monitor, NULL, NULL, &width, &height);
        width = (int)fminf(1360 * per_point, (float)width * 0.92F);
        height = (int)fminf(840 * per_point, (float)height * 0.92F);
    }
    glfwSetWindowSizeLimits(app->window, (int)fminf(480 * per_point, (float)width),
                            (int)fminf(240 * per_point, (float)height), GLFW_DONT_CARE,
                            GLFW_DONT_CARE);
    glfwSetWindowSize(app->window, width, height);
}

static bool open_window(viewer *app, const app_settings *settings, app_error *error)
{
    if (!glfwInit()) return fail_display(error, "there is no display to open a window on");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "glpick");
    app->window = glfwCreateWindow(800, 600, "glpick", NULL, NULL);
    if (!app->window) return fail_display(error, "cannot open an OpenGL ES 3 window");
    glfwMakeContextCurrent(app->window);
    GLint largest;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (fmax(settings->lens.width, settings->lens.height) > largest)
        return app_fail(error, APP_UNUSABLE, "--size: this GPU draws at most %d pixels a side",
                        largest);
    glfwSwapInterval(1);
    size_window(app, settings);
    ui_create(app->window);
    viewer_listen(app);
    glfwShowWindow(app->window);
    return true;
}

static bool run(document *first, app_error *error)
{
    viewer app = {.quiet = first->settings.quiet,
                  .json = first->settings.json,
                  .limits = first->settings.load.limits,
                  .pointer = {-1, -1},
                  .asked_width = INFINITY,
                  .left_width = 260,
                  .right_width = 320,
                  .shows_panels = true};
    bool opened = open_window(&app, &first->settings, error);
    viewer_open(&app, first);
    if (opened) {
        opened = viewer_run(&app, error);
        /* A load cannot be interrupted, and nobody wants to wait for it now. */
        if (app.loading) quick_exit(0);
        ui_destroy();
    }
    document_destroy(app.open);
    document_destroy(app.queued);
    app_text_free(&app.notice);
    app_text_free(&app.scratch);
    glfwTerminate();
    return opened;
}

int main(int argc, char **argv)
{
    app_error error = {0};
    app_outputs_guard();
    document *first = document_create(argc - 1, argv + 1, &error);
    if (first && first->settings.help) {
        app_text help = {0};
        app_help(&help, APP_VIEW);
        fputs(help.data, stdout);
        app_text_free(&help);
        document_destroy(first);
        return 0;
    }
    if (first && run(first, &error)) return 0;
    fprintf(stderr, "glpick: %s\n", error.message);
    return error.status;
}
