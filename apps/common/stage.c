#include "stage.h"

#include "stage_edits.h"
#include "unused.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_WARNINGS 10

static bool load_models(app_stage *stage, app_error *error)
{
    const app_file *files = stage->settings->files;
    for (size_t i = 0; i < stage->count; i++) {
        size_t first = 0;
        while (strcmp(files[first].path, files[i].path) != 0) first++;
        gp_error cause;
        stage->models[i] = first < i ? gp_model_retain(stage->models[first])
                                     : gp_model_open(files[i].path, &stage->settings->load, &cause);
        if (!stage->models[i]) return app_fail_with(error, files[i].path, &cause);
    }
    return true;
}

static bool find_chosen(const app_stage *stage, gp_kind kind, int32_t *indices, app_error *error)
{
    return app_find_chosen(stage->settings, stage->models, stage->count, kind, indices, error);
}

gp_mat4 app_stage_transform(const app_stage *stage, gp_placement placement)
{
    static const gp_mat4 stand_up = {{1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1}};
    const gp_mat4 *given = stage->poses[placement].transform;
    if (!given) given = &stage->settings->files[placement].transform;
    return stage->settings->world == APP_WORLD_Z_UP ? gp_mat4_multiply(given, &stand_up) : *given;
}

/* CESIUM_RTC's centre is in the world's axes, so it does not turn with a model that is stood up. */
static gp_status keep_center(app_stage *stage, gp_placement placement, gp_error *error)
{
    const gp_model *model = stage->models[placement];
    int32_t last = (int32_t)gp_model_count(model, GP_KIND_NODE) - 1;
    const gp_node *node = gp_model_node(model, last);
    if (stage->settings->world != APP_WORLD_Z_UP || !node || node->file_node != GP_NONE)
        return GP_OK;
    gp_vec3 center = node->trs.translation;
    gp_mat4 moved = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, center.x, center.z, -center.y, 1}};
    return gp_scene_set_transform(stage->scene, placement, last, GP_SPACE_LOCAL, &moved, error);
}

/* `chosen` has room for an index in each model. */
static bool place_models(app_stage *stage, int32_t *chosen, app_error *error)
{
    const app_settings *settings = stage->settings;
    gp_error cause;
    stage->scene = gp_scene_create(NULL, &cause);
    if (!stage->scene) return app_fail_with(error, NULL, &cause);

    if (!find_chosen(stage, GP_KIND_SCENE, chosen, error)) return false;
    for (size_t i = 0; i < stage->count; i++) {
        gp_mat4 transform = app_stage_transform(stage, (gp_placement)i);
        gp_placement_options options = {
            .has_scene = chosen[i] != GP_NONE, .scene = chosen[i], .transform = &transform};
        if (gp_scene_add(stage->scene, stage->models[i], &options, NULL, &cause) ||
            keep_center(stage, (gp_placement)i, &cause))
            return app_fail_with(error, settings->files[i].path, &cause);
    }
    if (!find_chosen(stage, GP_KIND_VARIANT, chosen, error)) return false;
    for (gp_placement i = 0; (size_t)i < stage->count; i++)
        if (chosen[i] != GP_NONE && gp_scene_set_variant(stage->scene, i, chosen[i], &cause))
            return app_fail_with(error, "--variant", &cause);

    if (!find_chosen(stage, GP_KIND_CAMERA, chosen, error)) return false;
    for (gp_placement i = 0; (size_t)i < stage->count && stage->file_camera == GP_NONE; i++) {
        stage->file_camera = chosen[i];
        if (chosen[i] != GP_NONE) stage->camera_placement = i;
    }
    return find_chosen(stage, GP_KIND_ANIMATION, stage->animations, error);
}

bool app_stage_clip(const app_stage *stage, gp_placement placement, double time, int32_t *clip,
                    app_error *error)
{
    const gp_model *model = stage->models[placement];
    uint32_t count = gp_model_count(model, GP_KIND_ANIMATION);
    const app_pose *pose = &stage->poses[placement];
    *clip = pose->absent ? GP_NONE : pose->has_clip ? pose->clip : stage->animations[placement];
    if (pose->absent || pose->has_clip || !count || (isnan(time) && !pose->has_time) ||
        app_given(stage->settings, "animation"))
        return true;
    *clip = 0;
    if (count == 1) return true;
    app_text clips = {0};
    app_list_things(&clips, model, GP_KIND_ANIMATION);
    app_fail(error, APP_USAGE, "a time needs %s, since %s has several clips: %s",
             stage->settings->files[placement].from_views ? "an \"animation\"" : "--animation",
             stage->settings->files[placement].path, clips.data);
    app_text_free(&clips);
    return false;
}

