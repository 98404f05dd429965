#include "model/properties.h"

#include "json/dtoa.h"
#include "json/number.h"
#include "json/pointer.h"
#include "json/write.h"

#include <stdio.h>

typedef struct cell {
    const gp_model *model;
    const gpi_document *document; /* that has the schema */
    const gpi_column *column;
    uint64_t first, count; /* of its items: one, unless it is an array */
} cell;

/* A component as it is stored. An integer also has its exact magnitude. */
typedef struct number {
    double value;
    uint64_t magnitude;
} number;

static number read_number(const gpi_column *column, uint64_t index)
{
    uint32_t size = column->component_size;
    uint64_t bits = gpi_offset_at((gpi_offsets){column->values, size}, index);
    if (column->component >= GPI_COMPONENT_FLOAT32) {
        float narrow;
        double wide;
        memcpy(&narrow, &bits, sizeof narrow);
        memcpy(&wide, &bits, sizeof wide);
        return (number){size == sizeof narrow ? narrow : wide, 0};
    }
    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    if (column->component % 2 || !(bits & sign)) return (number){(double)bits, bits};
    uint64_t magnitude = sign - (bits - sign);
    return (number){-(double)magnitude, magnitude};
}

/* Doubles cannot tell large integers apart, so those go by their digits. Writers that cannot hold
 * one give it as a string, or rounded past the type's range. */
static bool number_is(const cell *at, number stored, const gpi_json *json)
{
    if (!json || (json->type != GPI_JSON_NUMBER && json->type != GPI_JSON_STRING)) return false;
    const char *text = at->document->text + json->at;
    double value = gpi_parse_double(text, json->size);
    if (at->column->component == GPI_COMPONENT_FLOAT32) return (float)value == stored.value;
    if (value != stored.value || stored.magnitude < (uint64_t)1 << 53) return value == stored.value;
    uint64_t digits = 0;
    for (uint32_t i = *text == '-'; i < json->size; i++)
        if (text[i] < '0' || text[i] > '9' || __builtin_mul_overflow(digits, 10, &digits) ||
            __builtin_add_overflow(digits, text[i] - '0', &digits))
            return true;
    return digits == stored.magnitude ||
           (at->column->component % 2 == 0 && digits > (uint64_t)1 << 63);
}

/* The name of an enum's value, or NULL. */
static const char *enum_name(const cell *at, uint64_t index)
{
    const gpi_json *values = at->column->enum_values;
    number stored = read_number(at->column, index);
    for (uint32_t i = 0; i < gpi_json_count(values); i++) {
        const gpi_json *entry = gpi_json_item(at->document, values, i);
        if (number_is(at, stored, gpi_json_member(at->document, entry, "value")))
            return gpi_json_string(at->document, gpi_json_member(at->document, entry, "name"));
    }
    return NULL;
}

/* The text of a string or an enum. NULL for any other item. */
static const char *text_of(const cell *at, uint64_t index, size_t *size)
{
    const gpi_column *column = at->column;
    if (column->type == GPI_COLUMN_STRING) {
        uint64_t start = gpi_offset_at(column->strings, index);
        *size = (size_t)(gpi_offset_at(column->strings, index + 1) - start);
        return (const char *)column->values + start;
    }
    const char *name = column->type == GPI_COLUMN_ENUM ? enum_name(at, index) : NULL;
    *size = name ? strlen(name) : 0;
    return name;
}

/* Component `k` of item `i` of JSON that has a value's shape. NULL where it has not. */
static const gpi_json *component_of(const cell *at, const gpi_json *json, uint64_t i, uint32_t k)
{
    const gpi_document *document = gpi_document_of(at->model, json);
    if (at->column->is_array)
        json =
            gpi_json_count(json) == at->count ? gpi_json_item(document, json, (uint32_t)i) : NULL;
    if (at->column->width == 1) return json;
    return gpi_json_count(json) == at->column->width ? gpi_json_item(document, json, k) : NULL;
}

static bool is_no_data(const cell *at)
{
    const gpi_column *column = at->column;
    const gpi_json *no_data = column->no_data;
    if (!no_data || column->type == GPI_COLUMN_BOOLEAN) return false;
    if (!at->count) return no_data->type == GPI_JSON_ARRAY && !no_data->size;
    for (uint64_t i = 0; i < at->count; i++) {
        size_t size = 0;
        const char *text = text_of(at, at->first + i, &size);
        for (uint32_t k = 0; k < column->width; k++) {
            const gpi_json *wanted = component_of(at, no_data, i, k);
            const char *word = gpi_json_string(at->document, wanted);
            if (text && word) {
                if (wanted->size != size || memcmp(word, text, size) != 0) return false;
            } else if (column->type == GPI_COLUMN_STRING ||
                       !number_is(at, read_number(column, (at->first + i) * column->width + k),
                                  wanted)) {
                return false;
            }
        }
    }
    return true;
}

static void put(gpi_text *out, const char *text)
{
    gpi_text_put(out, text, strlen(text));
}

/* The double of fewest digits that rounds to a float, so that 3.2 is not 3.200000047683716. */
static double as_written(float stored)
{
    double value = stored, power = 1;
    for (int decimals = 0; decimals <= 22; decimals++) {
        double rounded = round(value * power) / power;
        if ((float)rounded == stored) return rounded;
        power *= 10;
    }
    return value;
}

static double factor_of(const cell *at, const gpi_json *json, uint64_t i, uint32_t k)
{
    return gpi_json_number(gpi_document_of(at->model, json), component_of(at, json, i, k));
}

