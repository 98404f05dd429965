/* Casts neighbouring rays from one origin together, as a camera's or a lidar's are. The frustum
 * around them picks a node's children, and the rays themselves decide which are entered. The exact
 * test takes four rays at a time. A ray with a tie, or a hit that needs more of the hit rule, then
 * meets its few triangles again on its own. For AVX2. */
#ifndef GPI_QUERY_RAY_PACKET_H
#define GPI_QUERY_RAY_PACKET_H

#include "query/packet_block.h"

static void gpi_packet_enter_instance(gpi_ray_packet *packet, const gpi_static_part *part)
{
    fw along[3][GPI_PACKET_GROUPS];
    f4 origin = f4_load3(part->inverse[3]), size = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        origin += f4_load3(part->inverse[axis]) * packet->origin[axis];
        size += f4_abs(f4_load3(part->inverse[axis]));
        for (int group = 0; group < GPI_PACKET_GROUPS; group++)
            along[axis][group] = packet->along[0][group] * part->inverse[0][axis] +
                                 packet->along[1][group] * part->inverse[1][axis] +
                                 packet->along[2][group] * part->inverse[2][axis];
    }
    gpi_packet_space_init(&packet->spaces[1], along, origin,
                          size * packet->margin + f4_abs(origin) * 0x1p-21F);
}

/* A bit for each child that the frustum enters, the farthest first, and their order. */
GPI_INLINE uint32_t gpi_packet_children(const gpi_ray_packet *packet, const gpi_packet_space *space,
                                        const gpi_ordered_node *node, iw *order)
{
    fw from = fw_splat(0), to = fw_splat(packet->last);
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        fw depth = fw_madd(fw_load(node->node.planes[space->planes[i]]), fw_splat(space->slopes[i]),
                           fw_splat(space->shifts[i]));
        if (i % 2) to = fw_min(depth, to);
        else from = fw_max(depth, from);
    }
    iw entered = from <= to;
    *order = (iw)_mm256_srlv_epi32((__m256i)fw_load(node->orders),
                                   _mm256_set1_epi32(space->order_shift)) &
             7;
    return iw_bits((iw)fw_lookup8((const fw *)&entered, *order));
}

/* A bit for each ray that enters a child's box. */
GPI_INLINE uint32_t gpi_packet_entering(const gpi_ray_packet *packet, const gpi_packet_space *space,
                                        const gpi_bvh_node *node, uint32_t child)
{
    fw planes[6];
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++)
        planes[i] = fw_splat(node->planes[i][child]) - fw_splat(space->origins[i]);
    uint32_t rays = 0;
#pragma GCC unroll 4
    for (int group = 0; group < GPI_PACKET_GROUPS; group++) {
        fw from = packet->nearest[group], to = packet->farthest[group];
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++) {
            fw a = planes[2 * axis] * space->inverses[axis][group];
            fw b = planes[2 * axis + 1] * space->inverses[axis][group];
            from = fw_max(fw_min(a, b), from);
            to = fw_min(fw_max(a, b), to);
        }
        rays |= iw_bits(from <= to) << 8 * group;
    }
    return rays & packet->active;
}

/* False when the rays meet too many triangles. */
GPI_INLINE bool gpi_packet_traverse(gpi_ray_packet *packet, const gpi_ray_job *job, bool any)
{
    const gpi_static_bvh *bvh = &job->accel->static_bvh;
    const gpi_packet_space *space = packet->spaces;
    /* Each entry is a child's number among those of all nodes. */
    uint32_t stack[2 * GPI_MAX_PENDING + 2 * GPI_BVH_WIDTH], top = 0, rays = 0;
    for (gpi_ref ref = 0;;) {
        if (gpi_ref_is_node(ref)) {
            iw order;
            const gpi_ordered_node *node = &bvh->nodes[ref];
            GPI_FOR_BITS (i, gpi_packet_children(packet, space, node, &order)) {
                uint32_t child = (uint32_t)order[i];
                gpi_ref next = node->node.children[child];
                stack[top] = ref * GPI_BVH_WIDTH + child;
                top += next != GPI_NOTHING;
                gpi_prefetch(next & GPI_LEAF ? (const void *)&bvh->blocks[gpi_ref_index(next)]
                                             : &bvh->nodes[gpi_ref_index(next)],
                             128);
            }
        } else if (ref & GPI_LEAF) {
            const gpi_triangle_block *block = &bvh->blocks[gpi_ref_index(ref)];
            if (!gpi_packet_visit_block(packet, job, &bvh->parts[block->owner + space->instance],
                                        block, rays, any))
                return false;
        } else {
            gpi_packet_enter_instance(packet, &bvh->parts[gpi_ref_index(ref)]);
            space = &packet->spaces[1];
            packet->spaces[1].instance = gpi_ref_index(ref);
            stack[top++] = GPI_LEAVE_INSTANCE;
            ref = bvh->parts[space->instance].root;
            continue;
        }
        for (rays = 0; !rays; packet->steps++) {
            if (!top) return true;
            uint32_t entry = stack[--top];
            if (entry == GPI_LEAVE_INSTANCE) {
                space = packet->spaces;
                continue;
            }
            const gpi_bvh_node *node = &bvh->nodes[entry / GPI_BVH_WIDTH].node;
            rays = gpi_packet_entering(packet, space, node, entry % GPI_BVH_WIDTH);
            ref = node->children[entry % GPI_BVH_WIDTH];
        }
    }
}

