/* A primitive in the form that posing, picking and drawing read. It points into the file's bytes
 * wherever they already have this form. */
#ifndef GPI_GEOMETRY_GEOMETRY_H
#define GPI_GEOMETRY_GEOMETRY_H

#include "base/maths.h"
#include "base/memory.h"

#include <glpick/load.h>

#include <string.h>

/* Item i starts at data + i * stride, perhaps unaligned. */
typedef struct gpi_stream {
    const uint8_t *data;
    size_t stride;
} gpi_stream;

/* One JOINTS_n and WEIGHTS_n pair. Weights are finite and not negative, and over all of a vertex's
 * sets their sum is positive, though not always 1. */
typedef struct gpi_influences {
    gpi_stream joints;   /* four unsigned integers, all below joint_limit */
    gpi_stream weights;  /* four floats */
    uint32_t joint_size; /* 1 or 2 bytes */
} gpi_influences;

/* Where a set of feature ids comes from: a texture, an attribute, or else the numbers of vertices
 * or instances. */
typedef struct gpi_features {
    const gp_attribute *attribute; /* or NULL; a Draco stream may yet give it another accessor */
    const gp_accessor *ids;        /* the caller's or the instances', in place of that */
    bool by_element, is_faulty, has_table;
    int32_t table;
    const char *label;
    gp_texture_use texture;
    const gp_pixels *pixels; /* of the texture; their `rgba` is NULL when it cannot be read */
    uint8_t channels[4], channel_count;
    uint64_t null_id;                /* UINT64_MAX when every id names a feature */
    struct gpi_feature_index *index; /* NULL until it is asked for: see model/feature_index.h */
} gpi_features;

typedef struct gpi_geometry {
    gpi_stream positions; /* three floats, perhaps not finite */
    /* `corners` vertex numbers for each element: strips, fans and loops are unrolled in the
     * specification's order. With an index_size of 0 they count up from 0. Perhaps unaligned. */
    const uint8_t *indices;
    uint32_t index_size;    /* 0, 2 or 4 bytes */
    uint32_t corners;       /* 3, 2 or 1 */
    uint32_t element_count; /* 0 for a primitive with no positions */
    uint32_t first_element; /* those before it are outside the draw range, and never hit */
    /* Elements use no vertex outside this range. Every stream and accessor here covers it. */
    uint32_t first_vertex, vertex_end;
    gp_box bounds; /* holds the finite vertices that elements use, and none outside that range */
    const gp_primitive *primitive; /* NULL for the caller's geometry, which is then a gp_geometry */
    gp_vec3 origin;                /* what the caller's positions are measured from */

    const gpi_influences *influences;
    const struct gpi_morph *morphs; /* as many as its mesh has weights: see morph.h */
    uint32_t influence_count, morph_count;
    uint32_t joint_limit; /* no skin that a node uses it with has fewer joints */
    /* The joints that its vertices name, of which the first `weighted_joint_count` have weight.
     * NULL stands for all below `joint_limit`: go through gpi_geometry_joint. */
    const uint16_t *joints;
    uint32_t joint_count, weighted_joint_count;

    const gp_accessor *normals, *tangents, *colors; /* may be NULL */
    const gp_accessor *const *uvs;                  /* by set; an entry may be NULL */
    uint32_t uv_count;
    uint32_t feature_set_count; /* of `features`: see model/features.h */
    bool clockwise;
    uint8_t
        solid; /* this and `topology` are filled when first asked for: see solid.h, topology.h */
    const gpi_features *features;
    struct gpi_topology *topology;
    struct gpi_boundary *boundary; /* the same: see boundary.h */
    gpi_memory *memory;            /* its owner's */

    /* Only the caller's geometries change. `revision` counts every update; `position_revision`
     * those that may move a vertex; `topology_revision` those of the indices or the range. */
    uint32_t revision, position_revision, topology_revision;
} gpi_geometry;

/* Those of a mesh's primitives. */
typedef struct gpi_mesh_geometries {
    const gpi_geometry *items;
    uint32_t count;
} gpi_mesh_geometries;

/* Drops a vertex's weights that are negative or not finite, and scales the rest to a sum of one. */
void gpi_normalize_weights(float *weights, size_t count);

/* The vertex at place `corner` of the unrolled list. */
GPI_INLINE uint32_t gpi_index_at(const uint8_t *indices, uint32_t index_size, size_t corner)
{
    if (index_size == 4) {
        uint32_t vertex;
        memcpy(&vertex, indices + 4 * corner, sizeof vertex);
        return vertex;
    }
    if (index_size == 2) {
        uint16_t vertex;
        memcpy(&vertex, indices + 2 * corner, sizeof vertex);
        return vertex;
    }
    return (uint32_t)corner;
}

/* A line or a point repeats its last vertex. */
GPI_INLINE void gpi_geometry_element(const gpi_geometry *geometry, uint32_t element,
                                     uint32_t vertices[3])
{
    uint32_t corners = geometry->corners;
    for (uint32_t i = 0; i < 3; i++) {
        size_t corner = (size_t)element * corners + (i < corners ? i : corners - 1);
        vertices[i] = gpi_index_at(geometry->indices, geometry->index_size, corner);
    }
}

GPI_INLINE const uint8_t *gpi_stream_at(gpi_stream stream, uint32_t item)
{
    return stream.data + item * stream.stride;
}

GPI_INLINE gp_vec3 gpi_stream_vec3(gpi_stream stream, uint32_t item)
{
    float xyz[3];
    memcpy(xyz, gpi_stream_at(stream, item), sizeof xyz);
    return (gp_vec3){xyz[0], xyz[1], xyz[2]};
}

/* The joint in one of a vertex's four slots. */
GPI_INLINE uint32_t gpi_influence_joint(const gpi_influences *set, uint32_t vertex, uint32_t slot)
{
    const uint8_t *joints = gpi_stream_at(set->joints, vertex);
    return set->joint_size == 1 ? joints[slot] : gpi_index_at(joints, 2, slot);
}

/* How many joints its vertices name: with a weight, or at all. */
GPI_INLINE uint32_t gpi_geometry_joint_count(const gpi_geometry *geometry, bool weighted)
{
    if (!geometry->joints) return geometry->joint_limit;
    return weighted ? geometry->weighted_joint_count : geometry->joint_count;
}

/* The i-th of those, as its place in the skin. */
GPI_INLINE uint32_t gpi_geometry_joint(const gpi_geometry *geometry, uint32_t i)
{
    return geometry->joints ? geometry->joints[i] : i;
}

#endif
