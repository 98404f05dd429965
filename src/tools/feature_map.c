/* The feature, the face and the piece under each pixel of a map. */
#include "base/error.h"
#include "scene/features.h"
#include "tools/face.h"
#include "tools/occlusion.h"

#include <glpick/feature.h>

typedef struct map_job {
    gp_picker *picker;
    const gp_map_layers *map;
    const gp_feature_map_options *options;
    const gp_feature_layers *layers;
    gpi_table labels[2]; /* of faces and of pieces, by geometry */
    gp_hit hit;          /* of the pixel before, whose part is mostly this pixel's too */
    gpi_posed_part posed;
} map_job;

static gp_status follow(map_job *job, size_t pixel, gp_error *error)
{
    const gp_map_layers *map = job->map;
    gp_hit *hit = &job->hit;
    if (hit->kind && hit->element == (uint32_t)map->element[pixel] &&
        hit->node == map->node[pixel] && hit->placement == map->placement[pixel] &&
        hit->instance == map->instance[pixel] && hit->primitive == map->primitive[pixel])
        return GP_OK;
    *hit = (gp_hit){.kind = GP_HIT_TRIANGLE,
                    .placement = map->placement[pixel],
                    .node = map->node[pixel],
                    .instance = map->instance[pixel],
                    .primitive = map->primitive[pixel],
                    .element = (uint32_t)map->element[pixel]};
    return gpi_hit_require(job->picker, hit, &job->posed, error);
}

static gp_status find_label(map_job *job, bool of_piece, int32_t *label, gp_error *error)
{
    const gpi_geometry *geometry = job->posed.pose.geometry;
    *label = (int32_t)job->hit.element;
    if (geometry->corners != 3) return GP_OK;
    gpi_table *table = &job->labels[of_piece];
    uint32_t *labels = gpi_table_get(table, (uintptr_t)geometry);
    if (!labels) {
        labels = GPI_NEW(&job->picker->memory, uint32_t, geometry->element_count);
        if (!labels || !gpi_table_set(&job->picker->memory, table, (uintptr_t)geometry, labels)) {
            gpi_free(labels);
            return gpi_fail_memory(error);
        }
        GPI_TRY(gpi_label_faces(job->picker, &job->hit, of_piece ? NULL : &job->options->face,
                                labels, error));
    }
    *label = (int32_t)labels[job->hit.element];
    return GP_OK;
}

static gp_status fill_pixel(map_job *job, size_t pixel, gp_error *error)
{
    const gp_feature_layers *layers = job->layers;
    if (layers->feature) layers->feature[pixel] = -1;
    if (layers->face) layers->face[pixel] = -1;
    if (layers->piece) layers->piece[pixel] = -1;
    if (job->map->placement[pixel] == GP_NONE) return GP_OK;
    GPI_TRY(follow(job, pixel, error));
    const double *weights = job->map->barycentric + 3 * pixel;
    bool is_cap = weights[0] + weights[1] + weights[2] == 0;
    gpi_spot spot = {job->posed.pose.geometry, job->posed.pose.weights, job->hit.element,
                     is_cap ? NULL : weights};
    uint32_t id = 0;
    if (layers->feature && gpi_part_feature(job->posed.part, job->options->set, &spot, &id))
        layers->feature[pixel] = id;
    if (layers->face && !is_cap) GPI_TRY(find_label(job, false, &layers->face[pixel], error));
    return layers->piece ? find_label(job, true, &layers->piece[pixel], error) : GP_OK;
}

gp_status gp_map_features(gp_picker *picker, const gp_map_layers *map, uint32_t width,
                          uint32_t height, const gp_feature_map_options *options,
                          const gp_feature_layers *layers, gp_error *error)
{
    static const gp_feature_map_options defaults;
    if (!picker || !layers) return GPI_FAIL_ARGUMENT(error, "no picker or no layers were given");
    if (!map || !map->placement || !map->node || !map->instance || !map->primitive ||
        !map->element || !map->barycentric)
        return GPI_FAIL_ARGUMENT(error, "features need a map's placement, node, instance, "
                                        "primitive, element and barycentric layers");
    map_job job = {picker, map, options ? options : &defaults, .layers = layers};
    gp_status status = GP_OK;
    for (size_t i = 0; status == GP_OK && i < (size_t)width * height; i++)
        status = fill_pixel(&job, i, error);
    for (gpi_table *table = job.labels; table < job.labels + 2; table++) {
        for (size_t i = 0; i < table->capacity; i++) gpi_free(table->slots[i].value);
        gpi_table_free(table);
    }
    return status;
}
