/* The search's way through the static BVH. For search.simd.c. */
#ifndef GPI_PROXIMITY_SEARCH_STATIC_H
#define GPI_PROXIMITY_SEARCH_STATIC_H

#include "proximity/traverse.h"
#include "proximity/visitor.h"

#include <float.h>

/* Once the frame's unit and slack are set. */
GPI_INLINE void gpi_near_frame_set_box(gpi_near_frame *frame, const gpi_near_search *search,
                                       bool is_box)
{
    frame->low = -f4_splat(frame->slack);
    frame->high = f4_splat(frame->slack);
    frame->is_aligned = false;
    if (!is_box) return;
    f4 low = gpi_f4_from(gpi_scale(search->low, frame->unit)),
       high = gpi_f4_from(gpi_scale(search->high, frame->unit));
    frame->low += f4_max(low * (1 + 0x1p-20F), f4_splat(-FLT_MAX));
    frame->high += f4_min(high * (1 + 0x1p-20F), f4_splat(FLT_MAX));
}

/* A radius in a frame, rounded up. */
GPI_INLINE float gpi_near_reach(double radius, const gpi_near_frame *frame)
{
    return (float)gpi_min(radius * frame->unit * (1 + 0x1p-22), 1e30);
}

GPI_INLINE void gpi_near_load_vertices(const gpi_triangle_block *block, size_t vector, fw xyz[3])
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        xyz[axis] = fw_load(&block->coordinates[axis][vector * GPI_WIDTH]);
}

/* A block's triangles from `first` on, from its placed vertices. Returns the lanes that have one.
 */
GPI_INLINE iw gpi_near_block_triangles(const gpi_triangle_block *block, fw xyz[GPI_VECTORS][3],
                                       uint32_t first, gpi_near_triangles *triangles)
{
    iw words = (iw)fw_load((const char *)block + offsetof(gpi_triangle_block, triangles) +
                           sizeof(float) * first);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const fw table[] = {xyz[0][axis], xyz[GPI_VECTORS - 1][axis]};
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++)
            triangles->corners[corner][axis] = fw_lookup8(table, words >> GPI_CORNER_BITS * corner);
    }
    return (words != 0) & (gpi_near_lanes(first) < GPI_BLOCK_TRIANGLES);
}

/* Triangles that wait for the exact test until the floats have found how near the nearest is. */
typedef struct gpi_near_waiting {
    fw least; /* of their distances; infinite in a lane with none */
    const gpi_triangle_block *block;
    const gpi_static_part *part;
    uint32_t first;
    bool may_be_absent;
} gpi_near_waiting;

enum { GPI_MOST_WAITING = 16 };

/* One search's state. */
typedef struct gpi_near_static {
    gpi_near_frame frame; /* of the main tree */
    f4 offset;            /* of the tree's origin from the search's, in the search's axes */
    gpi_near_search *search;
    const gpi_static_bvh *bvh;
    uint32_t plain; /* the gpi_static_flag that spares a part the filter, or 0 */
    float reach, limit;
    float nearest;    /* some triangle that counts is no further */
    bool is_streamed; /* the visitor is busy with other points until the end */
    uint32_t waiting_count;
    gpi_near_waiting waiting[GPI_MOST_WAITING];
} gpi_near_static;

/* A streamed point starts again on its own. */
GPI_INLINE void gpi_near_static_give_up(gpi_near_static *work)
{
    work->reach = work->limit = -1;
    work->waiting_count = 0;
}

GPI_INLINE void gpi_near_static_narrow(gpi_near_static *work, float reach)
{
    float limit = gpi_near_limit(reach);
    work->reach = reach < work->reach ? reach : work->reach;
    work->limit = limit < work->limit ? limit : work->limit;
}

