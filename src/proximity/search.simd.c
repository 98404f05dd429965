#include "proximity/search.h"

#include "accel/blas_cache.h"
#include "accel/deformed_cache.h"
#include "accel/query.h"
#include "accel/static_level.h"
#include "accel/top_level.h"
#include "accel/treelet.h"
#include "base/linked.h"
#include "proximity/search_static.h"

#if defined(GPI_AVX2)
#include "proximity/search_stream.h"
#endif

typedef struct walk {
    gpi_near_search *search;
    gpi_accel *accel;
    bool may_build;
    bool may_refine; /* one treelet a query */
    /* The part at hand. */
    uint32_t slot;
    gpi_pose pose;
    gpi_near_frame frame;
} walk;

/* For what lies within `bounds` before `to_world`. Its unit keeps all numbers near 1. Returns no
 * more than the distance to those bounds, or NaN where nothing is finite. */
static double set_frame(const gpi_near_search *search, const gpi_affine *to_world,
                        const gp_box *bounds, gpi_near_frame *frame)
{
    if (gpi_box_is_empty(*bounds)) return NAN;
    gpi_affine map = gpi_affine_relative(to_world, search->origin);
    if (search->axes) map = gpi_affine_multiply(search->axes, &map);
    gp_vec3 reach = gpi_box_reach(bounds), size = {0};
    double terms[3];
    for (int i = 0; i < 3; i++)
        terms[i] = gpi_dot(gpi_abs(map.rows[i].normal), reach) + fabs(map.rows[i].offset);
    if (!(terms[0] + terms[1] + terms[2] < INFINITY)) return NAN;
    double largest = gpi_max(gpi_max(terms[0], terms[1]), gpi_max(terms[2], 1e-200));
    frame->unit = 1 / largest;
    double slack = 0x1p-19 * largest + GPI_DOUBLE_SLACK * gpi_largest(search->origin);
    frame->slack = (float)gpi_min(slack * frame->unit, 1e3);
    for (int i = 0; i < 3; i++) {
        frame->rows[i] = gpi_f4_from(gpi_scale(map.rows[i].normal, frame->unit));
        frame->rows[i][3] = (float)(map.rows[i].offset * frame->unit);
    }
    gpi_near_frame_set_box(frame, search, search->is_box);

    gp_box box = gpi_affine_box(&map, *bounds);
    gp_vec3 above = gpi_sub(box.min, search->high), below = gpi_sub(search->low, box.max);
    size = gpi_box_with((gp_box){size, size}, above).max;
    size = gpi_box_with((gp_box){size, size}, below).max;
    return gpi_length(size) - 2 * slack;
}

static gpi_ref next_ref(const walk *work, gpi_near_traversal *traversal,
                        const gpi_near_frame *frame)
{
    return gpi_near_next(traversal, frame, frame->is_aligned,
                         gpi_near_limit(gpi_near_reach(work->search->radius, frame)));
}

static bool is_wanted(const walk *work)
{
    return gpi_near_wants(work->search, work->slot);
}

static void emit(const walk *work, uint32_t element, const f4 own[3])
{
    const gpi_geometry *geometry = work->pose.geometry;
    f4 zero = own[0] * 0 + own[1] * 0 + own[2] * 0;
    if (element < geometry->first_element ||
        !(geometry->corners == 3 ? gpi_triangle_is_proper(own) : i4_bits(zero == 0) == 15))
        return;
    gpi_near_element found = {.slot = work->slot,
                              .element = element,
                              .corner_count = geometry->corners,
                              .mirrored = work->pose.mirrored,
                              .may_be_absent = work->search->part_filter.tests_alpha,
                              .origin = gpi_affine_origin(&work->pose.to_world)};
    for (int i = 0; i < 3; i++)
        found.corners[i] =
            gpi_affine_vector(&work->pose.to_world, (gp_vec3){own[i][0], own[i][1], own[i][2]});
    work->search->visit(work->search, &found);
}

