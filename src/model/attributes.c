#include "model/attributes.h"

#include "geometry/scan.h"
#include "model/accessor.h"
#include "json/pointer.h"

enum { MOST_UV_GAP = 32 }; /* glTF numbers the sets from 0 with no gaps at all */

/* Visits the vertices that indices name, or with none a range. False if one is not finite. */
static bool bound_each(gpi_stream stream, const uint8_t *indices, uint32_t index_size, size_t first,
                       size_t end, gp_box *bounds)
{
    bool finite = true;
    *bounds = gpi_box_empty();
    for (size_t i = first; i < end; i++) {
        gp_vec3 position = gpi_stream_vec3(stream, gpi_index_at(indices, index_size, i));
        if (gpi_is_finite(position)) *bounds = gpi_box_with(*bounds, position);
        else finite = false;
    }
    return finite;
}

/* A primitive that uses few of a shared array's
 * vertices goes by its indices: that is tighter, and keeps the sum over primitives linear. */
bool gpi_make_positions(gpi_model_builder *builder, const gpi_geometry *geometry,
                        const gp_accessor *accessor, gpi_stream *stream, gp_box *bounds)
{
    *stream = gpi_float_stream(builder, accessor);
    uint32_t first = geometry->first_vertex, end = geometry->vertex_end;
    size_t corner_count = (size_t)geometry->element_count * geometry->corners;
    bool scattered = corner_count < end - first;
    gpi_memo *memo = gpi_builder_memo(
        builder, GPI_JOB_BOUNDS, accessor, scattered ? (uintptr_t)geometry->indices : first,
        scattered ? (uint64_t)geometry->index_size << 32 | corner_count : end);
    if (!memo || !stream->data) return false;
    if (!memo->done) {
        if (!gpi_builder_charge_work(builder,
                                     (uint64_t)12 * (scattered ? corner_count : end - first)))
            return false;
        bool finite = scattered ? bound_each(*stream, geometry->indices, geometry->index_size, 0,
                                             corner_count, &memo->bounds)
                                : gpi_best_scans()->bounds(*stream, first, end, &memo->bounds) ||
                                      bound_each(*stream, NULL, 0, first, end, &memo->bounds);
        if (!finite) gpi_warn(builder, "", "a vertex is not finite; whatever uses it is skipped");
        memo->done = true;
    }
    *bounds = memo->bounds;
    return true;
}

bool gpi_attribute_set(const gp_attribute *attribute, const char *prefix, uint32_t *set)
{
    size_t length = strlen(prefix);
    if (strncmp(attribute->name, prefix, length) != 0) return false;
    const char *digits = attribute->name + length;
    return gpi_parse_index(&digits, set) && !*digits;
}

gp_accessor *gpi_attribute_accessor(gpi_model_builder *builder, const gpi_geometry *geometry,
                                    const gp_attribute *attribute, uint32_t least_width,
                                    uint32_t most_width)
{
    gp_accessor *accessor = &builder->model->accessors[attribute->accessor];
    if (accessor->count < geometry->vertex_end)
        gpi_warn(builder, "",
                 "%s (accessor %d) has %u elements, and vertex %u is used; it is left out",
                 attribute->name, attribute->accessor, accessor->count, geometry->vertex_end - 1);
    else if (accessor->width < least_width || accessor->width > most_width)
        gpi_warn(builder, "", "%s has %u components, and is left out", attribute->name,
                 accessor->width);
    else return accessor;
    return NULL;
}

static const gp_accessor *colors_of(gpi_model_builder *builder, const gpi_geometry *geometry,
                                    const gp_attribute *attribute)
{
    gp_accessor *colors = gpi_attribute_accessor(builder, geometry, attribute, 3, 4);
    if (colors && colors->component != GP_COMPONENT_FLOAT && !colors->normalized) {
        gpi_warn(builder, "", "COLOR_0 holds integers that are not marked normalized");
        colors->normalized = true;
    }
    return colors;
}

static uint32_t count_uv_sets(gpi_model_builder *builder, const gp_primitive *primitive)
{
    uint32_t count = 0;
    for (uint32_t i = 0, set = 0; i < primitive->attribute_count; i++) {
        if (!gpi_attribute_set(&primitive->attributes[i], "TEXCOORD_", &set)) continue;
        if (set >= primitive->attribute_count + MOST_UV_GAP)
            gpi_warn(builder, "", "TEXCOORD_%u lacks the sets before it, and is left out", set);
        else if (set >= count) count = set + 1;
    }
    return count;
}

bool gpi_find_attributes(gpi_model_builder *builder, gpi_geometry *geometry)
{
    geometry->uv_count = count_uv_sets(builder, geometry->primitive);
    const gp_accessor **uvs = GPI_BUILDER_NEW(builder, const gp_accessor *, geometry->uv_count);
    if (!uvs) return false;
    geometry->uvs = uvs;
    for (uint32_t i = 0, set = 0; i < geometry->primitive->attribute_count; i++) {
        const gp_attribute *attribute = &geometry->primitive->attributes[i];
        if (gpi_attribute_is(attribute, "NORMAL")) {
            geometry->normals = gpi_attribute_accessor(builder, geometry, attribute, 3, 3);
        } else if (gpi_attribute_is(attribute, "TANGENT")) {
            geometry->tangents = gpi_attribute_accessor(builder, geometry, attribute, 4, 4);
        } else if (gpi_attribute_is(attribute, "COLOR_0")) {
            geometry->colors = colors_of(builder, geometry, attribute);
        } else if (gpi_attribute_set(attribute, "TEXCOORD_", &set) && set < geometry->uv_count) {
            uvs[set] = gpi_attribute_accessor(builder, geometry, attribute, 2, 2);
        }
    }
    return gpi_builder_ok(builder);
}
