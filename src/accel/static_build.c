#include "accel/static_build.h"

#include "accel/deformed_cache.h"
#include "accel/policy.h"
#include "bvh/presplit.h"

enum { STEP_TRIANGLES = 8192, STEP_NODES = 2048, SAMPLED_TRIANGLES = 4096, MOST_SPLITS = 255 };

/* A geometry that several parts show. */
typedef struct shared_mesh {
    uint32_t users, first_part;
    bool is_instanced;
    float slack; /* the most that any instance needs */
    gpi_bvh tree;
    uint32_t first_node;
} shared_mesh;

typedef struct source {
    gpi_vertices vertices;
    shared_mesh *mesh; /* NULL unless it is instanced */
} source;

typedef enum stage { BUILD_MESHES, LIST_TRIANGLES, BUILD_TREE, FINISH_NODES } stage;

typedef struct gpi_static_build {
    gpi_accel *accel;
    stage stage;
    uint32_t part, element; /* where the next step goes on */
    source *sources;        /* by part */
    gpi_table meshes;       /* by geometry */
    gpi_prim_ref *refs;
    uint32_t ref_count, spare_refs;
    float splits_a_priority;
    gpi_bvh_work work;
    gpi_bvh tree;
    gpi_ordered_node *nodes;
    uint32_t node_count;
    bool in_mesh, out_of_memory;
} gpi_static_build;

/* A part whose vertices change keeps their numbers, so that its blocks can be filled anew. */
static bool is_changeable(const gpi_part *part, const gpi_pose *pose)
{
    return !pose->posed.data || gpi_part_deforms(part->placement, part) ||
           part->geometry->position_revision > 1;
}

/* False for a part with no triangles, or no room for its deformed vertices. */
static bool find_vertices(gpi_accel *accel, uint32_t slot, gpi_pose *pose, gpi_vertices *vertices)
{
    const gpi_part *part = &accel->scene->parts[slot];
    if (part->geometry->corners != 3) return false;
    gpi_part_pose(part->placement, part, pose);
    *vertices = gpi_rest_vertices(part->geometry);
    if (!pose->posed.data) {
        gpi_deformed_cache *cache = gpi_deformed_entry(accel, slot);
        if (!cache || !gpi_deformed_pose(accel, cache, pose)) return false;
        *vertices = gpi_deformed_vertices(cache, part->geometry);
    }
    return !gpi_box_is_empty(*vertices->bounds);
}

static shared_mesh *count_user(gpi_static_build *build, const gpi_geometry *geometry)
{
    gpi_memory *memory = build->accel->memory;
    shared_mesh *mesh = gpi_table_get(&build->meshes, (uintptr_t)geometry);
    if (!mesh) {
        mesh = GPI_NEW_ZEROED(memory, shared_mesh, 1);
        if (!mesh || !gpi_table_set(memory, &build->meshes, (uintptr_t)geometry, mesh)) {
            gpi_free(mesh);
            build->out_of_memory = true;
            return NULL;
        }
    }
    mesh->users++;
    return mesh;
}

/* Sets the tree's space, and counts each geometry's users. */
static void survey(gpi_static_build *build)
{
    gpi_accel *accel = build->accel;
    gpi_static_bvh *bvh = &accel->static_bvh;
    gp_box bounds = gpi_box_empty();
    GPI_FOR_MEMBERS (slot, &accel->sets[GPI_STATIC], 0, accel->slot_end) {
        gpi_pose pose;
        gpi_vertices vertices;
        if (!find_vertices(accel, slot, &pose, &vertices)) continue;
        gp_box box = gpi_affine_box(&pose.to_world, *vertices.bounds);
        if (gpi_is_finite(box.min) && gpi_is_finite(box.max)) bounds = gpi_box_union(bounds, box);
        if (pose.posed.data && pose.geometry->element_count > GPI_BLOCK_TRIANGLES)
            count_user(build, pose.geometry);
    }
    bvh->origin = gpi_box_center(bounds);
    /* It leaves room for parts to move. */
    bvh->reach = 1.5 * gpi_largest(gpi_box_half(bounds));

    /* Copies of a geometry's triangles are quicker than instances, while they are few. */
    double copies = 0;
    for (size_t i = 0; i < build->meshes.capacity; i++) {
        const gpi_geometry *geometry = (void *)(uintptr_t)build->meshes.slots[i].key;
        shared_mesh *mesh = build->meshes.slots[i].value;
        if (!mesh) continue;
        double own = (mesh->users - 1.0) * geometry->element_count;
        mesh->is_instanced = own > GPI_MOST_COPIED_TRIANGLES / 8.0;
        if (!mesh->is_instanced) copies += own;
    }
    for (size_t i = 0; copies > GPI_MOST_COPIED_TRIANGLES && i < build->meshes.capacity; i++) {
        shared_mesh *mesh = build->meshes.slots[i].value;
        if (mesh) mesh->is_instanced = mesh->users > 1;
    }
}

