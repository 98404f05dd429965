/* Image-based light: a panorama, its blurred atlas, and the table of the split sum. */
#ifndef GPI_RENDER_RESOURCES_ENVIRONMENT_H
#define GPI_RENDER_RESOURCES_ENVIRONMENT_H

#include "gl/framebuffer.h"
#include "render/device.h"
#include "render/resources/panorama.h"

typedef struct gpi_environment {
    gpi_panorama panorama; /* the caller's; NULL texels mean the studio */
    gpi_framebuffer atlas; /* its format is the best that the device draws into */
    gpi_gl_object response;
    bool is_fresh;
} gpi_environment;

/* Makes the textures if they are not fresh, and binds them. */
gp_status gpi_environment_use(gpi_device *device, gpi_environment *environment);

/* Frees what the GPU holds. */
void gpi_environment_release(gpi_gl *gl, gpi_environment *environment);

#endif
