/* Drawing, and picking through the GPU's id buffer, in the caller's GLES 3.0, WebGL2 or OpenGL 3.3
 * core context. That context must be current in every call; its state is left as it was found. */
#ifndef GLPICK_RENDER_H
#define GLPICK_RENDER_H

#include "load.h"
#include "override.h"
#include "region.h"

typedef struct gp_renderer gp_renderer;

typedef void gp_gl_function(void);

/* Caps on what the device offers, to try a weaker one. 0 means the device's own. */
typedef struct gp_device_limits {
    uint32_t texture_size, texture_units, vertex_attributes, uniform_block_size;
    uint64_t memory; /* bytes of GPU memory */
    uint64_t reserved[4];
} gp_device_limits;

typedef struct gp_renderer_options {
    /* Such as eglGetProcAddress or glfwGetProcAddress. Not needed under Emscripten. */
    gp_gl_function *(*get_proc_address)(const char *name);
    /* For hosts that decode images themselves: fills level 0 of the bound GL_TEXTURE_2D in this
     * internal format, at most max_size a side. False leaves it to gp_model_decode_image. */
    bool (*upload_image)(void *user, const gp_model *model, int32_t image, uint32_t internal_format,
                         uint32_t max_size);
    void (*warn)(void *user, const gp_warning *warning);
    void *user;
    gp_device_limits limits;
    /* Nothing else changes the context's state, so it is not saved, set anew or restored in each
     * call, which is slow in browsers. */
    bool owns_context;
    uint64_t reserved[8];
} gp_renderer_options;

GP_API gp_renderer *gp_renderer_create(gp_scene *scene, const gp_renderer_options *options,
                                       gp_error *error);
GP_API void gp_renderer_destroy(gp_renderer *renderer);

/* Forgets every GL object without a GL call. The next call makes them anew. */
GP_API void gp_renderer_context_lost(gp_renderer *renderer);

/* Lights the scene by an equirectangular Radiance .hdr file. NULL means the built-in studio. */
GP_API gp_status gp_renderer_set_environment(gp_renderer *renderer, const void *hdr, size_t size,
                                             gp_error *error);

typedef enum gp_tone_mapping { GP_TONE_NEUTRAL, GP_TONE_NONE } gp_tone_mapping;

typedef enum gp_show {
    GP_SHOW_PICTURE,
    GP_SHOW_OBJECT_IDS, /* the id buffer, as colours */
    GP_SHOW_ELEMENT_IDS
} gp_show;

/* A line, or a dot when both ends are the same, drawn over the picture. */
typedef struct gp_overlay {
    gp_vec3 from, to;
    double color[4];
    double width;   /* pixels */
    bool in_pixels; /* x and y are pixels; else world space */
    uint64_t reserved[2];
} gp_overlay;

typedef struct gp_draw_options {
    uint32_t framebuffer; /* the GL name to draw into; 0 is the window */
    int32_t x, y;         /* the viewport's lower left corner in it; the camera gives its size */
    double background[4]; /* not tone mapped; zero is transparent */
    /* Blends over what the framebuffer holds, and tests against and writes its depth. The camera's
     * near and far planes must be the host's. */
    bool compose;
    bool include_hidden;
    /* While the scene and the camera stand still, shades nothing again: a new highlight or overlay
     * then costs the same whatever the model. It has no effect with `compose`. */
    bool reuse_shading;
    /* Takes the models' lights in lux and candela, as they are written, which often needs a lower
     * exposure. Else they are dimmed to add no more than half of a surface's own colour. */
    bool physical_lights;
    uint32_t samples; /* antialiasing; 0 means 4, 1 means none */
    double exposure;  /* in stops */
    gp_tone_mapping tone_mapping;
    double point_size, line_width; /* pixels; 0 means 3 and 1 */
    gp_show show;
    const gp_overlay *overlays;
    size_t overlay_count;
    bool z_up; /* the environment's top is +Z, and not +Y */
    /* Lines, `line_width` wide, on creases, silhouettes and borders of objects and materials. */
    bool edges;
    bool cut_outlines;  /* the same, twice as wide, where the section cuts */
    bool ground_shadow; /* a soft one, on the level of the scene's lowest point; not with `compose`
                         */
    uint32_t reserved[23];
} gp_draw_options;

