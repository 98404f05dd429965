/* The one-call loads: a loop over the staged one. */
#include "base/error.h"
#include "codec/meshopt.h"
#include "gltf/loader.h"
#include "gltf/schema.h"
#include "io/draco.h"
#include "io/files.h"
#include "model/model.h"

static gp_status decline(gp_loader *loader, const gp_need *need, const gp_error *why,
                         gp_error *error)
{
    /* A root that cannot be used is the caller's fault, whichever file found it out. */
    if (why->status == GP_ERROR_ARGUMENT && (need->kind == GP_NEED_IMAGE || gpi_needs_schema(need)))
        return gpi_fail(error, why->status, NULL, "%s", why->message);
    return gp_loader_decline(loader, need, why->status, why->message, error);
}

static gp_status answer_file(gp_loader *loader, gpi_folder *folder, const gp_need *need,
                             gp_error *error)
{
    gp_bytes bytes = {0};
    gp_error why;
    const char *repair = NULL;
    if (gpi_read_uri(folder, need->uri, &bytes, &repair, &why) != GP_OK)
        return decline(loader, need, &why, error);
    if (repair) gpi_loader_warn_of_uri(loader, need, repair);
    return gp_loader_supply(loader, need, bytes, error);
}

static gp_status answer_pixels(gp_loader *loader, const gp_need *need, gp_error *error)
{
    gp_pixels pixels;
    gp_error why;
    if (gp_model_decode_image(gpi_loader_model(loader), need->index, &pixels, &why) != GP_OK)
        return decline(loader, need, &why, error);
    return gp_loader_supply_pixels(loader, need, pixels, error);
}

static gp_status decode_meshopt(gp_allocator allocator, const gp_need *need, gpi_decoded *decoded,
                                gp_error *error)
{
    uint8_t *block = gpi_alloc_detached(allocator, need->meshopt.count, need->meshopt.stride);
    if (!block) return gpi_fail_memory(error);
    gp_status status = gpi_meshopt_decode(&need->meshopt, need->input, need->input_size,
                                          gpi_best_isa(), block, error);
    if (status == GP_OK) *decoded = (gpi_decoded){.block = block, .size = gpi_block_size(block)};
    else gpi_free(block);
    return status;
}

static gp_status answer_stream(gp_loader *loader, gpi_folder *folder, const gp_need *need,
                               gp_error *error)
{
    bool draco = need->kind == GP_NEED_DRACO;
    gp_need within_limit = *need;
    if (folder->room < need->size_limit) within_limit.size_limit = folder->room;
    gpi_decoded decoded = {0};
    gp_error why;
    if ((draco ? gpi_decode_draco : decode_meshopt)(folder->memory.allocator, &within_limit,
                                                    &decoded, &why) != GP_OK)
        return decline(loader, need, &why, error);
    folder->room -= decoded.size < folder->room ? decoded.size : folder->room;
    gp_bytes bytes = gpi_bytes_of_block(decoded.block, decoded.size);
    if (!draco) return gp_loader_supply(loader, need, bytes, error);
    return gp_loader_supply_draco(loader, need, decoded.index_count, decoded.vertex_count, bytes,
                                  error);
}

static gp_status answer_all(gp_loader *loader, gpi_folder *folder, gp_error *error)
{
    for (;;) {
        const gp_need *needs = NULL;
        size_t count = 0;
        GPI_TRY(gp_loader_needs(loader, &needs, &count, error));
        if (!count) return GP_OK;
        for (const gp_need *need = needs; need < needs + count; need++)
            GPI_TRY(need->kind <= GP_NEED_IMAGE ? answer_file(loader, folder, need, error)
                    : need->kind == GP_NEED_IMAGE_ALPHA
                        ? answer_pixels(loader, need, error)
                        : answer_stream(loader, folder, need, error));
    }
}

static gpi_folder folder_of(const char *path, const gp_load_options *options)
{
    return (gpi_folder){.memory.allocator = options ? options->allocator : (gp_allocator){0},
                        .room = gpi_limits_of(options).memory,
                        .root = options ? options->root : NULL,
                        .model = path};
}

static gp_model *load(gp_bytes bytes, gpi_folder *folder, const gp_load_options *options,
                      gp_error *error)
{
    gp_loader *loader = gpi_loader_create(bytes, options, gp_builtin_image_decoder(), error);
    bool answered = loader && answer_all(loader, folder, error) == GP_OK;
    gp_model *model = answered ? gp_loader_finish(loader, error) : NULL;
    gp_loader_destroy(loader);
    gpi_folder_free(folder);
    return model;
}

gp_model *gp_model_load(gp_bytes bytes, const gp_load_options *options, gp_error *error)
{
    gpi_folder folder = folder_of(NULL, options);
    return load(bytes, &folder, options, error);
}

gp_model *gp_model_open(const char *path, const gp_load_options *options, gp_error *error)
{
    gpi_folder folder = folder_of(path, options);
    gp_bytes bytes = {0};
    gp_status status =
        path ? gpi_read_model(&folder, &bytes, error) : GPI_FAIL_ARGUMENT(error, "`path` is NULL");
    return status == GP_OK ? load(bytes, &folder, options, error) : NULL;
}
