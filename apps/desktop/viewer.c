#include "viewer.h"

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
