/* Where each id of a set of vertices is. It is worked out in linear time when first asked for, from
 * any number of threads, and kept until the geometry changes or ends. */
#ifndef GPI_MODEL_FEATURE_INDEX_H
#define GPI_MODEL_FEATURE_INDEX_H

#include "model/features.h"

/* In place of an element, for an id that some element has at only some of its vertices. */
#define GPI_CUTS_ACROSS UINT32_MAX

typedef struct gpi_feature_index {
    size_t count;
    /* Ascending: an id above the first element of each run that has it, or once above that mark. */
    uint64_t keys[];
} gpi_feature_index;

/* For a sound set of a primitive that is in no texture. NULL when out of memory. */
const gpi_feature_index *gpi_feature_index_of(const gp_model *model, const gpi_features *set,
                                              const gpi_geometry *geometry);

/* The first key from `from` on whose id is not below this one. */
size_t gpi_feature_index_seek(const gpi_feature_index *index, size_t from, uint32_t id);

#endif
