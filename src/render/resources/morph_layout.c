#include "render/resources/morph_layout.h"

static const gpi_deltas *deltas_of(const gpi_morph *morph, uint32_t moves)
{
    if (moves >= GPI_MOVES_UV) return morph->uvs ? morph->uvs[moves - GPI_MOVES_UV] : NULL;
    const gpi_deltas *fixed[] = {morph->positions, morph->normals, morph->tangents, morph->colors,
                                 morph->colors && morph->colors->width == 4 ? morph->colors : NULL};
    return fixed[moves];
}

bool gpi_morph_channel_next(const gpi_geometry *geometry, gpi_morph_channel *channel)
{
    channel->moves += channel->deltas != NULL;
    for (; channel->target < geometry->morph_count; channel->target++, channel->moves = 0)
        for (; channel->moves < GPI_MOVES_UV + geometry->uv_count; channel->moves++) {
            channel->deltas = deltas_of(&geometry->morphs[channel->target], channel->moves);
            if (channel->deltas) return true;
        }
    return false;
}

gpi_texel gpi_morph_texel(const gpi_morph_channel *channel, uint32_t item)
{
    gpi_texel texel = {{0}};
    bool is_uv = channel->moves >= GPI_MOVES_UV;
    const uint8_t *values = gpi_stream_at(channel->deltas->values, item);
    if (channel->moves == GPI_MOVES_ALPHA)
        memcpy(&texel, values + 3 * sizeof(float), sizeof(float));
    else memcpy(&texel, values, (is_uv ? 2 : 3) * sizeof(float));
    /* Every rasterizer drops a triangle with a NaN corner; an infinity is less certain. */
    if (!isfinite(texel.numbers[0] + texel.numbers[1] + texel.numbers[2])) texel.numbers[0] = NAN;
    if (is_uv) texel.words[2] = channel->moves - GPI_MOVES_UV;
    texel.words[3] = channel->target << 3 | (is_uv ? GPI_MOVES_UV : channel->moves);
    return texel;
}

/* Counts each vertex's texels two places on, or else puts them where the place one on says. */
static void spread(const gpi_geometry *geometry, gpi_morph_layout *layout)
{
    for (gpi_morph_channel channel = {0}; gpi_morph_channel_next(geometry, &channel);)
        for (uint32_t i = 0; channel.deltas->vertices && i < channel.deltas->count; i++) {
            uint32_t vertex = channel.deltas->vertices[i];
            if (vertex < geometry->first_vertex || vertex >= geometry->vertex_end) continue;
            size_t *place = &layout->ends[vertex - geometry->first_vertex + 1];
            if (layout->sparse) layout->sparse[(*place)++] = gpi_morph_texel(&channel, i);
            else place[1]++;
        }
}

bool gpi_morph_layout_init(gpi_memory *memory, const gpi_geometry *geometry,
                           gpi_morph_layout *layout)
{
    bool has_sparse = false;
    *layout = (gpi_morph_layout){0};
    for (gpi_morph_channel channel = {0}; gpi_morph_channel_next(geometry, &channel);) {
        has_sparse |= channel.deltas->vertices != NULL;
        if (channel.deltas->vertices) continue;
        if (!GPI_RESERVE(memory, layout->dense, layout->dense_count + 1)) return false;
        layout->dense[layout->dense_count++] = channel;
    }
    if (!has_sparse) return true;
    size_t last = (size_t)(geometry->vertex_end - geometry->first_vertex) + 1;
    layout->ends = GPI_NEW_ZEROED(memory, size_t, last + 1);
    if (!layout->ends) return false;
    spread(geometry, layout);
    for (size_t i = 1; i <= last; i++) layout->ends[i] += layout->ends[i - 1];
    layout->sparse = GPI_NEW(memory, gpi_texel, layout->ends[last]);
    if (layout->sparse) spread(geometry, layout);
    return layout->sparse;
}

void gpi_morph_layout_free(gpi_morph_layout *layout)
{
    gpi_free(layout->dense);
    gpi_free(layout->ends);
    gpi_free(layout->sparse);
}
