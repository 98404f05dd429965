/* What a scene holds, for the pickers and renderers that watch it.
 *
 * The pose is worked out lazily: an edit only bumps revisions and writes to the log, and the
 * functions of pose.h and material_state.h fill caches as they are asked. They never allocate or
 * fail. */
#ifndef GPI_SCENE_SCENE_H
#define GPI_SCENE_SCENE_H

#include "base/table.h"
#include "geometry/caller_geometry.h"
#include "geometry/reader.h"
#include "geometry/solid.h"
#include "model/appearance.h"
#include "scene/change_log.h"

#include <glpick/override.h>

typedef struct gpi_placement gpi_placement;

/* One primitive, with at least one element, of one node or instance: a slot of the scene's table.
 * Its matrix and its material are worked out when they are asked for. */
typedef struct gpi_part {
    gpi_placement *placement; /* NULL in a free slot */
    const gpi_geometry *geometry;
    int32_t node, instance; /* instance is GP_NONE where there are none */
    int32_t mesh, primitive;
    int32_t material; /* the primitive's own; gpi_resolve_material heeds the variant */
    uint32_t object;  /* counts the placement's nodes with a mesh, or their instances */
} gpi_part;

/* What the placements of one model in a scene share. It lives until the last of them is removed. */
typedef struct gpi_model_state {
    uint32_t placement_count;
    struct gpi_clips *clips; /* NULL until one is played */
    gpi_table alphas;        /* by image: the planes that only overrides need */
} gpi_model_state;

/* Where a node's transform comes from. */
typedef enum gpi_source {
    GPI_FROM_MODEL,       /* the file, under the clip */
    GPI_FROM_WORLD,       /* the caller, who put it in `world` */
    GPI_FROM_FRESH_LOCAL, /* the caller; it waits in `world` until a parent has to be applied */
    GPI_FROM_LOCAL        /* the caller; it is in the placement's `locals` */
} gpi_source;

/* A node of one placement, in two cache lines. Only src/scene reads it. A stamp is the revision at
 * which a cache was filled. */
typedef struct gpi_node_state {
    gpi_affine world;
    uint64_t world_stamp, look_stamp;
    int32_t parent;
    int32_t below;        /* leads back down after a climb to the last fresh ancestor */
    uint32_t deformation; /* 0, or where its gpi_deformation is in `deformations` */
    uint8_t source;       /* a gpi_source */
    bool moves : 1, is_identity : 1, has_children : 1, placed : 1, weights_given : 1;
    uint8_t flags;                            /* with its ancestors' */
    uint8_t flags_given : 3, flag_values : 3; /* which flags the caller has set, and to what */
} gpi_node_state;

/* For a node with a skin or morph targets. */
typedef struct gpi_deformation {
    uint64_t stamp;
    gp_vec3 origin;
    bool morphed;
    double weights[];
} gpi_deformation;

typedef struct gpi_palette {
    uint64_t stamp;
    gpi_affine *joints;
} gpi_palette;

/* The caller's joint matrices, and the palette that is worked out from them. */
typedef struct gpi_caller_skin {
    gpi_reader matrices;
    uint64_t stamp;
    gp_vec3 origin;
    gpi_affine palette[];
} gpi_caller_skin;

/* What a placement of the caller's geometry has beyond a model's. Its morph weights are the
 * placement's `deformations`. */
typedef struct gpi_attachment {
    gpi_geometry_watcher watcher;
    gp_scene *scene;
    gpi_placement *placement;
    gp_geometry *geometry;
    gpi_reader *instances; /* one for each of the placement's objects, or NULL */
    gpi_caller_skin *skin; /* or NULL */
    uint8_t sides;         /* a gp_sides */
    bool morphed;          /* some weight is not zero */
} gpi_attachment;

struct gpi_placement {
    gp_placement id;
    uint32_t layers;
    uint64_t user_id;
    gp_model *model; /* for the caller's geometry, its appearance: see model/appearance.h */
    gpi_attachment *attachment; /* the caller's geometry, or NULL */

    /* Its run of the scene's table, in the order that breaks ties: node, instance, primitive. */
    gpi_part *parts;
    uint32_t first_slot, slot_count;
    uint32_t part_count, object_count;
    uint32_t *first_part; /* by node, and one more for the end */

    /* Each holds the scene's revision at the last edit of its kind. */
    uint64_t parts_revision; /* its parts came or went */
    uint64_t pose_revision;  /* anything that may move a vertex */
    uint64_t moved_revision; /* the same, other than by another time of the same clip */
    uint64_t look_revision;  /* flags, overrides, the variant, or a time that animates any look */

    double time;
    int32_t animation;
    int32_t variant;

