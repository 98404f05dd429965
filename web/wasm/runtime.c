/* The parts of libc that JavaScript or wasm already has, so that nobody downloads them. */
#include "import.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <wasm_simd128.h>

IMPORT("grow") bool js_grow(size_t size);
IMPORT("format") int js_format(char *text, size_t capacity, const char *format, va_list arguments);
IMPORT("parseNumber") double js_parse_number(const char *text, size_t size);

/* Takes the place of src/json/number.cpp, whose tables are a tenth of the picker. */
double gpi_parse_double(const char *text, size_t size);
double gpi_parse_double(const char *text, size_t size)
{
    return js_parse_number(text, size);
}

int __wrap_emscripten_resize_heap(size_t size);
int __wrap_emscripten_resize_heap(size_t size)
{
    return js_grow(size);
}

int vsnprintf(char *text, size_t capacity, const char *format, va_list arguments)
{
    return js_format(text, capacity, format, arguments);
}

int snprintf(char *text, size_t capacity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = js_format(text, capacity, format, arguments);
    va_end(arguments);
    return length;
}

/* The compiler turns calls that print no floating point into this one. */
int sniprintf(char *text, size_t capacity, const char *format, ...)
    __attribute__((alias("snprintf")));

#define UNARY(name)                                                                                \
    IMPORT(#name) double js_##name(double x);                                                      \
    double name(double x)                                                                          \
    {                                                                                              \
        return js_##name(x);                                                                       \
    }                                                                                              \
    float name##f(float x)                                                                         \
    {                                                                                              \
        return (float)js_##name(x);                                                                \
    }

#define BINARY(name)                                                                               \
    IMPORT(#name) double js_##name(double x, double y);                                            \
    double name(double x, double y)                                                                \
    {                                                                                              \
        return js_##name(x, y);                                                                    \
    }                                                                                              \
    float name##f(float x, float y)                                                                \
    {                                                                                              \
        return (float)js_##name(x, y);                                                             \
    }

UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(exp)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(cbrt)
BINARY(atan2)
BINARY(pow)
BINARY(hypot)

double exp2(double x)
{
    return js_pow(2, x);
}

/* musl's is a thousand instructions, for texts far longer than the library searches. */
char *strstr(const char *text, const char *wanted)
{
    for (size_t length = strlen(wanted); strncmp(text, wanted, length) != 0; text++)
        if (!*text) return NULL;
    return (char *)text;
}

/* memory.copy and memory.fill leave wasm, which costs as much as moving this many bytes. */
enum { SHORT_RUN = 256, LANE = sizeof(v128_t) };

void *memmove(void *target, const void *source, size_t size)
{
    return __builtin_memmove(target, source, size);
}

void *memcpy(void *target, const void *source, size_t size)
{
    if (size > SHORT_RUN) return __builtin_memcpy(target, source, size);
    char *to = target;
    const char *from = source;
    for (; size >= LANE; size -= LANE, to += LANE, from += LANE)
        wasm_v128_store(to, wasm_v128_load(from));
    for (; size >= 4; size -= 4, to += 4, from += 4) __builtin_memcpy(to, from, 4);
    while (size--) *to++ = *from++;
    return target;
}

void *memset(void *target, int value, size_t size)
{
    if (size > SHORT_RUN) return __builtin_memset(target, value, size);
    char *to = target;
    for (; size >= LANE; size -= LANE, to += LANE)
        wasm_v128_store(to, wasm_i8x16_splat((int8_t)value));
    while (size--) *to++ = (char)value;
    return target;
}
