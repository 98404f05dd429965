#ifndef GPI_BASE_SORT_H
#define GPI_BASE_SORT_H

#include "base/memory.h"

/* A stable radix sort that heeds only the bits from `first_bit` up. False when out of memory. */
bool gpi_sort_keys(gpi_memory *memory, uint64_t *keys, size_t count, int first_bit);

#endif
