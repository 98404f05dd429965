#include "scene/animation.h"

#include "base/error.h"
#include "base/linked.h"

/* Targets are numbered in one run: materials, lights, cameras, nodes. */
typedef struct gpi_clips {
    gpi_channel *channels; /* by target, then by clip */
    uint32_t *first;       /* by target, and one more for the end */
    uint32_t *slots;       /* by material and light: its place in a placement's `animated` */
    uint8_t *plays;        /* by clip */
    uint32_t slot_count;
} gpi_clips;

typedef struct gpi_animated {
    uint64_t stamp;
    union {
        gp_material material;
        gp_light light;
    } value;
} gpi_animated;

static uint32_t first_target(const gp_model *model, gp_kind kind)
{
    uint32_t first = 0;
    if (kind == GP_KIND_MATERIAL) return first;
    first += model->counts[GP_KIND_MATERIAL];
    if (kind == GP_KIND_LIGHT) return first;
    first += model->counts[GP_KIND_LIGHT];
    return kind == GP_KIND_CAMERA ? first : first + model->counts[GP_KIND_CAMERA];
}

static const struct {
    uint8_t kind, play;
} paths[] = {
    [GP_PATH_TRANSLATION] = {GP_KIND_NODE, GPI_PLAYS_POSE},
    [GP_PATH_ROTATION] = {GP_KIND_NODE, GPI_PLAYS_POSE},
    [GP_PATH_SCALE] = {GP_KIND_NODE, GPI_PLAYS_POSE},
    [GP_PATH_WEIGHTS] = {GP_KIND_NODE, GPI_PLAYS_POSE},
    [GP_PATH_VISIBLE] = {GP_KIND_NODE, GPI_PLAYS_FLAGS},
    [GP_PATH_SELECTABLE] = {GP_KIND_NODE, GPI_PLAYS_FLAGS},
    [GP_PATH_HOVERABLE] = {GP_KIND_NODE, GPI_PLAYS_FLAGS},
    [GP_PATH_MATERIAL] = {GP_KIND_MATERIAL, GPI_PLAYS_MATERIALS},
    [GP_PATH_CAMERA] = {GP_KIND_CAMERA, GPI_PLAYS_CAMERAS},
    [GP_PATH_LIGHT] = {GP_KIND_LIGHT, GPI_PLAYS_LIGHTS},
};

/* A pass of a counting sort. It goes backward, so that a target's channels end up in order. */
static void sort_channels(const gp_model *model, gpi_clips *clips, bool counted)
{
    for (uint32_t clip = model->counts[GP_KIND_ANIMATION]; clip-- > 0;) {
        for (uint32_t i = model->animations[clip].channel_count; i-- > 0;) {
            const gp_channel *channel = &model->animations[clip].channels[i];
            const gpi_track *track = &model->tracks[clip][i];
            if (track->key_count == 0 || channel->path == GP_PATH_UNKNOWN) continue;
            uint32_t target =
                first_target(model, paths[channel->path].kind) + (uint32_t)channel->target;
            clips->plays[clip] |= paths[channel->path].play;
            if (!counted) clips->first[target]++;
            else
                clips->channels[--clips->first[target]] = (gpi_channel){
                    *track, (int32_t)clip, (uint8_t)channel->path, (uint8_t)channel->interpolation};
        }
    }
}

static gpi_clips *bind_clips(gpi_memory *memory, const gp_model *model)
{
    size_t clip_count = model->counts[GP_KIND_ANIMATION], channel_count = 0;
    for (size_t i = 0; i < clip_count; i++) channel_count += model->animations[i].channel_count;
    size_t targets = (size_t)first_target(model, GP_KIND_NODE) + model->counts[GP_KIND_NODE];
    size_t looks = first_target(model, GP_KIND_CAMERA);
    /* This cannot overflow: the model holds more than this for the same things. */
    size_t size = sizeof(gpi_clips) + channel_count * sizeof(gpi_channel) +
                  (targets + 1 + looks) * sizeof(uint32_t) + clip_count;
    gpi_clips *clips = gpi_alloc_zeroed(memory, size, 1);
    if (!clips) return NULL;
    clips->channels = (gpi_channel *)(clips + 1);
    clips->first = (uint32_t *)(clips->channels + channel_count);
    clips->slots = clips->first + targets + 1;
    clips->plays = (uint8_t *)(clips->slots + looks);

    sort_channels(model, clips, false);
    for (size_t i = 0; i < looks; i++)
        if (clips->first[i]) clips->slots[i] = clips->slot_count++;
    for (size_t i = 0; i < targets; i++) clips->first[i + 1] += clips->first[i];
    sort_channels(model, clips, true);
    return clips;
}

