/* The index finds the elements of a scene that may touch a ray or a beam. It never leaves out one
 * that does; deciding is the visitor's job. It watches the scene, and builds structure for
 * whatever is asked often. When memory runs short it does without. */
#ifndef GPI_ACCEL_ACCEL_H
#define GPI_ACCEL_ACCEL_H

#include "base/parallel.h"
#include "base/simd.h"
#include "scene/pose.h"

#include <glpick/pick.h>

typedef struct gpi_accel gpi_accel;

/* The space on the positive side of four planes, which are functions of (point - origin). */
typedef struct gpi_frustum {
    gp_vec3 origin;
    gp_plane sides[4];
    gp_plane depth;
    double nearest; /* the least depth of interest */
} gpi_frustum;

/* origin + depth * direction. */
typedef struct gpi_ray_query {
    gp_ray ray;
    double nearest;
    double drift; /* how far rounding may have moved the origin along each axis */
} gpi_ray_query;

typedef struct gpi_posed_part {
    gpi_placement *placement;
    const gpi_part *part;
    gpi_pose pose;
} gpi_posed_part;

typedef enum gpi_element_mask {
    GPI_TRIANGLES = 1,
    GPI_POINTS_AND_LINES = 2,
    GPI_ALL_ELEMENTS = 3
} gpi_element_mask;

/* Parts come once each, and like their elements roughly nearest first. */
typedef struct gpi_visitor gpi_visitor;
struct gpi_visitor {
    /* Comes before a part's first elements. False skips the part. `part` holds until the next. */
    bool (*enter)(gpi_visitor *self, const gpi_posed_part *part);
    /* At most GPI_BATCH at a time. False skips the rest of the part. */
    bool (*visit)(gpi_visitor *self, const uint32_t *elements, uint32_t count);
    /* For rays, and optional: one triangle whose posed vertices the index has at hand. A visitor
     * that has it must also bear with a part that comes again after another. */
    bool (*visit_posed)(gpi_visitor *self, uint32_t element, const gp_vec3 corners[3]);
    double farthest; /* the greatest depth of interest; the visitor may lower it as it goes */
    gpi_element_mask shapes; /* which parts a beam visits; a ray visits triangles */
    bool whole_clusters;     /* a beam need not weed out the elements of a cluster that it enters */
};

enum { GPI_BATCH = 32 };

gpi_accel *gpi_accel_create(gp_scene *scene, gpi_memory *memory, gp_tier max_tier, gpi_isa isa);
void gpi_accel_destroy(gpi_accel *index);

/* Catches up with the scene, and lets go of what was removed. Call it before each query. */
gp_status gpi_accel_sync(gpi_accel *index, gp_error *error);

/* Syncs and builds up to a tier, posed vertices included. Until the scene's next edit, syncing and
 * queries then only read. */
gp_status gpi_accel_prepare(gpi_accel *index, gp_tier tier, gpi_pool *pool, gp_error *error);

/* Prepares clusters for the length of one query. Letting go, with the same `held`, lets later ones
 * build again unless the caller had prepared. */
gp_status gpi_accel_hold(gpi_accel *index, gpi_pool *pool, bool *held, gp_error *error);
void gpi_accel_release(gpi_accel *index, bool held);

bool gpi_accel_has_points_or_lines(const gpi_accel *index);

/* A visitor must not start another query on the same index. */
void gpi_accel_raycast(gpi_accel *index, const gpi_ray_query *probe, gpi_visitor *visitor);
void gpi_accel_overlap_frustum(gpi_accel *index, const gpi_frustum *beam, gpi_visitor *visitor);

#endif
