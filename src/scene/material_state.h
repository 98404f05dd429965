/* How a part looks now: its material under the variant, the clip and the overrides. Picking and
 * drawing both go by this, which is what keeps them in step. */
#ifndef GPI_SCENE_MATERIAL_STATE_H
#define GPI_SCENE_MATERIAL_STATE_H

#include "scene/target.h"
#include "scene/visibility.h"

/* Beside the gp_node_flag values: the caller has not made the node invisible, though the file may
 * have. */
enum { GPI_NODE_SHOWN = 8 };

/* The pointers hold until the next edit. */
typedef struct gpi_resolved_material {
    const gp_material *material;  /* never NULL */
    int32_t material_index;       /* the file's, under the variant */
    uint32_t flags;               /* gp_node_flag values, its ancestors' counted */
    gp_presence presence;         /* never GP_PRESENCE_INHERIT */
    gp_sides sides;               /* never GP_SIDES_OF_MATERIAL */
    const double *color;          /* replaces the base colour factor's rgb, or NULL */
    double opacity;               /* 1 unless overridden */
    const gpi_alpha_plane *alpha; /* of the base colour texture; NULL counts as white */
    /* Not NULL where its elements or features differ in presence. `presence` is then that of the
     * most visible, and each has the one that its byte makes of `overridden`. */
    const gpi_divisions *divisions;
    gp_presence overridden;
    bool fades; /* some of it has an opacity of its own: see paint.h */
} gpi_resolved_material;

void gpi_resolve_material(gpi_placement *placement, const gpi_part *part,
                          gpi_resolved_material *look);

/* gp_node_flag values, its ancestors' counted. */
uint32_t gpi_node_flags(gpi_placement *placement, int32_t node);

/* Whether neither a flag nor an override hides a node itself, whatever they do to its parts. */
bool gpi_node_is_shown(gpi_placement *placement, int32_t node);

/* gp_node_flag values, without its ancestors'. */
uint32_t gpi_node_own_flags(const gpi_placement *placement, int32_t node);

/* One of the file's materials, or the default one for GP_NONE, under the clip. */
const gp_material *gpi_placement_material(gpi_placement *placement, int32_t material);

/* One of the file's lights, under the clip. */
const gp_light *gpi_placement_light(gpi_placement *placement, int32_t light);

#endif
