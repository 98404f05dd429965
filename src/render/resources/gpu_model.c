#include "render/resources/gpu_model.h"

#include "geometry/scan.h"
#include "scene/scene.h"

static void destroy_model(gpi_gl *gl, gpi_gpu_model *gpu_model)
{
    gpi_vertex_pool_free(gl, &gpu_model->pool);
    for (uint32_t i = 0; gpu_model->images && i < 3 * gpu_model->model->counts[GP_KIND_IMAGE]; i++)
        gpi_gl_object_delete(gl, &gpu_model->images[i / 3].textures[i % 3]);
    for (uint32_t i = 0; gpu_model->images && i < gpu_model->model->counts[GP_KIND_IMAGE]; i++)
        gpi_gl_object_delete(gl, &gpu_model->images[i].ids);
    gpi_free(gpu_model->images);
    gpi_free(gpu_model->warned);
    gp_model_release(gpu_model->model);
    gp_geometry_release(gpu_model->geometry);
    gpi_free(gpu_model);
}

static gp_status check_limit(gpi_gl *gl, const gpi_gpu_model *gpu_model, uint64_t more)
{
    const gp_model *model = gpu_model->model;
    uint64_t needed = model->memory.used + gpu_model->bytes + more;
    if (needed <= model->limits.memory) return GP_OK;
    return gpi_fail(
        gl->error, GP_ERROR_LIMIT, NULL,
        "the model needs at least %lu MiB to be drawn, over the memory limit of %lu MiB",
        (unsigned long)((needed + 0xfffff) >> 20), (unsigned long)(model->limits.memory >> 20));
}

static gp_status upload_model(gpi_device *device, gpi_gpu_model *made)
{
    gpi_gl *gl = &device->gl;
    const gp_model *model = made->model;
    GPI_TRY(gpi_vertex_pool_plan(gl, &made->pool, model->geometries, model->geometry_count));
    made->bytes = made->pool.bytes;
    GPI_TRY(check_limit(gl, made, 0));
    return gpi_vertex_pool_fill(gl, &made->pool, model->geometries, false, &device->staged);
}

gp_status gpi_gpu_model_get(gpi_device *device, gp_model *model, gpi_gpu_model **gpu_model)
{
    gpi_gl *gl = &device->gl;
    *gpu_model = gpi_table_get(&device->gpu_models, (uintptr_t)model);
    if (*gpu_model) return GP_OK;
    gpi_gpu_model *made = GPI_NEW_ZEROED(gl->memory, gpi_gpu_model, 1);
    if (!made) return gpi_fail_memory(gl->error);
    made->model = gp_model_retain(model);

    made->images = GPI_NEW_ZEROED(gl->memory, gpi_gpu_image, model->counts[GP_KIND_IMAGE]);
    made->warned = GPI_NEW_ZEROED(gl->memory, bool, model->counts[GP_KIND_MATERIAL] + 1);
    gp_status status =
        made->images && made->warned ? upload_model(device, made) : gpi_fail_memory(gl->error);
    if (status == GP_OK && !gpi_table_set(gl->memory, &device->gpu_models, (uintptr_t)model, made))
        status = gpi_fail_memory(gl->error);
    if (status == GP_OK) *gpu_model = made;
    else destroy_model(gl, made);
    return status;
}

/* The pool holds every element, so a new draw range uploads nothing. */
static gp_status refresh_geometry(gpi_device *device, gpi_gpu_model *held)
{
    gpi_gl *gl = &device->gl;
    const gp_geometry *geometry = held->geometry;
    if (held->pool.meshes && held->stream_revision == geometry->stream_revision) return GP_OK;
    gpi_geometry whole = geometry->base;
    whole.element_count = geometry->element_total;
    whole.first_vertex = 0;
    whole.vertex_end = geometry->vertex_count;
    whole.bounds = gpi_stream_bounds(whole.positions, 0, whole.vertex_end);
    gpi_vertex_pool older = held->pool;
    held->pool = (gpi_vertex_pool){0};
    gp_status status = gpi_vertex_pool_plan(gl, &held->pool, &whole, 1);
    bool has_indices = status == GP_OK &&
                       gpi_vertex_pool_inherit(&held->pool, &older,
                                               held->index_revision == geometry->index_revision);
    gpi_vertex_pool_free(gl, &older);
    if (status == GP_OK)
        status = gpi_vertex_pool_fill(gl, &held->pool, &whole, has_indices, &device->staged);
    if (status != GP_OK) gpi_vertex_pool_free(gl, &held->pool);
    held->stream_revision = geometry->stream_revision;
    held->index_revision = geometry->index_revision;
    return status;
}

