#include "json/write.h"

#include "json/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* DEL and the C1 controls are escaped too, so that the text is safe in a terminal. */
static void write_string(gpi_text *out, const char *text, size_t size)
{
    gpi_text_put(out, "\"", 1);
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)text[i];
        bool c1 = byte == 0xc2 && (uint8_t)text[i + 1] < 0xa0;
        if (c1 || byte < 0x20 || byte == 0x7f) {
            char escape[8];
            snprintf(escape, sizeof escape, "\\u%04x", c1 ? (uint8_t)text[++i] : byte);
            gpi_text_put(out, escape, 6);
            continue;
        }
        if (byte == '"' || byte == '\\') gpi_text_put(out, "\\", 1);
        gpi_text_put(out, text + i, 1);
    }
    gpi_text_put(out, "\"", 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited when the text is read. */
static void write_value(gpi_text *out, const gpi_document *document, const gpi_json *value)
{
    if (value->type >= GPI_JSON_ARRAY) {
        bool object = value->type == GPI_JSON_OBJECT;
        gpi_text_put(out, object ? "{" : "[", 1);
        for (uint32_t i = 0; i < value->size; i++) {
            const gpi_json *item = gpi_json_item(document, value, i);
            if (i) gpi_text_put(out, ",", 1);
            if (object) {
                const char *key = document->text + item->key;
                write_string(out, key, strlen(key));
                gpi_text_put(out, ":", 1);
            }
            write_value(out, document, item);
        }
        gpi_text_put(out, object ? "}" : "]", 1);
    } else if (value->type == GPI_JSON_STRING) {
        write_string(out, document->text + value->at, value->size);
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
    if (value) write_value(&out, document, value);
    return gpi_text_end(&out);
}
