#include "proximity/winding.h"

#include "accel/deformed_cache.h"
#include "geometry/scan.h"
#include "scene/deform_all.h"

#include <stdlib.h>

enum { FEW_CROSSINGS = 64 };

/* The parts' boundaries in world space. Each edge has two points of its own. */
typedef struct gathering {
    gpi_accel *accel;
    gp_vec3 *points;
    uint32_t point_count;
    float *deformed;
} gathering;

/* Sets `posed`. False when out of memory. */
static bool deform(gathering *work, uint32_t slot, gpi_pose *pose)
{
    const gpi_geometry *geometry = pose->geometry;
    const gpi_deformed_cache *cache = gpi_table_get(&work->accel->deformed, slot);
    if (cache && cache->positions.data) {
        pose->posed = cache->positions;
        return true;
    }
    const size_t stride = 3 * sizeof(float);
    if (!gpi_reserve(work->accel->memory, &work->deformed,
                     geometry->vertex_end - geometry->first_vertex, stride))
        return false;
    GPI_CHOOSE_KERNEL(work->accel->isa, gpi_deform_all)(pose, work->deformed);
    uintptr_t vertex_zero = (uintptr_t)work->deformed - geometry->first_vertex * stride;
    pose->posed = (gpi_stream){(const uint8_t *)vertex_zero, stride};
    return true;
}

/* Whether the pose takes away triangles, which then leave holes. */
static bool loses_vertices(const gpi_pose *pose)
{
    const gpi_geometry *geometry = pose->geometry;
    for (uint32_t i = geometry->first_vertex; i < geometry->vertex_end; i++)
        if (!gpi_is_finite(gpi_stream_vec3(pose->posed, i))) return true;
    return false;
}

static bool add_edges(gathering *work, const gpi_pose *pose, const gpi_boundary *boundary)
{
    uint64_t count = work->point_count + 2 * (uint64_t)boundary->count;
    if (!boundary->count) return true;
    if (count > INT32_MAX || !GPI_RESERVE(work->accel->memory, work->points, (size_t)count))
        return false;
    for (const gpi_edge *edge = boundary->edges; edge < boundary->edges + boundary->count; edge++) {
        const uint32_t ends[] = {edge->from, edge->to};
        for (int i = 0; i < 2; i++)
            work->points[work->point_count++] = gpi_affine_point(
                &pose->to_world, gpi_stream_vec3(pose->posed, ends[i ^ pose->mirrored]));
    }
    return true;
}

static bool add_part(gathering *work, uint32_t slot, gp_box *bounds)
{
    const gpi_part *part = &work->accel->scene->parts[slot];
    gpi_pose pose;
    gpi_part_pose(part->placement, part, &pose);
    gp_box own = part->geometry->bounds;
    bool deforms = !pose.posed.data;
    if (deforms && !deform(work, slot, &pose)) return false;
    if (deforms)
        own = gpi_stream_bounds(pose.posed, pose.geometry->first_vertex, pose.geometry->vertex_end);
    gp_vec3 probe = gpi_affine_point(&pose.to_world, gpi_add(gpi_abs(own.min), gpi_abs(own.max)));
    if (gpi_box_is_empty(own) || !gpi_is_finite(probe)) return true;
    *bounds = gpi_box_union(*bounds, gpi_affine_box(&pose.to_world, own));

    if (!deforms || !loses_vertices(&pose)) {
        const gpi_boundary *boundary = gpi_geometry_boundary(part->geometry);
        return boundary && add_edges(work, &pose, boundary);
    }
    gpi_boundary *torn = gpi_find_boundary(work->accel->memory, part->geometry, pose.posed, true);
    bool done = torn && add_edges(work, &pose, torn);
    gpi_free(torn);
    return done;
}

