#include "test.h"

#include "base/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_TESTS = 256, MAX_REPORTS = 10 };

static struct {
    const char *name;
    void (*run)(void);
} tests[MAX_TESTS];
static int test_count, failures;
static char current_case[256];

void test_register(const char *name, void (*run)(void))
{
    REQUIRE(test_count < MAX_TESTS);
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void test_case(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current_case, sizeof current_case, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 3, 4))) static bool fail(const char *file, int line,
                                                       const char *format, ...)
{
    if (failures++ >= MAX_REPORTS) return false;
    printf("%s:%d: %s%s", file, line, current_case, current_case[0] ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    return false;
}

bool test_check(bool holds, const char *file, int line, const char *text)
{
    return holds || fail(file, line, "%s is false", text);
}

bool test_check_near(double got, double wanted, double tolerance, const char *file, int line,
                     const char *text)
{
    return got == wanted || fabs(got - wanted) <= tolerance ||
           fail(file, line, "%s is %.17g, wanted %.17g", text, got, wanted);
}

bool test_check_text(const char *got, const char *wanted, const char *file, int line,
                     const char *text)
{
    return (got && wanted ? strcmp(got, wanted) == 0 : got == wanted) ||
           fail(file, line, "%s is \"%s\", wanted \"%s\"", text, got ? got : "NULL",
                wanted ? wanted : "NULL");
}

bool test_check_vec3(gp_vec3 got, gp_vec3 wanted, double tolerance, const char *file, int line,
                     const char *text)
{
    return hypot(hypot(got.x - wanted.x, got.y - wanted.y), got.z - wanted.z) <= tolerance ||
           fail(file, line, "%s is (%.17g, %.17g, %.17g), wanted (%.17g, %.17g, %.17g)", text,
                got.x, got.y, got.z, wanted.x, wanted.y, wanted.z);
}

void test_abandon(void)
{
    fflush(stdout);
    _Exit(1);
}

double test_random(uint64_t *seed, double low, double high)
{
    *seed += 0x9e3779b97f4a7c15U;
    return low + (high - low) * (double)(gpi_hash(*seed) >> 11) * 0x1p-53;
}

uint32_t test_random_below(uint64_t *seed, uint32_t count)
{
    return (uint32_t)test_random(seed, 0, count);
}

static void *heap_allocate(void *user, size_t size)
{
    test_heap *heap = user;
    if (++heap->allocations == heap->fail_at) return NULL;
    heap->live++;
    return malloc(size);
}

static void heap_release(void *user, void *memory)
{
    ((test_heap *)user)->live--;
    free(memory);
}

gp_allocator test_allocator(test_heap *heap)
{
    return (gp_allocator){heap_allocate, heap_release, heap};
}

#ifndef TEST_WITHOUT_MAIN
int main(int argc, char **argv)
{
    int passed = 0, failed = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 0; i < test_count; i++) {
        if (argc > 1 && !strstr(tests[i].name, argv[1])) continue;
        failures = 0;
        current_case[0] = '\0';
        tests[i].run();
        if (failures) printf("FAILED %s\n", tests[i].name);
        *(failures ? &failed : &passed) += 1;
    }
    printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}
#endif
