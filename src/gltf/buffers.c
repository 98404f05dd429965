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
    buffer->data = data;
    if (size >= buffer->size) return true;
    if (buffer->size - size < 4) { /* its padding was counted, and not written */
        gpi_warn(builder, "/byteLength", "the buffer lacks its last bytes of padding");
        buffer->size = size;
        return true;
    }
    const char *name = buffer->uri ? buffer->uri : "the buffer", *kind = gpi_impostor(data, size);
    if (kind) return GPI_MALFORMED(builder, "", "%s is %s", name, kind);
    return GPI_MALFORMED(builder, "", "%s is truncated: it has %llu of %llu bytes", name,
                         (unsigned long long)size, (unsigned long long)buffer->size);
}

#define OWNER gp_buffer
static const gpi_field buffer_fields[] = {GPI_REQUIRED("byteLength", U64, size, 0),
                                          GPI_FIELD("uri", TEXT, uri, 0),
                                          GPI_FIELD("name", TEXT, name, 0),
                                          {0}};
#undef OWNER

static bool is_fallback(const gp_loader *loader, uint32_t buffer)
{
    const gpi_json *json = gpi_item(loader, loader->lists[GP_KIND_BUFFER], buffer);
    const gpi_json *flag = gpi_member(loader, gpi_meshopt_extension(loader, json), "fallback");
    return flag && flag->type == GPI_JSON_BOOL && flag->size;
}

bool gpi_read_buffer(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    gp_buffer *buffer = &loader->builder.model->buffers[index];
    if (!gpi_read_fields(loader, json, buffer_fields, buffer)) return false;
    gp_bytes bytes = loader->chunk;
    if (!buffer->uri) {
        if (!bytes.data || is_fallback(loader, index)) return true;
        loader->chunk = (gp_bytes){0};
        return gpi_set_buffer(loader, index, bytes.data, bytes.size);
    }
    if (!gpi_is_data_uri(buffer->uri)) return true;
    buffer->uri = NULL;
    if (!gpi_decode_data_uri(&loader->builder, gpi_member(loader, json, "uri"), &bytes.data,
                             &bytes.size))
        return GPI_MALFORMED(&loader->builder, "/uri", "the data URI is not valid base64");
    return gpi_set_buffer(loader, index, bytes.data, bytes.size);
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
        int32_t index = model->buffer_views[i].buffer;
        const gp_buffer *buffer = &model->buffers[index];
        if (model->buffer_views[i].data || buffer->data || !buffer->uri || asked[index]) continue;
        asked[index] = true;
        if (!ask_buffer(loader, (uint32_t)index)) return false;
    }
    return asked;
}

bool gpi_read_view(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    const gpi_json *meshopt = gpi_meshopt_extension(loader, json);
    return gpi_read_fields(loader, json, gpi_view_fields,
                           &loader->builder.model->buffer_views[index]) &&
           (!meshopt || gpi_read_meshopt(loader, meshopt, index));
}

bool gpi_bind_views(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    for (uint32_t i = 0; i < model->counts[GP_KIND_BUFFER_VIEW]; i++) {
        gp_buffer_view *view = &model->buffer_views[i];
        if (!view->data && !gpi_bind_view(gpi_at_item(&loader->builder, "bufferViews", i), view))
            return false;
    }
    return true;
}
