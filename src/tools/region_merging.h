/* Triangles join into regions across the borders where the curvature jumps least. A border is
 * judged by its mean over its whole length, so that one doubtful edge cannot join two faces. */
#ifndef GPI_TOOLS_REGION_MERGING_H
#define GPI_TOOLS_REGION_MERGING_H

#include "tools/facets.h"

typedef struct gpi_merger {
    uint32_t *roots;            /* by triangle, for gpi_find_root */
    struct gpi_region *regions; /* by root */
    struct gpi_border *borders;
    uint32_t border_count;
    float limit;
    bool is_exact; /* the jumps are from the file's normals */
    bool is_tidying;
} gpi_merger;

/* Start it zeroed but for `is_exact`. False when out of memory. Free it either way. */
bool gpi_merger_start(gpi_merger *work, const gpi_facets *facets, const float *jumps);

void gpi_merge_across(gpi_merger *work, const gpi_soft_edge *edge);

/* Never across the border of a plane. */
void gpi_merge_below(gpi_merger *work, float limit);

/* The last step: joins what rough triangles have set apart. */
void gpi_merge_strays(gpi_merger *work);

void gpi_merger_free(gpi_merger *work);

#endif
