/* The scenes that every benchmark uses, as docs/speed.md describes them. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include <glpick/load.h>

typedef enum workload {
    WORKLOAD_DENSE,
    WORKLOAD_DENSE_SHUFFLED,
    WORKLOAD_ASSEMBLY,
    WORKLOAD_CROWD,
    WORKLOAD_CHARACTER,
    WORKLOAD_CHARACTER_SHUFFLED,
    WORKLOAD_CLOUD,
    WORKLOAD_COUNT
} workload;

/* Each is about a unit wide around the origin, and is seen from here with the default camera
 * options. Crowd and character have one clip, of this many seconds. */
#define WORKLOAD_EYE ((gp_vec3){0, 0, 2})
#define WORKLOAD_DURATION 4.0

/* Such as "dense-shuffled". */
const char *workload_name(workload which);

/* A .glb with `scale` times the full number of triangles, the same on every call. Pass it to
 * gp_model_load, or call its `release`. */
gp_bytes workload_generate(workload which, double scale);

#endif
