/* The staged load: what is needed when, and the answers. */
#include "gltf/loader.h"

#include "base/error.h"
#include "gltf/accessors.h"
#include "gltf/buffers.h"
#include "gltf/container.h"
#include "gltf/crowding.h"
#include "gltf/document.h"
#include "gltf/draco.h"
#include "gltf/feature_ids.h"
#include "gltf/images.h"
#include "gltf/meshopt.h"
#include "gltf/metadata.h"
#include "gltf/nodes.h"
#include "gltf/schema.h"
#include "gltf/state.h"
#include "gltf/usage.h"
#include "gltf/views.h"
#include "model/primitives.h"
#include "model/tracks.h"

/* Each step may add needs, which are answered before the steps of the next stage run. */
static const struct {
    bool (*run)(gp_loader *loader);
    bool ends_stage;
} steps[] = {
    {gpi_ask_buffers, false},
    {gpi_ask_schema, false},
    {gpi_ask_images, true},
    {gpi_ask_meshopt, true},
    {gpi_ask_fallback_buffers, true},
    {gpi_bind_views, false},
    {gpi_choose_images, false},
    {gpi_read_metadata, false},
    {gpi_read_features, false},
    {gpi_ask_draco, false},
    {gpi_ask_pixels, true},
    /* Once more for each of a texture's further sources. */
    {gpi_ask_pixels, true},
    {gpi_ask_pixels, true},
    {gpi_ask_pixels, true},
};

static gp_status report(const gp_loader *loader, gp_error *error)
{
    return gpi_builder_report(&loader->builder, error);
}

gp_loader *gpi_loader_create(gp_bytes bytes, const gp_load_options *options,
                             gp_image_decoder builtin, gp_error *error)
{
    gp_loader *loader =
        gpi_alloc_detached(options ? options->allocator : (gp_allocator){0}, 1, sizeof *loader);
    if (loader) *loader = (gp_loader){0};
    if (!loader || !gpi_builder_start(&loader->builder, options)) {
        gpi_bytes_release(bytes);
        if (loader) report(loader, error);
        else gpi_fail_memory(error);
        gp_loader_destroy(loader);
        return NULL;
    }
    gp_model *model = loader->builder.model;
    model->decoders[1] = builtin;
    model->decoders[1].user = &model->memory.allocator;
    loader->document = &model->document;
    if (!bytes.data) bytes.size = 0;
    loader->builder.input = bytes.size;
    loader->builder.is_essential = gpi_is_essential;
    if (gpi_read_container(loader, bytes) && gpi_read_document(loader)) return loader;
    report(loader, error);
    gp_loader_destroy(loader);
    return NULL;
}

gp_loader *gp_loader_create(gp_bytes bytes, const gp_load_options *options, gp_error *error)
{
    return gpi_loader_create(bytes, options, (gp_image_decoder){0}, error);
}

const gp_model *gpi_loader_model(const gp_loader *loader)
{
    return loader->builder.model;
}

static gpi_model_builder *at_source(gp_loader *loader, const gp_need *need)
{
    if (gpi_needs_schema(need)) return gpi_at(&loader->builder, gpi_schema_uri(loader));
    return gpi_at_item(&loader->builder, need->kind == GP_NEED_BUFFER ? "buffers" : "images",
                       (uint32_t)need->index);
}

/* The member of that place which names a need's file. */
static const char *uri_member(const gp_need *need)
{
    return need->kind <= GP_NEED_IMAGE && !gpi_needs_schema(need) ? "/uri" : "";
}

void gpi_loader_warn_of_uri(gp_loader *loader, const gp_need *need, const char *repair)
{
    gpi_warn(at_source(loader, need), uri_member(need), "%s was found, though %s", need->uri,
             repair);
}

/* The needs are charged to the model, so they go before it is handed over. */
static gp_model *end_load(gp_loader *loader, bool keep, gp_error *error)
{
    gpi_free(loader->needs);
    gpi_free(loader->need_states);
    loader->needs = NULL;
    loader->need_states = NULL;
    loader->need_count = 0;
    gp_model *model = gpi_builder_end(&loader->builder, keep, error);
    if (model) GPI_FAIL_ARGUMENT(&loader->builder.error, "the load is finished");
    return model;
}

