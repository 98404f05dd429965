/* A value as one line of strict JSON, with its numbers as they were written. */
#ifndef GPI_JSON_WRITE_H
#define GPI_JSON_WRITE_H

#include "json/document.h"
#include "json/text.h"

void gpi_json_put(gpi_text *out, const gpi_document *document, const gpi_json *value);

/* Bytes that are not UTF-8 become U+FFFD. */
void gpi_json_put_string(gpi_text *out, const char *text, size_t size);

/* Like snprintf. Writes nothing for NULL. */
size_t gpi_json_write(const gpi_document *document, const gpi_json *value, char *text,
                      size_t capacity);

#endif
