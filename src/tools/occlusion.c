#include "tools/occlusion.h"

#include "base/error.h"
#include "hit/hit.h"
#include "query/pick.h"

/* In pixels at its depth: a point that lies deeper in a surface is seen to be behind it. */
#define MOST_SINKING 0.005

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
    if (hit->element < posed->pose.geometry->first_element)
        return GPI_FAIL_ARGUMENT(error, "element %u is outside the draw range", hit->element);
    if (hit->element < count) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "there is no element %u: the count is %u", hit->element, count);
}

gp_status gpi_topology_require(const gpi_part *part, const gpi_topology **topology, gp_error *error)
{
    *topology = gpi_geometry_topology(part->geometry);
    if (!*topology) return gpi_fail_memory(error);
    if (!(*topology)->is_crowded) return GP_OK;
    return gpi_fail(error, GP_ERROR_LIMIT, NULL, "more than %d triangles of node %d share one edge",
                    GPI_MOST_ON_AN_EDGE, part->node);
}

bool gpi_point_is_in_view(const gpi_view_space *view, gp_vec3 point)
{
    const gp_camera *camera = view->camera;
    gp_vec2 pixel = gpi_view_space_pixel(camera, point);
    return point.z >= view->nearest && point.z <= view->farthest &&
           gpi_pixel_is_in_view(camera, pixel);
}

gp_vec3 gpi_point_rounding(const gpi_view_space *view, const gpi_intersection *point)
{
    gpi_element element;
    gpi_rounding rounding;
    gpi_element_init(&element, point);
    gpi_rounding_init(&rounding, &element.pose, view->origin);
    return gpi_element_rounding(&rounding, element.corners);
}

/* How far along a ray a point may lie behind a surface that it was modelled to touch. Parts are set
 * against each other by their nodes' translations, which exporters round to floats too. */
static double sinking(const gpi_view_space *view, const gpi_intersection *target,
                      const gpi_intersection *front)
{
    gp_vec3 normal = front->normal;
    if (front->kind == GP_HIT_TRIANGLE) {
        gpi_element element;
        gpi_element_init(&element, front);
        normal = gpi_element_normal(&element, false);
    }
    gpi_sheared_ray ray =
        gpi_pixel_ray(view->camera, gpi_view_space_pixel(view->camera, target->point));
    double cosine = gpi_dot(normal, gpi_view_space_vector(view, (gp_vec3){ray.dx, ray.dy, 1}));
    gp_vec3 place = gpi_abs(gpi_view_space_to_world(view, target->point));
    gp_vec3 error = gpi_add_scaled(gpi_point_rounding(view, target), place, 0x1p-22);
    return gpi_dot(gpi_abs(normal), error) / fabs(cosine);
}

bool gpi_is_occluded(gp_picker *picker, const gpi_hit_filter *filter,
                     const gpi_intersection *target)
{
    const gpi_view_space *view = &filter->view;
    gpi_hit_filter surfaces = *filter;
    surfaces.radius = -1;
    gpi_intersection front;
    gpi_picker_nearest(picker, &surfaces, gpi_view_space_pixel(view->camera, target->point),
                       &front);
    if (!front.placement) return false;
    double depth = target->point.z;
    double pixel = (view->camera->orthographic ? 1 : depth) / view->camera->fy;
    /* As in a pick, a point or a line leads by the radius. */
    double lead = target->kind == GP_HIT_TRIANGLE ? 0 : gpi_max(filter->radius, 0) * pixel;
    return front.interval.back < depth - lead &&
           front.interval.back <
               depth - lead - gpi_min(sinking(view, target, &front), MOST_SINKING * pixel);
}
