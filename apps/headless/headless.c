#include "headless.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The little of EGL that is needed, so that building takes none of its headers. */
enum {
    EGL_NONE = 0x3038,
    EGL_EXTENSIONS = 0x3055,
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_OPENGL_ES_API = 0x30A0,
    EGL_OPENGL_API = 0x30A2,
    EGL_CONTEXT_MINOR_VERSION = 0x30FB,
    EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT = 1,
    EGL_PLATFORM_DEVICE = 0x313F,
    EGL_PLATFORM_SURFACELESS = 0x31DD
};

enum { MOST_DEVICES = 16 };

static struct {
    gp_gl_function *(*GetProcAddress)(const char *name);
    unsigned (*QueryDevicesEXT)(int32_t capacity, void **devices, int32_t *count);
    const char *(*QueryDeviceStringEXT)(void *device, int32_t name);
    void *(*GetPlatformDisplayEXT)(unsigned platform, void *native, const int32_t *attributes);
    unsigned (*Initialize)(void *display, int32_t *major, int32_t *minor);
    unsigned (*Terminate)(void *display);
    unsigned (*BindAPI)(unsigned api);
    void *(*CreateContext)(void *display, void *config, void *share, const int32_t *attributes);
    unsigned (*DestroyContext)(void *display, void *context);
    unsigned (*MakeCurrent)(void *display, void *draw, void *read, void *context);
} egl;

struct headless {
    void *display, *context;
};

#define LOAD(name) (egl.name = (__typeof__(egl.name))egl.GetProcAddress("egl" #name))

/* The library stays loaded: drivers leave threads and exit handlers behind. */
static bool load_egl(void)
{
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) return false;
    void *entry = dlsym(library, "eglGetProcAddress");
    if (!entry) return false;
    memcpy(&egl.GetProcAddress, &entry, sizeof entry);
    LOAD(QueryDevicesEXT);
    LOAD(QueryDeviceStringEXT);
    return LOAD(GetPlatformDisplayEXT) && LOAD(Initialize) && LOAD(Terminate) && LOAD(BindAPI) &&
           LOAD(CreateContext) && LOAD(DestroyContext) && LOAD(MakeCurrent);
}

static bool make_current(headless *self, unsigned api, const int32_t *attributes)
{
    if (!egl.BindAPI(api)) return false;
    self->context = egl.CreateContext(self->display, NULL, NULL, attributes);
    if (!self->context) return false;
    if (egl.MakeCurrent(self->display, NULL, NULL, self->context)) return true;
    egl.DestroyContext(self->display, self->context);
    return false;
}

static bool try_display(headless *self, headless_api api, unsigned platform, void *native)
{
    static const int32_t gles[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    static const int32_t opengl[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    self->display = egl.GetPlatformDisplayEXT(platform, native, NULL);
    if (!self->display || !egl.Initialize(self->display, NULL, NULL)) return false;
    if (api != HEADLESS_OPENGL && make_current(self, EGL_OPENGL_ES_API, gles)) return true;
    if (api != HEADLESS_GLES && make_current(self, EGL_OPENGL_API, opengl)) return true;
    egl.Terminate(self->display);
    return false;
}

static bool try_gpus(headless *self, headless_api api)
{
    void *devices[MOST_DEVICES];
    int32_t count = 0;
    if (!egl.QueryDevicesEXT || !egl.QueryDeviceStringEXT) return false;
    if (!egl.QueryDevicesEXT(MOST_DEVICES, devices, &count)) return false;
    for (int32_t i = 0; i < count; i++) {
        const char *extensions = egl.QueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        if (extensions && strstr(extensions, "EGL_MESA_device_software")) continue;
        if (try_display(self, api, EGL_PLATFORM_DEVICE, devices[i])) return true;
    }
    return false;
}

static headless *fail(gp_error *error, gp_status status, const char *message)
{
    if (!error) return NULL;
    *error = (gp_error){.status = status};
    (void)snprintf(error->message, sizeof error->message, "%s", message);
    return NULL;
}

#define WHAT_TO_INSTALL                                                                            \
    "; install a GPU driver with EGL, or Mesa (Debian and Ubuntu: apt install libegl1 "            \
    "libegl-mesa0 libgl1-mesa-dri; Fedora: dnf install mesa-libEGL mesa-dri-drivers). Picking on " \
    "the CPU works without it"

headless *headless_create(headless_api api, gp_error *error)
{
    if (!load_egl()) return fail(error, GP_ERROR_DEVICE, "cannot load libEGL.so.1" WHAT_TO_INSTALL);
    headless *self = calloc(1, sizeof *self);
    if (!self) return fail(error, GP_ERROR_MEMORY, "out of memory");
    if (try_gpus(self, api) || try_display(self, api, EGL_PLATFORM_SURFACELESS, NULL)) return self;
    free(self);
    return fail(error, GP_ERROR_DEVICE,
                "no device offers OpenGL ES 3.0 or OpenGL 3.3 without a window" WHAT_TO_INSTALL);
}

/* The display stays initialised: EGL shares it with any other context of the process. */
void headless_destroy(headless *context)
{
    if (!context) return;
    egl.MakeCurrent(context->display, NULL, NULL, NULL);
    egl.DestroyContext(context->display, context->context);
    free(context);
}

gp_gl_function *headless_get_proc_address(const char *name)
{
    return egl.GetProcAddress ? egl.GetProcAddress(name) : NULL;
}
