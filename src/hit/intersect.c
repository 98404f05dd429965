#include "hit/intersect.h"

#include "hit/alpha.h"
#include "scene/features.h"
#include "scene/paint.h"

bool gpi_surface_init(gpi_surface *surface, const gpi_hit_filter *filter,
                      const gpi_posed_part *posed)
{
    surface->filter = filter;
    surface->posed = posed;
    /* The eye is taken off first, which keeps the precision of a model far from the origin. */
    gpi_affine from_eye = gpi_affine_relative(&posed->pose.to_world, filter->view.origin);
    surface->to_view = gpi_affine_multiply(&filter->view.axes, &from_eye);
    surface->reversed = filter->view.flipped != posed->pose.mirrored;
    return gpi_part_filter_init(filter, posed->placement, posed->part, &surface->part_filter);
}

void gpi_surface_vertices(const gpi_surface *surface, uint32_t element, gp_vec3 local[3])
{
    const gpi_pose *pose = &surface->posed->pose;
    uint32_t vertices[3];
    gpi_geometry_element(pose->geometry, element, vertices);
    for (uint32_t i = 0; i < 3; i++)
        local[i] = i < pose->geometry->corners ? gpi_pose_vertex(pose, vertices[i]) : local[i - 1];
}

void gpi_surface_widen(const gpi_surface *surface, const gp_vec3 *local,
                       gpi_intersection *intersection)
{
    const gpi_view_space *view = &surface->filter->view;
    gp_vec3 fetched[3];
    if (!local) {
        gpi_surface_vertices(surface, intersection->element, fetched);
        local = fetched;
    }
    gpi_rounding rounding;
    gpi_rounding_init(&rounding, &surface->posed->pose, view->origin);
    double tolerance = intersection->kind == GP_HIT_TRIANGLE
                           ? gpi_triangle_rounding(&rounding, local) * intersection->factor
                           : gpi_length(gpi_element_rounding(&rounding, local));
    intersection->interval = gpi_tie_interval(view, intersection->sort_depth, tolerance);
}

void gpi_surface_corners(const gpi_surface *surface, uint32_t element, gp_vec3 corners[3])
{
    const gpi_pose *pose = &surface->posed->pose;
    uint32_t vertices[3];
    gpi_geometry_element(pose->geometry, element, vertices);
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = i < pose->geometry->corners
                         ? gpi_affine_point(&surface->to_view, gpi_pose_vertex(pose, vertices[i]))
                         : corners[i - 1];
}

static void set_identity(const gpi_surface *surface, gp_hit_kind kind, uint32_t element,
                         gpi_intersection *intersection)
{
    intersection->placement = surface->posed->placement;
    intersection->part = surface->posed->part;
    intersection->kind = kind;
    intersection->element = element;
    intersection->blocks = surface->part_filter.blocks;
    intersection->back_face = false;
    intersection->factor = 0;
    intersection->normal = (gp_vec3){0, 0, 0};
}

bool gpi_intersect_triangle(const gpi_surface *surface, const gpi_sheared_ray *ray,
                            uint32_t element, const gp_vec3 corners[3],
                            gpi_intersection *intersection)
{
    double weights[3], factor, depth;
    if (!gpi_crossing_depth(ray, corners, weights, &factor, &depth)) return false;
    set_identity(surface, GP_HIT_TRIANGLE, element, intersection);
    for (int i = 0; i < 3; i++) intersection->weights[i] = fabs(weights[i] * factor);
    intersection->sort_depth = depth;
    intersection->factor = fabs(factor);
    intersection->point = gpi_sheared_ray_point(ray, depth);
    intersection->back_face = (factor < 0) != surface->reversed;
    return true;
}

/* What a part that is divided by this set, or with NULL by elements, goes by at a point. */
static uint32_t key_at(const gpi_surface *surface, const gpi_intersection *intersection,
                       const gpi_features *set)
{
    const gpi_pose *pose = &surface->posed->pose;
    gpi_spot spot = {pose->geometry, pose->weights, intersection->element, intersection->weights};
    return set ? (uint32_t)gpi_stored_id_at(surface->posed->placement->model, set, &spot)
               : spot.element;
}

