/* An appearance is a model with one node, one mesh and one empty primitive, whose default material
 * is the caller's. A placement of the caller's geometry has one as its model, so that nodes,
 * targets, overrides and textures work as they do for a file. */
#ifndef GPI_MODEL_APPEARANCE_H
#define GPI_MODEL_APPEARANCE_H

#include "model/model.h"

#include <glpick/geometry.h>

static inline gp_model *gpi_appearance_model(gp_appearance *appearance)
{
    return (gp_model *)appearance;
}

/* Checks a material of the caller's, for a model with so many textures. */
gp_status gpi_check_material(const gp_material *material, uint32_t texture_count, gp_error *error);

#endif
