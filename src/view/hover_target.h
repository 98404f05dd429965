/* What a hit stands for at the current grain: an object, a feature, a face, a piece or an element.
 */
#ifndef GPI_VIEW_HOVER_TARGET_H
#define GPI_VIEW_HOVER_TARGET_H

#include <glpick/view.h>

typedef struct gpi_hover_target {
    bool exists, is_piece;
    gp_highlight highlight; /* its elements are `element` or those of `face` */
    uint32_t element;
    /* With GP_GRAIN_FEATURE, these stand in its place where the hit has an id. */
    gp_highlights parts;
    const gp_scene *scene;
    gp_feature feature;
    /* The last face or piece that was found, which any pose and any node of its mesh can reuse. */
    gp_face face;
    gp_placement face_placement;
    int32_t face_mesh, face_primitive;
} gpi_hover_target;

void gpi_hover_target_find(gp_picker *picker, const gp_view_settings *settings, const gp_hit *hit,
                           gpi_hover_target *found, gp_error *error);
bool gpi_hover_target_holds(const gpi_hover_target *found, const gp_hit *hit);

/* What it is made of. Returns how many items. */
static inline size_t gpi_hover_target_items(const gpi_hover_target *found,
                                            const gp_highlight **items)
{
    *items = found->parts.count ? found->parts.items : &found->highlight;
    return found->exists && found->parts.count ? found->parts.count : found->exists;
}

#endif
