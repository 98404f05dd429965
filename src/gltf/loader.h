/* What the parts of the glTF loader share. */
#ifndef GPI_GLTF_LOADER_H
#define GPI_GLTF_LOADER_H

#include "model/builder.h"

/* What a model does not keep of its views, accessors and images. */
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
    bool opaque, wants_alpha;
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
    gpi_model_builder builder;
    const gpi_document *document;
    const gpi_json *lists[GP_KIND_BUFFER + 1]; /* by gp_kind; may be NULL */
    gp_bytes chunk;                            /* a GLB's binary one */
    gpi_meshopt_source **meshopts;             /* by view; NULL where it is not compressed */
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

/* For the one-call loads, which have image codecs. Their `user` is the model's allocator. */
gp_loader *gpi_loader_create(gp_bytes bytes, const gp_load_options *options,
                             gp_image_decoder builtin, gp_error *error);

/* Finds the JSON and the binary chunk in a file's bytes, which it takes, and parses the JSON. */
bool gpi_read_container(gp_loader *loader, gp_bytes bytes);

/* Makes padded text valid UTF-8, with a warning. Returns the most JSON values that it can hold. */
size_t gpi_prepare_text(gpi_model_builder *builder, char *text, size_t size);

/* What bytes that should be a model's are instead, for a message, or NULL. */
const char *gpi_impostor(const void *data, size_t size);

/* Members of JSON objects are read by tables of these, which end with a NULL name. A member that
 * is missing or null leaves its destination as it is. */
typedef enum gpi_field_type {
    GPI_FIELD_TEXT,       /* const char *; NULL when empty or of another type */
    GPI_FIELD_BOOL,       /* bool */
    GPI_FIELD_U32,        /* uint32_t */
    GPI_FIELD_U64,        /* uint64_t */
    GPI_FIELD_INDEX,      /* int32_t, into the gp_kind `argument` */
    GPI_FIELD_LOOK_INDEX, /* the same, where exporters write -1 for none */
    GPI_FIELD_WORD,       /* uint32_t, the place in `detail`, a list of words that ends with "" */
    GPI_FIELD_DOUBLES,    /* `argument` of them; a lone number when that is 1 */
    GPI_FIELD_ARRAY,      /* const gpi_json * */
    GPI_FIELD_OBJECT,     /* const gpi_json * */
    GPI_FIELD_NESTED      /* an object that is read by the table `detail` */
} gpi_field_type;

typedef struct gpi_field {
    const char *name;
    const void *detail;
    uint16_t offset;
    uint8_t argument;
    uint8_t type : 7;
    bool required : 1;
} gpi_field;

/* These take their offsets in the type that is defined as OWNER. */
#define GPI_FIELD(name, type, member, argument)                                                    \
    {                                                                                              \
        name, NULL, offsetof(OWNER, member), argument, GPI_FIELD_##type, false                     \
    }
#define GPI_REQUIRED(name, type, member, argument)                                                 \
    {                                                                                              \
        name, NULL, offsetof(OWNER, member), argument, GPI_FIELD_##type, true                      \
    }
#define GPI_WORD(name, member, words, required)                                                    \
    {                                                                                              \
        name, words, offsetof(OWNER, member), 0, GPI_FIELD_WORD, required                          \
    }
#define GPI_NESTED(name, ...)                                                                      \
    {                                                                                              \
        name, (const gpi_field[]){__VA_ARGS__, {0}}, 0, 0, GPI_FIELD_NESTED, false                 \
    }

bool gpi_read_fields(gp_loader *loader, const gpi_json *object, const gpi_field *fields, void *to);
bool gpi_read_index(gp_loader *loader, const gpi_json *value, gp_kind kind, int32_t *index);
bool gpi_read_doubles(gp_loader *loader, const gpi_json *array, uint32_t count, double *values);

/* An array of indices, which may be NULL. */
bool gpi_read_indices(gp_loader *loader, const gpi_json *array, gp_kind kind,
                      const int32_t **indices, uint32_t *count);

