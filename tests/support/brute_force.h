/* Casts rays at every triangle of a test_engine, in world space and in long double. It does its own
 * morphing and skinning, and shares no code with the library. */
#ifndef TEST_BRUTE_FORCE_H
#define TEST_BRUTE_FORCE_H

#include "engine.h"

typedef struct test_crossing {
    gp_surface_point point;
    gp_vec3 normal;   /* toward the ray's origin */
    double tolerance; /* of the distance */
} test_crossing;

enum { TEST_MOST_CROSSINGS = 64 };

typedef struct test_crossings {
    test_crossing items[TEST_MOST_CROSSINGS]; /* nearest first */
    uint32_t count;
    bool is_doubtful; /* rounding may decide what is hit, or in which order */
} test_crossings;

/* Heeds the options' layers, placement and sides. */
void test_engine_cast(test_engine *engine, gp_ray ray, double near_limit, double far_limit,
                      const gp_query_options *options, test_crossings *crossings);

#endif
