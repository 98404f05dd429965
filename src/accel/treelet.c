#include "accel/treelet.h"

typedef struct refinery {
    gpi_memory *memory;
    const gpi_blas *blas;
    const gpi_vertices *vertices;
    gpi_prim_ref *refs;
    uint32_t ref_count;
    gpi_triangle_block *blocks;
    uint32_t block_count;
    bool out_of_memory;
} refinery;

static void gather_triangles(refinery *work, gpi_ref ref)
{
    if (ref == GPI_NOTHING) return;
    if (gpi_ref_is_node(ref)) {
        for (uint32_t child = 0; child < GPI_BVH_WIDTH; child++)
            gather_triangles(work, work->blas->tree.nodes[ref].children[child]);
        return;
    }
    const gpi_geometry *geometry = work->vertices->geometry;
    uint32_t elements[GPI_CLUSTER_SIZE];
    uint32_t count =
        gpi_cluster_elements(geometry, work->blas->order, gpi_ref_index(ref), elements);
    for (size_t i = 0; i < count; i++) {
        f4 corners[3];
        gpi_load_triangle(work->vertices, elements[i], corners);
        if (elements[i] < geometry->first_element || !gpi_triangle_is_proper(corners)) continue;
        gpi_fbox box = gpi_triangle_box(corners);
        work->refs[work->ref_count++] = gpi_prim_ref_from(box, elements[i]);
    }
}

static gpi_ref make_block(void *context, const gpi_prim_ref *refs, uint32_t count)
{
    refinery *work = context;
    uint32_t elements[GPI_BLOCK_TRIANGLES] = {0};
    f4 corners[3 * GPI_BLOCK_TRIANGLES];
    for (size_t i = 0; i < count; i++) {
        elements[i] = refs[i].id;
        gpi_load_triangle(work->vertices, refs[i].id, &corners[3 * i]);
    }
    gpi_triangle_block block;
    if (!gpi_block_fill(&block, elements, corners, count)) return GPI_NOTHING;
    if (!GPI_RESERVE(work->memory, work->blocks, work->block_count + 1)) {
        work->out_of_memory = true;
        return GPI_LEAF;
    }
    work->blocks[work->block_count] = block;
    return GPI_LEAF | work->block_count++;
}

bool gpi_treelet_refine(gpi_memory *memory, const gpi_blas *blas, const gpi_vertices *vertices,
                        gpi_treelet *treelet)
{
    refinery work = {.memory = memory, .blas = blas, .vertices = vertices};
    work.refs = GPI_NEW(memory, gpi_prim_ref, (size_t)treelet->cluster_count * GPI_CLUSTER_SIZE);
    if (!work.refs) return false;
    gather_triangles(&work, treelet->coarse);
    gpi_bvh_build_options options = {.make_leaf = make_block,
                                     .context = &work,
                                     .leaf_size = GPI_BLOCK_TRIANGLES,
                                     .node_cost = 16};
    bool built = gpi_bvh_build(memory, work.refs, work.ref_count, &options, &treelet->fine) &&
                 !work.out_of_memory;
    gpi_free(work.refs);
    if (!built) {
        gpi_bvh_free(&treelet->fine);
        gpi_free(work.blocks);
        return false;
    }
    gpi_shrink(memory, &work.blocks, work.block_count, sizeof *work.blocks);
    treelet->blocks = work.blocks;
    return true;
}
