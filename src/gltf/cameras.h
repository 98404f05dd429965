/* Cameras and lights. The same tables resolve KHR_animation_pointer. */
#ifndef GPI_GLTF_CAMERAS_H
#define GPI_GLTF_CAMERAS_H

#include "gltf/fields.h"

gpi_item_reader gpi_read_camera, gpi_read_light;

extern const gpi_field gpi_camera_fields[], gpi_light_fields[];

#endif
