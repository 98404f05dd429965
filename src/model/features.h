/* The ids that an author gave to instances and to parts of a primitive. */
#ifndef GPI_MODEL_FEATURES_H
#define GPI_MODEL_FEATURES_H

#include "model/model.h"

/* A place on an element. `morph_weights` may be NULL. With NULL `weights` it is all of the element,
 * which has an id only where its vertices agree. */
typedef struct gpi_spot {
    const gpi_geometry *geometry;
    const double *morph_weights;
    uint32_t element;
    const double *weights;
} gpi_spot;

/* Among vertices that differ, an element's centre has the id of its first. */
#define GPI_CENTER ((const double[3]){1.0 / 3, 1.0 / 3, 1.0 / 3})

/* Added to texture coordinates, so that rounding does not speckle a surface that lies along the
 * border of two texels. */
#define GPI_UV_NUDGE 0x1p-17

static inline uint32_t gpi_nearest_corner(const double weights[3])
{
    return weights[0] >= gpi_max(weights[1], weights[2]) ? 0 : weights[1] >= weights[2] ? 1 : 2;
}

/* The sets of a node's instances, which are numbered on from those of each of its primitives. */
static inline gpi_feature_sets gpi_instance_features(const gp_model *model, int32_t node)
{
    return model->instance_features ? model->instance_features[node] : (gpi_feature_sets){0};
}

/* Each is false where there is no id. */
bool gpi_feature_at(const gp_model *model, const gpi_features *set, const gpi_spot *spot,
                    uint32_t *id);
bool gpi_instance_feature(const gpi_features *set, int32_t instance, uint32_t *id);

/* The rest give what is stored: the null id too, and -1 for a number that can be no id. */
static inline bool gpi_is_feature(const gpi_features *set, int64_t stored)
{
    return stored >= 0 && (uint64_t)stored != set->null_id;
}

/* That of the nearest texel, or of the nearest vertex. */
int64_t gpi_stored_id_at(const gp_model *model, const gpi_features *set, const gpi_spot *spot);

/* Texels count along the rows. */
uint32_t gpi_texel_feature(const gpi_features *set, size_t texel);

/* For a set that is in no texture: the id of each of an element's vertices. */
void gpi_corner_ids(const gp_model *model, const gpi_features *set, const gpi_geometry *geometry,
                    uint32_t element, int64_t ids[3]);

#endif
