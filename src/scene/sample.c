#include "scene/sample.h"

/* The last key that is not after `time`, else the first. */
static uint32_t find_key(const gpi_track *track, double time)
{
    uint32_t key = 0;
    for (uint32_t count = track->key_count; count > 1; count -= count / 2)
        if (track->times[key + count / 2] <= time) key += count / 2;
    return key;
}

static gp_quat unit_quat(const float *values)
{
    return gpi_quat_normalize((gp_quat){values[0], values[1], values[2], values[3]});
}

/* sin(share * angle) / sin(angle), by its series in `gap`, which is cos(angle) - 1.
 * Within CLOSE_KEYS the terms that are left out are below a double's precision. */
static const double CLOSE_KEYS = 0.01;

static double close_weight(double share, double gap)
{
    double sum = 1;
#pragma GCC unroll 6
    for (int i = 6; i > 0; i--)
        sum = 1 + (share * share - i * i) * (gap * (1.0 / (i * (2 * i + 1)))) * sum;
    return share * sum;
}

static void slerp(const float *keys, double t, double *values)
{
    gp_quat a = unit_quat(keys), b = unit_quat(keys + 4);
    double cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    double from = 1 - t, to = t;
    if (fabs(cosine) > 1 - CLOSE_KEYS) {
        from = close_weight(from, fabs(cosine) - 1);
        to = close_weight(to, fabs(cosine) - 1);
    } else {
        /* The common factor 1 / sin(angle) is left to the normalisation that follows. */
        double angle = acos(fabs(cosine));
        from = sin(from * angle);
        to = sin(to * angle);
    }
    if (cosine < 0) to = -to;
    values[0] = from * a.x + to * b.x;
    values[1] = from * a.y + to * b.y;
    values[2] = from * a.z + to * b.z;
    values[3] = from * a.w + to * b.w;
}

/* `keys` holds a value, its out-tangent, the next key's in-tangent and its value. */
static void hermite(const float *keys, size_t width, double t, double span, double *values)
{
    double to = t * t * (3 - 2 * t), leave = span * t * (1 - t) * (1 - t);
    double arrive = span * t * t * (t - 1);
    for (size_t i = 0; i < width; i++)
        values[i] = keys[i] + to * ((double)keys[3 * width + i] - keys[i]) +
                    leave * keys[width + i] + arrive * keys[2 * width + i];
}

void gpi_channel_sample(const gpi_channel *channel, double time, double *values)
{
    const gpi_track *track = &channel->track;
    bool cubic = channel->interpolation == GP_INTERPOLATION_CUBICSPLINE;
    size_t width = track->width, key = find_key(track, time);
    const float *keys = track->values + (cubic ? 3 * key + 1 : key) * width;
    double start = track->times[key];
    if (time <= start || key + 1 == track->key_count ||
        channel->interpolation == GP_INTERPOLATION_STEP) {
        for (size_t i = 0; i < width; i++) values[i] = keys[i];
        return;
    }
    double span = track->times[key + 1] - start, t = (time - start) / span;
    if (cubic) hermite(keys, width, t, span, values);
    else if (channel->path == GP_PATH_ROTATION) slerp(keys, t, values);
    else
        for (size_t i = 0; i < width; i++)
            values[i] = keys[i] + t * ((double)keys[width + i] - keys[i]);
}

gp_box gpi_channel_range(const gpi_channel *channel)
{
    const gpi_track *track = &channel->track;
    gpi_stream values = {(const uint8_t *)track->values, 3 * sizeof(float)};
    bool cubic = channel->interpolation == GP_INTERPOLATION_CUBICSPLINE;
    gp_box range = gpi_box_empty();
    for (uint32_t key = 0; key < track->key_count; key++) {
        uint32_t at = cubic ? 3 * key + 1 : key;
        gp_vec3 value = gpi_stream_vec3(values, at);
        range = gpi_box_with(range, value);
        if (!cubic || key + 1 == track->key_count) continue;
        /* A cubic stays within the hull of its Bezier control points. */
        double third = ((double)track->times[key + 1] - track->times[key]) / 3;
        range = gpi_box_with(range, gpi_add_scaled(value, gpi_stream_vec3(values, at + 1), third));
        range = gpi_box_with(range, gpi_add_scaled(gpi_stream_vec3(values, at + 3),
                                                   gpi_stream_vec3(values, at + 2), -third));
    }
    return range;
}
