/* The frames that --times, --turntable and --views ask for; without them, one. */
#ifndef CLI_FRAMES_H
#define CLI_FRAMES_H

#include "assets.h"

#define MOST_FRAMES 1000000

typedef struct frames {
    bool numbered;
    size_t count;      /* in the whole sequence */
    size_t first, end; /* those of --range */
    view_list views;
    asset_table assets;
    gp_camera camera; /* that a turntable starts from */
    double time;      /* of the frame on show, or NaN for none */
    uint32_t axes;    /* in which its camera was given */
    double started, reported;
    size_t made, skipped, empty;
} frames;

/* Checks every frame, and loads the files. */
void frames_open(invocation *run, frames *list);
void frames_close(const invocation *run, frames *list);

/* Sets the stage's time and camera. */
void frames_show(invocation *run, frames *list, size_t index);

/* Whether the next frame continues this one, so that there is a flow to it. */
bool frames_continue(const frames *list, size_t index);

/* Counts a frame as made, or as skipped, and shows the progress. */
void frames_advance(const invocation *run, frames *list, bool made);

/* Counts the frame on show as one that sees nothing, and warns of the first. Unless it is
 * `certain`, as for a picture of one colour, a map decides. */
void frames_note_empty(invocation *run, frames *list, size_t index, bool certain);

/* Loads the files for a query in one frame, which may be drawn. */
void open_one_frame(invocation *run, frames *list);

#endif
