/* What a model holds. */
#ifndef GPI_MODEL_MODEL_H
#define GPI_MODEL_MODEL_H

#include "base/memory.h"
#include "model/geometry.h"

#include <glpick/load.h>

/* One 8-bit channel of an image, in rows from the top. */
typedef struct gpi_plane_image {
    const uint8_t *texels; /* NULL when the image is missing, opaque, or of no concern to a pick */
    uint32_t width, height;
} gpi_plane_image;

/* A channel, decoded. Times are finite and never go back; values are finite. */
typedef struct gpi_track {
    const float *times;
    const float *values; /* `width` for each key; three times that for CUBICSPLINE */
    uint32_t key_count;  /* 0 for a channel that is not played */
    uint32_t width;
    /* Where the `width` doubles go: a byte offset into the gp_material, gp_file_camera or
     * gp_light, or for GP_PATH_WEIGHTS the first weight. */
    uint32_t field;
} gpi_track;

struct gp_model {
    gpi_memory memory;
    uint32_t references;
    uint32_t counts[GP_KIND_BUFFER + 1];
    int32_t default_scene;

    gp_file_scene *scenes;
    gp_node *nodes;
    gp_mesh *meshes;
    gp_material *materials;
    gp_texture *textures;
    gp_image *images;
    gp_sampler *samplers;
    gp_skin *skins;
    gp_file_camera *cameras;
    gp_light *lights;
    gp_animation *animations;
    const char **variants;
    gp_accessor *accessors;
    gp_buffer_view *buffer_views;
    gp_buffer *buffers;

    gp_material default_material;
    gpi_geometry *geometries; /* one for each primitive, mesh by mesh */
    uint32_t geometry_count;
    uint32_t *first_geometry; /* by mesh */
    gpi_track **tracks;       /* by animation, then by channel */
    gpi_plane_image *alphas;  /* by image */
    /* Every node, depth first: a node's subtree is order[position[node]] up to
     * order[subtree_end[node]], which is not part of it. */
    int32_t *order;
    uint32_t *position, *subtree_end;
};

#endif
