#include "render/draw/pass_view.h"

enum {
    WIDEST_RANGE = 20000,   /* the ratio of far to near that 24 bits of usual depth still serve */
    DEEPEST_VIEW = 1 << 20, /* the same for an orthographic view: its depth in pixels */
    WIDEST_SPREAD = 30000,
    GUARD = 2047
};

typedef struct range {
    double nearest, farthest;
} range;

/* The least depth at which a perspective view can see something in a box. Where the eye is in the
 * box, a share of its depth must do. For a picture with no near plane, that is one which keeps the
 * range narrow, unless it would hide more than a decimetre. */
static double nearest_in(const gpi_draw_item *item, gp_vec3 center, range depths, double widest_ray,
                         bool is_sparing)
{
    gp_vec3 gap = gpi_sub(gpi_abs(center), item->half);
    double away = gpi_max(gpi_max(gap.x, gap.y), gap.z) / widest_ray;
    double least = is_sparing ? gpi_clamp(0.1, 1e-6 * depths.farthest, 6e-5 * depths.farthest)
                              : 1e-7 * depths.farthest;
    return gpi_max(gpi_max(depths.nearest, away), least);
}

/* `spread` is how many pixels from the view a vertex may lie. */
static range cull(const gpi_pass_view *view, gpi_draw_list *list, double *spread)
{
    const gpi_view_space *frame = &view->filter.view;
    const gp_camera *camera = frame->camera;
    double margin = gpi_max(view->point_radius, view->line_radius) + 1;
    gp_vec2 min = {view->wanted_min.x - margin, view->wanted_min.y - margin};
    gp_vec2 max = {view->wanted_max.x + margin, view->wanted_max.y + margin};
    gpi_frustum frustum = gpi_view_frustum(frame, min, max);
    gpi_sheared_ray corner =
        gpi_pixel_ray(camera, (gp_vec2){camera->cx * 2 > min.x + max.x ? min.x : max.x,
                                        camera->cy * 2 > min.y + max.y ? min.y : max.y});
    double widest_ray = gpi_sheared_ray_stretch(&corner);
    gp_vec3 shift = gpi_sub(list->origin, frame->origin), forward = frustum.depth.normal;
    range all = {INFINITY, -INFINITY};
    for (uint32_t number = 0; number < list->item_count; number++) {
        gpi_draw_item *item = &list->items[number];
        gp_vec3 center = gpi_add(item->center, shift);
        double depth = gpi_dot(forward, center), extent = gpi_dot(gpi_abs(forward), item->half);
        range depths = {depth - extent, depth + extent};
        bool seen =
            depths.farthest >= frame->nearest && depths.nearest <= frame->farthest && extent < 1e37;
        for (int i = 0; i < 4 && seen; i++)
            seen = gpi_plane_at(frustum.sides[i], center) +
                       gpi_dot(gpi_abs(frustum.sides[i].normal), item->half) >=
                   0;
        item->in_view = seen || view->unculled;
        item->depth = (float)depth;
        if (!seen) continue;
        if (!camera->orthographic)
            depths.nearest = nearest_in(item, center, depths, widest_ray,
                                        list->pass != GPI_PASS_IDS && frame->nearest == 0);
        double reach = gpi_largest(gpi_add(gpi_abs(center), item->half)) * camera->fy;
        *spread = gpi_max(camera->orthographic ? reach : reach / depths.nearest, *spread);
        all = (range){gpi_min(depths.nearest, all.nearest), gpi_max(depths.farthest, all.farthest)};
    }
    if (!(all.nearest <= all.farthest) || (!camera->orthographic && all.nearest <= 0))
        all = (range){frame->nearest + 1, frame->nearest + 2};
    return all;
}

static void put(float *to, gp_vec3 vector)
{
    to[0] = (float)vector.x;
    to[1] = (float)vector.y;
    to[2] = (float)vector.z;
}

/* Sets the clip matrix and its inverse. `depth` gives clip z from depth, and the viewport is
 * `guard` times as wide as the target. */
