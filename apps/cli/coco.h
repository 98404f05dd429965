/* A data set's annotations in COCO's format, gathered from its frames' summaries. */
#ifndef CLI_COCO_H
#define CLI_COCO_H

#include "batch.h"

/* Starts the file, and returns true, if every frame of the whole run is there. */
bool coco_begin_file(batch *output);

#endif
