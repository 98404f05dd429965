/* What a scene holds, for the pickers and renderers that watch it.
 *
 * The pose is worked out lazily: an edit only bumps revisions, and the functions of pose.h and
 * look.h fill caches as they are asked. They never allocate or fail. */
#ifndef GPI_SCENE_SCENE_H
#define GPI_SCENE_SCENE_H

#include "model/model.h"

#include <glpick/override.h>

/* One primitive, with at least one element, of one node or instance. */
typedef struct gpi_part {
    int32_t node, instance; /* instance is GP_NONE without EXT_mesh_gpu_instancing */
    uint32_t geometry;      /* in the model's geometries */
    uint32_t object;        /* counts the placement's nodes with a mesh, or their instances */
} gpi_part;

typedef struct gpi_placement {
    gp_placement id;
    gp_model *model;
    gpi_part *parts; /* in the order that breaks ties: node, instance, primitive */
    uint32_t part_count, object_count;
    uint32_t *first_part; /* by node, and one more for the end */
    bool has_points_or_lines;

    /* Each holds the scene's revision at the last edit of its kind. */
    uint64_t pose_revision; /* anything that may move a vertex: the three below */
    uint64_t clip_revision; /* another clip, the placement's own transform, or many nodes at once */
    uint64_t time_revision; /* another time in the same clip */
    uint64_t node_revision; /* a single node's transform or weights: see gpi_placement_edits */
    uint64_t look_revision; /* flags, overrides, the variant, or a time that animates any look */

    int32_t animation;
    double time;
} gpi_placement;

struct gp_scene {
    gpi_memory memory;
    uint64_t revision;
    uint64_t list_revision;     /* at the last add or remove */
    gpi_placement **placements; /* in the order of their ids; NULL where one was removed */
    uint32_t slot_count;
    gp_section section; /* with unit normals */
};

/* NULL when stale. */
gpi_placement *gpi_scene_find(const gp_scene *scene, gp_placement id);

/* The same, with an error that says so. */
gp_status gpi_scene_require(const gp_scene *scene, gp_placement id, gpi_placement **placement,
                            gp_error *error);

/* Finds a part by the indices that a caller has. */
gp_status gpi_placement_find_part(const gpi_placement *placement, int32_t node, int32_t instance,
                                  int32_t primitive, const gpi_part **part, gp_error *error);

/* Calls `edited` for each node whose transform or weights were set or reset after a revision.
 * False, with no call, when there were too many to remember. */
bool gpi_placement_edits(const gpi_placement *placement, uint64_t since,
                         void (*edited)(void *context, int32_t node), void *context);

/* Fills every lazy cache, so that until the next edit pose.h and look.h only read. */
void gpi_scene_settle(gp_scene *scene);

static inline const gpi_geometry *gpi_part_geometry(const gpi_placement *placement,
                                                    const gpi_part *part)
{
    return &placement->model->geometries[part->geometry];
}

static inline int32_t gpi_part_primitive(const gpi_placement *placement, const gpi_part *part)
{
    const gp_model *model = placement->model;
    return (int32_t)(part->geometry - model->first_geometry[model->nodes[part->node].mesh]);
}

#endif
