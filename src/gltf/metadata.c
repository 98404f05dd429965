#include "gltf/metadata.h"

#include "gltf/feature_ids.h"
#include "gltf/fields.h"
#include "gltf/schema.h"
#include "model/metadata.h"

#define INTEGERS "INT8\0UINT8\0INT16\0UINT16\0INT32\0UINT32\0INT64\0UINT64\0"
#define OFFSET_TYPES "UINT8\0UINT16\0UINT32\0UINT64\0"

typedef struct table_reader {
    gp_loader *loader;
    const gpi_json *schema;
    gpi_store store; /* of what is being read */
    uint64_t work;   /* that is left: tables may share classes, and columns may share bytes */
} table_reader;

typedef struct column_json {
    gpi_column column;
    const char *enum_type;
    int32_t values, arrays, strings;
    uint32_t array_type, string_type;
} column_json;

#define OWNER column_json
static const gpi_field property_fields[] = {
    GPI_WORD("type", column.type,
             "SCALAR\0VEC2\0VEC3\0VEC4\0MAT2\0MAT3\0MAT4\0STRING\0BOOLEAN\0ENUM\0",
             GPI_IS_REQUIRED),
    GPI_WORD("componentType", column.component, INTEGERS "FLOAT32\0FLOAT64\0", GPI_IS_ESSENTIAL),
    GPI_ESSENTIAL("enumType", TEXT, enum_type, 0),
    GPI_ESSENTIAL("array", BOOL, column.is_array, 0),
    GPI_ESSENTIAL("count", U32, column.count, 0),
    GPI_ESSENTIAL("normalized", BOOL, column.normalized, 0),
    {0}};
static const gpi_field enum_fields[] = {
    GPI_WORD("valueType", column.component, INTEGERS, GPI_IS_ESSENTIAL),
    GPI_REQUIRED("values", ARRAY, column.enum_values, 0),
    {0}};
static const gpi_field column_fields[] = {
    GPI_REQUIRED("values", INDEX, values, GP_KIND_BUFFER_VIEW),
    GPI_ESSENTIAL("arrayOffsets", INDEX, arrays, GP_KIND_BUFFER_VIEW),
    GPI_ESSENTIAL("stringOffsets", INDEX, strings, GP_KIND_BUFFER_VIEW),
    GPI_WORD("arrayOffsetType", array_type, OFFSET_TYPES, GPI_IS_ESSENTIAL),
    GPI_WORD("stringOffsetType", string_type, OFFSET_TYPES, GPI_IS_ESSENTIAL),
    {0}};
static const gpi_field attribute_fields[] = {GPI_REQUIRED("attribute", TEXT, column.attribute, 0),
                                             {0}};
#undef OWNER

/* The loader, reading the document that holds a value: the file's, or its schema's. */
static gp_loader *over(const table_reader *reader, const gpi_json *json)
{
    reader->loader->document = gpi_document_of(reader->loader->builder.model, json);
    return reader->loader;
}

static const gpi_json *member(const table_reader *reader, const gpi_json *json, const char *name)
{
    return gpi_member(over(reader, json), json, name);
}

static const char *key_of(const table_reader *reader, const gpi_json *json)
{
    return over(reader, json)->document->text + json->key;
}

static bool spend(table_reader *reader, const gpi_json *json, uint64_t work)
{
    if (work > reader->work)
        return GPI_MALFORMED(gpi_at(&reader->loader->builder, json), "",
                             "the property tables ask for far more data than the file holds");
    reader->work -= work;
    return true;
}

/* A member of one of the schema's dictionaries. */
static const gpi_json *look_up(table_reader *reader, const gpi_json *user, const char *dictionary,
                               const char *name)
{
    const gpi_json *all = member(reader, reader->schema, dictionary);
    if (!spend(reader, user, gpi_json_count(all) / 8)) return NULL;
    const gpi_json *found = name ? member(reader, all, name) : NULL;
    if (!found)
        GPI_MALFORMED(gpi_at(&reader->loader->builder, user), "",
                      "\"%s\" is not among the schema's %s", name ? name : "", dictionary);
    return found;
}

static bool read_property(table_reader *reader, const gpi_json *json, column_json *read)
{
    static const uint8_t widths[] = {1, 2, 3, 4, 4, 9, 16, 1, 1, 1};
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    gp_loader *loader = reader->loader;
    gpi_column *column = &read->column;
    if (!gpi_read_fields(over(reader, json), json, property_fields, read)) return false;
    if (column->type == GPI_COLUMN_ENUM) {
        const gpi_json *definition = look_up(reader, json, "enums", read->enum_type);
        column->component = GPI_COMPONENT_UINT16;
        if (!definition ||
            !gpi_read_fields(over(reader, definition), definition, enum_fields, read))
            return false;
    } else if (column->type < GPI_COLUMN_STRING && !member(reader, json, "componentType")) {
        return GPI_MALFORMED(gpi_at(&loader->builder, json), "", "\"componentType\" is missing");
    }
    column->width = widths[column->type];
    column->component_size = sizes[column->component];
    column->normalized &=
        column->type < GPI_COLUMN_STRING && column->component < GPI_COMPONENT_FLOAT32;
    column->no_data = member(reader, json, "noData");
    column->fallback = member(reader, json, "default");
    return true;
}

