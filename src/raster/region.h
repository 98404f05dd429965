/* Selection by rectangle and lasso. */
#ifndef GPI_RASTER_REGION_H
#define GPI_RASTER_REGION_H

#include <glpick/region.h>

/* As gp_select_lasso, or with two corners as gp_select_rect. The items' elements are the ids in one
 * set that the region covers; `inside` is about whole features. A part with no such set has id 0.
 */
gp_status gpi_select_feature_ids(gp_picker *picker, const gp_camera *camera, const gp_vec2 *points,
                                 size_t count, const gp_region_options *options, int32_t set,
                                 gp_selection *selection, gp_error *error);

#endif
