/* The caller's own geometry: picked and drawn as a file's is, and changed at any time.
 *
 * A geometry is a set of triangles, lines or points. Placing it gives a gp_placement with one node,
 * mesh and primitive, each numbered 0, so transforms, weights, flags and overrides are set on it as
 * on a model. A geometry belongs to one thread at a time, together with the scenes that hold it. */
#ifndef GLPICK_GEOMETRY_H
#define GLPICK_GEOMETRY_H

#include "load.h"
#include "scene.h"

typedef enum gp_format {
    GP_FORMAT_DEFAULT, /* UINT32 for indices, ids and joints; else FLOAT32 */
    GP_FORMAT_FLOAT16,
    GP_FORMAT_FLOAT32,
    GP_FORMAT_FLOAT64,
    GP_FORMAT_INT8,
    GP_FORMAT_UINT8,
    GP_FORMAT_INT16,
    GP_FORMAT_UINT16,
    GP_FORMAT_INT32,
    GP_FORMAT_UINT32,
    GP_FORMAT_INT64,
    GP_FORMAT_SNORM8, /* integers that stand for -1 to 1, or 0 to 1 */
    GP_FORMAT_UNORM8,
    GP_FORMAT_SNORM16,
    GP_FORMAT_UNORM16
} gp_format;

/* An array of the caller's, at any alignment. NULL `data` means that there is none. */
typedef struct gp_stream {
    const void *data;
    size_t stride; /* bytes from one item to the next; 0 when they are tightly packed */
    gp_format format;
    uint16_t width; /* numbers in an item; 0 means the usual count */
    bool repeat;    /* it holds one item, which stands for all */
    uint8_t reserved[1];
} gp_stream;

/* What a morph target adds to each vertex at a weight of 1. */
typedef struct gp_morph_streams {
    gp_stream positions, normals;
    uint64_t reserved[6];
} gp_morph_streams;

typedef struct gp_geometry_streams {
    uint32_t vertex_count, index_count;
    /* Three numbers. FLOAT64 positions are measured from their own centre before they are rounded
     * to floats. An element with a vertex that is not finite is left out. */
    gp_stream positions;
    gp_stream indices; /* without them, vertices are taken in their order */
    gp_stream normals;
    gp_stream colors; /* linear RGBA, or RGB with a width of 3 */
    gp_stream uvs;    /* (0, 0) is a texture's top left corner */
    /* One of these gives a hit's `feature_id`. Triangles that share an id form a face. */
    gp_stream vertex_ids, element_ids;
    /* Four of each, or any other width. A vertex's weights are divided by their sum. */
    gp_stream joints, weights;
    const gp_morph_streams *targets;
    uint32_t target_count;
    uint64_t reserved[8];
} gp_geometry_streams;

typedef struct gp_geometry_options {
    bool has_mode; /* else triangles */
    gp_mode mode;
    bool clockwise; /* front faces wind clockwise */
    /* Reads the arrays where they lie, and else copies them. They must then last until an update
     * replaces them or the geometry ends, and each change to them must be followed by an update.
     * Joints, weights and streams that have to be converted are copied all the same. */
    bool borrow;
    void (*release)(void *user); /* called once when the geometry ends, or fails to be made */
    void *user;
    gp_allocator allocator;
    uint64_t reserved[8];
} gp_geometry_options;

typedef struct gp_geometry gp_geometry;

/* A geometry starts with one reference, and each placement of it holds another. */
GP_API gp_geometry *gp_geometry_create(const gp_geometry_streams *streams,
                                       const gp_geometry_options *options, gp_error *error);
GP_API gp_geometry *gp_geometry_retain(gp_geometry *geometry);
GP_API void gp_geometry_release(gp_geometry *geometry);

/* Replaces the streams that have data, and keeps the rest. Give a borrowed stream again to say that
 * its contents changed. A count is read only with its stream: `vertex_count` with `positions`, and
 * `index_count` with `indices`. A new vertex count needs every vertex stream anew, and the number
 * of targets cannot change. Placements keep their numbers, overrides and anchors.
 * If borrowed positions, indices or targets were given again and the update fails, the geometry is
 * left empty until one succeeds. */
