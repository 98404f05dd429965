#include "raster/pixel_rays.h"

#include "accel/prepare.h"
#include "base/error.h"
#include "query/pick.h"

gp_status gpi_for_each_ray_row(gp_picker *picker, gp_task *task, void *context, uint32_t rows,
                               gp_error *error)
{
    bool held = false;
    GPI_TRY(gpi_accel_hold(picker->accel, &picker->pool, &held, error));
    /* A picker that the caller prepared may be in use on other threads, and stays as it is. */
    gp_status status =
        held ? gpi_accel_prepare(picker->accel, GP_TIER_TREE, &picker->pool, error) : GP_OK;
    if (status == GP_OK) gpi_parallel_for(&picker->pool, task, context, rows);
    gpi_accel_release(picker->accel, held);
    return status;
}

void gpi_sampling_nearest(const gpi_sampling *sampling, gp_vec2 pixel, gpi_intersection *found)
{
    /* A pick has one radius for points and lines, so the narrower kind is asked for again. */
    gpi_hit_filter filter = sampling->filter;
    filter.radius = gpi_max(sampling->radii[0], sampling->radii[1]);
    gpi_picker_nearest(sampling->picker, &filter, pixel, found);
    if (!found->placement || found->kind >= GP_HIT_TRIANGLE) return;
    double radius = sampling->radii[found->kind == GP_HIT_LINE];
    if (radius == filter.radius) return;
    filter.radius = radius;
    gpi_picker_nearest(sampling->picker, &filter, pixel, found);
}
