/* Reads the "assets" of a view. */
#ifndef CLI_VIEW_ASSETS_H
#define CLI_VIEW_ASSETS_H

#include "view_reader.h"

/* Returns what is wrong, or NULL. */
const char *view_assets_read(view_reader *self, const json_value *list, view *into);

#endif
