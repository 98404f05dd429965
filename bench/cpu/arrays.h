/* A model as the plain arrays that a user of a ray tracer would hold, with that user's own code to
 * animate and skin them. */
#ifndef BENCH_ARRAYS_H
#define BENCH_ARRAYS_H

#include <glpick/glpick.h>

typedef float float4 __attribute__((vector_size(16)));

typedef struct matrix {
    float4 column[4];
} matrix;

/* A primitive of triangles. `positions` is padded for 16-byte loads. */
typedef struct shape {
    float *positions, *weights;
    uint32_t *indices, *joints;
    uint32_t vertex_count, triangle_count;
    float4 centre, extent;
} shape;

/* A shape where one node or instance puts it. */
typedef struct item {
    uint32_t shape;
    int32_t node, skin;
    const matrix *transform;
    uint32_t first_vertex, first_triangle; /* among those of all items */
} item;

/* NULL `values` means that `rest` holds. */
typedef struct track {
    float *times;
    float4 *values;
    uint32_t key_count;
    float4 rest;
} track;

typedef struct moving_node {
    int32_t index, parent;
    track translation, rotation, scale;
    const gp_mat4 *fixed; /* in place of the tracks, or NULL */
} moving_node;

typedef struct arrays {
    const gp_model *model;
    shape *shapes;
    item *items;
    moving_node *nodes; /* parents first */
    matrix *world;      /* of each node, then of each instance */
    uint32_t shape_count, item_count, node_count, vertex_count, triangle_count;
    bool skinned;
    bool can_pose; /* the first clip has only LINEAR translations, rotations and scales */
} arrays;

/* Reads placement 0 in its current pose. */
arrays arrays_read(gp_scene *scene);
void arrays_free(arrays *all);

void arrays_pose(arrays *all, float time);

/* Writes the world-space vertices of every item, and one float more. */
void arrays_flatten(const arrays *all, float *positions);

matrix matrix_from(const gp_mat4 *from);
matrix matrix_multiply(const matrix *left, const matrix *right);

static inline float4 matrix_direction(const matrix *m, float4 v)
{
    return m->column[0] * v[0] + m->column[1] * v[1] + m->column[2] * v[2];
}

static inline float4 float4_load(const float *from)
{
    return (float4){from[0], from[1], from[2], 0};
}

#endif
