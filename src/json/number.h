/* Decimal text to a double, and back. */
#ifndef GPI_JSON_NUMBER_H
#define GPI_JSON_NUMBER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Correctly rounded, whatever the locale. NaN for text that is not a number. */
double gpi_parse_double(const char *text, size_t size);

enum { GPI_NUMBER_SIZE = 32 };

/* Short text that reads back as a finite value. Returns its length, and does not terminate it. */
size_t gpi_format_double(double value, char text[GPI_NUMBER_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
