/* Loading .gltf and .glb: in one call, or in stages for hosts that fetch and decode on their own.
 */
#ifndef GLPICK_LOAD_H
#define GLPICK_LOAD_H

#include "model.h"

/* Bytes handed to the library. With `release` they are borrowed and must not change until it is
 * called, which happens exactly once, on failure too. Without it they are copied. */
typedef struct gp_bytes {
    const void *data;
    size_t size;
    void (*release)(void *user, const void *data);
    void *user;
} gp_bytes;

/* 8-bit RGBA rows from the top, not premultiplied, with no colour conversion. */
typedef struct gp_pixels {
    uint32_t width, height;
    gp_bytes rgba;
    uint64_t reserved[2];
} gp_pixels;

/* Decodes the images that the library cannot, such as AVIF. It is called during the load for
 * images that bear on a pick and later, when they are drawn, for the others. */
typedef struct gp_image_decoder {
    bool (*accepts)(void *user, const char *media_type);
    /* NULL for a host that supplies all pixels itself, to the staged load and the renderer. */
    gp_status (*decode)(void *user, const gp_image *image, gp_pixels *pixels, gp_error *error);
    void *user;
    uint64_t reserved[2];
} gp_image_decoder;

/* 0 means the default. */
typedef struct gp_limits {
    uint64_t memory;     /* decoded bytes: 8 GiB, or 2 GiB on 32-bit targets */
    uint32_t json_depth; /* 256; at most 4,096 */
    uint32_t image_size; /* pixels on a side: 16,384 */
    uint32_t objects;    /* primitives drawn, each node and instance counted: 16 million */
    /* How far what a file asks for may exceed what it holds: 64. See docs/files.md. */
    uint64_t amplification;
    uint64_t reserved[3];
} gp_limits;

typedef struct gp_load_options {
    /* The folder that a model's files must lie in or below. For gp_model_open it defaults to the
     * model's own. gp_model_load resolves URIs from it, and reads no file without it. */
    const char *root;
    gp_limits limits;
    gp_allocator allocator;
    gp_image_decoder image_decoder; /* must outlive the model */
    uint64_t reserved[8];
} gp_load_options;

/* Loads a file and those it names. Pass the result to gp_model_release. */
GP_API gp_model *gp_model_open(const char *path, const gp_load_options *options, gp_error *error);

/* The same for a file in memory. */
GP_API gp_model *gp_model_load(gp_bytes bytes, const gp_load_options *options, gp_error *error);

/* Decodes an image, with the model's decoder or a built-in one. */
GP_API gp_status gp_model_decode_image(const gp_model *model, int32_t image, gp_pixels *pixels,
                                       gp_error *error);
GP_API void gp_pixels_free(gp_pixels *pixels);

/* The image codecs of this build. The one-call loads have them; a staged load may be given them. */
GP_API gp_image_decoder gp_builtin_image_decoder(void);

/* The names of the codecs in this build, such as "png" and "draco"; NULL past the last. */
GP_API const char *gp_codec_name(uint32_t index);

/* The staged load does no I/O and decodes nothing itself. Create a loader, answer the needs that
 * gp_loader_needs lists, in any order, ask again until it lists none, and finish. */
typedef struct gp_loader gp_loader;

typedef enum gp_need_kind {
    GP_NEED_BUFFER,      /* the bytes of `uri` */
    GP_NEED_IMAGE,       /* the bytes of `uri` */
    GP_NEED_IMAGE_ALPHA, /* `input` decoded, because a pick reads its alpha */
    GP_NEED_MESHOPT,     /* `input` decompressed, as `meshopt` describes */
    GP_NEED_DRACO        /* `input` decompressed, as `draco` describes */
} gp_need_kind;

typedef struct gp_meshopt_stream {
    const char *mode, *filter; /* as in the file, such as "ATTRIBUTES" and "NONE" */
    uint32_t count, stride;
    uint64_t reserved[1];
} gp_meshopt_stream;

typedef struct gp_draco_attribute {
    uint32_t id; /* its unique id in the stream */
    gp_component component;
    uint32_t width;
    uint32_t reserved[1];
} gp_draco_attribute;

/* Answered with gp_loader_supply_draco. */
typedef struct gp_draco_stream {
    const gp_draco_attribute *attributes;
    uint32_t attribute_count;
    uint32_t vertex_count, index_count; /* as the accessors declare; the stream's may differ */
    uint64_t reserved[2];
} gp_draco_stream;

typedef struct gp_need {
    gp_need_kind kind;
    int32_t index;   /* the buffer, image or buffer view; GP_NONE for the buffer of a `schemaUri` */
    const char *uri; /* as the file has it */
    const char *media_type;
    const void *input;
    size_t input_size;
    gp_meshopt_stream meshopt;
    gp_draco_stream draco;
    uint64_t size_limit; /* what is left of the memory limit: decline rather than take more */
    uint64_t reserved[4];
} gp_need;

GP_API gp_loader *gp_loader_create(gp_bytes bytes, const gp_load_options *options, gp_error *error);
GP_API void gp_loader_destroy(gp_loader *loader);

/* Lists the next stage's needs, valid until the next call. All earlier ones must be answered. */
GP_API gp_status gp_loader_needs(gp_loader *loader, const gp_need **needs, size_t *count,
                                 gp_error *error);

GP_API gp_status gp_loader_supply(gp_loader *loader, const gp_need *need, gp_bytes bytes,
                                  gp_error *error);
GP_API gp_status gp_loader_supply_pixels(gp_loader *loader, const gp_need *need, gp_pixels pixels,
                                         gp_error *error);

/* `bytes` holds `index_count` 32-bit indices, then each attribute in the need's order: tightly
 * packed for `vertex_count` vertices, and padded to a multiple of 4 bytes. */
GP_API gp_status gp_loader_supply_draco(gp_loader *loader, const gp_need *need,
                                        uint32_t index_count, uint32_t vertex_count, gp_bytes bytes,
                                        gp_error *error);

/* Says that a need cannot be met. For an image that is a warning; otherwise the load fails with
 * `status`, and a message made of the need's place and `reason`. */
GP_API gp_status gp_loader_decline(gp_loader *loader, const gp_need *need, gp_status status,
                                   const char *reason, gp_error *error);

/* Validates and returns the model. The loader must still be destroyed. */
GP_API gp_model *gp_loader_finish(gp_loader *loader, gp_error *error);

#endif