GP_API gp_status gp_renderer_draw(gp_renderer *renderer, const gp_camera *camera,
                                  const gp_draw_options *options, gp_error *error);

/* Draws offscreen, into width x height 8-bit sRGB RGBA rows from the top, not premultiplied. Both
 * must be whole numbers. */
GP_API gp_status gp_renderer_draw_pixels(gp_renderer *renderer, const gp_camera *camera,
                                         const gp_draw_options *options, uint8_t *rgba,
                                         gp_error *error);

typedef enum gp_highlight_layer { GP_HIGHLIGHT_SELECTION, GP_HIGHLIGHT_HOVER } gp_highlight_layer;

typedef struct gp_highlight {
    gp_target target;
    const uint32_t *elements; /* with a primitive, only these of it; copied */
    size_t element_count;
    bool has_feature_set; /* `elements` are ids in this set of the primitive's */
    int32_t feature_set;
    uint64_t reserved[1];
} gp_highlight;

typedef struct gp_highlight_style {
    double fill[4]; /* mixed into the surface by its alpha: a tint below 1, a solid colour at 1 */
    double outline[4];
    double outline_width; /* pixels; 0 means no outline */
    double behind;        /* how strongly both show through what is in front, from 0 to 1 */
    uint64_t reserved[3];
} gp_highlight_style;

/* Replaces what a layer highlights. Those of removed placements are ignored. */
GP_API gp_status gp_renderer_set_highlights(gp_renderer *renderer, gp_highlight_layer layer,
                                            const gp_highlight *highlights, size_t count,
                                            gp_error *error);

/* NULL means the layer's default. */
GP_API gp_status gp_renderer_set_highlight_style(gp_renderer *renderer, gp_highlight_layer layer,
                                                 const gp_highlight_style *style, gp_error *error);

typedef enum gp_id_pass {
    GP_ID_PASS_PIXEL,          /* a 1x1 target, with only the clusters that can touch it */
    GP_ID_PASS_PIXEL_UNCULLED, /* the same with everything submitted, to compare */
    GP_ID_PASS_VIEW            /* the whole view, read at the centre of the pixel */
} gp_id_pass;

typedef struct gp_gpu_pick_options {
    gp_id_pass pass;
    gp_pick_options pick;
    uint64_t reserved[4];
} gp_gpu_pick_options;

/* The identity comes from the id buffer; the rest is worked out exactly on that element. This
 * waits for the GPU. */
GP_API gp_status gp_renderer_pick(gp_renderer *renderer, const gp_camera *camera, gp_vec2 pixel,
                                  const gp_gpu_pick_options *options, gp_hit *hit, gp_error *error);

/* The same without waiting. The answer belongs to the pose and camera at the time of asking. */
GP_API gp_status gp_renderer_pick_begin(gp_renderer *renderer, const gp_camera *camera,
                                        gp_vec2 pixel, const gp_gpu_pick_options *options,
                                        uint32_t *ticket, gp_error *error);

/* Sets `ready`, and when it is true fills `hit` and uses the ticket up. */
GP_API gp_status gp_renderer_pick_poll(gp_renderer *renderer, uint32_t ticket, bool *ready,
                                       gp_hit *hit, gp_error *error);
GP_API void gp_renderer_pick_cancel(gp_renderer *renderer, uint32_t ticket);

/* One pixel of the id buffer. All is GP_NONE where nothing is hit. */
typedef struct gp_id {
    gp_placement placement;
    int32_t node, instance, primitive, element;
    float depth; /* along the view axis; 0 where nothing is hit */
    uint32_t reserved[2];
} gp_id;

/* Reads a rectangle of the whole view's id buffer, in rows from the top. With a radius of 0,
 * points and lines have the default sizes of a picture, as in a map. */
GP_API gp_status gp_renderer_read_ids(gp_renderer *renderer, const gp_camera *camera, uint32_t x,
                                      uint32_t y, uint32_t width, uint32_t height,
                                      const gp_pick_options *options, gp_id *ids, gp_error *error);

typedef struct gp_renderer_stats {
    uint64_t draw_calls, elements; /* submitted by the last draw or pick */
    uint64_t gpu_memory;           /* bytes held */
    const char *device;
    uint64_t reserved[8];
} gp_renderer_stats;

GP_API gp_renderer_stats gp_renderer_get_stats(const gp_renderer *renderer);

#endif
