#include "accel/screen.h"

/* Whether a box lies wholly to one side of a plane. */
GPI_INLINE bool passes_by(const gp_plane *plane, double noise, const gpi_affine *to_world,
                          const gp_box *box)
{
    typedef int64_t bits __attribute__((vector_size(32)));
    d4 x, y, z;
    memcpy(&x, &to_world->rows[0], sizeof x);
    memcpy(&y, &to_world->rows[1], sizeof y);
    memcpy(&z, &to_world->rows[2], sizeof z);
    d4 min = {box->min.x, box->min.y, box->min.z, 1}, max = {box->max.x, box->max.y, box->max.z, 1};
    d4 slope = x * plane->normal.x + y * plane->normal.y + z * plane->normal.z;
    d4 terms = (d4)((bits)x & INT64_MAX) + (d4)((bits)y & INT64_MAX) + (d4)((bits)z & INT64_MAX);
    /* All three are doubled. */
    d4 center = min + max, half = max - min, reach = (d4)((bits)center & INT64_MAX) + half;
    d4 middle = slope * center,
       extent = (d4)((bits)slope & INT64_MAX) * half + terms * reach * GPI_DOUBLE_SLACK;
    d4 pairs = __builtin_shufflevector(middle, extent, 0, 4, 2, 6) +
               __builtin_shufflevector(middle, extent, 1, 5, 3, 7);
    return fabs(pairs[0] + pairs[2] + 2 * plane->offset) > pairs[1] + pairs[3] + noise;
}

GPI_INLINE bool is_missed(const gpi_screen *screen, const gpi_affine *to_world, const gp_box *box)
{
    return passes_by(&screen->planes[0], screen->noise, to_world, box) ||
           passes_by(&screen->planes[1], screen->noise, to_world, box);
}

/* The usual instances, column-major floats, are read where they lie. Each one's box is taken to
 * the placement's space, where both planes meet it at once. */
static uint32_t screen_float_instances(const gpi_screen *screen, const gpi_affine *to_world,
                                       const gp_box *box, const gpi_reader *matrices,
                                       uint32_t first, uint32_t end)
{
    f4 normals[2], offsets = {0};
    double size = 0;
    for (int i = 0; i < 3; i++) size = gpi_max(size, gpi_largest(to_world->rows[i].normal));
    if (!(size > 1e-30 && size < 1e30)) return first;
    for (int i = 0; i < 2; i++) {
        gp_plane plane = gpi_plane_through(screen->planes[i], to_world);
        double noise =
            screen->noise + 6 * GPI_DOUBLE_SLACK * gpi_largest(gpi_affine_origin(to_world));
        normals[i] = gpi_f4_from(gpi_scale(plane.normal, 1 / size));
        offsets[i] = (float)(plane.offset / size);
        offsets[i + 2] = (float)((GPI_FLOAT_SLACK * fabs(plane.offset) + noise) / size + 1e-30);
    }
    gp_vec3 middle = gpi_box_center(*box);
    f4 center = gpi_f4_from(middle);
    f4 half = gpi_f4_from(gpi_add_scaled(gpi_box_half(*box), gpi_box_reach(box), GPI_FLOAT_SLACK));
    /* Rounding is covered by widening the normals and each box, by a share of their sizes. */
    const f4 sizes[2] = {f4_abs(normals[0]) + 1e-12F, f4_abs(normals[1]) + 1e-12F};
    const i4 xyz = {-1, -1, -1, 0};
    const uint8_t *at = matrices->data + first * matrices->stride;
    for (; first < end; first++, at += matrices->stride) {
        f4 x = f4_load(at), y = f4_load(at + 16), z = f4_load(at + 32), shift = f4_load(at + 48);
        f4 place = f4_madd(x, f4_splat(center[0]), shift);
        place = f4_madd(z, f4_splat(center[2]), f4_madd(y, f4_splat(center[1]), place));
        f4 extent = f4_madd(f4_abs(x), f4_splat(half[0]), f4_abs(shift) * (float)GPI_FLOAT_SLACK);
        extent =
            f4_madd(f4_abs(z), f4_splat(half[2]), f4_madd(f4_abs(y), f4_splat(half[1]), extent));
        place = (f4)((i4)place & xyz);
        extent = (f4)((i4)extent & xyz);
        f4 sums = f4_add_pairs(f4_add_pairs(place * normals[0], place * normals[1]),
                               f4_add_pairs(extent * sizes[0], extent * sizes[1])) +
                  offsets;
        if (!(i4_bits(f4_abs(sums) > __builtin_shufflevector(sums, sums, 2, 3, 2, 3)) & 3)) break;
    }
    return first;
}

/* For instances `first` up to `end` of a part's placement. Returns as gpi_screen_parts does. */
static uint32_t screen_instances(const gpi_screen *screen, const gpi_part *part,
                                 const gpi_reader *matrices, uint32_t first, uint32_t end)
{
    const gpi_affine *to_world = gpi_node_world(part->placement, part->node);
    gp_box box = part->geometry->bounds;
    gpi_affine shift = gpi_affine_translation(part->geometry->origin);
    box = gpi_affine_box(&shift, box);
    if (matrices->format == GP_FORMAT_FLOAT32 && matrices->width == 16)
        return screen_float_instances(screen, to_world, &box, matrices, first, end);
    for (; first < end; first++) {
        gpi_affine instance = gpi_read_affine(matrices, first);
        instance = gpi_affine_multiply(to_world, &instance);
        if (!is_missed(screen, &instance, &box)) break;
    }
    return first;
}

uint32_t GPI_KERNEL(gpi_screen_parts)(const gpi_screen *screen, const gpi_part *parts,
                                      uint32_t first, uint32_t end)
{
    while (first < end) {
        const gpi_part *part = &parts[first];
        const gpi_affine *to_world = gpi_part_plain_matrix(part);
        if (to_world) {
            if (!is_missed(screen, to_world, &part->geometry->bounds)) break;
            first++;
            continue;
        }
        const gpi_reader *matrices = gpi_part_rigid_instances(part);
        if (!matrices) break;
        uint32_t start = part->placement->first_slot, count = part->placement->part_count;
        if (count > end - start) count = end - start;
        first = start + screen_instances(screen, part, matrices, first - start, count);
        if (first < start + count) break;
    }
    return first;
}
