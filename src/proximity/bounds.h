/* Bounds, in floats, on the distances to several boxes or triangles at once. For *.simd.c files. */
#ifndef GPI_PROXIMITY_BOUNDS_H
#define GPI_PROXIMITY_BOUNDS_H

#include "bvh/bvh.h"

enum { GPI_VECTORS = GPI_BVH_WIDTH / GPI_WIDTH };

/* A search as seen from the space of some boxes or vertices. No inverse is needed, so it suits a
 * flattened part as well. */
typedef struct gpi_near_frame {
    f4 rows[3];   /* to the search's axes, from its origin */
    f4 low, high; /* its box, grown by `slack` */
    float slack;  /* covers the rounding of a distance */
    double unit;  /* the length here of one world unit */
    /* Where the rows only stretch along the boxes' axes and then turn, the distance to a box is
     * exact: along each axis it is the greater of min * scale + before and after - max * scale. */
    bool is_aligned;
    f4 scale, before, after;
} gpi_near_frame;

/* For a point, once the rows and the slack are set. */
GPI_INLINE void gpi_near_frame_align(gpi_near_frame *frame)
{
    f4 squares = {0}, products = {0}, offsets = {0};
    for (int i = 0; i < 3; i++) {
        f4 row = frame->rows[i];
        squares += row * row;
        products += row * __builtin_shufflevector(row, row, 1, 2, 0, 3);
        offsets += row * row[3];
    }
    f4 scale = f4_sqrt(squares), next = __builtin_shufflevector(scale, scale, 1, 2, 0, 3);
    i4 is_square =
        (f4_abs(products) <= scale * next * 0x1p-20F) & (scale > 1e-12F) & (scale < 1e12F);
    frame->is_aligned = (i4_bits(is_square) & 7) == 7;
    frame->scale = scale;
    /* The margin also covers the shear that the test lets pass. */
    frame->before = offsets / scale - 8 * frame->slack;
    frame->after = -(offsets / scale) - 8 * frame->slack;
}

GPI_INLINE fw gpi_near_dot(const fw a[3], const fw b[3])
{
    return fw_madd(a[0], b[0], fw_madd(a[1], b[1], a[2] * b[2]));
}

GPI_INLINE fw gpi_near_row(const float *row, float offset, const fw xyz[3])
{
    fw sum = fw_madd(xyz[0], fw_splat(row[0]), fw_splat(offset));
    return fw_madd(xyz[2], fw_splat(row[2]), fw_madd(xyz[1], fw_splat(row[1]), sum));
}

GPI_INLINE void gpi_near_place(const gpi_near_frame *frame, fw xyz[3])
{
    const fw own[3] = {xyz[0], xyz[1], xyz[2]};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        xyz[i] = gpi_near_row((const float *)&frame->rows[i], frame->rows[i][3], own);
}

/* How far a range is from the search's box along one of its axes. NaN gives 0. */
GPI_INLINE fw gpi_near_gap(const gpi_near_frame *frame, int axis, fw min, fw max)
{
    return fw_max(fw_max(min - frame->high[axis], frame->low[axis] - max), fw_splat(0));
}

/* No more than the squared distances to GPI_WIDTH children. */
GPI_INLINE fw gpi_near_boxes(const gpi_near_frame *frame, bool is_aligned, const gpi_bvh_node *node,
                             uint32_t first)
{
    fw gaps[3], centers[3], halves[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        fw min = fw_load(&node->planes[2 * i][first]),
           max = fw_load(&node->planes[2 * i + 1][first]);
        if (is_aligned) {
            fw scale = fw_splat(frame->scale[i]);
            gaps[i] = fw_max(fw_max(fw_madd(min, scale, fw_splat(frame->before[i])),
                                    fw_madd(max, -scale, fw_splat(frame->after[i]))),
                             fw_splat(0));
        } else {
            centers[i] = max * 0.5F + min * 0.5F;
            halves[i] = max * 0.5F - min * 0.5F;
        }
    }
    if (is_aligned) return gpi_near_dot(gaps, gaps);
    gpi_near_place(frame, centers);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        f4 sizes = f4_abs(frame->rows[i]);
        fw half = gpi_near_row((const float *)&sizes, 0, halves);
        gaps[i] = gpi_near_gap(frame, i, centers[i] - half, centers[i] + half);
    }
    return gpi_near_dot(gaps, gaps);
}

/* GPI_WIDTH triangles in the search's axes, by corner and then by axis. */
typedef struct gpi_near_triangles {
    fw corners[3][3];
} gpi_near_triangles;

