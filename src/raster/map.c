#include "accel/prepare.h"
#include "base/error.h"
#include "base/parallel.h"
#include "hit/hit.h"
#include "raster/tile.h"

#include <glpick/map.h>

/* The layers that are the same all over a part. */
enum { OBJECT, PLACEMENT, NODE, INSTANCE, PRIMITIVE, MATERIAL, LABEL_COUNT };

typedef struct map_job {
    gpi_sampling sampling;
    const gp_map_layers *layers;
    int32_t *labels[LABEL_COUNT];
    uint32_t width, height;
    uint32_t tiles_across, tile_count, next_tile;
    gpi_tile **tiles; /* one for each worker */
} map_job;

static int32_t label_of(int label, const gpi_part_ids_entry *entry, const gpi_part *part)
{
    switch (label) {
    case OBJECT: return (int32_t)(entry->first_object + part->object);
    case PLACEMENT: return entry->placement->id;
    case NODE: return part->node;
    case INSTANCE: return part->instance;
    case PRIMITIVE: return part->primitive;
    default: return gpi_part_material(entry->placement, part);
    }
}

static void clear_row(const map_job *job, size_t pixel, size_t count)
{
    const gp_map_layers *layers = job->layers;
    for (int label = 0; label < LABEL_COUNT; label++)
        if (job->labels[label]) memset(job->labels[label] + pixel, -1, count * sizeof(int32_t));
    if (layers->element) memset(layers->element + pixel, -1, count * sizeof(int32_t));
    if (layers->depth) memset(layers->depth + pixel, 0, count * sizeof(float));
    if (layers->position) memset(layers->position + 3 * pixel, 0, count * 3 * sizeof(double));
    if (layers->normal) memset(layers->normal + 3 * pixel, 0, count * 3 * sizeof(float));
    if (layers->uv) memset(layers->uv + 2 * pixel, 0, count * 2 * sizeof(float));
    if (layers->smooth_normal)
        memset(layers->smooth_normal + 3 * pixel, 0, count * 3 * sizeof(float));
    if (layers->barycentric) memset(layers->barycentric + 3 * pixel, 0, count * 3 * sizeof(double));
}

static void write_details(const map_job *job, const gpi_intersection *intersections, size_t pixel,
                          size_t count)
{
    const gp_map_layers *layers = job->layers;
    gpi_element element;
    gp_vec3 normal = {0, 0, 0};
    for (const gpi_intersection *at = intersections; at < intersections + count; at++, pixel++) {
        bool is_cap = at->kind == GP_HIT_CAP;
        if (is_cap) {
            normal = at->normal;
        } else if (at == intersections || at->part != at[-1].part ||
                   at->element != at[-1].element || at->kind != at[-1].kind ||
                   at->back_face != at[-1].back_face) {
            gpi_element_init(&element, at);
            normal = (layers->normal || layers->smooth_normal) && at->kind == GP_HIT_TRIANGLE
                         ? gpi_element_normal(&element, at->back_face)
                         : (gp_vec3){0, 0, 0};
        }
        if (layers->position) {
            gp_vec3 position = is_cap
                                   ? gpi_view_space_to_world(&job->sampling.filter.view, at->point)
                                   : gpi_element_position(&element, at->weights);
            memcpy(layers->position + 3 * pixel, &position, sizeof position);
        }
        if (layers->normal)
            memcpy(layers->normal + 3 * pixel, (float[]){normal.x, normal.y, normal.z},
                   3 * sizeof(float));
        if (layers->smooth_normal) {
            gp_vec3 smooth = at->kind == GP_HIT_TRIANGLE
                                 ? gpi_element_smooth_normal(&element, at->weights, normal)
                                 : normal;
            memcpy(layers->smooth_normal + 3 * pixel, (float[]){smooth.x, smooth.y, smooth.z},
                   3 * sizeof(float));
        }
        if (layers->barycentric && !is_cap)
            memcpy(layers->barycentric + 3 * pixel, at->weights, sizeof at->weights);
        gp_vec2 uv;
        if (layers->uv && !is_cap && gpi_element_uv(&element, at->weights, &uv))
            memcpy(layers->uv + 2 * pixel, (float[]){uv.x, uv.y}, 2 * sizeof(float));
    }
}

