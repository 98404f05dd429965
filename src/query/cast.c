#include "query/cast.h"

#include "base/error.h"
#include "hit/cap.h"

gp_status gpi_cast_at_pixel(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                            const gp_pick_options *options, gpi_hit_filter *filter, gpi_cast *cast,
                            gp_error *error)
{
    if (!isfinite(pixel.x) || !isfinite(pixel.y))
        return GPI_FAIL_ARGUMENT(error, "the pixel is not finite");
    GPI_TRY(gpi_picker_begin(picker, camera, options, filter, error));
    gpi_cast_aim(cast, filter, pixel);
    return GP_OK;
}

gp_status gpi_cast_along_ray(gp_picker *picker, gp_ray ray, const gp_pick_options *options,
                             gpi_hit_filter *filter, gpi_cast *cast, gp_error *error)
{
    if (!picker) return GPI_FAIL_ARGUMENT(error, "no picker was given");
    GPI_TRY(gpi_view_space_from_ray(ray, &filter->view, &cast->ray, error));
    GPI_TRY(gpi_hit_filter_init(filter, picker->scene, options, error));
    cast->filter = filter;
    return gpi_accel_sync(picker->accel, error);
}

/* Tells the accel how deep an intersection of the last sort depth can lie. */
static void limit_depth(gpi_cast *cast)
{
    const gpi_hit_filter *filter = cast->filter;
    double depth = cast->max_sort_depth;
    if (cast->visitor.shapes == GPI_POINTS_AND_LINES && !filter->view.camera) {
        /* It leads by the radius, and may lie that far beyond the ray's point. */
        cast->visitor.farthest = gpi_min(depth, filter->max_distance) + 2 * filter->world_radius;
        return;
    }
    if (cast->visitor.shapes == GPI_POINTS_AND_LINES)
        depth = gpi_deepest_point_or_line(filter->view.camera, filter->radius, depth);
    cast->visitor.farthest = gpi_min(depth, gpi_min(filter->view.farthest, filter->max_distance));
}

static void offer(gpi_cast *cast, const gpi_intersection *intersection)
{
    cast->take(cast, intersection);
    limit_depth(cast);
}

static bool enter(gpi_visitor *visitor, const gpi_posed_part *part)
{
    gpi_cast *cast = (gpi_cast *)visitor;
    return gpi_surface_init(&cast->surface, cast->filter, part);
}

static void test_triangle(gpi_cast *cast, uint32_t element, const gp_vec3 local[3])
{
    gp_vec3 corners[3];
    for (int i = 0; i < 3; i++) corners[i] = gpi_affine_point(&cast->surface.to_view, local[i]);
    gpi_intersection intersection;
    if (!gpi_intersect_triangle(&cast->surface, &cast->ray, element, corners, &intersection) ||
        intersection.sort_depth > cast->max_sort_depth ||
        !gpi_surface_accepts(&cast->surface, &intersection))
        return;
    gpi_surface_widen(&cast->surface, local, &intersection);
    if (!cast->filter->from || !gpi_is_left_behind(&cast->surface, corners, &intersection))
        offer(cast, &intersection);
}

static void test_point_or_line(gpi_cast *cast, uint32_t element, const gp_vec3 local[3])
{
    gp_vec3 corners[3];
    for (int i = 0; i < 3; i++) corners[i] = gpi_affine_point(&cast->surface.to_view, local[i]);
    gpi_intersection intersection;
    bool found =
        cast->filter->view.camera
            ? gpi_intersect_point_or_line(&cast->surface, cast->pixel, cast->filter->radius,
                                          element, corners, &intersection)
            : gpi_intersect_near_ray(&cast->surface, &cast->ray, element, corners, &intersection);
    if (!found || intersection.sort_depth > cast->max_sort_depth) return;
    gpi_surface_widen(&cast->surface, local, &intersection);
    if (!cast->filter->from || !gpi_is_left_behind(&cast->surface, corners, &intersection))
        offer(cast, &intersection);
}

static bool visit_posed(gpi_visitor *visitor, uint32_t element, const gp_vec3 posed[3])
{
    test_triangle((gpi_cast *)visitor, element, posed);
    return true;
}

static bool visit(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    gpi_cast *cast = (gpi_cast *)visitor;
    for (uint32_t i = 0; i < count; i++) {
        gp_vec3 local[3];
        gpi_surface_vertices(&cast->surface, elements[i], local);
        if (visitor->shapes == GPI_TRIANGLES) test_triangle(cast, elements[i], local);
        else test_point_or_line(cast, elements[i], local);
    }
    return true;
}

/* Holds every point or line that is in reach. */
static gpi_frustum frustum_around(const gpi_cast *cast)
{
    const gpi_hit_filter *filter = cast->filter;
    const gpi_view_space *view = &filter->view;
    if (view->camera) {
        gp_vec2 pixel = cast->pixel;
        double reach = filter->radius + 1e-6;
        return gpi_view_frustum(view, (gp_vec2){pixel.x - reach, pixel.y - reach},
                                (gp_vec2){pixel.x + reach, pixel.y + reach});
    }
    double dx = cast->ray.dx, dy = cast->ray.dy, reach = 1.5 * filter->world_radius;
    const gp_plane sides[4] = {
        {{1, 0, -dx}, reach}, {{-1, 0, dx}, reach}, {{0, 1, -dy}, reach}, {{0, -1, dy}, reach}};
    gpi_frustum frustum = {.origin = view->origin, .depth = view->axes.rows[2], .nearest = -reach};
    for (int i = 0; i < 4; i++) frustum.sides[i] = gpi_plane_through(sides[i], &view->axes);
    return frustum;
}

void gpi_cast_run(gp_picker *picker, gpi_cast *cast)
{
    const gpi_hit_filter *filter = cast->filter;
    cast->visitor = (gpi_visitor){.enter = enter,
                                  .visit = visit,
                                  .visit_posed = visit_posed,
                                  .only = filter->only,
                                  .shapes = GPI_TRIANGLES};
    limit_depth(cast);
    gpi_intersection cap;
    if (filter->cap && gpi_cap_find(picker->accel, filter, &cast->ray, &cap) &&
        cap.sort_depth <= cast->max_sort_depth)
        offer(cast, &cap);
    gpi_ray_query query = gpi_ray_query_from(&filter->view, &cast->ray);
    gpi_accel_raycast(picker->accel, &query, &cast->visitor);
    bool wanted = filter->view.camera ? filter->radius >= 0 : filter->world_radius > 0;
    if (!wanted || !gpi_accel_has_points_or_lines(picker->accel)) return;
    gpi_frustum frustum = frustum_around(cast);
    cast->visitor.shapes = GPI_POINTS_AND_LINES;
    limit_depth(cast);
    gpi_accel_overlap_frustum(picker->accel, &frustum, &cast->visitor);
}
