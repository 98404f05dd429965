#include "draco.h"

#ifdef GPI_HAVE_DRACO
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <cstring>

size_t test_encode_draco(const float *positions, const uint32_t *indices, uint32_t triangle_count,
                         int speed, uint8_t *stream, size_t capacity)
{
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(triangle_count));
    int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    auto corner = [&](size_t i) { return positions + size_t{3} * indices[i]; };
    for (uint32_t i = 0; i < triangle_count; i++, indices += 3)
        builder.SetAttributeValuesForFace(id, draco::FaceIndex(i), corner(0), corner(1), corner(2));
    draco::Encoder encoder;
    encoder.SetSpeedOptions(speed, speed);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 16);
    draco::EncoderBuffer buffer;
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok() || buffer.size() > capacity)
        return 0;
    std::memcpy(stream, buffer.data(), buffer.size());
    return buffer.size();
}
#endif
