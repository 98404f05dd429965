#include "gltf/images.h"

#include "geometry/texels.h"
#include "gltf/container.h"
#include "gltf/data_uri.h"
#include "gltf/fields.h"
#include "gltf/needs.h"
#include "gltf/sniff.h"

#define OWNER gp_sampler
static const gpi_field sampler_fields[] = {
    GPI_FIELD("magFilter", U32, mag_filter, 0), GPI_FIELD("minFilter", U32, min_filter, 0),
    GPI_FIELD("wrapS", U32, wrap_s, 0),         GPI_FIELD("wrapT", U32, wrap_t, 0),
    GPI_FIELD("name", TEXT, name, 0),           {0}};
#undef OWNER

static uint32_t valid_filter(uint32_t filter, bool minifies)
{
    bool mipmapped = filter >= GPI_FIRST_MIPMAP_FILTER && filter <= GPI_LAST_MIPMAP_FILTER;
    return filter == GPI_NEAREST || filter == GPI_LINEAR || (minifies && mipmapped) ? filter : 0;
}

static uint32_t valid_wrap(uint32_t wrap)
{
    return wrap == GPI_CLAMP || wrap == GPI_MIRROR ? wrap : GPI_REPEAT;
}

bool gpi_read_sampler(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    gp_sampler read = {.wrap_s = GPI_REPEAT, .wrap_t = GPI_REPEAT};
    if (!gpi_read_fields(loader, json, sampler_fields, &read)) return false;
    gp_sampler *sampler = &loader->builder.model->samplers[index];
    *sampler = (gp_sampler){.name = read.name,
                            .mag_filter = valid_filter(read.mag_filter, false),
                            .min_filter = valid_filter(read.min_filter, true),
                            .wrap_s = valid_wrap(read.wrap_s),
                            .wrap_t = valid_wrap(read.wrap_t)};
    if (sampler->mag_filter != read.mag_filter || sampler->min_filter != read.min_filter ||
        sampler->wrap_s != read.wrap_s || sampler->wrap_t != read.wrap_t)
        gpi_warn(gpi_at(&loader->builder, json), "",
                 "an unknown filter or wrap mode takes the default");
    return true;
}

typedef struct texture_json {
    gp_texture texture;
    int32_t sources[GPI_TEXTURE_SOURCES];
} texture_json;

#define OWNER texture_json
#define SOURCE(rank) GPI_FIELD("source", INDEX, sources[rank], GP_KIND_IMAGE)
static const gpi_field texture_fields[] = {
    SOURCE(3),
    GPI_FIELD("sampler", INDEX, texture.sampler, GP_KIND_SAMPLER),
    GPI_FIELD("name", TEXT, texture.name, 0),
    GPI_NESTED("extensions", GPI_NESTED("KHR_texture_basisu", SOURCE(0)),
               GPI_NESTED("EXT_texture_avif", SOURCE(1)),
               GPI_NESTED("EXT_texture_webp", SOURCE(2))),
    {0}};
#undef OWNER

bool gpi_read_texture(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    texture_json read = {{.image = GP_NONE, .sampler = GP_NONE},
                         {GP_NONE, GP_NONE, GP_NONE, GP_NONE}};
    if (!gpi_read_fields(loader, json, texture_fields, &read)) return false;
    loader->builder.model->textures[index] = read.texture;
    memcpy(loader->textures[index].images, read.sources, sizeof read.sources);
    return true;
}

typedef struct image_json {
    gp_image image;
    gpi_image_source source;
} image_json;

#define OWNER image_json
static const gpi_field image_fields[] = {
    GPI_FIELD("uri", TEXT, image.uri, 0),
    GPI_FIELD("bufferView", INDEX, source.view, GP_KIND_BUFFER_VIEW),
    GPI_FIELD("mimeType", TEXT, source.claimed_type, 0),
    GPI_FIELD("name", TEXT, image.name, 0),
    {0}};

bool gpi_read_image(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    image_json read = {.source.view = GP_NONE};
    if (!gpi_read_fields(loader, json, image_fields, &read)) return false;
    gpi_model_builder *builder = gpi_at(&loader->builder, json);
    gp_image *image = &builder->model->images[index];
    *image = read.image;
    image->fallback = GP_NONE;
    loader->images[index] = read.source;
    if (read.source.view != GP_NONE) {
        image->uri = NULL;
    } else if (!image->uri) {
        gpi_warn(builder, "", "the image has no URI and no buffer view");
    } else if (gpi_is_data_uri(image->uri)) {
        gp_bytes bytes = {0};
        image->uri = NULL;
        if (gpi_decode_data_uri(&loader->builder, gpi_member(loader, json, "uri"), &bytes.data,
                                &bytes.size)) {
            image->data = bytes.data;
            image->size = bytes.size;
        } else {
            gpi_warn(builder, "/uri", "the image's data URI is not valid base64");
        }
    }
    return gpi_builder_ok(builder);
}

