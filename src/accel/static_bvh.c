/* Builds the flat tree in short steps: every patch is refined, then gives up its packs, and a tree
 * is built over their boxes in the scene. */
#include "accel/query.h"

enum {
    /* The tree takes about as long to build as it saves on this many rays: one for each few
     * triangles. The floor keeps a small scene from earning it by hovering. */
    FEWEST_ASKS = 30000,
    TRIANGLES_AN_ASK = 8,
    STEP_WORK = 8192, /* triangles refined, or packs gathered */
    /* Instances add leaves but no packs, and must not multiply the memory. */
    SPARE_LEAVES = 1 << 20,
    MOST_STRANDS = GPI_TREELET >> GPI_STRAND_BITS,
    STRAND_PACKS = 1 << GPI_STRAND_BITS
};

typedef struct gpi_flattening {
    uint32_t layout, part, patch; /* where the next step goes on */
    uint64_t pack_count, leaf_count, strand_count;
    gp_box bounds;
    gpi_prim_ref *items;
    gpi_bvh_work tree;
    bool out_of_memory;
} gpi_flattening;

static const gpi_bvh_build_options recipe = {.compact = true};

/* A part's shape in this pose. */
typedef struct source {
    gpi_pose pose;
    gpi_blas *shape;
    gpi_vertices vertices;
} source;

static void stop(gpi_flat *flat, gpi_flat_stage stage)
{
    gpi_flat_free(flat);
    flat->stage = stage;
}

/* False when it deforms and has no room for its posed vertices. */
static bool find_source(gpi_accel *index, gpi_layout *layout, uint32_t number, source *found)
{
    const gpi_part *part = &layout->placement->parts[number];
    gpi_part_pose(layout->placement, part, &found->pose);
    const gpi_geometry *geometry = found->pose.geometry;
    found->shape = &layout->shapes->shapes[part->geometry];
    found->vertices = gpi_rest_vertices(geometry);
    if (found->pose.posed.data) return true;
    gpi_still *still = gpi_layout_still(index, layout, number);
    if (!still || !gpi_still_fill(index, still, &found->pose, found->shape)) return false;
    found->shape = &still->shape;
    found->vertices = gpi_still_vertices(still, geometry);
    return true;
}

/* Each takes one patch, and returns the work that it did. */
static uint32_t refine(gpi_accel *index, const source *from, gpi_treelet *patch)
{
    gpi_flattening *work = index->flat.work;
    uint32_t done = patch->packs ? 1 : patch->cluster_count * GPI_CLUSTER_SIZE;
    if (!patch->packs && !gpi_treelet_refine(index->memory, from->shape, &from->vertices, patch))
        work->out_of_memory = true;
    if (patch->flat_mark != index->flat_mark) work->pack_count += patch->pack_count;
    patch->flat_mark = index->flat_mark;
    work->leaf_count += patch->pack_count;
    work->strand_count += (patch->pack_count + STRAND_PACKS - 1) / STRAND_PACKS;
    work->bounds =
        gpi_box_union(work->bounds, gpi_affine_box(&from->pose.to_world, *from->vertices.bounds));
    return done;
}

/* Cut to `reach`, so that infinite vertices do not swell it. */
static gpi_fbox pack_box(const gpi_triangle_block *pack, const f4 rows[3], float reach)
{
    gpi_fbox box = gpi_fbox_empty();
    for (int axis = 0; axis < 3; axis++) {
        fw min = fw_splat(INFINITY), max = -min;
        for (uint32_t first = 0; first < GPI_BLOCK_VERTICES; first += GPI_WIDTH) {
            fw values = gpi_block_values(pack, first, rows[axis]);
            min = fw_min(values, min);
            max = fw_max(values, max);
        }
        for (int lane = 0; lane < GPI_WIDTH; lane++) {
            if (min[lane] < box.min[axis]) box.min[axis] = min[lane];
            if (max[lane] > box.max[axis]) box.max[axis] = max[lane];
        }
    }
    return (gpi_fbox){f4_max(box.min, f4_splat(-reach)), f4_min(box.max, f4_splat(reach))};
}

static gpi_strand_map map_strand(gpi_flat *flat, const source *from)
{
    gpi_strand_map strand = {0};
    gpi_affine map = gpi_affine_relative(&from->pose.to_world, flat->origin);
    gp_vec3 reach = gpi_box_reach(from->vertices.bounds);
    for (int i = 0; i < 3; i++) {
        gp_plane row = map.rows[i];
        strand.rows[i] = gpi_f4_from(row.normal);
        strand.rows[i][3] = (float)row.offset;
        /* Twice the terms, because the matrix is rounded as well as the ray. */
        double terms = 2 * (gpi_dot(gpi_abs(row.normal), reach) + fabs(row.offset));
        bool in_range = gpi_largest(row.normal) < GPI_GREATEST_REACH &&
                        gpi_largest(reach) < GPI_GREATEST_REACH && terms < GPI_GREATEST_REACH;
        flat->reach = in_range ? gpi_max(flat->reach, terms) : INFINITY;
    }
    return strand;
}

