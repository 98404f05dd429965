#include "model/model.h"

#include "base/error.h"
#include "geometry/components.h"

enum { DEEPEST_JSON = 4096 }; /* reading and writing it recurse */

#define LIST(field)                                                                                \
    {                                                                                              \
        offsetof(gp_model, field), sizeof *((gp_model *)0)->field                                  \
    }

const gpi_list_layout gpi_model_lists[] = {
    LIST(scenes),     LIST(nodes),    LIST(meshes),    LIST(materials),    LIST(textures),
    LIST(images),     LIST(samplers), LIST(skins),     LIST(cameras),      LIST(lights),
    LIST(animations), LIST(variants), LIST(accessors), LIST(buffer_views), LIST(buffers)};

uint32_t gp_model_count(const gp_model *model, gp_kind kind)
{
    return (size_t)kind < GPI_COUNT_OF(gpi_model_lists) ? model->counts[kind] : 0;
}

static const void *item(const gp_model *model, gp_kind kind, int32_t index)
{
    if ((uint32_t)index >= gp_model_count(model, kind)) return NULL;
    const char *items = NULL;
    memcpy(&items, (const char *)model + gpi_model_lists[kind].offset, sizeof items);
    return items + (size_t)index * gpi_model_lists[kind].item_size;
}

#define GETTER(name, type, kind)                                                                   \
    const type *gp_model_##name(const gp_model *model, int32_t index)                              \
    {                                                                                              \
        return item(model, kind, index);                                                           \
    }

GETTER(scene, gp_file_scene, GP_KIND_SCENE)
GETTER(node, gp_node, GP_KIND_NODE)
GETTER(mesh, gp_mesh, GP_KIND_MESH)
GETTER(material, gp_material, GP_KIND_MATERIAL)
GETTER(texture, gp_texture, GP_KIND_TEXTURE)
GETTER(image, gp_image, GP_KIND_IMAGE)
GETTER(sampler, gp_sampler, GP_KIND_SAMPLER)
GETTER(skin, gp_skin, GP_KIND_SKIN)
GETTER(camera, gp_file_camera, GP_KIND_CAMERA)
GETTER(light, gp_light, GP_KIND_LIGHT)
GETTER(animation, gp_animation, GP_KIND_ANIMATION)
GETTER(accessor_layout, gp_accessor, GP_KIND_ACCESSOR)
GETTER(buffer_view, gp_buffer_view, GP_KIND_BUFFER_VIEW)
GETTER(buffer, gp_buffer, GP_KIND_BUFFER)

/* The expanded copy of a sparse accessor, with its elements after it. Threads may race to make it.
 */