bool gpi_ask_images(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    for (uint32_t i = 0; i < model->counts[GP_KIND_IMAGE]; i++) {
        if (!model->images[i].uri) continue;
        gp_need *need = gpi_add_need(loader, GP_NEED_IMAGE, i);
        if (!need) return false;
        need->uri = model->images[i].uri;
    }
    return true;
}

static bool identify_image(gp_loader *loader, uint32_t index, uint64_t *steps)
{
    gpi_model_builder *builder = gpi_at_item(&loader->builder, "images", index);
    gp_image *image = &builder->model->images[index];
    gpi_image_source *source = &loader->images[index];
    if (source->view != GP_NONE) {
        image->data = builder->model->buffer_views[source->view].data;
        image->size = builder->model->buffer_views[source->view].size;
    }
    if (!image->data) return true;
    source->traits = gpi_sniff_image(image, steps);
    const char *kind = gpi_impostor(image->data, (size_t)image->size);
    if (!image->media_type)
        gpi_warn(builder, "", "the image is %s", kind ? kind : "not in a format that glTF allows");
    else if (!image->width || !image->height)
        gpi_warn(builder, "", "the image's header gives no size; the model is shown without it");
    else if (source->traits.animated)
        gpi_warn(builder, "",
                 "the WebP image is animated, which glTF does not allow: textures use "
                 "their fallback image, or its first frame");
    else if (source->claimed_type && strcmp(source->claimed_type, image->media_type) != 0)
        gpi_warn(builder, "/mimeType", "the image is %s, not %s", image->media_type,
                 source->claimed_type);
    gp_error fault;
    return gpi_check_image_size(builder->model, image->width, image->height, &fault) == GP_OK ||
           gpi_builder_fail(builder, fault.status, "", "%s", fault.message);
}

/* A host of the staged load that names no decoder is taken to have glTF's own two. */
static bool can_decode(const gp_model *model, const char *media_type)
{
    return gpi_model_decoder(model, media_type) ||
           (!model->decoders[0].accepts && !model->decoders[1].accepts &&
            (strcmp(media_type, "image/png") == 0 || strcmp(media_type, "image/jpeg") == 0));
}

/* `lacking` is the media type that was last warned of. No limit would hold for an image of an
 * unknown size. */
static bool is_usable(gp_loader *loader, int32_t index, const char **lacking)
{
    const gp_image *image = gp_model_image(loader->builder.model, index);
    if (!image || !image->width || !image->height) return false;
    const char *type = image->media_type;
    if (can_decode(loader->builder.model, type)) return true;
    if (*lacking != type)
        gpi_warn(gpi_at_item(&loader->builder, "images", (uint32_t)index), "",
                 "there is no decoder for %s: textures use their fallback image, or none", type);
    *lacking = type;
    return false;
}

/* Takes the first usable source, and chains the others behind it. Links lead only to a higher
 * rank, so that no chain is long or runs in a circle. */
static void choose_image(gp_loader *loader, uint32_t texture, const char **lacking)
{
    const gp_model *model = loader->builder.model;
    int32_t *chosen = &model->textures[texture].image, last = GP_NONE;
    for (int rank = 1; rank <= GPI_TEXTURE_SOURCES; rank++) {
        int32_t index = loader->textures[texture].images[rank - 1];
        if (!is_usable(loader, index, lacking)) continue;
        gpi_image_source *source = &loader->images[index];
        if (!source->rank) source->rank = rank;
        if (*chosen == GP_NONE || loader->images[*chosen].traits.animated) *chosen = index;
        if (last != GP_NONE && model->images[last].fallback == GP_NONE &&
            loader->images[last].rank < source->rank)
            model->images[last].fallback = index;
        last = index;
    }
}

/* From the size and a few words, the last among them: image formats end in a checksum or in
 * entropy-coded data. */
static uint64_t fingerprint(const gp_image *image)
{
    enum { SAMPLES = 16 };
    uint64_t hash = gpi_hash(image->size), word = 0;
    for (uint64_t i = 1; i <= SAMPLES && image->size >= sizeof word; i++) {
        memcpy(&word, (const uint8_t *)image->data + (image->size - sizeof word) * i / SAMPLES,
               sizeof word);
        hash = gpi_hash(hash + word);
    }
    return hash;
}

static bool find_twin(gpi_model_builder *builder, gpi_table *seen, uint32_t index)
{
    gp_model *model = builder->model;
    gp_image *image = &model->images[index];
    model->image_twins[index] = (int32_t)index;
    if (!image->data) return true;
    for (uint64_t key = fingerprint(image);; key = gpi_hash(key + 1)) {
        const gp_image *other = gpi_table_get(seen, key);
        if (!other)
            return gpi_table_set(&model->memory, seen, key, image) ||
                   gpi_builder_fail_memory(builder);
        if (other->data != image->data && !gpi_builder_charge_work(builder, image->size))
            return false;
        if (other->size != image->size ||
            (other->data != image->data &&
             memcmp(other->data, image->data, (size_t)image->size) != 0))
            continue;
        model->image_twins[index] = (int32_t)(other - model->images);
        return true;
    }
}

