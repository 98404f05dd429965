#include "viewer.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

gp_placement viewer_placement_with(const viewer *app, gp_kind kind)
{
    const app_stage *stage = &app->open->stage;
    size_t first =
        app->state->selection_count ? (size_t)app->state->selection->target.placement : 0;
    for (size_t i = 0; i < stage->count; i++)
        if (gp_model_count(stage->models[(first + i) % stage->count], kind))
            return (gp_placement)((first + i) % stage->count);
    return GP_NONE;
}

void viewer_say_set(app_text *text, const char *label, int32_t set)
{
    if (label) app_say(text, "%s", label);
    else app_say(text, "set %d", set);
}

void viewer_unused_path(const viewer *app, const char *suffix, char path[VIEWER_PATH_SIZE])
{
    const char *name = basename(app->open->settings.files[0].path), *dot = strrchr(name, '.');
    int length = (int)(dot ? (size_t)(dot - name) : strlen(name)), number = 1;
    struct stat taken;
    do
        snprintf(path, VIEWER_PATH_SIZE, "%.*s-%d%s", length < 200 ? length : 200, name, number++,
                 suffix);
    while (lstat(path, &taken) == 0);
}

uint32_t list_step_row(list_step step, uint32_t row, uint32_t count)
{
    static const int64_t steps[] = {
        [LIST_UP] = -1,        [LIST_DOWN] = 1,           [LIST_PAGE_UP] = -10,
        [LIST_PAGE_DOWN] = 10, [LIST_FIRST] = -INT32_MAX, [LIST_LAST] = INT32_MAX};
    int64_t next = row + steps[step];
    return next < 0 ? 0 : next < count ? (uint32_t)next : count - 1;
}