static uint32_t gather(gpi_accel *index, const source *from, gpi_treelet *patch)
{
    gpi_flat *flat = &index->flat;
    gpi_flattening *work = flat->work;
    if (patch->flat_mark != index->flat_mark) {
        patch->flat_mark = index->flat_mark;
        patch->flat_first = (uint32_t)work->pack_count;
        memcpy(flat->packs + work->pack_count, patch->packs,
               patch->pack_count * sizeof(gpi_triangle_block));
        work->pack_count += patch->pack_count;
        gpi_treelet_coarsen(patch);
    }
    gpi_strand_map map = map_strand(flat, from);
    int32_t node = index->layouts[work->layout]->placement->parts[work->part].node;
    float reach = (float)gpi_min(flat->reach, GPI_GREATEST_REACH);
    for (uint32_t i = 0; i < patch->pack_count; i++) {
        if (i % STRAND_PACKS == 0) {
            flat->maps[work->strand_count] = map;
            flat->strands[work->strand_count++] =
                (gpi_strand){patch->flat_first + i, work->layout, work->part, node};
        }
        uint32_t leaf = (uint32_t)(work->strand_count - 1) * STRAND_PACKS + i % STRAND_PACKS;
        gpi_fbox box = pack_box(&flat->packs[patch->flat_first + i], map.rows, reach);
        work->items[work->leaf_count++] = gpi_prim_ref_from(box, leaf);
    }
    return patch->pack_count;
}

typedef enum progress { FAILED, UNDER_WAY, COMPLETE } progress;

static progress take_part(gpi_accel *index, gpi_layout *layout, uint32_t *done)
{
    gpi_flattening *work = index->flat.work;
    const gpi_placement *placement = layout->placement;
    const gpi_geometry *geometry = gpi_part_geometry(placement, &placement->parts[work->part]);
    if (geometry->corners != 3) return COMPLETE;
    source from;
    if (!find_source(index, layout, work->part, &from)) return FAILED;
    if (gpi_box_is_empty(*from.vertices.bounds)) return COMPLETE;
    if (from.shape->stage != GPI_STAGE_CLUSTERED) {
        work->out_of_memory = !gpi_blas_advance(index->memory, from.shape, &from.vertices);
        *done += geometry->element_count / 8 + 1;
        return work->out_of_memory ? FAILED : UNDER_WAY;
    }
    gpi_treelet *patch = &from.shape->patches[work->patch++];
    *done += (index->flat.stage == GPI_FLAT_REFINE ? refine : gather)(index, &from, patch);
    if (work->out_of_memory) return FAILED;
    return work->patch < from.shape->patch_count ? UNDER_WAY : COMPLETE;
}

static progress take_parts(gpi_accel *index)
{
    gpi_flattening *work = index->flat.work;
    for (uint32_t done = 0; work->layout < index->layout_count; done++) {
        if (done >= STEP_WORK) return UNDER_WAY;
        gpi_layout *layout = index->layouts[work->layout];
        if (work->part == layout->placement->part_count) {
            work->layout++;
            work->part = 0;
            continue;
        }
        progress part = take_part(index, layout, &done);
        if (part == FAILED || work->leaf_count > 2 * work->pack_count + SPARE_LEAVES ||
            work->strand_count >= MOST_STRANDS)
            return FAILED;
        if (part == UNDER_WAY) continue;
        work->part++;
        work->patch = 0;
    }
    return COMPLETE;
}

static bool begin_gathering(gpi_accel *index)
{
    gpi_flat *flat = &index->flat;
    gpi_flattening *work = flat->work, counted = *work;
    flat->origin = gpi_box_center(counted.bounds);
    if (counted.leaf_count < 2 || counted.leaf_count >= GPI_TREELET || !gpi_is_finite(flat->origin))
        return false;
    index->flat_mark++;
    flat->packs = GPI_NEW(index->memory, gpi_triangle_block, (size_t)counted.pack_count);
    flat->strands = GPI_NEW(index->memory, gpi_strand, (size_t)counted.strand_count);
    flat->maps = GPI_NEW(index->memory, gpi_strand_map, (size_t)counted.strand_count);
    *work =
        (gpi_flattening){.items = GPI_NEW(index->memory, gpi_prim_ref, (size_t)counted.leaf_count)};
    work->out_of_memory = !flat->packs || !flat->strands || !flat->maps || !work->items;
    return !work->out_of_memory;
}

/* Packs that are lost in the rounding, or in a cell of the grid, would all be candidates. */
static bool is_fine_enough(const gpi_flat *flat)
{
    if (!(flat->reach > GPI_LEAST_REACH && flat->reach < GPI_GREATEST_REACH)) return false;
    const gpi_flattening *work = flat->work;
    f4 least = f4_splat((float)(GPI_FLAT_GRAIN * flat->reach));
    uint64_t lost = 0;
    for (uint32_t i = 0; i < work->leaf_count; i++) {
        gpi_fbox box = gpi_prim_ref_box(&work->items[i]);
        lost += !i4_bits(box.max - box.min > least);
    }
    return lost <= work->leaf_count / 4;
}

