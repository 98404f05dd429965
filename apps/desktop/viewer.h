/* The desktop viewer: a window of panels around a gp_view. */
#ifndef DESKTOP_VIEWER_H
#define DESKTOP_VIEWER_H

#include "document.h"
#include "ui.h"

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
    bool shows_panels, shows_help, wants_search, points_out;
    uint64_t selection_seen;
    size_t presence_seen;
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

/* frame.c */
void viewer_lay_out(viewer *app);
void viewer_take_events(viewer *app);
/* Lets the panels act on the input so far, and paints nothing. ImGui only looks at the state of
 * its buttons and keys, so this follows every change of one: none is lost in a slow frame. */
void viewer_run_panels(viewer *app);
void viewer_open(viewer *app, document *opened);
bool viewer_run(viewer *app, app_error *error);

/* input.c */
void viewer_listen(viewer *app);
void viewer_resume_hover(viewer *app); /* tells the view where the pointer is */

/* actions.c */
void viewer_notify(viewer *app, const char *format, ...) APP_FORMAT(2);
void viewer_complain(viewer *app, const app_error *error);
void viewer_check(viewer *app, gp_status status, const gp_error *cause);
void viewer_change(viewer *app, const gp_view_settings *settings);
void viewer_press(viewer *app, uint32_t key); /* one of the view's keys */
void viewer_drop(viewer *app, int count, const char **paths);
void viewer_reload(viewer *app);
void viewer_toggle_panels(viewer *app);
void viewer_screenshot(viewer *app);
void viewer_copy_selection(viewer *app);
void viewer_copy_view(viewer *app);
/* The placement whose clips, variants or cameras are offered, or GP_NONE when none has any. */
gp_placement viewer_placement_with(const viewer *app, gp_kind kind);
void viewer_step_time(viewer *app, double seconds);

/* report.c */
void describe_selection(app_text *text, const viewer *app);
void describe_view(app_text *text, const viewer *app);
void describe_measurement(app_text *text, const gp_measurement *measurement);
void report_event(viewer *app, gp_view_event event);
/* With --json, prints a line that has this event's name, the picture's place and `text`. */
void report_text(viewer *app, const char *event, const char *text);

/* The panels */
void show_toolbar(viewer *app);
void show_timeline(viewer *app);
void show_tree(viewer *app);
void show_inspector(viewer *app);
void show_cards(viewer *app);

#endif
