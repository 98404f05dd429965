/* The arithmetic is that of gpi_crossing_depth, gpi_tie_interval and
 * gpi_hit_filter_keeps, step for step, so a map has the bits of a pick. Whatever is not a clear win
 * or a clear loss goes to the filter itself. */
#include "raster/resolve.h"

#include "raster/tile_buffer.h"

/* A comparison of doubles gives two bits for each lane. */
enum { LANES = GPI_WIDTH / 2, FIRST_BITS = 0x55 };

typedef double dw __attribute__((vector_size(sizeof(fw))));
typedef int64_t lw __attribute__((vector_size(sizeof(fw))));

GPI_INLINE dw dw_load(const double *from)
{
    return (dw)fw_load(from);
}

GPI_INLINE dw dw_splat(double value)
{
#if GPI_WIDTH == 8
    return (dw){value, value, value, value};
#else
    return (dw){value, value};
#endif
}

GPI_INLINE fw choose(iw mask, fw yes, fw no)
{
    return (fw)((mask & (iw)yes) | (~mask & (iw)no));
}

GPI_INLINE void store_where(iw mask, void *to, fw value)
{
    fw_store(to, choose(mask, value, fw_load(to)));
}

GPI_INLINE dw dw_abs(dw value)
{
    return (dw)((lw)value & INT64_MAX);
}

/* Nearness never falls, so the lanes that did not win may ask for the lowest. */
GPI_INLINE void write_depths(float *depth_buffer, iw won, dw limit, bool orthographic)
{
    dw floor = dw_splat(GPI_LEAST_DEPTH);
    dw nearness = orthographic ? -limit : 1 / (dw)choose((iw)(limit > floor), (fw)limit, (fw)floor);
    nearness = (dw)choose(won, (fw)nearness, (fw)dw_splat(-INFINITY));
#if GPI_WIDTH == 8
    f4 narrow = __builtin_convertvector(nearness, f4);
#else
    f4 narrow = {(float)nearness[0], (float)nearness[1], -INFINITY, -INFINITY};
#endif
    f4_store(depth_buffer, f4_max(f4_min(narrow, f4_splat(FLT_MAX)), f4_load(depth_buffer)));
}

/* `wanted` has a bit for each sample from `x` on. Returns the first bit of each lane that lies on
 * an edge. */
GPI_INLINE uint32_t resolve_lanes(gpi_tile *tile, bool orthographic, uint32_t x, uint32_t y,
                                  uint32_t wanted, const gpi_view_triangle *triangle)
{
    const gp_vec3 *corners = triangle->corners;
    static const int32_t lane_bits[8] = {1, 1, 2, 2, 4, 4, 8, 8};
    const gpi_hit_filter *filter = &tile->sampling->filter;
    dw across = dw_load(tile->columns + x), us[3];
    double upward = tile->rows[y], vs[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        us[i] = corners[i].x - (orthographic ? across : across * corners[i].z);
        vs[i] = corners[i].y - (orthographic ? upward : upward * corners[i].z);
    }
    dw a = us[1] * vs[2] - vs[1] * us[2], b = us[2] * vs[0] - vs[2] * us[0];
    dw c = us[0] * vs[1] - vs[0] * us[1];
    dw factor = 1 / (a + b + c);
    dw depth = (a * corners[0].z + b * corners[1].z + c * corners[2].z) * factor;

    iw positive = (iw)(a > 0) & (iw)(b > 0) & (iw)(c > 0);
    iw negative = (iw)(a < 0) & (iw)(b < 0) & (iw)(c < 0);
    iw outside =
        ((iw)(a < 0) | (iw)(b < 0) | (iw)(c < 0)) & ((iw)(a > 0) | (iw)(b > 0) | (iw)(c > 0));
    iw open = (((iw)fw_load(lane_bits) & (int32_t)wanted) != 0) & ~outside;
    iw faces = tile->surface.part_filter.double_sided                          ? positive | negative
               : tile->surface.reversed != tile->surface.part_filter.back_only ? negative
                                                                               : positive;
    for (uint32_t i = 0; i < filter->plane_count; i++) {
        gp_plane plane = filter->planes[i];
        dw u = orthographic ? across : across * depth;
        dw v = orthographic ? dw_splat(upward) : upward * depth;
        open &=
            ~(iw)(plane.normal.x * u + plane.normal.y * v + plane.normal.z * depth + plane.offset <
                  0);
    }

    uint32_t at = gpi_tile_at(x, y);
    dw tolerance = triangle->rounding * dw_abs(factor);
    dw most = (dw_abs(depth) + filter->view.extent) * GPI_TIE_SHARE;
    dw front = depth - (dw)choose((iw)(tolerance < most), (fw)tolerance, (fw)most),
       back = depth + tolerance;
    dw before = dw_load(tile->fronts + at);
    iw accepted =
        open & faces & (iw)(depth >= filter->view.nearest) & (iw)(depth <= filter->view.farthest);
    iw won = accepted & (iw)(back < before);
    store_where(won, tile->fronts + at, (fw)front);
    store_where(won, tile->backs + at, (fw)back);
    store_where(won, tile->winner_fronts + at, (fw)front);
    store_where(won, tile->winner_depths + at, (fw)depth);
    store_where(won, tile->keys + at,
                (fw)((lw){0} + (int64_t)(tile->part_key | triangle->element)));
    dw limit = back + dw_abs(back) * GPI_NEARNESS_SLACK;
    write_depths(&tile->raster.depth_buffer[y][x], won, limit, orthographic);
    tile->hit_count += (uint32_t)__builtin_popcount(iw_bits(won & (iw)(before == INFINITY))) / 2;
    tile->change_count += LANES;
    uint32_t ties =
        iw_bits(accepted & ~won & (iw)(front <= dw_load(tile->backs + at))) & FIRST_BITS;
    for (; __builtin_expect(ties != 0, 0); ties &= ties - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(ties) / 2;
        gpi_tile_offer(tile, x + lane, y, triangle->element, depth[lane],
                       (gpi_interval){front[lane], back[lane]});
    }
    return iw_bits(open & ~(positive | negative)) & FIRST_BITS;
}

GPI_INLINE void resolve_runs(gpi_tile *tile, bool orthographic, const gpi_triangle_batch *batch,
                             uint32_t run_count)
{
    for (const gpi_sample_run *run = tile->raster.runs, *end = run + run_count; run < end;) {
        uint32_t number = run->triangle;
        gpi_view_triangle triangle;
        gpi_batch_triangle(&tile->surface, &tile->rounding, batch, number, &triangle);
        for (; run < end && run->triangle == number; run++) {
            for (uint32_t mask = run->mask; mask;) {
                uint32_t skipped = (uint32_t)__builtin_ctz(mask), x = run->x + skipped;
                uint32_t left =
                    resolve_lanes(tile, orthographic, x, run->y, mask >> skipped, &triangle);
                for (; __builtin_expect(left != 0, 0); left &= left - 1)
                    gpi_tile_test(&tile->raster, x + (uint32_t)__builtin_ctz(left) / 2, run->y,
                                  &triangle);
                mask &= ~0U << (skipped + LANES);
            }
        }
    }
}

void GPI_KERNEL(gpi_resolve_opaque)(gpi_rasterizer *raster, const gpi_triangle_batch *batch,
                                    uint32_t run_count)
{
    if (raster->orthographic) resolve_runs((gpi_tile *)raster, true, batch, run_count);
    else resolve_runs((gpi_tile *)raster, false, batch, run_count);
}
