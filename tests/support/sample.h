/* A small file that uses nearly all of glTF, and a routine that uses nearly all of the library. */
#ifndef TEST_SAMPLE_H
#define TEST_SAMPLE_H

#include "gltf.h"

/* A .glb whose data the caller frees. */
test_text test_sample(void);

/* Loads a file under small limits, then reads, poses and picks it. Returns the first failure, and
 * ends the program where the library breaks its word. `hits` counts the picks that hit. */
gp_status test_exercise(const void *data, size_t size, gp_allocator allocator, int *hits);

#endif
