/* For tests of the loader: edit a file, load it, and see what became of it. */
#ifndef TEST_LOADING_H
#define TEST_LOADING_H

#include "sample.h"

/* A .gltf with these top-level members, with ' for ". */
test_text test_json(const char *members);

/* Replaces the first `old` in a .gltf, or in a .glb's JSON, with ' for " in both. */
test_text test_edit(test_text file, const char *old, const char *replacement);

/* Starts a file whose accessor 0 is the triangle (0,0,0), (1,0,0), (0,1,0). */
void test_add_triangle(test_gltf *gltf);

/* Each frees the file. test_accept ends the program on a failure. */
gp_model *test_load(test_text file, const gp_load_options *options, gp_error *error);
gp_model *test_accept(test_text file);

/* Whether a warning has this place, and these words in its message. */
bool test_warns(const gp_model *model, const char *where, const char *words);

void test_check_error(const gp_error *error, gp_status status, const char *where,
                      const char *words);

/* The hit of a ray down the Z axis from (x, y, 10), with the model in its rest pose. */
gp_hit test_drop(gp_model *model, double x, double y);

/* Bytes that are lent, and count their releases in `*releases`. */
gp_bytes test_lend(const void *data, size_t size, int *releases);

#endif
