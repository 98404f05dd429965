#include "gltf/views.h"

#define OWNER gp_buffer_view
const gpi_field gpi_view_fields[] = {GPI_REQUIRED("buffer", INDEX, buffer, GP_KIND_BUFFER),
                                     GPI_REQUIRED("byteLength", U64, size, 0),
                                     GPI_FIELD("byteOffset", U64, offset, 0),
                                     GPI_FIELD("byteStride", U32, stride, 0),
                                     GPI_FIELD("name", TEXT, name, 0),
                                     {0}};

bool gpi_bind_view(gpi_model_builder *builder, gp_buffer_view *view)
{
    const gp_buffer *buffer = &builder->model->buffers[view->buffer];
    if (!buffer->data)
        return GPI_MALFORMED(builder, "/buffer",
                             "buffer %d has no URI, and no binary chunk holds it", view->buffer);
    if (view->offset + view->size > buffer->size)
        return GPI_MALFORMED(builder, "", "the view ends at byte %llu, past the %llu of buffer %d",
                             (unsigned long long)(view->offset + view->size),
                             (unsigned long long)buffer->size, view->buffer);
    view->data = (const uint8_t *)buffer->data + view->offset;
    return true;
}
