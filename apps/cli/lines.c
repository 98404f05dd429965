#include "lines.h"

#include "number.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define PADDING " \t\"'()[],;"

static void refill(session *run, line_reader *reader)
{
    reader->end -= reader->start;
    memmove(reader->buffer, reader->buffer + reader->start, reader->end);
    reader->start = 0;
    size_t room = sizeof reader->buffer - 1 - reader->end;
    if (!room)
        fail(run, APP_USAGE, "standard input, line %zu: longer than 64 KiB", reader->line + 1);
    flush(run);
    ssize_t size = read(STDIN_FILENO, reader->buffer + reader->end, room);
    if (size >= 0) reader->end += (size_t)size;
    else if (errno == EAGAIN) poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1);
    else if (errno != EINTR)
        fail(run, APP_UNUSABLE, "cannot read standard input: %s", strerror(errno));
    reader->ended = size == 0;
}

/* Returns the next line, terminated, or NULL. LF, CR and CRLF each end one. */
static char *next_line(session *run, line_reader *reader)
{
    for (;;) {
        char *first = reader->buffer + reader->start, *end = reader->buffer + reader->end;
        if (reader->after_return && first < end) {
            reader->after_return = false;
            reader->start += *first == '\n';
            continue;
        }
        *end = '\0';
        char *stop = first + strcspn(first, "\r\n");
        if (stop < end && !*stop)
            fail(run, APP_USAGE,
                 "standard input, line %zu: a zero byte; give text as UTF-8, not UTF-16",
                 reader->line + 1);
        if (stop < end || (reader->ended && first < end)) {
            reader->after_return = *stop == '\r';
            reader->start = (size_t)(stop - reader->buffer) + (stop < end);
            reader->line++;
            *stop = '\0';
            return first;
        }
        if (reader->ended) return NULL;
        refill(run, reader);
    }
}

/* Skips what parts two fields, and gives its kind: a comma, a semicolon, a tab or a space. Two
 * marks in a row would be an empty field, and give 0. */
static const char *skip_separator(const char *text, char *kind)
{
    size_t marks = 0;
    *kind = 0;
    for (; *text && strchr(" \t\",;", *text); text++) {
        bool mark = *text == ',' || *text == ';';
        marks += mark;
        if (mark || (!marks && *text != '"' && *kind != '\t')) *kind = *text;
    }
    if (marks > 1) *kind = 0;
    return text;
}

static bool is_header(const char *text)
{
    static const char *const names[] = {"x", "y", "time"};
    size_t count = 0;
    for (; *text && count < APP_COUNT(names); count++) {
        size_t length = strcspn(text, PADDING);
        if (strncasecmp(text, names[count], length) != 0) return false;
        text += length + strspn(text + length, PADDING);
    }
    return !*text && count >= 2;
}

/* Returns NULL, or what is wrong. */
static const char *parse(const char *text, pixel_line *line)
{
    static const char expected[] =
        "expected `X Y` or `X Y TIME`, in that order, with a point for decimals";
    const char *end = text + strlen(text);
    double numbers[3] = {0};
    char kinds[3];
    size_t count = 0;
    for (;;) {
        text = count < 3 ? app_number_read(text, end, &numbers[count]) : NULL;
        if (!text) return expected;
        count++;
        if (!text[strspn(text, PADDING)]) break;
        text = skip_separator(text, &kinds[count - 1]);
        if (!kinds[count - 1]) return expected;
    }
    if (count < 2) return expected;
    /* "400,300 1.5" is a pixel and a time, but "400,5;300" has a decimal comma. */
    if (count == 3 && (kinds[0] == ',') != (kinds[1] == ',') && kinds[1] != ' ')
        return "a comma between some numbers but not others; write decimals with a point";
    *line = (pixel_line){{numbers[0], numbers[1]}, count == 3, numbers[2]};
    return NULL;
}

bool read_pixel_line(session *run, line_reader *reader, pixel_line *line)
{
    for (char *text; (text = next_line(run, reader));) {
        if (!strncmp(text, "\xef\xbb\xbf", 3)) text += 3;
        char *hash = strchr(text, '#'); /* a spreadsheet's #N/A is no comment */
        if (hash && (!hash[1] || hash[1] == ' ' || hash[1] == '\t')) *hash = '\0';
        if (!text[strspn(text, PADDING)]) continue;
        const char *first = text + strspn(text, " \t\"([");
        bool header = !reader->past_header && is_header(first);
        reader->past_header = true;
        if (header) continue;

        const char *fault = parse(first, line);
        if (!fault) return true;
        if (strlen(text) > 80) memcpy(text + 77, "...", 4);
        if (!isatty(STDIN_FILENO))
            fail(run, APP_USAGE, "standard input, line %zu: '%s': %s", reader->line, text, fault);
        warn(run, "%s", fault);
    }
    return false;
}
