/* A ray or a frustum on its way through the structure. The kernels work in floats, and widen every
 * test by a bound on their rounding, so that they lose nothing which the exact test would hit. */
#ifndef GPI_ACCEL_QUERY_H
#define GPI_ACCEL_QUERY_H

#include "accel/blas.h"
#include "accel/state.h"

/* Sixteen roundings of a float, and ninety of a double. */
#define GPI_FLOAT_SLACK 0x1p-20
#define GPI_DOUBLE_SLACK 1e-14

/* The least size of most blocks in a flat tree, as a share of its reach. A ray's slack must stay
 * well below it, or the ray would enter the empty boxes of the grid. */
#define GPI_FLAT_GRAIN (128 * GPI_FLOAT_SLACK)

/* The sizes of boxes for which a ray's products stay within the range of floats. */
#define GPI_LEAST_REACH 1e-12
#define GPI_GREATEST_REACH 1e15

typedef struct gpi_query {
    gpi_accel *accel;
    gpi_visitor *visitor;
    const gpi_ray_query *ray;   /* NULL for a frustum */
    const gpi_frustum *frustum; /* for a ray, NULL until gpi_query_frustum */
    gpi_frustum ray_frustum;
    bool may_write; /* the structure is not being read by other threads */
    bool may_build;
    bool may_refine; /* one treelet a query */

    gpi_posed_part part;
    enum { GPI_PART_WAITING, GPI_PART_ENTERED, GPI_PART_SKIPPED } state;
} gpi_query;

/* Four planes, one in each lane, as functions of a position. */
typedef struct gpi_lanes {
    f4 x, y, z, offset;
} gpi_lanes;

/* A query in the space of some boxes. Depth there is (depth - shift) * scale. */
typedef struct gpi_local {
    gpi_lanes sides; /* for a ray, only after gpi_local_sides */
    double shift, scale;
    float nearest, slack;
    bool is_ray;
    /* Which of a node's planes to read for each axis, as indices into its floats. */
    uint8_t entries[5][3];
    union {
        struct {
            f4 origin, direction; /* the direction's largest component is 1 or -1 */
            f4 inverse, entry_shift, exit_shift;
            uint32_t axis; /* of that component */
        } ray;
        f4 depth;
    };
} gpi_local;

/* The frustum, or for a ray the one as wide as its drift. */
const gpi_frustum *gpi_query_frustum(gpi_query *query);

/* The query in the space that `to_world` maps from. False when it misses `bounds`. */
bool gpi_query_localize(gpi_query *query, const gpi_affine *to_world, const gp_box *bounds,
                        gpi_local *local);

/* A ray in the flat tree's space, which is only shifted, and whose rounding errors are those of a
 * size `reach`. `local->is_ray` is false when the ray is too coarse for it. */
bool gpi_probe_shift(const gpi_query *query, gp_vec3 origin, const gp_box *bounds, double reach,
                     gpi_local *local);

/* The same as gpi_query_localize, by planes even for a ray. */
bool gpi_frustum_localize(const gpi_frustum *frustum, double farthest, const gpi_affine *to_world,
                          const gp_box *bounds, gpi_local *local);

void gpi_local_sides(gpi_local *local);

/* Two planes that meet in the ray, with their offsets in the last lanes. */
GPI_INLINE void gpi_local_planes(const gpi_local *local, f4 planes[2])
{
    static const f4 units[] = {
        {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}};
    static const uint8_t axes[] = {0, 1, 2, 0, 1};
    const float *origin = (const float *)&local->ray.origin,
                *direction = (const float *)&local->ray.direction;
    uint32_t z = local->ray.axis;
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t side = axes[z + 1 + i];
        float shear = -direction[side] * direction[z];
        planes[i] =
            units[z + 1 + i] + units[z] * shear - (f4){0, 0, 0, origin[side] + shear * origin[z]};
    }
}

/* Four planes in double, each with a scale and a slack, laid out for vectors. */
typedef struct gpi_sides {
    double x[4], y[4], z[4], offset[4], scale[4], slack[4];
} gpi_sides;

