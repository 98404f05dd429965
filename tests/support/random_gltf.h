/* The seeded pieces that random models are made of. */
#ifndef TEST_RANDOM_GLTF_H
#define TEST_RANDOM_GLTF_H

#include "gltf.h"

gp_vec3 test_random_vec3(uint64_t *seed, double reach);

/* A turn, a shift within `reach`, and an uneven scale that is sometimes negative. */
gp_trs test_random_trs(uint64_t *seed, double reach);

/* Returns the accessor. */
int test_random_floats(test_gltf *gltf, uint64_t *seed, const char *type, size_t count, double low,
                       double high);

/* These write members of a node: its first ones, and later four instances, some of them mirrored.
 */
void test_gltf_trs(test_gltf *gltf, gp_trs trs);
void test_random_instances(test_gltf *gltf, uint64_t *seed, double reach);

#endif
