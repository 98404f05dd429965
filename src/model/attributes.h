/* Finding and checking a primitive's vertex attributes. */
#ifndef GPI_MODEL_ATTRIBUTES_H
#define GPI_MODEL_ATTRIBUTES_H

#include "model/builder.h"

static inline bool gpi_attribute_is(const gp_attribute *attribute, const char *name)
{
    return strcmp(attribute->name, name) == 0;
}

/* Whether an attribute is called `prefix` and a number. */
bool gpi_attribute_set(const gp_attribute *attribute, const char *prefix, uint32_t *set);

/* An attribute's accessor, if it covers the geometry and is as wide as wanted, else NULL. */
gp_accessor *gpi_attribute_accessor(gpi_model_builder *builder, const gpi_geometry *geometry,
                                    const gp_attribute *attribute, uint32_t least_width,
                                    uint32_t most_width);

/* Sets a geometry's normals, tangents, colours and texture coordinates. */
bool gpi_find_attributes(gpi_model_builder *builder, gpi_geometry *geometry);

/* The floats and bounds of a geometry's positions, or of a morph target's displacements. */
bool gpi_make_positions(gpi_model_builder *builder, const gpi_geometry *geometry,
                        const gp_accessor *accessor, gpi_stream *stream, gp_box *bounds);

#endif
