#include "view/viewpoint.h"

const gpi_presence_list gpi_presence_lists[5] = {{"shown", GP_PRESENCE_SHOWN},
                                                 {"passive", GP_PRESENCE_PASSIVE},
                                                 {"blocking", GP_PRESENCE_BLOCKING},
                                                 {"ghosted", GP_PRESENCE_GHOST},
                                                 {"hidden", GP_PRESENCE_HIDDEN}};

gpi_viewpoint_models gpi_number_models(gp_view *view, gp_placement first)
{
    uint32_t count = (uint32_t)gp_scene_placements(view->scene, NULL, 0);
    gp_placement *ids = GPI_NEW(&view->memory, gp_placement, count);
    if (ids) gp_scene_placements(view->scene, ids, count);
    for (uint32_t i = 1; ids && i < count; i++) {
        if (ids[i] != first) continue;
        memmove(ids + 1, ids, i * sizeof *ids);
        ids[0] = first;
    }
    return (gpi_viewpoint_models){ids, count};
}

uint32_t gpi_model_number(gpi_viewpoint_models models, gp_placement id)
{
    uint32_t low = 1;
    for (uint32_t high = models.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (models.ids[middle] < id) low = middle + 1;
        else high = middle;
    }
    return low < models.count && models.ids[low] == id ? low : 0;
}
