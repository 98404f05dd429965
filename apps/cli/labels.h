/* What a data set says about each asset of a frame: its class, pose, boxes and masks. */
#ifndef CLI_LABELS_H
#define CLI_LABELS_H

#include "map_layers.h"

/* The member "assets", for the frame on show, whose map has been filled. */
void json_asset_labels(app_json *json, invocation *run, const frames *list, map *maps);

#endif
