/* What a caller's geometry has beside its positions and indices. */
#ifndef GPI_GEOMETRY_CALLER_ATTRIBUTES_H
#define GPI_GEOMETRY_CALLER_ATTRIBUTES_H

#include "geometry/geometry.h"

#include <glpick/geometry.h>

typedef struct gpi_caller_attributes gpi_caller_attributes;

/* What the geometry will be after the update. */
typedef struct gpi_attribute_sizes {
    uint32_t vertex_count, element_count;
    uint32_t joint_count; /* the fewest that a placement skins it with */
    bool recounted;       /* the vertex count is new */
} gpi_attribute_sizes;

/* Makes the attributes that follow from `old`, which may be NULL, and shares with it what the
 * streams leave alone. `made` stays NULL when nothing changes. After a failure it must be freed. */
gp_status gpi_attributes_prepare(gpi_memory *memory, const gpi_caller_attributes *old,
                                 const gp_geometry_streams *streams, gpi_attribute_sizes sizes,
                                 bool borrow, gpi_caller_attributes **made, gp_error *error);
void gpi_attributes_apply(gpi_caller_attributes *attributes, gpi_geometry *geometry);
/* Frees all that it does not share with `kept`. Either may be NULL. */
void gpi_attributes_free(gpi_caller_attributes *attributes, const gpi_caller_attributes *kept);

#endif