gp_status gpi_gpu_mesh_get(gpi_device *device, gpi_gpu_model *gpu_model,
                           const gpi_geometry *geometry, gpi_vertex_pool **pool,
                           gpi_gpu_mesh **mesh)
{
    gpi_gl *gl = &device->gl;
    if (geometry->primitive) {
        *pool = &gpu_model->pool;
        *mesh = &gpu_model->pool.meshes[geometry - gpu_model->model->geometries];
        return GP_OK;
    }
    gpi_gpu_model *held = gpi_table_get(&device->gpu_models, (uintptr_t)geometry);
    if (!held) {
        held = GPI_NEW_ZEROED(gl->memory, gpi_gpu_model, 1);
        if (!held || !gpi_table_set(gl->memory, &device->gpu_models, (uintptr_t)geometry, held)) {
            gpi_free(held);
            return gpi_fail_memory(gl->error);
        }
        held->geometry = gp_geometry_retain((gp_geometry *)geometry);
    }
    GPI_TRY(refresh_geometry(device, held));
    *pool = &held->pool;
    *mesh = held->pool.meshes;
    return GP_OK;
}

bool gpi_gpu_models_sweep(gpi_device *device, const gp_scene *scene, bool all)
{
    gpi_table *table = &device->gpu_models;
    size_t before = table->count;
    for (uint32_t i = 0; !all && i < scene->slot_count; i++) {
        const gpi_placement *placement = scene->placements[i];
        for (int own = 0; placement && own <= (placement->attachment != NULL); own++) {
            gpi_gpu_model *held =
                gpi_table_get(table, own ? (uintptr_t)placement->attachment->geometry
                                         : (uintptr_t)placement->model);
            if (held) held->placed = true;
        }
    }
    /* A removal may move another entry into the freed slot. */
    for (size_t i = 0; i < table->capacity; i++) {
        gpi_gpu_model *gpu_model = NULL;
        while ((gpu_model = table->slots[i].value) && !gpu_model->placed &&
               (all || !gpu_model->lends || gpu_model->model->references == 1)) {
            gpi_table_remove(table, table->slots[i].key);
            destroy_model(&device->gl, gpu_model);
        }
    }
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value) ((gpi_gpu_model *)table->slots[i].value)->placed = false;
    return table->count != before;
}

/* Averages boxes of texels. sRGB colours are averaged as squares, which is nearly linear light. */
static void shrink(const gpi_alpha_plane *from, uint8_t *to, uint32_t width, uint32_t height,
                   gpi_image_use use)
{
    uint32_t channels = use == GPI_IMAGE_ALPHA ? 1 : 4;
    for (size_t i = 0; i < (size_t)width * height * channels; i++) {
        uint64_t channel = i % channels, x = i / channels % width, y = i / channels / width;
        uint64_t left = x * from->width / width, right = (x + 1) * from->width / width;
        uint64_t top = y * from->height / height, bottom = (y + 1) * from->height / height;
        bool squared = use == GPI_IMAGE_SRGB && channel < 3;
        double sum = 0;
        for (y = top; y < bottom; y++)
            for (x = left; x < right; x++) {
                double value = from->texels[(y * from->width + x) * channels + channel];
                sum += squared ? value * value : value;
            }
        sum /= (double)((right - left) * (bottom - top));
        to[i] = (uint8_t)((squared ? sqrt(sum) : sum) + 0.5);
    }
}

static const gpi_gl_format image_formats[] = {GPI_FORMAT_BYTES, GPI_FORMAT_SRGB, GPI_FORMAT_BYTE};

static uint32_t fit(const gpi_gl *gl, uint32_t side)
{
    return side < gl->texture_size ? side : gl->texture_size;
}

/* Colours have mipmaps. */
static uint64_t texture_bytes(uint64_t width, uint64_t height, gpi_image_use use)
{
    return use == GPI_IMAGE_ALPHA ? width * height : width * height * 16 / 3;
}

