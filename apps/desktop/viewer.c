#include "viewer.h"

#include <string.h>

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

app_numbered viewer_output_name(const viewer *app, const char *suffix)
{
    enum { LONGEST_STEM = 200 };
    const char *name = basename(app->open->settings.files[0].path), *dot = strrchr(name, '.');
    size_t size = dot ? (size_t)(dot - name) : strlen(name);
    while (size > LONGEST_STEM || (size && (name[size] & 0xC0) == 0x80)) size--;
    return (app_numbered){name, suffix, .stem_size = (int)size};
}

uint32_t list_step_row(list_step step, uint32_t row, uint32_t count)
{
    static const int64_t steps[] = {
        [LIST_UP] = -1,        [LIST_DOWN] = 1,           [LIST_PAGE_UP] = -10,
        [LIST_PAGE_DOWN] = 10, [LIST_FIRST] = -INT32_MAX, [LIST_LAST] = INT32_MAX};
    int64_t next = row + steps[step];
    return next < 0 ? 0 : next < count ? (uint32_t)next : count - 1;
}
