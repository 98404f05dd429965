#include "tools/item_list.h"

#include <string.h>

bool gpi_item_list_add_elements(gpi_item_list *list, const uint32_t *elements, size_t count)
{
    if (!count) return true;
    if (!GPI_RESERVE(&list->memory, list->elements, list->element_count + count)) return false;
    memcpy(list->elements + list->element_count, elements, count * sizeof *elements);
    list->element_count += count;
    return true;
}

bool gpi_item_list_add(gpi_item_list *list, gp_highlight item)
{
    if (!GPI_RESERVE(&list->memory, list->items, list->item_count + 1)) return false;
    list->items[list->item_count++] = item;
    return true;
}

bool gpi_item_list_copy(const gpi_item_list *list, gp_highlights *found)
{
    size_t size = list->element_count * sizeof *list->elements;
    if (!gpi_reserve_detached(list->memory.allocator, &found->items,
                              list->item_count * sizeof *list->items + size + 1, 1))
        return false;
    uint32_t *elements = (uint32_t *)(found->items + list->item_count);
    if (size) memcpy(elements, list->elements, size);
    for (found->count = 0; found->count < list->item_count; found->count++) {
        gp_highlight *item = &found->items[found->count];
        *item = list->items[found->count];
        if (item->element_count) item->elements = elements;
        elements += item->element_count;
    }
    return true;
}

void gpi_item_list_free(gpi_item_list *list)
{
    gpi_free(list->items);
    gpi_free(list->elements);
}

void gp_highlights_free(gp_highlights *found)
{
    if (!found) return;
    gpi_free(found->items);
    *found = (gp_highlights){0};
}
