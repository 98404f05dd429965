#include "base/bitset.h"

#include <string.h>

static uint32_t words_for(uint32_t bits)
{
    return bits / 64 + 1;
}

bool gpi_bitset_reserve(gpi_memory *memory, gpi_bitset *set, uint32_t end)
{
    if (words_for(end) <= set->word_count) return true;
    uint32_t count = words_for(end) + set->word_count;
    uint64_t *words = GPI_NEW_ZEROED(memory, uint64_t, (size_t)count + words_for(count));
    if (!words) return false;
    if (set->words) {
        memcpy(words, set->words, set->word_count * sizeof *words);
        memcpy(words + count, set->summary, words_for(set->word_count) * sizeof *words);
    }
    gpi_free(set->words);
    *set = (gpi_bitset){words, words + count, count, set->count};
    return true;
}

void gpi_bitset_free(gpi_bitset *set)
{
    gpi_free(set->words);
    *set = (gpi_bitset){0};
}

static uint32_t assign(gpi_bitset *set, uint32_t first, uint32_t end, uint64_t value)
{
    uint32_t changed = 0;
    for (uint32_t word = first / 64; first < end; first = ++word * 64) {
        uint64_t mask = UINT64_MAX << first % 64;
        if (end - word * 64 < 64) mask &= ~(UINT64_MAX << end % 64);
        uint64_t flips = (set->words[word] ^ value) & mask, bit = (uint64_t)1 << word % 64;
        if (!flips) continue;
        changed += flips & (flips - 1) ? (uint32_t)__builtin_popcountll(flips) : 1;
        set->words[word] ^= flips;
        if (set->words[word]) set->summary[word / 64] |= bit;
        else set->summary[word / 64] &= ~bit;
    }
    return changed;
}

uint32_t gpi_bitset_add(gpi_bitset *set, uint32_t first, uint32_t end)
{
    uint32_t added = assign(set, first, end, UINT64_MAX);
    set->count += added;
    return added;
}

uint32_t gpi_bitset_remove(gpi_bitset *set, uint32_t first, uint32_t end)
{
    uint32_t removed = set->count ? assign(set, first, end, 0) : 0;
    set->count -= removed;
    return removed;
}

/* The first bit from `first` up to `end` that differs from those of `skipped`, or else `end`. */
static uint32_t find_bit(const uint64_t *words, uint32_t first, uint32_t end, uint64_t skipped)
{
    for (uint32_t word = first / 64; first < end; first = ++word * 64) {
        uint64_t bits = (words[word] ^ skipped) >> first % 64;
        if (!bits) continue;
        first += (uint32_t)__builtin_ctzll(bits);
        return first < end ? first : end;
    }
    return end;
}

uint32_t gpi_bitset_next(const gpi_bitset *set, uint32_t first, uint32_t end)
{
    if (first >= end || !set->count) return end;
    if (!(set->words[first / 64] >> first % 64)) {
        uint32_t word = find_bit(set->summary, first / 64 + 1, words_for(end), 0);
        if (word == words_for(end)) return end;
        first = word * 64;
    }
    return find_bit(set->words, first, end, 0);
}

uint32_t gpi_bitset_next_gap(const gpi_bitset *set, uint32_t first, uint32_t end)
{
    return find_bit(set->words, first, end, UINT64_MAX);
}
