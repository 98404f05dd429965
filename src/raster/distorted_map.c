#include "base/error.h"
#include "hit/hit.h"
#include "raster/distortion.h"
#include "raster/pixel_rays.h"

typedef struct distorted_job {
    gpi_sampling sampling;
    const gp_camera *camera;
    const gp_distortion *distortion;
    const gp_map_layers *layers;
} distorted_job;

static void put_vector(float *layer, size_t pixel, gp_vec3 vector)
{
    if (layer)
        memcpy(layer + 3 * pixel, (float[]){vector.x, vector.y, vector.z}, 3 * sizeof(float));
}

static void write_pixel(const distorted_job *job, size_t pixel, const gpi_intersection *found)
{
    const gp_map_layers *layers = job->layers;
    gp_hit hit;
    gpi_hit_fill(&job->sampling.filter, found, &hit);
    bool is_hit = hit.kind != GP_HIT_NONE;
    if (layers->object)
        layers->object[pixel] =
            is_hit ? (int32_t)(gpi_part_ids_find(&job->sampling.part_ids, found->placement)
                                   ->first_object +
                               found->part->object)
                   : GP_NONE;
    if (layers->placement) layers->placement[pixel] = hit.placement;
    if (layers->node) layers->node[pixel] = hit.node;
    if (layers->instance) layers->instance[pixel] = hit.instance;
    if (layers->primitive) layers->primitive[pixel] = hit.primitive;
    if (layers->element) layers->element[pixel] = (int32_t)hit.element;
    if (layers->material) layers->material[pixel] = hit.material;
    if (layers->depth) layers->depth[pixel] = is_hit ? (float)found->point.z : 0;
    if (layers->position) memcpy(layers->position + 3 * pixel, &hit.position, sizeof hit.position);
    if (layers->barycentric)
        memcpy(layers->barycentric + 3 * pixel, hit.barycentric, sizeof hit.barycentric);
    if (layers->uv)
        memcpy(layers->uv + 2 * pixel, (float[]){hit.uv.x, hit.uv.y}, 2 * sizeof(float));
    put_vector(layers->normal, pixel, hit.normal);
    put_vector(layers->smooth_normal, pixel, hit.smooth_normal);
}

static void cast_row(void *context, uint32_t y)
{
    const distorted_job *job = context;
    uint32_t width = (uint32_t)job->camera->width;
    for (uint32_t x = 0; x < width; x++) {
        gpi_intersection found = {0};
        gp_vec2 ideal;
        if (gp_undistort(job->camera, job->distortion, (gp_vec2){x + 0.5, y + 0.5}, &ideal))
            gpi_sampling_nearest(&job->sampling, ideal, &found);
        write_pixel(job, (size_t)y * width + x, &found);
    }
}

gp_status gp_map_distorted(gp_picker *picker, const gp_camera *camera,
                           const gp_distortion *distortion, const gp_map_options *options,
                           const gp_map_layers *layers, gp_error *error)
{
    if (!layers) return GPI_FAIL_ARGUMENT(error, "a map needs its layers");
    GPI_TRY(gpi_distortion_check(camera, distortion, error));
    gp_map_options given = options ? *options : (gp_map_options){0};
    given.pick.purpose = GP_PURPOSE_SEE;
    given.pick.identity_only = !(layers->position || layers->normal || layers->uv ||
                                 layers->smooth_normal || layers->barycentric);
    distorted_job job = {.camera = camera, .distortion = distortion, .layers = layers};
    GPI_TRY(gpi_sampling_begin(&job.sampling, picker, camera, given.pick, given.point_size,
                               given.line_width, error));
    gp_status status =
        camera->width == floor(camera->width) && camera->height == floor(camera->height)
            ? gpi_for_each_ray_row(picker, cast_row, &job, (uint32_t)camera->height, error)
            : GPI_FAIL_ARGUMENT(error, "a map needs a whole number of pixels, not %g x %g",
                                camera->width, camera->height);
    gpi_sampling_end(&job.sampling);
    return status;
}