/* Checks the offsets of `*count` things, and leaves there how many items they span. */
static bool bind_offsets(table_reader *reader, const gpi_json *json, const char *name,
                         int32_t index, uint32_t type, uint64_t *count, gpi_offsets *offsets)
{
    gpi_model_builder *builder = gpi_at(&reader->loader->builder, json);
    const gp_buffer_view *view = gp_model_buffer_view(builder->model, index);
    if (!view) return GPI_MALFORMED(builder, "", "\"%s\" is missing", name);
    *offsets = (gpi_offsets){view->data, 1U << type};
    if (*count >= view->size >> type)
        return GPI_MALFORMED(builder, "", "the view of \"%s\" is too short", name);
    if (!spend(reader, json, *count)) return false;
    for (uint64_t i = 0; i < *count; i++)
        if (gpi_offset_at(*offsets, i) > gpi_offset_at(*offsets, i + 1))
            return GPI_MALFORMED(builder, "", "\"%s\" goes back after item %llu", name,
                                 (unsigned long long)i);
    *count = gpi_offset_at(*offsets, *count);
    return true;
}

static bool bind_values(table_reader *reader, const gpi_json *json, uint32_t rows,
                        column_json *read)
{
    gp_loader *loader = reader->loader;
    gpi_column *column = &read->column;
    if (!gpi_read_fields(over(reader, json), json, column_fields, read)) return false;
    uint64_t count = (uint64_t)rows * (column->is_array && column->count ? column->count : 1);
    if (column->is_array && !column->count &&
        !bind_offsets(reader, json, "arrayOffsets", read->arrays, read->array_type, &count,
                      &column->arrays))
        return false;
    bool is_text = column->type == GPI_COLUMN_STRING;
    if (is_text && !bind_offsets(reader, json, "stringOffsets", read->strings, read->string_type,
                                 &count, &column->strings))
        return false;
    const gp_buffer_view *view = &loader->builder.model->buffer_views[read->values];
    uint32_t size = column->width * column->component_size;
    uint64_t room = is_text                              ? view->size
                    : column->type == GPI_COLUMN_BOOLEAN ? 8 * view->size
                                                         : view->size / size;
    if (count > room)
        return GPI_MALFORMED(gpi_at(&loader->builder, json), "",
                             "the view of \"values\" holds %llu of %llu items",
                             (unsigned long long)room, (unsigned long long)count);
    column->values = view->data;
    return spend(reader, json, count);
}

static bool bind_to_surface(table_reader *reader, const gpi_json *json, column_json *read)
{
    gp_loader *loader = over(reader, json);
    gpi_column *column = &read->column;
    bool fits = column->type < GPI_COLUMN_STRING || column->type == GPI_COLUMN_ENUM;
    if (reader->store == GPI_IN_ATTRIBUTES) {
        if (!gpi_read_fields(loader, json, attribute_fields, read)) return false;
        fits &= !column->is_array;
    } else {
        gpi_features *texels = GPI_BUILDER_NEW(&loader->builder, gpi_features, 1);
        if (!texels) return false;
        texels->texture = GPI_NO_TEXTURE;
        column->texels = texels;
        if (!gpi_read_texels(loader, json, texels)) return false;
        fits &= texels->channel_count == (uint64_t)(column->is_array ? column->count : 1) *
                                             column->width * column->component_size;
    }
    return fits || GPI_MALFORMED(gpi_at(&loader->builder, json), "",
                                 "this cannot hold the property's type");
}

/* The table's own, or else the class's. It has the shape of a value. */
static bool read_transform(table_reader *reader, const gpi_json *property, const gpi_json *stored,
                           const char *name, const gpi_column *column, const gpi_json **to)
{
    const gpi_json *json = member(reader, stored, name);
    *to = json = json ? json : member(reader, property, name);
    if (!json) return true;
    uint32_t count = column->is_array ? column->count : 1, width = column->width;
    bool fits = column->type < GPI_COLUMN_STRING && count &&
                (!column->is_array || gpi_json_count(json) == count);
    if (fits && !spend(reader, json, (uint64_t)count * width)) return false;
    for (uint32_t i = 0; fits && i < count; i++) {
        const gpi_json *item = column->is_array ? gpi_item(over(reader, json), json, i) : json;
        fits = width == 1 || gpi_json_count(item) == width;
        for (uint32_t k = 0; fits && k < width; k++)
            fits = isfinite(
                gpi_json_number(over(reader, json)->document,
                                width == 1 ? item : gpi_item(over(reader, item), item, k)));
    }
    return fits || gpi_wrong_value(over(reader, json), json,
                                   "numbers in the shape of the property's values");
}

