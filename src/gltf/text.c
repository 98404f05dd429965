#include "gltf/text.h"

#include "json/parse.h"
#include "json/text.h"

typedef int8_t lanes __attribute__((vector_size(GPI_PARSE_PADDING)));

/* Whether the text starts with the escape of a surrogate whose second digit is one of these. */
static bool is_surrogate(const char *at, const char *digits)
{
    return at[0] == '\\' && at[1] == 'u' && (at[2] | 0x20) == 'd' && at[3] && strchr(digits, at[3]);
}

/* Replaces what is no character, as browsers do: a name that was saved in a legacy encoding, or cut
 * in half an emoji, should not cost the model. */
static void mend_characters(gpi_model_builder *builder, char *text, size_t size)
{
    bool mended = false;
    for (size_t i = 0, step = 1; i < size; i += step) {
        char *at = text + i;
        step = (uint8_t)*at < 0x80 ? 1 : gpi_character_size(at);
        if (!step) {
            *at = '?';
            step = 1;
            mended = true;
        } else if (*at != '\\') {
            continue;
        } else if (is_surrogate(at, "89abAB") && is_surrogate(at + 6, "cdefCDEF")) {
            step = 8;
        } else if (is_surrogate(at, "89abcdefABCDEF") && i + 6 <= size) {
            for (int digit = 0; digit < 4; digit++) at[2 + digit] = "003f"[digit];
            mended = true;
        } else {
            step += at[1] == '\\';
        }
    }
    if (mended) gpi_warn(builder, "", "some text is not UTF-8, and is replaced by question marks");
}

size_t gpi_prepare_text(gpi_model_builder *builder, char *text, size_t size)
{
    size_t count = 1; /* no value but the root comes without a comma or a bracket before it */
    bool plain = true;
    for (size_t done = 0; done < size;) {
        lanes found = {0}, odd = {0}, bytes;
        for (int i = 0; i < INT8_MAX && done < size; i++, done += sizeof bytes) {
            memcpy(&bytes, text + done, sizeof bytes);
            found -= (bytes == ',') | ((bytes | ('[' ^ '{')) == '{');
            odd |= bytes | (bytes == '\\');
        }
        for (size_t i = 0; i < sizeof bytes; i++) {
            count += (uint8_t)found[i];
            plain &= odd[i] >= 0;
        }
    }
    if (!plain) mend_characters(builder, text, size);
    return count;
}
