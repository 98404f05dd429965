/* The property tables, attributes and textures of EXT_structural_metadata. Their values stay in the
 * file's buffers and images. */
#ifndef GPI_MODEL_METADATA_H
#define GPI_MODEL_METADATA_H

#include "model/model.h"

#include <glpick/feature.h>

#include <string.h>

/* Where a schema counts as being, in whatever file it is. */
#define GPI_SCHEMA_POINTER "/extensions/EXT_structural_metadata/schema"

/* The one of a model's documents that holds a value. */
static inline const gpi_document *gpi_document_of(const gp_model *model, const gpi_json *value)
{
    const gpi_document *schema = &model->schema;
    return schema->root && (uintptr_t)value >= (uintptr_t)schema->values &&
                   (uintptr_t)value <= (uintptr_t)schema->root
               ? schema
               : &model->document;
}

/* Attributes and textures are held as tables of no rows, whose columns say where values are. */
typedef enum gpi_store {
    GPI_IN_ATTRIBUTES,
    GPI_IN_TEXTURES,
    GPI_SURFACE_STORES,
    GPI_IN_TABLES = GPI_SURFACE_STORES
} gpi_store;

static inline const char *gpi_store_list(gpi_store store)
{
    return store == GPI_IN_TABLES     ? "propertyTables"
           : store == GPI_IN_TEXTURES ? "propertyTextures"
                                      : "propertyAttributes";
}

/* In the order of the words that the loader knows them by. */
enum { GPI_COLUMN_STRING = 7, GPI_COLUMN_BOOLEAN, GPI_COLUMN_ENUM };

/* Integers come first: by size, each signed and then unsigned. */
enum { GPI_COMPONENT_UINT16 = 3, GPI_COMPONENT_FLOAT32 = 8, GPI_COMPONENT_FLOAT64 };

/* Unsigned integers of `size` bytes that never go back, and stay within what they point into. */
typedef struct gpi_offsets {
    const uint8_t *data;
    uint32_t size;
} gpi_offsets;

typedef struct gpi_column {
    const char *name;           /* NULL for one that was dropped */
    const uint8_t *values;      /* NULL where the table leaves it out */
    const char *attribute;      /* or NULL */
    const gpi_features *texels; /* or NULL: the bytes of a value are read as those of an id */
    gpi_offsets arrays, strings;
    uint32_t type, component;
    uint32_t width, component_size;
    uint32_t count; /* of an array; 0 where that varies */
    bool is_array, normalized;
    const gpi_json *offset, *scale, *no_data, *fallback, *enum_values;
} gpi_column;

typedef struct gpi_property_table {
    gp_property_table base;
    gpi_column *columns;
    uint32_t column_count;
} gpi_property_table;

static inline uint64_t gpi_offset_at(gpi_offsets offsets, uint64_t index)
{
    uint64_t value = 0;
    memcpy(&value, offsets.data + index * offsets.size, offsets.size);
    return value;
}

#endif