static void gpi_packet_replay(const gpi_ray_packet *packet, const gpi_ray_job *job,
                              const gpi_ray_range *range, uint32_t ray)
{
    gpi_ray_state state;
    if (!gpi_range_start(&state, job, range, range->first + ray)) return;
    for (uint32_t i = 1; i < packet->triangle_count; i++) {
        const gpi_packet_triangle *met = &packet->triangles[i];
        if (met->rays >> ray & 1) gpi_ray_test(&state, job, met->part, met->block, met->triangle);
    }
    gpi_range_report(&state, job, range, range->first + ray);
}

GPI_INLINE void gpi_packet_report(gpi_ray_packet *packet, const gpi_ray_job *job,
                                  const gpi_ray_range *range, uint32_t count)
{
    double distances[GPI_PACKET_RAYS], u[GPI_PACKET_RAYS], v[GPI_PACKET_RAYS];
    int64_t winners[GPI_PACKET_RAYS];
    memcpy(winners, packet->winners, sizeof winners);
    uint32_t again = packet->doubtful;
    if (range->any) {
        for (uint32_t i = 0; i < count; i++) range->any[range->first + i] = winners[i];
    } else if (packet->triangle_count == 1) {
        for (uint32_t i = 0; i < count; i++)
            range->nearest[range->first + i] = packet->triangles[0].point;
    } else {
        memcpy(u, packet->u, sizeof u);
        memcpy(v, packet->v, sizeof v);
        for (size_t quad = 0; quad < GPI_PACKET_QUADS; quad++)
            _mm256_storeu_pd(
                &distances[4 * quad],
                _mm256_min_pd(gpi_packet_distances(packet, (int)quad, packet->depths[quad]),
                              _mm256_set1_pd(INFINITY)));
        for (uint32_t i = 0; i < count; i++) {
            gp_surface_point *point = &range->nearest[range->first + i];
            const gp_surface_point *source =
                &packet->triangles[winners[i] & (GPI_PACKET_TRIANGLES - 1)].point;
            *point = *source;
            point->distance = distances[i];
            point->u = (float)fabs(u[i]);
            point->v = (float)v[i];
            point->back_face = source->back_face != (u[i] < 0);
        }
        again |= packet->tied;
        for (uint32_t i = 2; packet->twins && i < packet->triangle_count; i++)
            if (packet->triangles[i].point.placement != packet->triangles[1].point.placement)
                again |= packet->twins;
    }
    GPI_FOR_BITS (i, again & UINT32_MAX >> (GPI_PACKET_RAYS - count))
        gpi_packet_replay(packet, job, range, (uint32_t)i);
}

/* Casts a range's first rays for as long as packets pay, and moves its start past them. */
static void gpi_cast_packets(const gpi_ray_job *job, gpi_ray_range *range)
{
    /* Rays on their own take about as long as this many steps of a packet each. */
    enum { STEPS_A_RAY = 5, MOST_CREDIT = 16 * STEPS_A_RAY * GPI_PACKET_RAYS };
    gpi_ray_packet packet;
    for (int64_t credit = MOST_CREDIT / 8; credit > 0 && range->first < range->end;) {
        uint32_t count = gpi_packet_start(&packet, job, range);
        if (!count || !gpi_packet_traverse(&packet, job, range->any)) return;
        gpi_packet_report(&packet, job, range, count);
        range->first += count;
        credit += (int64_t)STEPS_A_RAY * count - packet.steps;
        if (credit > MOST_CREDIT) credit = MOST_CREDIT;
    }
}

#endif
