/* Samplers, textures and images, and the pixels that a pick needs. */
#ifndef GPI_GLTF_IMAGES_H
#define GPI_GLTF_IMAGES_H

#include "gltf/state.h"

gpi_item_reader gpi_read_image, gpi_read_sampler, gpi_read_texture;

bool gpi_ask_images(gp_loader *loader);
bool gpi_choose_images(gp_loader *loader);
bool gpi_ask_pixels(gp_loader *loader);
bool gpi_set_pixels(gp_loader *loader, uint32_t image, gp_pixels pixels);

/* Gives each image the alpha of the first with its bytes. */
void gpi_share_alphas(gp_loader *loader);

#endif
