#include "model/tracks.h"

static float *copy_floats(gpi_model_builder *builder, const gp_accessor *accessor)
{
    float *values = gpi_builder_alloc(builder, accessor->count, accessor->width * sizeof *values);
    if (values) gp_accessor_read_floats(accessor, 0, accessor->count, values, NULL);
    return values;
}

static const float *packed_floats(gpi_model_builder *builder, const gp_accessor *accessor)
{
    bool packed = accessor->component == GP_COMPONENT_FLOAT &&
                  accessor->stride == accessor->width * sizeof(float) &&
                  (uintptr_t)accessor->data % sizeof(float) == 0;
    return packed ? accessor->data : copy_floats(builder, accessor);
}

static bool all_finite(const float *values, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++) finite &= isfinite(values[i]) != 0;
    return finite;
}

/* A value that is not finite takes the one `period` before it, or at the start the first after. */
static void repair_values(float *values, size_t count, size_t period)
{
    for (size_t lane = 0; lane < period; lane++) {
        size_t first = lane;
        while (first < count && !isfinite(values[first])) first += period;
        float held = first < count ? values[first] : 0;
        for (size_t i = lane; i < count; i += period)
            held = values[i] = isfinite(values[i]) ? values[i] : held;
    }
}

static const float *make_times(gpi_model_builder *builder, const gp_accessor *input)
{
    const float *times = packed_floats(builder, input);
    if (!times) return NULL;
    bool sound = all_finite(times, input->count);
    for (uint32_t i = 1; i < input->count; i++) sound &= times[i] >= times[i - 1];
    if (sound) return times;
    gpi_warn(builder, "",
             "a key's time is not finite or goes back, and is taken as the one before");
    float *repaired = copy_floats(builder, input);
    if (!repaired) return NULL;
    repair_values(repaired, input->count, 1);
    for (uint32_t i = 1; i < input->count; i++)
        if (repaired[i] < repaired[i - 1]) repaired[i] = repaired[i - 1];
    return repaired;
}

/* `period` is the number of floats in a key. A complement has one value a key, between the
 * tangents if there are any. */
static const float *make_values(gpi_model_builder *builder, const gp_accessor *output,
                                size_t period, bool complement)
{
    size_t count = (size_t)output->count * output->width;
    const float *values = packed_floats(builder, output);
    if (!values || !gpi_builder_charge_work(builder, count * sizeof *values)) return NULL;
    bool finite = all_finite(values, count);
    if (finite && !complement) return values;
    float *changed = copy_floats(builder, output);
    if (!changed) return NULL;
    if (!finite)
        gpi_warn(builder, "", "a key's value is not finite, and is taken from its neighbour");
    repair_values(changed, count, period);
    for (size_t i = 0; complement && i < count; i++)
        changed[i] = (i % period == period / 2 ? 1.0F : 0.0F) - changed[i];
    return changed;
}

/* Keys of `period` floats, or with a period of 0 their times. */
static const float *recall_keys(gpi_model_builder *builder, const gp_accessor *accessor,
                                size_t period, bool complement)
{
    gpi_memo *memo = gpi_builder_memo(builder, GPI_JOB_KEYS, accessor, period, complement);
    if (!memo) return NULL;
    if (!memo->done)
        memo->data = period ? make_values(builder, accessor, period, complement)
                            : make_times(builder, accessor);
    memo->done = true;
    return memo->data;
}

static bool make_track(gpi_model_builder *builder, const gp_channel *channel, gpi_track *track)
{
    if (channel->input == GP_NONE) return true;
    const gp_accessor *input = &builder->model->accessors[channel->input];
    const gp_accessor *output = &builder->model->accessors[channel->output];
    bool complement = track->field & GPI_FIELD_COMPLEMENT;
    track->field &= ~GPI_FIELD_COMPLEMENT;
    if (input->width != 1)
        return GPI_MALFORMED(builder, "/sampler", "the times, in accessor %d, must be scalars",
                             channel->input);
    if (!input->count) return true;
    track->times = recall_keys(builder, input, 0, false);
    if (channel->path == GP_PATH_UNKNOWN || !track->width) return track->times;
    size_t period =
        (size_t)track->width * (channel->interpolation == GP_INTERPOLATION_CUBICSPLINE ? 3 : 1);
    uint64_t needed = (uint64_t)input->count * period;
    uint64_t given = (uint64_t)output->count * output->width;
    if (given < period ||
        (channel->path == GP_PATH_WEIGHTS ? given != needed : output->width != track->width))
        return GPI_MALFORMED(builder, "", "the values do not have the shape of what they drive");
    if (given < needed)
        gpi_warn(builder, "/sampler",
                 "accessor %d has too few values for %u keys; the rest are left out",
                 channel->output, input->count);
    track->values = recall_keys(builder, output, period, complement);
    track->key_count = given < needed ? (uint32_t)(given / period) : input->count;
    return gpi_builder_ok(builder);
}

bool gpi_make_tracks(gpi_model_builder *builder)
{
    const gp_model *model = builder->model;
    for (uint32_t a = 0; a < model->counts[GP_KIND_ANIMATION]; a++) {
        gp_animation *animation = &model->animations[a];
        double start = INFINITY, end = -INFINITY;
        for (uint32_t c = 0; c < animation->channel_count; c++) {
            const gp_channel *channel = &animation->channels[c];
            gpi_track *track = &model->tracks[a][c];
            builder->place = (gpi_place){NULL, "animations", "channels", a, c};
            if (!make_track(builder, channel, track) &&
                !gpi_drop(builder, "the channel is not played"))
                return false;
            if (!track->times) continue;
            start = gpi_min(start, track->times[0]);
            end = gpi_max(end, track->times[model->accessors[channel->input].count - 1]);
        }
        animation->start = start <= end ? start : 0;
        animation->end = start <= end ? end : 0;
    }
    return true;
}
