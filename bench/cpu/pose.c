#include "arrays.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

matrix matrix_from(const gp_mat4 *from)
{
    matrix m;
    for (int i = 0; i < 16; i++) m.column[i / 4][i % 4] = (float)from->m[i];
    return m;
}

matrix matrix_multiply(const matrix *left, const matrix *right)
{
    matrix m;
    for (int i = 0; i < 4; i++) m.column[i] = matrix_direction(left, right->column[i]);
    m.column[3] += left->column[3];
    return m;
}

static float4 slerp(float4 from, float4 to, float along)
{
    float4 product = from * to;
    float cosine = product[0] + product[1] + product[2] + product[3];
    if (cosine < 0) to = -to;
    cosine = fabsf(cosine);
    if (cosine > 0.9999F) return from + (to - from) * along;
    float angle = acosf(cosine);
    return (from * sinf(angle - angle * along) + to * sinf(angle * along)) /
           sqrtf(1 - cosine * cosine);
}

static inline float4 sample(const track *keys, float time, bool is_rotation)
{
    if (!keys->values) return keys->rest;
    uint32_t low = 0, high = keys->key_count - 1;
    if (time <= keys->times[low]) return keys->values[low];
    if (time >= keys->times[high]) return keys->values[high];
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (keys->times[middle] <= time) low = middle;
        else high = middle;
    }
    float along = (time - keys->times[low]) / (keys->times[high] - keys->times[low]);
    float4 from = keys->values[low], to = keys->values[high];
    return is_rotation ? slerp(from, to, along) : from + (to - from) * along;
}

static matrix compose(float4 t, float4 q, float4 s)
{
    float x = q[0], y = q[1], z = q[2], w = q[3];
    return (matrix){{
        (float4){1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0} * s[0],
        (float4){2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0} * s[1],
        (float4){2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0} * s[2],
        (float4){t[0], t[1], t[2], 1},
    }};
}

void arrays_pose(arrays *all, float time)
{
    for (const moving_node *node = all->nodes; node < all->nodes + all->node_count; node++) {
        matrix local = node->fixed ? matrix_from(node->fixed)
                                   : compose(sample(&node->translation, time, false),
                                             sample(&node->rotation, time, true),
                                             sample(&node->scale, time, false));
        all->world[node->index] =
            node->parent == GP_NONE ? local : matrix_multiply(&all->world[node->parent], &local);
    }
}

static matrix *joint_matrices(const arrays *all, const gp_skin *skin)
{
    matrix *joints = bench_allocate(skin->joint_count, sizeof *joints);
    const gp_accessor *inverse_binds = gp_model_accessor(all->model, skin->inverse_bind_matrices);
    if (inverse_binds)
        gp_accessor_read_floats(inverse_binds, 0, skin->joint_count, (float *)joints, NULL);
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        const matrix *world = &all->world[skin->joints[i]];
        joints[i] = inverse_binds ? matrix_multiply(world, &joints[i]) : *world;
    }
    return joints;
}

/* Blends whole matrices, which the compiler does with its widest vectors. */
static void skin_shape(const shape *mesh, const matrix *joints, float *to)
{
    typedef float float8 __attribute__((vector_size(32), aligned(16), may_alias));
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float8 xy = {0}, zw = {0};
        for (size_t i = 4 * vertex; i < 4 * vertex + 4; i++) {
            const float8 *joint = (const float8 *)&joints[mesh->joints[i]];
            xy += joint[0] * mesh->weights[i];
            zw += joint[1] * mesh->weights[i];
        }
        const float *p = mesh->positions + 3 * vertex;
        float8 sum = xy * (float8){p[0], p[0], p[0], p[0], p[1], p[1], p[1], p[1]} +
                     zw * (float8){p[2], p[2], p[2], p[2], 1, 1, 1, 1};
        float4 moved =
            (float4){sum[0], sum[1], sum[2], sum[3]} + (float4){sum[4], sum[5], sum[6], sum[7]};
        memcpy(to + 3 * vertex, &moved, sizeof moved);
    }
}

static void move_shape(const shape *mesh, matrix transform, float *to)
{
    for (size_t i = 0; i < (size_t)3 * mesh->vertex_count; i += 3) {
        float4 moved =
            matrix_direction(&transform, float4_load(mesh->positions + i)) + transform.column[3];
        memcpy(to + i, &moved, sizeof moved);
    }
}

void arrays_flatten(const arrays *all, float *positions)
{
    for (const item *placed = all->items; placed < all->items + all->item_count; placed++) {
        const shape *mesh = &all->shapes[placed->shape];
        float *to = positions + (size_t)3 * placed->first_vertex;
        if (placed->skin == GP_NONE) {
            move_shape(mesh, *placed->transform, to);
            continue;
        }
        matrix *joints = joint_matrices(all, gp_model_skin(all->model, placed->skin));
        skin_shape(mesh, joints, to);
        free(joints);
    }
}
