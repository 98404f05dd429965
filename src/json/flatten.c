#include "json/flatten.h"

#include "base/error.h"
#include "json/dtoa.h"
#include "json/write.h"

#include <math.h>
#include <string.h>

#define MOST_BYTES ((uint64_t)1 << 30)

gp_status gpi_flatten_spend(gpi_flattener *work, uint64_t bytes, gp_error *error)
{
    work->spent += bytes;
    if (work->spent <= MOST_BYTES) return GP_OK;
    return gpi_fail(error, GP_ERROR_LIMIT, NULL, "the properties are over the limit of 1 GiB");
}

/* So that 60, 60.0 and 6e1 are one value. An integer stays as written, and so exact. */
static size_t shortest_form(const gpi_document *document, const gpi_json *value, double number,
                            char *text)
{
    if (strspn(document->text + value->at, "-0123456789") >= value->size) return 0;
    size_t size = gpi_format_double(number + 0.0, text);
    if (size > 2 && memcmp(text + size - 2, ".0", 2) == 0) size -= 2;
    text[size] = '\0';
    return size;
}

/* The key is the first `at` bytes of the scratch, with its terminator. */
static gp_status visit(gpi_flattener *work, const gpi_document *document, const gpi_json *value,
                       size_t at, gp_error *error)
{
    char digits[GPI_NUMBER_SIZE + 1];
    const char *text = gpi_json_string(document, value);
    if (value->type == GPI_JSON_NUMBER) {
        double number = gpi_json_number(document, value);
        /* Python writes NaN for a table's empty cell. */
        if (!isfinite(number)) return GP_OK;
        if (shortest_form(document, value, number, digits)) text = digits;
    }
    size_t size = (text ? strlen(text) : gpi_json_write(document, value, NULL, 0)) + 1;
    GPI_TRY(gpi_flatten_spend(work, at + size, error));
    if (!text) {
        if (!GPI_RESERVE(work->memory, work->text, at + size)) return gpi_fail_memory(error);
        gpi_json_write(document, value, work->text + at, size);
        text = work->text + at;
    }
    return work->visit(work->user, work->text, text) ? GP_OK : gpi_fail_memory(error);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited when the text is read. */
static gp_status flatten(gpi_flattener *work, const gpi_document *document, const gpi_json *object,
                         size_t prefix, gp_error *error)
{
    for (uint32_t i = 0; i < object->size; i++) {
        const gpi_json *member = gpi_json_item(document, object, i);
        const char *key = document->text + member->key;
        size_t end = prefix + strlen(key) + 1;
        if (!GPI_RESERVE(work->memory, work->text, end)) return gpi_fail_memory(error);
        memcpy(work->text + prefix, key, end - prefix);
        if (member->type == GPI_JSON_OBJECT) {
            work->text[end - 1] = '.';
            GPI_TRY(flatten(work, document, member, end, error));
        } else if (member->type != GPI_JSON_NULL) {
            GPI_TRY(visit(work, document, member, end, error));
        }
    }
    return GP_OK;
}

gp_status gpi_json_flatten(gpi_flattener *work, const gpi_document *document,
                           const gpi_json *object, gp_error *error)
{
    bool is_object = object && object->type == GPI_JSON_OBJECT;
    return is_object ? flatten(work, document, object, 0, error) : GP_OK;
}