static void add_part(gpi_static_build *build, uint32_t slot)
{
    gpi_static_bvh *bvh = &build->accel->static_bvh;
    const gpi_part *from = &build->accel->scene->parts[slot];
    gpi_static_part *part = &bvh->parts[bvh->part_count];
    source *own = &build->sources[bvh->part_count];
    gpi_pose pose;
    *part = (gpi_static_part){.slot = slot,

                              .root = GPI_NOTHING,
                              .is_live = true};
    if (!find_vertices(build->accel, slot, &pose, &own->vertices) ||
        !gpi_static_part_place(bvh, part, &pose, own->vertices.bounds))
        return;
    own->mesh = pose.posed.data ? gpi_table_get(&build->meshes, (uintptr_t)pose.geometry) : NULL;
    if (own->mesh && !own->mesh->is_instanced) own->mesh = NULL;
    if (own->mesh) {
        float slack = gpi_static_instance_slack(part);
        double size = gpi_largest(gpi_box_half(*own->vertices.bounds));
        if (!(slack < size / sqrt(pose.geometry->element_count))) return;
        if (own->mesh->slack == 0) own->mesh->first_part = bvh->part_count;
        /* Twice, so that the instance can still turn. */
        own->mesh->slack = (float)gpi_max(gpi_max(own->mesh->slack, 2 * slack), 1e-30);
    } else {
        if (bvh->triangle_count + pose.geometry->element_count > GPI_MOST_STATIC_TRIANGLES) return;
        part->has_vertex_ids = is_changeable(from, &pose);
    }
    part->revision =
        part->has_vertex_ids ? pose.geometry->topology_revision : pose.geometry->position_revision;
    bvh->triangle_count += own->mesh ? 1 : pose.geometry->element_count;
    gpi_static_part_style(part, from);
    bvh->part_of_slot[slot] = bvh->part_count++;
}

/* A triangle in the tree's space. False for one that no ray can hit. */
GPI_INLINE bool place_triangle(const gpi_static_part *part, const f4 columns[4],
                               const gpi_vertices *vertices, uint32_t element, f4 corners[3],
                               gpi_fbox *box)
{
    gpi_load_triangle(vertices, element, corners);
    bool proper = gpi_triangle_is_proper(corners);
    *box = gpi_fbox_empty();
    for (int i = 0; i < 3; i++) {
        f4 own = corners[i];
        corners[i] = columns[0] * own[0] + columns[1] * own[1] + columns[2] * own[2] + columns[3];
        *box = gpi_fbox_with(*box, corners[i] + corners[i] * 0);
    }
    if (proper || !part->has_vertex_ids) return proper;
    /* It may become proper in another pose. */
    uint32_t ids[3];
    gpi_geometry_element(vertices->geometry, element, ids);
    if (!(box->min[0] <= box->max[0])) *box = (gpi_fbox){f4_splat(0), f4_splat(0)};
    return ids[0] != ids[1] && ids[1] != ids[2] && ids[2] != ids[0];
}

static void load_columns(const gpi_static_part *part, f4 columns[4])
{
    for (int k = 0; k < 4; k++)
        columns[k] = (f4){part->rows[0][k], part->rows[1][k], part->rows[2][k], 0};
}

/* From a sample of the triangles. A triangle is split once it is several times as wasteful as the
 * usual one, so a mesh of even triangles is not split at all. */
static void budget_splits(gpi_static_build *build)
{
    const gpi_static_bvh *bvh = &build->accel->static_bvh;
    uint64_t stride = bvh->triangle_count / SAMPLED_TRIANGLES | 1, next = 0, count = 0;
    double sum = 0;
    for (uint32_t i = 0; i < bvh->part_count; i++) {
        const source *own = &build->sources[i];
        uint32_t element_count = own->mesh ? 0 : own->vertices.geometry->element_count;
        f4 columns[4], corners[3];
        load_columns(&bvh->parts[i], columns);
        for (; next < element_count; next += stride, count++) {
            gpi_fbox box;
            if (place_triangle(&bvh->parts[i], columns, &own->vertices, (uint32_t)next, corners,
                               &box))
                sum += gpi_max(gpi_split_priority(corners, box), 0);
        }
        next -= element_count;
    }
    build->splits_a_priority =
        sum > 0 ? (float)(GPI_SPLIT_PERCENT / 100.0 * (double)count / sum) : 0;
    build->spare_refs = (uint32_t)(bvh->triangle_count * GPI_SPLIT_PERCENT / 100);
}

