#include "base/memory.h"

#include "base/platform.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

/* Stands just before each block. */
typedef struct block_header {
    void *start;
    size_t size;
    gpi_memory *account;
    void (*release)(void *user, void *memory);
    void *user;
} block_header;

static const block_header *header_of(const void *block)
{
    return (const block_header *)block - 1;
}

static size_t alignment_for(const gp_allocator *allocator, size_t size)
{
    if (GPI_HAVE_HUGE_PAGES && size >= HUGE_PAGE && !allocator->allocate) return HUGE_PAGE;
    /* A small block of whole pairs of lines is an array of BVH nodes or triangle blocks. */
    return size >= 1024 || size % 128 == 0 ? CACHE_LINE : 16;
}

static void *allocate(const gp_allocator *allocator, gpi_memory *account, size_t count,
                      size_t item_size)
{
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX - 2 * HUGE_PAGE)
        return NULL;
    size_t alignment = alignment_for(allocator, size);
    size_t whole = size + sizeof(block_header) + alignment - 1;
    char *start = allocator->allocate ? allocator->allocate(allocator->user, whole) : malloc(whole);
    if (!start) return NULL;
    char *block = start + sizeof(block_header);
    block += -(uintptr_t)block & (alignment - 1);
    /* Page faults would otherwise cost more than reading a large file or building its tree. */
    if (alignment == HUGE_PAGE) gpi_advise_huge_pages(block, size & ~(alignment - 1));
    ((block_header *)block)[-1] = (block_header){
        start, size, account, allocator->allocate ? allocator->release : NULL, allocator->user};
    if (account) __atomic_fetch_add(&account->used, size, __ATOMIC_RELAXED);
    return block;
}

void *gpi_alloc(gpi_memory *memory, size_t count, size_t size)
{
    return allocate(&memory->allocator, memory, count, size);
}

void *gpi_alloc_zeroed(gpi_memory *memory, size_t count, size_t size)
{
    void *block = gpi_alloc(memory, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *gpi_alloc_detached(gp_allocator allocator, size_t count, size_t size)
{
    return allocate(&allocator, NULL, count, size);
}

void gpi_free(const void *block)
{
    if (!block) return;
    block_header header = *header_of(block);
    if (header.account) __atomic_fetch_sub(&header.account->used, header.size, __ATOMIC_RELAXED);
    if (header.release) header.release(header.user, header.start);
    else free(header.start);
}

size_t gpi_block_size(const void *block)
{
    return block ? header_of(block)->size : 0;
}

static void *block_at(const void *pointer)
{
    void *block = NULL;
    memcpy(&block, pointer, sizeof block);
    return block;
}

static bool resize(const gp_allocator *allocator, gpi_memory *account, void *pointer, size_t count,
                   size_t size)
{
    void *old = block_at(pointer), *block = allocate(allocator, account, count, size);
    if (!block) return false;
    size_t old_size = gpi_block_size(old);
    if (old) memcpy(block, old, old_size < count * size ? old_size : count * size);
    gpi_free(old);
    memcpy(pointer, &block, sizeof block);
    return true;
}

static bool reserve(const gp_allocator *allocator, gpi_memory *account, void *pointer, size_t count,
                    size_t size)
{
    void *old = block_at(pointer);
    size_t needed = 0, held = gpi_block_size(old);
    if (__builtin_mul_overflow(count, size, &needed)) return false;
    if (old && needed <= held) return true;
    return resize(allocator, account, pointer, needed > 2 * held ? needed : 2 * held, 1);
}

bool gpi_reserve(gpi_memory *memory, void *pointer, size_t count, size_t size)
{
    return reserve(&memory->allocator, memory, pointer, count, size);
}

bool gpi_reserve_detached(gp_allocator allocator, void *pointer, size_t count, size_t size)
{
    return reserve(&allocator, NULL, pointer, count, size);
}

void gpi_shrink(gpi_memory *memory, void *pointer, size_t count, size_t size)
{
    if (count * size < gpi_block_size(block_at(pointer)))
        resize(&memory->allocator, memory, pointer, count, size);
}
