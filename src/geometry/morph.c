#include "geometry/morph.h"

#include "geometry/components.h"

void gpi_deltas_index(gpi_deltas *deltas, uint32_t *buckets)
{
    const uint32_t *vertices = deltas->vertices;
    uint32_t first = vertices[0], last = vertices[deltas->count - 1], shift = 0;
    while ((last - first) >> shift >= deltas->count) shift++;
    uint32_t bucket = 0;
    for (uint32_t i = 0; i < deltas->count; i++)
        while (bucket <= (vertices[i] - first) >> shift) buckets[bucket++] = i;
    buckets[bucket] = deltas->count;
    deltas->buckets = buckets;
    deltas->first = first;
    deltas->last = last;
    deltas->shift = shift;
}

static void add_deltas(const gpi_deltas *deltas, uint32_t vertex, double weight, double values[4])
{
    const uint8_t *at = deltas && weight != 0 ? gpi_deltas_at(deltas, vertex) : NULL;
    for (size_t i = 0; at && i < deltas->width; i++) {
        float delta;
        memcpy(&delta, at + i * sizeof delta, sizeof delta);
        values[i] += weight * delta;
    }
}

gp_vec2 gpi_morphed_uv(const gpi_geometry *geometry, const double *weights, uint32_t set,
                       uint32_t vertex)
{
    double uv[4] = {0};
    gpi_accessor_element(geometry->uvs[set], vertex, uv);
    for (uint32_t i = 0; weights && i < geometry->morph_count; i++)
        if (geometry->morphs[i].uvs)
            add_deltas(geometry->morphs[i].uvs[set], vertex, weights[i], uv);
    return (gp_vec2){uv[0], uv[1]};
}

double gpi_morphed_alpha(const gpi_geometry *geometry, const double *weights, uint32_t vertex)
{
    double color[4] = {0, 0, 0, 1};
    gpi_accessor_element(geometry->colors, vertex, color);
    double rest = color[3];
    for (uint32_t i = 0; weights && i < geometry->morph_count; i++)
        add_deltas(geometry->morphs[i].colors, vertex, weights[i], color);
    return color[3] == rest ? rest : gpi_clamp(color[3], 0, 1); /* as glTF asks of morphed ones */
}