GPI_INLINE void gpi_near_static_emit(gpi_near_search *search, const gpi_near_waiting *entry,
                                     int triangle)
{
    const gpi_static_part *part = entry->part;
    const gpi_triangle_block *block = entry->block;
    f4 own[3];
    gpi_near_element found;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        gp_vec3 at = gpi_block_corner(block, triangle, i);
        own[i] = gpi_f4_from(at);
        found.corners[i] = gpi_affine_vector(&part->to_world, at);
    }
    if (part->has_vertex_ids && !gpi_triangle_is_proper(own)) return;
    found.slot = part->slot;
    found.element = gpi_block_element(block, triangle);
    found.corner_count = 3;
    found.may_be_absent = entry->may_be_absent;
    found.mirrored = part->flags & GPI_STATIC_MIRRORED;
    found.origin = gpi_affine_origin(&part->to_world);
    search->visit(search, &found);
}

static void gpi_near_static_flush(gpi_near_static *work)
{
    gpi_near_search *search = work->search;
    for (uint32_t i = 0; i < work->waiting_count; i++) {
        const gpi_near_waiting *entry = &work->waiting[i];
        for (uint32_t bits = iw_bits(~(entry->least > work->reach)); bits; bits &= bits - 1)
            gpi_near_static_emit(search, entry, (int)entry->first + __builtin_ctz(bits));
    }
    work->waiting_count = 0;
    gpi_near_static_narrow(work, gpi_near_reach(search->radius, &work->frame));
}

static void gpi_near_static_make_room(gpi_near_static *work)
{
    if (!work->is_streamed) {
        gpi_near_static_flush(work);
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->waiting_count; i++) {
        work->waiting[kept] = work->waiting[i];
        kept += iw_bits(~(work->waiting[i].least > work->reach)) != 0;
    }
    work->waiting_count = kept;
    if (kept == GPI_MOST_WAITING) gpi_near_static_give_up(work);
}

GPI_INLINE bool gpi_near_static_wants(const gpi_near_static *work, const gpi_static_part *part)
{
    if (isnan(part->rows[0][3])) return false;
    return part->flags & work->plain || gpi_near_wants(work->search, part->slot);
}

GPI_INLINE void gpi_near_static_block(gpi_near_static *work, const gpi_static_part *part,
                                      const gpi_triangle_block *block, bool is_box)
{
    const gpi_near_search *search = work->search;
    const gpi_near_frame *frame = &work->frame;
    bool is_turned = is_box && search->axes;
    bool may_be_absent = !(part->flags & work->plain) && search->part_filter.tests_alpha;
    fw xyz[GPI_VECTORS][3];
#pragma GCC unroll 2
    for (uint32_t i = 0; i < GPI_VECTORS; i++) {
        fw own[3];
        gpi_near_load_vertices(block, i, own);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            xyz[i][axis] = gpi_near_row(
                part->rows[axis], part->rows[axis][3] + (is_turned ? 0 : work->offset[axis]), own);
        if (is_turned) gpi_near_place(frame, xyz[i]);
    }
    for (uint32_t first = 0; first < GPI_BLOCK_TRIANGLES; first += GPI_WIDTH) {
        gpi_near_triangles triangles;
        iw valid = gpi_near_block_triangles(block, xyz, first, &triangles);
        fw least, most;
        if (is_box) {
            least = fw_sqrt(gpi_near_triangle_boxes(frame, &triangles)) - 2 * part->slack;
        } else {
            float slack = part->slack + frame->slack;
            gpi_near_distances(&triangles, &least, &most);
            least -= slack;
            if (search->shrinks && !may_be_absent) {
                float nearest = fw_least(gpi_near_strike(most, ~valid))[0] + slack;
                work->nearest = nearest < work->nearest ? nearest : work->nearest;
                gpi_near_static_narrow(work, nearest);
            }
        }
        least = gpi_near_strike(least, ~valid);
        work->waiting[work->waiting_count] =
            (gpi_near_waiting){least, block, part, first, may_be_absent};
        work->waiting_count += iw_bits(~(least > work->reach)) != 0;
        if (work->waiting_count > (search->shrinks || is_box ? GPI_MOST_WAITING - 1 : 0))
            gpi_near_static_make_room(work);
    }
}

