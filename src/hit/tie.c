#include "hit/tie.h"

void gpi_nearest_offer(gpi_nearest *nearest, const gpi_intersection *intersection)
{
    if (intersection->sort_depth < nearest->sort_depth) {
        double limit = gpi_tie_limit(intersection->sort_depth);
        if (nearest->winner.placement && nearest->winner.sort_depth > limit) {
            nearest->in_doubt = nearest->sort_depth <= limit;
            nearest->winner.placement = NULL;
        }
        nearest->sort_depth = intersection->sort_depth;
    } else if (intersection->sort_depth > gpi_tie_limit(nearest->sort_depth)) {
        return;
    }
    if (!nearest->winner.placement || gpi_intersection_is_later(intersection, &nearest->winner))
        nearest->winner = *intersection;
}
