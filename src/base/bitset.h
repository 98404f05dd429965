/* A set of small numbers. Finding its members costs little however few of them there are. */
#ifndef GPI_BASE_BITSET_H
#define GPI_BASE_BITSET_H

#include "base/memory.h"

/* Zeroed means empty, with room for nothing. */
typedef struct gpi_bitset {
    uint64_t *words;
    uint64_t *summary; /* a bit for each word that is not zero */
    uint32_t word_count, count;
} gpi_bitset;

/* Makes room for the numbers below `end`. False when out of memory. */
bool gpi_bitset_reserve(gpi_memory *memory, gpi_bitset *set, uint32_t end);
void gpi_bitset_free(gpi_bitset *set);

/* Each takes the numbers from `first` up to `end`, and returns how many of them changed. */
uint32_t gpi_bitset_add(gpi_bitset *set, uint32_t first, uint32_t end);
uint32_t gpi_bitset_remove(gpi_bitset *set, uint32_t first, uint32_t end);

/* The least member from `first` up to `end`, or else `end`. */
uint32_t gpi_bitset_next(const gpi_bitset *set, uint32_t first, uint32_t end);
/* The same for a number that is not a member. */
uint32_t gpi_bitset_next_gap(const gpi_bitset *set, uint32_t first, uint32_t end);

static inline bool gpi_bitset_has(const gpi_bitset *set, uint32_t number)
{
    return set->words[number / 64] >> number % 64 & 1;
}

/* The set may change in the loop's body. */
#define GPI_FOR_MEMBERS(number, set, first, end)                                                   \
    for (uint32_t number = (first);                                                                \
         (set)->count && ((number) = gpi_bitset_next(set, number, end)) < (end); (number)++)

#endif
