/* Reads the cameras.txt and images.txt of a COLMAP model. */
#ifndef CLI_COLMAP_H
#define CLI_COLMAP_H

#include "view_reader.h"

/* Whether a path is a folder, or has the name of one of COLMAP's files. */
bool colmap_is_named(const char *path);

/* The views come in the order of their images' names. */
bool colmap_read(const app_settings *settings, view_list *views, app_error *error);

#endif
