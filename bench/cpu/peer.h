/* Embree, on one thread, in each of the ways that it can be set up. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "arrays.h"

#include <embree3/rtcore.h>

typedef enum layout {
    LAYOUT_FLAT,      /* one mesh of all triangles, in world space */
    LAYOUT_INSTANCED, /* a tree for each shape, under a tree of instances */
    LAYOUT_LAZY       /* user geometry, which builds a shape's tree when a ray reaches its box */
} layout;

typedef struct setting {
    const char *name;
    layout layout;
    enum RTCBuildQuality quality;
    enum RTCSceneFlags flags;
} setting;

/* What a ray hit. `node` is GP_NONE for a miss. */
typedef struct answer {
    int32_t node;
    uint32_t element;
    float distance;
} answer;

typedef struct peer peer;

/* Starts the device, and names its version. */
const char *peer_start(void);

/* False for a layout that cannot skin, or that could only lose to the flat one. */
bool peer_suits(const setting *how, const arrays *all);

peer *peer_create(const setting *how, const arrays *all);
void peer_destroy(peer *tracer);

/* Follows a change of the arrays' world matrices. */
void peer_update(peer *tracer);

/* The bytes that the device took for it, vertices and indices aside. */
double peer_memory(const peer *tracer);

/* Embree's own ids, which peer_name turns into the model's when the clock has stopped. */
answer peer_pick(peer *tracer, const gp_camera *camera, gp_vec2 pixel);
answer peer_name(const peer *tracer, answer raw);

typedef struct peer_ray {
    float origin[3], direction[3];
} peer_ray;

enum { PEER_STREAM = 64 };

/* `width` is 1, 8 or 16 for packets of coherent rays, or PEER_STREAM; it must divide `count`. With
 * `any`, an answer says only whether there is a hit. */
void peer_cast(peer *tracer, const peer_ray *rays, uint32_t count, uint32_t width, bool any,
               answer *answers);

/* The flat layout's world-space vertices, and a refit to what they now hold. */
float *peer_positions(const peer *tracer);
void peer_refit(peer *tracer);

/* The flat layout's scene, and the one mesh in it. */
RTCScene peer_flat_scene(const peer *tracer, const float **positions, const uint32_t **indices);

/* `width` is 4, 8 or 16 for packets, or 64 for streams. The viewport's sides must divide by 8.
 * `ids` gets what peer_pick puts in `node`. */
void peer_map(peer *tracer, const gp_camera *camera, uint32_t width, int32_t *ids, float *depths);

#endif
