#include "gltf/buffers.h"

#include "gltf/container.h"
#include "gltf/data_uri.h"
#include "gltf/fields.h"
#include "gltf/meshopt.h"
#include "gltf/needs.h"
#include "gltf/views.h"

bool gpi_set_buffer(gp_loader *loader, uint32_t index, const void *data, size_t size)
{
    gpi_model_builder *builder = gpi_at_item(&loader->builder, "buffers", index);
    gp_buffer *buffer = &builder->model->buffers[index];
    gpi_buffer_source *source = &loader->buffers[index];
    const char *kind = size < source->declared ? gpi_impostor(data, size) : NULL;
    if (kind) {
        GPI_MALFORMED(builder, "", "%s is %s", buffer->uri ? buffer->uri : "the buffer", kind);
        if (!gpi_drop_item(builder, GP_KIND_BUFFER, index)) return false;
        size = 0;
    } else if (size < source->declared) {
        gpi_warn(builder, "/byteLength", "the buffer has only %llu of its %llu bytes",
                 (unsigned long long)size, (unsigned long long)source->declared);
    }
    buffer->data = data;
    source->held = size;
    if (size < buffer->size || !buffer->size) buffer->size = size;
    return true;
}

#define OWNER gp_buffer
static const gpi_field buffer_fields[] = {GPI_FIELD("byteLength", U64, size, 0),
                                          GPI_ESSENTIAL("uri", TEXT, uri, 0),
                                          GPI_FIELD("name", TEXT, name, 0),
                                          {0}};
#undef OWNER

static bool is_fallback(const gp_loader *loader, uint32_t buffer)
{
    const gpi_json *json = gpi_item(loader, loader->lists[GP_KIND_BUFFER], buffer);
    const gpi_json *flag = gpi_member(loader, gpi_meshopt_extension(loader, json), "fallback");
    return flag && flag->type == GPI_JSON_BOOL && flag->size;
}

static bool take_chunk(gp_loader *loader, uint32_t index)
{
    gp_bytes chunk = loader->chunk;
    loader->chunk = (gp_bytes){0};
    return gpi_set_buffer(loader, index, chunk.data, chunk.size);
}

bool gpi_read_buffer(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    gpi_model_builder *builder = &loader->builder;
    gp_buffer *buffer = &builder->model->buffers[index];
    if (!gpi_read_fields(loader, json, buffer_fields, buffer)) return false;
    loader->buffers[index].declared = buffer->size;
    gpi_at(builder, json);
    if (!gpi_member(loader, json, "byteLength")) gpi_warn(builder, "", "\"byteLength\" is missing");
    if (!buffer->uri)
        return !loader->chunk.data || is_fallback(loader, index) || take_chunk(loader, index);
    if (!gpi_is_data_uri(buffer->uri)) return true;
    buffer->uri = NULL;
    gp_bytes bytes = {0};
    if (!gpi_decode_data_uri(builder, gpi_member(loader, json, "uri"), &bytes.data, &bytes.size))
        return GPI_MALFORMED(builder, "/uri", "the data URI is not valid base64");
    if (bytes.size || !buffer->size || !loader->chunk.data)
        return gpi_set_buffer(loader, index, bytes.data, bytes.size);
    gpi_warn(builder, "/uri", "the data URI is empty; the GLB's binary chunk is used");
    return take_chunk(loader, index);
}

static bool ask_buffer(gp_loader *loader, uint32_t index)
{
    gp_need *need = gpi_add_need(loader, GP_NEED_BUFFER, index);
    if (need) need->uri = loader->builder.model->buffers[index].uri;
    return need;
}

bool gpi_ask_buffers(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    for (uint32_t i = 0; i < model->counts[GP_KIND_BUFFER]; i++)
        if (model->buffers[i].uri && !is_fallback(loader, i) && !ask_buffer(loader, i))
            return false;
    return true;
}

bool gpi_ask_fallback_buffers(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    bool *asked = GPI_SCRATCH(&loader->builder, bool, model->counts[GP_KIND_BUFFER]);
    for (uint32_t i = 0; asked && i < model->counts[GP_KIND_BUFFER_VIEW]; i++) {
        if (model->buffer_views[i].data) continue;
        int32_t index = model->buffer_views[i].buffer;
        if (model->buffers[index].data || !model->buffers[index].uri || asked[index]) continue;
        asked[index] = true;
        if (!ask_buffer(loader, (uint32_t)index)) return false;
    }
    return asked;
}

bool gpi_read_view(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    const gpi_json *meshopt = gpi_meshopt_extension(loader, json);
    return gpi_read_span(loader, json, &loader->builder.model->buffer_views[index]) &&
           (!meshopt || gpi_read_meshopt(loader, meshopt, index));
}

bool gpi_bind_views(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    for (uint32_t i = 0; i < model->counts[GP_KIND_BUFFER_VIEW]; i++) {
        gpi_at_item(&loader->builder, "bufferViews", i);
        gp_buffer_view *view = &model->buffer_views[i];
        if (!view->data && !gpi_bind_view(loader, view, i)) return false;
    }
    return true;
}
