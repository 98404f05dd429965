/* The parts that a gp_target names. */
#ifndef GPI_SCENE_TARGET_H
#define GPI_SCENE_TARGET_H

#include "scene/scene.h"

/* The file's material, under the variant. */
int32_t gpi_part_material(const gpi_placement *placement, const gpi_part *part);

/* Checks that a target names something, and finds its placement. */
gp_status gpi_target_require(const gp_scene *scene, const gp_target *target,
                             gpi_placement **placement, gp_error *error);

bool gpi_target_holds(gpi_placement *placement, const gp_target *target, const gpi_part *part);

/* The target that names this part and no other. */
gp_target gpi_part_target(const gpi_part *part);

static inline bool gpi_target_is_one_node(const gp_target *target)
{
    return target->has_node &&
           (target->without_subtree || target->has_instance || target->has_primitive);
}

typedef struct gpi_target_parts {
    gpi_placement *placement;
    const gp_target *target;
    uint32_t next, end;              /* in the placement's parts */
    uint32_t position, position_end; /* the nodes that are still to come, in the model's order */
} gpi_target_parts;

/* Iterates over a checked target's parts. The second gives NULL after the last. */
gpi_target_parts gpi_target_parts_of(gpi_placement *placement, const gp_target *target);
const gpi_part *gpi_target_next(gpi_target_parts *parts);

#endif
