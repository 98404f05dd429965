/* Each test file is a program. It runs every TEST in it, or those whose names hold its argument. */
#ifndef TEST_H
#define TEST_H

#include <glpick/glpick.h>

#include <math.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void test_register(const char *name, void (*run)(void));

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

/* Names the table row or seed that later failures belong to. */
__attribute__((format(printf, 1, 2))) void test_case(const char *format, ...);

bool test_check(bool holds, const char *file, int line, const char *text);
bool test_check_near(double got, double wanted, double tolerance, const char *file, int line,
                     const char *text);
bool test_check_text(const char *got, const char *wanted, const char *file, int line,
                     const char *text);
bool test_check_vec3(gp_vec3 got, gp_vec3 wanted, double tolerance, const char *file, int line,
                     const char *text);
_Noreturn void test_abandon(void);

#define CHECK(condition) test_check(condition, __FILE__, __LINE__, #condition)
#define CHECK_NEAR(got, wanted, tolerance)                                                         \
    test_check_near(got, wanted, tolerance, __FILE__, __LINE__, #got)
#define CHECK_EQUAL(got, wanted)                                                                   \
    test_check_near((double)(got), (double)(wanted), 0, __FILE__, __LINE__, #got)
#define CHECK_TEXT(got, wanted) test_check_text(got, wanted, __FILE__, __LINE__, #got)
#define CHECK_VEC3(got, x, y, z, tolerance)                                                        \
    test_check_vec3(got, (gp_vec3){x, y, z}, tolerance, __FILE__, __LINE__, #got)
#define CHECK_OK(call) test_check_text(gp_status_name(call), "ok", __FILE__, __LINE__, #call)

/* Ends the program when the rest of the test could only crash. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (test_check(false, __FILE__, __LINE__, #condition), test_abandon()))

/* Seeded random numbers: in [low, high), and below `count`. */
double test_random(uint64_t *seed, double low, double high);
uint32_t test_random_below(uint64_t *seed, uint32_t count);

/* Counts allocations, and fails the one numbered `fail_at`, from 1. Not for several threads. */
typedef struct test_heap {
    size_t allocations, live, fail_at;
} test_heap;

gp_allocator test_allocator(test_heap *heap);

#endif
