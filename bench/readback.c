#include "readback.h"

#include "headless.h"

#include <GLES3/gl3.h>
#include <string.h>

static readbacks counts;
static bool fence_passed;
static PFNGLREADPIXELSPROC real_read;
static PFNGLGETSYNCIVPROC real_ask;
static PFNGLMAPBUFFERRANGEPROC real_map;

static void watch_read(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                       void *pixels)
{
    counts.reads++;
    counts.waits += pixels != NULL;
    fence_passed = false;
    real_read(x, y, width, height, format, type, pixels);
}

static void watch_ask(GLsync fence, GLenum name, GLsizei size, GLsizei *length, GLint *values)
{
    real_ask(fence, name, size, length, values);
    fence_passed = *values == GL_SIGNALED;
}

static void *watch_map(GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access)
{
    counts.waits += !fence_passed;
    return real_map(target, offset, length, access);
}

gp_gl_function *readback_get_proc_address(const char *name)
{
    gp_gl_function *real = headless_get_proc_address(name);
    if (!strcmp(name, "glReadPixels")) {
        real_read = (PFNGLREADPIXELSPROC)real;
        return (gp_gl_function *)watch_read;
    }
    if (!strcmp(name, "glGetSynciv")) {
        real_ask = (PFNGLGETSYNCIVPROC)real;
        return (gp_gl_function *)watch_ask;
    }
    if (!strcmp(name, "glMapBufferRange")) {
        real_map = (PFNGLMAPBUFFERRANGEPROC)real;
        return (gp_gl_function *)watch_map;
    }
    return real;
}

readbacks readback_take(void)
{
    readbacks taken = counts;
    counts = (readbacks){0};
    return taken;
}
