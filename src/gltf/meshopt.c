#include "gltf/meshopt.h"

#include "gltf/fields.h"
#include "gltf/needs.h"
#include "gltf/views.h"

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR };

typedef struct stream_json {
    uint32_t mode, filter, count;
} stream_json;

#define OWNER stream_json
static const gpi_field stream_fields[] = {
    GPI_WORD("mode", mode, "ATTRIBUTES\0TRIANGLES\0INDICES\0", GPI_IS_REQUIRED),
    GPI_WORD("filter", filter, "NONE\0OCTAHEDRAL\0QUATERNION\0EXPONENTIAL\0COLOR\0",
             GPI_IS_ESSENTIAL),
    GPI_REQUIRED("count", U32, count, 0),
    {0}};

const gpi_json *gpi_meshopt_extension(const gp_loader *loader, const gpi_json *object)
{
    const gpi_json *extensions = gpi_member(loader, object, "extensions");
    if (!extensions) return NULL;
    const gpi_json *extension = gpi_member(loader, extensions, "EXT_meshopt_compression");
    return extension ? extension : gpi_member(loader, extensions, "KHR_meshopt_compression");
}

/* Decoders rely on these. */
static bool is_decodable(stream_json stream, uint32_t stride)
{
    if (stream.mode != ATTRIBUTES)
        return (stride == 2 || stride == 4) && stream.filter == NONE &&
               (stream.mode == INDICES || stream.count % 3 == 0);
    if (stream.filter == QUATERNION) return stride == 8;
    if (stream.filter == OCTAHEDRAL || stream.filter == COLOR) return stride == 4 || stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

bool gpi_read_meshopt(gp_loader *loader, const gpi_json *json, uint32_t view)
{
    gpi_meshopt_source *source = GPI_SCRATCH(&loader->builder, gpi_meshopt_source, 1);
    stream_json stream = {0};
    if (!source || !gpi_read_span(loader, json, &source->compressed) ||
        !gpi_read_fields(loader, json, stream_fields, &stream))
        return false;
    gpi_model_builder *builder = gpi_at(&loader->builder, json);
    const char *filter = gpi_json_string(loader->document, gpi_member(loader, json, "filter"));
    source->extension = json;
    source->stream = (gp_meshopt_stream){
        .mode = gpi_json_string(loader->document, gpi_member(loader, json, "mode")),
        .filter = filter ? filter : "NONE",
        .count = stream.count,
        .stride = source->compressed.stride};
    loader->meshopts[view] = source;
    if (!is_decodable(stream, source->stream.stride))
        return GPI_MALFORMED(builder, "", "the mode, filter, count and stride do not go together");
    uint64_t size = (uint64_t)stream.count * source->stream.stride;
    if (!gpi_plan(builder, size)) return false;
    return size >= builder->model->buffer_views[view].size ||
           GPI_MALFORMED(builder, "/count", "the stream does not fill its buffer view");
}

bool gpi_ask_meshopt(gp_loader *loader)
{
    for (uint32_t i = 0; i < loader->builder.model->counts[GP_KIND_BUFFER_VIEW]; i++) {
        gpi_meshopt_source *source = loader->meshopts[i];
        if (!source) continue;
        gpi_at(&loader->builder, source->extension);
        if (!gpi_bind_view(loader, &source->compressed, i)) return false;
        if (!loader->meshopts[i]) continue;
        gp_need *need = gpi_add_decoding(loader, GP_NEED_MESHOPT, i, source->compressed.data,
                                         source->compressed.size);
        if (!need) return false;
        need->meshopt = source->stream;
    }
    return true;
}

bool gpi_set_meshopt(gp_loader *loader, uint32_t view, const void *data, size_t size)
{
    gp_buffer_view *filled = &loader->builder.model->buffer_views[view];
    filled->data = data;
    return size >= filled->size || gpi_builder_fail(&loader->builder, GP_ERROR_ARGUMENT, "",
                                                    "the bytes do not fill the buffer view");
}
