#include "render/resources/feature_ids.h"

#include "model/features.h"

static gp_status get_image(gpi_gl *gl, gpi_gpu_model *gpu_model, const gpi_features *set,
                           GLuint *texture)
{
    const gp_model *model = gpu_model->model;
    const gp_pixels *pixels = set->pixels;
    int32_t image = model->image_twins[model->textures[set->texture.texture].image];
    gpi_gl_object *object = &gpu_model->images[image].ids;
    if (pixels->width > gl->texture_size || pixels->height > gl->texture_size)
        return gpi_fail(gl->error, GP_ERROR_LIMIT, NULL,
                        "the feature ids of image %d are over this device's %u texels a side",
                        image, gl->texture_size);
    if (!object->name)
        GPI_TRY(gpi_texture_create(gl, object, GPI_FORMAT_BYTES, pixels->width, pixels->height,
                                   pixels->rgba.data));
    *texture = object->name;
    return GP_OK;
}

/* The caller's geometry has all of its elements there, as in its pool. */
static gp_status upload_corners(gpi_gl *gl, const gp_model *model, const gpi_geometry *geometry,
                                const gpi_features *set, gpi_gl_object *object)
{
    uint32_t count = geometry->primitive ? geometry->element_count
                                         : ((const gp_geometry *)geometry)->element_total;
    uint64_t corners = 3 * (uint64_t)count;
    uint64_t width = corners < gl->texture_size ? corners : gl->texture_size;
    uint64_t height = (corners + width - 1) / width;
    if (height > gl->texture_size)
        return gpi_fail(gl->error, GP_ERROR_LIMIT, NULL,
                        "a primitive has more feature ids than this device's textures hold");
    uint32_t *texels = GPI_NEW_ZEROED(gl->memory, uint32_t, (size_t)(width * height));
    if (!texels) return gpi_fail_memory(gl->error);
    for (uint32_t element = 0; element < count; element++) {
        int64_t ids[3];
        gpi_corner_ids(model, set, geometry, element, ids);
        for (size_t i = 0; i < 3; i++) texels[3 * (size_t)element + i] = (uint32_t)ids[i];
    }
    gp_status status =
        gpi_texture_create(gl, object, GPI_FORMAT_BYTES, (uint32_t)width, (uint32_t)height, texels);
    gpi_free(texels);
    return status;
}

GPI_FETCHED_LATER gp_status gpi_gpu_feature_ids_get(gpi_device *device, gpi_gpu_model *gpu_model,
                                                    const gpi_geometry *geometry,
                                                    const gpi_features *set, GLuint *texture)
{
    gpi_gl *gl = &device->gl;
    if (set->texture.has_texture) return get_image(gl, gpu_model, set, texture);
    gpi_vertex_pool *pool = NULL;
    gpi_gpu_mesh *mesh = NULL;
    GPI_TRY(gpi_gpu_mesh_get(device, gpu_model, geometry, &pool, &mesh));
    gpi_gl_object *object = gpi_table_get(&pool->corner_ids, (uintptr_t)set);
    if (!object) {
        object = GPI_NEW_ZEROED(gl->memory, gpi_gl_object, 1);
        if (!object || !gpi_table_set(gl->memory, &pool->corner_ids, (uintptr_t)set, object)) {
            gpi_free(object);
            return gpi_fail_memory(gl->error);
        }
    }
    if (!object->name) GPI_TRY(upload_corners(gl, gpu_model->model, geometry, set, object));
    *texture = object->name;
    return GP_OK;
}
