#include "scene/visibility.h"

bool gpi_visibility_reserve(gpi_memory *memory, gpi_placement *placement)
{
    size_t count = gpi_block_size(placement->visibility);
    if (placement->visibility && count >= placement->part_count) return true;
    uint8_t *grown = GPI_NEW_ZEROED(memory, uint8_t, placement->part_count);
    if (!grown) return false;
    if (count) memcpy(grown, placement->visibility, count);
    gpi_free(placement->visibility);
    placement->visibility = grown;
    return true;
}

gp_presence gpi_visibility_apply(const gpi_placement *placement, const gpi_part *part,
                                 gp_presence overridden)
{
    size_t index = (size_t)(part - placement->parts);
    uint8_t bits = index < gpi_block_size(placement->visibility) ? placement->visibility[index] : 0;
    gp_presence given = (gp_presence)(bits & GPI_VISIBILITY_PRESENCE);
    /* Only showing a part brings back what an override hides. */
    bool stays_hidden = overridden == GP_PRESENCE_HIDDEN && given != GP_PRESENCE_SHOWN;
    if (stays_hidden || given == GP_PRESENCE_HIDDEN || bits & GPI_VISIBILITY_HIDDEN_OUT)
        return GP_PRESENCE_HIDDEN;
    if (bits & GPI_VISIBILITY_GHOSTED_OUT) return GP_PRESENCE_GHOST;
    return given ? given : overridden;
}
