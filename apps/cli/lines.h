/* Pixels from standard input, as people and spreadsheets write them. */
#ifndef CLI_LINES_H
#define CLI_LINES_H

#include "invocation.h"

/* Start it zeroed. */
typedef struct line_reader {
    char buffer[1 << 16];
    size_t start, end, line;
    bool ended, after_return, past_header;
    /* Under a header, what parts the cells, how many there are, and where x, y and time stand. */
    char delimiter;
    int column_count, columns[3];
    bool has_other_time;   /* a column that looks like the time, and is not named so */
    bool decimal_commas;   /* a row has had one */
    char title_fault[768]; /* of the first line that is a title if a header follows */
} line_reader;

typedef struct pixel_line {
    gp_vec2 pixel;
    bool has_time;
    double time;
} pixel_line;

/* False at the end of the input. It flushes the answers so far before it waits. */
bool read_pixel_line(invocation *run, line_reader *reader, pixel_line *line);

#endif
