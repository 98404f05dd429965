/* What a scene holds, for the pickers and renderers that watch it.
 *
 * The pose is worked out lazily: an edit only bumps revisions, and the functions of pose.h and
 * look.h fill caches as they are asked. They never allocate or fail. */
#ifndef GPI_SCENE_SCENE_H
#define GPI_SCENE_SCENE_H

#include "base/table.h"
#include "model/model.h"

#include <glpick/override.h>

/* One primitive, with at least one element, of one node or instance. */
typedef struct gpi_part {
    int32_t node, instance; /* instance is GP_NONE without EXT_mesh_gpu_instancing */
    uint32_t geometry;      /* in the model's geometries */
    uint32_t object;        /* counts the placement's nodes with a mesh, or their instances */
    int32_t material;       /* the primitive's own; gpi_resolve_material heeds the variant */
    int32_t mesh;
} gpi_part;

/* What the placements of one model in a scene share. It lives until the last of them is removed. */
typedef struct gpi_shared {
    uint32_t placement_count;
    struct gpi_clips *clips; /* NULL until one is played */
    gpi_table alphas;        /* by image: the planes that only overrides need */
    /* By geometry; accel/topology.h fills them in. */
    struct gpi_connections {
        struct gpi_topology *topology; /* one block */
        uint8_t solid;
    } connections[];
} gpi_shared;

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
    gpi_shared *shared;

    /* The rest is private to src/scene. */
    gpi_node_state *nodes;
    uint64_t world_epochs[2]; /* the oldest stamp that holds, by a node's `moves` */
    int32_t variant;
    uint8_t plays; /* gpi_play values: what the clip drives */
    uint8_t flags;
    bool is_identity;
    gpi_table overrides;
    struct gpi_layer *inherited; /* by node; NULL until a node is overridden */
    bool has_patches;            /* some override names only some fields of a material */
    uint8_t *visibility;         /* by part, see visibility.h; NULL until a view hides something */
    gpi_affine transform;
    gpi_palette *palettes; /* by skin */
    double *deformations;
    struct gpi_animated *animated; /* NULL until a clip drives a material or a light */
    gpi_affine *locals;            /* by node; NULL, like `log`, until a node is edited */
    struct gpi_edit_log *log;
} gpi_placement;

enum { GPI_SCENE_LOG = 256 };

struct gp_scene {
    gpi_memory memory;
    uint64_t revision;
    uint64_t list_revision;     /* at the last add or remove */
    gpi_placement **placements; /* in the order of their ids; NULL where one was removed */
    uint32_t slot_count;
    gp_section section; /* with unit normals */

    /* The rest is private to src/scene. */
    gp_placement *ids; /* by slot */
    gp_placement next_id;
    uint32_t removed_count;
    gpi_table shared; /* by model */
    uint64_t settled_revision;
    gp_placement log[GPI_SCENE_LOG]; /* what each of the last revisions edited */
};

/* Starts a new revision, which edits a placement or GP_NONE. */
static inline uint64_t gpi_scene_revise(gp_scene *scene, gp_placement id)
{
    scene->log[++scene->revision % GPI_SCENE_LOG] = id;
    return scene->revision;
}

/* Calls `edited` for each placement that was added, edited or removed after a revision, perhaps
 * repeatedly. False, with no call, when there were too many to remember. */
bool gpi_scene_edits(const gp_scene *scene, uint64_t since,
                     void (*edited)(void *context, gp_placement id), void *context);

/* NULL when stale. */
gpi_placement *gpi_scene_find(const gp_scene *scene, gp_placement id);

/* The same, with an error that says so. */
gp_status gpi_scene_require(const gp_scene *scene, gp_placement id, gpi_placement **placement,
                            gp_error *error);

/* Checks an index of the model's, such as a "node", against their count. */
gp_status gpi_require_index(int32_t index, uint32_t count, const char *what, gp_error *error);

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
    return (int32_t)(part->geometry - placement->model->first_geometry[part->mesh]);
}

#endif
