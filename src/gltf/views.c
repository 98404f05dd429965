#include "gltf/views.h"

#include "gltf/fields.h"

#define OWNER gp_buffer_view
static const gpi_field view_fields[] = {GPI_REQUIRED("buffer", INDEX, buffer, GP_KIND_BUFFER),
                                        GPI_REQUIRED("byteLength", U64, size, 0),
                                        GPI_ESSENTIAL("byteOffset", U64, offset, 0),
                                        GPI_ESSENTIAL("byteStride", U32, stride, 0),
                                        GPI_FIELD("name", TEXT, name, 0),
                                        {0}};

bool gpi_read_span(gp_loader *loader, const gpi_json *json, gp_buffer_view *span)
{
    if (!gpi_read_fields(loader, json, view_fields, span)) return false;
    loader->buffers[span->buffer].viewed = true;
    return true;
}

void gpi_empty_view(gp_loader *loader, uint32_t index)
{
    gp_buffer_view *view = &loader->builder.model->buffer_views[index];
    *view = (gp_buffer_view){.name = view->name, .buffer = GP_NONE, .data = ""};
    loader->meshopts[index] = NULL;
}

static bool find_bytes(gp_loader *loader, gp_buffer_view *span)
{
    gpi_model_builder *builder = &loader->builder;
    gp_buffer *buffer = &builder->model->buffers[span->buffer];
    const gpi_buffer_source *source = &loader->buffers[span->buffer];
    unsigned long long end = span->offset + span->size, held = source->held;
    if (!buffer->data)
        return GPI_MALFORMED(builder, "/buffer",
                             "buffer %d has no URI, and no binary chunk holds it", span->buffer);
    if (end > held && held < source->declared)
        return GPI_MALFORMED(builder, "", "%s is truncated: it has %llu of %llu bytes",
                             buffer->uri ? buffer->uri : "its buffer", held,
                             (unsigned long long)source->declared);
    if (end > buffer->size) {
        GPI_MALFORMED(builder, "", "the view ends at byte %llu, past the %llu of buffer %d", end,
                      (unsigned long long)buffer->size, span->buffer);
        /* Its accessors say which bytes are really needed. */
        if (span->offset >= held || !gpi_drop(builder, "the bytes that are there are used"))
            return false;
        buffer->size = end < held ? end : held;
        span->size = buffer->size - span->offset;
    }
    span->data = (const uint8_t *)buffer->data + span->offset;
    return true;
}

bool gpi_bind_view(gp_loader *loader, gp_buffer_view *span, uint32_t index)
{
    if (find_bytes(loader, span)) return true;
    if (!gpi_drop_item(&loader->builder, GP_KIND_BUFFER_VIEW, index)) return false;
    gpi_empty_view(loader, index);
    return true;
}
