#include "glb.h"

#include "support.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void open_stream(glb_stream *stream)
{
    *stream = (glb_stream){0};
    stream->file = open_memstream(&stream->data, &stream->size);
    if (!stream->file) bench_fail("out of memory");
}

static void close_stream(glb_stream *stream)
{
    if (ferror(stream->file) || fclose(stream->file) != 0) bench_fail("out of memory");
}

static void pad(FILE *file, char filler)
{
    while (ftell(file) % 4 != 0) fputc(filler, file);
}

void glb_begin(glb *file)
{
    open_stream(&file->binary);
    for (int list = 0; list < GLB_LIST_COUNT; list++) open_stream(&file->lists[list]);
}

int glb_add(glb *file, glb_list list, const char *format, ...)
{
    glb_stream *stream = &file->lists[list];
    if (stream->count > 0) fputc(',', stream->file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream->file, format, arguments);
    va_end(arguments);
    return stream->count++;
}

int glb_view(glb *file, const void *data, size_t size)
{
    long offset = ftell(file->binary.file);
    fwrite(data, 1, size, file->binary.file);
    pad(file->binary.file, 0);
    return glb_add(file, GLB_VIEWS, "{'buffer':0,'byteOffset':%ld,'byteLength':%zu}", offset, size);
}

int glb_accessor(glb *file, int view, size_t offset, gp_component component, const char *type,
                 size_t count)
{
    return glb_add(file, GLB_ACCESSORS,
                   "{'bufferView':%d,'byteOffset':%zu,'componentType':%d,'type':'%s','count':%zu}",
                   view, offset, component, type, count);
}

int glb_positions(glb *file, const float *positions, size_t count)
{
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * count; i++) {
        if (positions[i] < low[i % 3]) low[i % 3] = positions[i];
        if (positions[i] > high[i % 3]) high[i % 3] = positions[i];
    }
    return glb_add(file, GLB_ACCESSORS,
                   "{'bufferView':%d,'componentType':%d,'type':'VEC3','count':%zu,"
                   "'min':[%.9g,%.9g,%.9g],'max':[%.9g,%.9g,%.9g]}",
                   glb_view(file, positions, 3 * count * sizeof(float)), GP_COMPONENT_FLOAT, count,
                   low[0], low[1], low[2], high[0], high[1], high[2]);
}

static void write_json(const glb *file, glb_stream *json)
{
    const glb_stream *lists = file->lists;
    open_stream(json);
    fprintf(json->file,
            "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[%s]}],'nodes':[%s],"
            "'meshes':[%s],'accessors':[%s],'bufferViews':[%s],'buffers':[{'byteLength':%zu}]",
            lists[GLB_ROOTS].data, lists[GLB_NODES].data, lists[GLB_MESHES].data,
            lists[GLB_ACCESSORS].data, lists[GLB_VIEWS].data, file->binary.size);
    if (lists[GLB_SKINS].count) fprintf(json->file, ",'skins':[%s]", lists[GLB_SKINS].data);
    if (lists[GLB_CHANNELS].count)
        fprintf(json->file, ",'animations':[{'samplers':[%s],'channels':[%s]}]",
                lists[GLB_SAMPLERS].data, lists[GLB_CHANNELS].data);
    fputc('}', json->file);
    pad(json->file, ' ');
    close_stream(json);
    for (char *quote = json->data; (quote = strchr(quote, '\''));) *quote = '"';
}

static char *write_chunk(char *to, const char type[4], const glb_stream *content)
{
    memcpy(to, &(uint32_t){(uint32_t)content->size}, 4);
    memcpy(to + 4, type, 4);
    return mempcpy(to + 8, content->data, content->size);
}

gp_bytes glb_finish(glb *file)
{
    close_stream(&file->binary);
    for (int list = 0; list < GLB_LIST_COUNT; list++) close_stream(&file->lists[list]);
    glb_stream json;
    write_json(file, &json);

    size_t size = 12 + 8 + json.size + 8 + file->binary.size;
    const uint32_t header[] = {0x46546C67, 2, (uint32_t)size};
    char *bytes = bench_allocate(size, 1);
    char *chunk = mempcpy(bytes, header, sizeof header);
    write_chunk(write_chunk(chunk, "JSON", &json), "BIN", &file->binary);

    free(json.data);
    free(file->binary.data);
    for (int list = 0; list < GLB_LIST_COUNT; list++) free(file->lists[list].data);
    return (gp_bytes){bytes, size, bench_free, NULL};
}
