/* Where the light comes from: Radiance files, and the built-in studio. */
#include "render/resources/panorama.h"

#include "base/maths.h"

#include <string.h>

enum { WIDEST = 1024, LARGEST_FILE_SIDE = 32767, STUDIO_WIDTH = 256 };

#define LARGEST_HALF_FLOAT 65000.0F

static bool create(gpi_memory *memory, gpi_panorama *panorama, uint32_t width, uint32_t height)
{
    *panorama = (gpi_panorama){
        gpi_alloc_zeroed(memory, (size_t)width * height, sizeof *panorama->texels), width, height};
    return panorama->texels;
}

/* Adds a texel of a larger picture to the one that it falls in. */
static void add(gpi_panorama *to, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                const float texel[4])
{
    float *sum = to->texels[y * to->height / height * to->width + x * to->width / width];
    for (int i = 0; i < 4; i++) sum[i] += texel[i];
}

static void average(gpi_panorama *panorama)
{
    for (size_t at = 0; at < (size_t)panorama->width * panorama->height; at++) {
        float *sum = panorama->texels[at];
        for (int i = 0; i < 4; i++) sum[i] = (float)gpi_min(sum[i] / sum[3], LARGEST_HALF_FLOAT);
    }
}

bool gpi_panorama_halve(gpi_memory *memory, const gpi_panorama *panorama, gpi_panorama *half)
{
    uint32_t width = panorama->width, height = panorama->height;
    if (!create(memory, half, width > 1 ? width / 2 : 1, height > 1 ? height / 2 : 1)) return false;
    for (uint32_t at = 0; at < width * height; at++)
        add(half, at % width, at / width, width, height, panorama->texels[at]);
    average(half);
    return true;
}

typedef struct reader {
    const uint8_t *at, *end;
} reader;

static bool skip(reader *file, const char *text)
{
    size_t size = strlen(text);
    if ((size_t)(file->end - file->at) < size || memcmp(file->at, text, size) != 0) return false;
    file->at += size;
    return true;
}

static uint32_t read_side(reader *file)
{
    uint32_t side = 0;
    while (file->at < file->end && *file->at >= '0' && *file->at <= '9' &&
           side <= LARGEST_FILE_SIDE)
        side = side * 10 + *file->at++ - '0';
    return side <= LARGEST_FILE_SIDE ? side : 0;
}

static bool skip_line_end(reader *file)
{
    return skip(file, "\n") || skip(file, "\r\n");
}

/* Returns what is wrong, or NULL. */
static const char *read_header(reader *file, uint32_t *width, uint32_t *height)
{
    if (!skip(file, "#?")) return "is not a Radiance .hdr file";
    do {
        if (skip(file, "FORMAT=") && !skip(file, "32-bit_rle_rgbe")) return "is not in RGBE format";
        while (file->at < file->end && *file->at++ != '\n') continue;
    } while (file->at < file->end && !skip_line_end(file));
    bool sized = skip(file, "-Y ") && (*height = read_side(file)) && skip(file, " +X ") &&
                 (*width = read_side(file)) && skip_line_end(file);
    return sized ? NULL : "needs a size of the form -Y HEIGHT +X WIDTH, each from 1 to 32767";
}

/* A row is plain, or has each of its four channels run-length coded in turn. */
static bool read_row(reader *file, uint8_t *rgbe, uint32_t width)
{
    const uint8_t mark[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    size_t left = (size_t)(file->end - file->at), size = (size_t)width * 4;
    if (left < sizeof mark || width < 8 || memcmp(file->at, mark, sizeof mark) != 0) {
        if (left < size) return false;
        memcpy(rgbe, file->at, size);
        file->at += size;
        return true;
    }
    file->at += sizeof mark;
    for (uint32_t channel = 0; channel < 4; channel++)
        for (uint32_t x = 0; x < width;) {
            if (file->at == file->end) return false;
            bool repeats = *file->at > 128;
            uint32_t count = *file->at++ - (repeats ? 128U : 0U), bytes = repeats ? 1 : count;
            if (!count || count > width - x || bytes > (size_t)(file->end - file->at)) return false;
            for (uint32_t i = 0; i < count; i++)
                rgbe[4 * x++ + channel] = file->at[repeats ? 0 : i];
            file->at += bytes;
        }
    return true;
}

gp_status gpi_panorama_read(gpi_memory *memory, const uint8_t *bytes, size_t size,
                            gpi_panorama *panorama, gp_error *error)
{
    reader file = {bytes, bytes + size};
    uint32_t width = 0, height = 0, y = 0;
    const char *fault = read_header(&file, &width, &height);
    if (fault) return gpi_fail(error, GP_ERROR_FORMAT, NULL, "the environment %s", fault);
    uint8_t *row = gpi_alloc(memory, width, 4);
    if (!row || !create(memory, panorama, width < WIDEST ? width : WIDEST,
                        height < WIDEST / 2 ? height : WIDEST / 2)) {
        gpi_free(row);
        return gpi_fail_memory(error);
    }
    for (; y < height && read_row(&file, row, width); y++)
        for (uint32_t x = 0; x < width; x++) {
            const uint8_t *rgbe = row + 4 * x;
            float unit = rgbe[3] ? ldexpf(1, rgbe[3] - 136) : 0;
            add(panorama, x, y, width, height,
                (float[]){rgbe[0] * unit, rgbe[1] * unit, rgbe[2] * unit, 1});
        }
    gpi_free(row);
    if (y == height) {
        average(panorama);
        return GP_OK;
    }
    gpi_free(panorama->texels);
    return gpi_fail(error, GP_ERROR_FORMAT, NULL,
                    "the environment is damaged or cut short in row %u of %u", y, height);
}

/* Grey walls over a darker floor, and soft boxes. It has no colour, and lights a surface that faces
 * the standard view by about 1, so that base colours come out as they are. */
bool gpi_panorama_studio(gpi_memory *memory, gpi_panorama *panorama)
{
    /* In radians. A turn of 0 is +X, and a quarter is +Z. */
    static const struct {
        float turn, rise, half_width, half_height, radiance;
    } boxes[] = {{2.05F, 0.7F, 0.42F, 0.24F, 6},
                 {0.35F, 0.3F, 0.16F, 0.36F, 3},
                 {-1.1F, 0.6F, 0.5F, 0.2F, 4.5F},
                 {-2.75F, 0.25F, 0.12F, 0.36F, 2.5F}};
    if (!create(memory, panorama, STUDIO_WIDTH, STUDIO_WIDTH / 2)) return false;
    for (uint32_t at = 0; at < STUDIO_WIDTH * STUDIO_WIDTH / 2; at++) {
        uint32_t x = at % STUDIO_WIDTH, y = at / STUDIO_WIDTH;
        double step = 2 * GPI_PI / STUDIO_WIDTH;
        double turn = (x + 0.5) * step - GPI_PI, rise = GPI_PI / 2 - (y + 0.5) * step;
        double light = 0.42 + 0.1 * gpi_clamp(rise * 8, -1, 1) + 0.08 * rise;
        for (size_t i = 0; i < GPI_COUNT_OF(boxes); i++) {
            double inside = gpi_min(boxes[i].half_width - fabs(turn - boxes[i].turn),
                                    boxes[i].half_height - fabs(rise - boxes[i].rise));
            light += boxes[i].radiance * gpi_clamp(inside * 16 + 0.5, 0, 1);
        }
        float *texel = panorama->texels[at];
        texel[0] = texel[1] = texel[2] = (float)light;
        texel[3] = 1;
    }
    return true;
}
