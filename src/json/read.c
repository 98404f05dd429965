#include "json/read.h"

#include "base/error.h"
#include "json/parse.h"
#include "json/text.h"

#include <string.h>

enum { MOST_DEPTH = 256 };

static gp_status refuse(const char *json, size_t offset, const char *fault, gp_error *error)
{
    uint32_t line = 1;
    for (size_t i = 0; i < offset; i++) line += json[i] == '\n';
    return gpi_fail(error, GP_ERROR_FORMAT, NULL, "invalid JSON at line %u: %s", line, fault);
}

/* The slips of those who type JSON, which the parser has no words for. */
static const char *fault_at(const char *json, size_t size, gpi_parse_result result)
{
    size_t before = result.offset < size ? result.offset : size;
    while (before && strchr(" \t\r\n", json[before - 1])) before--;
    if (result.offset >= size) return before ? "the text is truncated" : "the text is empty";
    char found = json[result.offset];
    if (found == '/' || found == '#') return "JSON has no comments";
    if (found == '\'') return "JSON takes double quotes";
    if (!before) return "it must start with {";
    return json[before - 1] == ',' && (found == '}' || found == ']')
               ? "a comma follows the last member"
               : result.fault;
}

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
    for (size_t i = 0, step = 0; i < size; i += step) {
        step = (uint8_t)json[i] < 0x80 ? 1 : gpi_character_size(document->text + i);
        if (!step) return refuse(json, i, "the text is not UTF-8; save it in that encoding", error);
    }
    gpi_parse_result result = gpi_json_parse(document, capacity, MOST_DEPTH);
    if (result.outcome == GPI_PARSED) return GP_OK;
    if (result.outcome != GPI_PARSE_INVALID)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL,
                        "the JSON is nested deeper than the limit of %d", MOST_DEPTH);
    return refuse(json, result.offset < size ? result.offset : size, fault_at(json, size, result),
                  error);
}
