#include "io/draco.h"

extern "C" {
#include "base/error.h"
#include "base/memory.h"
}

#ifdef GPI_HAVE_DRACO
#include <draco/compression/decode.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>
#include <memory>

namespace
{

// About what the decoder takes for each, with its connectivity tables.
constexpr uint64_t FACE_COST = 100, POINT_COST = 50;

struct Counts {
    uint32_t faces = 0, points = 0;
};

gp_status fail_damaged(gp_error *error, const char *detail)
{
    return gpi_fail(error, GP_ERROR_FORMAT, nullptr, "the Draco stream is damaged or truncated: %s",
                    detail);
}

// Draco allocates what a header asks for, so the header is read here first.
bool read_counts(draco::DecoderBuffer stream, Counts *counts)
{
    draco::DracoHeader header{};
    if (!stream.Decode(&header.draco_string, 5) || !stream.Decode(&header.version_major) ||
        !stream.Decode(&header.version_minor) || !stream.Decode(&header.encoder_type) ||
        !stream.Decode(&header.encoder_method) || !stream.Decode(&header.flags))
        return false;
    uint16_t version = DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor);
    stream.set_bitstream_version(version);
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata))
        return false;
    if (header.encoder_type == draco::POINT_CLOUD) return stream.Decode(&counts->points);
    if (version < DRACO_BITSTREAM_VERSION(2, 2)) return false; // glTF allows no earlier one
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return draco::DecodeVarint(&counts->faces, &stream) &&
               draco::DecodeVarint(&counts->points, &stream);
    uint8_t traversal = 0;
    return stream.Decode(&traversal) && draco::DecodeVarint(&counts->points, &stream) &&
           draco::DecodeVarint(&counts->faces, &stream);
}

gp_status check_counts(const gp_need *need, const draco::DecoderBuffer &stream, gp_error *error)
{
    Counts counts;
    if (!read_counts(stream, &counts))
        return fail_damaged(error, "it has no header of version 2.2");
    if (counts.faces * FACE_COST + counts.points * POINT_COST > need->size_limit)
        return gpi_fail(error, GP_ERROR_LIMIT, nullptr,
                        "the Draco stream has %u faces and %u points, over the memory limit",
                        counts.faces, counts.points);
    // Encoders split and drop a few vertices and faces after the accessors are written.
    uint64_t most =
        2 * (static_cast<uint64_t>(need->draco.vertex_count) + need->draco.index_count) + 1024;
    if (counts.faces > most || counts.points > most)
        return fail_damaged(error, "it holds far more than its accessors declare");
    return GP_OK;
}

template <typename T>
bool convert(const draco::PointAttribute &from, uint32_t count, uint32_t width, uint8_t *to)
{
    for (uint32_t i = 0; i < count; i++, to += width * sizeof(T)) {
        draco::AttributeValueIndex value = from.mapped_index(draco::PointIndex(i));
        T values[4];
        if (value.value() >= from.size() ||
            !from.ConvertValue(value, static_cast<int8_t>(width), values))
            return false;
        std::memcpy(to, values, width * sizeof(T));
    }
    return true;
}

bool copy_attribute(const draco::PointCloud &cloud, gp_draco_attribute wanted, uint8_t *to)
{
    const draco::PointAttribute *from = cloud.GetAttributeByUniqueId(wanted.id);
    uint32_t count = cloud.num_points();
    if (from == nullptr || (!from->is_mapping_identity() && from->indices_map_size() < count))
        return false;
    switch (wanted.component) {
    case GP_COMPONENT_INT8: return convert<int8_t>(*from, count, wanted.width, to);
    case GP_COMPONENT_UINT8: return convert<uint8_t>(*from, count, wanted.width, to);
    case GP_COMPONENT_INT16: return convert<int16_t>(*from, count, wanted.width, to);
    case GP_COMPONENT_UINT16: return convert<uint16_t>(*from, count, wanted.width, to);
    case GP_COMPONENT_UINT32: return convert<uint32_t>(*from, count, wanted.width, to);
    default: return convert<float>(*from, count, wanted.width, to);
    }
}

uint64_t attribute_size(gp_draco_attribute attribute, uint64_t count)
{
    uint64_t size = attribute.component >= GP_COMPONENT_UINT32  ? 4
                    : attribute.component >= GP_COMPONENT_INT16 ? 2
                                                                : 1;
    return (count * attribute.width * size + 3) / 4 * 4;
}

gp_status unpack(gp_allocator allocator, const gp_need *need, const draco::Mesh &mesh,
                 gpi_decoded *decoded, gp_error *error)
{
    uint64_t index_count = uint64_t{3} * mesh.num_faces(), size = 4 * index_count;
    for (uint32_t i = 0; i < need->draco.attribute_count; i++)
        size += attribute_size(need->draco.attributes[i], mesh.num_points());
    if (size > need->size_limit || index_count > UINT32_MAX)
        return gpi_fail(error, GP_ERROR_LIMIT, nullptr, "the Draco mesh is over the memory limit");
    auto *block =
        static_cast<uint8_t *>(gpi_alloc_detached(allocator, static_cast<size_t>(size), 1));
    if (block == nullptr) return gpi_fail_memory(error);
    uint8_t *to = block;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex &point : mesh.face(face)) {
            const uint32_t index = point.value();
            std::memcpy(to, &index, sizeof index);
            to += sizeof index;
        }
    }
    for (uint32_t i = 0; i < need->draco.attribute_count; i++) {
        if (!copy_attribute(mesh, need->draco.attributes[i], to)) {
            gpi_free(block);
            return fail_damaged(error, "an attribute is missing, or does not fit its accessor");
        }
        to += attribute_size(need->draco.attributes[i], mesh.num_points());
    }
    *decoded = {block, static_cast<size_t>(size), static_cast<uint32_t>(index_count),
                mesh.num_points()};
    return GP_OK;
}

} // namespace

gp_status gpi_decode_draco(gp_allocator allocator, const gp_need *need, gpi_decoded *decoded,
                           gp_error *error)
try {
    draco::DecoderBuffer stream;
    stream.Init(static_cast<const char *>(need->input), need->input_size);
    GPI_TRY(check_counts(need, stream, error));
    draco::Mesh mesh;
    draco::Decoder decoder;
    auto type = draco::Decoder::GetEncodedGeometryType(&stream);
    draco::Status status =
        type.ok() && type.value() == draco::POINT_CLOUD
            ? decoder.DecodeBufferToGeometry(&stream, static_cast<draco::PointCloud *>(&mesh))
            : decoder.DecodeBufferToGeometry(&stream, &mesh);
    if (!status.ok()) return fail_damaged(error, status.error_msg());
    return unpack(allocator, need, mesh, decoded, error);
} catch (...) {
    return gpi_fail_memory(error);
}

#else

gp_status gpi_decode_draco(gp_allocator /*allocator*/, const gp_need * /*need*/,
                           gpi_decoded * /*decoded*/, gp_error *error)
{
    return gpi_fail(error, GP_ERROR_UNSUPPORTED, nullptr,
                    "the file needs Draco, and this build was made without GLPICK_DRACO");
}

#endif
