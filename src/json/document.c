#include "json/document.h"

#include "json/number.h"

#include <math.h>
#include <string.h>

/* Of two members with one name the last counts, as in JavaScript. */
const gpi_json *gpi_json_member(const gpi_document *document, const gpi_json *object,
                                const char *name)
{
    if (!object || object->type != GPI_JSON_OBJECT) return NULL;
    for (uint32_t i = object->size; i-- > 0;) {
        const gpi_json *member = gpi_json_item(document, object, i);
        const char *key = document->text + member->key;
        if (key[0] == name[0] && strcmp(key, name) == 0)
            return member->type == GPI_JSON_NULL ? NULL : member;
    }
    return NULL;
}

const char *gpi_json_string(const gpi_document *document, const gpi_json *value)
{
    return value && value->type == GPI_JSON_STRING ? document->text + value->at : NULL;
}

/* Most numbers are 15 digits or fewer over a power of ten. Both are exact in a double, so their
 * quotient is correctly rounded (Clinger 1990). */
double gpi_json_number(const gpi_document *document, const gpi_json *value)
{
    if (!value || value->type != GPI_JSON_NUMBER) return NAN;
    const char *text = document->text + value->at;
    bool negative = *text == '-';
    uint32_t size = value->size, i = negative;
    if (size - i > 15) return gpi_parse_double(text, size);
    int64_t digits = 0, unit = 0;
    for (; i < size; i++) {
        if (text[i] >= '0' && text[i] <= '9') {
            digits = 10 * digits + (text[i] - '0');
            unit *= 10;
        } else if (text[i] == '.') {
            unit = 1;
        } else {
            return gpi_parse_double(text, size);
        }
    }
    double magnitude = unit ? (double)digits / (double)unit : (double)digits;
    return negative ? -magnitude : magnitude;
}
