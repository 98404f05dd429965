/* Animations: what each channel drives, by path or by KHR_animation_pointer. */
#ifndef GPI_GLTF_ANIMATIONS_H
#define GPI_GLTF_ANIMATIONS_H

#include "gltf/state.h"

gpi_item_reader gpi_read_animation;

#endif
