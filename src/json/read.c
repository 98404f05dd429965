#include "json/read.h"

#include "base/error.h"
#include "json/parse.h"

#include <string.h>

enum { MOST_DEPTH = 256 };

gp_status gpi_json_read(gpi_memory *memory, const char *json, size_t size, gpi_document *document,
                        gp_error *error)
{
    if (size > GPI_JSON_MAX_SIZE)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL, "the JSON is over the limit of 512 MiB");
    if (size >= 3 && memcmp(json, "\xef\xbb\xbf", 3) == 0) json += 3, size -= 3;
    size_t capacity = 1;
    for (size_t i = 0; i < size; i++)
        capacity += json[i] == ',' || json[i] == '[' || json[i] == '{';
    document->text = GPI_NEW_ZEROED(memory, char, size + GPI_PARSE_PADDING);
    document->values = GPI_NEW(memory, gpi_json, capacity);
    if (!document->text || !document->values) return gpi_fail_memory(error);
    memcpy(document->text, json, size);
    gpi_parse_result result = gpi_json_parse(document, capacity, MOST_DEPTH);
    if (result.outcome == GPI_PARSED) return GP_OK;
    if (result.outcome != GPI_PARSE_INVALID)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL,
                        "the JSON is nested deeper than the limit of %d", MOST_DEPTH);
    uint32_t line = 1;
    for (size_t i = 0; i < result.offset && i < size; i++) line += json[i] == '\n';
    return gpi_fail(error, GP_ERROR_FORMAT, NULL, "invalid JSON at line %u: %s", line,
                    result.offset >= size ? "the text is truncated" : result.fault);
}
