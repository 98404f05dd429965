/* Points a pass at the scene: culling, the depth range, and the camera's uniforms. */
#include "render/renderer.h"

enum {
    WIDEST_RANGE = 20000, /* the ratio of far to near that 24 bits of usual depth still serve */
    WIDEST_SPREAD = 30000,
    GUARD = 2047
};

gp_status gpi_shot_init(gpi_shot *shot, const gp_renderer *renderer, const gp_camera *camera,
                        const gp_pick_options *options, gp_error *error)
{
    *shot = (gpi_shot){0};
    if (!renderer) return GPI_FAIL_ARGUMENT(error, "no renderer was given");
    GPI_TRY(gpi_view_space_from_camera(camera, &shot->rule.frame, error));
    GPI_TRY(gpi_hit_filter_init(&shot->rule, renderer->scene, options, error));
    shot->max = shot->wanted_max = (gp_vec2){camera->width, camera->height};
    shot->width = (uint32_t)gpi_clamp(camera->width + 0.5, 1, INT32_MAX);
    shot->height = (uint32_t)gpi_clamp(camera->height + 0.5, 1, INT32_MAX);
    shot->point_radius = shot->line_radius = gpi_max(shot->rule.radius, 0);
    return GP_OK;
}

typedef struct range {
    double nearest, farthest;
} range;

/* The least depth at which a perspective view can see something in a box. Where the eye is in the
 * box, a share of its depth must do. For a picture with no near plane, that is one which keeps the
 * range narrow, unless it would hide more than a decimetre. */
static double nearest_in(const gpi_entry *entry, gp_vec3 center, range depths, double widest_ray,
                         bool is_sparing)
{
    gp_vec3 gap = gpi_sub(gpi_abs(center), entry->half);
    double away = gpi_max(gpi_max(gap.x, gap.y), gap.z) / widest_ray;
    double least = is_sparing ? gpi_clamp(0.1, 1e-6 * depths.farthest, 6e-5 * depths.farthest)
                              : 1e-7 * depths.farthest;
    return gpi_max(gpi_max(depths.nearest, away), least);
}

/* `spread` is how many pixels from the view a vertex may lie. */
static range cull(const gpi_shot *shot, gpi_list *list, double *spread)
{
    const gpi_view_space *frame = &shot->rule.frame;
    const gp_camera *camera = frame->camera;
    double margin = gpi_max(shot->point_radius, shot->line_radius) + 1;
    gp_vec2 min = {shot->wanted_min.x - margin, shot->wanted_min.y - margin};
    gp_vec2 max = {shot->wanted_max.x + margin, shot->wanted_max.y + margin};
    gpi_frustum frustum = gpi_view_frustum(frame, min, max);
    gpi_sheared_ray corner =
        gpi_pixel_ray(camera, (gp_vec2){camera->cx * 2 > min.x + max.x ? min.x : max.x,
                                        camera->cy * 2 > min.y + max.y ? min.y : max.y});
    double widest_ray = gpi_sheared_ray_stretch(&corner);
    gp_vec3 shift = gpi_sub(list->origin, frame->origin), forward = frustum.depth.normal;
    range all = {INFINITY, -INFINITY};
    for (uint32_t number = 0; number < list->entry_count; number++) {
        gpi_entry *entry = &list->entries[number];
        gp_vec3 center = gpi_add(entry->center, shift);
        double depth = gpi_dot(forward, center), extent = gpi_dot(gpi_abs(forward), entry->half);
        range depths = {depth - extent, depth + extent};
        bool seen =
            depths.farthest >= frame->nearest && depths.nearest <= frame->farthest && extent < 1e37;
        for (int i = 0; i < 4 && seen; i++)
            seen = gpi_plane_at(frustum.sides[i], center) +
                       gpi_dot(gpi_abs(frustum.sides[i].normal), entry->half) >=
                   0;
        entry->in_view = seen || shot->unculled;
        entry->depth = (float)depth;
        if (!seen) continue;
        if (!camera->orthographic)
            depths.nearest = nearest_in(entry, center, depths, widest_ray,
                                        list->pass != GPI_PASS_IDS && frame->nearest == 0);
        double reach = gpi_largest(gpi_add(gpi_abs(center), entry->half)) * camera->fy;
        *spread = gpi_max(camera->orthographic ? reach : reach / depths.nearest, *spread);
        all = (range){gpi_min(depths.nearest, all.nearest), gpi_max(depths.farthest, all.farthest)};
    }
    if (!(all.nearest <= all.farthest) || (!camera->orthographic && all.nearest <= 0))
        all = (range){frame->nearest + 1, frame->nearest + 2};
    if (!camera->orthographic) return (range){all.nearest * 0.9, all.farthest * 1.01};
    double slack = 1e-3 * (fabs(all.nearest) + fabs(all.farthest)) + 2 * margin / camera->fy;
    return (range){all.nearest - slack, all.farthest + slack};
}

static void put(float *to, gp_vec3 vector)
{
    to[0] = (float)vector.x;
    to[1] = (float)vector.y;
    to[2] = (float)vector.z;
}

/* Sets the clip matrix and its inverse. `depth` gives clip z from depth, and the viewport is
 * `guard` times as wide as the target. */
