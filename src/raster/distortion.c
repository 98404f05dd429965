#include "raster/distortion.h"

#include "base/error.h"

#include <math.h>

enum { MOST_STEPS = 40 };

#define WIDEST_FISHEYE_ANGLE (85 * M_PI / 180)
#define SETTLED 1e-13 /* in focal lengths */

gp_status gpi_distortion_check(const gp_camera *camera, const gp_distortion *distortion,
                               gp_error *error)
{
    const gp_distortion *d = distortion;
    if (!d || !isfinite(d->k1 + d->k2 + d->k3 + d->k4 + d->k5 + d->k6 + d->p1 + d->p2))
        return GPI_FAIL_ARGUMENT(error, "a distortion needs finite coefficients");
    if (camera && camera->orthographic)
        return GPI_FAIL_ARGUMENT(error, "an orthographic camera cannot have a distortion");
    return GP_OK;
}

static gp_vec2 normalized(const gp_camera *camera, gp_vec2 pixel)
{
    return (gp_vec2){(pixel.x - camera->cx) / camera->fx, (pixel.y - camera->cy) / camera->fy};
}

static gp_vec2 in_pixels(const gp_camera *camera, gp_vec2 point)
{
    return (gp_vec2){camera->cx + camera->fx * point.x, camera->cy + camera->fy * point.y};
}

/* A distorted point with its Jacobian, which is symmetric. */
typedef struct bent_point {
    gp_vec2 point;
    double xx, xy, yy;
} bent_point;

static bent_point bend(const gp_distortion *d, gp_vec2 ideal)
{
    double x = ideal.x, y = ideal.y, s = x * x + y * y;
    double above = 1 + s * (d->k1 + s * (d->k2 + s * d->k3));
    double below = 1 + s * (d->k4 + s * (d->k5 + s * d->k6)), radial = above / below;
    double slope = 2 *
                   (d->k1 + s * (2 * d->k2 + s * 3 * d->k3) -
                    radial * (d->k4 + s * (2 * d->k5 + s * 3 * d->k6))) /
                   below;
    return (bent_point){{x * radial + 2 * d->p1 * x * y + d->p2 * (s + 2 * x * x),
                         y * radial + 2 * d->p2 * x * y + d->p1 * (s + 2 * y * y)},
                        radial + slope * x * x + 2 * d->p1 * y + 6 * d->p2 * x,
                        slope * x * y + 2 * d->p1 * x + 2 * d->p2 * y,
                        radial + slope * y * y + 6 * d->p1 * y + 2 * d->p2 * x};
}

/* Whether the lens still spreads rays out here, as it does at the centre. */
static bool is_unfolded(const bent_point *at)
{
    return at->xx > 0 && at->xx * at->yy > at->xy * at->xy;
}

/* Newton's method from the centre, with steps that are shortened to stay inside the fold. */
static bool unbend(const gp_distortion *d, gp_vec2 seen, gp_vec2 *ideal)
{
    gp_vec2 guess = {0, 0};
    bent_point at = bend(d, guess);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        double dx = seen.x - at.point.x, dy = seen.y - at.point.y, miss = dx * dx + dy * dy;
        *ideal = guess;
        if (miss < SETTLED * SETTLED) return true;
        double scale = 1 / (at.xx * at.yy - at.xy * at.xy);
        gp_vec2 step = {at.yy * dx - at.xy * dy, at.xx * dy - at.xy * dx};
        for (;;) {
            guess = (gp_vec2){ideal->x + scale * step.x, ideal->y + scale * step.y};
            at = bend(d, guess);
            dx = seen.x - at.point.x;
            dy = seen.y - at.point.y;
            if (is_unfolded(&at) && dx * dx + dy * dy < miss) break;
            if (++steps >= MOST_STEPS) return false;
            scale /= 2;
        }
    }
    return false;
}

static double fisheye_radius(const gp_distortion *d, double angle)
{
    double s = angle * angle;
    return angle * (1 + s * (d->k1 + s * (d->k2 + s * (d->k3 + s * d->k4))));
}

static bool fisheye_angle(const gp_distortion *d, double radius, double *angle)
{
    *angle = fmin(radius, 1);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        double s = *angle * *angle, miss = radius - fisheye_radius(d, *angle);
        double slope = 1 + s * (3 * d->k1 + s * (5 * d->k2 + s * (7 * d->k3 + s * 9 * d->k4)));
        if (slope > 0 && fabs(miss) < SETTLED) return true;
        double next = slope > 0 ? fmax(*angle + miss / slope, *angle / 2) : *angle / 2;
        *angle = fmin(next, WIDEST_FISHEYE_ANGLE);
    }
    return false;
}

gp_vec2 gp_distort(const gp_camera *camera, const gp_distortion *distortion, gp_vec2 pixel)
{
    gp_vec2 point = normalized(camera, pixel);
    if (!distortion->fisheye) return in_pixels(camera, bend(distortion, point).point);
    double length = hypot(point.x, point.y);
    double scale = length > 0 ? fisheye_radius(distortion, atan(length)) / length : 1;
    return in_pixels(camera, (gp_vec2){point.x * scale, point.y * scale});
}

bool gp_undistort(const gp_camera *camera, const gp_distortion *distortion, gp_vec2 pixel,
                  gp_vec2 *ideal)
{
    gp_vec2 point = normalized(camera, pixel);
    if (distortion->fisheye) {
        double radius = hypot(point.x, point.y), angle;
        if (!fisheye_angle(distortion, radius, &angle)) return false;
        double scale = radius > 0 ? tan(angle) / radius : 1;
        point = (gp_vec2){point.x * scale, point.y * scale};
    } else if (!unbend(distortion, point, &point)) {
        return false;
    }
    *ideal = in_pixels(camera, point);
    return true;
}
