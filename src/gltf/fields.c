#include "gltf/fields.h"

static bool read_whole(gp_loader *loader, const gpi_json *value, double most, uint64_t *whole)
{
    double number = gpi_json_number(loader->document, value);
    if (number >= 0 && number <= most && number == (double)(uint64_t)number) {
        *whole = (uint64_t)number;
        return true;
    }
    gpi_model_builder *builder = gpi_at(&loader->builder, value);
    if (number > most)
        return gpi_builder_fail(builder, GP_ERROR_LIMIT, "", "the number is over the limit of %llu",
                                (unsigned long long)most);
    return GPI_MALFORMED(builder, "", "this must be a whole number, and not negative");
}

bool gpi_read_index(gp_loader *loader, const gpi_json *value, gp_kind kind, int32_t *index)
{
    static const char *const nouns[] = {
        "scene",  "node",  "mesh",      "material", "texture",  "image",       "sampler", "skin",
        "camera", "light", "animation", "variant",  "accessor", "buffer view", "buffer"};
    double number = gpi_json_number(loader->document, value);
    uint32_t count = loader->builder.model->counts[kind];
    if (number >= 0 && number < count && number == (int32_t)number) {
        *index = (int32_t)number;
        return true;
    }
    gpi_model_builder *builder = gpi_at(&loader->builder, value);
    if (value->type != GPI_JSON_NUMBER) return GPI_MALFORMED(builder, "", "this must be an index");
    return GPI_MALFORMED(builder, "", "there is no %s %.*s; the file has %u", nouns[kind],
                         (int)value->size, loader->document->text + value->at, count);
}

bool gpi_read_indices(gp_loader *loader, const gpi_json *array, gp_kind kind,
                      const int32_t **indices, uint32_t *count)
{
    *count = gpi_json_count(array);
    if (!*count) return true;
    int32_t *list = GPI_BUILDER_NEW(&loader->builder, int32_t, *count);
    *indices = list;
    for (uint32_t i = 0; list && i < *count; i++)
        if (!gpi_read_index(loader, gpi_item(loader, array, i), kind, &list[i])) return false;
    return list;
}

/* JavaScript writes NaN as null. */
static bool read_double(gp_loader *loader, const gpi_json *value, double *to)
{
    double number = gpi_json_number(loader->document, value);
    if (isfinite(number)) *to = number;
    else if (value->type == GPI_JSON_NUMBER || value->type == GPI_JSON_NULL)
        gpi_warn(gpi_at(&loader->builder, value), "",
                 "the number is not finite; its default is used");
    else return GPI_MALFORMED(gpi_at(&loader->builder, value), "", "this must be a number");
    return true;
}

bool gpi_read_doubles(gp_loader *loader, const gpi_json *array, uint32_t count, double *values)
{
    if (array->type == GPI_JSON_ARRAY && !array->size) return true;
    if (array->type != GPI_JSON_ARRAY || array->size < count)
        return GPI_MALFORMED(gpi_at(&loader->builder, array), "",
                             "this must be an array of %u numbers", count);
    if (array->size > count)
        gpi_warn(gpi_at(&loader->builder, array), "", "only the first %u numbers are used", count);
    for (uint32_t i = 0; i < count; i++)
        if (!read_double(loader, gpi_item(loader, array, i), &values[i])) return false;
    return true;
}

static bool read_word(gp_loader *loader, const gpi_json *value, const char *words, uint32_t *to)
{
    const char *text = gpi_json_string(loader->document, value);
    for (uint32_t i = 0; text && *words; i++, words += strlen(words) + 1) {
        if (*text != *words || strcmp(text, words) != 0) continue;
        *to = i;
        return true;
    }
    return GPI_MALFORMED(gpi_at(&loader->builder, value), "",
                         "\"%.40s\" is not a value that glTF has here", text ? text : "");
}

