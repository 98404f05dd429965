/* What every benchmark needs: clocks, seeded random numbers, and giving up with a reason. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <glpick/base.h>

__attribute__((format(printf, 1, 2))) _Noreturn void bench_fail(const char *format, ...);

/* Ends the program with the error's message unless `succeeded`. */
void bench_require(bool succeeded, const gp_error *error);

/* Zeroed memory for free(). */
void *bench_allocate(size_t count, size_t size);

/* free(), as the `release` of gp_bytes. */
void bench_free(void *user, const void *data);

void bench_write_file(const char *path, const void *data, size_t size);

/* The processor time of all of this process's threads, and the time on the wall, in seconds. */
double bench_cpu_time(void);
double bench_wall_time(void);

/* In [low, high). */
double bench_random(uint64_t *seed, double low, double high);

#endif
