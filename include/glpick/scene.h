/* A scene: placed models, each with its own pose. An edit takes effect at the next query or frame,
 * with no update call, and costs nothing proportional to the scene. */
#ifndef GLPICK_SCENE_H
#define GLPICK_SCENE_H

#include "camera.h"
#include "model.h"

typedef struct gp_scene gp_scene;

/* Placements are numbered from 0 as they are added. A number is never used again, so one that was
 * removed is known to be stale. */
typedef int32_t gp_placement;

typedef struct gp_scene_options {
    gp_allocator allocator; /* also for the pickers and renderers that watch the scene */
    uint64_t reserved[8];
} gp_scene_options;

typedef struct gp_placement_options {
    bool has_scene; /* else the default scene, or every root node of a file with no scenes */
    int32_t scene;
    const gp_mat4 *transform; /* model to world; NULL means the identity */
    uint64_t reserved[8];
} gp_placement_options;

/* A scene must outlive the pickers and renderers that watch it. */
GP_API gp_scene *gp_scene_create(const gp_scene_options *options, gp_error *error);
GP_API void gp_scene_destroy(gp_scene *scene);

/* Grows with every edit. While it stands still, so do the picture and every answer. */
GP_API uint64_t gp_scene_revision(const gp_scene *scene);

/* Places a model in its rest pose, and retains it. `placement` may be NULL. */
GP_API gp_status gp_scene_add(gp_scene *scene, gp_model *model, const gp_placement_options *options,
                              gp_placement *placement, gp_error *error);
GP_API gp_status gp_scene_remove(gp_scene *scene, gp_placement placement, gp_error *error);

GP_API size_t gp_scene_placements(const gp_scene *scene, gp_placement *placements, size_t capacity);

/* NULL for a stale placement. */
GP_API gp_model *gp_scene_model(const gp_scene *scene, gp_placement placement);

/* Whether a node belongs to the file's scene that was placed. */
GP_API bool gp_scene_has_node(const gp_scene *scene, gp_placement placement, int32_t node);

/* A number of the caller's, which hits on the placement carry. It starts at 0. */
GP_API gp_status gp_scene_set_user_id(gp_scene *scene, gp_placement placement, uint64_t id,
                                      gp_error *error);
GP_API uint64_t gp_scene_get_user_id(const gp_scene *scene, gp_placement placement);
/* A bit for each layer that the placement is in, for queries to be limited to. It starts at 1. */
GP_API gp_status gp_scene_set_layers(gp_scene *scene, gp_placement placement, uint32_t layers,
                                     gp_error *error);
GP_API uint32_t gp_scene_get_layers(const gp_scene *scene, gp_placement placement);

typedef struct gp_object {
    gp_placement placement;
    int32_t node, instance;
    uint32_t reserved[1];
} gp_object;

/* Every node with a mesh, or each of its instances, seen or not. The numbering changes only when a
 * placement is removed, or gets another number of instances. */
GP_API size_t gp_scene_objects(const gp_scene *scene, gp_object *objects, size_t capacity);

/* Poses a placement by one of its clips; GP_NONE means the rest pose. Time is clamped to the keys.
 * What the caller has set on a node stays in force over the clip until it is reset. */
GP_API gp_status gp_scene_set_animation(gp_scene *scene, gp_placement placement, int32_t animation,
                                        double time, gp_error *error);
GP_API gp_status gp_scene_get_animation(const gp_scene *scene, gp_placement placement,
                                        int32_t *animation, double *time, gp_error *error);

/* KHR_materials_variants; GP_NONE means the default materials. */
GP_API gp_status gp_scene_set_variant(gp_scene *scene, gp_placement placement, int32_t variant,
                                      gp_error *error);
GP_API int32_t gp_scene_get_variant(const gp_scene *scene, gp_placement placement);

typedef enum gp_space {
    GP_SPACE_LOCAL, /* relative to the parent */
    GP_SPACE_WORLD  /* set this way, a node stays there whatever its ancestors do */
} gp_space;

/* In these calls, GP_NONE for the node means the placement as a whole. Matrices must be affine. */
GP_API gp_status gp_scene_set_transform(gp_scene *scene, gp_placement placement, int32_t node,
                                        gp_space space, const gp_mat4 *transform, gp_error *error);
GP_API gp_status gp_scene_get_transform(gp_scene *scene, gp_placement placement, int32_t node,
                                        gp_space space, gp_mat4 *transform, gp_error *error);

/* Sets many at once. NULL for `nodes` means nodes 0 to count - 1. */
GP_API gp_status gp_scene_set_transforms(gp_scene *scene, gp_placement placement,
                                         const int32_t *nodes, gp_space space,
                                         const gp_mat4 *transforms, size_t count, gp_error *error);

/* `count` must be the weight_count of the node's mesh. */
GP_API gp_status gp_scene_set_weights(gp_scene *scene, gp_placement placement, int32_t node,
                                      const double *weights, size_t count, gp_error *error);
GP_API gp_status gp_scene_get_weights(gp_scene *scene, gp_placement placement, int32_t node,
                                      double *weights, size_t count, gp_error *error);

/* The flags of KHR_node_visibility, KHR_node_selectability and KHR_node_hoverability. A false one
 * holds for the whole subtree. */
typedef enum gp_node_flag {
    GP_NODE_VISIBLE = 1,
    GP_NODE_SELECTABLE = 2,
    GP_NODE_HOVERABLE = 4
} gp_node_flag;

GP_API gp_status gp_scene_set_flag(gp_scene *scene, gp_placement placement, int32_t node,
                                   gp_node_flag flag, bool value, gp_error *error);

/* The node's own flag in GP_SPACE_LOCAL; with its ancestors' in GP_SPACE_WORLD. */
GP_API gp_status gp_scene_get_flag(gp_scene *scene, gp_placement placement, int32_t node,
                                   gp_space space, gp_node_flag flag, bool *value, gp_error *error);

typedef enum gp_reset {
    GP_RESET_TRANSFORM = 1,
    GP_RESET_WEIGHTS = 2,
    GP_RESET_FLAGS = 4,
    GP_RESET_ALL = 7
} gp_reset;

/* Hands a node back to the file and its clip; with GP_NONE, every node of the placement. `what`
 * is a sum of gp_reset values. */
GP_API gp_status gp_scene_reset(gp_scene *scene, gp_placement placement, int32_t node,
                                uint32_t what, gp_error *error);

/* The world-space bounds of what is drawn of a node's subtree in the current pose. GP_NONE for
 * the node means the whole placement, and for the placement the whole scene. */
GP_API gp_status gp_scene_bounds(gp_scene *scene, gp_placement placement, int32_t node,
                                 gp_box *bounds, gp_error *error);

/* The standard view of the whole scene: gp_camera_frame on its bounds. */
GP_API gp_status gp_scene_frame(gp_scene *scene, const gp_camera_options *options,
                                gp_camera *camera, gp_error *error);

/* One of the file's cameras, from the first node that holds it, in the current pose. */
GP_API gp_status gp_scene_camera(gp_scene *scene, gp_placement placement, int32_t file_camera,
                                 double width, double height, gp_camera *camera, gp_error *error);

#endif