bool gpi_surface_is_solid_at(const gpi_surface *surface, const gpi_intersection *intersection)
{
    const gpi_part_filter *part_filter = &surface->part_filter;
    const gpi_resolved_material *resolved = &part_filter->resolved;
    if (!part_filter->tests_alpha) return true;
    const gpi_divisions *split = resolved->divisions;
    if (split) {
        uint64_t word = 0;
        for (const gpi_division *each = split->items; each < split->items + split->count; each++)
            word = gpi_last_word(word, each, key_at(surface, intersection, each->set));
        gp_presence own = gpi_visibility_apply((uint8_t)word, resolved->overridden);
        if (surface->filter->geometric ? own == GP_PRESENCE_HIDDEN
                                       : own != resolved->presence && !(surface->filter->as_drawn &&
                                                                        own == GP_PRESENCE_PASSIVE))
            return false;
    }
    const gpi_paints *paints =
        resolved->fades && !surface->filter->geometric ? gpi_paints_of(surface->posed->part) : NULL;
    for (uint32_t i = 0; paints && i < paints->count; i++) {
        const gpi_paint *paint = &paints->items[i];
        float opacity =
            paint->fades ? gpi_paint_opacity(paint, key_at(surface, intersection, paint->set)) : 1;
        if (opacity < 1 && opacity < (float)surface->filter->blend_threshold) return false;
    }
    return gpi_alpha_at(intersection->placement->model, &surface->posed->pose, resolved,
                        intersection->element, intersection->weights) >= part_filter->least_alpha;
}

bool gpi_surface_accepts(const gpi_surface *surface, const gpi_intersection *intersection)
{
    return (intersection->back_face == surface->part_filter.back_only ||
            surface->part_filter.double_sided) &&
           gpi_hit_filter_keeps(surface->filter, intersection->point) &&
           gpi_surface_is_solid_at(surface, intersection);
}

static gp_vec3 between(gp_vec3 start, gp_vec3 end, double share)
{
    return share == 1 ? end : gpi_add_scaled(start, gpi_sub(end, start), share);
}

double gpi_nearest_on_screen(const gpi_hit_filter *filter, gp_vec2 pixel, gp_vec3 start,
                             gp_vec3 end, double *share)
{
    const gp_camera *camera = filter->view.camera;
    double nearest = filter->view.nearest;
    /* The eye's own plane has no picture. */
    if (!camera->orthographic)
        nearest = gpi_max(nearest, gpi_max(1e-9 * gpi_max(start.z, end.z), 1e-200));
    gpi_span kept = {0, 1};
    gpi_span_cut(&kept, start.z - nearest, end.z - nearest);
    gpi_span_cut(&kept, filter->view.farthest - start.z, filter->view.farthest - end.z);
    for (uint32_t i = 0; i < filter->plane_count; i++)
        gpi_span_cut(&kept, gpi_plane_at(filter->planes[i], start),
                     gpi_plane_at(filter->planes[i], end));
    if (!(kept.from <= kept.to)) return INFINITY;

    gp_vec3 first = between(start, end, kept.from), last = between(start, end, kept.to);
    gp_vec2 a = gpi_view_space_pixel(camera, first), b = gpi_view_space_pixel(camera, last),
            along = {b.x - a.x, b.y - a.y};
    double length = along.x * along.x + along.y * along.y;
    /* Seen end on, a line is hit at its nearer end. */
    double seen =
        length > 1e-18
            ? gpi_clamp(((pixel.x - a.x) * along.x + (pixel.y - a.y) * along.y) / length, 0, 1)
            : last.z < first.z;
    double in_space =
        camera->orthographic ? seen : seen * first.z / (seen * first.z + (1 - seen) * last.z);
    *share = kept.from + (kept.to - kept.from) * in_space;
    double x = a.x + along.x * seen - pixel.x, y = a.y + along.y * seen - pixel.y;
    return sqrt(x * x + y * y);
}

