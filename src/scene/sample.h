/* An animation channel's value at a time. */
#ifndef GPI_SCENE_SAMPLE_H
#define GPI_SCENE_SAMPLE_H

#include "model/model.h"

typedef struct gpi_channel {
    gpi_track track;
    int32_t animation;
    uint8_t path, interpolation;
} gpi_channel;

/* Writes the track's `width` values. */
void gpi_channel_sample(const gpi_channel *channel, double time, double *values);

/* Holds every value that a channel of three takes, between its keys too. */
gp_box gpi_channel_range(const gpi_channel *channel);

#endif
