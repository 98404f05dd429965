/* What the index knows of one placement: where its parts are, and their posed vertices. */
#ifndef GPI_ACCEL_PLACEMENT_ACCEL_H
#define GPI_ACCEL_PLACEMENT_ACCEL_H

#include "accel/static_bvh.h"
#include "accel/tlas.h"
#include "base/table.h"

/* Shared by all the placements of a model. */
typedef struct gpi_blas_set {
    uint64_t key;
    uint32_t users, count;
    gpi_blas shapes[]; /* by geometry */
} gpi_blas_set;

/* A deforming part's vertices, kept while the pose holds. */
typedef struct gpi_still {
    gpi_blas shape;
    gpi_stream positions; /* NULL data until earned */
    gp_box bounds;
    float *block;
    size_t charge; /* its share of the index's `still_bytes` */
    uint64_t work; /* elements deformed in this pose for want of it */
} gpi_still;

static inline gpi_vertices gpi_still_vertices(const gpi_still *still, const gpi_geometry *geometry)
{
    return (gpi_vertices){geometry, still->positions, &still->bounds};
}

typedef enum gpi_fit {
    GPI_FIT_NONE,  /* the grove is out of date, and every part is looked at */
    GPI_FIT_TIGHT, /* it holds the parts in this pose */
    /* It holds them at every time of the clip, so playing costs nothing until a ray reaches a part.
     * Those that deform are left out, and always looked at. */
    GPI_FIT_SWEPT
} gpi_fit;

typedef struct gpi_layout {
    gpi_placement *placement; /* dangles between its removal and the next sync */
    gpi_blas_set *shapes;
    gp_placement id;
    gpi_fit fit;
    uint64_t revision; /* the placement's pose_revision that all this is for */
    uint32_t asks;     /* in this pose, up to a few */
    uint32_t plays;    /* poses in a row that only time made */
    uint64_t visits;   /* to parts, in this pose */
    uint32_t moves;    /* of single parts, since the grove was fitted */
    bool sweeps_too_wide;
    bool in_grove; /* among the index's members, at `member` */
    uint32_t member;
    gpi_tlas grove;
    uint32_t *deforming; /* parts */
    uint32_t deforming_count;
    gpi_table stills; /* by part */
} gpi_layout;

/* Catches up with an edited pose. */
void gpi_layout_sync(gpi_accel *index, gpi_layout *layout);

/* Counts a query, and fits the grove if that has been earned. */
void gpi_layout_ask(gpi_accel *index, gpi_layout *layout);

void gpi_layout_fit(gpi_accel *index, gpi_layout *layout, gpi_fit fit);

/* Around all its parts, in world space. */
gp_box gpi_layout_bounds(gpi_layout *layout);

/* Finds or adds a part's entry. NULL when out of memory. */
gpi_still *gpi_layout_still(gpi_accel *index, gpi_layout *layout, uint32_t part);

/* Poses the vertices and clusters them. False when that would take too much memory. */
bool gpi_still_fill(gpi_accel *index, gpi_still *still, const gpi_pose *pose, const gpi_blas *rest);

/* Frees what it holds, without touching the placement. */
void gpi_layout_free(gpi_accel *index, gpi_layout *layout);

struct gpi_accel {
    gp_scene *scene;
    gpi_memory *memory;
    gp_tier max_tier;
    gpi_isa isa;
    uint64_t revision, list_revision; /* the scene's, at the last sync */
    bool read_only, has_points_or_lines;
    gp_tier prepared_tier; /* GP_TIER_DEFAULT for none since the last edit */

    gpi_layout **layouts; /* in the order of their ids */
    uint32_t layout_count;
    gpi_table shape_sets; /* by model */
    size_t still_bytes;

    /* Placements that have kept still are members of a grove. One that moves leaves a NULL there,
     * and joins the loose ones, which every query looks at. */
    gpi_tlas grove;
    gpi_layout **members, **loose;
    uint32_t loose_count;
    uint64_t loose_visits; /* to those that could be members */

    gpi_flat flat;
    uint32_t flat_mark; /* counts the passes of flattening */
};

/* A layout that is asked this often in one pose is taken to be keeping still. */
enum { GPI_SETTLED_ASKS = 3 };

/* Makes members of the settled placements. */
void gpi_accel_regroup(gpi_accel *index);

#endif