bool gpi_static_begin(gpi_accel *accel)
{
    gpi_static_bvh *bvh = &accel->static_bvh;
    uint32_t count = accel->sets[GPI_STATIC].count;
    gpi_static_build *build = bvh->build = GPI_NEW_ZEROED(accel->memory, gpi_static_build, 1);
    if (!build) return false;
    build->accel = accel;
    build->sources = GPI_NEW(accel->memory, source, count);
    bvh->parts = GPI_NEW(accel->memory, gpi_static_part, count);
    bvh->part_of_slot = GPI_NEW(accel->memory, uint32_t, accel->slot_end);
    if (!build->sources || !bvh->parts || !bvh->part_of_slot) return false;
    memset(bvh->part_of_slot, 0xff, gpi_block_size(bvh->part_of_slot));
    bvh->slot_end = accel->slot_end;
    survey(build);
    if (build->out_of_memory) return false;
    bool fits_floats = bvh->reach > 1e-9 && bvh->reach < 1e12;
    GPI_FOR_MEMBERS (slot, &accel->sets[GPI_STATIC], 0, accel->slot_end)
        if (fits_floats) add_part(build, slot);
    if (!bvh->part_count) {
        gpi_static_discard(accel);
        return true;
    }
    budget_splits(build);
    build->refs =
        GPI_NEW(accel->memory, gpi_prim_ref, (size_t)bvh->triangle_count + build->spare_refs);
    return build->refs;
}

/* Fills a block whose vertices are matched by number, not by position. */
static bool fill_by_ids(const gpi_vertices *vertices, const uint32_t *elements, uint32_t count,
                        gpi_triangle_block *block, uint32_t ids[GPI_BLOCK_VERTICES])
{
    f4 names[3 * GPI_BLOCK_TRIANGLES];
    for (size_t i = 0; i < count; i++) {
        uint32_t own[3];
        gpi_geometry_element(vertices->geometry, elements[i], own);
        for (size_t k = 0; k < 3; k++)
            names[3 * i + k] = (f4){(float)(own[k] & 0xffff), (float)(own[k] >> 16), 0, 0};
    }
    if (!gpi_block_fill(block, elements, names, count)) return false;
    for (int i = 0; i < GPI_BLOCK_VERTICES; i++)
        ids[i] = (uint32_t)block->coordinates[0][i] | (uint32_t)block->coordinates[1][i] << 16;
    gpi_block_set_vertices(block, vertices->positions.data, vertices->positions.stride, ids);
    return true;
}

static gpi_ref make_leaf(void *context, const gpi_prim_ref *refs, uint32_t ref_count)
{
    gpi_static_build *build = context;
    gpi_static_bvh *bvh = &build->accel->static_bvh;
    uint32_t owner = ref_count ? refs->owner : build->part, count = 0;
    uint32_t elements[GPI_BLOCK_TRIANGLES] = {0}, ids[GPI_BLOCK_VERTICES];
    for (uint32_t i = 0; i < ref_count; i++) {
        if (refs[i].owner != owner) return GPI_NOTHING;
        /* Pieces of one triangle may meet again. */
        uint32_t at = 0;
        while (at < count && elements[at] != refs[i].id) at++;
        elements[at] = refs[i].id;
        count += at == count;
    }
    const source *own = &build->sources[owner];
    if (own->mesh && !build->in_mesh) return GPI_INSTANCE | owner;

    gpi_memory *memory = build->accel->memory;
    bool by_ids = bvh->parts[owner].has_vertex_ids;
    if (!GPI_RESERVE(memory, bvh->blocks, bvh->block_count + 1) ||
        (by_ids && !GPI_RESERVE(memory, bvh->vertex_ids,
                                gpi_block_size(bvh->blocks) / sizeof *bvh->blocks))) {
        build->out_of_memory = true;
        return GPI_LEAF;
    }
    gpi_triangle_block *block = &bvh->blocks[bvh->block_count];
    if (by_ids) {
        if (!fill_by_ids(&own->vertices, elements, count, block, ids)) return GPI_NOTHING;
        memcpy(bvh->vertex_ids[bvh->block_count], ids, sizeof ids);
    } else {
        f4 corners[3 * GPI_BLOCK_TRIANGLES];
        for (size_t i = 0; i < count; i++)
            gpi_load_triangle(&own->vertices, elements[i], &corners[3 * i]);
        if (!gpi_block_fill(block, elements, corners, count)) return GPI_NOTHING;
    }
    block->owner = build->in_mesh ? 0 : owner;
    return GPI_LEAF | bvh->block_count++;
}

