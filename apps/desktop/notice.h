/* The one message that lies over the picture. */
#ifndef DESKTOP_NOTICE_H
#define DESKTOP_NOTICE_H

#include "viewer.h"

void viewer_notify(viewer *app, const char *format, ...) APP_FORMAT(2);
/* This stays until it is dismissed. */
void viewer_warn(viewer *app, const char *format, ...) APP_FORMAT(2);
void viewer_complain(viewer *app, const app_error *error);
void viewer_check(viewer *app, gp_status status, const gp_error *cause);

static inline bool viewer_shows_error(const viewer *app)
{
    return app->notice_is_error && app->notice.size;
}

#endif
