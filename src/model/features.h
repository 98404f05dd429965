/* The ids that an author gave to instances and to parts of a primitive. */
#ifndef GPI_MODEL_FEATURES_H
#define GPI_MODEL_FEATURES_H

#include "model/model.h"

/* A place on an element. `morph_weights` may be NULL. */
typedef struct gpi_spot {
    const gpi_geometry *geometry;
    const double *morph_weights;
    uint32_t element;
    const double *weights;
} gpi_spot;

/* An element as a whole has the id at its centre, which for an attribute is its first vertex's. */
#define GPI_CENTER ((const double[3]){1.0 / 3, 1.0 / 3, 1.0 / 3})

/* The sets of a node's instances, which are numbered on from those of each of its primitives. */
static inline gpi_feature_sets gpi_instance_features(const gp_model *model, int32_t node)
{
    return model->instance_features ? model->instance_features[node] : (gpi_feature_sets){0};
}

/* Each is false where there is no id. */
bool gpi_feature_at(const gp_model *model, const gpi_features *set, const gpi_spot *spot,
                    uint32_t *id);
bool gpi_instance_feature(const gpi_features *set, int32_t instance, uint32_t *id);

/* What a texture holds, the null id too. Texels count along the rows. */
uint32_t gpi_texel_feature(const gpi_features *set, size_t texel);

/* The same at a spot. */
uint32_t gpi_texture_feature(const gp_model *model, const gpi_features *set, const gpi_spot *spot);

#endif
