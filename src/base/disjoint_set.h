/* Union-find over an array in which each item starts as its own parent. */
#ifndef GPI_BASE_DISJOINT_SET_H
#define GPI_BASE_DISJOINT_SET_H

#include <stdint.h>

static inline uint32_t gpi_find_root(uint32_t *parents, uint32_t item)
{
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

/* The lowest item of a set is its root. */
static inline void gpi_unite(uint32_t *parents, uint32_t first, uint32_t second)
{
    uint32_t a = gpi_find_root(parents, first), b = gpi_find_root(parents, second);
    parents[a < b ? b : a] = a < b ? a : b;
}

#endif
