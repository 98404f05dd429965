/* UTF-8 text, and text that is written into a buffer of fixed size. */
#ifndef GPI_JSON_TEXT_H
#define GPI_JSON_TEXT_H

#include <stddef.h>

/* The bytes of the character that terminated text starts with, or 0 where it is not UTF-8. */
size_t gpi_character_size(const char *text);

/* Counts all that is put, and keeps what fits. */
typedef struct gpi_text {
    char *text;
    size_t capacity, length;
} gpi_text;

void gpi_text_put(gpi_text *out, const char *text, size_t size);

/* Terminates it, and returns the length of all that was put. */
size_t gpi_text_end(const gpi_text *out);

#endif
