#include "gltf/data_uri.h"

enum { SKIPPED = 64, INVALID = 128 };

bool gpi_is_data_uri(const char *uri)
{
    for (int i = 0; i < 4; i++)
        if ((uri[i] | 0x20) != "data"[i]) return false;
    return uri[4] == ':';
}

static int hex_value(char digit)
{
    if (digit >= '0' && digit <= '9') return digit - '0';
    return (digit | 0x20) >= 'a' && (digit | 0x20) <= 'f' ? (digit | 0x20) - 'a' + 10 : -1;
}

char gpi_take_uri_byte(const char **text)
{
    const char *at = (*text)++;
    if (at[0] != '%' || hex_value(at[1]) < 0 || hex_value(at[2]) < 0) return *at;
    *text += 2;
    return (char)(16 * hex_value(at[1]) + hex_value(at[2]));
}

/* Takes both alphabets, line breaks, escapes and missing padding. SIZE_MAX for anything else. */
static size_t decode_base64(const char *text, const char *end, uint8_t *bytes)
{
    uint8_t digits[256];
    memset(digits, INVALID, sizeof digits);
    for (uint8_t i = 0; i < 62; i++)
        digits[i < 26 ? 'A' + i : i < 52 ? 'a' + i - 26 : '0' + i - 52] = i;
    digits['+'] = digits['-'] = 62;
    digits['/'] = digits['_'] = 63;
    digits['='] = digits[' '] = digits['\t'] = digits['\r'] = digits['\n'] = SKIPPED;
    uint8_t *to = bytes;
    uint32_t bits = 0, held = 0;
    while (text < end) {
        for (; !held && end - text >= 4; text += 4, to += 3) {
            const uint8_t *four = (const uint8_t *)text;
            uint32_t a = digits[four[0]], b = digits[four[1]], c = digits[four[2]],
                     d = digits[four[3]];
            if ((a | b | c | d) >= SKIPPED) break;
            to[0] = (uint8_t)(a << 2 | b >> 4);
            to[1] = (uint8_t)(b << 4 | c >> 2);
            to[2] = (uint8_t)(c << 6 | d);
        }
        uint8_t digit = text < end ? digits[(uint8_t)gpi_take_uri_byte(&text)] : SKIPPED;
        if (digit == INVALID) return SIZE_MAX;
        if (digit == SKIPPED) continue;
        bits = bits << 6 | digit;
        held += 6;
        if (held >= 8) *to++ = (uint8_t)(bits >> (held -= 8));
    }
    return (size_t)(to - bytes);
}

bool gpi_decode_data_uri(gpi_model_builder *builder, const gpi_json *uri, const void **data,
                         size_t *size)
{
    const char *text = gpi_json_string(&builder->model->document, uri), *end = text + uri->size;
    const char *comma = strchr(text, ',');
    if (!comma) return false;
    bool base64 = comma - text >= 7 && memcmp(comma - 7, ";base64", 7) == 0;
    size_t length = (size_t)(end - comma);
    uint8_t *bytes = gpi_builder_alloc(builder, base64 ? length / 4 * 3 + 3 : length, 1);
    if (!bytes) return false;
    *data = bytes;
    *size = base64 ? decode_base64(comma + 1, end, bytes) : 0;
    for (text = comma + 1; !base64 && text < end;)
        bytes[(*size)++] = (uint8_t)gpi_take_uri_byte(&text);
    return *size != SIZE_MAX;
}
