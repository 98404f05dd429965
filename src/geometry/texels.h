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

/* An attribute at a spot of an element, with zero for the components that it lacks. */
void gpi_attribute_at(const gp_accessor *accessor, const uint32_t vertices[3],
                      const double weights[3], double values[4]);

/* The spot's texture coordinates, with the transform applied. */
gp_vec2 gpi_texture_point(const gpi_geometry *geometry, const gp_texture_use *use,
                          const uint32_t vertices[3], const double weights[3]);

/* `texel` is a whole number of any size. */
size_t gpi_wrap_texel(double texel, uint32_t size, uint32_t mode);

#endif
