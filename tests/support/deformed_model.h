/* Random models that take every path through the index. */
#ifndef TEST_DEFORMED_MODEL_H
#define TEST_DEFORMED_MODEL_H

#include "random_gltf.h"

/* Bumpy sheets in file order, shuffled and torn apart; rigid, morphed and skinned; as triangles,
 * lines and points; under nested, mirrored, flattened and instanced nodes. It is about four units
 * wide, and has one clip of a second. `cells` is the most that a sheet has on a side. */
gp_model *test_deformed_model(uint64_t seed, uint32_t cells);

#endif
