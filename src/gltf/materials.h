/* Materials and their extensions. The same tables resolve KHR_animation_pointer. */
#ifndef GPI_GLTF_MATERIALS_H
#define GPI_GLTF_MATERIALS_H

#include "gltf/fields.h"

gpi_item_reader gpi_read_material;

extern const gpi_field gpi_texture_use_fields[];

/* As gpi_find_field. */
const gpi_field *gpi_find_material_field(const gp_material *material, const char *pointer,
                                         uint32_t *offset);

#endif
