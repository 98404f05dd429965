#include "base/sort.h"

#include <string.h>

/* By bytes, lowest first, and only those that differ. */
bool gpi_sort_keys(gpi_memory *memory, uint64_t *keys, size_t count, int first_bit)
{
    uint64_t *spare = GPI_NEW(memory, uint64_t, count), *from = keys, *to = spare, differing = 0;
    if (!spare) return false;
    for (size_t i = 0; i < count; i++) differing |= keys[i] ^ keys[0];
    for (int shift = first_bit; shift < 64; shift += 8) {
        if (!(differing >> shift & 255)) continue;
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) starts[(from[i] >> shift & 255) + 1]++;
        for (int i = 0; i < 256; i++) starts[i + 1] += starts[i];
        for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & 255]++] = from[i];
        from = to;
        to = from == keys ? spare : keys;
    }
    if (from != keys) memcpy(keys, from, count * sizeof *keys);
    gpi_free(spare);
    return true;
}
