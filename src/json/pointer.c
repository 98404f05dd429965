#include "json/pointer.h"

#include "json/text.h"

#include <stdio.h>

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
    gpi_text out = {pointer, capacity, 0};
    for (const gpi_json *at = document->root; at != value;) {
        uint32_t step = step_toward(document, at, (uint32_t)(value - document->values));
        const gpi_json *child = gpi_json_item(document, at, step);
        char digits[12];
        snprintf(digits, sizeof digits, "%u", step);
        gpi_text_put(&out, "/", 1);
        const char *key = at->type == GPI_JSON_ARRAY ? digits : document->text + child->key;
        for (; *key; key++) {
            if (*key == '~' || *key == '/') gpi_text_put(&out, *key == '~' ? "~0" : "~1", 2);
            else gpi_text_put(&out, key, 1);
        }
        at = child;
    }
    gpi_text_end(&out);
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

const gpi_json *gpi_json_resolve(const gpi_document *document, const gpi_json *value,
                                 const char *pointer)
{
    if (!pointer || (*pointer && *pointer != '/')) return NULL;
    while (value && *pointer++) {
        value = follow(document, value, pointer);
        while (*pointer && *pointer != '/') pointer++;
    }
    return value;
}
