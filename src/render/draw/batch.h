/* Chooses the program and the textures for a part. */
#ifndef GPI_RENDER_DRAW_BATCH_H
#define GPI_RENDER_DRAW_BATCH_H

#include "render/resources/gpu_model.h"
#include "scene/material_state.h"

/* All that draws must have in common to be one. Plain materials differ only in the table. */
typedef struct gpi_draw_batch {
    gpi_program_key key;
    GLuint textures[GPI_SLOT_COUNT], samplers[GPI_SLOT_COUNT];
    /* The first to use it, for errors. */
    const gp_model *model;
    int32_t material;
} gpi_draw_batch;

typedef struct gpi_draw_batches {
    gpi_pass pass;
    bool has_lights;
    bool for_edges;    /* the ids are those of edge_buffer.glsl */
    uint32_t features; /* of them all */
    gpi_draw_batch *items;
    uint32_t count;
    gpi_table known;
} gpi_draw_batches;

/* Finds or adds the batch for a part that looks like this, whose other features are known. `ids`
 * are the sets that its look depends on, and then NULL. */
gp_status gpi_draw_batch_find(gpi_device *device, gpi_draw_batches *batches,
                              gpi_gpu_model *gpu_model, const gpi_geometry *geometry,
                              const gpi_resolved_material *resolved, uint32_t features,
                              const gpi_features *const ids[GPI_ID_SLOTS], uint32_t *batch);

#endif
