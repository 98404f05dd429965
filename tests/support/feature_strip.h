/* A small model with features. */
#ifndef TEST_FEATURE_STRIP_H
#define TEST_FEATURE_STRIP_H

#include "loading.h"

/* An unlit white strip from (-2, -1) to (2, 1), of four columns that are two triangles each. Set 0
 * is an attribute with the ids 0, 1, 0 and none, and a table. Set 1 is a texture with 5, 6, 7 and
 * 261, which runs the other way. Set 2 is the vertices' numbers. A second node has the same strip
 * at y = 10. */
gp_model *test_feature_strip(void);

#endif
