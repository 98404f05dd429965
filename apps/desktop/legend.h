/* The parts grouped by one property, and coloured by its values. */
#ifndef DESKTOP_LEGEND_H
#define DESKTOP_LEGEND_H

#include "text.h"

#include <glpick/glpick.h>

typedef struct legend_group {
    gp_highlights items; /* found when they are first needed */
    uint32_t presences;
    uint64_t presences_stamp; /* one more than the view's revision when those were read */
} legend_group;

typedef struct legend {
    gp_scene *scene;
    gp_catalog *catalog; /* NULL until it is first needed */
    app_error failure;   /* why there can be none */

    char *key; /* or NULL, and the rows are then the keys */
    gp_property_group *groups;
    legend_group *found;
    size_t group_count;

    char filter[128];
    uint32_t *rows; /* the keys or groups that are listed */
    uint32_t row_count, last_row;
    uint64_t last_selection; /* the view's revision when `last_row` was selected */
    bool is_listed, reveals, is_plain;

    struct legend_paint *paints; /* to undo */
    size_t paint_count;
} legend;

/* NULL, with the reason in `failure`, when the properties are too many. */
gp_catalog *legend_catalog(legend *list);

/* Groups by a key, or with NULL by none, and colours unless it `is_plain`. */
bool legend_choose(legend *list, const char *key, app_error *error);

/* The same key again, after the scene's properties have changed. */
bool legend_reread(legend *list, app_error *error);

/* Lists the keys or values that hold the filter. */
void legend_list(legend *list);
const char *legend_text(const legend *list, uint32_t row);

const gp_highlights *legend_items(legend *list, uint32_t row);
uint32_t legend_presences(legend *list, gp_view *view, uint32_t row);

void legend_destroy(legend *list);

#endif