void gp_loader_destroy(gp_loader *loader)
{
    if (loader) end_load(loader, false, NULL);
    gpi_free(loader);
}

/* Runs steps until there are needs, or no steps. */
static gp_status advance(gp_loader *loader, gp_error *error)
{
    GPI_TRY(report(loader, error));
    for (size_t i = 0; i < loader->need_count; i++)
        if (!loader->need_states[i].answered)
            return GPI_FAIL_ARGUMENT(error, "a need is not answered");
    loader->need_count = 0;
    while (loader->step < GPI_COUNT_OF(steps)) {
        gpi_at(&loader->builder, NULL);
        uint32_t step = loader->step++;
        if (!steps[step].run(loader) || (steps[step].ends_stage && loader->need_count)) break;
    }
    return report(loader, error);
}

gp_status gp_loader_needs(gp_loader *loader, const gp_need **needs, size_t *count, gp_error *error)
{
    GPI_TRY(advance(loader, error));
    *needs = loader->needs;
    *count = loader->need_count;
    return GP_OK;
}

/* Marks a need as answered and makes it the place of messages. `kinds` has a bit for each that the
 * answer suits. */
static gp_status take_need(gp_loader *loader, const gp_need *need, uint32_t kinds,
                           gpi_draco_source **draco, gp_error *error)
{
    GPI_TRY(report(loader, error));
    size_t place = ((uintptr_t)need - (uintptr_t)loader->needs) / sizeof *need;
    if (place >= loader->need_count || loader->need_states[place].answered ||
        !(kinds >> need->kind & 1))
        return GPI_FAIL_ARGUMENT(error, "this is not an open need of the kind that is answered so");
    loader->need_states[place].answered = true;
    *draco = loader->need_states[place].draco;
    if (need->kind == GP_NEED_DRACO) gpi_at(&loader->builder, (*draco)->extension);
    else if (need->kind == GP_NEED_MESHOPT)
        gpi_at(&loader->builder, loader->meshopts[need->index]->extension);
    else at_source(loader, need);
    return GP_OK;
}

/* The same for an answer of bytes, which are held or released. */
static gp_status take_bytes(gp_loader *loader, const gp_need *need, uint32_t kinds, gp_bytes *bytes,
                            gpi_draco_source **draco, gp_error *error)
{
    gp_status status = take_need(loader, need, kinds, draco, error);
    if (status != GP_OK) {
        gpi_bytes_release(*bytes);
        return status;
    }
    if (!bytes->data) bytes->size = 0;
    if (need->kind != GP_NEED_IMAGE) loader->builder.input += bytes->size;
    bytes->data = gpi_builder_retain_bytes(&loader->builder, *bytes);
    return report(loader, error);
}

gp_status gp_loader_supply(gp_loader *loader, const gp_need *need, gp_bytes bytes, gp_error *error)
{
    gpi_draco_source *draco = NULL;
    uint32_t kinds = 1 << GP_NEED_BUFFER | 1 << GP_NEED_IMAGE | 1 << GP_NEED_MESHOPT;
    GPI_TRY(take_bytes(loader, need, kinds, &bytes, &draco, error));
    uint32_t index = (uint32_t)need->index;
    if (gpi_needs_schema(need)) {
        gpi_set_schema(loader, bytes.data, bytes.size);
    } else if (need->kind == GP_NEED_BUFFER) {
        gpi_set_buffer(loader, index, bytes.data, bytes.size);
    } else if (need->kind == GP_NEED_MESHOPT) {
        gpi_set_meshopt(loader, index, bytes.data, bytes.size);
    } else {
        loader->builder.model->images[index].data = bytes.data;
        loader->builder.model->images[index].size = bytes.size;
    }
    return report(loader, error);
}