static bool read_column(table_reader *reader, const gpi_json *property, const gpi_json *columns,
                        uint32_t rows, gpi_column *column)
{
    column_json read = {.column.name = key_of(reader, property),
                        .arrays = GP_NONE,
                        .strings = GP_NONE,
                        .array_type = 2,
                        .string_type = 2};
    const gpi_json *stored = member(reader, columns, read.column.name);
    if (!read_property(reader, property, &read) ||
        (stored &&
         (!(reader->store == GPI_IN_TABLES ? bind_values(reader, stored, rows, &read)
                                           : bind_to_surface(reader, stored, &read)) ||
          !read_transform(reader, property, stored, "offset", &read.column, &read.column.offset) ||
          !read_transform(reader, property, stored, "scale", &read.column, &read.column.scale))))
        return false;
    *column = read.column;
    return true;
}

typedef struct table_json {
    gp_property_table base;
    const gpi_json *columns;
} table_json;

#define OWNER table_json
/* The first is only a table's. */
static const gpi_field table_fields[] = {GPI_REQUIRED("count", U32, base.row_count, 0),
                                         GPI_FIELD("name", TEXT, base.name, 0),
                                         GPI_REQUIRED("class", TEXT, base.class_name, 0),
                                         GPI_FIELD("properties", OBJECT, columns, 0),
                                         {0}};
#undef OWNER

static bool read_table(table_reader *reader, const gpi_json *json, gpi_property_table *table)
{
    gp_loader *loader = reader->loader;
    table_json read = {0};
    if (!gpi_read_fields(over(reader, json), json, table_fields + (reader->store != GPI_IN_TABLES),
                         &read))
        return false;
    const gpi_json *definition = look_up(reader, json, "classes", read.base.class_name);
    if (!definition) return false;
    const gpi_json *properties = member(reader, definition, "properties");
    if (gpi_json_count(properties) && properties->type != GPI_JSON_OBJECT)
        return gpi_wrong_value(over(reader, properties), properties, "an object");
    uint32_t count = gpi_json_count(properties), stored = gpi_json_count(read.columns);
    if (!spend(reader, json,
               (uint64_t)count * (sizeof(gpi_column) + stored / 4) + read.base.row_count))
        return false;
    gpi_column *columns = GPI_BUILDER_NEW(&loader->builder, gpi_column, count);
    if (!columns) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!read_column(reader, gpi_item(over(reader, properties), properties, i), read.columns,
                         read.base.row_count, &columns[i]) &&
            !gpi_drop(&loader->builder, "the property is left out"))
            return false;
    for (uint32_t i = 0; i < stored; i++) {
        const gpi_json *column = gpi_item(over(reader, read.columns), read.columns, i);
        if (member(reader, properties, key_of(reader, column))) continue;
        GPI_MALFORMED(gpi_at(&loader->builder, column), "", "the class has no such property");
        if (!gpi_drop(&loader->builder, "the property is left out")) return false;
    }
    *table = (gpi_property_table){read.base, columns, count};
    return true;
}

static bool read_list(table_reader *reader, const gpi_json *json, gpi_property_table **all,
                      uint32_t *count)
{
    gpi_model_builder *builder = &reader->loader->builder;
    const gpi_json *list = member(reader, json, gpi_store_list(reader->store));
    if (!gpi_json_count(list)) return true;
    *all = GPI_BUILDER_NEW(builder, gpi_property_table, list->size);
    if (!*all) return false;
    *count = list->size;
    if (!reader->schema && !gpi_schema_uri(reader->loader))
        gpi_warn(gpi_at(builder, list), "", "the file has no schema, so these have no properties");
    for (uint32_t i = 0; reader->schema && i < *count; i++)
        if (!read_table(reader, gpi_item(over(reader, list), list, i), &(*all)[i]) &&
            !gpi_drop(builder, "its properties are left out"))
            return false;
    return true;
}

bool gpi_read_metadata(gp_loader *loader)
{
    gp_model *model = loader->builder.model;
    const gpi_json *json = gpi_extension(loader, loader->document->root, "EXT_structural_metadata");
    table_reader reader = {
        loader, gpi_schema_uri(loader) ? model->schema.root : gpi_member(loader, json, "schema"),
        GPI_IN_TABLES, gpi_builder_allowance(&loader->builder)};
    bool goes_on = read_list(&reader, json, &model->tables, &model->table_count);
    for (reader.store = 0; goes_on && reader.store < GPI_SURFACE_STORES; reader.store++)
        goes_on = read_list(&reader, json, &model->surface_stores[reader.store],
                            &model->surface_counts[reader.store]);
    loader->document = &model->document;
    return goes_on;
}