/* The doubles that the rest of a JSON pointer names, and their offset. NULL for anything else. */
const gpi_field *gpi_find_field(const gpi_field *fields, const char *pointer, uint32_t *offset);
const gpi_field *gpi_find_material_field(const gp_material *material, const char *pointer,
                                         uint32_t *offset);

/* Steps past `prefix` where the text starts with it. */
bool gpi_skip(const char **text, const char *prefix);

/* An extension of an object. Both may be NULL. */
const gpi_json *gpi_extension(const gp_loader *loader, const gpi_json *object, const char *name);

static inline const gpi_json *gpi_member(const gp_loader *loader, const gpi_json *object,
                                         const char *name)
{
    return gpi_json_member(loader->document, object, name);
}

static inline const gpi_json *gpi_prim_ref(const gp_loader *loader, const gpi_json *list,
                                           uint32_t i)
{
    return gpi_json_item(loader->document, list, i);
}

/* Reads one item of a top-level list into the model, whose array is there and zeroed. */
typedef bool gpi_item_reader(gp_loader *loader, const gpi_json *json, uint32_t index);
gpi_item_reader gpi_read_buffer, gpi_read_view, gpi_read_accessor, gpi_read_image, gpi_read_sampler,
    gpi_read_texture, gpi_read_material, gpi_read_variant, gpi_read_mesh, gpi_read_camera,
    gpi_read_light, gpi_read_skin, gpi_read_node, gpi_read_scene, gpi_read_animation;

extern const gpi_field gpi_camera_fields[], gpi_light_fields[], gpi_texture_use_fields[],
    gpi_view_fields[];

/* Reads all that needs no buffer. */
bool gpi_read_document(gp_loader *loader);

/* NULL on failure. */
gp_need *gpi_add_need(gp_loader *loader, gp_need_kind kind, uint32_t index);
gp_need *gpi_add_decoding(gp_loader *loader, gp_need_kind kind, uint32_t index, const void *input,
                          uint64_t size);

/* Steps over one byte of a URI, or its escape. A % that starts no escape stands for itself. */
char gpi_take_uri_byte(const char **text);

bool gpi_is_data_uri(const char *uri);

/* The bytes of a data URI, which the model then holds. False when it is malformed. */
bool gpi_decode_data_uri(gp_loader *loader, const gpi_json *uri, const void **data, size_t *size);

/* Buffers, views and accessors. */
bool gpi_plan_accessors(gp_loader *loader);
bool gpi_ask_buffers(gp_loader *loader);
bool gpi_ask_fallback_buffers(gp_loader *loader);
bool gpi_set_buffer(gp_loader *loader, uint32_t index, const void *data, size_t size);
bool gpi_bind_view(gpi_model_builder *builder, gp_buffer_view *view);
bool gpi_bind_views(gp_loader *loader);
bool gpi_bind_accessors(gp_loader *loader);

/* Compression. */
const gpi_json *gpi_meshopt_extension(const gp_loader *loader, const gpi_json *object);
bool gpi_read_meshopt(gp_loader *loader, const gpi_json *json, uint32_t view);
bool gpi_ask_meshopt(gp_loader *loader);
bool gpi_set_meshopt(gp_loader *loader, uint32_t view, const void *data, size_t size);
bool gpi_read_draco(gp_loader *loader, const gpi_json *json, gp_primitive *primitive);
bool gpi_ask_draco(gp_loader *loader);
bool gpi_set_draco(gp_loader *loader, gpi_draco_source *draco, uint32_t index_count,
                   uint32_t vertex_count, const uint8_t *data, size_t size);
bool gpi_draco_has_fallback(const gp_loader *loader, const gpi_draco_source *draco);
void gpi_share_draco(gp_loader *loader);

/* Images and feature ids. */
bool gpi_sniff_image(gp_image *image); /* true when it cannot have alpha */
bool gpi_ask_images(gp_loader *loader);
bool gpi_choose_images(gp_loader *loader);
void gpi_share_alphas(gp_loader *loader);
bool gpi_ask_pixels(gp_loader *loader);
bool gpi_set_pixels(gp_loader *loader, uint32_t image, gp_pixels pixels);
bool gpi_read_features(gp_loader *loader);

#endif
