#include "json/collate.h"

#include <stdint.h>
#include <string.h>

/* Past ASCII. */
static uint32_t lower_case(uint32_t code)
{
    if ((code >= 0xc0 && code <= 0xde && code != 0xd7) || (code >= 0x391 && code <= 0x3ab) ||
        (code >= 0x410 && code <= 0x42f))
        return code + 0x20;
    if (code >= 0x400 && code <= 0x40f) return code + 0x50;
    if (code == 0x3c2) return 0x3c3; /* the final sigma */
    /* Latin Extended-A has each capital just before its small letter. */
    if ((code >= 0x139 && code <= 0x148) || (code >= 0x179 && code <= 0x17e))
        return code + code % 2;
    return code >= 0x100 && code <= 0x177 && code != 0x138 && code != 0x149 ? code | 1 : code;
}

/* Takes a character of one or two bytes, or else one byte, which keeps its order. */
static inline uint32_t take(const char **text)
{
    const uint8_t *at = (const uint8_t *)(*text)++;
    if (*at < 0x80) return *at >= 'A' && *at <= 'Z' ? *at + 0x20U : *at;
    if (*at >> 5 != 6 || at[1] >> 6 != 2) return 0x800 + *at;
    ++*text;
    return lower_case((*at & 31U) << 6 | (at[1] & 63U));
}

bool gpi_text_holds(const char *text, const char *part, size_t size)
{
    if (!size) return true;
    const char *end = part + size;
    for (uint32_t first = take(&part); *text;) {
        if (take(&text) != first) continue;
        const char *left = text, *right = part;
        bool same = true;
        while (same && right < end) {
            if (!*left) return false;
            same = take(&left) == take(&right);
        }
        if (same) return true;
    }
    return false;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Steps past leading zeros, and counts the digits that follow. */
static size_t significant_digits(const char **text)
{
    *text += strspn(*text, "0");
    return strspn(*text, "0123456789");
}

int gpi_compare_naturally(const char *left, const char *right)
{
    for (const char *a = left, *b = right; *a || *b;) {
        if (is_digit(*a) && is_digit(*b)) {
            size_t count = significant_digits(&a), other = significant_digits(&b);
            int order = count == other ? memcmp(a, b, count) : count < other ? -1 : 1;
            if (order) return order;
            a += count, b += count;
        } else {
            uint32_t one = take(&a), other = take(&b);
            if (one != other) return one < other ? -1 : 1;
        }
    }
    return strcmp(left, right);
}
