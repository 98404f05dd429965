/* Geometry in the pages of a pool, which are data textures.
 *
 * Shaders fetch vertices from the pool themselves. That is what lets one draw call cover different
 * meshes, tells the id pass which element it is drawing, and puts no cap on influences or targets.
 */
#ifndef GPI_RENDER_RESOURCES_VERTEX_POOL_H
#define GPI_RENDER_RESOURCES_VERTEX_POOL_H

#include "gl/objects.h"
#include "render/resources/flat_faces.h"

typedef union gpi_texel {
    float numbers[4];
    uint32_t words[4];
} gpi_texel;

/* Consecutive elements of a primitive that fit one page: usually all of them. In the pool it is
 * three texels of header (see vertex.glsl), its indices, and its vertices. */
typedef struct gpi_piece {
    uint32_t first, count;
    uint32_t first_vertex, vertex_count;
    bool unrolled; /* each corner has a vertex of its own, and there are no indices */
    uint32_t page, at;
    gpi_gl_object indices; /* a copy for indexed draws, made when one needs it */
} gpi_piece;

typedef struct gpi_gpu_mesh {
    gp_vec3 center; /* the pool's positions are measured from here */
    uint32_t first_piece, piece_count;
    uint32_t features;    /* the GPI_WITH_ flags of its shape and attributes */
    uint32_t users;       /* the parts that draw it, as last counted */
    gpi_flat_faces faces; /* at rest; found when first needed */
    bool borrowed;        /* its pieces are those of an identical primitive */
} gpi_gpu_mesh;

typedef struct gpi_vertex_pool {
    gpi_gpu_mesh *meshes; /* by geometry */
    gpi_piece *pieces;
    gpi_gl_object *pages;
    uint32_t piece_count, page_count;
} gpi_vertex_pool;

gp_status gpi_vertex_pool_upload(gpi_gl *gl, gpi_vertex_pool *pool, const gp_model *model);

#endif
