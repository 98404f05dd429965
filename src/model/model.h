/* What a model holds. */
#ifndef GPI_MODEL_MODEL_H
#define GPI_MODEL_MODEL_H

#include "base/memory.h"
#include "geometry/geometry.h"
#include "model/sparse.h"
#include "json/document.h"

#include <glpick/load.h>

/* One 8-bit channel of an image, in rows from the top. */
typedef struct gpi_alpha_plane {
    const uint8_t *texels; /* NULL when the image is missing, opaque, or of no concern to a pick */
    uint32_t width, height;
} gpi_alpha_plane;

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

/* Zeroed blocks that are freed together. A zeroed arena is empty. */
typedef struct gpi_arena {
    void *blocks; /* each starts with a pointer to the one before */
    uint8_t *next;
    size_t room, size;
} gpi_arena;

typedef struct gpi_feature_sets {
    const gpi_features *items;
    uint32_t count;
} gpi_feature_sets;

struct gp_model {
    gpi_memory memory;
    uint32_t references;
    uint32_t counts[GP_KIND_BUFFER + 1];
    int32_t default_scene;
    bool uses_selectability, uses_hoverability; /* the KHR_node_ extensions */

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
    gpi_sparse **sparse; /* by accessor, for those with no `data`; NULL in a model from arrays */
    uint32_t sparse_count;
    gpi_track **tracks;      /* by animation, then by channel */
    int32_t *image_twins;    /* by image: the first that has the same bytes, often itself */
    gpi_alpha_plane *alphas; /* by image */
    /* Every node, depth first: a node's subtree is order[position[node]] up to
     * order[subtree_end[node]], which is not part of it. */
    int32_t *order;
    uint32_t *position, *subtree_end;

    gpi_feature_sets *instance_features; /* by node; NULL when none has any */
    struct gpi_property_table *tables;
    uint32_t table_count;
    struct gpi_property_table *surface_stores[2]; /* by gpi_store: see metadata.h */
    uint32_t surface_counts[2];
    gpi_document schema; /* of the tables; it has a root only where `schemaUri` was read */

    gpi_document document; /* empty for a model from arrays */
    gp_warning *warnings;
    uint32_t warning_count;
    gp_limits limits; /* with the defaults filled in */
    /* Copies of a mesh in one place, where they are too many to draw, and a node among them. */
    uint32_t pile_depth, pile_node;
    gp_image_decoder decoders[2]; /* the caller's, then the built-in one */
    gpi_arena arena;
    struct gpi_hold_entry *holds; /* the borrowed bytes */
};

/* Where a model keeps each gp_kind. Each kind's item starts with its name. */
typedef struct gpi_list_layout {
    uint16_t offset, item_size;
} gpi_list_layout;
extern const gpi_list_layout gpi_model_lists[GP_KIND_BUFFER + 1];

/* The decoder that takes a media type, which may be NULL, or NULL. */
const gp_image_decoder *gpi_model_decoder(const gp_model *model, const char *media_type);

gp_status gpi_check_image_size(const gp_model *model, uint32_t width, uint32_t height,
                               gp_error *error);

/* Whether pixels from a decoder are whole and within the limit. */
gp_status gpi_check_pixels(const gp_model *model, const gp_pixels *pixels, gp_error *error);

#define GPI_NO_TEXTURE ((gp_texture_use){.texture = GP_NONE, .scale = {1, 1}, .strength = 1})

/* The limits of options that may be NULL, with the defaults filled in. */
gp_limits gpi_limits_of(const gp_load_options *options);

/* An instance's own matrix, relative to its node. */
gpi_affine gpi_instance_matrix(const gp_model *model, const gp_node *node, int32_t instance);

/* Hands a block of base/memory.h over as bytes. */
gp_bytes gpi_bytes_of_block(const void *block, size_t size);
void gpi_bytes_release(gp_bytes bytes);

/* NULL when it has none of that name. */
const gp_attribute *gpi_find_attribute(const gp_primitive *primitive, const char *name);

#endif
