/* Refines a patch: a tree over its single triangles, whose leaves are packs. */
#include "accel/shape.h"

typedef struct refinery {
    gpi_memory *memory;
    const gpi_shape *shape;
    const gpi_vertices *vertices;
    gpi_item *items;
    uint32_t item_count;
    gpi_pack *packs;
    uint32_t pack_count;
    bool out_of_memory;
} refinery;

static void gather_triangles(refinery *work, gpi_ref ref)
{
    if (ref == GPI_NOTHING) return;
    if (gpi_ref_is_node(ref)) {
        for (uint32_t slot = 0; slot < GPI_FAN; slot++)
            gather_triangles(work, work->shape->tree.nodes[ref].children[slot]);
        return;
    }
    const gpi_geometry *geometry = work->vertices->geometry;
    uint32_t elements[GPI_CLUSTER_SIZE], corners[3 * GPI_CLUSTER_SIZE];
    uint32_t count =
        gpi_cluster_elements(geometry, work->shape->order, gpi_ref_index(ref), elements);
    gpi_element_vertices(geometry, elements, count, corners);
    gpi_fbox limits = gpi_fbox_around(*work->vertices->bounds);
    for (size_t i = 0; i < count; i++) {
        gpi_fbox box = gpi_stream_box(work->vertices->positions, &corners[3 * i], 3, &limits);
        work->items[work->item_count++] = gpi_item_from(box, elements[i]);
    }
}

/* Vertices are matched by position, so a mesh with split vertices packs as well as any. Returns
 * GPI_PACK_SIZE when the pack is full. */
static uint32_t place_vertex(gpi_pack *pack, uint32_t *vertex_count, f4 position)
{
    uint32_t matches = 0;
    for (uint32_t first = 0; first < *vertex_count; first += 4) {
        i4 same = (f4_load(&pack->coordinates[0][first]) == position[0]) &
                  (f4_load(&pack->coordinates[1][first]) == position[1]) &
                  (f4_load(&pack->coordinates[2][first]) == position[2]);
        matches |= i4_bits(same) << first;
    }
    uint32_t place = (uint32_t)__builtin_ctz(matches | 1U << *vertex_count);
    if (place == *vertex_count && place < GPI_PACK_SIZE) {
        for (int axis = 0; axis < 3; axis++) pack->coordinates[axis][place] = position[axis];
        ++*vertex_count;
    }
    return place;
}

static gpi_ref make_pack(void *context, const gpi_item *items, uint32_t count)
{
    refinery *work = context;
    gpi_pack pack = {.mask = (1U << count) - 1};
    uint32_t vertex_count = 0, corners[3 * GPI_CLUSTER_SIZE];
    for (uint32_t i = 0; i < count; i++) pack.elements[i] = items[i].id;
    gpi_element_vertices(work->vertices->geometry, pack.elements, count, corners);
    for (uint32_t i = 0; i < 3 * count; i++) {
        f4 position = f4_load3(gpi_stream_at(work->vertices->positions, corners[i]));
        uint32_t place = place_vertex(&pack, &vertex_count, position);
        if (place == GPI_PACK_SIZE) return GPI_NOTHING;
        pack.corners[i % 3][i / 3] = (uint8_t)place;
    }
    if (!GPI_RESERVE(work->memory, work->packs, work->pack_count + 1)) {
        work->out_of_memory = true;
        return GPI_LEAF;
    }
    work->packs[work->pack_count] = pack;
    return GPI_LEAF | work->pack_count++;
}

bool gpi_patch_refine(gpi_memory *memory, const gpi_shape *shape, const gpi_vertices *vertices,
                      gpi_patch *patch)
{
    refinery work = {.memory = memory, .shape = shape, .vertices = vertices};
    work.items = GPI_NEW(memory, gpi_item, (size_t)patch->cluster_count * GPI_CLUSTER_SIZE);
    if (!work.items) return false;
    gather_triangles(&work, patch->coarse);
    gpi_tree_recipe recipe = {.make_leaf = make_pack, .context = &work, .leaf_size = GPI_PACK_SIZE};
    bool built = gpi_tree_build(memory, work.items, work.item_count, &recipe, &patch->fine) &&
                 !work.out_of_memory;
    gpi_free(work.items);
    if (!built) {
        gpi_tree_free(&patch->fine);
        gpi_free(work.packs);
        return false;
    }
    gpi_shrink(memory, &work.packs, work.pack_count, sizeof *work.packs);
    patch->packs = work.packs;
    return true;
}
