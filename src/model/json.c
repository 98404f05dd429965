#include "model/model.h"

#include <stdio.h>

/* Of two members with one name the last counts, as in JavaScript. */
const gpi_json *gpi_json_member(const gpi_document *document, const gpi_json *object,
                                const char *name)
{
    if (!object || object->type != GPI_JSON_OBJECT) return NULL;
    for (uint32_t i = object->size; i-- > 0;) {
        const gpi_json *member = gpi_json_item(document, object, i);
        const char *key = document->text + member->key;
        if (key[0] == name[0] && strcmp(key, name) == 0)
            return member->type == GPI_JSON_NULL ? NULL : member;
    }
    return NULL;
}

const char *gpi_json_string(const gpi_document *document, const gpi_json *value)
{
    return value && value->type == GPI_JSON_STRING ? document->text + value->at : NULL;
}

/* Most numbers are 15 digits or fewer over a power of ten. Both are exact in a double, so their
 * quotient is correctly rounded (Clinger 1990). */
double gpi_json_number(const gpi_document *document, const gpi_json *value)
{
    if (!value || value->type != GPI_JSON_NUMBER) return NAN;
    const char *text = document->text + value->at;
    bool negative = *text == '-';
    uint32_t size = value->size, i = negative;
    if (size - i > 15) return gpi_parse_double(text, size);
    int64_t digits = 0, unit = 0;
    for (; i < size; i++) {
        if (text[i] >= '0' && text[i] <= '9') {
            digits = 10 * digits + (text[i] - '0');
            unit *= 10;
        } else if (text[i] == '.') {
            unit = 1;
        } else {
            return gpi_parse_double(text, size);
        }
    }
    double magnitude = unit ? (double)digits / (double)unit : (double)digits;
    return negative ? -magnitude : magnitude;
}

bool gpi_parse_index(const char **text, uint32_t *index)
{
    const char *start = *text, *end = start;
    uint32_t value = 0;
    for (; *end >= '0' && *end <= '9' && end - start < 9; end++)
        value = 10 * value + (uint32_t)(*end - '0');
    *text = end;
    *index = value;
    return end > start && (*start != '0' || end == start + 1);
}

size_t gpi_character_size(const char *text)
{
    const uint8_t *at = (const uint8_t *)text;
    if (*at < 0x80) return 1;
    size_t length = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;
    uint32_t code = *at & 0xffU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    uint32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
    return *at >= 0xc0 && code >= least && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length
                                                                                          : 0;
}

/* Counts all that is put, and keeps what fits. */
typedef struct writer {
    char *text;
    size_t capacity, length;
} writer;

static void put(writer *out, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++, out->length++)
        if (out->length + 1 < out->capacity) out->text[out->length] = text[i];
}

static size_t terminate(const writer *out)
{
    if (out->capacity)
        out->text[out->length < out->capacity ? out->length : out->capacity - 1] = '\0';
    return out->length;
}

/* Which of a container's values is the one at `index` of the document, or holds it. */
static uint32_t step_toward(const gpi_document *document, const gpi_json *container, uint32_t index)
{
    if (index >= container->at) return index - container->at;
    for (uint32_t i = 0;; i++) {
        const gpi_json *child = gpi_json_item(document, container, i);
        if (gpi_json_count(child) && index < child->at + child->size) return i;
    }
}

void gpi_json_locate(const gpi_document *document, const gpi_json *value, char *pointer,
                     size_t capacity)
{
    writer out = {pointer, capacity, 0};
    for (const gpi_json *at = document->root; at != value;) {
        uint32_t step = step_toward(document, at, (uint32_t)(value - document->values));
        const gpi_json *child = gpi_json_item(document, at, step);
        char digits[12];
        snprintf(digits, sizeof digits, "%u", step);
        put(&out, "/", 1);
        const char *key = at->type == GPI_JSON_ARRAY ? digits : document->text + child->key;
        for (; *key; key++) {
            if (*key == '~' || *key == '/') put(&out, *key == '~' ? "~0" : "~1", 2);
            else put(&out, key, 1);
        }
        at = child;
    }
    terminate(&out);
}

