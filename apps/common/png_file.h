/* Writing PNG files, through the outputs of files.h. */
#ifndef APP_PNG_FILE_H
#define APP_PNG_FILE_H

#include "files.h"

/* Starts a file that holds 8-bit RGBA rows from the top as a PNG. */
bool app_output_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height,
                    app_error *error);

/* The same in fewer bytes, and without its alpha if it is `opaque`. It overwrites the pixels. */
bool app_output_small_png(const char *path, uint8_t *rgba, uint32_t width, uint32_t height,
                          bool opaque, app_error *error);

/* False if the file does not begin as a PNG. */
bool app_png_size(const char *path, uint32_t *width, uint32_t *height);

/* Whether a file is a PNG of this size that is not cut short. A width of 0 stands for any size. */
bool app_png_is_whole(const char *path, uint32_t width, uint32_t height);

/* app_output_png and app_outputs_commit in one. */
bool app_write_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height,
                   app_error *error);
bool app_write_numbered_png(app_numbered *name, const uint8_t *rgba, uint32_t width,
                            uint32_t height, app_error *error);

#endif