static gpi_bvh_build_options options_of(gpi_static_build *build)
{
    return (gpi_bvh_build_options){.make_leaf = make_leaf,
                                   .context = build,
                                   .leaf_size = GPI_BLOCK_TRIANGLES,
                                   .node_cost = 30,
                                   .root_is_node = true};
}

/* Builds the tree of the geometry that the part at hand is the first instance of. */
static bool build_mesh(gpi_static_build *build, const source *own)
{
    gpi_memory *memory = build->accel->memory;
    const gpi_geometry *geometry = own->vertices.geometry;
    gpi_prim_ref *refs = GPI_NEW(memory, gpi_prim_ref, geometry->element_count);
    uint32_t count = 0;
    for (uint32_t element = geometry->first_element; refs && element < geometry->element_count;
         element++) {
        f4 corners[3];
        gpi_load_triangle(&own->vertices, element, corners);
        if (!gpi_triangle_is_proper(corners)) continue;
        refs[count] =
            gpi_prim_ref_from(gpi_fbox_grown(gpi_triangle_box(corners), own->mesh->slack), element);
        refs[count++].owner = build->part;
    }
    gpi_bvh_build_options options = options_of(build);
    build->in_mesh = true;
    bool built = refs && gpi_bvh_build(memory, refs, count, &options, &own->mesh->tree);
    build->in_mesh = false;
    gpi_free(refs);
    return built;
}

static bool build_meshes(gpi_static_build *build)
{
    gpi_static_bvh *bvh = &build->accel->static_bvh;
    for (uint32_t done = 0; build->part < bvh->part_count; build->part++) {
        const source *own = &build->sources[build->part];
        if (!own->mesh || own->mesh->first_part != build->part) continue;
        if (done > STEP_TRIANGLES) return true;
        if (!build_mesh(build, own)) return false;
        done += own->vertices.geometry->element_count;
    }
    build->part = 0;
    build->stage++;
    return GPI_RESERVE(build->accel->memory, bvh->blocks,
                       bvh->block_count + (size_t)bvh->triangle_count / 3 + 1);
}

/* Lists the part at hand's elements up to `end`.  */
static void list_elements(gpi_static_build *build, uint32_t end)
{
    const gpi_static_bvh *bvh = &build->accel->static_bvh;
    const gpi_static_part *part = &bvh->parts[build->part];
    const gpi_vertices *vertices = &build->sources[build->part].vertices;
    f4 columns[4], corners[3];
    load_columns(part, columns);
    for (uint32_t element = build->element; element < end; element++) {
        gpi_fbox box;
        if (element < vertices->geometry->first_element ||
            !place_triangle(part, columns, vertices, element, corners, &box))
            continue;
        gpi_prim_ref *pieces = &build->refs[build->ref_count];
        *pieces = gpi_prim_ref_from(gpi_fbox_grown(box, part->slack), element);
        pieces->owner = build->part;
        float splits =
            part->has_vertex_ids ? 0 : gpi_split_priority(corners, box) * build->splits_a_priority;
        uint32_t count = 1;
        if (splits >= 1 && build->spare_refs) {
            splits = (float)gpi_min(gpi_min(splits, MOST_SPLITS), build->spare_refs);
            count = gpi_split_triangle(corners, box, (uint32_t)splits, (float)bvh->reach, *pieces,
                                       pieces);
            build->spare_refs -= count - 1;
            for (uint32_t i = 0; i < count; i++) {
                pieces[i] = gpi_prim_ref_from(
                    gpi_fbox_grown(gpi_prim_ref_box(&pieces[i]), 2 * part->slack), element);
                pieces[i].owner = build->part;
            }
        }
        build->ref_count += count;
    }
}

