/* A gpi_table as a map to numbers. */
#ifndef GPI_RENDER_DRAW_INDEX_MAP_H
#define GPI_RENDER_DRAW_INDEX_MAP_H

#include "gl/context.h"

#include <string.h>

static inline bool gpi_index_map_get(const gpi_table *table, uint64_t key, uint32_t *number)
{
    uintptr_t value = (uintptr_t)gpi_table_get(table, key);
    *number = (uint32_t)value - 1;
    return value;
}

static inline gp_status gpi_index_map_set(gpi_gl *gl, gpi_table *table, uint64_t key,
                                          uint32_t number)
{
    return gpi_table_set(gl->memory, table, key, (void *)((uintptr_t)number + 1))
               ? GP_OK
               : gpi_fail_memory(gl->error);
}

static inline void gpi_index_map_clear(gpi_table *table)
{
    if (table->count) memset(table->slots, 0, table->capacity * sizeof *table->slots);
    table->count = 0;
}

#endif