    /* The rest is private to src/scene. */
    const gp_scene *scene;
    gpi_model_state *shared;
    gpi_node_state *nodes;
    uint64_t world_epochs[2];            /* the oldest stamp that holds, by a node's `moves` */
    uint32_t first_skinned, skinned_end; /* parts outside this range have no skin */
    uint8_t plays;                       /* gpi_play values: what the clip drives */
    uint8_t flags;
    bool is_identity, has_points_or_lines;
    gpi_table overrides;
    struct gpi_layer *inherited; /* by node; NULL until a node is overridden */
    bool has_patches;            /* some override names only some fields of a material */
    uint8_t *visibility;         /* by part, see visibility.h; NULL until a view hides something */
    gpi_table divisions;         /* by part */
    gpi_table paints;            /* by part, see paint.h */
    gpi_table cap_gaps;          /* by part, see solids.h */
    struct gpi_node_properties *properties; /* or NULL */
    gpi_affine transform;
    gpi_palette *palettes; /* by skin */
    double *deformations;
    struct gpi_animated *animated; /* NULL until a clip drives a material or a light */
    gpi_affine *locals;            /* by node; NULL until a node is edited */
};

enum { GPI_MAX_PARTS = 1 << 29, GPI_RUN_CLASSES = 4 * 30 };

struct gp_scene {
    gpi_memory memory;
    uint64_t revision;
    uint64_t list_revision; /* at the last add or remove, or change of an appearance */

    gpi_part *parts; /* by slot; pointers into it hold until the next edit */
    uint32_t part_end;
    uint32_t point_or_line_placements, piled_placements;

    gpi_placement **placements; /* in the order of their ids; NULL where one was removed */
    uint32_t slot_count;
    gp_section section; /* with unit normals */

    /* The rest is private to src/scene. */
    bool double_sided;
    gp_placement *ids; /* in step with `placements` */
    gp_placement next_id;
    uint32_t removed_count;
    gpi_table shared; /* by model */
    gp_model *plain_appearance;
    uint64_t settled_revision;
    /* By size: one past the first slot of a free run, whose `object` leads on in the same way. */
    uint32_t free_runs[GPI_RUN_CLASSES];
    gpi_change_log log;
};

/* Starts a new revision. */
static inline uint64_t gpi_scene_revise(gp_scene *scene)
{
    return ++scene->revision;
}

/* Logs a change to all of a placement's parts, in the current revision. */
static inline void gpi_log_placement(gp_scene *scene, const gpi_placement *placement,
                                     gpi_change_kind kind)
{
    gpi_log_change(&scene->log, scene->revision, kind, placement->first_slot,
                   placement->first_slot + placement->part_count);
}

/* Starts a revision in which a placement looks different. */
static inline void gpi_placement_restyle(gp_scene *scene, gpi_placement *placement)
{
    placement->look_revision = gpi_scene_revise(scene);
    gpi_log_placement(scene, placement, GPI_CHANGE_RESTYLED);
}

/* Starts a revision in which any of a placement's parts may have moved. */
static inline void gpi_placement_repose(gp_scene *scene, gpi_placement *placement)
{
    placement->pose_revision = placement->moved_revision = gpi_scene_revise(scene);
    placement->world_epochs[0] = placement->world_epochs[1] = placement->pose_revision;
    gpi_log_placement(scene, placement, GPI_CHANGE_MOVED);
}

/* Where the list holds a placement, or did. NULL when it has no such place. */
gpi_placement **gpi_scene_entry(const gp_scene *scene, gp_placement id);

/* NULL when stale. */
gpi_placement *gpi_scene_find(const gp_scene *scene, gp_placement id);

/* The same, with an error that says so. */
gp_status gpi_scene_require(const gp_scene *scene, gp_placement id, gpi_placement **placement,
                            gp_error *error);

/* The same, and checks that `node` is one of its model's or GP_NONE. */
gp_status gpi_require_node(const gp_scene *scene, gp_placement id, int32_t node,
                           gpi_placement **placement, gp_error *error);

/* For what rasterizes a whole view. It refuses a model's pile of copies, until the caller has moved
 * its nodes. */
gp_status gpi_scene_check_piles(const gp_scene *scene, gp_error *error);

/* Checks an index of the model's, such as a "node", against their count. */
gp_status gpi_require_index(int32_t index, uint32_t count, const char *what, gp_error *error);

/* Finds a part by the indices that a caller has. */
gp_status gpi_placement_find_part(const gpi_placement *placement, int32_t node, int32_t instance,
                                  int32_t primitive, const gpi_part **part, gp_error *error);

/* 0 for a node that is not instanced, or that has no instances just now. */
uint32_t gpi_instance_count(const gpi_placement *placement, int32_t node);

static inline uint32_t gpi_node_weight_count(const gp_model *model, const gp_node *node)
{
    return node->mesh == GP_NONE ? 0 : model->meshes[node->mesh].weight_count;
}

/* How many objects a placed node is: see gp_scene_objects. */
static inline uint32_t gpi_node_object_count(const gp_node *node)
{
    if (node->mesh == GP_NONE) return 0;
    return node->instance_count ? node->instance_count : 1;
}

/* The geometries of all the primitives of a part's mesh, its own among them. */
static inline gpi_mesh_geometries gpi_part_mesh(const gpi_part *part)
{
    return (gpi_mesh_geometries){part->geometry - part->primitive,
                                 part->placement->model->meshes[part->mesh].primitive_count};
}

/* The model that holds a texture, for a material of `own`. */
static inline const gp_model *gpi_texture_owner(const gp_model *own, const gp_texture_use *use)
{
    return use->appearance ? gpi_appearance_model(use->appearance) : own;
}

#endif
