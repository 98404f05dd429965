#include "codec/ktx2.h"

#include "base/error.h"
#include "codec/etc1s.h"
#include "codec/uastc.h"

typedef struct file_header {
    uint8_t identifier[12];
    uint32_t format, type_size, width, height, depth, layer_count, face_count, level_count, scheme;
    uint32_t descriptor_offset, descriptor_size, metadata_offset, metadata_size;
    uint64_t global_offset, global_size;
    uint64_t level_offset, level_size, level_plain_size; /* the level index's first entry */
} file_header;

_Static_assert(sizeof(file_header) == 104, "the header is read as it lies in the file");

enum { SCHEME_NONE, SCHEME_BASIS_LZ, SCHEME_ZSTANDARD };

gp_status gpi_ktx2_fail_damaged(gp_error *error)
{
    return gpi_fail(error, GP_ERROR_FORMAT, NULL, "the KTX2 image is damaged or truncated");
}

static gp_status fail_unsupported(gp_error *error, const char *field, uint32_t value)
{
    return gpi_fail(error, GP_ERROR_UNSUPPORTED, NULL,
                    "a KTX2 image whose %s is %u is not supported", field, value);
}

static bool find_part(gpi_byte_range file, uint64_t offset, uint64_t size, gpi_byte_range *part)
{
    if (offset > file.size || size > file.size - offset) return false;
    *part = (gpi_byte_range){file.data + offset, (size_t)size};
    return true;
}

static gp_status read_plain_format(uint32_t format, gpi_ktx2 *texture, gp_error *error)
{
    /* Vulkan's 8-bit formats come in sevens, from UNORM to SRGB. */
    enum { R8_UNORM = 9, VARIANTS = 7, SRGB = 6 };
    static const struct {
        uint8_t size;
        char swizzle[5];
    } layouts[] = {{1, "r001"}, {2, "rg01"}, {3, "rgb1"}, {3, "bgr1"}, {4, "rgba"}, {4, "bgra"}};
    uint32_t layout = (format - R8_UNORM) / VARIANTS, variant = (format - R8_UNORM) % VARIANTS;
    if (layout >= sizeof layouts / sizeof *layouts || (variant != 0 && variant != SRGB))
        return fail_unsupported(error, "vkFormat", format);
    texture->texel_size = layouts[layout].size;
    memcpy(texture->swizzle, layouts[layout].swizzle, 4);
    return GP_OK;
}

/* The data format descriptor names the encoding, and says which channels hold what. */
static gp_status read_descriptor(gpi_byte_range descriptor, gpi_ktx2 *texture, gp_error *error)
{
    enum { BLOCK_SIZE_AT = 10, MODEL_AT = 12, SAMPLES_AT = 28, SAMPLE_SIZE = 16, CHANNEL_AT = 3 };
    enum { MODEL_ETC1S = 163, MODEL_UASTC = 166 };
    enum { ETC1S_GGG = 4, UASTC_RGBA = 3, UASTC_RRRG = 5, UASTC_RG = 6 };
    if (descriptor.size < SAMPLES_AT + SAMPLE_SIZE) return gpi_ktx2_fail_damaged(error);
    uint32_t model = descriptor.data[MODEL_AT];
    const uint8_t *channel_ids = descriptor.data + SAMPLES_AT + CHANNEL_AT;
    const char *swizzle = "rgb1"; /* a lone red is stored in all three */
    if (model == MODEL_ETC1S) {
        texture->encoding = GPI_KTX2_ETC1S;
        size_t two_samples = SAMPLES_AT + 2 * SAMPLE_SIZE;
        texture->two_slices =
            descriptor.size >= two_samples && descriptor.data[BLOCK_SIZE_AT] + 4U >= two_samples;
        if (texture->two_slices)
            swizzle = (channel_ids[SAMPLE_SIZE] & 15) == ETC1S_GGG ? "ra01" : "rgba";
    } else if (model == MODEL_UASTC) {
        texture->encoding = GPI_KTX2_UASTC;
        uint32_t id = channel_ids[0] & 15;
        if (id == UASTC_RGBA) swizzle = "rgba";
        if (id == UASTC_RRRG) swizzle = "ra01";
        if (id == UASTC_RG) swizzle = "rg01";
    } else {
        return fail_unsupported(error, "colorModel", model);
    }
    memcpy(texture->swizzle, swizzle, 4);
    return GP_OK;
}

/* Applies the KTXswizzle entry, if there is a sound one, after the format's own swizzle. */
static void read_swizzle(gpi_byte_range metadata, char swizzle[4])
{
    static const char key[] = "KTXswizzle", names[6] = {'r', 'g', 'b', 'a', '0', '1'};
    enum { MOST_ENTRIES = 256 }; /* keys are sorted, so KTX's own come early */
    uint32_t size = 0, entries = 0;
    for (uint64_t at = 0; at + 4 + sizeof key + 4 <= metadata.size && entries++ < MOST_ENTRIES;
         at += 4 + ((uint64_t)size + 3) / 4 * 4) {
        const uint8_t *entry = metadata.data + at;
        memcpy(&size, entry, 4);
        if (memcmp(entry + 4, key, sizeof key) != 0) continue;
        char sources[6] = {swizzle[0], swizzle[1], swizzle[2], swizzle[3], '0', '1'};
        for (int channel = 0; channel < 4; channel++)
            for (int i = 0; i < 6; i++)
                if (entry[4 + sizeof key + channel] == (uint8_t)names[i])
                    swizzle[channel] = sources[i];
        return;
    }
}