static const gp_accessor *expand(gp_model *model, const gp_accessor *accessor, gpi_sparse *sparse)
{
    void *known = __atomic_load_n(&sparse->expanded, __ATOMIC_ACQUIRE);
    if (known) return known;
    uint64_t size = sizeof *accessor + (uint64_t)accessor->count * accessor->stride;
    if (size + __atomic_load_n(&model->memory.used, __ATOMIC_RELAXED) > model->limits.memory)
        return NULL;
    gp_accessor *made = gpi_alloc_zeroed(&model->memory, (size_t)size, 1);
    if (!made) return NULL;
    *made = *accessor;
    made->data = made + 1;
    gpi_sparse_apply(sparse, accessor->stride, (uint8_t *)(made + 1));
    if (__atomic_compare_exchange_n(&sparse->expanded, &known, made, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return made;
    gpi_free(made);
    return known;
}

const gp_accessor *gp_model_accessor(const gp_model *model, int32_t index)
{
    const gp_accessor *accessor = item(model, GP_KIND_ACCESSOR, index);
    if (!accessor || (uint32_t)index >= model->sparse_count || accessor->data) return accessor;
    return expand((gp_model *)model, accessor, model->sparse[index]);
}

const gp_warning *gp_model_warning(const gp_model *model, int32_t index)
{
    return (uint32_t)index < model->warning_count ? &model->warnings[index] : NULL;
}

const char *gp_model_name(const gp_model *model, gp_kind kind, int32_t index)
{
    const char *const *name = item(model, kind, index);
    return name ? *name : NULL;
}

size_t gp_model_find(const gp_model *model, gp_kind kind, const char *name, int32_t *indices,
                     size_t capacity)
{
    size_t found = 0;
    for (int32_t i = 0; name && (uint32_t)i < gp_model_count(model, kind); i++) {
        const char *own = gp_model_name(model, kind, i);
        if (!own || strcmp(own, name) != 0) continue;
        if (found < capacity) indices[found] = i;
        found++;
    }
    return found;
}

int32_t gp_model_default_scene(const gp_model *model)
{
    return model->default_scene;
}

const gp_attribute *gpi_find_attribute(const gp_primitive *primitive, const char *name)
{
    for (uint32_t i = primitive->attribute_count; i-- > 0;)
        if (strcmp(primitive->attributes[i].name, name) == 0) return &primitive->attributes[i];
    return NULL;
}

int32_t gp_primitive_attribute(const gp_primitive *primitive, const char *name)
{
    const gp_attribute *attribute = gpi_find_attribute(primitive, name);
    return attribute ? attribute->accessor : GP_NONE;
}

uint32_t gp_model_element_vertices(const gp_model *model, int32_t mesh, int32_t primitive,
                                   uint32_t element, uint32_t vertices[3])
{
    const gp_mesh *owner = gp_model_mesh(model, mesh);
    if (!owner || (uint32_t)primitive >= owner->primitive_count) return 0;
    const gpi_geometry *geometry =
        &model->geometries[model->first_geometry[mesh] + (uint32_t)primitive];
    if (element >= geometry->element_count) return 0;
    gpi_geometry_element(geometry, element, vertices);
    return geometry->corners;
}

size_t gp_model_node_path(const gp_model *model, int32_t node, int32_t *nodes, size_t capacity)
{
    if (!gp_model_node(model, node)) return 0;
    size_t length = 0;
    for (int32_t at = node; at != GP_NONE; at = model->nodes[at].parent) length++;
    for (size_t place = length; place-- > 0; node = model->nodes[node].parent)
        if (place < capacity) nodes[place] = node;
    return length;
}

const gp_image_decoder *gpi_model_decoder(const gp_model *model, const char *media_type)
{
    for (size_t i = 0; media_type && i < GPI_COUNT_OF(model->decoders); i++) {
        const gp_image_decoder *decoder = &model->decoders[i];
        if (decoder->accepts ? decoder->accepts(decoder->user, media_type) : !!decoder->decode)
            return decoder;
    }
    return NULL;
}

gp_status gpi_check_image_size(const gp_model *model, uint32_t width, uint32_t height,
                               gp_error *error)
{
    uint32_t limit = model->limits.image_size;
    if (width <= limit && height <= limit) return GP_OK;
    return gpi_fail(error, GP_ERROR_LIMIT, NULL,
                    "the image is %u by %u pixels, over the limit of %u a side", width, height,
                    limit);
}

gp_status gpi_check_pixels(const gp_model *model, const gp_pixels *pixels, gp_error *error)
{
    GPI_TRY(gpi_check_image_size(model, pixels->width, pixels->height, error));
    uint64_t count = (uint64_t)pixels->width * pixels->height;
    if (!count || !pixels->rgba.data || pixels->rgba.size / 4 < count)
        return GPI_FAIL_ARGUMENT(error, "the decoded bytes do not fill the image");
    return GP_OK;
}

gp_status gp_model_decode_image(const gp_model *model, int32_t image, gp_pixels *pixels,
                                gp_error *error)
{
    const gp_image *source = gp_model_image(model, image);
    if (!source) return GPI_FAIL_ARGUMENT(error, "there is no image %d", image);
    if (!source->data) return gpi_fail(error, GP_ERROR_FILE, NULL, "image %d is missing", image);
    const gp_image_decoder *decoder = gpi_model_decoder(model, source->media_type);
    if (!decoder || !decoder->decode)
        return gpi_fail(error, GP_ERROR_UNSUPPORTED, NULL, "there is no decoder for %s",
                        source->media_type ? source->media_type : "this kind of image");
    gp_pixels decoded = {0};
    gp_error reason = {.message = "the image cannot be decoded"};
    gp_status status = decoder->decode(decoder->user, source, &decoded, &reason);
    if (status != GP_OK) return gpi_fail(error, status, NULL, "%s", reason.message);
    status = gpi_check_pixels(model, &decoded, error);
    if (status == GP_OK) *pixels = decoded;
    else gp_pixels_free(&decoded);
    return status;
}

static void release_block(void *user, const void *block)
{
    (void)user;
    gpi_free(block);
}

gp_bytes gpi_bytes_of_block(const void *block, size_t size)
{
    return (gp_bytes){block, size, release_block, NULL};
}

void gpi_bytes_release(gp_bytes bytes)
{
    if (bytes.release) bytes.release(bytes.user, bytes.data);
}

gp_limits gpi_limits_of(const gp_load_options *options)
{
    gp_limits limits = options ? options->limits : (gp_limits){0};
    uint64_t most_memory = SIZE_MAX > UINT32_MAX ? (uint64_t)1 << 56 : (uint64_t)15 << 28;
    if (!limits.memory) limits.memory = (uint64_t)(SIZE_MAX > UINT32_MAX ? 8 : 2) << 30;
    if (limits.memory > most_memory) limits.memory = most_memory;
    if (!limits.json_depth) limits.json_depth = 256;
    if (limits.json_depth > DEEPEST_JSON) limits.json_depth = DEEPEST_JSON;
    if (!limits.image_size) limits.image_size = 16384;
    if (!limits.amplification) limits.amplification = 64;
    if (!limits.objects) limits.objects = 16000000;
    return limits;
}

gpi_affine gpi_instance_matrix(const gp_model *model, const gp_node *node, int32_t instance)
{
    const int32_t accessors[3] = {node->instance_translation, node->instance_rotation,
                                  node->instance_scale};
    double v[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    for (int i = 0; i < 3; i++)
        if (accessors[i] != GP_NONE)
            gpi_accessor_element(&model->accessors[accessors[i]], (uint32_t)instance, v[i]);
    gp_trs trs = {{v[0][0], v[0][1], v[0][2]},
                  gpi_quat_normalize((gp_quat){v[1][0], v[1][1], v[1][2], v[1][3]}),
                  {v[2][0], v[2][1], v[2][2]}};
    return gpi_affine_from_trs(&trs);
}

void gp_pixels_free(gp_pixels *pixels)
{
    if (!pixels) return;
    gpi_bytes_release(pixels->rgba);
    *pixels = (gp_pixels){0};
}

void gp_material_init(gp_material *material)
{
    memset(material, 0, sizeof *material);
    material->alpha_cutoff = 0.5;
    material->base_color[3] = material->metallic = material->roughness = 1;
    material->emissive_strength = material->specular = 1;
    material->ior = 1.5;
    material->attenuation_distance = INFINITY;
    material->iridescence_ior = 1.3;
    material->iridescence_thickness_min = 100;
    material->iridescence_thickness_max = 400;
    for (int i = 0; i < 3; i++)
        material->base_color[i] = material->specular_color[i] = material->attenuation_color[i] = 1;
    for (int slot = 0; slot < GP_TEXTURE_SLOT_CAPACITY; slot++)
        material->textures[slot] = GPI_NO_TEXTURE;
}