static void gpi_near_static_instance(gpi_near_static *work, const gpi_static_part *part)
{
    const gpi_static_bvh *bvh = work->bvh;
    bool is_box = work->search->is_box;
    gpi_near_frame frame;
    for (int i = 0; i < 3; i++) {
        f4 outer = work->frame.rows[i];
        frame.rows[i] = f4_load(part->rows[0]) * outer[0] + f4_load(part->rows[1]) * outer[1] +
                        f4_load(part->rows[2]) * outer[2] + (f4){0, 0, 0, outer[3]};
    }
    frame.slack = part->slack + work->frame.slack;
    frame.low = work->frame.low - 2 * part->slack;
    frame.high = work->frame.high + 2 * part->slack;
    gpi_near_frame_align(&frame);
    frame.is_aligned &= !is_box;
    gpi_near_traversal traversal;
    gpi_near_start(&traversal, bvh->nodes, sizeof *bvh->nodes, part->root);
    for (gpi_ref leaf;
         (leaf = gpi_near_next(&traversal, &frame, frame.is_aligned, work->limit)) != GPI_NOTHING;)
        if (gpi_near_static_wants(work, part))
            gpi_near_static_block(work, part, &bvh->blocks[gpi_ref_index(leaf)], is_box);
}

/* `is_box` is a constant in each call, so that each gets code of its own. */
GPI_INLINE void gpi_near_static_tree(gpi_near_static *work, bool is_box)
{
    const gpi_static_bvh *bvh = work->bvh;
    bool is_aligned = !is_box || !work->search->axes;
    gpi_near_traversal traversal;
    gpi_near_start(&traversal, bvh->nodes, sizeof *bvh->nodes, 0);
    for (gpi_ref leaf; (leaf = gpi_near_next(&traversal, &work->frame, is_aligned, work->limit)) !=
                       GPI_NOTHING;) {
        uint32_t index = gpi_ref_index(leaf);
        const gpi_static_part *part =
            &bvh->parts[leaf & GPI_LEAF ? bvh->blocks[index].owner : index];
        if (!gpi_near_static_wants(work, part)) continue;
        if (leaf & GPI_LEAF) gpi_near_static_block(work, part, &bvh->blocks[index], is_box);
        else gpi_near_static_instance(work, part);
    }
}

/* False when there is no static BVH that a search from there can use. */
GPI_INLINE bool gpi_near_static_init(gpi_near_static *work, gpi_near_search *search, gp_vec3 origin,
                                     double radius, bool is_box)
{
    const gpi_static_bvh *bvh = &search->accel->static_bvh;
    gp_vec3 from = gpi_sub(bvh->origin, origin);
    double distance = gpi_largest(from);
    if (!bvh->nodes || !(distance < 0x1p16 * bvh->reach)) return false;
    work->search = search;
    work->bvh = bvh;
    work->plain = search->is_plain && !bvh->styles_are_stale ? GPI_STATIC_SEEN : 0;
    work->is_streamed = false;
    work->waiting_count = 0;

    /* The boxes and each part's slack already cover the rounding of what is in the tree. */
    const gpi_affine *axes = is_box ? search->axes : NULL;
    gpi_near_frame *frame = &work->frame;
    frame->unit = 1;
    frame->slack = (float)(0x1p-19 * (axes ? 4 * (distance + bvh->reach) : distance) +
                           0x1p-50 * gpi_largest(origin));
    f4 offset = work->offset = gpi_f4_from(axes ? gpi_affine_vector(axes, from) : from);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        f4 row = axes ? gpi_f4_from(axes->rows[i].normal) : (f4){i == 0, i == 1, i == 2, 0};
        frame->rows[i] = __builtin_shufflevector(row, f4_splat(offset[i]), 0, 1, 2, 4);
    }
    gpi_near_frame_set_box(frame, search, is_box);
    frame->scale = f4_splat(1);
    frame->before = offset - frame->high;
    frame->after = frame->low - offset;
    work->nearest = work->reach = work->limit = INFINITY;
    gpi_near_static_narrow(work, gpi_near_reach(radius, frame));
    return true;
}

/* False when there is no static BVH that this search can use. */
static bool gpi_near_search_static(gpi_near_search *search)
{
    gpi_near_static work;
    if (!gpi_near_static_init(&work, search, search->origin, search->radius, search->is_box))
        return false;
    if (search->is_box) gpi_near_static_tree(&work, true);
    else gpi_near_static_tree(&work, false);
    gpi_near_static_flush(&work);
    return true;
}

#endif