static bool find_twins(gpi_model_builder *builder)
{
    gpi_table seen = {0};
    for (uint32_t i = 0; i < builder->model->counts[GP_KIND_IMAGE]; i++)
        if (!find_twin(gpi_at_item(builder, "images", i), &seen, i)) break;
    gpi_table_free(&seen);
    return gpi_builder_ok(builder);
}

void gpi_share_alphas(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    for (uint32_t i = 0; i < model->counts[GP_KIND_IMAGE]; i++)
        model->alphas[i] = model->alphas[model->image_twins[i]];
}

bool gpi_choose_images(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    const char *lacking = NULL;
    uint64_t steps = 0;
    for (uint32_t i = 0; i < model->counts[GP_KIND_IMAGE]; i++)
        if (!identify_image(loader, i, &steps)) return false;
    if (!find_twins(&loader->builder)) return false;
    for (uint32_t i = 0; i < model->counts[GP_KIND_TEXTURE]; i++) choose_image(loader, i, &lacking);
    return true;
}

/* Textures whose image turned out to be undecodable move on to the next. */
static void use_fallbacks(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    for (uint32_t i = 0; i < model->counts[GP_KIND_TEXTURE]; i++) {
        int32_t *index = &model->textures[i].image;
        while (*index != GP_NONE && model->images[*index].fallback != GP_NONE &&
               (loader->images[*index].undecodable ||
                loader->images[model->image_twins[*index]].undecodable)) {
            gp_pixels *ids = loader->images[*index].ids;
            *index = model->images[*index].fallback;
            if (!loader->images[*index].ids) loader->images[*index].ids = ids;
        }
    }
}

static void mark_wanted_alphas(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    for (uint32_t i = 0; i < model->counts[GP_KIND_MATERIAL]; i++) {
        const gp_material *material = &model->materials[i];
        const gp_texture *texture =
            gp_model_texture(model, material->textures[GP_TEXTURE_BASE_COLOR].texture);
        if (material->alpha_mode != GP_ALPHA_OPAQUE && texture && texture->image != GP_NONE)
            loader->images[model->image_twins[texture->image]].wants_alpha =
                !loader->images[texture->image].traits.opaque;
    }
}

bool gpi_ask_pixels(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    use_fallbacks(loader);
    mark_wanted_alphas(loader);
    uint64_t decoded = 0;
    for (uint32_t i = 0; i < model->counts[GP_KIND_IMAGE]; i++) {
        const gp_image *image = &model->images[i];
        gpi_image_source *source = &loader->images[i];
        if (source->asked || (!source->wants_alpha && !source->ids)) continue;
        source->asked = true;
        decoded += (uint64_t)4 * image->width * image->height;
        if (!gpi_builder_check_budget(gpi_at_item(&loader->builder, "images", i), decoded))
            return false;
        gp_need *need = gpi_add_decoding(loader, GP_NEED_IMAGE_ALPHA, i, image->data, image->size);
        if (!need) return false;
        need->uri = image->uri;
        need->media_type = image->media_type;
    }
    return true;
}

static bool keep_alpha(gpi_model_builder *builder, const gp_pixels *pixels, gpi_alpha_plane *plane)
{
    const uint8_t *rgba = pixels->rgba.data;
    size_t count = (size_t)pixels->width * pixels->height, opaque = 0;
    while (opaque < count && rgba[4 * opaque + 3] == UINT8_MAX) opaque++;
    if (opaque == count) return true;
    uint8_t *texels = gpi_builder_alloc(builder, count, 1);
    if (!texels) return false;
    for (size_t i = 0; i < count; i++) texels[i] = rgba[4 * i + 3];
    *plane = (gpi_alpha_plane){texels, pixels->width, pixels->height};
    return true;
}

bool gpi_set_pixels(gp_loader *loader, uint32_t image, gp_pixels pixels)
{
    gpi_model_builder *builder = &loader->builder;
    const gpi_image_source *source = &loader->images[image];
    gp_error fault;
    bool kept =
        (gpi_check_pixels(builder->model, &pixels, &fault) == GP_OK ||
         gpi_builder_fail(builder, fault.status, "", "%s", fault.message)) &&
        (!source->wants_alpha || keep_alpha(builder, &pixels, &builder->model->alphas[image]));
    if (!kept || !source->ids) {
        gpi_bytes_release(pixels.rgba);
        return kept;
    }
    *source->ids = (gp_pixels){
        pixels.width, pixels.height, {.data = gpi_builder_retain_bytes(builder, pixels.rgba)}, {0}};
    return source->ids->rgba.data;
}
