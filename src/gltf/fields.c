#include "gltf/fields.h"

#include "json/text.h"
#include "json/write.h"

#include <stdio.h>

bool gpi_wrong_value(gp_loader *loader, const gpi_json *value, const char *wanted)
{
    char text[64];
    size_t length = value->type == GPI_JSON_NUMBER
                        ? (size_t)snprintf(text, sizeof text, "%.*s", (int)value->size,
                                           loader->document->text + value->at)
                        : gpi_json_write(loader->document, value, text, sizeof text);
    return GPI_MALFORMED(gpi_at(&loader->builder, value), "", "this must be %s, not %s%s", wanted,
                         text, length < sizeof text ? "" : "...");
}

static bool read_whole(gp_loader *loader, const gpi_json *value, double most, uint64_t *whole)
{
    double number = gpi_json_number(loader->document, value);
    if (number >= 0 && number <= most && number == (double)(uint64_t)number) {
        *whole = (uint64_t)number;
        return true;
    }
    char wanted[64] = "a whole number that is not negative";
    if (number > most)
        snprintf(wanted, sizeof wanted, "within the limit of %llu", (unsigned long long)most);
    return gpi_wrong_value(loader, value, wanted);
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
    if (value->type != GPI_JSON_NUMBER) return gpi_wrong_value(loader, value, "an index");
    return GPI_MALFORMED(gpi_at(&loader->builder, value), "",
                         "there is no %s %.*s; the file has %u", nouns[kind], (int)value->size,
                         loader->document->text + value->at, count);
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
    else return gpi_wrong_value(loader, value, "a number");
    return true;
}

bool gpi_read_doubles(gp_loader *loader, const gpi_json *array, uint32_t count, double *values)
{
    uint32_t given = array->type == GPI_JSON_ARRAY ? array->size : 0;
    if (given > count)
        gpi_warn(gpi_at(&loader->builder, array), "", "only the first %u numbers are used", count);
    for (uint32_t i = 0; i < count && i < given; i++)
        if (!read_double(loader, gpi_item(loader, array, i), &values[i])) return false;
    if (array->type == GPI_JSON_ARRAY && (!given || given >= count)) return true;
    char wanted[40];
    snprintf(wanted, sizeof wanted, "an array of %u numbers", count);
    return gpi_wrong_value(loader, array, wanted);
}

static bool read_word(gp_loader *loader, const gpi_json *value, const char *words, uint32_t *to)
{
    const char *text = gpi_json_string(loader->document, value), *word = words;
    for (uint32_t i = 0; text && *word; i++, word += strlen(word) + 1) {
        if (*text != *word || strcmp(text, word) != 0) continue;
        *to = i;
        return true;
    }
    char wanted[128];
    gpi_text list = {wanted, sizeof wanted, 0};
    for (word = words; *word; word += strlen(word) + 1) {
        const char *joint = word == words ? "" : word[strlen(word) + 1] ? ", " : " or ";
        gpi_text_put(&list, joint, strlen(joint));
        gpi_text_put(&list, word, strlen(word));
    }
    gpi_text_end(&list);
    return gpi_wrong_value(loader, value, wanted);
}

/* Languages with one kind of collection write an empty one either way. */
static bool is_container(const gpi_json *value, uint32_t type)
{
    return value->type == type || (value->type >= GPI_JSON_ARRAY && !value->size);
}

static bool read_container(gp_loader *loader, const gpi_json *value, uint32_t type, void *to)
{
    if (!is_container(value, type))
        return gpi_wrong_value(loader, value, type == GPI_JSON_ARRAY ? "an array" : "an object");
    if (to) *(const gpi_json **)to = value;
    return true;
}

/* Goes on without a faulty member, where that may be. What fails a nested object is never optional.
 */
static bool drop_field(gp_loader *loader, const gpi_json *value, const gpi_field *field)
{
    if (field->need != GPI_IS_OPTIONAL ||
        (field->type == GPI_FIELD_NESTED && is_container(value, GPI_JSON_OBJECT)))
        return false;
    return gpi_drop(&loader->builder, field->type == GPI_FIELD_DOUBLES
                                          ? "what is lacking takes its default"
                                          : "it is ignored");
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the tables nest. */
static bool read_field(gp_loader *loader, const gpi_json *value, const gpi_field *field, void *to)
{
    uint64_t whole = 0;
    switch (field->type) {
    case GPI_FIELD_TEXT: {
        const char *text = gpi_json_string(loader->document, value);
        *(const char **)to = text && *text ? text : NULL;
        return text || gpi_wrong_value(loader, value, "a string");
    }
    case GPI_FIELD_BOOL:
        if (value->type > GPI_JSON_NUMBER) return gpi_wrong_value(loader, value, "true or false");
        *(bool *)to = value->size && gpi_json_number(loader->document, value) != 0;
        return true;
    case GPI_FIELD_U32:
        if (!read_whole(loader, value, UINT32_MAX, &whole)) return false;
        *(uint32_t *)to = (uint32_t)whole;
        return true;
    case GPI_FIELD_U64: return read_whole(loader, value, 0x1p53, to);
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
        if (value && !read_field(loader, value, field, (char *)to + field->offset) &&
            !drop_field(loader, value, field))
            return false;
        if (value) unread--;
        else if (field->need == GPI_IS_REQUIRED)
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
