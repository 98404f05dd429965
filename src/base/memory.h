/* Every allocation of the library goes through here, to the caller's allocator. */
#ifndef GPI_BASE_MEMORY_H
#define GPI_BASE_MEMORY_H

#include <glpick/base.h>

#define GPI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* An account that blocks are charged to. It must outlive them. */
typedef struct gpi_memory {
    gp_allocator allocator;
    size_t used; /* changed atomically */
} gpi_memory;

/* NULL when out of memory or when the product overflows; never for a count of zero. Blocks are
 * aligned to 16 bytes, to a cache line from 1 KiB on, and to huge pages when large. */
void *gpi_alloc(gpi_memory *memory, size_t count, size_t size);
void *gpi_alloc_zeroed(gpi_memory *memory, size_t count, size_t size);

/* For a block that outlives any account: a result that the caller frees, or an account's owner. */
void *gpi_alloc_detached(gp_allocator allocator, size_t count, size_t size);

/* A block remembers its allocator and its account. Accepts NULL. */
void gpi_free(const void *block);

/* The bytes asked for; 0 for NULL. */
size_t gpi_block_size(const void *block);

/* Makes the block at `*pointer`, which may be NULL, hold at least `count` items. It keeps its
 * contents and grows by doubling. On failure it stays as it was. */
bool gpi_reserve(gpi_memory *memory, void *pointer, size_t count, size_t size);
bool gpi_reserve_detached(gp_allocator allocator, void *pointer, size_t count, size_t size);

/* Gives back what lies past `count` items, if it can. */
void gpi_shrink(gpi_memory *memory, void *pointer, size_t count, size_t size);

#define GPI_NEW(memory, type, count) ((type *)gpi_alloc(memory, count, sizeof(type)))
#define GPI_NEW_ZEROED(memory, type, count) ((type *)gpi_alloc_zeroed(memory, count, sizeof(type)))
#define GPI_RESERVE(memory, array, count) gpi_reserve(memory, &(array), count, sizeof *(array))

#endif