GP_API gp_status gp_geometry_update(gp_geometry *geometry, const gp_geometry_streams *streams,
                                    gp_error *error);
/* Shows only `count` elements from `first` on, which keep their numbers. The range is cut to those
 * that there are, so UINT32_MAX means all. An anchor outside it cannot be located meanwhile. */
GP_API gp_status gp_geometry_set_range(gp_geometry *geometry, uint32_t first, uint32_t count,
                                       gp_error *error);

typedef struct gp_texture_pixels {
    gp_pixels pixels;   /* copied; their `release` is called at once */
    gp_sampler sampler; /* zeroed means linear and repeating */
    uint64_t reserved[4];
} gp_texture_pixels;

/* An appearance is a material with its textures, for any number of placements. It never changes.
 * The material's texture numbers count within `textures`. Its alpha mode cuts holes in the pick as
 * in the picture. Only `allocator` and `limits` are read of the options. */
GP_API gp_appearance *gp_appearance_create(const gp_material *material,
                                           const gp_texture_pixels *textures, uint32_t count,
                                           const gp_load_options *options, gp_error *error);
GP_API void gp_appearance_release(gp_appearance *appearance);

typedef enum gp_sides {
    GP_SIDES_OF_MATERIAL, /* the front, or both when it is double-sided */
    GP_SIDES_FRONT,
    GP_SIDES_BACK,
    GP_SIDES_BOTH
} gp_sides;

typedef struct gp_part_options {
    const gp_mat4 *transform;  /* geometry to world; NULL means the identity */
    gp_appearance *appearance; /* retained; NULL means glTF's default material */
    gp_sides sides;
    uint64_t user_id; /* as gp_scene_set_user_id */
    uint64_t reserved[8];
} gp_part_options;

/* Places a geometry, and retains it. gp_scene_remove takes it out. `placement` may be NULL. */
GP_API gp_status gp_scene_add_geometry(gp_scene *scene, gp_geometry *geometry,
                                       const gp_part_options *options, gp_placement *placement,
                                       gp_error *error);
/* NULL for a stale placement, and for a model's. */
GP_API gp_geometry *gp_scene_get_geometry(const gp_scene *scene, gp_placement placement);
GP_API gp_status gp_scene_set_appearance(gp_scene *scene, gp_placement placement,
                                         gp_appearance *appearance, gp_error *error);
GP_API gp_status gp_scene_set_sides(gp_scene *scene, gp_placement placement, gp_sides sides,
                                    gp_error *error);

/* Affine matrices in FLOAT32 or FLOAT64. With a width of 16, the default, they are column-major as
 * gp_mat4 is, and their last row is not read. With 12 they are three rows of four. What a matrix
 * that is not finite moves is left out. */
typedef struct gp_matrices {
    gp_stream stream;
    uint32_t count;
    /* Reads them where they lie, and else copies them. They must then last until they are replaced
     * or the placement is removed, and be set again after each change. */
    bool borrow;
    uint64_t reserved[2];
} gp_matrices;

/* Shows the geometry once for each matrix, which applies before the placement's transform. NULL
 * goes back to showing it once. */
GP_API gp_status gp_scene_set_instances(gp_scene *scene, gp_placement placement,
                                        const gp_matrices *instances, gp_error *error);
/* Skins the geometry. Each matrix takes a vertex at rest to the placement's space: a joint's pose
 * times its inverse bind matrix. NULL goes back to the rest pose. */
GP_API gp_status gp_scene_set_joints(gp_scene *scene, gp_placement placement,
                                     const gp_matrices *joints, gp_error *error);
/* Sets the transforms of many placements, of models or geometries. They are always copied. */
GP_API gp_status gp_scene_move_placements(gp_scene *scene, const gp_placement *placements,
                                          const gp_matrices *transforms, gp_error *error);

#endif
