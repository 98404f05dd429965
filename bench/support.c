#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void bench_require(bool succeeded, const gp_error *error)
{
    if (!succeeded) bench_fail("%s%s%s", error->where, *error->where ? ": " : "", error->message);
}

void *bench_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) bench_fail("out of memory");
    return memory;
}

void bench_free(void *user, const void *data)
{
    (void)user;
    free((void *)data);
}

void bench_write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        bench_fail("cannot write %s: %s", path, strerror(errno));
}

static double seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_cpu_time(void)
{
    return seconds(CLOCK_PROCESS_CPUTIME_ID);
}

double bench_wall_time(void)
{
    return seconds(CLOCK_MONOTONIC);
}

double bench_random(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}