/* Writes neighbouring samples that picked one part. */
static void write_span(const map_job *job, const gpi_tile *tile, size_t at, size_t pixel,
                       size_t count)
{
    const gp_map_layers *layers = job->layers;
    const gpi_part_ids_entry *entry;
    const gpi_part *part = gpi_part_ids_part(&job->sampling.part_ids, tile->keys[at], &entry);
    for (int label = 0; label < LABEL_COUNT; label++) {
        int32_t *row = job->labels[label], value = row ? label_of(label, entry, part) : GP_NONE;
        for (size_t i = 0; row && i < count; i++) row[pixel + i] = value;
    }
    if (layers->element)
        for (size_t i = 0; i < count; i++) layers->element[pixel + i] = (int32_t)tile->keys[at + i];
    if (layers->depth)
        for (size_t i = 0; i < count; i++)
            layers->depth[pixel + i] = (float)tile->winner_depths[at + i];
    if (tile->has_intersections) write_details(job, tile->intersections + at, pixel, count);
}

static void write_tile(const map_job *job, const gpi_tile *tile, size_t pixel)
{
    uint32_t width = (uint32_t)tile->raster.width;
    for (int32_t y = 0; y < tile->raster.height; y++, pixel += job->width) {
        clear_row(job, pixel, width);
        const uint64_t *keys = tile->keys + gpi_tile_at(0, y);
        for (uint32_t x = 0; tile->hit_count > 0 && x < width;) {
            uint32_t first = x++;
            while (x < width && keys[x] >> 32 == keys[first] >> 32) x++;
            if (keys[first] != GPI_NO_KEY)
                write_span(job, tile, gpi_tile_at(first, y), pixel + first, x - first);
        }
    }
}

static void draw_tiles(void *context, uint32_t worker)
{
    map_job *job = context;
    gpi_tile *tile = job->tiles[worker];
    for (;;) {
        uint32_t number = __atomic_fetch_add(&job->next_tile, 1, __ATOMIC_RELAXED);
        if (number >= job->tile_count) return;
        uint32_t x = number % job->tiles_across * GPI_TILE_WIDTH;
        uint32_t y = number / job->tiles_across * GPI_TILE_HEIGHT;
        gpi_tile_begin(tile, (gp_vec2){x + 0.5, y + 0.5}, job->width - x, job->height - y);
        gpi_tile_draw(tile);
        write_tile(job, tile, (size_t)y * job->width + x);
    }
}

static gp_status draw(map_job *job, gp_picker *picker, const gp_camera *camera, gp_error *error)
{
    job->width = (uint32_t)camera->width;
    job->height = (uint32_t)camera->height;
    if (job->width != camera->width || job->height != camera->height)
        return GPI_FAIL_ARGUMENT(error, "a map needs a whole number of pixels, not %g x %g",
                                 camera->width, camera->height);
    bool held = false;
    GPI_TRY(gpi_accel_hold(picker->accel, &picker->pool, &held, error));

    const gp_map_layers *layers = job->layers;
    job->tiles_across = (job->width + GPI_TILE_WIDTH - 1) / GPI_TILE_WIDTH;
    job->tile_count = job->tiles_across * ((job->height + GPI_TILE_HEIGHT - 1) / GPI_TILE_HEIGHT);
    uint32_t wanted = gpi_thread_count(&picker->pool), workers = 0;
    if (wanted > job->tile_count) wanted = job->tile_count;
    job->tiles = GPI_NEW(&picker->memory, gpi_tile *, wanted);
    bool has_details = layers->position || layers->normal || layers->uv || layers->smooth_normal ||
                       layers->barycentric;
    for (; job->tiles && workers < wanted; workers++) {
        job->tiles[workers] = gpi_tile_create(&job->sampling, has_details);
        if (!job->tiles[workers]) break;
    }
    if (workers > 0) gpi_parallel_for(&picker->pool, draw_tiles, job, workers);
    for (uint32_t i = 0; i < workers; i++) gpi_tile_destroy(job->tiles[i]);
    gpi_free(job->tiles);
    gpi_accel_release(picker->accel, held);
    return workers > 0 ? GP_OK : gpi_fail_memory(error);
}

gp_status gp_map(gp_picker *picker, const gp_camera *camera, const gp_map_options *options,
                 const gp_map_layers *layers, gp_error *error)
{
    if (!layers) return GPI_FAIL_ARGUMENT(error, "a map needs its layers");
    gp_map_options given = options ? *options : (gp_map_options){0};
    given.pick.purpose = GP_PURPOSE_SEE;
    map_job job = {.layers = layers,
                   .labels = {layers->object, layers->placement, layers->node, layers->instance,
                              layers->primitive, layers->material}};
    GPI_TRY(gpi_sampling_begin(&job.sampling, picker, camera, given.pick, given.point_size,
                               given.line_width, error));
    gp_status status = draw(&job, picker, camera, error);
    gpi_sampling_end(&job.sampling);
    return status;
}
