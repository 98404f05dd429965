/* JSON pointers (RFC 6901). */
#ifndef GPI_JSON_POINTER_H
#define GPI_JSON_POINTER_H

#include "json/document.h"

/* What a pointer names, counting from `value`, or NULL. Both may be NULL. */
const gpi_json *gpi_json_resolve(const gpi_document *document, const gpi_json *value,
                                 const char *pointer);

/* Writes as much of a value's JSON pointer as fits. */
void gpi_json_locate(const gpi_document *document, const gpi_json *value, char *pointer,
                     size_t capacity);

/* Reads the digits at `*text` and steps past them. False for none, or for a leading zero. */
bool gpi_parse_index(const char **text, uint32_t *index);

#endif
