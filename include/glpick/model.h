/* A model: the validated, immutable contents of a glTF file. Every index in it is in range or
 * GP_NONE, every pointer lives as long as the model, and a missing or empty name is NULL. */
#ifndef GLPICK_MODEL_H
#define GLPICK_MODEL_H

#include "material.h"

typedef struct gp_model gp_model;

typedef enum gp_kind {
    GP_KIND_SCENE,
    GP_KIND_NODE,
    GP_KIND_MESH,
    GP_KIND_MATERIAL,
    GP_KIND_TEXTURE,
    GP_KIND_IMAGE,
    GP_KIND_SAMPLER,
    GP_KIND_SKIN,
    GP_KIND_CAMERA,
    GP_KIND_LIGHT,
    GP_KIND_ANIMATION,
    GP_KIND_VARIANT,
    GP_KIND_ACCESSOR,
    GP_KIND_BUFFER_VIEW,
    GP_KIND_BUFFER
} gp_kind;

typedef struct gp_buffer {
    const char *name;
    const char *uri;  /* NULL for a GLB's chunk or a data URI */
    const void *data; /* NULL for a fallback buffer of a compressed file */
    uint64_t size;
    uint64_t reserved[2];
} gp_buffer;

typedef struct gp_buffer_view {
    const char *name;
    int32_t buffer;
    uint32_t stride; /* 0 when tightly packed */
    uint64_t offset, size;
    const void *data; /* decompressed */
    uint64_t reserved[2];
} gp_buffer_view;

typedef enum gp_component {
    GP_COMPONENT_INT8 = 5120,
    GP_COMPONENT_UINT8 = 5121,
    GP_COMPONENT_INT16 = 5122,
    GP_COMPONENT_UINT16 = 5123,
    GP_COMPONENT_UINT32 = 5125,
    GP_COMPONENT_FLOAT = 5126
} gp_component;

typedef enum gp_accessor_type {
    GP_TYPE_SCALAR,
    GP_TYPE_VEC2,
    GP_TYPE_VEC3,
    GP_TYPE_VEC4,
    GP_TYPE_MAT2,
    GP_TYPE_MAT3,
    GP_TYPE_MAT4
} gp_accessor_type;

typedef struct gp_accessor {
    const char *name;
    int32_t buffer_view;
    gp_component component;
    gp_accessor_type type;
    uint32_t width; /* components in an element */
    uint32_t count; /* elements */
    uint32_t stride;
    bool normalized, sparse;
    /* Element i starts at data + i * stride, perhaps unaligned, with sparse values applied and
     * compression undone. */
    const void *data;
    uint64_t reserved[1];
} gp_accessor;

typedef enum gp_mode {
    GP_MODE_POINTS,
    GP_MODE_LINES,
    GP_MODE_LINE_LOOP,
    GP_MODE_LINE_STRIP,
    GP_MODE_TRIANGLES,
    GP_MODE_TRIANGLE_STRIP,
    GP_MODE_TRIANGLE_FAN
} gp_mode;

typedef struct gp_attribute {
    const char *name; /* such as "TEXCOORD_0" */
    int32_t accessor;
    uint32_t reserved[1];
} gp_attribute;

typedef struct gp_morph_target {
    const gp_attribute *attributes;
    uint32_t attribute_count;
    uint32_t reserved[3];
} gp_morph_target;

typedef struct gp_primitive {
    gp_mode mode;
    int32_t indices, material;
    uint32_t element_count; /* triangles, lines or points */
    uint32_t attribute_count, target_count;
    const gp_attribute *attributes;
    const gp_morph_target *targets;
    const int32_t *variant_materials; /* one for each variant, or NULL when none changes it */
    uint64_t reserved[2];
} gp_primitive;

typedef struct gp_mesh {
    const char *name;
    const gp_primitive *primitives;
    const double *weights; /* the default weight of each morph target */
    uint32_t primitive_count, weight_count;
    uint64_t reserved[2];
} gp_mesh;

