/* A geometry over the caller's arrays, which may change. */
#ifndef GPI_GEOMETRY_CALLER_GEOMETRY_H
#define GPI_GEOMETRY_CALLER_GEOMETRY_H

#include "geometry/geometry.h"

#include <glpick/geometry.h>

/* A placement's link in the list of those that show a geometry. */
typedef struct gpi_geometry_watcher {
    struct gpi_geometry_watcher *next, **previous;
    void (*changed)(struct gpi_geometry_watcher *watcher);
    uint32_t joint_count; /* that it skins the geometry with, or 0 */
} gpi_geometry_watcher;

struct gp_geometry {
    gpi_geometry base;
    gpi_memory memory;
    gpi_geometry_watcher *watchers;
    struct gpi_caller_attributes *attributes; /* NULL while there are none */
    void *position_block, *index_block;       /* copies, or NULL */
    uint32_t references, vertex_count;
    uint32_t element_total; /* whatever the range */
    uint32_t range_first, range_count;
    uint32_t stream_revision, index_revision; /* count updates of any stream, and of the elements */
    uint8_t mode;
    bool borrow, indexed, has_release;
    bool suspended; /* its borrowed arrays changed, and no update has accepted them yet */
};

/* The first takes a reference, and the second gives it back. */
void gpi_geometry_watch(gp_geometry *geometry, gpi_geometry_watcher *watcher);
void gpi_geometry_unwatch(gp_geometry *geometry, gpi_geometry_watcher *watcher);

#endif
