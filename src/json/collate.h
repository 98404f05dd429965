/* Searching and ordering UTF-8 text as people do. Case is ignored in Latin, Greek and Cyrillic. */
#ifndef GPI_JSON_COLLATE_H
#define GPI_JSON_COLLATE_H

#include <stdbool.h>
#include <stddef.h>

/* Whether terminated text holds the first `size` bytes of `part`. */
bool gpi_text_holds(const char *text, const char *part, size_t size);

/* Like strcmp, but "Level 2" comes before "level 10". Zero only for the same bytes. */
int gpi_compare_naturally(const char *left, const char *right);

#endif