/* A bit for each of the `valid` triangles that may be in reach. */
static uint32_t choose(const walk *work, const gpi_near_triangles *triangles, iw valid)
{
    gpi_near_search *search = work->search;
    const gpi_near_frame *frame = &work->frame;
    float reach = gpi_near_reach(search->radius, frame);
    valid &= gpi_near_triangle_boxes(frame, triangles) <= gpi_near_limit(reach);
    if (search->is_box || !iw_bits(valid)) return iw_bits(valid);
    fw least, most;
    gpi_near_distances(triangles, &least, &most);
    if (search->shrinks && !search->part_filter.tests_alpha) {
        float nearest = fw_least(gpi_near_strike(most, ~valid))[0] + frame->slack;
        search->radius = gpi_min(nearest / frame->unit, search->radius);
        reach = nearest < reach ? nearest : reach;
    }
    return iw_bits(valid & ~(least > reach + frame->slack));
}

static void search_block(const walk *work, const gpi_triangle_block *block)
{
    fw xyz[GPI_VECTORS][3];
    for (uint32_t i = 0; i < GPI_VECTORS; i++) {
        gpi_near_load_vertices(block, i, xyz[i]);
        gpi_near_place(&work->frame, xyz[i]);
    }
    for (uint32_t first = 0; first < GPI_BLOCK_TRIANGLES; first += GPI_WIDTH) {
        gpi_near_triangles triangles;
        iw valid = gpi_near_block_triangles(block, xyz, first, &triangles);
        for (uint32_t bits = choose(work, &triangles, valid); bits; bits &= bits - 1) {
            int triangle = (int)first + __builtin_ctz(bits);
            f4 own[3];
            for (int i = 0; i < 3; i++) own[i] = gpi_f4_from(gpi_block_corner(block, triangle, i));
            emit(work, gpi_block_element(block, triangle), own);
        }
    }
}

static void search_cluster(const walk *work, const uint32_t *order, uint32_t cluster)
{
    const gpi_pose *pose = &work->pose;
    const gpi_geometry *geometry = pose->geometry;
    uint32_t elements[GPI_CLUSTER_SIZE] = {0}, vertices[3 * GPI_CLUSTER_SIZE];
    uint32_t count = gpi_cluster_elements(geometry, order, cluster, elements),
             corners = geometry->corners;
    uint32_t listed = gpi_element_vertices(geometry, elements, count, vertices);
    if (!work->accel->read_only) work->accel->work.elements_scanned += count;
    float deformed[3 * GPI_CLUSTER_SIZE][3];
    gpi_stream positions = pose->posed;
    if (!positions.data) {
        positions = (gpi_stream){(const uint8_t *)deformed, sizeof *deformed};
        for (uint32_t i = 0; i < listed; i++) {
            gpi_pose_deform(pose, vertices[i], deformed[i]);
            vertices[i] = i;
        }
    }
    for (uint32_t first = 0; first < count; first += GPI_WIDTH) {
        gpi_near_triangles triangles;
        const uint8_t *places[3][GPI_WIDTH];
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t *own = vertices + (corner < corners ? corner : corners - 1);
            for (uint32_t i = 0; i < GPI_WIDTH; i++) {
                size_t element = first + i < count ? first + i : first;
                places[corner][i] = gpi_stream_at(positions, own[element * corners]);
            }
            fw_load_points(places[corner], triangles.corners[corner]);
            gpi_near_place(&work->frame, triangles.corners[corner]);
        }
        iw valid = (gpi_near_lanes(0) < (int32_t)(count - first)) &
                   ((iw)fw_load(elements + first) >= (int32_t)geometry->first_element);
        for (uint32_t bits = choose(work, &triangles, valid); bits; bits &= bits - 1) {
            int i = __builtin_ctz(bits);
            const f4 own[3] = {f4_load3(places[0][i]), f4_load3(places[1][i]),
                               f4_load3(places[2][i])};
            emit(work, elements[first + (uint32_t)i], own);
        }
    }
}

