/* What a renderer holds, and what its passes share. */
#ifndef GPI_RENDER_RENDERER_H
#define GPI_RENDER_RENDERER_H

#include "render/environment.h"
#include "render/queue.h"

/* The block of frame.glsl. */
typedef struct gpi_uniforms {
    float clip[4][4], rays[3][4];
    float planes[GP_SECTION_PLANES][4];
    float background[4], arguments[6][4];
    float eye[3];
    uint32_t orthographic;
    float forward[3], pixel_size;
    float half_window[2], point_radius, line_radius;
    float nearest, farthest, reach, tie;
    float depth_map[3], atlas_size;
    uint32_t light_count, plane_count;
    float point_size, padding;
} gpi_uniforms;

typedef struct gpi_highlights {
    gp_highlight *items; /* one block, with their elements */
    size_t count;
    gp_highlight_style style;
} gpi_highlights;

/* With the picture's list and the environment, all that decides the shaded colours. */
typedef struct gpi_shading {
    uint8_t camera[offsetof(gp_camera, orthographic) + 1];
    uint8_t samples;
    float point_radius, line_radius;
    float background[4]; /* glass shows it */
} gpi_shading;

struct gp_renderer {
    gpi_memory memory;
    gp_scene *scene;
    gp_renderer_options options;
    gpi_gl gl;
    gpi_gl_state host;
    gpi_table assets, programs;
    uint64_t list_revision; /* the scene's, when assets were last swept */
    gpi_object vertex_array, uniform_buffer;
    gpi_uniforms uniforms;
    uint32_t depth_features; /* that the shot adds to each program that writes depth */
    gpi_queue queue;

    gpi_list picture; /* kept while the scene stands still */
    uint64_t picture_revision;
    bool has_picture, picture_has_hidden;
    gpi_shading shading; /* of what `resolved` holds; with no samples, of nothing */
    gpi_list scratch;    /* for ids and highlights */

    gpi_environment environment;
    gpi_target scene_target, resolved, mask, pixels, pixel_ids, view_ids;
    bool supersampled; /* the scene's target has twice the picture's sides */
    gpi_highlights highlights[2];

    gpi_accel *accel;
    struct gpi_ticket *tickets;
    uint32_t ticket_count, last_ticket;
};

/* Each call that uses GL lies between these. The second follows even when the first fails, and
 * passes `status` on. */
gp_status gpi_renderer_enter(gp_renderer *renderer, gp_error *error);
gp_status gpi_renderer_leave(gp_renderer *renderer, gp_status status);

/* Warns about one of a model's "images" or "materials". */
__attribute__((format(printf, 4, 5))) void
gpi_renderer_warn(gp_renderer *renderer, const char *list, int32_t index, const char *format, ...);

void gpi_send_uniforms(gp_renderer *renderer);

/* Sends the uniforms, and chooses the program of a pass that draws no parts. */
gp_status gpi_use_pass(gp_renderer *renderer, gpi_pass pass, uint32_t features);

/* The same, and draws over the whole viewport. */
gp_status gpi_cover_viewport(gp_renderer *renderer, gpi_pass pass, uint32_t features);

/* A rectangle of a camera's pixels, and how it is drawn. */
typedef struct gpi_shot {
    gpi_hit_filter rule;
    gp_vec2 min, max;               /* what the target shows */
    gp_vec2 wanted_min, wanted_max; /* what must be right */
    uint32_t width, height;         /* of the target */
    double point_radius, line_radius;
    bool compose, unculled;
} gpi_shot;

/* The whole view. */
gp_status gpi_shot_init(gpi_shot *shot, const gp_renderer *renderer, const gp_camera *camera,
                        const gp_pick_options *options, gp_error *error);

/* As gp_draw_options gives them. */
static inline void gpi_shot_size_marks(gpi_shot *shot, double point_size, double line_width)
{
    shot->point_radius = point_size == 0 ? 1.5 : point_size / 2;
    shot->line_radius = line_width == 0 ? 0.5 : line_width / 2;
}

/* Marks a list's entries that are in view, fits the range to them, and sets the uniforms. Ids are
 * drawn with their rows from the top. */
void gpi_shot_aim(gp_renderer *renderer, const gpi_shot *shot, gpi_list *list);

/* Clears depth and stencil, and draws the section's caps into them and the colour. */
gp_status gpi_draw_caps(gp_renderer *renderer, gpi_list *list);

/* The caps of some entries into the highlight mask, whose colour mask this is. */
gp_status gpi_mask_caps(gp_renderer *renderer, gpi_list *list, gpi_stretch entries,
                        const GLboolean colors[4]);

/* Queues and draws those of some entries that are in view and of this order. */
gp_status gpi_draw_entries(gp_renderer *renderer, gpi_list *list, gpi_stretch entries,
                           gpi_layer_order order);

/* Leaves the id target bound. */
gp_status gpi_draw_view_ids(gp_renderer *renderer, const gpi_shot *shot);

/* Marks the highlights in the bound target's colour, against its depth. `any` is false when there
 * are none, and the colour is then left alone. */
gp_status gpi_mask_highlights(gp_renderer *renderer, const gpi_shot *shot, bool *any);

/* Lays their fills and outlines over the bound framebuffer, from the resolved mask. */
gp_status gpi_draw_highlights(gp_renderer *renderer, uint32_t features);

gp_status gpi_draw_overlays(gp_renderer *renderer, const gpi_shot *shot, const gp_overlay *overlays,
                            size_t count);

void gpi_tickets_free(gp_renderer *renderer);

#endif