static void project(gpi_uniforms *uniforms, const gpi_shot *shot, gp_vec2 depth, double upward,
                    double guard)
{
    const gp_camera *camera = shot->rule.frame.camera;
    const gp_plane *axes = shot->rule.frame.axes.rows;
    gp_vec2 half = {(shot->max.x - shot->min.x) / 2, (shot->max.y - shot->min.y) / 2};
    gp_vec2 off = {camera->cx - shot->min.x - half.x, shot->min.y + half.y - camera->cy};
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
    put(uniforms->rays[0], gpi_scale(across, 2.0 / shot->width));
    put(uniforms->rays[1], gpi_scale(up, 2.0 / shot->height));
    put(uniforms->rays[2],
        gpi_add_scaled(gpi_add_scaled(w.normal, across, -1 - shifts[0]), up, -1 - shifts[1]));
    uniforms->point_size = (float)(shot->point_radius * shot->width / half.x);
    uniforms->half_window[0] = (float)(half.x * guard);
    uniforms->half_window[1] = (float)(half.y * guard);
}

void gpi_shot_aim(gp_renderer *renderer, const gpi_shot *shot, gpi_list *list)
{
    gpi_gl *gl = &renderer->gl;
    gpi_uniforms *uniforms = &renderer->uniforms;
    const gpi_hit_filter *rule = &shot->rule;
    const gpi_view_space *frame = &rule->frame;
    bool is_ids = list->pass == GPI_PASS_IDS, orthographic = frame->camera->orthographic;
    double spread = 0;
    range fitted = cull(shot, list, &spread);
    /* Highlights are tested against the picture's depth. */
    if (list->pass == GPI_PASS_MASK) return;
    double nearest = shot->compose ? frame->nearest : gpi_max(fitted.nearest, frame->nearest);
    double farthest = gpi_min(fitted.farthest, frame->farthest);
    double last =
        shot->compose && (!orthographic || frame->farthest < INFINITY) ? frame->farthest : farthest;

    gp_vec3 map = {0, 1 / (1 - nearest / last), -nearest / (1 - nearest / last)};
    gp_vec2 depth = {2 * map.y - 1, 2 * map.z};
    bool is_wide = !is_ids && !orthographic && !shot->compose && last > WIDEST_RANGE * nearest;
    renderer->depth_features = is_wide ? GPI_WITH_LOG_DEPTH : 0;
    if (is_wide) {
        map = (gp_vec3){1 / log2(last / nearest), 0, 0};
        depth = (gp_vec2){0, -nearest};
    } else if (orthographic) {
        double first = is_ids ? fitted.nearest : nearest;
        map = (gp_vec3){1 / (last - first), -first / (last - first), 0};
        depth = is_ids ? (gp_vec2){0, 0} : (gp_vec2){2 * map.x, 2 * map.y - 1};
    } else if (is_ids) {
        /* The shader writes their depth and tests their range. Only the eye is clipped away. */
        map = (gp_vec3){0.5 / last, 0, 0};
        depth = (gp_vec2){0, -0.5 * nearest};
    }
    /* Clipping a vast triangle in floats can move its edges right across a narrowed frustum. The
     * viewport then reaches far beyond the one pixel, so that nothing is clipped near it. */
    bool guarded = is_ids && shot->width == 1 && shot->height == 1 && spread > WIDEST_SPREAD;
    if (guarded) GL(Viewport)(-GUARD / 2, -GUARD / 2, GUARD, GUARD);
    project(uniforms, shot, depth, is_ids ? -1 : 1, guarded ? GUARD : 1);
    GL(FrontFace)(frame->flipped != is_ids ? GL_CW : GL_CCW);

    put(uniforms->depth_map, map);
    put(uniforms->eye, gpi_sub(frame->origin, list->origin));
    put(uniforms->forward, frame->axes.rows[2].normal);
    for (uint32_t i = 0; i < rule->plane_count; i++) {
        put(uniforms->planes[i], gpi_view_space_vector(frame, rule->planes[i].normal));
        uniforms->planes[i][3] = (float)rule->planes[i].offset;
    }
    uniforms->plane_count = rule->plane_count;
    uniforms->orthographic = orthographic;
    uniforms->pixel_size = (float)(1 / frame->camera->fy);
    uniforms->point_radius = (float)shot->point_radius;
    uniforms->line_radius = (float)shot->line_radius;
    uniforms->nearest = (float)nearest;
    uniforms->farthest = (float)farthest;
    uniforms->reach = (float)gpi_min(rule->max_distance, 3e38);
    uniforms->tie = 0;
    uniforms->light_count = list->light_count;
    gpi_send_uniforms(renderer);
}

/* Orders floats as numbers, greatest first. */
static uint32_t farthest_first(float depth)
{
    uint32_t bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 31 ? bits : bits ^ INT32_MAX;
}

gp_status gpi_draw_entries(gp_renderer *renderer, gpi_list *list, gpi_stretch entries,
                           gpi_layer_order order)
{
    gpi_gl *gl = &renderer->gl;
    gpi_queue *queue = &renderer->queue;
    bool blends = order == GPI_BLENDED;
    gpi_queue_start(queue, list, blends ? GPI_BY_KEY : GPI_FEWEST_CALLS);
    for (uint32_t i = entries.first; i < entries.first + entries.count; i++) {
        const gpi_entry *entry = &list->entries[i];
        if (!entry->in_view || entry->order != order) continue;
        uint32_t key = farthest_first(entry->depth), sides = 0;
        if (blends && gpi_part_geometry(entry->placement, entry->part)->corners == 3) {
            if (entry->double_sided)
                GPI_TRY(gpi_queue_add(gl, queue, entry, GPI_RUN_NO_FRONT, key));
            sides = GPI_RUN_NO_BACK;
        }
        GPI_TRY(gpi_queue_add(gl, queue, entry, sides, key));
    }
    GPI_TRY(gpi_queue_close(gl, queue));
    return gpi_queue_draw(renderer, NULL);
}
