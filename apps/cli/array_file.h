/* Arrays as files: NumPy's .npy and .npz, and TIFF for floats. Write errors show on the FILE. */
#ifndef CLI_ARRAY_FILE_H
#define CLI_ARRAY_FILE_H

#include "text.h"

#include <stdio.h>

typedef struct array {
    char kind; /* as NumPy has it */
    size_t item_size, dimensions, shape[3];
    const void *data;
} array;

size_t array_bytes(const array *values);

/* False when this build lacks zlib, which the .npz and TIFF writers need. */
bool array_can_compress(void);

/* The formats' own limit on `array_bytes`, less room for headers. */
#define LARGEST_COMPRESSED_ARRAY ((size_t)4000 << 20)

void array_write_npy(FILE *file, const array *values);
void array_write_npz(FILE *file, const array *values, const char *name);
void array_write_tiff(FILE *file, const array *floats); /* of two dimensions, with no loss */

/* Whether a file is one that these wrote, and is not cut short. The data is not read. */
bool array_npy_is_whole(const char *path, const array *values);
bool array_npz_is_whole(const char *path);
bool array_tiff_is_whole(const char *path);

#endif
