#include "base/error.h"
#include "hit/hit.h"
#include "raster/distortion.h"
#include "raster/pixel_rays.h"
#include "tools/occlusion.h"

#include <glpick/flow.h>

/* In pixels at the point's depth: how far from it a hit may lie and still be that point. Points and
 * lines are hit beside themselves. */
#define TRIANGLE_SLACK 0.01
#define POINT_SLACK 2.0

typedef struct flow_job {
    gpi_sampling sampling;
    const gp_map_layers *earlier;
    const gp_distortion *distortion;
    const gp_flow_layers *layers;
    uint32_t width;
} flow_job;

/* The element of the pixel before, which is mostly this pixel's too. */
typedef struct tracker {
    gp_hit hit;
    bool exists;
    gpi_intersection point;
    gpi_element element;
} tracker;

static void follow(const flow_job *job, size_t pixel, tracker *self)
{
    const gp_map_layers *map = job->earlier;
    gp_hit *hit = &self->hit;
    if (hit->kind && hit->element == (uint32_t)map->element[pixel] &&
        hit->node == map->node[pixel] && hit->placement == map->placement[pixel] &&
        hit->instance == map->instance[pixel] && hit->primitive == map->primitive[pixel])
        return;
    *hit = (gp_hit){.kind = GP_HIT_TRIANGLE,
                    .placement = map->placement[pixel],
                    .node = map->node[pixel],
                    .instance = map->instance[pixel],
                    .primitive = map->primitive[pixel],
                    .element = (uint32_t)map->element[pixel]};
    gpi_posed_part posed;
    self->exists = gpi_hit_require(job->sampling.picker, hit, &posed, NULL) == GP_OK;
    if (!self->exists) return;
    self->point = (gpi_intersection){
        .placement = posed.placement, .part = posed.part, .element = hit->element};
    gpi_element_init(&self->element, &self->point);
}

/* `ideal` and `seen` are the point's pixel before and after the lens. */
static bool is_visible(const flow_job *job, const tracker *self, double depth, gp_vec2 ideal,
                       gp_vec2 seen)
{
    const gp_camera *camera = job->sampling.filter.view.camera;
    if (!gpi_pixel_is_in_view(camera, seen)) return false;
    /* A lens's model may fold what is far outside back into the picture. */
    gp_vec2 back;
    if (job->distortion && (!gp_undistort(camera, job->distortion, seen, &back) ||
                            hypot(back.x - ideal.x, back.y - ideal.y) > 0.5))
        return false;
    gpi_intersection front;
    gpi_sampling_nearest(&job->sampling, ideal, &front);
    if (front.placement != self->point.placement || front.part != self->point.part || front.blocks)
        return false;
    double pixel = (camera->orthographic ? 1 : depth) / camera->fy;
    return front.kind != GP_HIT_CAP &&
           (front.element == self->point.element ||
            fabs(front.point.z - depth) <=
                pixel * (front.kind == GP_HIT_TRIANGLE ? TRIANGLE_SLACK : POINT_SLACK));
}

/* Leaves `flow` alone where there is none, and returns whether the point is visible. */
static bool track(const flow_job *job, size_t pixel, gp_vec2 centre, tracker *self, float flow[2])
{
    const gpi_view_space *view = &job->sampling.filter.view;
    const double *weights = job->earlier->barycentric + 3 * pixel;
    follow(job, pixel, self);
    bool is_cap = weights[0] + weights[1] + weights[2] == 0;
    if (!self->exists || is_cap) return false;
    gp_vec3 position = gpi_element_position(&self->element, weights);
    gp_vec3 point = gpi_affine_vector(&view->axes, gpi_sub(position, view->origin));
    if (!view->camera->orthographic && !(point.z > 0)) return false;
    gp_vec2 ideal = gpi_view_space_pixel(view->camera, point);
    gp_vec2 seen = job->distortion ? gp_distort(view->camera, job->distortion, ideal) : ideal;
    /* Rounding noise becomes zero, so that what stands still has no flow, and compresses. */
    flow[0] = fabs(seen.x - centre.x) < 1e-6 ? 0 : (float)(seen.x - centre.x);
    flow[1] = fabs(seen.y - centre.y) < 1e-6 ? 0 : (float)(seen.y - centre.y);
    return job->layers->visible && is_visible(job, self, point.z, ideal, seen);
}

static void track_row(void *context, uint32_t y)
{
    const flow_job *job = context;
    tracker self = {0};
    for (uint32_t x = 0; x < job->width; x++) {
        size_t pixel = (size_t)y * job->width + x;
        bool was_hit = job->earlier->placement[pixel] != GP_NONE;
        float flow[2] = {was_hit ? NAN : 0, was_hit ? NAN : 0};
        bool visible = was_hit && track(job, pixel, (gp_vec2){x + 0.5, y + 0.5}, &self, flow);
        if (job->layers->flow) memcpy(job->layers->flow + 2 * pixel, flow, sizeof flow);
        if (job->layers->visible) job->layers->visible[pixel] = visible;
    }
}

gp_status gp_map_flow(gp_picker *picker, const gp_map_layers *earlier, uint32_t width,
                      uint32_t height, const gp_camera *camera, const gp_distortion *distortion,
                      const gp_map_options *options, const gp_flow_layers *layers, gp_error *error)
{
    if (!layers) return GPI_FAIL_ARGUMENT(error, "a flow needs its layers");
    if (!earlier || !earlier->placement || !earlier->node || !earlier->instance ||
        !earlier->primitive || !earlier->element || !earlier->barycentric)
        return GPI_FAIL_ARGUMENT(error, "a flow needs the earlier map's placement, node, instance, "
                                        "primitive, element and barycentric layers");
    if (distortion) GPI_TRY(gpi_distortion_check(camera, distortion, error));
    gp_map_options given = options ? *options : (gp_map_options){0};
    given.pick.purpose = GP_PURPOSE_SEE;
    flow_job job = {.earlier = earlier, .distortion = distortion, .layers = layers, .width = width};
    GPI_TRY(gpi_sampling_begin(&job.sampling, picker, camera, given.pick, given.point_size,
                               given.line_width, error));
    gp_status status = gpi_for_each_ray_row(picker, track_row, &job, height, error);
    gpi_sampling_end(&job.sampling);
    return status;
}
