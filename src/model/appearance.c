#include "model/appearance.h"

#include "base/error.h"
#include "model/builder.h"
#include "model/hierarchy.h"

/* All of it is one block, which gp_model_release frees. Its lists of textures follow. */
struct gp_appearance {
    gp_model model;
    gp_node node;
    gp_mesh mesh;
    gp_primitive primitive;
    gpi_geometry geometry;
    int32_t order;
    uint32_t position, subtree_end, first_geometry[2];
};

/* Whether the doubles from one field up to another are all finite. */
static bool are_finite(const void *first, const void *end)
{
    for (const char *at = first; at < (const char *)end; at += sizeof(double)) {
        double value = 0;
        memcpy(&value, at, sizeof value);
        if (!isfinite(value)) return false;
    }
    return true;
}

gp_status gpi_check_material(const gp_material *material, uint32_t texture_count, gp_error *error)
{
    bool valid = (uint32_t)material->alpha_mode <= GP_ALPHA_BLEND &&
                 are_finite(&material->alpha_cutoff, &material->attenuation_distance) &&
                 !isnan(material->attenuation_distance) && isfinite(material->dispersion) &&
                 are_finite(material->attenuation_color, material->textures);
    for (int i = 0; i < GP_TEXTURE_SLOT_CAPACITY; i++) {
        const gp_texture_use *use = &material->textures[i];
        if (!use->has_texture) continue;
        uint32_t count =
            use->appearance ? use->appearance->model.counts[GP_KIND_TEXTURE] : texture_count;
        if ((uint32_t)use->texture >= count)
            return GPI_FAIL_ARGUMENT(error, "there is no texture %d: the count is %u", use->texture,
                                     count);
        valid &= are_finite(use->offset, &use->appearance);
    }
    if (valid) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "a material needs a gp_alpha_mode and finite numbers");
}

/* The images are pixels already. */
static gp_status lend_pixels(void *user, const gp_image *image, gp_pixels *pixels, gp_error *error)
{
    (void)user;
    (void)error;
    *pixels = (gp_pixels){.width = image->width,
                          .height = image->height,
                          .rgba = {.data = image->data, .size = (size_t)image->size}};
    return GP_OK;
}

static int32_t alpha_texture(const gp_material *material)
{
    const gp_texture_use *use = &material->textures[GP_TEXTURE_BASE_COLOR];
    return material->alpha_mode != GP_ALPHA_OPAQUE && use->has_texture ? use->texture : GP_NONE;
}

static gp_status measure(const gp_model *model, const gp_texture_pixels *textures, uint32_t count,
                         uint64_t *size, gp_error *error)
{
    const gp_material *material = &model->default_material;
    if (count && !textures) return GPI_FAIL_ARGUMENT(error, "the textures are NULL");
    for (int i = 0; i < GP_TEXTURE_SLOT_CAPACITY; i++)
        if (material->textures[i].appearance)
            return GPI_FAIL_ARGUMENT(error, "only an override takes another appearance's texture");
    GPI_TRY(gpi_check_material(material, count, error));
    *size = sizeof(gp_appearance) + (material->name ? strlen(material->name) + 1 : 0);
    for (uint32_t i = 0; i < count && *size <= model->limits.memory; i++) {
        const gp_pixels *pixels = &textures[i].pixels;
        GPI_TRY(gpi_check_pixels(model, pixels, error));
        *size += sizeof(gp_texture) + sizeof(gp_image) + sizeof(gp_sampler) +
                 sizeof(gpi_alpha_plane) + sizeof(int32_t) +
                 (uint64_t)pixels->width * pixels->height *
                     (4 + ((int32_t)i == alpha_texture(material)));
    }
    if (*size <= model->limits.memory) return GP_OK;
    return gpi_fail(error, GP_ERROR_LIMIT, NULL, "the textures are over the memory limit");
}

