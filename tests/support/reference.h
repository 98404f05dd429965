/* A ray caster that shares no code and no method with the library: Moller and Trumbore's test on
 * every triangle, in world space and in long double. */
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include "solids.h"

typedef struct test_reference_hit {
    int32_t node; /* GP_NONE for a miss */
    uint32_t element;
    bool back_face;
    double distance, weights[3];
    gp_vec3 position, normal;
    /* The ray passes so near an edge, or two surfaces are so close, that rounding may decide. */
    bool is_doubtful;
} test_reference_hit;

/* The pick in the scene of test_picker_of, with no near or far plane. */
test_reference_hit test_reference_pick(const test_solid *solid, const gp_mat4 *matrices,
                                       uint32_t count, const gp_camera *camera, gp_vec2 pixel,
                                       bool back_faces);

#endif
