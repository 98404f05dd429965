/* From a hit to its features, and from features to what they are made of. */
#ifndef GPI_TOOLS_FEATURE_H
#define GPI_TOOLS_FEATURE_H

#include <glpick/feature.h>

/* False where the hit has no id in the set. */
bool gpi_hit_feature(const gp_scene *scene, const gp_hit *hit, int32_t set, gp_feature *feature);

/* All of the features whose ids are listed part by part, in place of elements. A part that has no
 * such set stands for itself. */
gp_status gpi_grow_to_features(const gp_scene *scene, const gp_highlight *items, size_t count,
                               int32_t set, gp_highlights *found, gp_error *error);

#endif
