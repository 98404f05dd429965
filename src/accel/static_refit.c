#include "accel/static_refit.h"

#include "accel/deformed_cache.h"

/* Places a dead part anew, and finds its vertices. */
static bool revive(gpi_accel *accel, gpi_static_part *part, gpi_stream *positions)
{
    gpi_static_bvh *bvh = &accel->static_bvh;
    if (part->is_live || gpi_static_part_of(bvh, part->slot) != part) return false;
    const gpi_part *source = &accel->scene->parts[part->slot];
    const gpi_geometry *geometry = source->geometry;
    gpi_pose pose;
    gpi_part_pose(source->placement, source, &pose);
    gpi_vertices vertices = gpi_rest_vertices(geometry);
    if (part->has_vertex_ids ? geometry->topology_revision != part->revision
                             : geometry->position_revision != part->revision || !pose.posed.data)
        return false;
    if (!pose.posed.data) {
        gpi_deformed_cache *cache = gpi_deformed_entry(accel, part->slot);
        if (!cache || !gpi_deformed_pose(accel, cache, &pose)) return false;
        vertices = gpi_deformed_vertices(cache, geometry);
    }
    gpi_static_part placed = *part;
    if (!gpi_static_part_place(bvh, &placed, &pose, vertices.bounds) ||
        (part->root != GPI_NOTHING && !(gpi_static_instance_slack(&placed) <= part->mesh_slack)))
        return false;
    *part = placed;
    part->is_live = part->is_revived = true;
    gpi_static_part_style(part, source);
    *positions = vertices.positions;
    bvh->dead_count--;
    return true;
}

/* False where the leaf's box stays as it is. */
static bool refit_leaf(gpi_accel *accel, gpi_ref leaf, const gpi_stream *positions, gpi_fbox *box)
{
    gpi_static_bvh *bvh = &accel->static_bvh;
    uint32_t index = gpi_ref_index(leaf);
    uint32_t owner = leaf & GPI_LEAF ? bvh->blocks[index].owner : index;
    const gpi_static_part *part = &bvh->parts[owner];
    if (!part->is_revived) return false;
    if (leaf & GPI_LEAF) {
        if (part->has_vertex_ids)
            gpi_block_set_vertices(&bvh->blocks[index], positions[owner].data,
                                   positions[owner].stride, bvh->vertex_ids[index]);
        *box = gpi_static_block_box(part, &bvh->blocks[index]);
    } else {
        *box =
            gpi_static_box(part, gpi_fbox_around(accel->scene->parts[part->slot].geometry->bounds));
    }
    *box = gpi_fbox_grown(*box, part->slack);
    return true;
}

/* Returns the box around a node. Depth first, it meets the blocks much as they lie in memory. */
static gpi_fbox refit_node(gpi_accel *accel, gpi_ref ref, const gpi_stream *positions)
{
    gpi_bvh_node *node = &accel->static_bvh.nodes[ref].node;
    gpi_fbox whole = gpi_fbox_empty();
    for (uint32_t child = 0; child < GPI_BVH_WIDTH && node->children[child] != GPI_NOTHING;
         child++) {
        gpi_fbox box;
        if (gpi_ref_is_node(node->children[child]))
            box = refit_node(accel, node->children[child], positions);
        else if (!refit_leaf(accel, node->children[child], positions, &box))
            box = gpi_child_box(node, child);
        gpi_set_child_box(node, child, box);
        whole = gpi_fbox_union(whole, box);
    }
    return whole;
}

uint32_t gpi_static_refit(gpi_accel *accel)
{
    gpi_static_bvh *bvh = &accel->static_bvh;
    gpi_stream *positions = GPI_NEW(accel->memory, gpi_stream, bvh->part_count);
    uint32_t count = 0;
    for (uint32_t i = 0; positions && i < bvh->part_count; i++) {
        bvh->parts[i].is_revived = false;
        count += revive(accel, &bvh->parts[i], &positions[i]);
    }
    if (count) {
        refit_node(accel, 0, positions);
        bvh->cost = gpi_static_cost(bvh);
        accel->work.builds++;
    }
    gpi_free(positions);
    return count;
}