static bool begin_tree(gpi_accel *index)
{
    gpi_flattening *work = index->flat.work;
    if (!is_fine_enough(&index->flat)) return false;
    work->out_of_memory = !gpi_bvh_begin(index->memory, work->items, (uint32_t)work->leaf_count,
                                         &recipe, &work->tree);
    return !work->out_of_memory;
}

/* Rounds outward. An empty box stays empty, with its planes at the wrong ends of the grid. */
static void put_on_grid(const gpi_flat *flat, const gpi_bvh_node *node, gpi_quantized_node *made)
{
    memcpy(made->children, node->children, sizeof made->children);
    for (size_t axis = 0; axis < 3; axis++) {
        double corner = flat->corner[axis], per_cell = 1.0 / flat->cell[axis];
        for (uint32_t slot = 0; slot < GPI_BVH_WIDTH; slot++) {
            double min = (node->planes[2 * axis][slot] - corner) * per_cell,
                   max = (node->planes[2 * axis + 1][slot] - corner) * per_cell + 1;
            made->planes[2 * axis][slot] = (uint16_t)gpi_clamp(min, 0, GPI_GRID_LAST);
            made->planes[2 * axis + 1][slot] = (uint16_t)gpi_clamp(max, 0, GPI_GRID_LAST);
        }
    }
}

static bool take_tree(gpi_memory *memory, gpi_flat *flat, const gpi_bvh *tree)
{
    gpi_fbox box = gpi_bvh_node_box(tree->nodes);
    flat->bounds = gpi_fbox_widen(box);
    flat->corner = box.min;
    flat->cell = f4_max((box.max - box.min) / (GPI_GRID_LAST - 1), f4_splat(0x1p-100F));
    flat->nodes = GPI_NEW(memory, gpi_quantized_node, tree->node_count);
    for (uint32_t i = 0; flat->nodes && i < tree->node_count; i++)
        put_on_grid(flat, &tree->nodes[i], &flat->nodes[i]);
    return flat->nodes;
}

static progress grow_tree(gpi_accel *index)
{
    gpi_flat *flat = &index->flat;
    gpi_flattening *work = flat->work;
    gpi_bvh tree = {0};
    bool grown = gpi_bvh_advance(index->memory, &recipe, &work->tree, &tree);
    if (grown && !tree.nodes) return UNDER_WAY;
    work->out_of_memory = !grown || !take_tree(index->memory, flat, &tree);
    gpi_bvh_free(&tree);
    if (work->out_of_memory) return FAILED;
    gpi_free(work->items);
    gpi_free(work);
    flat->work = NULL;
    return COMPLETE;
}

/* False when out of memory. */
static bool advance(gpi_accel *index)
{
    gpi_flat *flat = &index->flat;
    if (flat->stage == GPI_FLAT_UNEARNED) {
        flat->work = GPI_NEW(index->memory, gpi_flattening, 1);
        if (!flat->work) return false;
        *flat->work = (gpi_flattening){.bounds = gpi_box_empty()};
        flat->stage = GPI_FLAT_REFINE;
        index->flat_mark++;
    }
    progress made = flat->stage == GPI_FLAT_BUILD_TREE ? grow_tree(index) : take_parts(index);
    if (made == COMPLETE && flat->stage == GPI_FLAT_REFINE && !begin_gathering(index))
        made = FAILED;
    if (made == COMPLETE && flat->stage == GPI_FLAT_GATHER && !begin_tree(index)) made = FAILED;
    if (made == COMPLETE) flat->stage++;
    if (made != FAILED) return true;
    bool out_of_memory = flat->work->out_of_memory;
    stop(flat, out_of_memory ? GPI_FLAT_UNEARNED : GPI_FLAT_REFUSED);
    return !out_of_memory;
}

static uint64_t count_elements(const gpi_accel *index)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < index->layout_count; i++) {
        const gpi_placement *placement = index->layouts[i]->placement;
        for (uint32_t part = 0; part < placement->part_count; part++)
            count += gpi_part_geometry(placement, &placement->parts[part])->element_count;
    }
    return count;
}

void gpi_flat_ask(gpi_accel *index)
{
    gpi_flat *flat = &index->flat;
    if (flat->stage >= GPI_FLAT_READY || ++flat->asks < FEWEST_ASKS) return;
    if (!flat->price) flat->price = FEWEST_ASKS + count_elements(index) / TRIANGLES_AN_ASK;
    if (flat->asks >= flat->price) advance(index);
}

bool gpi_flat_finish(gpi_accel *index)
{
    while (index->flat.stage < GPI_FLAT_READY)
        if (!advance(index)) return false;
    return true;
}

void gpi_flat_free(gpi_flat *flat)
{
    if (flat->work) {
        gpi_free(flat->work->items);
        gpi_bvh_abandon(&flat->work->tree);
        gpi_free(flat->work);
    }
    gpi_free(flat->nodes);
    gpi_free(flat->maps);
    gpi_free(flat->strands);
    gpi_free(flat->packs);
    *flat = (gpi_flat){0};
}