static void search_treelet(walk *work, const gpi_blas *blas, const gpi_vertices *vertices,
                           gpi_treelet *treelet)
{
    if (!treelet->blocks && work->may_refine && vertices->geometry->corners == 3 &&
        treelet->visits > GPI_REFINING_VISITS * treelet->cluster_count) {
        work->may_refine = false;
        work->accel->work.builds++;
        treelet->visits = 0;
        gpi_treelet_refine(work->accel->memory, blas, vertices, treelet);
    }
    gpi_near_traversal traversal;
    gpi_near_start(&traversal, treelet->blocks ? treelet->fine.nodes : blas->tree.nodes,
                   sizeof(gpi_bvh_node), treelet->blocks ? treelet->fine.root : treelet->coarse);
    for (gpi_ref leaf;
         is_wanted(work) && (leaf = next_ref(work, &traversal, &work->frame)) != GPI_NOTHING;) {
        if (treelet->blocks) {
            search_block(work, &treelet->blocks[gpi_ref_index(leaf)]);
        } else {
            if (work->may_build) treelet->visits++;
            search_cluster(work, blas->order, gpi_ref_index(leaf));
        }
    }
}

static void search_blas(walk *work, gpi_blas *blas, const gpi_vertices *vertices)
{
    /* A scan for distances costs about as much as two stages. */
    for (int i = 0; i < 2 && blas && blas->stage != GPI_STAGE_CLUSTERED && work->may_build; i++) {
        gpi_blas_advance(work->accel->memory, blas, vertices);
        work->accel->work.builds += blas->stage > GPI_STAGE_BOX_RUNS;
    }
    if (!blas || blas->stage != GPI_STAGE_CLUSTERED) {
        for (uint32_t i = 0; i < gpi_cluster_count(vertices->geometry) && is_wanted(work); i++)
            search_cluster(work, NULL, i);
        return;
    }
    gpi_near_traversal traversal;
    gpi_near_start(&traversal, blas->tree.nodes, sizeof(gpi_bvh_node), blas->tree.root);
    for (gpi_ref next; (next = next_ref(work, &traversal, &work->frame)) != GPI_NOTHING;)
        search_treelet(work, blas, vertices, &blas->treelets[gpi_ref_index(next)]);
}

