/* A GL context with what every pass draws with: programs, uniforms and uploaded models. */
#ifndef GPI_RENDER_DEVICE_H
#define GPI_RENDER_DEVICE_H

#include "gl/objects.h"
#include "render/resources/program_key.h"

/* The block of frame.glsl. */
typedef struct gpi_uniforms {
    float clip[4][4], rays[3][4];
    float planes[GP_SECTION_PLANES][4];
    float background[4], arguments[6][4];
    float eye[3];
    uint32_t orthographic;
    float forward[3], pixel_size;
    float half_window[2], point_radius, line_radius;
    float nearest, farthest, reach;
    uint32_t tie_step; /* a gpi_tie_step */
    float depth_map[3], atlas_size;
    uint32_t light_count, plane_count;
    float point_size, snap;
    float anchor[3], pivot;
    float middle[2], tie_scale, extent;
    float light_limit;
    uint32_t lights, z_up, padding;
} gpi_uniforms;

typedef struct gpi_device {
    gpi_gl gl;
    gp_renderer_options options;
    gpi_table gpu_models, programs;
    union gpi_texel *staged; /* for uploads to vertex pools */
    gpi_uniforms uniforms;
    GLint viewport[4];      /* of the pass that was last aimed */
    uint32_t view_features; /* that the view adds to each program that writes depth */
} gpi_device;

/* Warns about one of a model's "images" or "materials". */
__attribute__((format(printf, 4, 5))) void gpi_device_warn(gpi_device *device, const char *list,
                                                           int32_t index, const char *format, ...);

void gpi_send_uniforms(gpi_device *device);

/* Sends the uniforms, and chooses the program of a pass that draws no parts. */
gp_status gpi_use_pass(gpi_device *device, gpi_pass pass, uint32_t features);

/* The same, and draws over the whole viewport. */
gp_status gpi_cover_viewport(gpi_device *device, gpi_pass pass, uint32_t features);

#endif
