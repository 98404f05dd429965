/* What the readers of the formats of views share. */
#ifndef CLI_VIEW_READER_H
#define CLI_VIEW_READER_H

#include "json_value.h"
#include "view.h"

typedef struct view_reader {
    const app_settings *settings;
    const char *path, *counted;
    size_t line; /* at `counted` */
    view_list *views;
    app_error *error;
    char fault[256]; /* room for one that is put together */
} view_reader;

bool view_read_file(const char *path, app_text *text, app_error *error);

/* A path that is relative to the folder of the reader's file, for the caller to free. */
char *view_path_beside(const view_reader *self, const char *path);

/* Places must come in the order of the text. */
size_t view_line_at(view_reader *self, const char *place);

/* Adds a view that says nothing yet. */
view *view_append(view_reader *self, const char *place);

/* Fails with a fault of one key of the last view. */
bool view_fail(const view_reader *self, const char *key, const char *fault);

bool view_read_number(const json_value *value, double *number);
bool view_read_numbers(const json_value *list, size_t count, double *numbers, size_t stride);

/* These return what is wrong, or NULL. */
const char *view_read_text(const json_value *value, char **text); /* a number gives its digits */
const char *view_read_matrix(const json_value *value, gp_mat4 *matrix);
const char *view_read_pose(view_reader *self, const json_value *value, gp_mat4 *pose);

/* Notes a key for a warning, unless it looks like part of a lens: that gives `lens_fault`. */
const char *view_ignore_key(view_reader *self, const char *key, const char *lens_fault);

#endif