/* Makes a part the one at hand, and returns what set_frame does. */
static double take_part(walk *work, uint32_t slot, gpi_element_mask shapes)
{
    const gpi_part *part = &work->accel->scene->parts[slot];
    if (!(shapes & (part->geometry->corners == 3 ? GPI_TRIANGLES : GPI_POINTS_AND_LINES)))
        return NAN;
    work->slot = slot;
    gpi_part_pose(part->placement, part, &work->pose);
    gp_box bounds = gpi_pose_bounds(&work->pose);
    /* No vertex that counts lies beyond the range of floats. */
    if (!gpi_box_is_empty(bounds) && !gpi_is_finite(gpi_sub(bounds.max, bounds.min)))
        bounds = (gp_box){{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};
    return set_frame(work->search, &work->pose.to_world, &bounds, &work->frame);
}

static void search_part(walk *work, uint32_t slot, gpi_element_mask shapes)
{
    gpi_accel *accel = work->accel;
    if (!(take_part(work, slot, shapes) <= work->search->radius) || !is_wanted(work)) return;
    if (!accel->read_only) accel->work.parts_posed++;
    if (!work->search->is_box) gpi_near_frame_align(&work->frame);
    const gpi_geometry *geometry = work->pose.geometry;
    gpi_vertices vertices = gpi_rest_vertices(geometry);
    if (work->pose.posed.data) {
        search_blas(work, gpi_part_blas(accel, slot, geometry), &vertices);
        return;
    }
    /* Distances do not carry over to the rest pose, so the vertices are posed at once. */
    gpi_deformed_cache *cache =
        work->may_build ? gpi_deformed_entry(accel, slot) : gpi_table_get(&accel->deformed, slot);
    if (cache && work->may_build) gpi_deformed_pose(accel, cache, &work->pose);
    if (cache && cache->positions.data) {
        work->pose.posed = cache->positions;
        vertices = gpi_deformed_vertices(cache, geometry);
    }
    search_blas(work, work->pose.posed.data ? &cache->blas : NULL, &vertices);
}

/* Of the members of a set, or of all slots in the range. The nearest goes first, so that the radius
 * has shrunk before the others are looked at. */
static void search_each(walk *work, const gpi_bitset *set, uint32_t first, uint32_t end,
                        gpi_element_mask shapes)
{
    uint32_t nearest = GPI_NOTHING;
    double least = INFINITY;
    bool is_sorted = work->search->shrinks && (set ? set->count : end - first) > 1;
    for (int pass = !is_sorted; pass < 2; pass++) {
        if (nearest != GPI_NOTHING) search_part(work, nearest, shapes);
        for (uint32_t slot = first; (slot = set ? gpi_bitset_next(set, slot, end) : slot) < end;
             slot++) {
            double distance = pass ? NAN : take_part(work, slot, shapes);
            if (distance < least) {
                least = distance;
                nearest = slot;
            }
            if (pass && slot != nearest) search_part(work, slot, shapes);
        }
    }
}

static void search_tlas(walk *work, const gpi_tlas *tlas, const gpi_bitset *members,
                        gpi_element_mask shapes)
{
    gpi_affine to_world = gpi_affine_translation(tlas->origin);
    gpi_near_frame frame;
    if (!(set_frame(work->search, &to_world, &tlas->bounds, &frame) <= work->search->radius))
        return;
    if (!work->search->is_box) gpi_near_frame_align(&frame);
    gpi_near_traversal traversal;
    gpi_near_start(&traversal, tlas->tree.nodes, sizeof(gpi_bvh_node), tlas->tree.root);
    for (gpi_ref leaf; (leaf = next_ref(work, &traversal, &frame)) != GPI_NOTHING;) {
        uint32_t slot = gpi_ref_index(leaf);
        if (!gpi_bitset_has(members, slot)) continue;
        if (work->may_build)
            work->accel->swept_visits += gpi_bitset_has(&work->accel->sets[GPI_SWEPT], slot);
        search_part(work, slot, shapes);
    }
}

static void search_static_parts(walk *work, gpi_element_mask shapes)
{
    gpi_accel *accel = work->accel;
    if (accel->static_parts_are_stale && !accel->read_only) gpi_top_level_fit_static(accel);
    if (accel->static_parts.leaf_count && !accel->static_parts_are_stale)
        search_tlas(work, &accel->static_parts, &accel->sets[GPI_STATIC], shapes);
    else search_each(work, &accel->sets[GPI_STATIC], 0, accel->slot_end, shapes);
}

static void run(gpi_near_search *search)
{
    gpi_accel *accel = search->accel;
    const gpi_bitset *sets = accel->sets;
    walk work; /* zeroing it would show in the time of a query */
    work.search = search;
    work.accel = accel;
    work.may_build = !accel->read_only && accel->max_tier != GP_TIER_SCAN;
    work.may_refine = work.may_build && accel->max_tier >= GP_TIER_TREE;
    bool has_lines = !search->only_triangles && accel->scene->point_or_line_placements;
    gpi_element_mask shapes = has_lines ? GPI_ALL_ELEMENTS : GPI_TRIANGLES;
    if (gpi_near_is_direct(accel, search->filter)) {
        const gpi_placement *only = search->filter->only;
        search_each(&work, NULL, only->first_slot, only->first_slot + only->part_count, shapes);
        return;
    }
    if (work.may_build && !search->is_counted) {
        gpi_top_level_ask(accel, 1);
        if (gpi_static_is_linked) gpi_static_ask(accel, 1);
        work.may_refine &= !accel->static_bvh.build;
    }
    if (search->walked) gpi_near_static_flush(search->walked);
    if (sets[GPI_STATIC].count) {
        bool has_bvh = search->walked || gpi_near_search_static(search);
        if (!has_bvh || has_lines)
            search_static_parts(&work, has_bvh ? GPI_POINTS_AND_LINES : shapes);
    }
    if (sets[GPI_DYNAMIC].count) search_tlas(&work, &accel->dynamic, &sets[GPI_DYNAMIC], shapes);
    if (sets[GPI_LOOSE].count) search_each(&work, &sets[GPI_LOOSE], 0, accel->slot_end, shapes);
}

static void run_each(gpi_near_search *search, gpi_near_points *points)
{
#if defined(GPI_AVX2)
    if (search->shrinks && search->is_counted && search->accel->static_bvh.nodes &&
        !gpi_near_is_direct(search->accel, search->filter)) {
        gpi_near_run_stream(search, points);
        return;
    }
#endif
    (void)search;
    for (size_t i = points->first; i < points->end; i++) points->answer(points, i);
}

const gpi_near_kernel_calls GPI_KERNEL(gpi_near_kernels) = {run, run_each};
