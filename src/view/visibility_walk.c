#include "view/visibility_walk.h"

#include "scene/target.h"
#include "view/part_marks.h"

gpi_visibility_walk gpi_visibility_walk_of(const gpi_placement *placement, gp_presence presence)
{
    /* Any presence but hidden would bring back what an isolation leaves out. */
    uint8_t mask = !presence ? GPI_VISIBILITY_HIDDEN_OUT | GPI_VISIBILITY_GHOSTED_OUT
                   : presence == GP_PRESENCE_HIDDEN ? GPI_VISIBILITY_PRESENCE
                                                    : UINT8_MAX;
    return (gpi_visibility_walk){placement, mask, .value = (uint8_t)presence};
}

bool gpi_visibility_walk_next(gpi_visibility_walk *walk, gp_highlight *item)
{
    const gpi_placement *placement = walk->placement;
    *item = (gp_highlight){.target.placement = placement->id};
    if (!placement->visibility) return !walk->value && !walk->next_whole++;
    if (gpi_next_marked(placement, placement->visibility, walk->mask | GPI_VISIBILITY_BY_ELEMENT,
                        walk->value, &walk->next_whole, &item->target))
        return true;
    while (placement->element_visibility.count && walk->next_split < placement->part_count) {
        const gpi_part *part = &placement->parts[walk->next_split++];
        const gpi_element_visibility *split = gpi_visibility_elements(placement, part);
        if (!split) continue;
        item->target = gpi_part_target(part);
        item->has_feature_set = split->set != NULL;
        if (split->set) item->feature_set = (int32_t)(split->set - part->geometry->features);
        uint32_t end = split->set ? split->count - 1 : part->geometry->element_count;
        walk->split = split;
        walk->count = end < split->count ? end : split->count;
        return true;
    }
    return false;
}
