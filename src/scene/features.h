/* The features of a scene's parts. */
#ifndef GPI_SCENE_FEATURES_H
#define GPI_SCENE_FEATURES_H

#include "model/features.h"
#include "scene/scene.h"

/* One of a part's sets: its primitive's, and then its instance's. NULL past the last. */
const gpi_features *gpi_part_feature_set(const gpi_part *part, int32_t set);

/* The id in one of them. With no `spot`, only an instance has any. */
bool gpi_part_feature(const gpi_part *part, int32_t set, const gpi_spot *spot, uint32_t *id);

#endif