/* The squared distances to their boxes. */
GPI_INLINE fw gpi_near_triangle_boxes(const gpi_near_frame *frame,
                                      const gpi_near_triangles *triangles)
{
    fw gaps[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        fw a = triangles->corners[0][i], b = triangles->corners[1][i], c = triangles->corners[2][i];
        gaps[i] = gpi_near_gap(frame, i, fw_min(fw_min(a, b), c), fw_max(fw_max(a, b), c));
    }
    return gpi_near_dot(gaps, gaps);
}

GPI_INLINE fw fw_sqrt(fw a)
{
#if defined(GPI_AVX2)
    return _mm256_sqrt_ps(a);
#else
    return f4_sqrt(a);
#endif
}

/* The least lane, in every lane. */
GPI_INLINE fw fw_least(fw a)
{
#if defined(GPI_AVX2)
    a = fw_min(a, __builtin_shufflevector(a, a, 4, 5, 6, 7, 0, 1, 2, 3));
    a = fw_min(a, __builtin_shufflevector(a, a, 2, 3, 0, 1, 6, 7, 4, 5));
    return fw_min(a, __builtin_shufflevector(a, a, 1, 0, 3, 2, 5, 4, 7, 6));
#else
    a = fw_min(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
    return fw_min(a, __builtin_shufflevector(a, a, 1, 0, 3, 2));
#endif
}

GPI_INLINE fw gpi_near_share(fw part, fw whole)
{
    return fw_min(fw_max(part / whole, fw_splat(0)), fw_splat(1));
}

/* Bounds on their distances from zero, but for the slack. It guesses each closest point, whose
 * distance is an upper bound. The triangle's least extent in that direction is a lower one. Both
 * hold however poor the guess is, so slivers need no care. `most` is infinite for a triangle that
 * the search may leave out, and `least` is NaN where nothing is known. */
GPI_INLINE void gpi_near_distances(const gpi_near_triangles *triangles, fw *least, fw *most)
{
    const fw *a = triangles->corners[0], *b = triangles->corners[1], *c = triangles->corners[2];
    const fw ab[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]},
             ac[3] = {c[0] - a[0], c[1] - a[1], c[2] - a[2]},
             bc[3] = {c[0] - b[0], c[1] - b[1], c[2] - b[2]};
    fw ab2 = gpi_near_dot(ab, ab), ac2 = gpi_near_dot(ac, ac), bc2 = gpi_near_dot(bc, bc),
       mixed = gpi_near_dot(ab, ac);
    fw on_ab = -gpi_near_dot(a, ab), on_ac = -gpi_near_dot(a, ac), on_bc = -gpi_near_dot(b, bc);

    /* The best point of each edge, and how much its squared distance exceeds that of a. */
    fw s = gpi_near_share(on_ab, ab2), t = gpi_near_share(on_ac, ac2),
       r = gpi_near_share(on_bc, bc2);
    fw by_ab = s * fw_madd(s, ab2, -2 * on_ab), by_ac = t * fw_madd(t, ac2, -2 * on_ac),
       by_bc = fw_madd(r, fw_madd(r, bc2, -2 * on_bc), ab2 - 2 * on_ab);
    iw is_ac = by_ac < by_ab, is_bc = by_bc < fw_min(by_ab, by_ac);
    fw u = fw_select(is_bc, 1 - r, (fw)((iw)s & ~is_ac)),
       v = fw_select(is_bc, r, (fw)((iw)t & is_ac));

    fw factor = 1 / (ab2 * ac2 - mixed * mixed);
    fw inner_u = (ac2 * on_ab - mixed * on_ac) * factor,
       inner_v = (ab2 * on_ac - mixed * on_ab) * factor;
    iw is_inside = (inner_u > 0) & (inner_v > 0) & (inner_u + inner_v < 1);
    u = fw_select(is_inside, inner_u, u);
    v = fw_select(is_inside, inner_v, v);

    fw guess[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) guess[i] = fw_madd(v, ac[i], fw_madd(u, ab[i], a[i]));
    fw length = fw_sqrt(fw_madd(guess[0], guess[0], guess[1] * guess[1]) +
                        fw_madd(guess[2], guess[2], fw_splat(1e-36F)));
    *least =
        fw_min(fw_min(gpi_near_dot(a, guess), gpi_near_dot(b, guess)), gpi_near_dot(c, guess)) /
        length;
    iw is_proper = (fw_min(fw_min(ab2, ac2), bc2) > 0) & (length < INFINITY);
    *most = fw_select(is_proper, length, fw_splat(INFINITY));
}

#endif
