/* From a spot of an element to its attributes and texels. */
#ifndef GPI_GEOMETRY_TEXELS_H
#define GPI_GEOMETRY_TEXELS_H

#include "geometry/geometry.h"

/* A gp_sampler's filters and wrap modes. */
enum {
    GPI_NEAREST = 9728,
    GPI_LINEAR = 9729,
    GPI_FIRST_MIPMAP_FILTER = 9984,
    GPI_LAST_MIPMAP_FILTER = 9987,
    GPI_REPEAT = 10497,
    GPI_CLAMP = 33071,
    GPI_MIRROR = 33648
};

/* A spot's coordinates in a set that the geometry has. `morph_weights` may be NULL. */
gp_vec2 gpi_uv_at(const gpi_geometry *geometry, const double *morph_weights, uint32_t set,
                  const uint32_t vertices[3], const double weights[3]);

/* The spot's texture coordinates, with the transform applied. */
gp_vec2 gpi_texture_point(const gpi_geometry *geometry, const double *morph_weights,
                          const gp_texture_use *use, const uint32_t vertices[3],
                          const double weights[3]);

/* `texel` is a whole number of any size. */
size_t gpi_wrap_texel(double texel, uint32_t size, uint32_t mode);

#endif