static void project(gpi_uniforms *uniforms, const gpi_pass_view *view, gp_vec2 depth, double upward,
                    double guard)
{
    const gp_camera *camera = view->filter.view.camera;
    const gp_plane *axes = view->filter.view.axes.rows;
    gp_vec2 half = {(view->max.x - view->min.x) / 2, (view->max.y - view->min.y) / 2};
    gp_vec2 off = {camera->cx - view->min.x - half.x, view->min.y + half.y - camera->cy};
    gp_plane w = camera->orthographic ? (gp_plane){{0, 0, 0}, 1} : axes[2];
    const double scales[] = {camera->fx / half.x, upward * camera->fy / half.y, depth.x, 0};
    const double shifts[] = {off.x / half.x, upward * off.y / half.y, 0, 1};
    for (int row = 0; row < 4; row++) {
        float values[4];
        put(values,
            gpi_add_scaled(gpi_scale(axes[row % 3].normal, scales[row]), w.normal, shifts[row]));
        values[3] = (float)(row == 2 ? depth.y : w.offset * shifts[row]);
        for (int column = 0; column < 4; column++)
            uniforms->clip[column][row] = (float)(values[column] / (row < 2 ? guard : 1));
    }
    gp_vec3 across = gpi_scale(axes[0].normal, 1 / scales[0]);
    gp_vec3 up = gpi_scale(axes[1].normal, 1 / scales[1]);
    put(uniforms->rays[0], gpi_scale(across, 2.0 / view->width));
    put(uniforms->rays[1], gpi_scale(up, 2.0 / view->height));
    put(uniforms->rays[2],
        gpi_add_scaled(gpi_add_scaled(w.normal, across, -1 - shifts[0]), up, -1 - shifts[1]));
    uniforms->middle[0] = (float)view->width / 2;
    uniforms->middle[1] = (float)view->height / 2;
    uniforms->point_size = (float)(view->point_radius * view->width / half.x);
    uniforms->half_window[0] = (float)(half.x * guard);
    uniforms->half_window[1] = (float)(half.y * guard);
}

/* Puts the anchor of ties.glsl before all that is seen, where points and lines count as nearer. */
static void place_anchor(gpi_uniforms *uniforms, const gpi_pass_view *view,
                         const gpi_draw_list *list, range seen)
{
    const gpi_view_space *frame = &view->filter.view;
    const gp_camera *camera = frame->camera;
    double first = gpi_max(seen.nearest, frame->nearest), lead = 0;
    if (list->batches.features & (GPI_WITH_POINTS | GPI_WITH_LINES))
        lead = 4 * gpi_max(view->point_radius, view->line_radius) / camera->fy;
    double extent = frame->extent;
    float pivot = (float)(first - 1e-4 * (fabs(first) + extent) -
                          (camera->orthographic ? lead : gpi_min(lead, 1) * first));
    gpi_sheared_ray ray = gpi_pixel_ray(
        camera, (gp_vec2){(view->min.x + view->max.x) / 2, (view->min.y + view->max.y) / 2});
    put(uniforms->anchor,
        gpi_add(gpi_sub(frame->origin, list->origin),
                gpi_view_space_vector(frame, gpi_sheared_ray_point(&ray, pivot))));
    uniforms->pivot = pivot;
    uniforms->extent = (float)extent;
    uniforms->tie_scale = (float)exp2(-floor(log2(seen.farthest - pivot)) - 3);
}

