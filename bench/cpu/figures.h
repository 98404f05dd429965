/* The figures, and the table that they are printed in. */
#ifndef BENCH_FIGURES_H
#define BENCH_FIGURES_H

#include "subject.h"

#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum unit { UNIT_SECONDS, UNIT_BYTES, UNIT_BYTES_A_TRIANGLE } unit;

/* How many answers were compared, and how many of them agreed. */
typedef struct tally {
    uint32_t compared, agreed;
} tally;

/* Less is better on both sides. */
typedef struct row {
    const char *figure;
    unit unit;
    double ours, theirs;
    const char *peer; /* NULL for Embree */
    const char *setting;
    tally answers;
} row;

/* A row that has yet to be measured. */
static inline row new_row(const char *figure)
{
    return (row){.figure = figure, .ours = INFINITY, .theirs = INFINITY};
}

/* Lowers `best` to `value`, and says whether it did. */
static inline bool keep_least(double *best, double value)
{
    if (!(value < *best)) return false;
    *best = value;
    return true;
}

void compare(const subject *s, answer ours, answer theirs, tally *answers);
void print_header(void);
void print_row(const subject *s, const row *result);

/* Whether every row's answers agreed, but for rays that graze an edge. */
bool all_agreed(void);

/* Each prints its rows, or none for a subject that it does not apply to. */
void measure_first(subject *s);
void measure_slowest(subject *s);
void measure_process(subject *s);
void measure_moving(subject *s);
void measure_set(subject *s);
void measure_warm(subject *s);
void measure_hovered(subject *s);
void measure_memory(subject *s);
void measure_points(subject *s);
void measure_ray(subject *s);
void measure_batch(subject *s);
void measure_coherent(subject *s);
void measure_build(subject *s);
void measure_pose(subject *s);
void measure_ray_threads(subject *s);
void measure_own(subject *s);
void measure_edits(subject *s);
void measure_closest(subject *s);
void measure_map(subject *s);
void measure_threads(subject *s);
void measure_region(subject *s);

#endif
