/* What both a key and a button can do. */
#ifndef DESKTOP_ACTIONS_H
#define DESKTOP_ACTIONS_H

#include "notice.h"

void viewer_change(viewer *app, const gp_view_settings *settings);
void viewer_press(viewer *app, uint32_t key); /* one of the view's keys */
void viewer_select(viewer *app, const gp_highlight *items, size_t count, gp_select_mode mode);

/* The same for holders of the catalog, and more items beside them. */
void viewer_select_holders(viewer *app, const uint32_t *holders, size_t holder_count,
                           const gp_highlight *more, size_t more_count, gp_select_mode mode);
/* After the properties, or the materials in use, have changed. */
void viewer_reread_properties(viewer *app);
void viewer_toggle_edges(viewer *app);
void viewer_toggle_panels(viewer *app);
/* So that what is saved or copied is the view that was asked for. */
void viewer_end_camera_move(viewer *app);
void viewer_copy_selection(viewer *app);
void viewer_copy_view(viewer *app);
void viewer_step_time(viewer *app, double seconds);

#endif
