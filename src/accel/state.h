/* What the acceleration structure holds. Parts are known by their slots in the scene's table. */
#ifndef GPI_ACCEL_STATE_H
#define GPI_ACCEL_STATE_H

#include "accel/static_bvh.h"
#include "accel/visitor.h"
#include "base/bitset.h"
#include "base/table.h"
#include "bvh/tlas.h"

/* Every part is in exactly one of the first three sets. */
typedef enum gpi_part_set {
    GPI_LOOSE,   /* in no tree: every query looks at it */
    GPI_DYNAMIC, /* its leaf of the dynamic tree holds it */
    GPI_STATIC,  /* the static tree does */
    GPI_TIMED,   /* another time of its clip takes it out of its tree */
    GPI_SWEPT,   /* its box holds it at every time of its clip */
    GPI_CACHED,  /* it has an entry in `deformed` */
    /* These go by a placement's first slot. */
    GPI_PLAYED,      /* its last change was one of time */
    GPI_UNSWEEPABLE, /* its parts' boxes over the clip overlap too much to be of use */
    GPI_SWEEP_TRIED, /* its parts have had such boxes, or are about to */
    GPI_SWEEP_DUE,   /* they are about to */
    GPI_SET_COUNT
} gpi_part_set;

struct gpi_accel {
    gp_scene *scene;
    gpi_memory *memory;
    gp_tier max_tier;
    gpi_isa isa;
    uint64_t revision; /* the scene's, at the last sync */
    bool read_only;
    gp_tier prepared_tier; /* GP_TIER_DEFAULT for none since parts last moved */

    uint32_t slot_end;
    gpi_bitset sets[GPI_SET_COUNT];
    struct gpi_blas_entry **blas_by_slot; /* NULL until a query reaches the part */
    gpi_table blas_by_geometry;
    gpi_table deformed; /* by slot */
    size_t deformed_bytes;
    float *spare_vertices; /* the last entry's to go, for the next pose */

    gpi_tlas dynamic;
    uint32_t quiet_queries; /* since parts last moved, up to a few */
    uint32_t restless;      /* loose parts that the last edits moved */
    uint32_t unfit;         /* loose parts that the last fit could not take */
    uint64_t loose_visits;  /* to the others, since that fit */
    uint64_t swept_visits;  /* since the time last changed */
    uint32_t swept_queries; /* the same, up to two */

    uint32_t last_moved; /* parts that the last edits moved, loose or not by now */

    /* The static parts: by their boxes for frusta, and by their triangles for rays. */
    gpi_tlas static_parts;
    bool static_parts_are_stale; /* a refit has moved some since */
    gpi_static_bvh static_bvh;
    uint32_t static_refused; /* parts that its last build left out */
    uint64_t static_asks;    /* rays that a new build would have served */
    uint64_t pose_asks;      /* rays since parts last moved */
    uint64_t stale_asks;     /* rays since its styles went stale */
    uint64_t static_price;   /* of a build, in rays; 0 until it is needed */
    bool refit_tried;        /* since parts last moved */

    gpi_work_counts work;
};

/* Whether a slot had a part at the last sync. */
static inline bool gpi_accel_holds(const gpi_accel *accel, uint32_t slot)
{
    return gpi_bitset_has(&accel->sets[GPI_LOOSE], slot) ||
           gpi_bitset_has(&accel->sets[GPI_DYNAMIC], slot) ||
           gpi_bitset_has(&accel->sets[GPI_STATIC], slot);
}

#endif
