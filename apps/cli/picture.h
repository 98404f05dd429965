/* The picture that -o asks for, with a query's answer marked on it. */
#ifndef CLI_PICTURE_H
#define CLI_PICTURE_H

#include "gpu.h"

/* Checks -o, if it is given, before any work is done. */
void picture_check(invocation *run);

/* These do nothing without -o. With `elements`, only those of the primitive are highlighted. */
void mark_object(const invocation *run, marks *marked, const gp_selected *object);
void mark_dot(const invocation *run, marks *marked, gp_vec2 pixel);
void mark_line(const invocation *run, marks *marked, gp_vec2 from, gp_vec2 to);

/* Draws into `path`, if it is not NULL, and frees the marks. */
void picture_write(invocation *run, const char *path, marks *marked);

#endif
