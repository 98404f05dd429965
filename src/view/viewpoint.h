/* What saving and restoring a viewpoint share. */
#ifndef GPI_VIEW_VIEWPOINT_H
#define GPI_VIEW_VIEWPOINT_H

#include "view/state.h"

#include <glpick/viewpoint.h>

#define GPI_VIEWPOINT_FORMAT "glpick-viewpoint"

typedef struct gpi_presence_list {
    const char *key;
    gp_presence presence;
} gpi_presence_list;

/* In the order that they take effect, after the isolation. */
extern const gpi_presence_list gpi_presence_lists[5];

/* The scene's placements by their numbers in a viewpoint. */
typedef struct gpi_viewpoint_models {
    gp_placement *ids; /* NULL when out of memory; the caller frees it */
    uint32_t count;
} gpi_viewpoint_models;

gpi_viewpoint_models gpi_number_models(gp_view *view, gp_placement first);

/* 0 for one that is not there. */
uint32_t gpi_model_number(gpi_viewpoint_models models, gp_placement id);

#endif
