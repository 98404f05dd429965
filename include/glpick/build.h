/* A model from the caller's arrays. */
#ifndef GLPICK_BUILD_H
#define GLPICK_BUILD_H

#include "load.h"

/* Arrays are tightly packed, and all but `positions` may be NULL. */
typedef struct gp_primitive_arrays {
    uint32_t vertex_count, index_count;
    const float *positions; /* xyz */
    const float *normals;   /* xyz */
    const float *colors;    /* rgba */
    const float *uvs;
    const uint32_t *ids; /* one for each vertex: triangles that share an id form a face */
    const uint32_t *indices;
    bool has_mode; /* else triangles */
    gp_mode mode;
    bool has_material;
    int32_t material;
    uint64_t reserved[8];
} gp_primitive_arrays;

typedef struct gp_mesh_arrays {
    const char *name;
    const gp_primitive_arrays *primitives;
    uint32_t primitive_count;
    uint64_t reserved[4];
} gp_mesh_arrays;

typedef struct gp_node_arrays {
    const char *name;
    bool has_parent, has_mesh;
    int32_t parent, mesh;
    const gp_mat4 *matrix; /* relative to the parent; NULL means the identity */
    uint64_t reserved[4];
} gp_node_arrays;

typedef struct gp_model_arrays {
    const gp_mesh_arrays *meshes;
    const gp_material *materials; /* without textures */
    const gp_node_arrays *nodes;  /* with none, each mesh gets a node with its name */
    uint32_t mesh_count, material_count, node_count;
    /* With `release`, vertex and index arrays are borrowed as gp_bytes are. Else they are copied.
     */
    void (*release)(void *user);
    void *user;
    uint64_t reserved[8];
} gp_model_arrays;

/* Validates the arrays as a file's would be. Pass the result to gp_model_release. */
GP_API gp_model *gp_model_create(const gp_model_arrays *arrays, const gp_load_options *options,
                                 gp_error *error);

#endif
