/* Copying some of a material's fields. */
#ifndef GPI_SCENE_MATERIAL_FIELDS_H
#define GPI_SCENE_MATERIAL_FIELDS_H

#include <glpick/override.h>

/* `fields` is a sum of gp_material_field values. Texture slots that `to` has filled are kept. */
void gpi_material_copy_fields(gp_material *to, const gp_material *from, uint64_t fields);

#endif