/* It sorts as if nearer by the radius, so that it wins over a surface that it lies on. */
static void place_on_segment(const gpi_surface *surface, gp_vec2 pixel, double radius,
                             uint32_t element, const gp_vec3 corners[3], double share,
                             gpi_intersection *intersection)
{
    const gpi_view_space *view = &surface->filter->view;
    bool is_line = surface->posed->pose.geometry->corners == 2;
    set_identity(surface, is_line ? GP_HIT_LINE : GP_HIT_POINT, element, intersection);
    intersection->point = between(corners[0], corners[1], share);
    intersection->weights[0] = 1 - share;
    intersection->weights[1] = share;
    intersection->weights[2] = 0;
    double lead =
        radius / view->camera->fy * (view->camera->orthographic ? 1 : intersection->point.z);
    gpi_sheared_ray ray = gpi_pixel_ray(view->camera, pixel);
    intersection->sort_depth =
        (gpi_view_space_distance(view, intersection->point) - lead) / gpi_sheared_ray_stretch(&ray);
}

double gpi_deepest_point_or_line(const gp_camera *camera, double radius, double sort_depth)
{
    /* It leads by the radius, and may lie that far off the ray toward the view's axis. */
    double lead = 2 * radius / gpi_min(camera->fx, camera->fy);
    return camera->orthographic ? sort_depth + lead
           : lead < 0.5         ? sort_depth / (1 - lead)
                                : INFINITY;
}

bool gpi_intersect_point_or_line(const gpi_surface *surface, gp_vec2 pixel, double radius,
                                 uint32_t element, const gp_vec3 corners[3],
                                 gpi_intersection *intersection)
{
    const gpi_hit_filter *filter = surface->filter;
    double share = 0;
    if (!(gpi_nearest_on_screen(filter, pixel, corners[0], corners[1], &share) <= radius))
        return false;
    place_on_segment(surface, pixel, radius, element, corners, share, intersection);
    return isfinite(intersection->sort_depth) &&
           gpi_view_space_distance(&filter->view, intersection->point) <= filter->max_distance &&
           gpi_surface_is_solid_at(surface, intersection);
}

/* For a pixel just beside a triangle: the nearest point of its outline. */
static void nearest_on_outline(const gpi_surface *surface, gp_vec2 pixel, uint32_t element,
                               const gp_vec3 corners[3], gpi_intersection *intersection)
{
    const gpi_hit_filter *filter = surface->filter;
    double least = INFINITY, best_share = 0;
    int best = 0;
    for (int edge = 0; edge < 3; edge++) {
        double share = 0, gap = gpi_nearest_on_screen(filter, pixel, corners[edge],
                                                      corners[(edge + 1) % 3], &share);
        if (!(gap < least)) continue;
        least = gap;
        best = edge;
        best_share = share;
    }
    set_identity(surface, GP_HIT_TRIANGLE, element, intersection);
    intersection->weights[best] = 1 - best_share;
    intersection->weights[(best + 1) % 3] = best_share;
    intersection->weights[(best + 2) % 3] = 0;
    intersection->point = between(corners[best], corners[(best + 1) % 3], best_share);
    intersection->sort_depth = intersection->point.z;
    gpi_sheared_ray ray = gpi_pixel_ray(filter->view.camera, pixel);
    double weights[3];
    gpi_edge_weights(&ray, corners, weights);
    intersection->back_face = surface->part_filter.double_sided
                                  ? (weights[0] + weights[1] + weights[2] < 0) != surface->reversed
                                  : surface->part_filter.back_only;
}

void gpi_nearest_on_element(const gpi_surface *surface, gp_vec2 pixel, uint32_t element,
                            gpi_intersection *intersection)
{
    const gpi_hit_filter *filter = surface->filter;
    gp_vec3 corners[3];
    gpi_surface_corners(surface, element, corners);
    if (surface->posed->pose.geometry->corners < 3) {
        double share = 0;
        gpi_nearest_on_screen(filter, pixel, corners[0], corners[1], &share);
        place_on_segment(surface, pixel, gpi_max(filter->radius, 0), element, corners, share,
                         intersection);
        return;
    }
    gpi_sheared_ray ray = gpi_pixel_ray(filter->view.camera, pixel);
    if (!gpi_intersect_triangle(surface, &ray, element, corners, intersection))
        nearest_on_outline(surface, pixel, element, corners, intersection);
}

