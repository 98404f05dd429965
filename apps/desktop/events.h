/* The pointer into the view, and the view's events out of it. */
#ifndef DESKTOP_EVENTS_H
#define DESKTOP_EVENTS_H

#include "viewer.h"

void viewer_take_events(viewer *app);
bool viewer_is_over_picture(const viewer *app);
void viewer_send_pointer(viewer *app, gp_pointer_action action, gp_button button,
                         uint32_t modifiers);
bool viewer_holds_shift(const viewer *app);
void viewer_resume_hover(viewer *app); /* tells the view where the pointer is */

#endif
