/* The selection and measurements as text: for the clipboard, and for the lines of --json. */
#ifndef DESKTOP_REPORT_H
#define DESKTOP_REPORT_H

#include "json.h"
#include "viewer.h"

void describe_selection(app_json *json, const viewer *app);
void describe_measurement(app_text *text, const gp_measurement *measurement);
void report_event(viewer *app, gp_view_event event);
/* With --json, prints a line that has this event's name, the picture's place and `text`. */
void report_text(viewer *app, const char *event, const char *text);

#endif
