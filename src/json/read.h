/* A caller's JSON text to a document, with errors for people. */
#ifndef GPI_JSON_READ_H
#define GPI_JSON_READ_H

#include "base/memory.h"
#include "json/document.h"

/* The text is copied, and may start with a byte order mark. The document starts zeroed, and is
 * freed after a failure too. */
gp_status gpi_json_read(gpi_memory *memory, const char *json, size_t size, gpi_document *document,
                        gp_error *error);

/* Leaves it zeroed. */
static inline void gpi_json_free(gpi_document *document)
{
    gpi_free(document->text);
    gpi_free(document->values);
    *document = (gpi_document){0};
}

#endif
