/* The alpha at a point of an element, sampled as a GPU samples level 0. */
#ifndef GPI_HIT_ALPHA_H
#define GPI_HIT_ALPHA_H

#include "scene/material_state.h"
#include "scene/pose.h"

/* The base colour factor's alpha, times COLOR_0's, times the texture's. */
double gpi_alpha_at(const gp_model *model, const gpi_pose *pose,
                    const gpi_resolved_material *resolved, uint32_t element,
                    const double weights[3]);

#endif
