/* The desktop viewer: a window of panels around a gp_view. */
#ifndef DESKTOP_VIEWER_H
#define DESKTOP_VIEWER_H

#include "document.h"
#include "files.h"
#include "ui_widgets.h"

/* In points. */
#define BAR_HEIGHT 43.0F

typedef struct viewer {
    GLFWwindow *window;
    float scale;     /* pixels in a point */
    bool owes_frame; /* something changed after the picture was drawn */
    bool quiet, json;
    gp_limits limits; /* those of the command line hold for dropped files too */

    document *open, *loading, *queued;
    gp_view *view; /* the open document's, and its state */
    const gp_view_state *state;
    size_t warnings_printed;

    ui_rect whole, top, bottom, left, right, picture;
    float left_width, right_width; /* points */
    float asked_width; /* pixels of picture, from --size, that the sides need not give way beyond */

    gp_vec2 pointer;
    uint32_t modifiers; /* held at the last press of a button */
    int captured;       /* one more than the button that went down over the picture, or 0 */
    bool ui_holds;      /* the same for the panels */
    bool shows_panels, shows_legend, shows_help, wants_search, points_out, list_has_keys;
    bool wants_screenshot;
    int last_key; /* GLFW's, which names its place on a US keyboard */
    uint64_t selection_seen;
    uint32_t pointed_entry, last_row;

    app_text notice;
    bool notice_is_error;
    double notice_end; /* an error stays until it is dismissed */
    app_text scratch;
} viewer;

/* Empties the scratch text, for one use. */
static inline app_text *viewer_text(viewer *app)
{
    app_text_clear(&app->scratch);
    app_text_add(&app->scratch, "", 0);
    return &app->scratch;
}

/* The placement whose clips, variants or cameras are offered, or GP_NONE when none has any. */
gp_placement viewer_placement_with(const viewer *app, gp_kind kind);

/* Appends the label of a set of features, which may be NULL, or else its number. */
void viewer_say_set(app_text *text, const char *label, int32_t set);

/* For a file in the current folder, after the open model. */
app_numbered viewer_output_name(const viewer *app, const char *suffix);

/* What the arrows, Home, End and the page keys do after a click in a list. */
typedef enum list_step {
    LIST_OUT,
    LIST_IN,
    LIST_UP,
    LIST_DOWN,
    LIST_PAGE_UP,
    LIST_PAGE_DOWN,
    LIST_FIRST,
    LIST_LAST
} list_step;

/* The row that a step along a list of one or more leads to. */
uint32_t list_step_row(list_step step, uint32_t row, uint32_t count);

#endif
