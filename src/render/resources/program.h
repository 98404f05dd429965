/* Shader programs, joined from the chunks in shaders/ and kept by what they do. */
#ifndef GPI_RENDER_RESOURCES_PROGRAM_H
#define GPI_RENDER_RESOURCES_PROGRAM_H

#include "render/resources/program_key.h"

uint64_t gpi_hash_words(const void *words, size_t size);

/* Compiles the program if it is new. An error names the material, where `model` is not NULL. */
gp_status gpi_program_use(gpi_gl *gl, gpi_table *programs, const gpi_program_key *key,
                          const gp_model *model, int32_t material);
void gpi_programs_delete(gpi_gl *gl, gpi_table *programs);

#endif
