#include "notice.h"

#include "report.h"

#include <stdio.h>
#include <string.h>

#define NOTICE_SECONDS 2.5

void viewer_notify(viewer *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    app_text_clear(&app->notice);
    app_say_list(&app->notice, format, arguments);
    va_end(arguments);
    app->notice_is_error = false;
    app->notice_end = glfwGetTime() + NOTICE_SECONDS;
}

void viewer_warn(viewer *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    app_text_clear(&app->notice);
    app_say_list(&app->notice, format, arguments);
    va_end(arguments);
    app->notice_is_error = true;
    report_text(app, "warning", app->notice.data);
}

void viewer_complain(viewer *app, const app_error *error)
{
    /* A frame that fails will fail again. */
    if (app->notice.size && !strcmp(app->notice.data, error->message)) return;
    app_text_clear(&app->notice);
    app_text_add(&app->notice, error->message, strlen(error->message));
    app->notice_is_error = true;
    fprintf(stderr, "glpick: %s\n", error->message);
    report_text(app, "error", error->message);
}

void viewer_check(viewer *app, gp_status status, const gp_error *cause)
{
    if (status == GP_OK) return;
    app_error error;
    app_fail_with(&error, NULL, cause);
    viewer_complain(app, &error);
}
