#include "render/device.h"

#include "render/resources/program.h"

#include <stdarg.h>
#include <stdio.h>

void gpi_device_warn(gpi_device *device, const char *list, int32_t index, const char *format, ...)
{
    if (!device->options.warn) return;
    char where[32] = "", message[256];
    if (index != GP_NONE) (void)snprintf(where, sizeof where, "/%s/%d", list, index);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    device->options.warn(device->options.user, &(gp_warning){.where = where, .message = message});
}

void gpi_send_uniforms(gpi_device *device)
{
    gpi_gl *gl = &device->gl;
    GL(BufferSubData)(GL_UNIFORM_BUFFER, 0, sizeof device->uniforms, &device->uniforms);
}

gp_status gpi_use_pass(gpi_device *device, gpi_pass pass, uint32_t features)
{
    gpi_program_key key = {.features = features, .pass = (uint8_t)pass};
    gpi_send_uniforms(device);
    return gpi_program_use(&device->gl, &device->programs, &key, NULL, GP_NONE);
}

gp_status gpi_cover_viewport(gpi_device *device, gpi_pass pass, uint32_t features)
{
    gpi_gl *gl = &device->gl;
    GPI_TRY(gpi_use_pass(device, pass, features));
    GL(DrawArrays)(GL_TRIANGLES, 0, 3);
    gl->draw_calls++;
    return GP_OK;
}
