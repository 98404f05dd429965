/* The acceleration structure finds the elements of a scene that may touch a ray or a frustum. It
 * never leaves out one that does; deciding is the visitor's job. It watches the scene, and builds
 * BVHs for whatever is queried often. When memory runs short it does without. */
#ifndef GPI_ACCEL_ACCEL_H
#define GPI_ACCEL_ACCEL_H

#include "accel/visitor.h"

gpi_accel *gpi_accel_create(gp_scene *scene, gpi_memory *memory, gp_tier max_tier, gpi_isa isa);
void gpi_accel_destroy(gpi_accel *accel);

/* Catches up with the scene, and lets go of what was removed. Call it before each query. */
gp_status gpi_accel_sync(gpi_accel *accel, gp_error *error);

bool gpi_accel_has_points_or_lines(const gpi_accel *accel);
gpi_work_counts gpi_accel_work(const gpi_accel *accel);

/* A visitor must not start another query on the same structure. */
void gpi_accel_raycast(gpi_accel *accel, const gpi_ray_query *ray, gpi_visitor *visitor);
void gpi_accel_overlap_frustum(gpi_accel *accel, const gpi_frustum *frustum, gpi_visitor *visitor);

#endif
