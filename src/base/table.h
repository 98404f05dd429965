/* A hash table from 64-bit keys to pointers. Zeroed means empty. */
#ifndef GPI_BASE_TABLE_H
#define GPI_BASE_TABLE_H

#include "base/memory.h"

typedef struct gpi_table_slot {
    uint64_t key;
    void *value; /* NULL in a free slot */
} gpi_table_slot;

typedef struct gpi_table {
    gpi_table_slot *slots; /* walk all `capacity` of them to visit every entry */
    size_t capacity, count;
} gpi_table;

/* The finalizer of SplitMix64: every bit of the input sways every bit of the output. */
static inline uint64_t gpi_hash(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

uint64_t gpi_hash_text(uint64_t seed, const char *text);

void *gpi_table_get(const gpi_table *table, uint64_t key);

/* Adds or replaces. `value` is not NULL. False when out of memory. */
bool gpi_table_set(gpi_memory *memory, gpi_table *table, uint64_t key, void *value);

void gpi_table_remove(gpi_table *table, uint64_t key);

/* Leaves it empty. The values are the caller's to free. */
void gpi_table_free(gpi_table *table);

#endif
