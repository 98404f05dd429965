/* A parsed JSON document. A container's values lie side by side, so an item is found at once. */
#ifndef GPI_JSON_DOCUMENT_H
#define GPI_JSON_DOCUMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GPI_JSON_NULL,
    GPI_JSON_BOOL,
    GPI_JSON_NUMBER,
    GPI_JSON_STRING,
    GPI_JSON_ARRAY,
    GPI_JSON_OBJECT
};

enum { GPI_JSON_MAX_SIZE = (1 << 29) - 1 };

typedef struct gpi_json {
    uint32_t key;       /* where a member's name is in the text */
    uint32_t at;        /* where a string or number is in the text, or a container's first value */
    uint32_t size : 29; /* bytes of text, values of a container, or 1 for true */
    uint32_t type : 3;
} gpi_json;

/* Strings are unescaped and terminated in place. Numbers stay as written until they are read.
 * Containers' values are stored in the order that the containers end, and the root last. */
typedef struct gpi_document {
    char *text;
    gpi_json *values;
    const gpi_json *root;
} gpi_document;

/* These accept NULL and values of another type, and then give NULL, 0 or NaN. */
const gpi_json *gpi_json_member(const gpi_document *document, const gpi_json *object,
                                const char *name);
const char *gpi_json_string(const gpi_document *document, const gpi_json *value);
double gpi_json_number(const gpi_document *document, const gpi_json *value);

static inline uint32_t gpi_json_count(const gpi_json *container)
{
    return container && container->type >= GPI_JSON_ARRAY ? container->size : 0;
}

static inline const gpi_json *gpi_json_item(const gpi_document *document, const gpi_json *container,
                                            uint32_t index)
{
    return &document->values[container->at + index];
}

#ifdef __cplusplus
}
#endif

#endif
