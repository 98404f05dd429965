#include "text.h"

#include "number.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void app_out_of_memory(void)
{
    fputs("glpick: out of memory\n", stderr);
    quick_exit(APP_UNUSABLE);
}

static void *or_exit(void *memory)
{
    if (!memory) app_out_of_memory();
    return memory;
}

void *app_zeroed(size_t count, size_t size)
{
    return or_exit(calloc(count ? count : 1, size));
}

void *app_resize(void *array, size_t count, size_t size)
{
    return or_exit(reallocarray(array, count ? count : 1, size));
}

char *app_copy(const char *string)
{
    return or_exit(strdup(string));
}

void *app_grow(void *array, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? app_resize(array, 2 * count, size) : array;
}

void app_text_free(app_text *text)
{
    free(text->data);
    *text = (app_text){0};
}

void app_text_clear(app_text *text)
{
    text->size = 0;
    app_text_add(text, "", 0);
}

void app_text_add(app_text *text, const char *bytes, size_t size)
{
    if (text->capacity - text->size <= size) {
        text->capacity = 2 * (text->size + size) + 256;
        text->data = app_resize(text->data, text->capacity, 1);
    }
    memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void app_text_add_string(app_text *text, const char *string)
{
    app_text_add(text, string, strlen(string));
}

/* Returns the length of the UTF-8 sequence at `bytes`, or 0 if it is malformed. */
static size_t decode(const unsigned char *bytes, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = bytes[0];
    if (*code < 0x80) return 1;
    if (*code < 0xc0 || *code >= 0xf8) return 0;
    size_t length = 2 + (*code >= 0xe0) + (*code >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

/* C0 and C1 controls, line separators, and the marks that reorder bidirectional text. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e ||
           code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

void app_text_add_escaped(app_text *text, const char *string, bool quoted)
{
    const char *plain = string;
    while (*string) {
        uint32_t code;
        size_t length = decode((const unsigned char *)string, &code);
        bool special = quoted && (code == '"' || code == '\\');
        if (length && !special && !is_control(code)) {
            string += length;
            continue;
        }
        char escape[16] = {'\\', *string};
        if (!length || !special) snprintf(escape, sizeof escape, "\\u%04x", length ? code : 0xfffd);
        app_text_add(text, plain, (size_t)(string - plain));
        app_text_add_string(text, escape);
        plain = string += length ? length : 1;
    }
    app_text_add(text, plain, (size_t)(string - plain));
}

void app_text_add_integer(app_text *text, int64_t value)
{
    char digits[24], *end = digits + sizeof digits, *first = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) *--first = '-';
    app_text_add(text, first, (size_t)(end - first));
}

static bool is_whole(double value)
{
    return fabs(value) < 1e15 && value == (double)(int64_t)value;
}

void app_text_add_exact(app_text *text, double value)
{
    char digits[APP_NUMBER_SIZE];
    if (is_whole(value)) app_text_add_integer(text, (int64_t)value);
    else app_text_add(text, digits, (size_t)(app_number_write(digits, value) - digits));
}

/* Six digits, and more where a tenth of a millimetre far from the origin needs them. */
static int digits_for(double value)
{
    double size = fabs(value);
    return is_whole(value) ? 15 : size >= 100 && size < 1e12 ? 5 + (int)log10(size) : 6;
}

static void add_rounded(app_text *text, double value)
{
    char digits[APP_NUMBER_SIZE];
    snprintf(digits, sizeof digits, "%.*g", digits_for(value), value == 0 ? 0 : value);
    app_text_add_string(text, digits);
}

app_phrase app_xyz(gp_vec3 vector)
{
    double n[] = {vector.x, vector.y, vector.z};
    double noise = 1e-12 * (fabs(n[0]) + fabs(n[1]) + fabs(n[2]));
    for (int i = 0; i < 3; i++)
        if (fabs(n[i]) <= noise && isfinite(noise)) n[i] = 0;
    app_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*g,%.*g,%.*g", digits_for(n[0]), n[0],
             digits_for(n[1]), n[1], digits_for(n[2]), n[2]);
    return phrase;
}

void app_say_list(app_text *text, const char *format, va_list arguments)
{
    for (;;) {
        const char *mark = strchrnul(format, '%'), *string;
        app_text_add(text, format, (size_t)(mark - format));
        if (!*mark) return;
        format = mark + 2 + (mark[1] == 'z');
        switch (mark[1]) {
        case 's':
            string = va_arg(arguments, const char *);
            if (string) app_text_add_escaped(text, string, false);
            break;
        case 'g': add_rounded(text, va_arg(arguments, double)); break;
        /* NOLINTBEGIN(bugprone-branch-clone): the types differ */
        case 'd': app_text_add_integer(text, va_arg(arguments, int)); break;
        case 'u': app_text_add_integer(text, va_arg(arguments, unsigned)); break;
        /* NOLINTEND(bugprone-branch-clone) */
        case 'z': app_text_add_integer(text, (int64_t)va_arg(arguments, size_t)); break;
        default: assert(mark[1] == '%'); app_text_add_string(text, "%");
        }
    }
}

void app_say(app_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    app_say_list(text, format, arguments);
    va_end(arguments);
}

bool app_fail(app_error *error, int status, const char *format, ...)
{
    app_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    app_say_list(&text, format, arguments);
    va_end(arguments);

    size_t size = text.size < sizeof error->message ? text.size : sizeof error->message - 1;
    while (size && (text.data[size] & 0xc0) == 0x80) size--; /* cut between characters */
    memcpy(error->message, text.data, size);
    error->message[size] = '\0';
    error->status = status;
    app_text_free(&text);
    return false;
}

bool app_fail_with(app_error *error, const char *subject, const gp_error *cause)
{
    int status = cause->status == GP_ERROR_ARGUMENT ? APP_USAGE : APP_UNUSABLE;
    return app_fail(error, status, "%s%s%s%s%s", subject ? subject : "", subject ? ": " : "",
                    cause->where, cause->where[0] ? ": " : "", cause->message);
}