static bool same_matrix(const gp_mat4 *one, const gp_mat4 *other)
{
    for (size_t i = 0; i < APP_COUNT(one->m); i++)
        if (one->m[i] != other->m[i]) return false;
    return true;
}

/* It edits only what differs, so that what stands still keeps its trees. */
static bool set_pose(app_stage *stage, gp_placement placement, double time, app_error *error)
{
    const app_pose *pose = &stage->poses[placement];
    gp_scene *scene = stage->scene;
    int32_t clip, playing = GP_NONE;
    if (!app_stage_clip(stage, placement, time, &clip, error)) return false;
    double seconds = pose->has_time ? pose->time : stage->time, played = 0;
    gp_mat4 transform = app_stage_transform(stage, placement), placed = transform;
    gp_scene_get_animation(scene, placement, &playing, &played, NULL);
    gp_scene_get_transform(scene, placement, GP_NONE, GP_SPACE_WORLD, &placed, NULL);
    gp_error cause;
    if (((clip != playing || (clip != GP_NONE && played != seconds)) &&
         gp_scene_set_animation(scene, placement, clip, seconds, &cause)) ||
        (!same_matrix(&transform, &placed) &&
         gp_scene_set_transform(scene, placement, GP_NONE, GP_SPACE_WORLD, &transform, &cause)))
        return app_fail_with(error, stage->settings->files[placement].path, &cause);
    return app_stage_apply_absence(stage, placement, error);
}

bool app_stage_set_time(app_stage *stage, double time, app_error *error)
{
    gp_error cause;
    stage->time = isnan(time) ? 0 : time;
    for (gp_placement i = 0; (size_t)i < stage->count; i++)
        if (!set_pose(stage, i, time, error)) return false;
    if (stage->file_camera == GP_NONE) return true;

    const gp_camera_options *lens = &stage->settings->lens;
    if (gp_scene_camera(stage->scene, stage->camera_placement, stage->file_camera, lens->width,
                        lens->height, &stage->camera, &cause))
        return app_fail_with(error, "--camera", &cause);
    if (app_given(stage->settings, "near")) stage->camera.near_plane = lens->near_plane;
    if (app_given(stage->settings, "far")) stage->camera.far_plane = lens->far_plane;
    return true;
}

static void widen(gp_box *box, const gp_box *other)
{
    if (other->min.x > other->max.x) return;
    if (box->min.x > box->max.x) *box = *other;
    box->min = (gp_vec3){fmin(box->min.x, other->min.x), fmin(box->min.y, other->min.y),
                         fmin(box->min.z, other->min.z)};
    box->max = (gp_vec3){fmax(box->max.x, other->max.x), fmax(box->max.y, other->max.y),
                         fmax(box->max.z, other->max.z)};
}

/* The bounds of what --frame names, or of everything. */
static bool framed_bounds(app_stage *stage, gp_box *box, app_error *error)
{
    const char *parts = stage->settings->frame;
    gp_error cause;
    if (!parts)
        return !gp_scene_bounds(stage->scene, GP_NONE, GP_NONE, box, &cause) ||
               app_fail_with(error, NULL, &cause);

    app_targets targets = {0};
    bool fine = app_find_parts(&stage->parts, "frame", parts, &targets, error);
    *box = (gp_box){{1, 1, 1}, {0, 0, 0}};
    for (size_t i = 0; fine && i < targets.count; i++) {
        const gp_target *target = &targets.items[i];
        gp_box part;
        if (!target->has_node || target->has_instance || target->has_primitive)
            fine = app_fail(error, APP_USAGE, "--frame takes whole nodes; got '%s'", parts);
        else if (!gp_scene_has_node(stage->scene, target->placement, target->node)) continue;
        else if (gp_scene_bounds(stage->scene, target->placement, target->node, &part, &cause))
            fine = app_fail_with(error, "--frame", &cause);
        else widen(box, &part);
    }
    free(targets.items);
    if (fine && box->min.x > box->max.x)
        return app_fail(error, APP_USAGE, "--frame: nothing of '%s' is drawn", parts);
    return fine;
}

