/* One run of a command. Whatever fails here ends the program with a message. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "stage.h"

typedef struct session {
    app_settings settings;
    app_stage stage;
    gp_picker *picker;
    struct gpu *gpu;
    app_text out; /* on its way to standard output */
    app_error error;
    gp_error cause;
    bool time_warned, outside_warned;
} session;

/* The formats are app_say's. */
_Noreturn void fail(session *run, int status, const char *format, ...) APP_FORMAT(3);
void warn(const session *run, const char *format, ...) APP_FORMAT(2);

/* For calls that were given `run->error`, and `run->cause`. */
void must(session *run, bool fine);
void check(session *run, gp_status status);

/* Loads the files, after the command has checked its own usage. */
void session_open(session *run);
void session_close(session *run);

gp_picker *session_picker(session *run);

/* For a time that comes from input. It warns once if there is no clip to play. */
void session_set_time(session *run, double time);

/* Writes `out`: now, or once enough has gathered. When the reader has gone, exits quietly. */
void flush(session *run);
void flush_if_full(session *run);

/* Fails unless a picture of this size is within --max-pixels. Returns its pixels. */
size_t checked_pixels(session *run, double width, double height);

/* An operand such as 400,300. */
gp_vec2 operand_pixel(session *run, size_t index);

/* Once in a run. */
void warn_if_outside(session *run, gp_vec2 pixel);

/* What a pixel points at, by the method and the snapping that the settings ask for. */
gp_snapped pick_or_snap(session *run, gp_vec2 pixel);

void command_info(session *run);
void command_pick(session *run);
void command_render(session *run);
void command_select(session *run);
void command_measure(session *run);
void command_locate(session *run);
void command_map(session *run);

#endif
