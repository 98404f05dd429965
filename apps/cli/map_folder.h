/* What a folder already holds of maps: whose they are, whether they are whole, and their removal.
 */
#ifndef CLI_MAP_FOLDER_H
#define CLI_MAP_FOLDER_H

#include "batch.h"
#include "map_files.h"

/* Opens the batch of the folder that -o names. */
void map_folder_open(batch *self, invocation *run, frames *list, map *maps);

/* The folder of a frame, or of the one map. Valid until the next call. */
const char *map_folder_of(batch *self, size_t frame);

/* Whether the frame that the stage shows is there, with none of its files missing or cut short. */
bool map_folder_has(batch *self, size_t frame);

#endif
