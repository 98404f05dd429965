/* What a query asks of the acceleration structure, and how it is handed what may be hit. */
#ifndef GPI_ACCEL_VISITOR_H
#define GPI_ACCEL_VISITOR_H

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
    /* For rays, and optional: one triangle whose posed vertices the structure has at hand. A
     * visitor that has it must also bear with a part that comes again after another, and with a
     * triangle that comes twice. */
    bool (*visit_posed)(gpi_visitor *self, uint32_t element, const gp_vec3 corners[3]);
    /* Optional: the only placement of interest, though others may still come. */
    const gpi_placement *only;
    double farthest; /* the greatest depth of interest; the visitor may lower it as it goes */
    gpi_element_mask shapes; /* which parts a frustum visits; a ray visits triangles */
    bool whole_clusters; /* a frustum need not weed out the elements of a cluster that it enters */
};

enum { GPI_BATCH = 32 };

/* As in gp_picker_stats. */
typedef struct gpi_work_counts {
    uint64_t parts_screened, parts_posed, nodes_visited, elements_scanned, builds;
} gpi_work_counts;

#endif
