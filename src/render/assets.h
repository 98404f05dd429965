/* What the GPU holds of a model: its geometry in pages of a heap, and its images as textures.
 *
 * Shaders fetch vertices from the heap themselves. That is what lets one draw call cover different
 * meshes, tells the id pass which element it is drawing, and puts no cap on influences or targets.
 */
#ifndef GPI_RENDER_ASSETS_H
#define GPI_RENDER_ASSETS_H

#include "model/model.h"
#include "render/gl.h"

typedef union gpi_texel {
    float numbers[4];
    uint32_t words[4];
} gpi_texel;

/* Consecutive elements of a primitive that fit one page: usually all of them. In the heap it is
 * two texels of header (see vertex.glsl), its indices, and its vertices. */
typedef struct gpi_piece {
    uint32_t first, count;
    uint32_t first_vertex, vertex_count;
    bool unrolled; /* each corner has a vertex of its own, and there are no indices */
    uint32_t page, at;
    gpi_object indices; /* a copy for indexed draws, made when one needs it */
} gpi_piece;

typedef struct gpi_mesh {
    gp_vec3 center; /* the heap's positions are measured from here */
    uint32_t first_piece, piece_count;
    uint32_t features; /* the GPI_WITH_ flags of its shape and attributes */
    uint32_t users;    /* the parts that draw it, as last counted */
    bool borrowed;     /* its pieces are those of an identical primitive */
} gpi_mesh;

typedef enum gpi_image_use { GPI_IMAGE_LINEAR, GPI_IMAGE_SRGB, GPI_IMAGE_ALPHA } gpi_image_use;

typedef struct gpi_image {
    gpi_object textures[3]; /* by gpi_image_use */
    bool unusable, warned;
} gpi_image;

typedef struct gpi_assets {
    gp_model *model;  /* retained */
    gpi_mesh *meshes; /* by geometry */
    gpi_piece *pieces;
    gpi_object *pages;
    uint32_t piece_count, page_count;
    gpi_image *images;
    bool *warned; /* by material, the default one first */
    bool placed;
} gpi_assets;

/* Uploads a model's geometry the first time. */
gp_status gpi_assets_get(gp_renderer *renderer, gp_model *model, gpi_assets **assets);

/* Frees those of the models that are no longer placed, or all. True when there were any. */
bool gpi_assets_sweep(gp_renderer *renderer, bool all);

gp_status gpi_heap_upload(gpi_gl *gl, gpi_assets *assets);

/* Uploads an image the first time. The texture is 0 when the image cannot be had. `alpha` is
 * its plane, for GPI_IMAGE_ALPHA. */
gp_status gpi_image_get(gp_renderer *renderer, gpi_assets *assets, int32_t image, gpi_image_use use,
                        const gpi_alpha_plane *alpha, GLuint *texture);

#endif