gpi_channels gpi_clip_channels(const gpi_placement *placement, gp_kind kind, int32_t index)
{
    if (!gpi_clips_are_linked || !placement->plays) return (gpi_channels){0};
    const gpi_clips *clips = placement->shared->clips;
    const uint32_t *range = clips->first + first_target(placement->model, kind) + index;
    const gpi_channel *first = clips->channels + range[0], *end = clips->channels + range[1];
    for (const gpi_channel *high = end; first < high && first->animation < placement->animation;) {
        const gpi_channel *middle = first + (high - first) / 2;
        if (middle->animation < placement->animation) first = middle + 1;
        else high = middle;
    }
    const gpi_channel *last = first;
    while (last < end && last->animation == placement->animation) last++;
    return (gpi_channels){first, last};
}

void gpi_channels_play(gpi_channels channels, double time, void *target)
{
    for (const gpi_channel *channel = channels.first; channel != channels.end; channel++)
        gpi_channel_sample(channel, time, (double *)target + channel->track.field / sizeof(double));
}

const void *gpi_clip_animate(gpi_placement *placement, gp_kind kind, int32_t index,
                             const void *rest, size_t size)
{
    gpi_channels channels = gpi_clip_channels(placement, kind, index);
    if (channels.first == channels.end) return rest;
    uint32_t target = first_target(placement->model, kind) + (uint32_t)index;
    gpi_animated *animated = &placement->animated[placement->shared->clips->slots[target]];
    if (animated->stamp != placement->look_revision) {
        memcpy(&animated->value, rest, size);
        gpi_channels_play(channels, placement->time, &animated->value);
        /* An index of refraction of 0 is a mode of KHR_materials_ior, which no clip changes. */
        if (kind == GP_KIND_MATERIAL && ((const gp_material *)rest)->ior == 0)
            ((gp_material *)&animated->value)->ior = 0;
        animated->stamp = placement->look_revision;
    }
    return &animated->value;
}

/* Makes what a clip needs, and says what it drives. */
static gp_status prepare_clip(gp_scene *scene, gpi_placement *placement, int32_t animation,
                              uint8_t *plays, gp_error *error)
{
    const gp_model *model = placement->model;
    GPI_TRY(gpi_require_index(animation, model->counts[GP_KIND_ANIMATION], "animation", error));
    gpi_model_state *shared = placement->shared;
    if (!shared->clips) shared->clips = bind_clips(&scene->memory, model);
    if (!shared->clips) return gpi_fail_memory(error);
    *plays = shared->clips->plays[animation];
    if (!(*plays & (GPI_PLAYS_MATERIALS | GPI_PLAYS_LIGHTS)) || placement->animated) return GP_OK;
    placement->animated = GPI_NEW_ZEROED(&scene->memory, gpi_animated, shared->clips->slot_count);
    return placement->animated ? GP_OK : gpi_fail_memory(error);
}

/* Whether both times lie past the same end of the clip, where nothing changes. */
static bool both_outside(const gp_animation *clip, double a, double b)
{
    return gpi_max(a, b) < clip->start || gpi_min(a, b) >= clip->end;
}

gp_status gp_scene_set_animation(gp_scene *scene, gp_placement placement, int32_t animation,
                                 double time, gp_error *error)
{
    gpi_placement *posed = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &posed, error));
    if (!isfinite(time)) return GPI_FAIL_ARGUMENT(error, "the time must be finite");
    uint8_t plays = 0;
    if (animation != GP_NONE) GPI_TRY(prepare_clip(scene, posed, animation, &plays, error));
    bool same_clip = animation == posed->animation;
    if (same_clip && time == posed->time) return GP_OK;

    uint64_t revision = gpi_scene_revise(scene);
    uint8_t changes = plays | posed->plays;
    if (same_clip && plays && both_outside(&posed->model->animations[animation], time, posed->time))
        changes = 0;
    if (!same_clip) posed->moved_revision = posed->world_epochs[0] = revision;
    if (!same_clip || changes & GPI_PLAYS_POSE) {
        posed->pose_revision = posed->world_epochs[1] = revision;
        gpi_log_placement(scene, posed, same_clip ? GPI_CHANGE_TIME : GPI_CHANGE_MOVED);
    }
    if (changes & (GPI_PLAYS_FLAGS | GPI_PLAYS_MATERIALS | GPI_PLAYS_LIGHTS))
        gpi_placement_restyle(scene, posed);
    posed->animation = animation;
    posed->time = time;
    posed->plays = plays;
    return GP_OK;
}

gp_status gp_scene_get_animation(const gp_scene *scene, gp_placement placement, int32_t *animation,
                                 double *time, gp_error *error)
{
    gpi_placement *posed = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &posed, error));
    if (animation) *animation = posed->animation;
    if (time) *time = posed->time;
    return GP_OK;
}