static bool list_triangles(gpi_static_build *build)
{
    const gpi_static_bvh *bvh = &build->accel->static_bvh;
    for (uint32_t room = 4 * STEP_TRIANGLES; build->part < bvh->part_count; build->part++) {
        const source *own = &build->sources[build->part];
        const gpi_static_part *part = &bvh->parts[build->part];
        if (own->mesh) {
            gpi_fbox box = gpi_static_box(part, gpi_fbox_around(*own->vertices.bounds));
            build->refs[build->ref_count] = gpi_prim_ref_from(gpi_fbox_grown(box, part->slack), 0);
            build->refs[build->ref_count++].owner = build->part;
            continue;
        }
        uint32_t left = own->vertices.geometry->element_count - build->element;
        list_elements(build, build->element + (left < room ? left : room));
        build->element = left <= room ? 0 : build->element + room;
        if (left > room) return true;
        room -= left;
    }
    build->part = 0;
    build->stage++;
    gpi_bvh_build_options options = options_of(build);
    return gpi_bvh_begin(build->accel->memory, build->refs, build->ref_count, &options,
                         &build->work);
}

static void copy_nodes(gpi_static_build *build, const gpi_bvh *tree, uint32_t first_node,
                       uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        gpi_ordered_node *node = &build->nodes[first_node + i];
        node->node = tree->nodes[i];
        for (int child = 0; child < GPI_BVH_WIDTH; child++)
            if (gpi_ref_is_node(node->node.children[child]))
                node->node.children[child] += first_node;
        gpi_order_children(node);
    }
}

static bool build_tree(gpi_static_build *build)
{
    gpi_static_bvh *bvh = &build->accel->static_bvh;
    gpi_memory *memory = build->accel->memory;
    gpi_bvh_build_options options = options_of(build);
    if (!gpi_bvh_advance(memory, &options, &build->work, &build->tree)) return false;
    if (!build->tree.nodes) return true;
    gpi_free(build->refs);
    build->refs = NULL;
    uint32_t count = build->tree.node_count;
    for (size_t i = 0; i < build->meshes.capacity; i++) {
        shared_mesh *mesh = build->meshes.slots[i].value;
        if (!mesh) continue;
        mesh->first_node = count;
        count += mesh->tree.node_count;
    }
    build->nodes = GPI_NEW(memory, gpi_ordered_node, count);
    for (size_t i = 0; build->nodes && i < build->meshes.capacity; i++) {
        const shared_mesh *mesh = build->meshes.slots[i].value;
        if (mesh) copy_nodes(build, &mesh->tree, mesh->first_node, 0, mesh->tree.node_count);
    }
    for (uint32_t i = 0; i < bvh->part_count; i++) {
        const shared_mesh *mesh = build->sources[i].mesh;
        if (!mesh) continue;
        bvh->parts[i].root = mesh->first_node;
        bvh->parts[i].mesh_slack = mesh->slack;
    }
    build->stage++;
    return build->nodes;
}

static void end_build(gpi_static_bvh *bvh)
{
    gpi_static_build *build = bvh->build;
    if (!build) return;
    for (size_t i = 0; i < build->meshes.capacity; i++) {
        shared_mesh *mesh = build->meshes.slots[i].value;
        if (mesh) gpi_bvh_free(&mesh->tree);
        gpi_free(mesh);
    }
    gpi_table_free(&build->meshes);
    gpi_bvh_abandon(&build->work);
    gpi_bvh_free(&build->tree);
    gpi_free(build->nodes);
    gpi_free(build->refs);
    gpi_free(build->sources);
    gpi_free(build);
    bvh->build = NULL;
}

static bool finish_nodes(gpi_static_build *build)
{
    gpi_static_bvh *bvh = &build->accel->static_bvh;
    uint32_t first = build->node_count, count = build->tree.node_count;
    build->node_count = count - first < STEP_NODES ? count : first + STEP_NODES;
    copy_nodes(build, &build->tree, 0, first, build->node_count);
    if (build->node_count < count) return true;
    gpi_memory *memory = build->accel->memory;
    if (gpi_block_size(bvh->blocks) / 9 > bvh->block_count * sizeof *bvh->blocks / 8)
        gpi_shrink(memory, &bvh->blocks, bvh->block_count, sizeof *bvh->blocks);
    bvh->nodes = build->nodes;
    bvh->node_count = count;
    bvh->built_cost = bvh->cost = gpi_static_cost(bvh);
    build->nodes = NULL;
    end_build(bvh);
    return true;
}

bool gpi_static_advance(gpi_accel *accel)
{
    gpi_static_build *build = accel->static_bvh.build;
    accel->work.builds++;
    if (build->stage == FINISH_NODES) return finish_nodes(build);
    bool done = build->stage == BUILD_MESHES     ? build_meshes(build)
                : build->stage == LIST_TRIANGLES ? list_triangles(build)
                                                 : build_tree(build);
    return done && !build->out_of_memory;
}

void gpi_static_discard(gpi_accel *accel)
{
    end_build(&accel->static_bvh);
    gpi_static_free(&accel->static_bvh);
}
