/* One run of a command. Whatever fails here ends the program with a message. */
#ifndef CLI_INVOCATION_H
#define CLI_INVOCATION_H

#include "json.h"
#include "stage.h"

typedef struct invocation {
    app_settings settings;
    app_stage stage;
    const gp_distortion *distortion; /* of the stage's camera, or NULL */
    gp_picker *picker;
    struct gpu *gpu;
    app_text out;  /* on its way to standard output */
    app_json json; /* writes into `out` */
    app_error error;
    gp_error cause;
    bool time_warned, outside_warned;
} invocation;

/* The formats are app_say's. */
_Noreturn void fail(invocation *run, int status, const char *format, ...) APP_FORMAT(3);
void warn(const invocation *run, const char *format, ...) APP_FORMAT(2);

/* For calls that were given `run->error`, and `run->cause`. */
void must(invocation *run, bool fine);
void check(invocation *run, gp_status status);

/* Loads the files, after the command has checked its own usage. */
void invocation_open(invocation *run);
void invocation_close(invocation *run);

gp_picker *invocation_picker(invocation *run);

/* For a time that comes from input, or NaN for none. It warns once of a time that no clip has. */
void invocation_set_time(invocation *run, double time);

/* Writes `out`: now, or once enough has gathered. When the reader has gone, exits quietly. */
void flush(invocation *run);
void flush_if_full(invocation *run);

/* Fails unless a picture of this size is within --max-pixels. Returns its pixels. */
size_t checked_pixels(invocation *run, double width, double height);

/* An operand such as 400,300. */
gp_vec2 operand_pixel(invocation *run, size_t index);

/* Once in a run. */
void warn_if_outside(invocation *run, gp_vec2 pixel);

#endif
