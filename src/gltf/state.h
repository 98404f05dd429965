/* What the stages of a load share. */
#ifndef GPI_GLTF_STATE_H
#define GPI_GLTF_STATE_H

#include "gltf/sniff.h"
#include "model/builder.h"

/* What a model does not keep of its buffers, views, accessors and images. */
typedef struct gpi_buffer_source {
    uint64_t declared, held; /* bytes */
    bool viewed;
} gpi_buffer_source;

typedef struct gpi_meshopt_source {
    const gpi_json *extension;
    gp_buffer_view compressed;
    gp_meshopt_stream stream;
} gpi_meshopt_source;

typedef struct gpi_accessor_source {
    uint64_t offset;
    const gpi_json *sparse;
    const struct gpi_draco_source *draco; /* the stream that fills it */
    bool dense;                           /* something needs all of its elements */
} gpi_accessor_source;

enum { GPI_TEXTURE_SOURCES = 4 };

typedef struct gpi_texture_source {
    int32_t images[GPI_TEXTURE_SOURCES]; /* the most wanted first */
} gpi_texture_source;

typedef struct gpi_image_source {
    const char *claimed_type;
    int32_t view;
    gpi_image_traits traits;
    uint8_t rank; /* among the sources of the first texture that may use it, from 1 */
    bool wants_alpha, asked, undecodable;
    gp_pixels *ids; /* where feature ids need all of its channels */
} gpi_image_source;

/* A primitive with KHR_draco_mesh_compression. */
typedef struct gpi_draco_source {
    const gpi_json *extension;
    int32_t view;
    gp_primitive *primitive;
    gp_draco_attribute *attributes;
    gp_attribute **targets; /* the primitive's, for each of those */
    uint32_t attribute_count;
    const struct gpi_draco_source *same_as; /* an earlier one that fills all of its accessors */
    struct gpi_draco_source *next;
} gpi_draco_source;

typedef struct gpi_need_state {
    bool answered;
    gpi_draco_source *draco;
} gpi_need_state;

struct gp_loader {
    gpi_model_builder builder; /* first, so that either leads to the other */
    const gpi_document *document;
    const gpi_json *lists[GP_KIND_BUFFER + 1]; /* by gp_kind; may be NULL */
    bool *essential[GP_KIND_BUFFER + 1];       /* by kind and index: see usage.h */
    gpi_buffer_source *buffers;
    gp_bytes chunk;                /* a GLB's binary one */
    gpi_meshopt_source **meshopts; /* by view; NULL where it is not compressed */
    gpi_accessor_source *accessors;
    gpi_texture_source *textures;
    gpi_image_source *images;
    gpi_draco_source *dracos;
    uint32_t spare_accessors; /* room in `accessors` that Draco primitives may need */

    uint32_t step;
    gp_need *needs;
    gpi_need_state *need_states;
    size_t need_count;
};

/* Reads one item of a top-level list into the model, whose array is there and zeroed. */
typedef bool gpi_item_reader(gp_loader *loader, const gpi_json *json, uint32_t index);

#endif