void gpi_pass_view_aim(gpi_device *device, const gpi_pass_view *view, gpi_draw_list *list)
{
    gpi_gl *gl = &device->gl;
    gpi_uniforms *uniforms = &device->uniforms;
    const gpi_hit_filter *filter = &view->filter;
    const gpi_view_space *frame = &filter->view;
    bool is_ids = list->pass == GPI_PASS_IDS, orthographic = frame->camera->orthographic;
    double spread = 0;
    range seen = cull(view, list, &spread);
    /* Highlights are tested against the picture's depth. */
    if (list->pass == GPI_PASS_MASK) return;
    double pixel = 1 / frame->camera->fy;
    double slack = 1e-3 * (fabs(seen.nearest) + fabs(seen.farthest)) +
                   2 * pixel * (gpi_max(view->point_radius, view->line_radius) + 16);
    range fitted = orthographic ? (range){seen.nearest - slack, seen.farthest + slack}
                                : (range){seen.nearest * 0.9, seen.farthest * 1.01};
    place_anchor(uniforms, view, list, seen);
    double nearest = view->compose ? frame->nearest : gpi_max(fitted.nearest, frame->nearest);
    double farthest = gpi_min(fitted.farthest, frame->farthest);
    double last =
        view->compose && (!orthographic || frame->farthest < INFINITY) ? frame->farthest : farthest;

    bool is_wide =
        !is_ids && !view->compose &&
        (orthographic ? last - nearest > DEEPEST_VIEW * pixel : last > WIDEST_RANGE * nearest);
    /* Leaves room for the underlay of ties. */
    if (!orthographic && !view->compose) last = gpi_min(2 * last, frame->farthest);
    gp_vec3 map = {0, 1 / (1 - nearest / last), -nearest / (1 - nearest / last)};
    gp_vec2 depth = {2 * map.y - 1, 2 * map.z};
    if (orthographic) {
        map = (gp_vec3){1 / (last - nearest), -nearest / (last - nearest), 0};
        depth = (gp_vec2){2 * map.x, 2 * map.y - 1};
    }
    if (is_wide) {
        double unit = orthographic ? 1024 * pixel : nearest, zero = nearest - unit;
        map = (gp_vec3){1 / log2((last - zero) / unit), zero, unit};
        if (!orthographic) depth = (gp_vec2){0, -nearest};
    } else if (is_ids) {
        /* The shader writes their depth and tests their range. Only the eye is clipped away. */
        map = (gp_vec3){uniforms->tie_scale, -uniforms->pivot * uniforms->tie_scale, 0};
        depth = (gp_vec2){0, orthographic ? 0 : -0.5 * nearest};
    }
    device->view_features = is_wide ? GPI_WITH_LOG_DEPTH : 0;
    /* Clipping a vast triangle in floats can move its edges right across a narrowed frustum. The
     * viewport then reaches far beyond the one pixel, so that nothing is clipped near it. */
    bool guarded = is_ids && view->width == 1 && view->height == 1 && spread > WIDEST_SPREAD;
    GLint *viewport = device->viewport;
    viewport[0] = viewport[1] = guarded ? -GUARD / 2 : 0;
    viewport[2] = guarded ? GUARD : (GLint)view->width;
    viewport[3] = guarded ? GUARD : (GLint)view->height;
    if (guarded) GL(Viewport)(viewport[0], viewport[1], GUARD, GUARD);
    project(uniforms, view, depth, is_ids ? -1 : 1, guarded ? GUARD : 1);
    if (!is_ids && uniforms->point_size > (float)gl->point_size)
        device->view_features |= GPI_WITH_POINT_QUADS;
    GL(FrontFace)(frame->flipped != is_ids ? GL_CW : GL_CCW);

    put(uniforms->depth_map, map);
    put(uniforms->eye, gpi_sub(frame->origin, list->origin));
    put(uniforms->forward, frame->axes.rows[2].normal);
    for (uint32_t i = 0; i < filter->plane_count; i++) {
        put(uniforms->planes[i], gpi_view_space_vector(frame, filter->planes[i].normal));
        uniforms->planes[i][3] = (float)filter->planes[i].offset;
    }
    uniforms->plane_count = filter->plane_count;
    uniforms->orthographic = orthographic;
    uniforms->pixel_size = (float)pixel;
    uniforms->point_radius = (float)view->point_radius;
    uniforms->line_radius = (float)view->line_radius;
    uniforms->nearest = (float)nearest;
    uniforms->farthest = (float)farthest;
    uniforms->reach = (float)gpi_min(filter->max_distance, 3e38);
    uniforms->tie_step = 0;
    uniforms->snap = 3.0F / (float)(1 << gl->subpixel_bits);
    uniforms->lights = list->lights.first;
    uniforms->light_count = list->lights.count;
    gpi_send_uniforms(device);
}
