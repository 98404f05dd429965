/* The open files, with all that watches them. Opening others makes a new document on a thread of
 * its own, which replaces the old only once it has been drawn. */
#ifndef DESKTOP_DOCUMENT_H
#define DESKTOP_DOCUMENT_H

#include "tree.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct known_bounds {
    uint64_t revision; /* the scene's */
    gp_placement placement;
    int32_t node;
    gp_box box;
} known_bounds;

typedef struct document {
    char **arguments; /* copies, for the settings to point into and for reloading */
    int argument_count;
    app_settings settings;

    pthread_t thread;
    atomic_bool done;
    bool failed;
    app_error error;

    app_stage stage;
    tree nodes;
    uint64_t element_counts[3]; /* points, lines and triangles */
    known_bounds bounds;        /* those last shown */
    gp_pixels **images;         /* by placement and image, decoded ahead of the first frame */
    app_text environment, warnings;
    gp_picker *picker;
    gp_renderer *renderer; /* NULL with no files */
    gp_view *view;
} document;

/* Takes a command line, and opens nothing yet. NULL when that is wrong. */
document *document_create(int count, char *const *arguments, app_error *error);

/* Starts loading. `done` is set, and the window's loop woken, when that has ended. */
void document_load(document *opened);

/* Waits for the load, and makes the renderer and the view in the current context. */
bool document_finish(document *opened, app_error *error);

/* Aims the camera and selects as the command line says, once the view has its size. */
void document_apply_options(document *opened);

/* Frees the images that were decoded ahead. */
void document_drop_images(document *opened);

void document_destroy(document *opened);

#endif
