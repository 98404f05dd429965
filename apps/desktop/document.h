/* The open files, with all that watches them. Each document has a GL context of its own, so that a
 * thread can open it and draw its first picture while the window goes on showing the last. */
#ifndef DESKTOP_DOCUMENT_H
#define DESKTOP_DOCUMENT_H

#include "legend.h"
#include "tree.h"

#include <GLFW/glfw3.h>

#include <pthread.h>
#include <stdatomic.h>

/* clang-format off */
#define VIEWER_BACKGROUND {0.052, 0.056, 0.066, 1}
/* clang-format on */
#define VIEWER_EASE 0.25

typedef struct known_bounds {
    uint64_t revision, selection_revision; /* the scene's and the view's */
    gp_box box;
    double area; /* of the face or piece that was clicked, or 0 */
} known_bounds;

/* The row of a table that a search or a value selected, with no click to tell it by. */
typedef struct found_row {
    gp_holder holder;
    uint64_t selection_stamp; /* one more than the view's revision then, or 0 */
} found_row;

/* Paths. */
typedef struct sidecars {
    char *viewpoint; /* or NULL */
    char **others;   /* properties, or a model's schema */
    size_t other_count;
} sidecars;

typedef struct document {
    char **arguments; /* copies, for the settings to point into and for reloading */
    int argument_count;
    app_settings settings;
    bool is_reload;    /* it is the open files again */
    sidecars sidecars; /* to open once it has loaded */
    char *properties;  /* the file of them that was dropped last, or NULL */

    pthread_t thread;
    atomic_bool done;
    bool failed;
    app_error error;
    gp_vec2 first_size; /* the picture's when loading began */
    double first_scale;

    GLFWwindow *context;
    uint32_t framebuffer, texture; /* the window's context shares the texture */
    gp_vec2 texture_size;

    app_stage stage;
    tree nodes;
    legend legend;
    uint32_t feature_set_count;
    uint64_t element_counts[3]; /* points, lines and triangles */
    found_row row;
    known_bounds bounds; /* those last shown */
    app_text warnings;
    gp_picker *picker;
    gp_renderer *renderer; /* NULL with no files */
    gp_view *view;
} document;

/* Takes a command line, and opens nothing yet. NULL when that is wrong. */
document *document_create(int count, char *const *arguments, app_error *error);

/* Starts loading. `done` is set, and the window's loop woken, when that has ended. */
void document_load(document *opened, GLFWwindow *window, gp_vec2 size, double scale);

/* Waits for the load. */
bool document_finish(document *opened, app_error *error);

/* Makes a window's or a document's context current. Its work follows that of the last one. */
void use_context(GLFWwindow *context);

/* Into the texture. The document's context must be current. */
gp_status document_draw(document *opened, gp_error *error);

void sidecars_add_other(sidecars *waiting, const char *path);
void sidecars_clear(sidecars *waiting);

void document_destroy(document *opened);

#endif
