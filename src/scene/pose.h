/* Where things are now: the one pose that picking and drawing share. */
#ifndef GPI_SCENE_POSE_H
#define GPI_SCENE_POSE_H

#include "scene/deform.h"
#include "scene/scene.h"

GPI_INLINE bool gpi_world_is_fresh(const gpi_placement *placement, const gpi_node_state *state)
{
    return state->world_stamp >= placement->world_epochs[state->moves];
}

void gpi_node_refresh(gpi_placement *placement, int32_t node);

/* Works out only this node and its ancestors. The result holds until the next edit. */
GPI_INLINE const gpi_affine *gpi_node_world(gpi_placement *placement, int32_t node)
{
    const gpi_node_state *state = &placement->nodes[node];
    if (!gpi_world_is_fresh(placement, state)) gpi_node_refresh(placement, node);
    return &state->world;
}

/* Relative to its parent, for a node that the caller has not put in world space. True when the
 * clip drives it. */
bool gpi_node_local(const gpi_placement *placement, int32_t node, gpi_affine *local);

/* The morph weights and the skin's origin, for a node that has either. */
gpi_deformation *gpi_node_deformation(gpi_placement *placement, int32_t node);

/* Leaves `posed` NULL, which spares a caller that has the vertices a read of the geometry. */
void gpi_part_locate(gpi_placement *placement, const gpi_part *part, gpi_pose *pose);

static inline void gpi_part_pose(gpi_placement *placement, const gpi_part *part, gpi_pose *pose)
{
    gpi_part_locate(placement, part, pose);
    if (!pose->weights && !pose->joints) pose->posed = pose->geometry->positions;
}

/* Whether a part has a skin or morph targets, whatever their weights are now. */
bool gpi_part_deforms(const gpi_placement *placement, const gpi_part *part);

/* Whether another time of its placement's clip may move it. */
bool gpi_part_follows_time(const gpi_part *part);

/* The matrix of a part that is its node's world matrix and nothing more, or else NULL. */
GPI_INLINE const gpi_affine *gpi_part_plain_matrix(const gpi_part *part)
{
    gpi_placement *placement = part->placement;
    if (part->instance != GP_NONE || placement->nodes[part->node].deformation) return NULL;
    const gpi_attachment *attachment = placement->attachment;
    if (attachment &&
        (attachment->morphed || attachment->skin || gpi_largest(part->geometry->origin) > 0))
        return NULL;
    return gpi_node_world(placement, part->node);
}

/* The caller's matrices for a part that is one of their instances and rigid, or else NULL. They
 * apply after the geometry's origin, and before its node's world matrix. */
static inline const gpi_reader *gpi_part_rigid_instances(const gpi_part *part)
{
    const gpi_attachment *attachment = part->placement->attachment;
    return attachment && !attachment->morphed && !attachment->skin ? attachment->instances : NULL;
}

/* Fills every cache of a placement's pose. */
void gpi_placement_settle_pose(gpi_placement *placement);

#endif
