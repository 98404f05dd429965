/* An object as pairs of a key and a value, both as text for people. */
#ifndef GPI_JSON_FLATTEN_H
#define GPI_JSON_FLATTEN_H

#include "base/memory.h"
#include "json/document.h"

typedef struct gpi_flattener {
    gpi_memory *memory;
    bool (*visit)(void *user, const char *key, const char *value); /* false when out of memory */
    void *user;
    uint64_t spent; /* against the limit; long keys repeat, so the input's size is no bound */
    char *text;     /* scratch, for the caller to free */
} gpi_flattener;

/* Counts bytes of work, and fails past the limit. */
gp_status gpi_flatten_spend(gpi_flattener *work, uint64_t bytes, gp_error *error);

/* Members of members get keys such as "Pset_WallCommon.FireRating". A string is its text, a number
 * has its shortest form, an array is JSON, and null is left out. What is no object has no pairs. */
gp_status gpi_json_flatten(gpi_flattener *work, const gpi_document *document,
                           const gpi_json *object, gp_error *error);

#endif
