/* Geometry in the pages of a pool, which are data textures.
 *
 * Shaders fetch vertices from the pool themselves. That is what lets one draw call cover different
 * meshes, tells the id pass which element it is drawing, and puts no cap on influences or targets.
 */
#ifndef GPI_RENDER_RESOURCES_VERTEX_POOL_H
#define GPI_RENDER_RESOURCES_VERTEX_POOL_H

#include "gl/objects.h"
#include "render/resources/flat_faces.h"
#include "render/resources/texel.h"

/* Consecutive elements of a geometry that fit one page: usually all of them. In the pool it is
 * three texels of header (see vertex.glsl), its vertices, their sparse morph deltas, and its
 * indices. */
typedef struct gpi_piece {
    uint32_t first, count;
    uint32_t first_vertex, vertex_count;
    bool unrolled; /* each corner has a vertex of its own, and there are no indices */
    uint32_t page, at, size;
    gpi_gl_object indices; /* a copy for indexed draws, made when one needs it */
} gpi_piece;

typedef struct gpi_gpu_mesh {
    gp_vec3 center; /* the pool's positions are measured from here */
    uint32_t first_piece, piece_count;
    uint32_t features;    /* the GPI_WITH_ flags of its shape and attributes */
    uint32_t users;       /* the parts that draw it, as last counted */
    gpi_flat_faces faces; /* at rest; found when first needed */
    bool borrowed;        /* its pieces are those of an identical geometry */
    bool has_sparse;      /* morph deltas */
} gpi_gpu_mesh;

typedef struct gpi_page {
    gpi_gl_object texture;
    uint32_t size; /* in texels */
} gpi_page;

/* Zeroed means empty. */
typedef struct gpi_vertex_pool {
    gpi_gpu_mesh *meshes; /* by geometry */
    gpi_piece *pieces;
    gpi_page *pages;
    uint32_t mesh_count, piece_count, page_count;
    uint64_t bytes;
    gpi_table corner_ids; /* a gpi_gl_object by set of features: see feature_ids.h */
} gpi_vertex_pool;

/* Whether a geometry names so few of its skin's joints that the pool counts only those, in the
 * order of gpi_geometry_joint. Otherwise it shares the skin's matrices with other meshes. */
static inline bool gpi_has_own_joints(const gpi_geometry *geometry)
{
    return 4 * gpi_geometry_joint_count(geometry, false) < geometry->joint_limit;
}

/* Lays geometries out in an empty pool. Free it even after a failure. */
gp_status gpi_vertex_pool_plan(gpi_gl *gl, gpi_vertex_pool *pool, const gpi_geometry *geometries,
                               uint32_t count);

/* Takes the texture of an older pool with one piece of the same size. With `same_indices`, it also
 * keeps those, and then returns true. */
bool gpi_vertex_pool_inherit(gpi_vertex_pool *pool, gpi_vertex_pool *older, bool same_indices);

/* Uploads what was planned. `staged` is a block that it may keep for the next call. */
gp_status gpi_vertex_pool_fill(gpi_gl *gl, gpi_vertex_pool *pool, const gpi_geometry *geometries,
                               bool has_indices, gpi_texel **staged);

void gpi_vertex_pool_free(gpi_gl *gl, gpi_vertex_pool *pool);

#endif
