/* Morph targets as texels. A channel is what one target adds to one attribute. A dense channel has
 * a texel in every vertex, and the sparse ones make a list for each vertex that they move. */
#ifndef GPI_RENDER_RESOURCES_MORPH_LAYOUT_H
#define GPI_RENDER_RESOURCES_MORPH_LAYOUT_H

#include "geometry/morph.h"
#include "render/resources/texel.h"

/* As in deform.glsl. The UV sets count on from the last. */
enum {
    GPI_MOVES_POSITION,
    GPI_MOVES_NORMAL,
    GPI_MOVES_TANGENT,
    GPI_MOVES_COLOR,
    GPI_MOVES_ALPHA,
    GPI_MOVES_UV
};

typedef struct gpi_morph_channel {
    const gpi_deltas *deltas;
    uint32_t target, moves;
} gpi_morph_channel;

/* Steps through a geometry's channels, from a zeroed one. False after the last. */
bool gpi_morph_channel_next(const gpi_geometry *geometry, gpi_morph_channel *channel);

/* Its `item`-th stored value. */
gpi_texel gpi_morph_texel(const gpi_morph_channel *channel, uint32_t item);

/* Zeroed means empty. */
typedef struct gpi_morph_layout {
    gpi_morph_channel *dense;
    uint32_t dense_count;
    /* A vertex's sparse texels end at ends[vertex - first_vertex + 1], and start at the one before.
     * NULL where there are none. */
    size_t *ends;
    gpi_texel *sparse;
} gpi_morph_layout;

/* False when out of memory. Free it either way. */
bool gpi_morph_layout_init(gpi_memory *memory, const gpi_geometry *geometry,
                           gpi_morph_layout *layout);
void gpi_morph_layout_free(gpi_morph_layout *layout);

#endif
