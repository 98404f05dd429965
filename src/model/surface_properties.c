/* A value is copied into a column of one row, and read as a table's is. */
#include "model/surface_properties.h"

#include "geometry/components.h"
#include "model/properties.h"
#include "json/pointer.h"

#include <stdio.h>

enum { MOST_COMPONENTS = 16 };

static bool read_texel(const gp_model *model, const gpi_column *column, const gpi_spot *spot,
                       uint8_t *value)
{
    const gpi_features *texels = column->texels;
    uint32_t set = texels->texture.uv_set;
    if (!texels->pixels || !texels->pixels->rgba.data || set >= spot->geometry->uv_count ||
        !spot->geometry->uvs[set])
        return false;
    uint32_t bytes = (uint32_t)gpi_stored_id_at(model, texels, spot);
    memcpy(value, &bytes, sizeof bytes);
    return true;
}

static bool read_vertex(const gp_model *model, const gpi_column *column, const gpi_spot *spot,
                        uint8_t *value)
{
    const gp_accessor *found = gp_model_accessor(
        model, gp_primitive_attribute(spot->geometry->primitive, column->attribute));
    uint32_t vertices[3];
    gpi_geometry_element(spot->geometry, spot->element, vertices);
    uint32_t vertex = vertices[gpi_nearest_corner(spot->weights)];
    if (!found || found->width != column->width || vertex >= found->count) return false;
    gp_accessor accessor = *found;
    accessor.normalized &= column->component >= GPI_COMPONENT_FLOAT32;
    double numbers[MOST_COMPONENTS];
    gpi_accessor_element(&accessor, vertex, numbers);
    for (uint32_t i = 0; i < column->width; i++, value += column->component_size) {
        float narrow = (float)numbers[i];
        int64_t whole =
            isfinite(numbers[i]) ? (int64_t)round(gpi_clamp(numbers[i], -0x1p62, 0x1p62)) : 0;
        memcpy(value,
               column->component == GPI_COMPONENT_FLOAT64   ? (void *)&numbers[i]
               : column->component == GPI_COMPONENT_FLOAT32 ? (void *)&narrow
                                                            : (void *)&whole,
               column->component_size);
    }
    return true;
}

static void put_source(gpi_text *out, const gp_model *model, const gpi_property_table *source,
                       const gpi_spot *spot)
{
    for (uint32_t i = 0; i < source->column_count; i++) {
        gpi_column column = source->columns[i];
        uint8_t value[MOST_COMPONENTS * sizeof(double)];
        if (column.texels ? read_texel(model, &column, spot, value)
                          : column.attribute && read_vertex(model, &column, spot, value))
            column.values = value;
        gpi_put_property(out, model, &column, 0);
    }
}

size_t gpi_surface_properties(const gp_model *model, int32_t mesh, int32_t primitive,
                              const gpi_spot *spot, char *text, size_t capacity)
{
    const gpi_document *document = &model->document;
    gpi_text out = {text, capacity, 0};
    bool has_any = false;
    for (gpi_store kind = 0; kind < GPI_SURFACE_STORES; kind++) {
        uint32_t count = model->surface_counts[kind];
        if (!count) continue;
        char pointer[128];
        (void)snprintf(pointer, sizeof pointer,
                       "/meshes/%d/primitives/%d/extensions/EXT_structural_metadata/%s", mesh,
                       primitive, gpi_store_list(kind));
        const gpi_json *listed = gpi_json_resolve(document, document->root, pointer);
        for (uint32_t i = 0; i < gpi_json_count(listed) && i < count; i++) {
            double index = gpi_json_number(document, gpi_json_item(document, listed, i));
            if (!(index >= 0 && index < count)) continue;
            if (!has_any) gpi_text_put(&out, "{", 1);
            has_any = true;
            put_source(&out, model, &model->surface_stores[kind][(uint32_t)index], spot);
        }
    }
    if (has_any) gpi_text_put(&out, "}", 1);
    return gpi_text_end(&out);
}