typedef struct gp_node {
    const char *name;
    int32_t parent, mesh, skin, camera, light;
    uint32_t child_count;
    const int32_t *children;
    const gp_mat4 *matrix; /* NULL when the file gives `trs` */
    gp_trs trs;            /* with a unit rotation; taken from `matrix` when there is one */
    const double *weights; /* one for each of its mesh's targets: its own, else the mesh's */
    /* EXT_mesh_gpu_instancing: 0 without it, and the accessors of its attributes. */
    uint32_t instance_count;
    int32_t instance_translation, instance_rotation, instance_scale;
    bool visible, selectable, hoverable; /* its own flags, not its ancestors' */
    /* Its index in the file, which is its own unless it was added after the file's nodes: a copy of
     * one with several parents has that one's, and CESIUM_RTC's centre has GP_NONE. */
    int32_t file_node;
    uint32_t reserved[3];
} gp_node;

/* One of the file's `scenes`. A gp_scene is what models are placed in. */
typedef struct gp_file_scene {
    const char *name;
    const int32_t *nodes;
    uint32_t node_count;
    uint64_t reserved[2];
} gp_file_scene;

typedef struct gp_skin {
    const char *name;
    const int32_t *joints;
    uint32_t joint_count;
    int32_t inverse_bind_matrices, skeleton;
    uint64_t reserved[2];
} gp_skin;

/* One of the file's `cameras`. gp_scene_camera turns it into a gp_camera. */
typedef struct gp_file_camera {
    const char *name;
    bool orthographic;
    double yfov, aspect_ratio; /* aspect_ratio is 0 when not given */
    double xmag, ymag;
    double znear, zfar; /* zfar is 0 when infinite */
    uint64_t reserved[2];
} gp_file_camera;

typedef enum gp_light_type { GP_LIGHT_DIRECTIONAL, GP_LIGHT_POINT, GP_LIGHT_SPOT } gp_light_type;

typedef struct gp_light {
    const char *name;
    gp_light_type type;
    double color[3], intensity;
    double range; /* 0 when infinite */
    double inner_cone_angle, outer_cone_angle;
    uint64_t reserved[2];
} gp_light;

/* Filters and wrap modes are GL's constants, as in the file; a filter is 0 when not given. */
typedef struct gp_sampler {
    const char *name;
    uint32_t mag_filter, min_filter, wrap_s, wrap_t;
    uint64_t reserved[2];
} gp_sampler;

typedef struct gp_texture {
    const char *name;
    int32_t image; /* the best of its sources that can be decoded */
    int32_t sampler;
    uint64_t reserved[2];
} gp_texture;

typedef struct gp_image {
    const char *name;
    const char *uri;        /* NULL when embedded */
    const char *media_type; /* from its bytes, whatever the file claims; NULL when unknown */
    const void *data;       /* still encoded; NULL when missing */
    uint64_t size;
    uint32_t width, height; /* 0 when unknown */
    int32_t fallback; /* the image that textures show if this one cannot be decoded, or GP_NONE */
    uint32_t reserved[3];
} gp_image;

typedef enum gp_interpolation {
    GP_INTERPOLATION_LINEAR,
    GP_INTERPOLATION_STEP,
    GP_INTERPOLATION_CUBICSPLINE
} gp_interpolation;

/* What a channel drives. KHR_animation_pointer to a node gives the same paths as core glTF. */
typedef enum gp_path {
    GP_PATH_UNKNOWN, /* kept, and not played */
    GP_PATH_TRANSLATION,
    GP_PATH_ROTATION,
    GP_PATH_SCALE,
    GP_PATH_WEIGHTS,
    GP_PATH_VISIBLE,
    GP_PATH_SELECTABLE,
    GP_PATH_HOVERABLE,
    GP_PATH_MATERIAL,
    GP_PATH_CAMERA,
    GP_PATH_LIGHT
} gp_path;

/* A channel with its sampler. */
typedef struct gp_channel {
    gp_path path;
    int32_t target; /* the node, material, camera or light */
    gp_interpolation interpolation;
    int32_t input, output; /* accessors; GP_NONE where the sampler is unusable */
    const char *pointer;   /* KHR_animation_pointer's, or NULL */
    uint64_t reserved[1];
} gp_channel;

typedef struct gp_animation {
    const char *name;
    const gp_channel *channels;
    uint32_t channel_count;
    double start, end; /* the times of its first and last keys */
    uint64_t reserved[2];
} gp_animation;

