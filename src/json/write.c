#include "json/write.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* DEL and the C1 controls are escaped too, so that the text is safe in a terminal. */
void gpi_json_put_string(gpi_text *out, const char *text, size_t size)
{
    gpi_text_put(out, "\"", 1);
    for (size_t i = 0, step = 0; i < size; i += step ? step : 1) {
        char character[5] = {0};
        memcpy(character, text + i, size - i < 4 ? size - i : 4);
        step = gpi_character_size(character);
        uint8_t byte = (uint8_t)character[0], next = (uint8_t)character[1];
        bool c1 = byte == 0xc2 && next < 0xa0;
        if (!step || c1 || byte < 0x20 || byte == 0x7f) {
            char escape[8];
            snprintf(escape, sizeof escape, "\\u%04x", !step ? 0xfffd : c1 ? next : byte);
            gpi_text_put(out, escape, 6);
            continue;
        }
        if (byte == '"' || byte == '\\') gpi_text_put(out, "\\", 1);
        gpi_text_put(out, character, step);
    }
    gpi_text_put(out, "\"", 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited when the text is read. */
void gpi_json_put(gpi_text *out, const gpi_document *document, const gpi_json *value)
{
    if (value->type >= GPI_JSON_ARRAY) {
        bool object = value->type == GPI_JSON_OBJECT;
        gpi_text_put(out, object ? "{" : "[", 1);
        for (uint32_t i = 0; i < value->size; i++) {
            const gpi_json *item = gpi_json_item(document, value, i);
            if (i) gpi_text_put(out, ",", 1);
            if (object) {
                const char *key = document->text + item->key;
                gpi_json_put_string(out, key, strlen(key));
                gpi_text_put(out, ":", 1);
            }
            gpi_json_put(out, document, item);
        }
        gpi_text_put(out, object ? "}" : "]", 1);
    } else if (value->type == GPI_JSON_STRING) {
        gpi_json_put_string(out, document->text + value->at, value->size);
    } else if (value->type == GPI_JSON_BOOL) {
        gpi_text_put(out, value->size ? "true" : "false", value->size ? 4 : 5);
    } else if (isfinite(gpi_json_number(document, value))) {
        gpi_text_put(out, document->text + value->at, value->size);
    } else {
        gpi_text_put(out, "null", 4);
    }
}

size_t gpi_json_write(const gpi_document *document, const gpi_json *value, char *text,
                      size_t capacity)
{
    gpi_text out = {text, capacity, 0};
    if (value) gpi_json_put(&out, document, value);
    return gpi_text_end(&out);
}