/* Whether a pointer's next token spells this name. */
static bool token_is(const char *token, const char *name)
{
    for (; *token && *token != '/'; token++, name++) {
        char wanted = *token;
        if (wanted == '~') {
            if (*++token != '0' && *token != '1') return false;
            wanted = *token == '0' ? '~' : '/';
        }
        if (*name != wanted) return false;
    }
    return !*name;
}

static const gpi_json *follow(const gpi_document *document, const gpi_json *from, const char *token)
{
    uint32_t index = 0;
    if (from->type == GPI_JSON_ARRAY) {
        bool valid = gpi_parse_index(&token, &index) && (!*token || *token == '/');
        return valid && index < from->size ? gpi_json_item(document, from, index) : NULL;
    }
    for (index = gpi_json_count(from); index-- > 0;) {
        const gpi_json *member = gpi_json_item(document, from, index);
        if (token_is(token, document->text + member->key)) return member;
    }
    return NULL;
}

static const gpi_json *resolve(const gpi_document *document, const char *pointer)
{
    if (!pointer || (*pointer && *pointer != '/')) return NULL;
    const gpi_json *value = document->root;
    while (value && *pointer++) {
        value = follow(document, value, pointer);
        while (*pointer && *pointer != '/') pointer++;
    }
    return value;
}

/* DEL and the C1 controls are escaped too, so that the text is safe in a terminal. */
static void write_string(writer *out, const char *text, size_t size)
{
    put(out, "\"", 1);
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)text[i];
        bool c1 = byte == 0xc2 && (uint8_t)text[i + 1] < 0xa0;
        if (c1 || byte < 0x20 || byte == 0x7f) {
            char escape[8];
            snprintf(escape, sizeof escape, "\\u%04x", c1 ? (uint8_t)text[++i] : byte);
            put(out, escape, 6);
            continue;
        }
        if (byte == '"' || byte == '\\') put(out, "\\", 1);
        put(out, text + i, 1);
    }
    put(out, "\"", 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited when the text is read. */
static void write_value(writer *out, const gpi_document *document, const gpi_json *value)
{
    if (value->type >= GPI_JSON_ARRAY) {
        bool object = value->type == GPI_JSON_OBJECT;
        put(out, object ? "{" : "[", 1);
        for (uint32_t i = 0; i < value->size; i++) {
            const gpi_json *item = gpi_json_item(document, value, i);
            if (i) put(out, ",", 1);
            if (object) {
                const char *key = document->text + item->key;
                write_string(out, key, strlen(key));
                put(out, ":", 1);
            }
            write_value(out, document, item);
        }
        put(out, object ? "}" : "]", 1);
    } else if (value->type == GPI_JSON_STRING) {
        write_string(out, document->text + value->at, value->size);
    } else if (value->type == GPI_JSON_BOOL) {
        put(out, value->size ? "true" : "false", value->size ? 4 : 5);
    } else if (isfinite(gpi_json_number(document, value))) {
        put(out, document->text + value->at, value->size);
    } else {
        put(out, "null", 4);
    }
}

size_t gp_model_json(const gp_model *model, const char *pointer, char *text, size_t capacity)
{
    writer out = {text, capacity, 0};
    const gpi_json *value = resolve(&model->document, pointer);
    if (value) write_value(&out, &model->document, value);
    return terminate(&out);
}

const char *gp_model_json_string(const gp_model *model, const char *pointer)
{
    return gpi_json_string(&model->document, resolve(&model->document, pointer));
}

bool gp_model_json_number(const gp_model *model, const char *pointer, double *number)
{
    const gpi_json *value = resolve(&model->document, pointer);
    if (!value || value->type != GPI_JSON_NUMBER) return false;
    *number = gpi_json_number(&model->document, value);
    return true;
}
