/* Anchors: spots on a surface that follow it through any pose. */
#ifndef GLPICK_ANCHOR_H
#define GLPICK_ANCHOR_H

#include "pick.h"

typedef struct gp_anchor {
    uint64_t model; /* a fingerprint of the part's geometry, to tell another model from it */
    int32_t node, instance, primitive;
    uint32_t element;
    double weights[3];
    bool back_face;
    uint64_t reserved[4];
} gp_anchor;

typedef struct gp_anchor_state {
    gp_vec3 position, normal; /* in world space; the normal is on the side that was picked */
    /* With a camera: */
    gp_vec2 pixel;
    bool in_view; /* within the viewport and the near and far planes */
    bool hidden;  /* out of view, not drawn, cut away, or behind something */
    uint64_t reserved[4];
} gp_anchor_state;

GP_API gp_status gp_anchor_from_hit(gp_picker *picker, const gp_hit *hit, gp_anchor *anchor,
                                    gp_error *error);

/* Where the anchor is now. `camera` may be NULL. Fails when it does not fit the placed model. */
GP_API gp_status gp_anchor_locate(gp_picker *picker, gp_placement placement,
                                  const gp_anchor *anchor, const gp_camera *camera,
                                  const gp_pick_options *options, gp_anchor_state *state,
                                  gp_error *error);

#define GP_ANCHOR_TEXT_SIZE 192

/* The versioned text form, which every later release reads. */
GP_API void gp_anchor_to_text(const gp_anchor *anchor, char text[GP_ANCHOR_TEXT_SIZE]);
GP_API gp_status gp_anchor_from_text(const char *text, gp_anchor *anchor, gp_error *error);

#endif
