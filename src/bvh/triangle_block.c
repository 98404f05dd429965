#include "bvh/triangle_block.h"

bool gpi_block_fill(gpi_triangle_block *block, const uint32_t *elements, const f4 *corners,
                    uint32_t count)
{
    /* The vertices stay in registers, and one that is not yet taken matches nothing. */
    f4 held[3][2];
    for (int axis = 0; axis < 3; axis++) held[axis][0] = held[axis][1] = f4_splat(NAN);
    uint32_t first = UINT32_MAX, vertex_count = 0;
    for (uint32_t i = 0; i < count; i++) first = elements[i] < first ? elements[i] : first;
    memset(block->triangles, 0, sizeof block->triangles);
    for (uint32_t i = 0; i < count; i++) {
        if (elements[i] - first > UINT32_MAX >> GPI_STEP_SHIFT) return false;
        uint32_t word = (elements[i] - first) << GPI_STEP_SHIFT;
        for (uint32_t corner = 0; corner < 3; corner++) {
            f4 position = *corners++;
            uint32_t matches = 1U << vertex_count;
            for (int half = 0; half < 2; half++)
                matches |= i4_bits((held[0][half] == position[0]) & (held[1][half] == position[1]) &
                                   (held[2][half] == position[2]))
                           << 4 * half;
            int32_t vertex = __builtin_ctz(matches);
            if (vertex == GPI_BLOCK_VERTICES) return false;
            for (int half = 0; half < 2; half++) {
                i4 is_new =
                    ((i4){0, 1, 2, 3} + 4 * half == vertex) & -(vertex == (int32_t)vertex_count);
                for (int axis = 0; axis < 3; axis++)
                    held[axis][half] =
                        f4_select(is_new, f4_splat(position[axis]), held[axis][half]);
            }
            vertex_count += (uint32_t)vertex == vertex_count;
            word |= (uint32_t)vertex << GPI_CORNER_BITS * corner;
        }
        block->triangles[i] = word;
    }
    for (int axis = 0; axis < 3; axis++)
        for (size_t half = 0; half < 2; half++) {
            i4 spare = (i4){0, 1, 2, 3} + 4 * (int32_t)half >= (int32_t)vertex_count;
            f4_store(block->coordinates[axis] + 4 * half,
                     f4_select(spare, f4_splat(count ? held[axis][0][0] : 0), held[axis][half]));
        }
    block->first_element = first;
    block->owner = 0;
    return true;
}

void gpi_block_set_vertices(gpi_triangle_block *block, const uint8_t *positions, size_t stride,
                            const uint32_t ids[GPI_BLOCK_VERTICES])
{
    for (size_t first = 0; first < GPI_BLOCK_VERTICES; first += GPI_WIDTH) {
        const uint8_t *places[GPI_WIDTH];
        for (size_t i = 0; i < GPI_WIDTH; i++) places[i] = positions + ids[first + i] * stride;
        fw xyz[3];
        fw_load_points(places, xyz);
        for (int axis = 0; axis < 3; axis++) fw_store(block->coordinates[axis] + first, xyz[axis]);
    }
}
