/* Writes a .glb in memory. */
#ifndef BENCH_GLB_H
#define BENCH_GLB_H

#include <glpick/load.h>

#include <stdio.h>

typedef enum glb_list {
    GLB_VIEWS,
    GLB_ACCESSORS,
    GLB_MESHES,
    GLB_NODES,
    GLB_ROOTS,
    GLB_SKINS,
    GLB_SAMPLERS, /* these two make up the only animation */
    GLB_CHANNELS,
    GLB_LIST_COUNT
} glb_list;

typedef struct glb_stream {
    FILE *file;
    char *data;
    size_t size;
    int count;
} glb_stream;

typedef struct glb {
    glb_stream binary, lists[GLB_LIST_COUNT];
} glb;

void glb_begin(glb *file);

/* Appends JSON, with ' for ", to a list. These all return the index of what they added. */
__attribute__((format(printf, 3, 4))) int glb_add(glb *file, glb_list list, const char *format,
                                                  ...);
int glb_view(glb *file, const void *data, size_t size);
int glb_accessor(glb *file, int view, size_t offset, gp_component component, const char *type,
                 size_t count);
int glb_positions(glb *file, const float *positions, size_t count);

/* The file, with a `release` that frees it. */
gp_bytes glb_finish(glb *file);

#endif