static bool aim_camera(app_stage *stage, app_error *error)
{
    const app_settings *settings = stage->settings;
    if (stage->file_camera != GP_NONE || settings->views) return true;
    bool has_eye = app_given(settings, "eye"), has_target = app_given(settings, "target");
    gp_box box = {{0, 0, 0}, {0, 0, 0}};
    if (!(has_eye && has_target) && !framed_bounds(stage, &box, error)) return false;
    stage->framed = box;
    if (has_target) stage->pivot = settings->target;
    else if (box.min.x <= box.max.x)
        stage->pivot = (gp_vec3){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2,
                                 (box.min.z + box.max.z) / 2};

    gp_error cause;
    gp_vec3 along = {-settings->from.x, -settings->from.y, -settings->from.z};
    if (!has_eye && gp_camera_frame(box, along, &settings->lens, &stage->camera, &cause))
        return app_fail_with(error, "cannot frame the model", &cause);
    gp_vec3 eye = has_eye ? settings->eye : stage->camera.eye;
    if ((has_eye || has_target) &&
        gp_camera_look_at(eye, stage->pivot, &settings->lens, &stage->camera, &cause))
        return app_fail_with(error, "--eye and --target", &cause);
    return true;
}

static bool find_highlights(app_stage *stage, app_error *error)
{
    const app_words *words = &stage->settings->highlights;
    app_items found = {0};
    bool fine = true;
    for (size_t i = 0; fine && i < words->count; i++)
        fine = app_find_items(stage->scene, &stage->parts, stage->settings, "highlight",
                              words->items[i], &found, error);
    stage->highlights = found.items;
    stage->highlight_count = found.count;
    return fine;
}

bool app_stage_open(app_stage *stage, const app_settings *settings, app_error *error)
{
    size_t count = settings->file_count;
    *stage = (app_stage){.settings = settings,
                         .models = app_zeroed(count, sizeof(gp_model *)),
                         .animations = app_zeroed(count, sizeof(int32_t)),
                         .count = count,
                         .camera_placement = GP_NONE,
                         .file_camera = GP_NONE};
    stage->poses = app_zeroed(count, sizeof(app_pose));
    stage->put_away = app_zeroed(count, sizeof(bool));
    /* Which clip a file of the views plays is for each frame to say. */
    for (size_t i = 0; i < count; i++)
        stage->poses[i] = (app_pose){.has_clip = settings->files[i].from_views, .clip = GP_NONE};
    stage->parts = (app_part_index){.models = stage->models, .count = count};
    int32_t *chosen = app_zeroed(count, sizeof *chosen);
    /* The camera comes before the filters, so that hiding a part does not move the others. */
    bool fine = load_models(stage, error) && place_models(stage, chosen, error) &&
                app_stage_set_time(stage, settings->time, error) && aim_camera(stage, error) &&
                (!settings->properties ||
                 app_attach_properties(stage->scene, settings->properties, error)) &&
                app_stage_apply_edits(stage, error) && find_highlights(stage, error);
    free(chosen);
    return fine;
}

void app_stage_close(app_stage *stage)
{
    gp_scene_destroy(stage->scene);
    for (size_t i = 0; i < stage->count; i++) gp_model_release(stage->models[i]);
    app_part_index_free(&stage->parts);
    free(stage->poses);
    free(stage->put_away);
    free(stage->applied);
    free(stage->models);
    free(stage->animations);
    app_items_free(&(app_items){stage->highlights, stage->highlight_count});
    app_items_free(&stage->divided);
    free(stage->divided_changes);
    *stage = (app_stage){0};
}

void app_stage_warnings(const app_stage *stage, app_text *text)
{
    app_warn_of_unused(stage->settings, text);
    bool lacks_set = stage->count && app_given(stage->settings, "feature-set");
    uint32_t set = (uint32_t)stage->settings->feature_set;
    for (size_t i = 0; lacks_set && i < stage->count; i++)
        lacks_set = set >= gp_model_feature_set_count(stage->models[i]);
    if (lacks_set)
        app_say(
            text,
            "glpick: warning: --feature-set %u: there is no such set; `glpick info` lists them\n",
            set);
    for (size_t i = 0; i < stage->count; i++) {
        const char *path = stage->settings->files[i].path;
        size_t first = 0;
        while (stage->models[first] != stage->models[i]) first++;
        const gp_warning *warning;
        for (int32_t n = 0; first == i && (warning = gp_model_warning(stage->models[i], n)); n++) {
            app_say(text, "glpick: warning: %s: ", path);
            if (n == MOST_WARNINGS) {
                app_say(text, "there are more, which `glpick info --json` lists\n");
                break;
            }
            app_say(text, "%s%s%s\n", warning->where, *warning->where ? ": " : "",
                    warning->message);
        }
    }
}
