/* What a catalog holds. Each key, and each value of a key, is kept once, as a term. */
#ifndef GPI_TOOLS_CATALOG_H
#define GPI_TOOLS_CATALOG_H

#include "base/memory.h"

#include <glpick/catalog.h>

#define GPI_MATERIAL_KEY "glTF material"
#define GPI_IS_KEY UINT32_MAX

typedef struct gpi_term {
    uint32_t key;  /* the term that this is a value of, or GPI_IS_KEY */
    uint32_t text; /* where it is in the catalog's */
    uint32_t mark; /* scratch, for one call */
    uint32_t hash;
} gpi_term;

typedef struct gpi_holder {
    gp_holder base;
    uint32_t first, end; /* its facts */
    bool is_drawn;       /* not a node without a mesh */
} gpi_holder;

/* A term that is being put in order. */
typedef struct gpi_ranked {
    const char *text;
    double number; /* NaN for text */
    uint32_t term;
} gpi_ranked;

struct gp_catalog {
    gpi_memory memory;
    const gp_scene *scene;
    char *text;
    gpi_term *terms;
    gpi_holder *holders;
    uint32_t *facts; /* terms that are values */
    uint32_t text_size, term_count, holder_count, fact_count, key_count;
    const char **keys;

    /* For grouping, which so cannot fail. */
    gpi_ranked *ranked;
    uint32_t *members;
};

#endif