void gpi_point_on_element(const gpi_surface *surface, uint32_t element, const gp_vec3 *corners,
                          gp_vec3 weights, gpi_intersection *intersection)
{
    static const gp_hit_kind kinds[] = {GP_HIT_POINT, GP_HIT_LINE, GP_HIT_TRIANGLE};
    set_identity(surface, kinds[surface->posed->pose.geometry->corners - 1], element, intersection);
    memcpy(intersection->weights, &weights, sizeof weights);
    intersection->point = gpi_blend(corners, weights);
    intersection->sort_depth = intersection->point.z;
    if (intersection->kind != GP_HIT_TRIANGLE) return;
    gp_vec3 normal = gpi_cross(gpi_sub(corners[1], corners[0]), gpi_sub(corners[2], corners[0]));
    bool orthographic = surface->filter->view.camera->orthographic;
    double facing = orthographic ? normal.z : gpi_dot(normal, corners[0]);
    intersection->back_face = facing == 0 || (facing < 0) != surface->reversed;
}

bool gpi_is_left_behind(const gpi_surface *surface, const gp_vec3 corners[3],
                        const gpi_intersection *intersection)
{
    const gp_surface_point *from = surface->filter->from;
    const gpi_part *part = intersection->part;
    if (from->placement == part->placement->id && from->node == part->node &&
        from->instance == part->instance && from->primitive == part->primitive &&
        from->element == (int32_t)intersection->element)
        return true;
    double depth = intersection->sort_depth;
    return intersection->kind == GP_HIT_TRIANGLE &&
           depth <= intersection->interval.back - depth +
                        gpi_crossing_slant(corners, intersection->factor) *
                            gpi_leaving_rounding(corners, surface->filter->origin_rounding);
}

/* The share of the way along a segment, within a span, that is closest to a stretch of a ray. */
static double closest_share(gp_vec3 start, gp_vec3 along, gpi_span kept, gp_vec3 direction,
                            gpi_span stretch, double *distance)
{
    double size = gpi_dot(along, along), slope = gpi_dot(along, direction);
    double reach = gpi_dot(start, direction), offset = gpi_dot(start, along);
    double across = size - slope * slope;
    /* Seen end on, a line is hit at its nearer end. */
    double share = across > 1e-14 * size ? (slope * reach - offset) / across : slope < 0;
    share = gpi_clamp(share, kept.from, kept.to);
    double unlimited = reach + slope * share;
    *distance = gpi_clamp(unlimited, stretch.from, stretch.to);
    if (*distance == unlimited || size == 0) return share;
    return gpi_clamp((slope * *distance - offset) / size, kept.from, kept.to);
}

bool gpi_intersect_near_ray(const gpi_surface *surface, const gpi_sheared_ray *ray,
                            uint32_t element, const gp_vec3 corners[3],
                            gpi_intersection *intersection)
{
    const gpi_hit_filter *filter = surface->filter;
    gpi_span kept = {0, 1};
    for (uint32_t i = 0; i < filter->plane_count; i++)
        gpi_span_cut(&kept, gpi_plane_at(filter->planes[i], corners[0]),
                     gpi_plane_at(filter->planes[i], corners[1]));
    double stretch = gpi_sheared_ray_stretch(ray), distance = 0;
    gp_vec3 direction = gpi_sheared_ray_point(ray, 1 / stretch);
    double share = closest_share(corners[0], gpi_sub(corners[1], corners[0]), kept, direction,
                                 (gpi_span){filter->min_distance, filter->max_distance}, &distance);
    bool is_line = surface->posed->pose.geometry->corners == 2;
    set_identity(surface, is_line ? GP_HIT_LINE : GP_HIT_POINT, element, intersection);
    intersection->point = gpi_scale(direction, distance);
    intersection->weights[0] = 1 - share;
    intersection->weights[1] = share;
    intersection->weights[2] = 0;
    intersection->sort_depth = (distance - filter->world_radius) / stretch;
    double gap = gpi_length(gpi_sub(between(corners[0], corners[1], share), intersection->point));
    return kept.from <= kept.to && gap <= filter->world_radius &&
           gpi_surface_is_solid_at(surface, intersection);
}
