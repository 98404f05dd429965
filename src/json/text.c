#include "json/text.h"

#include <stdint.h>

size_t gpi_character_size(const char *text)
{
    const uint8_t *at = (const uint8_t *)text;
    if (*at < 0x80) return 1;
    size_t length = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;
    uint32_t code = *at & 0xffU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    uint32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
    return *at >= 0xc0 && code >= least && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length
                                                                                          : 0;
}

void gpi_text_put(gpi_text *out, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++, out->length++)
        if (out->length + 1 < out->capacity) out->text[out->length] = text[i];
}

size_t gpi_text_end(const gpi_text *out)
{
    if (out->capacity)
        out->text[out->length < out->capacity ? out->length : out->capacity - 1] = '\0';
    return out->length;
}