bool gpi_winding_init(gpi_winding *winding, gpi_accel *accel, const gpi_hit_filter *filter)
{
    *winding = (gpi_winding){.bounds = gpi_box_empty()};
    gathering work = {.accel = accel};
    const gpi_placement *only = filter->only;
    uint32_t end = only ? only->first_slot + only->part_count : accel->slot_end;
    bool done = true;
    for (uint32_t slot = only ? only->first_slot : 0; done && slot < end; slot++) {
        const gpi_part *part = &accel->scene->parts[slot];
        gpi_part_filter part_filter;
        if (!part->placement || part->geometry->corners != 3 ||
            !gpi_part_filter_init(filter, part->placement, part, &part_filter))
            continue;
        winding->is_patchy |= part_filter.tests_alpha;
        done = add_part(&work, slot, &winding->bounds);
    }
    if (done && work.point_count) {
        gpi_boundary *all = gpi_alloc(accel->memory, work.point_count / 2 + 1, sizeof(gpi_edge));
        if (all) all->count = work.point_count / 2;
        for (uint32_t i = 0; all && i < all->count; i++)
            all->edges[i] = (gpi_edge){2 * i, 2 * i + 1};
        done = all && gpi_cancel_edges(accel->memory, work.points, work.point_count, all) &&
               gpi_loops_init(accel->memory, &winding->loops, work.points, work.point_count, all);
        gpi_free(all);
    }
    gpi_free(work.points);
    gpi_free(work.deformed);
    return done;
}

/* Its corners are rounded in world space as the boundary's points are, so that the two agree on
 * which side of an edge the ray passes. */
static void visit(gpi_near_search *search, const gpi_near_element *element)
{
    gpi_winding_search *work = (gpi_winding_search *)search;
    gp_vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = gpi_axis_ray_place(&work->ray, gpi_add(element->corners[i], element->origin));
    int sides = 0;
    double depth = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        gp_vec3 from = corners[(i + 1) % 3], to = corners[(i + 2) % 3];
        double area = gpi_edge_area(from, to);
        sides += gpi_edge_side(from, to, area);
        depth += fabs(area) * corners[i].z;
    }
    if (abs(sides) != 3 || !(depth > 0)) return;
    if (!GPI_RESERVE(search->accel->memory, work->crossings, work->count + FEW_CROSSINGS)) {
        work->out_of_memory = true;
        return;
    }
    work->crossings[work->count++] = (uint64_t)element->slot << 33 |
                                     (uint64_t)element->element << 1 |
                                     ((sides > 0) != element->mirrored);
}

void gpi_winding_search_init(gpi_winding_search *work, gpi_accel *accel,
                             const gpi_hit_filter *filter, const gpi_winding *winding)
{
    work->winding = winding;
    work->crossings = NULL;
    work->out_of_memory = false;
    gpi_near_search_init(&work->search, accel, filter);
    work->search.visit = visit;
    work->search.only_triangles = work->search.is_box = true;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* Takes the shortest way out of the bounds. */
static double count_crossings(gpi_winding_search *work, gp_vec3 point)
{
    gp_vec3 below = gpi_sub(point, work->winding->bounds.min),
            above = gpi_sub(work->winding->bounds.max, point);
    const double ways[] = {above.x, below.x, above.y, below.y, above.z, below.z};
    int way = 0;
    for (int i = 1; i < 6; i++) way = ways[i] < ways[way] ? i : way;
    work->ray = (gpi_axis_ray){point, way / 2, way % 2 ? -1 : 1};

    gpi_near_search *search = &work->search;
    double low[3] = {0}, high[3] = {0};
    if (way % 2) low[way / 2] = -INFINITY;
    else high[way / 2] = INFINITY;
    search->origin = point;
    search->low = (gp_vec3){low[0], low[1], low[2]};
    search->high = (gp_vec3){high[0], high[1], high[2]};
    work->count = 0;
    gpi_near_run(search);

    if (work->count > 1) qsort(work->crossings, work->count, sizeof(uint64_t), compare_keys);
    double sum = 0;
    for (size_t i = 0; i < work->count; i++)
        if (!i || work->crossings[i] != work->crossings[i - 1])
            sum += work->crossings[i] & 1 ? 1 : -1;
    return sum;
}

double gpi_winding_number(gpi_winding_search *work, gp_vec3 point)
{
    /* From further away every mesh is a speck, and the squares of lengths would overflow. */
    if (!(gpi_largest(point) < 1e100) || !gpi_is_finite(point)) return 0;
    double crossings = count_crossings(work, point);
    return crossings + gpi_loops_angle(&work->winding->loops, &work->ray);
}

bool gpi_winding_contains(gpi_winding_search *work, gp_vec3 point)
{
    if (!(gpi_largest(point) < 1e100) || !gpi_is_finite(point)) return false;
    double crossings = count_crossings(work, point);
    return gpi_loops_enclose(&work->winding->loops, &work->ray, crossings);
}
