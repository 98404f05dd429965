#include "codec/meshopt_indices.h"

#include "base/maths.h"

#include <string.h>

enum { FIFO = 16, EXPLICIT = 15 };

/* Unsigned LEB128, of at most five bytes. */
GPI_INLINE uint32_t read_varint(const uint8_t **at)
{
    uint32_t value = *(*at)++;
    if (value < 128) return value;
    value &= 127;
    for (int shift = 7; shift <= 28; shift += 7) {
        uint32_t byte = *(*at)++;
        value |= (byte & 127) << shift;
        if (byte < 128) break;
    }
    return value;
}

GPI_INLINE uint32_t unzigzag(uint32_t value)
{
    return value >> 1 ^ -(value & 1);
}

GPI_INLINE uint8_t *write_index(uint8_t *to, uint32_t index, uint32_t stride)
{
    if (stride == 2) memcpy(to, &(uint16_t){(uint16_t)index}, 2);
    else memcpy(to, &index, 4);
    return to + stride;
}

/* The queues are rings apart from this, so that the rest can stay in registers. */
typedef struct triangle_decoder {
    const uint8_t *data;
    uint32_t next, last, edge_count, vertex_count;
    uint32_t (*edges)[2], *vertices;
} triangle_decoder;

GPI_INLINE void push_edge(triangle_decoder *state, uint32_t from, uint32_t to)
{
    uint32_t *edge = state->edges[state->edge_count++ % FIFO];
    edge[0] = from;
    edge[1] = to;
}

/* No code reaches the oldest entry, so it can be overwritten whether or not the push counts. */
GPI_INLINE void push_vertex(triangle_decoder *state, uint32_t vertex, bool counts)
{
    state->vertices[state->vertex_count % FIFO] = vertex;
    state->vertex_count += counts;
}

GPI_INLINE uint32_t read_explicit(triangle_decoder *state)
{
    return state->last += unzigzag(read_varint(&state->data));
}

/* Code 0 is a new vertex, and any other the vertex that was pushed `age` pushes ago. */
GPI_INLINE uint32_t new_or_recent(triangle_decoder *state, uint32_t code, uint32_t age)
{
    uint32_t recent = state->vertices[(state->vertex_count - age) % FIFO];
    uint32_t is_new = code == 0, vertex = recent ^ ((recent ^ state->next) & -is_new);
    state->next += is_new;
    return vertex;
}

/* A triangle that shares no edge with a recent one. */
GPI_INLINE void read_corners(triangle_decoder *state, uint32_t code, const uint8_t *table,
                             uint32_t corners[3])
{
    uint32_t pair = code < 0xfe ? table[code & 15] : *state->data++;
    if (code >= 0xfe && pair == 0) state->next = 0;
    uint32_t b = pair >> 4, c = pair & 15;
    corners[0] = code == 0xff ? read_explicit(state) : state->next++;
    corners[1] = b == EXPLICIT ? read_explicit(state) : new_or_recent(state, b, b);
    corners[2] = c == EXPLICIT ? read_explicit(state) : new_or_recent(state, c, c);
    push_vertex(state, corners[0], true);
    push_vertex(state, corners[1], b == 0 || b == EXPLICIT);
    push_vertex(state, corners[2], c == 0 || c == EXPLICIT);
    push_edge(state, corners[1], corners[0]);
}

GPI_INLINE bool decode_triangles(const uint8_t *input, size_t size, uint32_t count, uint32_t stride,
                                 uint8_t *output)
{
    enum { TABLE_SIZE = 16 }; /* also the most that one triangle reads */
    if (size < 1 + (size_t)count / 3 + TABLE_SIZE) return false;
    const uint8_t *codes_end = input + 1 + count / 3, *table = input + size - TABLE_SIZE;
    /* Version 0, which is older than the extension, has no codes for a step from `last`. */
    uint32_t first_step = input[0] & 1 ? 13 : EXPLICIT;
    uint32_t edges[FIFO][2] = {{0}}, vertices[FIFO] = {0};
    triangle_decoder state = {.data = codes_end, .edges = edges, .vertices = vertices};
    for (const uint8_t *codes = input + 1; codes < codes_end; codes++) {
        uint32_t code = *codes, third = code & 15, corners[3];
        if (code < 0xf0) {
            const uint32_t *edge = edges[(state.edge_count - 1 - (code >> 4)) % FIFO];
            corners[0] = edge[0];
            corners[1] = edge[1];
            if (third < first_step) {
                corners[2] = new_or_recent(&state, third, third + 1);
                push_vertex(&state, corners[2], third == 0);
            } else {
                if (state.data > table) return false;
                if (third == EXPLICIT) read_explicit(&state);
                else state.last += 2 * (third - 13) - 1;
                corners[2] = state.last;
                push_vertex(&state, corners[2], true);
            }
        } else {
            if (state.data > table) return false;
            read_corners(&state, code, table, corners);
        }
        push_edge(&state, corners[2], corners[1]);
        push_edge(&state, corners[0], corners[2]);
        output = write_index(output, corners[0], stride);
        output = write_index(output, corners[1], stride);
        output = write_index(output, corners[2], stride);
    }
    return state.data == table;
}

bool gpi_meshopt_decode_triangles(const uint8_t *input, size_t size, uint32_t count,
                                  uint32_t stride, uint8_t *output)
{
    return stride == 2 ? decode_triangles(input, size, count, 2, output)
                       : decode_triangles(input, size, count, 4, output);
}

bool gpi_meshopt_decode_indices(const uint8_t *input, size_t size, uint32_t count, uint32_t stride,
                                uint8_t *output)
{
    enum { TAIL_SIZE = 4 }; /* a varint that starts before the tail ends inside it */
    if (size < 1 + TAIL_SIZE) return false;
    const uint8_t *at = input + 1, *tail = input + size - TAIL_SIZE;
    uint32_t baselines[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (at >= tail) return false;
        uint32_t code = read_varint(&at);
        output = write_index(output, baselines[code & 1] += unzigzag(code >> 1), stride);
    }
    return at == tail;
}
