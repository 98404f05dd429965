/* Draws the pinhole camera's view finer than the picture, and reads it where each pixel's ray goes.
 * A part of the picture that the lens squeezes unevenly is split, and each piece drawn at its own
 * scale, so a fisheye needs no huge drawing. */
#include "lens_picture.h"

#include "gpu.h"

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_PIECE = 16, LARGEST_SIDE = 4096, MOST_COST = 10 };

/* Drawn pixels for each of the picture's, along a side, where the lens magnifies most. */
#define FINENESS 1.5

typedef struct warp {
    invocation *run;
    size_t width;
    gp_vec2 *ideal; /* for each pixel; NaN where no ray arrives */
    uint8_t *rgba;
} warp;

typedef struct piece {
    size_t left, top, right, bottom;
} piece;

/* The pinhole camera that covers a piece. False if no ray arrives there. */
static bool cover(const warp *self, piece part, gp_camera *camera)
{
    gp_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    double step = INFINITY; /* the least between two neighbours, squared */
    for (size_t y = part.top; y < part.bottom; y++) {
        for (size_t x = part.left; x < part.right; x++) {
            const gp_vec2 *at = &self->ideal[y * self->width + x];
            if (isnan(at->x)) continue;
            low = (gp_vec2){fmin(low.x, at->x), fmin(low.y, at->y)};
            high = (gp_vec2){fmax(high.x, at->x), fmax(high.y, at->y)};
            for (int above = 0; above < 2; above++) {
                if (above ? !y : !x) continue;
                const gp_vec2 *near = at - (above ? self->width : 1);
                double dx = at->x - near->x, dy = at->y - near->y;
                if (dx * dx + dy * dy < step) step = dx * dx + dy * dy;
            }
        }
    }
    if (low.x > high.x) return false;
    double scale = FINENESS / (isfinite(step) ? sqrt(step) : 1);
    *camera = self->run->stage.camera;
    camera->width = ceil((high.x - low.x) * scale) + 2;
    camera->height = ceil((high.y - low.y) * scale) + 2;
    camera->fx *= scale;
    camera->fy *= scale;
    camera->cx = (camera->cx - low.x) * scale + 1;
    camera->cy = (camera->cy - low.y) * scale + 1;
    return true;
}

/* Bilinear, with colours weighed by their alpha; or the nearest pixel. */
static void sample(const uint8_t *drawn, const gp_camera *camera, gp_vec2 at, bool nearest,
                   uint8_t *rgba)
{
    double x = fmin(fmax(at.x - 0.5, 0), camera->width - 1.001),
           y = fmin(fmax(at.y - 0.5, 0), camera->height - 1.001);
    double across = x - floor(x), down = y - floor(y), sum[4] = {0};
    if (nearest) across = round(across), down = round(down);
    size_t width = (size_t)camera->width;
    for (size_t corner = 0; corner < 4; corner++) {
        const uint8_t *texel =
            drawn + 4 * (((size_t)y + corner / 2) * width + (size_t)x + corner % 2);
        double weight =
            (corner % 2 ? across : 1 - across) * (corner / 2 ? down : 1 - down) * texel[3];
        for (int i = 0; i < 3; i++) sum[i] += weight * texel[i];
        sum[3] += weight;
    }
    for (int i = 0; i < 3; i++) rgba[i] = sum[3] > 0 ? (uint8_t)lround(sum[i] / sum[3]) : 0;
    rgba[3] = (uint8_t)lround(sum[3]);
}

static void shrink_to_fit(gp_camera *camera)
{
    double across = fmin(LARGEST_SIDE / camera->width, 1),
           down = fmin(LARGEST_SIDE / camera->height, 1);
    camera->fx *= across;
    camera->cx *= across;
    camera->fy *= down;
    camera->cy *= down;
    camera->width = fmin(camera->width, LARGEST_SIDE);
    camera->height = fmin(camera->height, LARGEST_SIDE);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the piece. */
static void draw_piece(const warp *self, piece part)
{
    gp_camera camera;
    if (!cover(self, part, &camera)) return;
    size_t width = part.right - part.left, height = part.bottom - part.top;
    bool costly = camera.width * camera.height > MOST_COST * (double)(width * height) ||
                  fmax(camera.width, camera.height) > LARGEST_SIDE;
    if (costly && (width > SMALLEST_PIECE || height > SMALLEST_PIECE)) {
        piece first = part, second = part;
        if (width > height) first.right = second.left = part.left + width / 2;
        else first.bottom = second.top = part.top + height / 2;
        draw_piece(self, first);
        draw_piece(self, second);
        return;
    }
    shrink_to_fit(&camera);
    const gp_camera *whole = &self->run->stage.camera;
    uint8_t *drawn = gpu_draw_finer(self->run, &camera, FINENESS);
    for (size_t y = part.top; y < part.bottom; y++) {
        for (size_t at = y * self->width + part.left; at < y * self->width + part.right; at++) {
            gp_vec2 ideal = self->ideal[at];
            if (isnan(ideal.x)) continue;
            gp_vec2 spot = {camera.cx + (ideal.x - whole->cx) / whole->fx * camera.fx,
                            camera.cy + (ideal.y - whole->cy) / whole->fy * camera.fy};
            sample(drawn, &camera, spot, self->run->settings.draw.samples == 1,
                   self->rgba + 4 * at);
        }
    }
    free(drawn);
}

gp_vec2 *undistort_every_pixel(invocation *run)
{
    const gp_camera *camera = &run->stage.camera;
    gp_vec2 *ideal =
                app_resize(NULL, checked_pixels(run, camera->width, camera->height), sizeof *ideal),
            *at = ideal;
    for (size_t y = 0; y < (size_t)camera->height; y++)
        for (size_t x = 0; x < (size_t)camera->width; x++, at++)
            if (!gp_undistort(camera, run->distortion, (gp_vec2){(double)x + 0.5, (double)y + 0.5},
                              at))
                *at = (gp_vec2){NAN, NAN};
    return ideal;
}

uint8_t *draw_through_lens(invocation *run)
{
    if (!run->distortion) return gpu_draw(run, &(marks){0});
    size_t width = (size_t)run->stage.camera.width, height = (size_t)run->stage.camera.height;
    warp self = {run, width, undistort_every_pixel(run), app_zeroed(width * height, 4)};
    uint8_t alpha = (uint8_t)lround(255 * run->settings.draw.background[3]);
    for (size_t i = 0; i < width * height; i++) self.rgba[4 * i + 3] = alpha;
    draw_piece(&self, (piece){0, 0, width, height});
    free(self.ideal);
    return self.rgba;
}
