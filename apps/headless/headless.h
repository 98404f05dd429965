/* A GL context with no window. EGL is loaded at run time, so a program that never draws needs none.
 */
#ifndef GLPICK_HEADLESS_H
#define GLPICK_HEADLESS_H

#include <glpick/render.h>

typedef struct headless headless;

typedef enum headless_api {
    HEADLESS_ANY, /* GLES 3 where there is one, else OpenGL */
    HEADLESS_GLES,
    HEADLESS_OPENGL /* 3.3 core */
} headless_api;

/* Makes a context current on this thread: on a GPU where there is one, else on Mesa's software
 * renderer. Returns NULL with GP_ERROR_DEVICE and a message that says what to install. */
headless *headless_create(headless_api api, gp_error *error);
void headless_destroy(headless *context);

/* For gp_renderer_options, once a context has been created. */
gp_gl_function *headless_get_proc_address(const char *name);

#endif
