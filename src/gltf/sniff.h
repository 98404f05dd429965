/* An image's type and size, from its header and whatever the file claims. */
#ifndef GPI_GLTF_SNIFF_H
#define GPI_GLTF_SNIFF_H

#include <glpick/model.h>

typedef struct gpi_image_traits {
    bool opaque;   /* it cannot have alpha */
    bool animated; /* a WebP that is, which glTF does not allow */
} gpi_image_traits;

/* Sets the media type, width and height that the header gives. Any number of images may name one
 * large view, so a file's images share a limit on the header parts that are walked: `steps` counts
 * them, from 0. */
gpi_image_traits gpi_sniff_image(gp_image *image, uint64_t *steps);

#endif
