#include "gltf/container.h"

#include "gltf/text.h"
#include "json/parse.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static bool starts_with(const void *data, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(data, prefix, strlen(prefix)) == 0;
}

const char *gpi_impostor(const void *data, size_t size)
{
    static const struct {
        const char *prefix, *kind;
    } kinds[] = {
        {"version https://git-lfs", "a Git LFS pointer; fetch the real one with `git lfs pull`"},
        {"<!", "an HTML page, as a failed download gives"},
        {"<h", "an HTML page, as a failed download gives"},
        {"\xff\xfe", "text in UTF-16; save it as UTF-8"},
        {"\xfe\xff", "text in UTF-16; save it as UTF-8"},
        {"\x1f\x8b", "compressed with gzip; unpack it first"},
        {"PK\3\4", "a zip archive; unpack it first"},
    };
    for (size_t i = 0; i < GPI_COUNT_OF(kinds); i++)
        if (starts_with(data, size, kinds[i].prefix)) return kinds[i].kind;
    return NULL;
}

static uint32_t word_at(const uint8_t *data, size_t offset)
{
    return gpi_index_at(data + offset, 4, 0);
}

static bool refuse_cut(gpi_model_builder *builder, size_t size, uint64_t needed)
{
    return GPI_MALFORMED(builder, "", "the file is truncated: it has %llu of at least %llu bytes",
                         (unsigned long long)size, (unsigned long long)needed);
}

/* Writers leave padding out, or leave it out of a chunk's length, so each place is tried. */
static size_t next_chunk(const uint8_t *data, size_t size, size_t end)
{
    size_t aligned = end + (-end & 3);
    for (size_t at = end; at <= aligned && at + CHUNK_HEADER <= size; at++)
        if (memcmp(data + at + 4, "BIN", 4) == 0) return at;
    return aligned;
}

static bool find_binary_chunk(gp_loader *loader, const uint8_t *data, size_t size, size_t end)
{
    for (size_t at = 0; (at = next_chunk(data, size, end)) + CHUNK_HEADER <= size;) {
        size_t length = word_at(data, at), room = size - at - CHUNK_HEADER;
        if (memcmp(data + at + 4, "BIN", 4) == 0) {
            if (length > room + 3)
                return refuse_cut(&loader->builder, size, (uint64_t)at + CHUNK_HEADER + length);
            loader->chunk.data = data + at + CHUNK_HEADER;
            loader->chunk.size = length < room ? length : room;
            return true;
        }
        if (length > room) break;
        end = at + CHUNK_HEADER + length;
    }
    return word_at(data, 8) <= size + 3 || refuse_cut(&loader->builder, size, word_at(data, 8));
}

static bool split_glb(gp_loader *loader, const uint8_t *data, size_t size, gp_bytes *json)
{
    gpi_model_builder *builder = &loader->builder;
    size_t start = GLB_HEADER + CHUNK_HEADER;
    if (size < start) return refuse_cut(builder, size, start);
    if (word_at(data, 4) != 2)
        return gpi_builder_fail(builder, GP_ERROR_UNSUPPORTED, "",
                                "this is a glTF %u.0 file, and only 2.0 is supported",
                                word_at(data, 4));
    if (memcmp(data + GLB_HEADER + 4, "JSON", 4) != 0)
        return GPI_MALFORMED(builder, "", "the first chunk of the GLB is not JSON");
    *json = (gp_bytes){.data = data + start, .size = word_at(data, GLB_HEADER)};
    if (json->size > size - start) return refuse_cut(builder, size, (uint64_t)start + json->size);
    if (!find_binary_chunk(loader, data, size, start + json->size)) return false;
    if (word_at(data, 8) != size)
        gpi_warn(builder, "", "the GLB's header gives a length of %u bytes, and the file has %llu",
                 word_at(data, 8), (unsigned long long)size);
    if (json->size % 4 || (json->size && !data[start + json->size - 1]))
        gpi_warn(builder, "", "the GLB's JSON chunk is not padded with spaces to a multiple of 4");
    return true;
}

static bool refuse_json(gpi_model_builder *builder, const char *text, size_t size,
                        gpi_parse_result result)
{
    if (result.outcome == GPI_PARSE_TOO_DEEP)
        return gpi_builder_fail(builder, GP_ERROR_LIMIT, "",
                                "the JSON is nested deeper than the limit of %u",
                                builder->model->limits.json_depth);
    if (result.outcome == GPI_PARSE_TOO_LARGE)
        return gpi_builder_fail(builder, GP_ERROR_LIMIT, "",
                                "a JSON string is over the limit of 512 MiB");
    uint32_t line = 1, column = 1;
    for (size_t i = 0; i < result.offset && i < size; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + ((text[i] & 0xc0) != 0x80);
    }
    return GPI_MALFORMED(builder, "", "invalid JSON at line %u, column %u: %s", line, column,
                         result.offset >= size ? "the text is truncated" : result.fault);
}

static bool parse(gpi_model_builder *builder, const char *text, size_t size, gpi_document *document)
{
    if (size > UINT32_MAX - GPI_PARSE_PADDING)
        return gpi_builder_fail(builder, GP_ERROR_LIMIT, "", "the JSON is over the limit of 4 GiB");
    if (!gpi_builder_check_budget(builder, size)) return false;
    document->text = gpi_alloc(&builder->model->memory, size + GPI_PARSE_PADDING, 1);
    if (!document->text) return gpi_builder_fail_memory(builder);
    memcpy(document->text, text, size);
    memset(document->text + size, 0, GPI_PARSE_PADDING);
    size_t capacity = gpi_prepare_text(builder, document->text, size);
    if (!gpi_builder_check_budget(builder, (uint64_t)capacity * sizeof(gpi_json))) return false;
    document->values = GPI_NEW(&builder->model->memory, gpi_json, capacity);
    if (!document->values) return gpi_builder_fail_memory(builder);
    gpi_parse_result result = gpi_json_parse(document, capacity, builder->model->limits.json_depth);
    return result.outcome == GPI_PARSED || refuse_json(builder, text, size, result);
}

bool gpi_read_json(gpi_model_builder *builder, const char *what, const char *text, size_t size,
                   gpi_document *document)
{
    if (starts_with(text, size, "\xef\xbb\xbf")) {
        gpi_warn(builder, "", "the JSON starts with a byte order mark, which is ignored");
        text += 3;
        size -= 3;
    }
    size_t first = 0;
    while (first < size && text[first] && strchr(" \t\r\n", text[first])) first++;
    if (first == size) return GPI_MALFORMED(builder, "", "the file is empty");
    if (text[first] == '{' && (first + 1 == size || text[first + 1]))
        return parse(builder, text, size, document);
    const char *kind = gpi_impostor(text + first, size - first);
    return GPI_MALFORMED(builder, "", "not %s: it is %s", what,
                         kind ? kind : "neither a GLB nor a JSON object in UTF-8");
}

bool gpi_read_container(gp_loader *loader, gp_bytes bytes)
{
    static const char what[] = "a glTF file";
    gpi_model_builder *builder = &loader->builder;
    gpi_document *document = &builder->model->document;
    if (!starts_with(bytes.data, bytes.size, "glTF")) {
        bool read = gpi_read_json(builder, what, bytes.data, bytes.size, document);
        gpi_bytes_release(bytes); /* the document has its own copy */
        return read;
    }
    gp_bytes json = {0};
    const uint8_t *data = gpi_builder_retain_bytes(builder, bytes);
    return data && split_glb(loader, data, bytes.size, &json) &&
           gpi_read_json(builder, what, json.data, json.size, document);
}
