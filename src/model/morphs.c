#include "model/morphs.h"

#include "model/accessor.h"
#include "model/attributes.h"

static const gpi_deltas *sparse_deltas(gpi_model_builder *builder, const gp_accessor *accessor,
                                       gpi_sparse *sparse)
{
    if (sparse->deltas || !sparse->count) return sparse->deltas;
    gp_accessor stored = *accessor;
    stored.data = sparse->values;
    stored.count = sparse->count;
    gpi_stream values = gpi_float_stream(builder, &stored);
    gpi_deltas *deltas = GPI_BUILDER_NEW(builder, gpi_deltas, 1);
    uint32_t *buckets = GPI_BUILDER_NEW(builder, uint32_t, (uint64_t)sparse->count + 1);
    if (!gpi_builder_ok(builder)) return NULL;
    *deltas = (gpi_deltas){.values = values,
                           .width = accessor->width,
                           .count = sparse->count,
                           .vertices = sparse->elements};
    gpi_deltas_index(deltas, buckets);
    return sparse->deltas = deltas;
}

/* Targets may all name one accessor, and posing or drawing pays for each. Even an empty one
 * is looked at for each vertex. */
static bool charge(gpi_model_builder *builder, const gpi_geometry *geometry, uint64_t count,
                   uint32_t width)
{
    uint64_t corners = (uint64_t)geometry->element_count * geometry->corners;
    uint64_t range = geometry->vertex_end - geometry->first_vertex;
    if (count > corners) count = corners;
    return gpi_amplify(builder,
                       (count < range ? count : range) * width * 2 +
                           (corners < range ? corners : range) / 4,
                       "morph targets");
}

/* NULL for an attribute that moves nothing. */
static const gpi_deltas *make_deltas(gpi_model_builder *builder, const gpi_geometry *geometry,
                                     const gp_attribute *attribute, uint32_t least_width,
                                     uint32_t most_width)
{
    const gp_accessor *accessor =
        gpi_attribute_accessor(builder, geometry, attribute, least_width, most_width);
    if (!accessor) return NULL;
    const gp_model *model = builder->model;
    if ((uint32_t)attribute->accessor < model->sparse_count && model->sparse[attribute->accessor]) {
        gpi_sparse *sparse = model->sparse[attribute->accessor];
        return charge(builder, geometry, sparse->count, accessor->width)
                   ? sparse_deltas(builder, accessor, sparse)
                   : NULL;
    }
    if (!charge(builder, geometry, accessor->count, accessor->width)) return NULL;
    gpi_deltas *deltas = GPI_BUILDER_NEW(builder, gpi_deltas, 1);
    if (!deltas) return NULL;
    *deltas = (gpi_deltas){.values = gpi_float_stream(builder, accessor), .width = accessor->width};
    return deltas->values.data ? deltas : NULL;
}

static void bound_morph(gpi_model_builder *builder, const gpi_geometry *geometry,
                        const gp_accessor *accessor, gpi_morph *morph)
{
    const gpi_deltas *moves = morph->positions;
    gpi_stream stream;
    if (moves->vertices) {
        /* The stored displacements are bounded as a cloud of points, and the rest are zero. */
        gpi_geometry cloud = {
            .corners = 1, .element_count = moves->count, .vertex_end = moves->count};
        gp_accessor stored = {.component = GP_COMPONENT_FLOAT,
                              .width = 3,
                              .count = moves->count,
                              .stride = (uint32_t)moves->values.stride,
                              .data = moves->values.data};
        gpi_make_positions(builder, &cloud, &stored, &stream, &morph->bounds);
        morph->bounds = gpi_box_with(morph->bounds, (gp_vec3){0, 0, 0});
    } else {
        gpi_make_positions(builder, geometry, accessor, &stream, &morph->bounds);
    }
    if (gpi_box_is_empty(morph->bounds)) morph->bounds = (gp_box){0};
}

static void make_morph(gpi_model_builder *builder, const gpi_geometry *geometry,
                       const gp_morph_target *target, gpi_morph *morph)
{
    const gpi_deltas **uvs = NULL;
    for (uint32_t i = 0, set = 0; i < target->attribute_count; i++) {
        const gp_attribute *attribute = &target->attributes[i];
        if (gpi_attribute_is(attribute, "POSITION")) {
            morph->positions = make_deltas(builder, geometry, attribute, 3, 3);
            if (morph->positions)
                bound_morph(builder, geometry, &builder->model->accessors[attribute->accessor],
                            morph);
        } else if (gpi_attribute_is(attribute, "NORMAL")) {
            morph->normals = make_deltas(builder, geometry, attribute, 3, 3);
        } else if (gpi_attribute_is(attribute, "TANGENT")) {
            morph->tangents = make_deltas(builder, geometry, attribute, 3, 3);
        } else if (gpi_attribute_is(attribute, "COLOR_0") && geometry->colors) {
            morph->colors = make_deltas(builder, geometry, attribute, 3, 4);
        } else if (gpi_attribute_set(attribute, "TEXCOORD_", &set) && set < geometry->uv_count &&
                   geometry->uvs[set]) {
            if (!uvs && gpi_amplify(builder, geometry->uv_count * sizeof *uvs, "morph targets"))
                uvs = GPI_BUILDER_NEW(builder, const gpi_deltas *, geometry->uv_count);
            if (uvs) uvs[set] = make_deltas(builder, geometry, attribute, 2, 2);
        }
    }
    morph->uvs = uvs;
}

bool gpi_make_morphs(gpi_model_builder *builder, gpi_geometry *geometry, uint32_t count)
{
    if (!count) return true;
    gpi_morph *morphs = GPI_BUILDER_NEW(builder, gpi_morph, count);
    for (uint32_t i = 0; i < geometry->primitive->target_count && gpi_builder_ok(builder); i++)
        make_morph(builder, geometry, &geometry->primitive->targets[i], &morphs[i]);
    geometry->morphs = morphs;
    geometry->morph_count = count;
    return gpi_builder_ok(builder);
}
