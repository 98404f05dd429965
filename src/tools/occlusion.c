#include "tools/occlusion.h"

#include "base/error.h"
#include "hit/tie.h"
#include "query/pick.h"

/* How deep a point may lie in another surface, in pixels at its depth: parts that were modelled to
 * touch overlap by a rounding error. */
#define SINKING 0.005

gp_status gpi_hit_require(const gp_picker *picker, const gp_hit *hit, gpi_posed_part *posed,
                          gp_error *error)
{
    if (!picker || !hit || hit->kind == GP_HIT_NONE) {
        GPI_FAIL_ARGUMENT(error, picker ? "nothing was hit" : "no picker was given");
        return GP_ERROR_ARGUMENT;
    }
    GPI_TRY(gpi_scene_require(picker->scene, hit->placement, &posed->placement, error));
    GPI_TRY(gpi_placement_find_part(posed->placement, hit->node, hit->instance, hit->primitive,
                                    &posed->part, error));
    gpi_part_pose(posed->placement, posed->part, &posed->pose);
    uint32_t count = posed->pose.geometry->element_count;
    if (hit->element < count) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "there is no element %u: the count is %u", hit->element, count);
}

bool gpi_point_is_in_view(const gpi_view_space *view, gp_vec3 point)
{
    const gp_camera *camera = view->camera;
    gp_vec2 pixel = gpi_view_space_pixel(camera, point);
    return point.z >= view->nearest && point.z <= view->farthest &&
           gpi_pixel_is_in_view(camera, pixel);
}

bool gpi_is_occluded(gp_picker *picker, const gpi_hit_filter *filter,
                     const gpi_intersection *target)
{
    const gp_camera *camera = filter->view.camera;
    gpi_hit_filter surfaces = *filter;
    surfaces.radius = -1;
    gpi_intersection front;
    gpi_picker_nearest(picker, &surfaces, gpi_view_space_pixel(camera, target->point), &front);
    /* As in a pick, a point or a line leads by the radius. */
    double lead = SINKING + (target->kind == GP_HIT_TRIANGLE ? 0 : gpi_max(filter->radius, 0));
    double depth = target->point.z;
    depth -= lead / camera->fy * (camera->orthographic ? 1 : depth);
    return front.placement && gpi_tie_limit(front.sort_depth) < depth;
}
