#include "base/table.h"

#include <string.h>

uint64_t gpi_hash_text(uint64_t seed, const char *text)
{
    size_t size = strlen(text);
    uint64_t hash = gpi_hash(seed), word = 0;
    for (; size >= sizeof word; size -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = gpi_hash(hash + word);
    }
    for (word = 0; *text; text++) word = word << 8 | (uint8_t)*text;
    return gpi_hash(hash + word);
}

static size_t home_of(const gpi_table *table, uint64_t key)
{
    return (size_t)gpi_hash(key) & (table->capacity - 1);
}

static gpi_table_slot *slot_for(const gpi_table *table, uint64_t key)
{
    size_t at = home_of(table, key);
    while (table->slots[at].value && table->slots[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

void *gpi_table_get(const gpi_table *table, uint64_t key)
{
    return table->count ? slot_for(table, key)->value : NULL;
}

static bool grow(gpi_memory *memory, gpi_table *table)
{
    gpi_table grown = {.capacity = table->capacity ? 2 * table->capacity : 8,
                       .count = table->count};
    grown.slots = GPI_NEW_ZEROED(memory, gpi_table_slot, grown.capacity);
    if (!grown.slots) return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value) *slot_for(&grown, table->slots[i].key) = table->slots[i];
    gpi_free(table->slots);
    *table = grown;
    return true;
}

bool gpi_table_set(gpi_memory *memory, gpi_table *table, uint64_t key, void *value)
{
    if (!gpi_table_get(table, key)) {
        if (2 * (table->count + 1) > table->capacity && !grow(memory, table)) return false;
        table->count++;
    }
    *slot_for(table, key) = (gpi_table_slot){key, value};
    return true;
}

void gpi_table_remove(gpi_table *table, uint64_t key)
{
    if (!gpi_table_get(table, key)) return;
    size_t mask = table->capacity - 1, hole = (size_t)(slot_for(table, key) - table->slots);
    /* Moves back each entry whose probe sequence passes the hole. */
    for (size_t at = (hole + 1) & mask; table->slots[at].value; at = (at + 1) & mask) {
        if (((at - home_of(table, table->slots[at].key)) & mask) < ((at - hole) & mask)) continue;
        table->slots[hole] = table->slots[at];
        hole = at;
    }
    table->slots[hole].value = NULL;
    table->count--;
}

void gpi_table_free(gpi_table *table)
{
    gpi_free(table->slots);
    *table = (gpi_table){0};
}
