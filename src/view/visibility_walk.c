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
    if (gpi_next_marked(placement, placement->visibility, walk->mask | GPI_VISIBILITY_DIVIDED,
                        walk->value, &walk->next_whole, &item->target))
        return true;
    for (; placement->divisions.count && walk->next_split < placement->part_count;
         walk->next_split++, walk->next_division = 0) {
        const gpi_part *part = &placement->parts[walk->next_split];
        const gpi_divisions *split = gpi_divisions_of(placement, part);
        if (!split || walk->next_division == split->count) continue;
        gpi_visibility_walk_enter(walk, part, &split->items[walk->next_division++], item);
        return true;
    }
    return false;
}

void gpi_visibility_walk_enter(gpi_visibility_walk *walk, const gpi_part *part,
                               const gpi_division *division, gp_highlight *item)
{
    *item = (gp_highlight){gpi_part_target(part), .has_feature_set = division->set != NULL};
    if (division->set) item->feature_set = (int32_t)(division->set - part->geometry->features);
    uint32_t end = division->set ? division->count - 1 : part->geometry->element_count;
    walk->split = division;
    walk->count = end < division->count ? end : division->count;
}
