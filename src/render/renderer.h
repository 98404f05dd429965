/* What a renderer holds, and what its passes share. */
#ifndef GPI_RENDER_RENDERER_H
#define GPI_RENDER_RENDERER_H

#include "gl/state.h"
#include "render/draw/contacts.h"
#include "render/draw/pass_view.h"
#include "render/draw/queue.h"
#include "render/resources/environment.h"

typedef struct gpi_highlights {
    gp_highlight *items; /* one block, with their elements */
    size_t count;
    gp_highlight_style style;
} gpi_highlights;

/* With the picture's list and the environment, all that decides the shaded colours. */
typedef struct gpi_shading {
    uint8_t camera[offsetof(gp_camera, orthographic) + 1];
    uint8_t samples;
    bool z_up, ground_shadow;
    float point_radius, line_radius;
    float background[4]; /* glass shows it */
} gpi_shading;

/* The lines of the picture that `resolved` holds. */
typedef struct gpi_edges {
    gpi_framebuffer surfaces, found, lines;
    uint32_t kinds; /* that `lines` holds, see edges.c; 0 when it is stale */
    gpi_draw_list list;
    gpi_contacts contacts;
    bool has_list, list_has_caps;
} gpi_edges;

/* A square of ground under the scene. */
typedef struct gpi_ground {
    gpi_framebuffer ids, shadow;
    gp_vec3 center;
    double side;                      /* 0 under an empty scene */
    uint64_t revision, list_revision; /* the scene's */
    bool is_known, z_up, has_hidden, is_held;
} gpi_ground;

struct gp_renderer {
    gpi_memory memory;
    gp_scene *scene;
    gpi_device device;
    gpi_gl_state host;
    uint64_t list_revision; /* the scene's, when GPU models were last swept */
    gpi_gl_object vertex_array, uniform_buffer;
    gpi_queue queue;

    gpi_draw_list picture; /* kept while the scene stands still */
    uint64_t picture_revision;
    bool has_picture, picture_has_hidden, picture_is_physical;
    gpi_shading shading;   /* of what `resolved` holds; with no samples, of nothing */
    gpi_draw_list scratch; /* for ids and highlights */
    gpi_contacts picture_contacts, id_contacts;

    gpi_environment environment;
    gpi_framebuffer scene_target, resolved, winners, mask_target, mask, pixels, pixel_ids, view_ids;
    gpi_framebuffer face_counts; /* for the caps that a stencil cannot count */
    bool supersampled;           /* the scene's target has twice the picture's sides */
    gpi_highlights highlights[2];
    gpi_edges edges;
    gpi_ground ground;

    gpi_accel *accel;
    struct gpi_readback *readbacks;
    uint32_t readback_count, last_ticket;
};

/* Each call that uses GL lies between these. The second follows even when the first fails, and
 * passes `status` on. */
gp_status gpi_renderer_enter(gp_renderer *renderer, gp_error *error);
gp_status gpi_renderer_leave(gp_renderer *renderer, gp_status status);

/* Frees what grows with the scene. */
void gpi_renderer_free_lists(gp_renderer *renderer);

/* The whole view. */
gp_status gpi_renderer_start_view(gpi_pass_view *view, const gp_renderer *renderer,
                                  const gp_camera *camera, const gp_pick_options *options,
                                  gp_error *error);

#endif
