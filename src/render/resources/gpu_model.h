/* What the GPU holds of a model: its geometry in a vertex pool, and its images as textures. */
#ifndef GPI_RENDER_RESOURCES_GPU_MODEL_H
#define GPI_RENDER_RESOURCES_GPU_MODEL_H

#include "render/device.h"
#include "render/resources/vertex_pool.h"

typedef enum gpi_image_use { GPI_IMAGE_LINEAR, GPI_IMAGE_SRGB, GPI_IMAGE_ALPHA } gpi_image_use;

typedef struct gpi_gpu_image {
    gpi_gl_object textures[3]; /* by gpi_image_use */
    gpi_gl_object ids;         /* its texels exactly, where they are feature ids */
    bool unusable, warned;
} gpi_gpu_image;

typedef struct gpi_gpu_model {
    /* One of these, retained. The caller's geometry has only a pool. */
    gp_model *model;
    gp_geometry *geometry;
    uint32_t stream_revision, index_revision; /* the geometry's, of what the pool holds */
    uint64_t bytes;                           /* that count against the model's memory limit */
    gpi_vertex_pool pool;
    gpi_gpu_image *images;
    bool *warned; /* by material, the default one first */
    bool placed;
    bool lends; /* its textures to an override, which holds a reference while it does */
} gpi_gpu_model;

/* Uploads a model's geometry the first time. */
gp_status gpi_gpu_model_get(gpi_device *device, gp_model *model, gpi_gpu_model **gpu_model);

/* Finds a part's geometry, in its model's pool or in one of its own, which is brought up to date.
 */
gp_status gpi_gpu_mesh_get(gpi_device *device, gpi_gpu_model *gpu_model,
                           const gpi_geometry *geometry, gpi_vertex_pool **pool,
                           gpi_gpu_mesh **mesh);

/* Frees those of the models that are no longer placed, or all. True when there were any. */
bool gpi_gpu_models_sweep(gpi_device *device, const gp_scene *scene, bool all);

/* Uploads an image the first time. The texture is 0 when the image cannot be had. `alpha` is
 * its plane, for GPI_IMAGE_ALPHA. */
gp_status gpi_gpu_image_get(gpi_device *device, gpi_gpu_model *gpu_model, int32_t image,
                            gpi_image_use use, const gpi_alpha_plane *alpha, GLuint *texture);

#endif