/* Returns the first byte that is left. */
static uint8_t *add_textures(gp_appearance *made, const gp_texture_pixels *textures, uint32_t count)
{
    gp_model *model = &made->model;
    model->counts[GP_KIND_TEXTURE] = model->counts[GP_KIND_IMAGE] = count;
    model->counts[GP_KIND_SAMPLER] = count;
    model->textures = (gp_texture *)(made + 1);
    model->images = (gp_image *)(model->textures + count);
    model->samplers = (gp_sampler *)(model->images + count);
    model->alphas = (gpi_alpha_plane *)(model->samplers + count);
    model->image_twins = (int32_t *)(model->alphas + count);
    uint8_t *next = (uint8_t *)(model->image_twins + count);
    for (int32_t i = 0; i < (int32_t)count; i++) {
        const gp_pixels *pixels = &textures[i].pixels;
        size_t texels = (size_t)pixels->width * pixels->height;
        const uint8_t *rgba = memcpy(next, pixels->rgba.data, 4 * texels);
        next += 4 * texels;
        model->image_twins[i] = i;
        model->textures[i] = (gp_texture){.image = i, .sampler = i};
        model->samplers[i] = textures[i].sampler;
        model->samplers[i].name = NULL;
        model->images[i] = (gp_image){.media_type = "image/x-rgba",
                                      .data = rgba,
                                      .size = 4 * texels,
                                      .width = pixels->width,
                                      .height = pixels->height};
        model->alphas[i] = (gpi_alpha_plane){0};
        if (i != alpha_texture(&model->default_material)) continue;
        model->alphas[i] = (gpi_alpha_plane){next, pixels->width, pixels->height};
        for (size_t texel = 0; texel < texels; texel++) *next++ = rgba[4 * texel + 3];
    }
    return next;
}

static void add_node(gp_appearance *made)
{
    gp_model *model = &made->model;
    gpi_node_init(&made->node, 0);
    made->node.mesh = 0;
    made->mesh = (gp_mesh){.primitives = &made->primitive, .primitive_count = 1};
    made->primitive =
        (gp_primitive){.mode = GP_MODE_TRIANGLES, .indices = GP_NONE, .material = GP_NONE};
    made->geometry.primitive = &made->primitive;
    made->subtree_end = made->first_geometry[1] = model->geometry_count = 1;
    model->counts[GP_KIND_NODE] = model->counts[GP_KIND_MESH] = 1;
    model->nodes = &made->node;
    model->meshes = &made->mesh;
    model->geometries = &made->geometry;
    model->first_geometry = made->first_geometry;
    model->order = &made->order;
    model->position = &made->position;
    model->subtree_end = &made->subtree_end;
}

static gp_appearance *create(const gp_material *material, const gp_texture_pixels *textures,
                             uint32_t count, const gp_load_options *options, gp_error *error)
{
    gp_model model = {.memory.allocator = options ? options->allocator : (gp_allocator){0},
                      .references = 1,
                      .default_scene = GP_NONE,
                      .limits = gpi_limits_of(options),
                      .decoders = {{.decode = lend_pixels}}};
    if (material) model.default_material = *material;
    else gp_material_init(&model.default_material);
    uint64_t size = 0;
    if (measure(&model, textures, count, &size, error) != GP_OK) return NULL;
    gp_appearance *made = gpi_alloc_detached(model.memory.allocator, (size_t)size, 1);
    if (!made) {
        gpi_fail_memory(error);
        return NULL;
    }
    *made = (gp_appearance){.model = model};
    add_node(made);
    uint8_t *rest = add_textures(made, textures, count);
    const char **name = &made->model.default_material.name;
    if (*name) *name = memcpy(rest, *name, strlen(*name) + 1);
    return made;
}

gp_appearance *gp_appearance_create(const gp_material *material, const gp_texture_pixels *textures,
                                    uint32_t count, const gp_load_options *options, gp_error *error)
{
    gp_appearance *made = create(material, textures, count, options, error);
    for (uint32_t i = 0; textures && i < count; i++) gpi_bytes_release(textures[i].pixels.rgba);
    return made;
}

void gp_appearance_release(gp_appearance *appearance)
{
    gp_model_release(gpi_appearance_model(appearance));
}
