/* When each structure is built. The rule is that of renting or buying: something is built once
 * going without it has cost about as much as building it will. */
#ifndef GPI_ACCEL_POLICY_H
#define GPI_ACCEL_POLICY_H

enum {
    /* A geometry with no more elements than this is always scanned. */
    GPI_TINY_GEOMETRY = 8,
    /* Up to this many, clustering is too quick to be worth taking in steps. */
    GPI_SMALL_GEOMETRY = 4096,
    /* Vertices that were just replaced may be again soon, so they are scanned this often first. */
    GPI_SCANS_AFTER_UPDATE = 6,
    /* A treelet is built after this many visits for each of its clusters. */
    GPI_REFINING_VISITS = 12,
    /* A deforming part's vertices are cached once this many passes over them have been spent. */
    GPI_POSING_PASSES = 2,
    /* Many nodes over one large skinned mesh must not multiply its size. */
    GPI_MOST_DEFORMED_BYTES = 256 << 20,

    /* A part that this many queries in a row found unchanged is taken to be keeping still. */
    GPI_SETTLED_QUERIES = 3,
    GPI_FEWEST_TLAS_PARTS = 3,
    /* A query that is limited to a placement with no more parts than this goes straight to them. */
    GPI_FEW_PARTS = 8,

    /* The static BVH takes about as long to build as it saves on a ray for each few triangles. */
    GPI_FEWEST_STATIC_RAYS = 1000,
    GPI_TRIANGLES_A_RAY = 8,
    GPI_TRIANGLES_A_REFIT_RAY = 128,
    /* Up to this size its memory is small enough for a few thousand hovers to earn it. */
    GPI_MOST_HOVER_TRIANGLES = 1 << 20,
    GPI_MOST_STATIC_TRIANGLES = 1 << 28,
    /* Beyond this many triangles of repeated geometries, it holds instances in place of copies. */
    GPI_MOST_COPIED_TRIANGLES = 1 << 18,
    /* Splitting long triangles adds at most so many boxes for each hundred. */
    GPI_SPLIT_PERCENT = 25
};

#endif