static gp_status check_level(const file_header *header, gpi_ktx2 *texture, gp_error *error)
{
    bool is_etc1s = texture->encoding == GPI_KTX2_ETC1S;
    if (header->scheme > SCHEME_ZSTANDARD || is_etc1s != (header->scheme == SCHEME_BASIS_LZ))
        return fail_unsupported(error, "supercompressionScheme", header->scheme);
    if (is_etc1s) return GP_OK;
    uint64_t size = (uint64_t)texture->texel_size * texture->width * texture->height;
    if (texture->encoding == GPI_KTX2_UASTC)
        size = (uint64_t)GPI_UASTC_BLOCK_SIZE * gpi_block_count(texture->width) *
               gpi_block_count(texture->height);
    bool compressed = header->scheme == SCHEME_ZSTANDARD;
    if (compressed) texture->zstd_size = (size_t)size;
    bool fits = compressed ? size == header->level_plain_size && size == texture->zstd_size
                           : size <= texture->level.size;
    return fits ? GP_OK : gpi_ktx2_fail_damaged(error);
}

gp_status gpi_ktx2_parse(gpi_byte_range file, gpi_ktx2 *texture, gp_error *error)
{
    enum { MAX_SIDE = 1 << 24 }; /* so that no size overflows */
    file_header header;
    if (file.size < sizeof header) return gpi_ktx2_fail_damaged(error);
    memcpy(&header, file.data, sizeof header);
    *texture = (gpi_ktx2){.width = header.width,
                          .height = header.height,
                          .level_count = header.level_count ? header.level_count : 1};
    gpi_byte_range descriptor, metadata;
    if (!header.width ||
        !find_part(file, header.descriptor_offset, header.descriptor_size, &descriptor) ||
        !find_part(file, header.metadata_offset, header.metadata_size, &metadata) ||
        !find_part(file, header.global_offset, header.global_size, &texture->global) ||
        !find_part(file, header.level_offset, header.level_size, &texture->level))
        return gpi_ktx2_fail_damaged(error);
    if (header.width > MAX_SIDE) return fail_unsupported(error, "pixelWidth", header.width);
    if (!header.height || header.height > MAX_SIDE)
        return fail_unsupported(error, "pixelHeight", header.height);
    if (header.depth > 1) return fail_unsupported(error, "pixelDepth", header.depth);
    if (header.layer_count > 1) return fail_unsupported(error, "layerCount", header.layer_count);
    if (header.face_count > 1) return fail_unsupported(error, "faceCount", header.face_count);
    GPI_TRY(header.format ? read_plain_format(header.format, texture, error)
                          : read_descriptor(descriptor, texture, error));
    read_swizzle(metadata, texture->swizzle);
    return check_level(&header, texture, error);
}

/* `from` may be `to`. Its texels have `size` bytes, and the swizzle names no others. */
static void swizzle_texels(const uint8_t *from, uint32_t size, const char swizzle[4], size_t count,
                           uint8_t *to)
{
    uint8_t places[4], masks[4], constants[4];
    for (int i = 0; i < 4; i++) {
        char source = swizzle[i];
        places[i] = source == 'g' ? 1 : source == 'b' ? 2 : source == 'a' ? 3 : 0;
        masks[i] = source == '0' || source == '1' ? 0 : UINT8_MAX;
        constants[i] = source == '1' ? UINT8_MAX : 0;
    }
    uint32_t mask = 0, constant = 0;
    memcpy(&mask, masks, 4);
    memcpy(&constant, constants, 4);
    for (; count--; from += size, to += 4) {
        uint32_t texel = from[places[0]] | from[places[1]] << 8 | from[places[2]] << 16 |
                         (uint32_t)from[places[3]] << 24;
        texel = (texel & mask) | constant;
        memcpy(to, &texel, 4);
    }
}

gp_status gpi_ktx2_decode(const gpi_ktx2 *texture, gp_allocator allocator, uint8_t *rgba,
                          gp_error *error)
{
    gpi_rgba_image image = {rgba, texture->width, texture->height};
    size_t count = (size_t)image.width * image.height;
    if (texture->encoding == GPI_KTX2_PLAIN) {
        swizzle_texels(texture->level.data, texture->texel_size, texture->swizzle, count, rgba);
        return GP_OK;
    }
    const char *decoded = "rgba";
    if (texture->encoding == GPI_KTX2_UASTC) {
        gpi_uastc_decode(texture->level.data, &image);
    } else {
        gp_status status = gpi_etc1s_decode(texture->global, texture->level_count, texture->level,
                                            texture->two_slices, allocator, &image);
        if (status == GP_ERROR_MEMORY) return gpi_fail_memory(error);
        if (status != GP_OK) return gpi_ktx2_fail_damaged(error);
        if (!texture->two_slices) decoded = "rgb1";
    }
    if (memcmp(texture->swizzle, decoded, 4) != 0)
        swizzle_texels(rgba, 4, texture->swizzle, count, rgba);
    return GP_OK;
}
