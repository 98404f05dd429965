/* What happened to which slots of a scene's part table, for those that watch it. */
#ifndef GPI_SCENE_CHANGE_LOG_H
#define GPI_SCENE_CHANGE_LOG_H

#include <stdbool.h>
#include <stdint.h>

typedef enum gpi_change_kind {
    GPI_CHANGE_REPLACED, /* the slots were filled or emptied */
    GPI_CHANGE_MOVED,    /* a transform, weights or vertices are new */
    GPI_CHANGE_JOINTS,   /* the same, but only for those of the slots that deform */
    GPI_CHANGE_TIME,     /* a whole placement is at another time of the same clip */
    GPI_CHANGE_RESTYLED  /* flags, layers, ids or materials are new */
} gpi_change_kind;

typedef struct gpi_change {
    uint64_t revision : 56, kind : 8;
    uint32_t first, end;
} gpi_change;

enum { GPI_CHANGE_LOG_SIZE = 512 };

/* A ring of the latest changes. Zeroed means empty. */
typedef struct gpi_change_log {
    uint64_t count;     /* ever written */
    uint64_t forgotten; /* the revision of the last entry that was written over */
    gpi_change entries[GPI_CHANGE_LOG_SIZE];
} gpi_change_log;

void gpi_log_change(gpi_change_log *log, uint64_t revision, gpi_change_kind kind, uint32_t first,
                    uint32_t end);

/* Calls `changed` for each change after a revision, latest first. False, with no call, when there
 * were too many to remember. */
bool gpi_log_replay(const gpi_change_log *log, uint64_t since,
                    void (*changed)(void *context, const gpi_change *change), void *context);

#endif
