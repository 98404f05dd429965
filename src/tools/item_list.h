/* Gathers what a search finds, for a gp_highlights. */
#ifndef GPI_TOOLS_ITEM_LIST_H
#define GPI_TOOLS_ITEM_LIST_H

#include "base/memory.h"

#include <glpick/feature.h>

/* The items do not point at their elements until all are found. */
typedef struct gpi_item_list {
    gpi_memory memory;
    gp_highlight *items;
    uint32_t *elements;
    size_t item_count, element_count;
} gpi_item_list;

/* Each is false when out of memory. An item's elements are the last that were added. */
bool gpi_item_list_add_elements(gpi_item_list *list, const uint32_t *elements, size_t count);
bool gpi_item_list_add(gpi_item_list *list, gp_highlight item);

/* Makes one block of the items and their elements. */
bool gpi_item_list_copy(const gpi_item_list *list, gp_highlights *found);

void gpi_item_list_free(gpi_item_list *list);

#endif
