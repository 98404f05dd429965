/* A model's channels, sorted by what they drive. One table serves all of its clips and placements,
 * so that changing the clip costs nothing. */
#ifndef GPI_SCENE_ANIMATION_H
#define GPI_SCENE_ANIMATION_H

#include "scene/sample.h"
#include "scene/scene.h"

typedef enum gpi_play {
    GPI_PLAYS_POSE = 1,
    GPI_PLAYS_FLAGS = 2,
    GPI_PLAYS_MATERIALS = 4,
    GPI_PLAYS_LIGHTS = 8,
    GPI_PLAYS_CAMERAS = 16
} gpi_play;

typedef struct gpi_channels {
    const gpi_channel *first, *end;
} gpi_channels;

/* The channels of the placement's clip that drive a node, material, light or camera. */
gpi_channels gpi_clip_channels(const gpi_placement *placement, gp_kind kind, int32_t index);

/* Plays channels into a copy of the gp_material, gp_light or gp_file_camera that they drive. */
void gpi_channels_play(gpi_channels channels, double time, void *target);

/* The material or light `rest`, or the placement's copy of it that the clip drives. */
const void *gpi_clip_animate(gpi_placement *placement, gp_kind kind, int32_t index,
                             const void *rest, size_t size);

#endif
