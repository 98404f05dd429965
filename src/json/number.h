/* Decimal text to a double. */
#ifndef GPI_JSON_NUMBER_H
#define GPI_JSON_NUMBER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Correctly rounded, whatever the locale. NaN for text that is not a number. */
double gpi_parse_double(const char *text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
