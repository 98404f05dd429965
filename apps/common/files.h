/* Reading and writing files. An output is written beside its place and renamed when complete, so a
 * run that fails or is interrupted leaves what was there. One thread at a time may write. */
#ifndef APP_FILES_H
#define APP_FILES_H

#include "text.h"

#include <stdio.h>

/* Appends a whole file; "-" is standard input. One larger than `limit` bytes is an error. */
bool app_read_file(const char *path, size_t limit, app_text *bytes, app_error *error);

/* Reads up to `size` bytes of a regular file, from `offset`, or when that is negative from its end.
 * Returns how many, and the file's size in `total` unless that is NULL. */
size_t app_peek_file(const char *path, int64_t offset, void *bytes, size_t size, uint64_t *total);

/* One that is not there is no failure. */
bool app_remove_file(const char *path, app_error *error);

/* Makes a folder, with those above it. */
bool app_make_folder(const char *path, app_error *error);

/* Finishes the file before, and starts another, or returns NULL. "-", a pipe or a device is written
 * directly. Writes need no checking: the next call reports their errors. */
FILE *app_output_begin(const char *path, app_error *error);

/* STEM-1SUFFIX, or with the next number that is free. */
typedef struct app_numbered {
    const char *stem, *suffix;
    int stem_size;
    char path[256]; /* the name that it got, after the commit */
} app_numbered;

/* The same for a file that must replace none, even one that appears while it is written. */
FILE *app_output_begin_numbered(app_numbered *name, app_error *error);

/* Writes the started files to the disk, so that a failure shows before anything is replaced. */
bool app_outputs_flush(app_error *error);

/* Puts every started file in its place, in the order started; or none, if one is incomplete. */
bool app_outputs_commit(app_error *error);

/* Removes the drafts that killed runs left in a folder. A live run holds a lock on its own. Where
 * locks may not reach other machines that write to it, say `shared`: their recent drafts then stay.
 */
void app_remove_dead_drafts(const char *folder, bool shared);

/* Drops every started file. */
void app_outputs_abandon(void);

/* Makes signals that end the program, and quick_exit, drop the started files first. */
void app_outputs_guard(void);

#endif