static gp_status upload_texels(gpi_gl *gl, gpi_alpha_plane image, gpi_image_use use)
{
    uint32_t width = fit(gl, image.width), height = fit(gl, image.height);
    uint8_t *smaller = NULL;
    if (width != image.width || height != image.height) {
        smaller = gpi_alloc(gl->memory, (size_t)width * height, 4);
        if (!smaller) return gpi_fail_memory(gl->error);
        shrink(&image, smaller, width, height, use);
    }
    gpi_texture_level(gl, image_formats[use], 0, width, height, smaller ? smaller : image.texels);
    gpi_free(smaller);
    return GP_OK;
}

/* Fills level 0 of the bound texture, and gives the image's size as it was. */
static gp_status fill_texture(gpi_device *device, const gp_model *model, int32_t index,
                              gpi_image_use use, gpi_alpha_plane *image, gp_error *reason)
{
    gpi_gl *gl = &device->gl;
    const gp_renderer_options *options = &device->options;
    if (use == GPI_IMAGE_ALPHA) return upload_texels(gl, *image, use);
    *image = (gpi_alpha_plane){NULL, model->images[index].width, model->images[index].height};
    if (options->upload_image &&
        options->upload_image(options->user, model, index, gpi_gl_format_name(image_formats[use]),
                              gl->texture_size))
        return GP_OK;
    gp_pixels pixels = {0};
    GPI_TRY(gp_model_decode_image(model, index, &pixels, reason));
    *image = (gpi_alpha_plane){pixels.rgba.data, pixels.width, pixels.height};
    gp_status status = upload_texels(gl, *image, use);
    gp_pixels_free(&pixels);
    return status;
}

gp_status gpi_gpu_image_get(gpi_device *device, gpi_gpu_model *gpu_model, int32_t image,
                            gpi_image_use use, const gpi_alpha_plane *alpha, GLuint *texture)
{
    gpi_gl *gl = &device->gl;
    const gp_model *model = gpu_model->model;
    gpi_gpu_image *held =
        &gpu_model->images[model->image_twins ? model->image_twins[image] : image];
    gpi_gl_object *object = &held->textures[use];
    *texture = object->name;
    if (*texture) return GP_OK;
    if (held->unusable && use != GPI_IMAGE_ALPHA) {
        int32_t fallback = gpu_model->model->images[image].fallback;
        if (fallback == GP_NONE) return GP_OK;
        return gpi_gpu_image_get(device, gpu_model, fallback, use, alpha, texture);
    }

    gpi_alpha_plane source = use == GPI_IMAGE_ALPHA ? *alpha : (gpi_alpha_plane){0};
    gp_error reason = {0};
    GPI_TRY(
        check_limit(gl, gpu_model,
                    texture_bytes(model->images[image].width, model->images[image].height, use)));
    gpi_gl_object_create(gl, object, GPI_TEXTURE);
    gp_status status = fill_texture(device, gpu_model->model, image, use, &source, &reason);
    if (status != GP_OK) {
        gpi_gl_object_delete(gl, object);
        if (status == GP_ERROR_MEMORY) return gpi_fail_memory(gl->error);
        held->unusable = true;
        /* A host that supplies all pixels itself knows which it has left out. */
        const gp_image_decoder *decoder =
            gpi_model_decoder(gpu_model->model, gpu_model->model->images[image].media_type);
        if (decoder && decoder->decode)
            gpi_device_warn(device, "images", image, "the image is left out: %s", reason.message);
        if (use == GPI_IMAGE_ALPHA) return GP_OK;
        return gpi_gpu_image_get(device, gpu_model, image, use, alpha, texture); /* its fallback */
    }
    uint32_t width = fit(gl, source.width), height = fit(gl, source.height);

    if (use != GPI_IMAGE_ALPHA) GL(GenerateMipmap)(GL_TEXTURE_2D);
    GPI_TRY(gpi_gl_object_charge(gl, object, texture_bytes(width, height, use)));
    gpu_model->bytes += object->size;
    if ((width != source.width || height != source.height) && !held->warned) {
        held->warned = true;
        gpi_device_warn(device, "images", image,
                        "the image of %u x %u is scaled down to this device's %u texels a side",
                        source.width, source.height, gl->texture_size);
    }
    *texture = object->name;
    return GP_OK;
}
