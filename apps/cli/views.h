/* Reads what --views names: a JSON object a line, NeRF's transforms.json, or COLMAP's text files.
 */
#ifndef CLI_VIEWS_H
#define CLI_VIEWS_H

#include "view.h"

bool views_read(const app_settings *settings, view_list *views, app_error *error);

#endif
