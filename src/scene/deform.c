#include "scene/deform.h"

#include "geometry/components.h"
#include "geometry/morph.h"

#include <float.h>

GPI_INLINE gp_vec3 morphed_position(const gpi_pose *pose, uint32_t vertex)
{
    const gpi_geometry *geometry = pose->geometry;
    gp_vec3 point = gpi_stream_vec3(geometry->positions, vertex);
    for (uint32_t i = 0; pose->weights && i < geometry->morph_count; i++) {
        const gpi_deltas *moves = geometry->morphs[i].positions;
        if (pose->weights[i] != 0 && moves)
            point = gpi_add_scaled(point, gpi_deltas_vec3(moves, vertex), pose->weights[i]);
    }
    return point;
}

/* The sum of a vertex's joint matrices, each times its weight. Returns the sum of the weights. */
GPI_INLINE double blend_joints(const gpi_pose *pose, uint32_t vertex, gpi_affine *blend)
{
    typedef double pair __attribute__((vector_size(16)));
    pair sums[6] = {0};
    double total = 0;
    for (uint32_t i = 0; i < pose->geometry->influence_count; i++) {
        const gpi_influences *set = &pose->geometry->influences[i];
        float weights[4];
        memcpy(weights, gpi_stream_at(set->weights, vertex), sizeof weights);
        for (uint32_t slot = 0; slot < 4; slot++) {
            double weight = weights[slot];
            if (weight == 0) continue;
            const char *joint = (const char *)&pose->joints[gpi_influence_joint(set, vertex, slot)];
#pragma GCC unroll 6
            for (size_t k = 0; k < 6; k++) {
                pair values;
                memcpy(&values, joint + k * sizeof values, sizeof values);
                sums[k] += values * weight;
            }
            total += weight;
        }
    }
    memcpy(blend, sums, sizeof *blend);
    return total;
}

void gpi_pose_deform(const gpi_pose *pose, uint32_t vertex, float position[3])
{
    gp_vec3 point = morphed_position(pose, vertex);
    if (pose->joints) {
        gpi_affine blend;
        double factor = 1 / blend_joints(pose, vertex, &blend);
        point = gpi_sub(gpi_scale(gpi_affine_point(&blend, point), factor), pose->origin);
    }
    position[0] = (float)point.x;
    position[1] = (float)point.y;
    position[2] = (float)point.z;
}

static gp_vec3 accessor_vec3(const gp_accessor *accessor, uint32_t vertex)
{
    double values[4] = {0};
    gpi_accessor_element(accessor, vertex, values);
    return (gp_vec3){values[0], values[1], values[2]};
}

static gp_vec3 map_normal(const gpi_affine *map, gp_vec3 normal)
{
    gpi_affine cofactors = gpi_affine_cofactors(map);
    normal = gpi_normalize(gpi_affine_vector(&cofactors, normal));
    return gpi_affine_determinant(map) < 0 ? gpi_scale(normal, -1) : normal;
}

gp_vec3 gpi_pose_normal(const gpi_pose *pose, uint32_t vertex)
{
    const gpi_geometry *geometry = pose->geometry;
    if (!geometry->normals) return (gp_vec3){0, 0, 0};
    gp_vec3 normal = accessor_vec3(geometry->normals, vertex);
    for (uint32_t i = 0; pose->weights && i < geometry->morph_count; i++) {
        const gpi_deltas *turns = geometry->morphs[i].normals;
        if (pose->weights[i] != 0 && turns)
            normal = gpi_add_scaled(normal, gpi_deltas_vec3(turns, vertex), pose->weights[i]);
    }
    if (pose->joints) {
        gpi_affine blend;
        blend_joints(pose, vertex, &blend);
        normal = map_normal(&blend, normal);
    }
    return map_normal(&pose->to_world, normal);
}

static double box_reach(gp_box box)
{
    return gpi_max(gpi_largest(box.min), gpi_largest(box.max));
}

static gp_box morphed_bounds(const gpi_pose *pose)
{
    const gpi_geometry *geometry = pose->geometry;
    gp_box box = geometry->bounds;
    for (uint32_t i = 0; pose->weights && i < geometry->morph_count; i++) {
        double weight = pose->weights[i];
        gp_box moves = geometry->morphs[i].bounds;
        if (weight == 0 || !geometry->morphs[i].positions || gpi_box_is_empty(moves)) continue;
        box.min = gpi_add_scaled(box.min, weight > 0 ? moves.min : moves.max, weight);
        box.max = gpi_add_scaled(box.max, weight > 0 ? moves.max : moves.min, weight);
    }
    return box;
}

gp_box gpi_pose_bounds(const gpi_pose *pose)
{
    gp_box box = morphed_bounds(pose);
    if ((!pose->weights && !pose->joints) || gpi_box_is_empty(box)) return box;
    /* What the sums in double may lose grows with their terms, which can far exceed the result. */
    double terms = 0;
    if (pose->joints) {
        gp_box rest = box;
        double reach = box_reach(rest);
        box = gpi_box_empty();
        for (uint32_t i = 0; i < gpi_geometry_joint_count(pose->geometry, true); i++) {
            const gpi_affine *to_world = &pose->joints[gpi_geometry_joint(pose->geometry, i)];
            gpi_affine joint = gpi_affine_relative(to_world, pose->origin);
            box = gpi_box_union(box, gpi_affine_box(&joint, rest));
            for (int row = 0; row < 3; row++) {
                gp_plane term = to_world->rows[row];
                terms = gpi_max(3 * gpi_largest(term.normal) * reach + fabs(term.offset), terms);
            }
        }
        if (gpi_box_is_empty(box)) return gpi_box_empty();
    }
    double slack = box_reach(box) * FLT_EPSILON + FLT_TRUE_MIN +
                   terms * 16 * DBL_EPSILON * pose->geometry->influence_count;
    gp_vec3 pad = {slack, slack, slack};
    return (gp_box){gpi_sub(box.min, pad), gpi_add(box.max, pad)};
}
