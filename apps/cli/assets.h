/* Assets: the placements that views move, pose, class, and take in and out of frames. */
#ifndef CLI_ASSETS_H
#define CLI_ASSETS_H

#include "invocation.h"
#include "view.h"

/* The id of the class named "background", which gets no annotation. The others count from 1. */
#define BACKGROUND_CLASS 0

typedef struct asset_table {
    char **classes; /* by id */
    size_t class_count;
    /* For each placement: */
    int32_t *usual_class_ids;
    const view_asset **shown; /* what the frame on show says of it, or NULL */
} asset_table;

/* Before the files are loaded: gives each asset of the views a placement, and a file in the
 * settings. */
void assets_add_files(invocation *run, view_list *views);

/* After that: finds their clips and classes, and checks every view. */
void assets_open(invocation *run, view_list *views, asset_table *table);
void assets_close(asset_table *table);

/* Sets the stage's poses. */
void assets_show(invocation *run, asset_table *table, const view *line);

/* In the frame on show. */
int32_t assets_class_id(const asset_table *table, gp_placement placement);

#endif
