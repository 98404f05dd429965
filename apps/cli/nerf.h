/* Reads transforms.json, as NeRF's Blender script, Instant NGP and nerfstudio write it. */
#ifndef CLI_NERF_H
#define CLI_NERF_H

#include "view_reader.h"

bool nerf_read(view_reader *self, const json_value *document);

#endif