gp_status gp_loader_supply_pixels(gp_loader *loader, const gp_need *need, gp_pixels pixels,
                                  gp_error *error)
{
    gpi_draco_source *draco = NULL;
    gp_status status = take_need(loader, need, 1 << GP_NEED_IMAGE_ALPHA, &draco, error);
    if (status != GP_OK) {
        gp_pixels_free(&pixels);
        return status;
    }
    gpi_set_pixels(loader, (uint32_t)need->index, pixels);
    return report(loader, error);
}

gp_status gp_loader_supply_draco(gp_loader *loader, const gp_need *need, uint32_t index_count,
                                 uint32_t vertex_count, gp_bytes bytes, gp_error *error)
{
    gpi_draco_source *draco = NULL;
    GPI_TRY(take_bytes(loader, need, 1 << GP_NEED_DRACO, &bytes, &draco, error));
    gpi_set_draco(loader, draco, index_count, vertex_count, bytes.data, bytes.size);
    return report(loader, error);
}

static bool has_fallback(const gp_loader *loader, const gp_need *need,
                         const gpi_draco_source *draco)
{
    if (need->kind == GP_NEED_DRACO) return gpi_draco_has_fallback(loader, draco);
    if (need->kind != GP_NEED_MESHOPT) return false;
    const gp_model *model = loader->builder.model;
    const gp_buffer *buffer = &model->buffers[model->buffer_views[need->index].buffer];
    return buffer->uri || buffer->data;
}

/* Whether the load can go on without what a need was for. */
static bool is_dispensable(gp_loader *loader, const gp_need *need)
{
    if (need->kind == GP_NEED_BUFFER) return !loader->buffers[need->index].viewed;
    return !gpi_is_essential(&loader->builder, GP_KIND_BUFFER_VIEW, (uint32_t)need->index);
}

gp_status gp_loader_decline(gp_loader *loader, const gp_need *need, gp_status status,
                            const char *reason, gp_error *error)
{
    gpi_draco_source *draco = NULL;
    GPI_TRY(take_need(loader, need, UINT32_MAX, &draco, error));
    gpi_model_builder *builder = &loader->builder;
    bool image = need->kind == GP_NEED_IMAGE || need->kind == GP_NEED_IMAGE_ALPHA;
    bool fatal =
        status == GP_ERROR_MEMORY || status == GP_ERROR_LIMIT || status == GP_ERROR_CANCELLED;
    const char *member = uri_member(need);
    if (!reason) reason = "it cannot be read";
    if (need->kind == GP_NEED_IMAGE_ALPHA) loader->images[need->index].undecodable = true;
    if (gpi_needs_schema(need) && !fatal)
        gpi_warn(builder, member, "%s; features have no properties", reason);
    else if (image && !fatal)
        gpi_warn(builder, member, "%s; the model is shown without it", reason);
    else if (status != GP_ERROR_UNSUPPORTED || !has_fallback(loader, need, draco)) {
        if ((status != GP_ERROR_FORMAT && status != GP_ERROR_FILE) ||
            !is_dispensable(loader, need)) {
            gpi_builder_fail(builder, status == GP_OK ? GP_ERROR_ARGUMENT : status, member, "%s",
                             reason);
        } else {
            gpi_warn(builder, member, "%s; the model is shown without it", reason);
            if (need->kind == GP_NEED_MESHOPT) gpi_empty_view(loader, (uint32_t)need->index);
        }
    }
    return report(loader, error);
}

gp_model *gp_loader_finish(gp_loader *loader, gp_error *error)
{
    if (loader->step < GPI_COUNT_OF(steps) && gpi_builder_ok(&loader->builder)) {
        GPI_FAIL_ARGUMENT(error, "gp_loader_needs has more to list");
        return NULL;
    }
    if (advance(loader, error) != GP_OK) return NULL;
    gpi_share_draco(loader);
    gpi_share_alphas(loader);
    bool made = gpi_bind_accessors(loader) && gpi_bind_nodes(loader) &&
                gpi_read_instance_features(loader) && gpi_make_geometries(&loader->builder) &&
                gpi_check_crowding(&loader->builder) && gpi_make_tracks(&loader->builder);
    return end_load(loader, made, error);
}