static void put_number(gpi_text *out, const cell *at, uint64_t i, uint32_t k)
{
    const gpi_column *column = at->column;
    number stored = read_number(column, (at->first + i) * column->width + k);
    double value = stored.value;
    char text[GPI_NUMBER_SIZE];
    if (column->normalized) {
        uint32_t unused_bits = 64 - 8 * column->component_size + (column->component % 2 == 0);
        value = gpi_max(value / (double)(UINT64_MAX >> unused_bits), -1);
    }
    if (column->component == GPI_COMPONENT_FLOAT32) value = as_written((float)value);
    if (column->scale) value *= factor_of(at, column->scale, i, k);
    if (column->offset) value += factor_of(at, column->offset, i, k);
    if (column->component < GPI_COMPONENT_FLOAT32 && !column->normalized && !column->scale &&
        !column->offset) {
        (void)snprintf(text, sizeof text, "%s%llu", value < 0 ? "-" : "",
                       (unsigned long long)stored.magnitude);
        put(out, text);
    } else if (isfinite(value)) {
        gpi_text_put(out, text, gpi_format_double(value, text));
    } else {
        put(out, "null");
    }
}

static void put_item(gpi_text *out, const cell *at, uint64_t i)
{
    const gpi_column *column = at->column;
    uint64_t index = at->first + i;
    size_t size = 0;
    const char *text = text_of(at, index, &size);
    if (text) {
        gpi_json_put_string(out, text, size);
    } else if (column->type == GPI_COLUMN_BOOLEAN) {
        put(out, column->values[index / 8] >> index % 8 & 1 ? "true" : "false");
    } else {
        for (uint32_t k = 0; k < column->width; k++) {
            if (column->width > 1) put(out, k ? "," : "[");
            put_number(out, at, i, k);
        }
        if (column->width > 1) put(out, "]");
    }
}

static void put_cell(gpi_text *out, const cell *at)
{
    if (at->column->is_array) put(out, "[");
    for (uint64_t i = 0; i < at->count; i++) {
        if (i) put(out, ",");
        put_item(out, at, i);
    }
    if (at->column->is_array) put(out, "]");
}

static cell cell_of(const gp_model *model, const gpi_column *column, uint32_t row)
{
    uint64_t count = column->is_array ? column->count : 1;
    cell at = {model, model->schema.root ? &model->schema : &model->document, column, row * count,
               count};
    if (!column->arrays.data) return at;
    at.first = gpi_offset_at(column->arrays, row);
    at.count = gpi_offset_at(column->arrays, (uint64_t)row + 1) - at.first;
    return at;
}

void gpi_put_property(gpi_text *out, const gp_model *model, const gpi_column *column, uint32_t row)
{
    cell at = cell_of(model, column, row);
    bool is_missing = !column->values || is_no_data(&at);
    if (is_missing && !column->fallback) return;
    if (out->length > 1) put(out, ",");
    gpi_json_put_string(out, column->name, strlen(column->name));
    put(out, ":");
    if (is_missing) gpi_json_put(out, at.document, column->fallback);
    else put_cell(out, &at);
}

const gp_property_table *gp_model_property_table(const gp_model *model, int32_t index)
{
    return model && (uint32_t)index < model->table_count ? &model->tables[index].base : NULL;
}

bool gpi_node_row(const gp_model *model, int32_t node, int32_t *table, uint32_t *row)
{
    if (!model->table_count) return false;
    const gpi_document *file = &model->document;
    char pointer[64];
    (void)snprintf(pointer, sizeof pointer, "/nodes/%d/extensions/EXT_structural_metadata",
                   model->nodes[node].file_node);
    const gpi_json *json = gpi_json_resolve(file, file->root, pointer);
    double which = gpi_json_number(file, gpi_json_member(file, json, "propertyTable"));
    double index = gpi_json_number(file, gpi_json_member(file, json, "index"));
    if (!(which >= 0 && which < model->table_count && index >= 0 &&
          index < model->tables[(uint32_t)which].base.row_count))
        return false;
    *table = (int32_t)which;
    *row = (uint32_t)index;
    return true;
}

size_t gp_model_properties(const gp_model *model, int32_t table, uint32_t row, char *text,
                           size_t capacity)
{
    const gp_property_table *found = gp_model_property_table(model, table);
    uint32_t count = found && row < found->row_count ? model->tables[table].column_count : 0;
    gpi_text out = {text, capacity, 0};
    put(&out, "{");
    for (uint32_t i = 0; i < count; i++)
        gpi_put_property(&out, model, &model->tables[table].columns[i], row);
    put(&out, "}");
    return gpi_text_end(&out);
}

size_t gp_model_property_column(const gp_model *model, int32_t table, const char *name, char *text,
                                size_t capacity)
{
    const gp_property_table *found = gp_model_property_table(model, table);
    gpi_text out = {text, capacity, 0};
    for (uint32_t i = 0; found && name && !out.length && i < model->tables[table].column_count;
         i++) {
        const gpi_column *column = &model->tables[table].columns[i];
        if (!column->name || strcmp(column->name, name) != 0) continue;
        put(&out, "[");
        for (uint32_t row = 0; row < found->row_count; row++) {
            cell at = cell_of(model, column, row);
            if (row) put(&out, ",");
            if (column->values && !is_no_data(&at)) put_cell(&out, &at);
            else if (column->fallback) gpi_json_put(&out, at.document, column->fallback);
            else put(&out, "null");
        }
        put(&out, "]");
    }
    return gpi_text_end(&out);
}
