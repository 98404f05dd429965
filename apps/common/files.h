/* Reading and writing files. An output is written beside its place and renamed when complete, so a
 * run that fails or is interrupted leaves what was there. One thread at a time may write. */
#ifndef APP_FILES_H
#define APP_FILES_H

#include "text.h"

#include <stdio.h>

/* Appends a whole file; "-" is standard input. One larger than `limit` bytes is an error. */
bool app_read_file(const char *path, size_t limit, app_text *bytes, app_error *error);

/* Makes a folder, with those above it. */
bool app_make_folder(const char *path, app_error *error);

/* Closes the file before, and starts another, or returns NULL. "-", a pipe or a device is written
 * directly. Writes need no checking: the next call reports their errors. */
FILE *app_output_begin(const char *path, app_error *error);

/* Starts a file that holds 8-bit RGBA rows from the top as a PNG. */
bool app_output_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height,
                    app_error *error);

/* Puts every started file in its place, in the order started; or none, if one is incomplete. */
bool app_outputs_commit(app_error *error);

/* Drops every started file. */
void app_outputs_abandon(void);

/* Makes signals that end the program, and quick_exit, drop the started files first. */
void app_outputs_guard(void);

/* app_output_png and app_outputs_commit in one. */
bool app_write_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height,
                   app_error *error);

#endif
