/* The files in tests/native/data, and models that show them. */
#ifndef TEST_FIXTURE_H
#define TEST_FIXTURE_H

#include "gltf.h"

/* The caller frees its data. */
test_text test_fixture(const char *name);

/* A unit square at the origin, whose UVs are its x and y. Its texture has the first image as its
 * KTX2 source, and any second one as its plain source. */
test_text test_cutout(const char *alpha_mode, const test_text *images, int count);

/* With the built-in codecs, from a copy of exactly this size. A large image is refused. */
gp_status test_decode(const void *data, size_t size, gp_pixels *pixels, gp_error *error);

#endif
