/* What the one-call loads add to the staged one. */
#ifndef GPI_GLTF_LOADER_H
#define GPI_GLTF_LOADER_H

#include <glpick/load.h>

/* For the one-call loads, which have image codecs. Their `user` is the model's allocator. */
gp_loader *gpi_loader_create(gp_bytes bytes, const gp_load_options *options,
                             gp_image_decoder builtin, gp_error *error);

/* The model so far, for decoding its images. */
const gp_model *gpi_loader_model(const gp_loader *loader);

/* Warns that a need's URI was found only after a repair, such as "its letters are in another case".
 */
void gpi_loader_warn_of_uri(gp_loader *loader, const gp_need *need, const char *repair);

#endif