/* Something that was repaired or left out. */
typedef struct gp_warning {
    const char *where; /* a JSON pointer, or empty */
    const char *message;
    uint64_t reserved[2];
} gp_warning;

/* A model starts with one reference, and each placement of it holds another. */
GP_API gp_model *gp_model_retain(gp_model *model);
GP_API void gp_model_release(gp_model *model);

GP_API uint32_t gp_model_count(const gp_model *model, gp_kind kind);
GP_API const char *gp_model_name(const gp_model *model, gp_kind kind, int32_t index);

/* The indices of the things of a kind that have exactly this name. */
GP_API size_t gp_model_find(const gp_model *model, gp_kind kind, const char *name, int32_t *indices,
                            size_t capacity);

/* The file's `scene`, else the first, else GP_NONE. */
GP_API int32_t gp_model_default_scene(const gp_model *model);

/* Each returns NULL for an index out of range, GP_NONE included. */
GP_API const gp_file_scene *gp_model_scene(const gp_model *model, int32_t index);
GP_API const gp_node *gp_model_node(const gp_model *model, int32_t index);
GP_API const gp_mesh *gp_model_mesh(const gp_model *model, int32_t index);
GP_API const gp_material *gp_model_material(const gp_model *model, int32_t index);
GP_API const gp_texture *gp_model_texture(const gp_model *model, int32_t index);
GP_API const gp_image *gp_model_image(const gp_model *model, int32_t index);
GP_API const gp_sampler *gp_model_sampler(const gp_model *model, int32_t index);
GP_API const gp_skin *gp_model_skin(const gp_model *model, int32_t index);
GP_API const gp_file_camera *gp_model_camera(const gp_model *model, int32_t index);
GP_API const gp_light *gp_model_light(const gp_model *model, int32_t index);
GP_API const gp_animation *gp_model_animation(const gp_model *model, int32_t index);
GP_API const gp_buffer_view *gp_model_buffer_view(const gp_model *model, int32_t index);
GP_API const gp_buffer *gp_model_buffer(const gp_model *model, int32_t index);
GP_API const gp_warning *gp_model_warning(const gp_model *model, int32_t index);

/* The same. A sparse morph target is kept sparse, and takes its full size only when it is first
 * asked for here: NULL too if that would pass the memory limit, or memory is short. */
GP_API const gp_accessor *gp_model_accessor(const gp_model *model, int32_t index);

/* For an accessor's type and count, at no cost. Its `data` may be NULL, and is then not to be read.
 */
GP_API const gp_accessor *gp_model_accessor_layout(const gp_model *model, int32_t index);

/* The accessor of an attribute such as "NORMAL", or GP_NONE. */
GP_API int32_t gp_primitive_attribute(const gp_primitive *primitive, const char *name);

/* Decodes `count` elements from `first` on into count * width values. */
GP_API gp_status gp_accessor_read_floats(const gp_accessor *accessor, uint32_t first,
                                         uint32_t count, float *values, gp_error *error);
GP_API gp_status gp_accessor_read_uints(const gp_accessor *accessor, uint32_t first, uint32_t count,
                                        uint32_t *values, gp_error *error);

/* The vertices of an element, in the specification's order. Returns how many it has: 3, 2, 1, or
 * 0 when there is no such element. */
GP_API uint32_t gp_model_element_vertices(const gp_model *model, int32_t mesh, int32_t primitive,
                                          uint32_t element, uint32_t vertices[3]);

/* The nodes from the root down to `node`, itself included. */
GP_API size_t gp_model_node_path(const gp_model *model, int32_t node, int32_t *nodes,
                                 size_t capacity);

/* Writes the value at a JSON pointer, such as "/nodes/3/extras", as one line of strict JSON. Like
 * snprintf, returns its whole length and terminates what fits. Returns 0 when there is none. */
GP_API size_t gp_model_json(const gp_model *model, const char *pointer, char *text,
                            size_t capacity);

/* The string or number at a JSON pointer: NULL or false when there is none of that type. */
GP_API const char *gp_model_json_string(const gp_model *model, const char *pointer);
GP_API bool gp_model_json_number(const gp_model *model, const char *pointer, double *number);

#endif