GPI_INLINE void gpi_set_side(gpi_sides *sides, int lane, gp_plane plane, double scale, double slack)
{
    sides->x[lane] = plane.normal.x;
    sides->y[lane] = plane.normal.y;
    sides->z[lane] = plane.normal.z;
    sides->offset[lane] = plane.offset;
    sides->scale[lane] = scale;
    sides->slack[lane] = slack;
}

/* Rounds each plane times its scale. It is moved outward by its slack, and by the share `rounding`
 * of the terms that a position within `reach` of zero adds up. */
static inline void gpi_set_lanes(gpi_lanes *lanes, const gpi_sides *sides, gp_vec3 reach,
                                 double rounding)
{
    float made[4][4];
    for (int i = 0; i < 4; i++) {
        double terms = fabs(sides->x[i]) * reach.x + fabs(sides->y[i]) * reach.y +
                       fabs(sides->z[i]) * reach.z + fabs(sides->offset[i]);
        double offset = sides->offset[i] + rounding * terms + sides->slack[i];
        made[0][i] = (float)(sides->x[i] * sides->scale[i]);
        made[1][i] = (float)(sides->y[i] * sides->scale[i]);
        made[2][i] = (float)(sides->z[i] * sides->scale[i]);
        made[3][i] = (float)gpi_min(offset * sides->scale[i], 1e30);
    }
    memcpy(lanes, made, sizeof made);
}

/* A scale that keeps a plane's terms far from the ends of the range of floats. */
double gpi_lane_scale(gp_plane plane, gp_vec3 reach);

static inline gp_vec3 gpi_box_reach(const gp_box *box)
{
    return (gp_vec3){gpi_max(gpi_max(-box->min.x, box->max.x), 1e-30),
                     gpi_max(gpi_max(-box->min.y, box->max.y), 1e-30),
                     gpi_max(gpi_max(-box->min.z, box->max.z), 1e-30)};
}

GPI_INLINE float gpi_local_depth(const gpi_local *local, double depth)
{
    return (float)gpi_clamp((depth - local->shift) * local->scale, -3e38, 3e38);
}

GPI_INLINE f4 gpi_lanes_at(const gpi_lanes *lanes, float x, float y, float z)
{
    return f4_madd(lanes->x, f4_splat(x),
                   f4_madd(lanes->y, f4_splat(y), f4_madd(lanes->z, f4_splat(z), lanes->offset)));
}

/* False when the visitor wants no more of the part. */
GPI_INLINE bool gpi_query_enter(gpi_query *query)
{
    if (query->state == GPI_PART_WAITING)
        query->state = query->visitor->enter(query->visitor, &query->part) ? GPI_PART_ENTERED
                                                                           : GPI_PART_SKIPPED;
    return query->state == GPI_PART_ENTERED;
}

GPI_INLINE bool gpi_query_emit(gpi_query *query, uint32_t *elements, uint32_t count)
{
    uint32_t first = query->part.pose.geometry->first_element, kept = 0;
    for (uint32_t i = 0; first && i < count; i++)
        if (elements[i] >= first) elements[kept++] = elements[i];
    if (first) count = kept;
    if (count && gpi_query_enter(query) && !query->visitor->visit(query->visitor, elements, count))
        query->state = GPI_PART_SKIPPED;
    return query->state != GPI_PART_SKIPPED;
}

/* False when the visitor wants no more of the part. */
GPI_INLINE bool gpi_query_emit_block(gpi_query *query, const gpi_triangle_block *block,
                                     uint32_t candidates)
{
    gpi_visitor *visitor = query->visitor;
    for (; candidates; candidates &= candidates - 1) {
        if (!gpi_query_enter(query)) return false;
        int triangle = __builtin_ctz(candidates);
        uint32_t element = gpi_block_element(block, triangle);
        gp_vec3 corners[3];
        for (int i = 0; i < 3; i++) corners[i] = gpi_block_corner(block, triangle, i);
        if (visitor->visit_posed ? !visitor->visit_posed(visitor, element, corners)
                                 : !visitor->visit(visitor, &element, 1))
            return false;
    }
    return true;
}

#endif
