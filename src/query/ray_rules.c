#include "query/ray_rules.h"

#include "hit/intersect.h"

void gpi_ray_intersection(const gpi_ray_job *job, const gpi_ray_crossing *crossing,
                          gpi_intersection *intersection)
{
    intersection->part = &job->accel->scene->parts[crossing->part->slot];
    intersection->placement = intersection->part->placement;
    intersection->kind = GP_HIT_TRIANGLE;
    intersection->element = gpi_block_element(crossing->block, crossing->triangle);
    intersection->sort_depth = crossing->depth;
    intersection->point = (gp_vec3){0, 0, 0};
    for (int i = 0; i < 3; i++)
        intersection->weights[i] = fabs(crossing->weights[i] * crossing->factor);
    intersection->back_face = crossing->back_face;
    intersection->blocks = false;
}

gp_verdict gpi_ray_filter(const gpi_ray_job *job, const gpi_ray_crossing *crossing)
{
    gpi_hit_filter own;
    gpi_intersection found;
    gpi_ray_intersection(job, crossing, &found);
    gpi_posed_part posed = {.placement = found.placement, .part = found.part};
    gpi_surface surface;
    surface.filter = job->filter ? job->filter : &own;
    surface.posed = &posed;
    if (!job->filter && gpi_hit_filter_init(&own, job->accel->scene, job->options, NULL) != GP_OK)
        return GP_VERDICT_BLOCK;
    if (!gpi_part_filter_init(surface.filter, found.placement, found.part, &surface.part_filter))
        return GP_VERDICT_PASS;
    gpi_part_pose(found.placement, found.part, &posed.pose);
    if (!gpi_surface_is_solid_at(&surface, &found)) return GP_VERDICT_PASS;
    return surface.part_filter.blocks ? GP_VERDICT_BLOCK : GP_VERDICT_PICK;
}

static gpi_interval interval_of(const gpi_ray_job *job, gp_vec3 origin, const gpi_view_space *view,
                                const gpi_ray_crossing *crossing)
{
    const gpi_part *part = &job->accel->scene->parts[crossing->part->slot];
    gpi_pose pose;
    gpi_part_locate(part->placement, part, &pose);
    gpi_rounding rounding;
    gpi_rounding_init(&rounding, &pose, origin);
    gp_vec3 local[3];
    for (int i = 0; i < 3; i++) local[i] = gpi_block_corner(crossing->block, crossing->triangle, i);
    return gpi_tie_interval(view, crossing->depth,
                            gpi_triangle_rounding(&rounding, local) * fabs(crossing->factor));
}

static bool is_later(const gpi_ray_crossing *a, const gpi_ray_crossing *b)
{
    if (a->part->placement != b->part->placement) return a->part->placement > b->part->placement;
    if (a->part != b->part) return a->part->slot > b->part->slot;
    return gpi_block_element(a->block, a->triangle) > gpi_block_element(b->block, b->triangle);
}

const gpi_ray_crossing *gpi_ray_break_tie(const gpi_ray_job *job, gp_vec3 origin,
                                          const gpi_ray_crossing *crossings, uint32_t count,
                                          double last_depth)
{
    static const gpi_view_space view; /* only its extent counts, which a ray does not have */
    const gpi_ray_crossing *nearest = crossings, *winner = NULL;
    for (uint32_t i = 1; i < count; i++)
        if (crossings[i].depth < nearest->depth) nearest = &crossings[i];
    /* Most often the others lie clear behind it, or the last of its rivals is as near. */
    double back = nearest->depth + nearest->tolerance, fronts[GPI_MOST_CONTENDERS];
    const gpi_ray_crossing *last = nearest;
    for (uint32_t i = 0; i < count; i++) {
        fronts[i] = crossings[i].depth - crossings[i].tolerance;
        if (fronts[i] <= back && is_later(&crossings[i], last)) last = &crossings[i];
    }
    if (last->depth <= nearest->depth * (1 + GPI_SURE_TIE_SHARE) &&
        gpi_tie_limit(&view, back) <= last_depth)
        return last;
    for (uint32_t i = 0; i < count; i++) {
        if (fronts[i] > back) continue;
        gpi_interval interval = interval_of(job, origin, &view, &crossings[i]);
        fronts[i] = interval.front;
        back = gpi_min(interval.back, back);
    }
    for (uint32_t i = 0; i < count; i++)
        if (fronts[i] <= back && (!winner || is_later(&crossings[i], winner)))
            winner = &crossings[i];
    return gpi_tie_limit(&view, back) <= last_depth ? winner : NULL;
}
