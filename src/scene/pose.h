/* Where things are now: the one pose that picking and drawing share. */
#ifndef GPI_SCENE_POSE_H
#define GPI_SCENE_POSE_H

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

/* How a part's vertices reach the world: morph, skin, round to floats, then `to_world`. Rounding
 * gives a vertex one value whether or not it was cached. The pointers hold until the next edit. */
typedef struct gpi_pose {
    const gpi_geometry *geometry;
    /* The node's world matrix times the instance's. When skinned, it moves by `origin` first, and
     * the node's transform takes no part. */
    gpi_affine to_world;
    const double *weights;    /* by morph target; NULL when all are zero */
    const gpi_affine *joints; /* bind space to world; NULL when not skinned */
    gp_vec3 origin;           /* skinned vertices are measured from here: a point on the mesh */
    bool mirrored;            /* the sides are swapped */
    /* Where not NULL, these are the posed vertices: the geometry's own, or a watcher's cache. */
    gpi_stream posed;
} gpi_pose;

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

/* Morphs and skins a vertex in double, and rounds it. */
void gpi_pose_deform(const gpi_pose *pose, uint32_t vertex, float position[3]);

/* A vertex, before `to_world`. */
GPI_INLINE gp_vec3 gpi_pose_vertex(const gpi_pose *pose, uint32_t vertex)
{
    if (pose->posed.data) return gpi_stream_vec3(pose->posed, vertex);
    float position[3];
    gpi_pose_deform(pose, vertex, position);
    return (gp_vec3){position[0], position[1], position[2]};
}

/* A vertex's NORMAL in world space, with unit length; zero when it has none. */
gp_vec3 gpi_pose_normal(const gpi_pose *pose, uint32_t vertex);

/* A box that holds the posed vertices, before `to_world`, without visiting them. */
gp_box gpi_pose_bounds(const gpi_pose *pose);

#endif
