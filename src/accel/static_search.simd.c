/* Takes a ray down the flat tree. */
#include "accel/traverse.h"

/* A plane of the tree's space, as a function of a strand's vertices. */
GPI_INLINE f4 plane_through(f4 plane, const f4 rows[3])
{
    f4 sum = f4_madd(rows[0], f4_splat(plane[0]), (f4){0, 0, 0, plane[3]});
    return f4_madd(rows[2], f4_splat(plane[2]), f4_madd(rows[1], f4_splat(plane[1]), sum));
}

GPI_INLINE uint32_t strand_of(gpi_ref leaf)
{
    return gpi_ref_index(leaf) >> GPI_STRAND_BITS;
}

GPI_INLINE const gpi_triangle_block *pack_of(const gpi_flat *flat, gpi_ref leaf)
{
    return &flat->packs[flat->strands[strand_of(leaf)].first_pack + leaf % (1U << GPI_STRAND_BITS)];
}

/* A warm pick mostly waits for memory, so all that a leaf needs is sent for at once. */
GPI_INLINE void send_for(const void *context, gpi_ref leaf)
{
    const gpi_accel *index = context;
    const gpi_strand *strand = &index->flat.strands[strand_of(leaf)];
    __builtin_prefetch(&index->flat.maps[strand_of(leaf)]);
    gpi_prefetch(pack_of(&index->flat, leaf), sizeof(gpi_triangle_block));
    const gpi_placement *placement = index->layouts[strand->layout]->placement;
    gpi_prefetch(&placement->nodes[strand->node], sizeof(gpi_node_state));
    __builtin_prefetch(&placement->parts[strand->part]);
}

static void emit(gpi_query *query, const gpi_strand *strand, const gpi_triangle_block *pack,
                 uint32_t candidates)
{
    const gpi_layout *layout = query->index->layouts[strand->layout];
    const gpi_part *part = &layout->placement->parts[strand->part];
    if (part != query->part.part) {
        query->state = GPI_PART_WAITING;
        query->part.placement = layout->placement;
        query->part.part = part;
        gpi_part_locate(layout->placement, part, &query->part.pose);
    }
    /* Posed vertices have the order of the shape at rest. */
    if (!gpi_query_emit_pack(query, &layout->shapes->shapes[part->geometry], pack, candidates))
        query->state = GPI_PART_SKIPPED;
}

void GPI_KERNEL(gpi_search_flat)(gpi_query *query, gpi_local *local)
{
    const gpi_flat *flat = &query->index->flat;
    f4 planes[2];
    gpi_local_planes(local, planes);
    local->ray.entry_shift += flat->corner * local->ray.inverse;
    local->ray.exit_shift += flat->corner * local->ray.inverse;
    local->ray.inverse *= flat->cell;
    query->part.part = NULL;
    gpi_traversal walk;
    gpi_traversal_start(&walk, flat->nodes, 0);
    for (gpi_ref leaf;
         (leaf = gpi_traversal_next(&walk, local, GPI_GRID_WALKER, query->visitor->farthest,
                                    send_for, query->index)) != GPI_NOTHING;) {
        const f4 *rows = flat->maps[strand_of(leaf)].rows;
        const gpi_triangle_block *pack = pack_of(flat, leaf);
        f4 own[2] = {plane_through(planes[0], rows), plane_through(planes[1], rows)};
        uint32_t candidates = gpi_block_candidates(pack, own, local->slack);
        if (candidates) emit(query, &flat->strands[strand_of(leaf)], pack, candidates);
    }
}
