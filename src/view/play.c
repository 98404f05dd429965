#include "view/play.h"

#include "scene/scene.h"

static double speed_of(const gp_view *view)
{
    const gp_view_settings *settings = &view->state.settings;
    return settings->has_speed || settings->speed != 0 ? settings->speed : 1;
}

/* Gets ready to play: chooses clips if there are none, and rewinds those that have ended. */
void gpi_view_cue(gp_view *view)
{
    gp_scene *scene = view->scene;
    bool any = false, forward = speed_of(view) >= 0;
    for (uint32_t i = 0; i < scene->slot_count; i++)
        any |= scene->placements[i] && scene->placements[i]->animation != GP_NONE;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        const gpi_placement *placed = scene->placements[i];
        if (!placed) continue;
        int32_t index = any ? placed->animation : 0;
        const gp_animation *clip = gp_model_animation(placed->model, index);
        if (!clip) continue;
        bool ended = forward ? placed->time >= clip->end : placed->time <= 0;
        if (!any || ended)
            gp_scene_set_animation(scene, placed->id, index, forward ? 0 : clip->end, &view->error);
    }
}

bool gpi_view_play(gp_view *view, double now)
{
    gp_view_settings *settings = &view->state.settings;
    gp_scene *scene = view->scene;
    /* The time that the host slept through before playing began does not count. */
    double elapsed = view->was_playing && isfinite(now - view->now) ? now - view->now : 0;
    double step = gpi_max(elapsed, 0) * speed_of(view);
    bool going = false, ended = false;
    for (uint32_t i = 0; settings->playing && i < scene->slot_count; i++) {
        const gpi_placement *placed = scene->placements[i];
        const gp_animation *clip =
            placed ? gp_model_animation(placed->model, placed->animation) : NULL;
        if (!clip || !(clip->end > 0) || speed_of(view) == 0) continue;
        /* A clip runs from time 0, whenever its first key is. */
        double length = clip->end;
        double time = gpi_clamp(placed->time, 0, length) + step;
        bool over = settings->play_once && (speed_of(view) > 0 ? time >= length : time <= 0);
        if (!settings->play_once) time -= floor(time / length) * length;
        time = gpi_clamp(time, 0, length);
        if (step != 0)
            gp_scene_set_animation(scene, placed->id, placed->animation, time, &view->error);
        ended |= over;
        going |= !over;
    }
    if (ended && !going) {
        settings->playing = false;
        gpi_view_raise(view, GP_EVENT_SETTINGS);
    }
    view->now = now;
    view->was_playing = going;
    return going;
}
