/* What a view hides, taken as a whole. */
#ifndef DESKTOP_PRESENCES_H
#define DESKTOP_PRESENCES_H

#include "stage.h"

enum { PRESENCE_COUNT = GP_PRESENCE_BLOCKING + 1 };

/* What gp_view_list_visibility gives for each presence, with elements of its own. */
void presences_copy(gp_view *view, gp_highlights lists[PRESENCE_COUNT]);
void presences_free(gp_highlights lists[PRESENCE_COUNT]);

/* Of one element, or one id, of an item's primitive. */
gp_presence presence_of(gp_view *view, gp_highlight item, uint32_t element);

/* Of the ids in an item's set that were never named, and so are in no list. */
static inline gp_presence presence_of_rest(gp_view *view, gp_highlight item)
{
    return presence_of(view, item, UINT32_MAX);
}

/* Moves what the command line hides from overrides into the view, which can then show it again and
 * keep it in a viewpoint. The picture stays the same. */
gp_status hand_presences_to_view(const app_stage *stage, gp_view *view, gp_error *error);

#endif
