/* The frames that --times, --turntable and --views ask for; without them, one. */
#ifndef CLI_FRAMES_H
#define CLI_FRAMES_H

#include "invocation.h"
#include "views.h"

typedef struct frames {
    bool numbered;
    size_t count;      /* in the whole sequence */
    size_t first, end; /* those of --range */
    view_list views;
    gp_camera camera; /* that a turntable starts from */
    double started, reported;
    size_t made, skipped;
} frames;

/* Checks every frame, and loads the files. */
void frames_open(invocation *run, frames *list);
void frames_close(frames *list);

/* Sets the stage's time and camera. */
void frames_show(invocation *run, const frames *list, size_t index);

/* Counts a frame as made, or as skipped, and shows the progress. */
void frames_advance(const invocation *run, frames *list, bool made);

/* Loads the files for a query in one frame, which may be drawn. */
void open_one_frame(invocation *run);

/* A camera, with the keys of a --views line. */
void json_camera(app_json *json, const char *key, const gp_camera *camera, uint32_t axes);

#endif
