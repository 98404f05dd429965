/* From a hit triangle to the face or the piece that it belongs to. */
#ifndef GLPICK_FACE_H
#define GLPICK_FACE_H

#include "pick.h"

typedef struct gp_face_options {
    double angle; /* the most that neighbours may bend; 0 means 30 degrees, and stops at fillets */
    bool ignore_ids; /* go by the angle even where the author gave ids */
    uint64_t reserved[4];
} gp_face_options;

/* Triangles of one primitive. Start it zeroed. Passing it again reuses its memory. */
typedef struct gp_face {
    uint32_t id;        /* the lowest of `elements`: the same from any of them, in any pose */
    uint32_t *elements; /* ascending */
    size_t element_count;
    double area;          /* in world space, in the current pose */
    gp_vec3 *outline;     /* the same: two points for each edge of its border */
    size_t outline_count; /* edges */
    uint64_t reserved[8];
} gp_face;

/* The triangles that share the hit's feature id, or else those that are connected to it and meet
 * within the angle, across split vertices. */
GP_API gp_status gp_face_find(gp_picker *picker, const gp_hit *hit, const gp_face_options *options,
                              gp_face *face, gp_error *error);

/* All that is connected to the hit triangle, for models merged into one mesh. */
GP_API gp_status gp_piece_find(gp_picker *picker, const gp_hit *hit, gp_face *piece,
                               gp_error *error);

GP_API void gp_face_free(gp_face *face);

#endif