static bool read_container(gp_loader *loader, const gpi_json *value, uint32_t type, void *to)
{
    /* Languages with one kind of collection write an empty one either way. */
    if (value->type != type && (value->type < GPI_JSON_ARRAY || value->size))
        return GPI_MALFORMED(gpi_at(&loader->builder, value), "", "this must be an %s",
                             type == GPI_JSON_ARRAY ? "array" : "object");
    if (to) *(const gpi_json **)to = value;
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the tables nest. */
static bool read_field(gp_loader *loader, const gpi_json *value, const gpi_field *field, void *to)
{
    uint64_t whole = 0;
    switch (field->type) {
    case GPI_FIELD_TEXT: {
        const char *text = gpi_json_string(loader->document, value);
        *(const char **)to = text && *text ? text : NULL;
        return true;
    }
    case GPI_FIELD_BOOL:
        if (value->type > GPI_JSON_NUMBER)
            return GPI_MALFORMED(gpi_at(&loader->builder, value), "", "this must be true or false");
        *(bool *)to = value->size && gpi_json_number(loader->document, value) != 0;
        return true;
    case GPI_FIELD_U32:
        if (!read_whole(loader, value, UINT32_MAX, &whole)) return false;
        *(uint32_t *)to = (uint32_t)whole;
        return true;
    case GPI_FIELD_U64: return read_whole(loader, value, 0x1p53, to);
    case GPI_FIELD_LOOK_INDEX:
        if (gpi_json_number(loader->document, value) != -1)
            return gpi_read_index(loader, value, field->argument, to);
        gpi_warn(gpi_at(&loader->builder, value), "", "an index of -1 is taken to mean none");
        return true;
    case GPI_FIELD_INDEX: return gpi_read_index(loader, value, field->argument, to);
    case GPI_FIELD_WORD: return read_word(loader, value, field->detail, to);
    case GPI_FIELD_DOUBLES:
        return field->argument == 1 ? read_double(loader, value, to)
                                    : gpi_read_doubles(loader, value, field->argument, to);
    case GPI_FIELD_ARRAY: return read_container(loader, value, GPI_JSON_ARRAY, to);
    case GPI_FIELD_OBJECT: return read_container(loader, value, GPI_JSON_OBJECT, to);
    default: return gpi_read_fields(loader, value, field->detail, to);
    }
}

bool gpi_read_fields(gp_loader *loader, const gpi_json *object, const gpi_field *fields, void *to)
{
    if (!read_container(loader, object, GPI_JSON_OBJECT, NULL)) return false;
    uint32_t unread = object->size;
    for (const gpi_field *field = fields; field->name; field++) {
        const gpi_json *value = unread ? gpi_member(loader, object, field->name) : NULL;
        if (value && !read_field(loader, value, field, (char *)to + field->offset)) return false;
        if (value) unread--;
        else if (field->required)
            return GPI_MALFORMED(gpi_at(&loader->builder, object), "", "\"%s\" is missing",
                                 field->name);
    }
    return true;
}
/* NOLINTEND(misc-no-recursion) */

bool gpi_skip(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0) return false;
    *text += length;
    return true;
}

const gpi_field *gpi_find_field(const gpi_field *fields, const char *pointer, uint32_t *offset)
{
    *offset = 0;
    for (const gpi_field *field = fields; field->name;) {
        const char *rest = pointer;
        if (!gpi_skip(&rest, "/") || !gpi_skip(&rest, field->name) || (*rest && *rest != '/')) {
            field++;
            continue;
        }
        *offset += field->offset;
        if (field->type != GPI_FIELD_NESTED)
            return field->type == GPI_FIELD_DOUBLES && !*rest ? field : NULL;
        pointer = rest;
        field = field->detail;
    }
    return NULL;
}

const gpi_json *gpi_extension(const gp_loader *loader, const gpi_json *object, const char *name)
{
    return gpi_member(loader, gpi_member(loader, object, "extensions"), name);
}
