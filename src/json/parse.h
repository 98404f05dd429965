/* JSON text to a document. */
#ifndef GPI_JSON_PARSE_H
#define GPI_JSON_PARSE_H

#include "json/document.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The zero bytes that must follow the text, which is read this many at a time. */
enum { GPI_PARSE_PADDING = 16 };

typedef enum gpi_parse_outcome {
    GPI_PARSED,
    GPI_PARSE_INVALID,
    GPI_PARSE_TOO_DEEP,
    GPI_PARSE_TOO_LARGE
} gpi_parse_outcome;

typedef struct gpi_parse_result {
    gpi_parse_outcome outcome;
    const char *fault; /* of invalid text */
    size_t offset;
} gpi_parse_result;

/* Parses the document's text in place, into its `capacity` values, and sets its root. */
gpi_parse_result gpi_json_parse(gpi_document *document, size_t capacity, uint32_t most_depth);

#ifdef __cplusplus
}
#endif

#endif
