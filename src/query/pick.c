#include "query/pick.h"

#include "base/error.h"
#include "hit/hit.h"
#include "hit/tie.h"
#include "query/ray_kernel.h"

static void take_nearest(gpi_cast *cast, const gpi_intersection *intersection)
{
    gpi_nearest *nearest = &((gpi_nearest_cast *)cast)->nearest;
    gpi_nearest_offer(nearest, intersection);
    cast->max_sort_depth = gpi_tie_limit(&cast->filter->view, nearest->tie.least.back);
}

void gpi_find_nearest(gp_picker *picker, gpi_nearest_cast *work)
{
    work->cast.take = take_nearest;
    work->cast.max_sort_depth = work->nearest.tie.least.back = INFINITY;
    do {
        gpi_nearest_start(&work->nearest, work->nearest.tie.least.back);
        gpi_cast_run(picker, &work->cast);
    } while (work->nearest.tie.in_doubt);
}

void gpi_picker_nearest(gp_picker *picker, const gpi_hit_filter *filter, gp_vec2 pixel,
                        gpi_intersection *intersection)
{
    gpi_nearest_cast work;
    gpi_cast_aim(&work.cast, filter, pixel);
    gpi_find_nearest(picker, &work);
    *intersection = work.nearest.winner.placement ? work.nearest.winner
                                                  : (gpi_intersection){.sort_depth = INFINITY};
}

static gp_status finish_pick(gp_picker *picker, gpi_nearest_cast *work, gp_hit *hit,
                             gp_error *error)
{
    if (!hit) return GPI_FAIL_ARGUMENT(error, "no hit was given to fill");
    work->nearest.winner.placement = NULL;
    if (gpi_cast_is_in_view(&work->cast)) gpi_find_nearest(picker, work);
    gpi_hit_fill(work->cast.filter, &work->nearest.winner, hit);
    return GP_OK;
}

gp_status gp_pick(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                  const gp_pick_options *options, gp_hit *hit, gp_error *error)
{
    gpi_hit_filter filter;
    gpi_nearest_cast work;
    GPI_TRY(gpi_cast_at_pixel(picker, camera, pixel, options, &filter, &work.cast, error));
    return finish_pick(picker, &work, hit, error);
}

/* False when the ray needs more than the static BVH's kernel. */
static bool pick_in_static_bvh(const gp_picker *picker, const gp_ray *ray,
                               const gp_pick_options *options, gp_hit *hit)
{
    static const gp_pick_options defaults;
    if (!options) options = &defaults;
    gpi_ray_job job;
    return picker->accel->revision == picker->scene->revision && gpi_options_are_usual(options) &&
           gpi_ray_job_start(&job, picker->accel, options, false, false) &&
           GPI_CHOOSE_KERNEL(picker->isa, gpi_ray_kernels)->pick(&job, ray, hit);
}

gp_status gp_pick_ray(gp_picker *picker, gp_ray ray, const gp_pick_options *options, gp_hit *hit,
                      gp_error *error)
{
    if (picker && hit && pick_in_static_bvh(picker, &ray, options, hit)) return GP_OK;
    gpi_hit_filter filter;
    gpi_nearest_cast work;
    GPI_TRY(gpi_cast_along_ray(picker, ray, options, &filter, &work.cast, error));
    return finish_pick(picker, &work, hit, error);
}
