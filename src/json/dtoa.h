/* A double to decimal text. */
#ifndef GPI_JSON_DTOA_H
#define GPI_JSON_DTOA_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GPI_NUMBER_SIZE = 32 };

/* Short text that reads back as a finite value. Returns its length, and does not terminate it. */
size_t gpi_format_double(double value, char text[GPI_NUMBER_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
