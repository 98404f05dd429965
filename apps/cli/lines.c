#include "lines.h"

#include "number.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define PADDING " \t\"'()[],;"

static void refill(invocation *run, line_reader *reader)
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
static char *next_line(invocation *run, line_reader *reader)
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

static const char *const column_names[] = {"x", "y", "time"};

typedef struct cell {
    const char *start, *end; /* with no padding or quotes */
} cell;

/* Returns where the next cell starts, or NULL after the last. */
static const char *read_cell(const char *text, char delimiter, cell *found)
{
    const char *end = text += strspn(text, " ");
    for (bool quoted = false; *end && (quoted || *end != delimiter); end++) quoted ^= *end == '"';
    *found = (cell){text, end};
    while (found->start < found->end && strchr(" \t\"'", *found->start)) found->start++;
    while (found->start < found->end && strchr(" \t\"'", found->end[-1])) found->end--;
    return *end ? end + 1 : NULL;
}

static bool read_header_by(line_reader *reader, const char *text, char delimiter)
{
    int columns[3] = {-1, -1, -1}, count = 0;
    bool timely = false;
    for (cell name; text; count++) {
        text = read_cell(text, delimiter, &name);
        size_t length = (size_t)(name.end - name.start);
        timely |= !strncasecmp(name.start, "time", 4) || !strncasecmp(name.start, "second", 6);
        for (size_t i = 0; i < APP_COUNT(column_names); i++)
            if ((length == 1 || length == strlen(column_names[i])) &&
                !strncasecmp(name.start, column_names[i], length))
                columns[i] = count;
    }
    if (columns[0] < 0 || columns[1] < 0) return false;
    memcpy(reader->columns, columns, sizeof columns);
    reader->has_other_time = timely && columns[2] < 0;
    reader->delimiter = delimiter;
    reader->column_count = count;
    return true;
}

static bool read_header(line_reader *reader, const char *text)
{
    for (const char *mark = ";\t, "; *mark; mark++)
        if (read_header_by(reader, text, *mark)) return true;
    return false;
}

/* Whether a number's one mark could also stand between its thousands, as in 1,234. */
static bool may_be_grouped(cell value, const char *mark)
{
    const char *first = value.start + (*value.start == '-' || *value.start == '+');
    return *first != '0' && mark > first && mark - first <= 3 && value.end - mark == 4;
}

/* These return NULL, or what is wrong. Semicolons go with decimal commas, so only there is 1,234
 * clear. */
static const char *parse_cell(line_reader *reader, cell value, double *number)
{
    char digits[64];
    size_t length = (size_t)(value.end - value.start);
    const char *comma = memchr(value.start, ',', length), *point = memchr(value.start, '.', length);
    bool commas = reader->decimal_commas;
    if (comma ? reader->delimiter != ';' && !commas && may_be_grouped(value, comma)
              : point && commas && may_be_grouped(value, point))
        return "could hold thousands or decimals; write decimals with a point, and no thousands "
               "mark";
    if (comma && length <= sizeof digits) {
        memcpy(digits, value.start, length);
        digits[comma - value.start] = '.';
        value = (cell){digits, digits + length};
        reader->decimal_commas = true;
    }
    return app_number_read(value.start, value.end, number) == value.end ? NULL
                                                                        : "needs a finite number";
}

static const char *parse_row(line_reader *reader, const char *text, pixel_line *line,
                             size_t *faulty)
{
    double numbers[3] = {0};
    bool given[3] = {0};
    for (int column = 0; text; column++) {
        cell value;
        text = read_cell(text, reader->delimiter, &value);
        if (value.start == value.end) continue;
        if (column >= reader->column_count)
            return "more cells than the header has; write decimals with a point";
        for (size_t i = 0; i < APP_COUNT(numbers); i++) {
            if (column != reader->columns[i]) continue;
            const char *fault = parse_cell(reader, value, &numbers[i]);
            given[i] = true;
            if (!fault) continue;
            *faulty = i;
            return fault;
        }
    }
    if (!given[0] || !given[1]) {
        *faulty = given[0];
        return "needs a finite number";
    }
    *line = (pixel_line){{numbers[0], numbers[1]}, given[2], numbers[2]};
    return NULL;
}

static const char *parse(const char *text, pixel_line *line)
{
    static const char expected[] =
        "expected `X Y` or `X Y TIME`, as finite numbers with a point for decimals";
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
        return "a comma between some numbers but not others; write decimals with a point, or add "
               "the header x;y";
    *line = (pixel_line){{numbers[0], numbers[1]}, count == 3, numbers[2]};
    return NULL;
}

/* Says what is wrong with a line, or returns false. */
static bool find_fault(line_reader *reader, char *text, pixel_line *line, app_text *message)
{
    size_t column = SIZE_MAX;
    const char *fault = reader->delimiter ? parse_row(reader, text, line, &column)
                                          : parse(text + strspn(text, " \t\"(["), line);
    if (!fault) return false;
    if (strlen(text) > 80) memcpy(text + 77, "...", 4);
    for (char *tab = text; (tab = strchr(tab, '\t'));) *tab = ' ';
    app_say(message, "standard input, line %zu: '%s': ", reader->line, text);
    if (column != SIZE_MAX) app_say(message, "the %s column ", column_names[column]);
    app_say(message, "%s", fault);
    return true;
}

/* The header is the last line before the rows that names x and y, since a title may do so too. */
bool read_pixel_line(invocation *run, line_reader *reader, pixel_line *line)
{
    char *text;
    while ((text = next_line(run, reader))) {
        if (!strncmp(text, "\xef\xbb\xbf", 3)) text += 3;
        char *hash = strchr(text, '#'); /* a spreadsheet's #N/A is no comment */
        if (hash && (!hash[1] || hash[1] == ' ' || hash[1] == '\t')) *hash = '\0';
        if (!text[strspn(text, PADDING)]) continue;
        if (!reader->past_header && !strncmp(text, "sep=", 4)) continue; /* a hint for Excel */
        if (!reader->past_header && read_header(reader, text)) {
            *reader->title_fault = '\0';
            continue;
        }
        app_text fault = {0};
        if (!find_fault(reader, text, line, &fault)) break;
        if (isatty(STDIN_FILENO)) warn(run, "%s", fault.data);
        else if (reader->past_header) fail(run, APP_USAGE, "%s", fault.data);
        else if (!*reader->title_fault)
            snprintf(reader->title_fault, sizeof reader->title_fault, "%s", fault.data);
        app_text_free(&fault);
    }
    if (*reader->title_fault) fail(run, APP_USAGE, "%s", reader->title_fault);
    if (!reader->past_header && !text) warn(run, "standard input has no pixels");
    else if (!reader->past_header && reader->has_other_time)
        warn(run, "standard input: times are read only from a column named `time`, in seconds");
    reader->past_header = true;
    return text != NULL;
}
