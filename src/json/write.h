/* A value as one line of strict JSON, with its numbers as they were written. */
#ifndef GPI_JSON_WRITE_H
#define GPI_JSON_WRITE_H

#include "json/document.h"

/* Like snprintf. Writes nothing for NULL. */
size_t gpi_json_write(const gpi_document *document, const gpi_json *value, char *text,
                      size_t capacity);

#endif
