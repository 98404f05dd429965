#include "bvh/presplit.h"

static float longest_side(gpi_fbox box, int *axis)
{
    f4 size = box.max - box.min;
    *axis = size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;
    return size[*axis];
}

float gpi_split_priority(const f4 corners[3], gpi_fbox box)
{
    f4 u = corners[1] - corners[0], v = corners[2] - corners[0];
    f4 cross = f4_abs(u * __builtin_shufflevector(v, v, 1, 2, 0, 3) -
                      v * __builtin_shufflevector(u, u, 1, 2, 0, 3));
    /* What the box has beyond the area that endless splitting would leave. */
    float waste = gpi_fbox_area(box) - 0.5F * (cross[0] + cross[1] + cross[2]);
    return waste > 0 ? sqrtf(waste) : 0;
}

/* The plane of the coarsest halving of space that cuts a range, so that neighbours split alike. */
static float choose_plane(float min, float max, float reach)
{
    double cells = 0x1p29 / reach;
    uint32_t low = (uint32_t)gpi_clamp((min + 0.1 * (max - min) + reach) * cells, 0, 0x1p30);
    uint32_t high = (uint32_t)gpi_clamp((max - 0.1 * (max - min) + reach) * cells, 0, 0x1p30);
    if (low == high) return (min + max) / 2;
    uint32_t level = 31 - (uint32_t)__builtin_clz(low ^ high);
    return (float)((high >> level << level) / cells - reach);
}

uint32_t gpi_split_triangle(const f4 corners[3], gpi_fbox box, uint32_t splits, float reach,
                            gpi_prim_ref model, gpi_prim_ref *pieces)
{
    int axis = 0;
    if (!splits || longest_side(box, &axis) < 0x1p-12F * reach) {
        *pieces = gpi_prim_ref_from(box, model.id);
        pieces->owner = model.owner;
        return 1;
    }
    float plane = choose_plane(box.min[axis], box.max[axis], reach);
    gpi_fbox sides[2] = {gpi_fbox_empty(), gpi_fbox_empty()};
    for (int i = 0; i < 3; i++) {
        f4 from = corners[i], to = corners[(i + 1) % 3];
        if (from[axis] <= plane) sides[0] = gpi_fbox_with(sides[0], from);
        if (from[axis] >= plane) sides[1] = gpi_fbox_with(sides[1], from);
        if ((from[axis] < plane) == (to[axis] < plane)) continue;
        f4 crossing = from + (to - from) * ((plane - from[axis]) / (to[axis] - from[axis]));
        crossing[axis] = plane;
        for (int side = 0; side < 2; side++) sides[side] = gpi_fbox_with(sides[side], crossing);
    }
    float lengths[2];
    for (int side = 0; side < 2; side++) {
        gpi_fbox cut = {f4_max(sides[side].min, box.min), f4_min(sides[side].max, box.max)};
        /* Rounding may leave the two a hair apart, and such a piece keeps all of that axis. */
        i4 crossed = cut.min > cut.max;
        sides[side] =
            (gpi_fbox){f4_select(crossed, box.min, cut.min), f4_select(crossed, box.max, cut.max)};
        lengths[side] = longest_side(sides[side], &axis);
    }
    uint32_t first =
        (uint32_t)((float)(splits - 1) * lengths[0] / (lengths[0] + lengths[1] + 1e-30F) + 0.5F);
    uint32_t count = gpi_split_triangle(corners, sides[0], first, reach, model, pieces);
    return count +
           gpi_split_triangle(corners, sides[1], splits - 1 - first, reach, model, pieces + count);
}
