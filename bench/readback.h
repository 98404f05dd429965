/* Watches a renderer's GL calls for the two ways in which reading an answer waits for the GPU. */
#ifndef BENCH_READBACK_H
#define BENCH_READBACK_H

#include <glpick/render.h>

typedef struct readbacks {
    int reads;
    int waits; /* reads straight into memory, and maps of a buffer before its fence has passed */
} readbacks;

/* For gp_renderer_options, in a headless context. */
gp_gl_function *readback_get_proc_address(const char *name);

/* The counts since the last call. */
readbacks readback_take(void);

#endif
