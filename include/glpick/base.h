/* Errors, memory, threads and the small value types.
 *
 * Conventions of the whole API:
 * - A call that can fail returns a gp_status, or NULL in place of what it creates. Its last
 *   argument is a gp_error that says why, and may be NULL. A call that fails changes nothing.
 * - An options pointer may be NULL, and a zeroed options struct means the defaults. Any other
 *   pointer may be NULL only where its call says so.
 * - Structs end in `reserved`, which must be zero. The value types of this header never grow.
 * - Indices are the file's own. In a result, GP_NONE means "none"; in options, a `has_` flag says
 *   whether an index is given, and without its flag an index is not read.
 * - A call that fills the caller's array returns how many items there are, and writes at most
 *   `capacity`. A call that allocates its result has a `_free` partner.
 * - `_destroy`, `_release` and `_free` accept NULL.
 * - Lengths are in metres, angles in radians, times in seconds, colours linear, text UTF-8.
 * - Pixels are continuous, from the top left: pixel (i, j) has its centre at (i + 0.5, j + 0.5).
 * - A model may be shared by threads. Anything else belongs to one thread at a time, except as
 *   gp_picker_prepare says. */
#ifndef GLPICK_BASE_H
#define GLPICK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GP_VERSION_MAJOR 2
#define GP_VERSION_MINOR 0
#define GP_VERSION_PATCH 0

#if defined(__GNUC__) && !defined(__EMSCRIPTEN__)
#define GP_VISIBLE __attribute__((visibility("default")))
#else
#define GP_VISIBLE
#endif

#ifdef __cplusplus
#define GP_API extern "C" GP_VISIBLE
#else
#define GP_API GP_VISIBLE
#endif

#define GP_NONE (-1)

typedef enum gp_status {
    GP_OK,
    GP_ERROR_ARGUMENT,    /* the caller passed something out of range, stale or not finite */
    GP_ERROR_MEMORY,      /* an allocation failed, on the CPU or the GPU */
    GP_ERROR_LIMIT,       /* the input asks for more than a stated limit allows */
    GP_ERROR_FILE,        /* a file cannot be read, or lies outside the allowed folder */
    GP_ERROR_FORMAT,      /* the input is malformed */
    GP_ERROR_UNSUPPORTED, /* the input needs an extension or codec that this build lacks */
    GP_ERROR_DEVICE,      /* the GL context is unusable, or a shader did not compile */
    GP_ERROR_CANCELLED
} gp_status;

typedef struct gp_error {
    gp_status status;  /* for programs to branch on */
    char where[128];   /* a JSON pointer such as "/accessors/3/count", or empty */
    char message[380]; /* for people; the wording may change */
    uint64_t reserved[4];
} gp_error;

/* Zeroed means malloc and free. It must outlive whatever it was given to, and be thread-safe if
 * that is used from several threads. A picker starts threads of its own unless its `threads.count`
 * is 1. */
typedef struct gp_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} gp_allocator;

typedef void gp_task(void *context, uint32_t index);

/* Zeroed means a pthread for each core. */
typedef struct gp_threads {
    /* Calls task(context, i) once for each i below count, and returns when all are done. */
    void (*parallel_for)(void *user, gp_task *task, void *context, uint32_t count);
    void *user;
    uint32_t count; /* the most threads to use; 0 means one for each core */
    uint64_t reserved[2];
} gp_threads;

typedef struct gp_vec2 {
    double x, y;
} gp_vec2;

typedef struct gp_vec3 {
    double x, y, z;
} gp_vec3;

typedef struct gp_quat {
    double x, y, z, w;
} gp_quat;

/* Column-major, as in glTF and GL: the translation is m[12], m[13], m[14]. */
typedef struct gp_mat4 {
    double m[16];
} gp_mat4;

/* Scale, then rotate, then translate. */
typedef struct gp_trs {
    gp_vec3 translation;
    gp_quat rotation;
    gp_vec3 scale;
} gp_trs;

/* Empty when min.x > max.x. */
typedef struct gp_box {
    gp_vec3 min, max;
} gp_box;

/* The points where dot(normal, point) + offset is zero. The normal need not have unit length. */
typedef struct gp_plane {
    gp_vec3 normal;
    double offset;
} gp_plane;

/* The direction need not have unit length. */
typedef struct gp_ray {
    gp_vec3 origin, direction;
} gp_ray;

/* The version of the library that is linked, such as "2.0.0". */
GP_API const char *gp_version(void);

/* A stable lower-case word, such as "format". */
GP_API const char *gp_status_name(gp_status status);

GP_API gp_mat4 gp_mat4_identity(void);
GP_API gp_mat4 gp_mat4_from_trs(const gp_trs *trs);
GP_API gp_mat4 gp_mat4_multiply(const gp_mat4 *left, const gp_mat4 *right);
GP_API gp_vec3 gp_mat4_transform_point(const gp_mat4 *matrix, gp_vec3 point);
GP_API gp_quat gp_quat_from_axis_angle(gp_vec3 axis, double angle);

#endif
