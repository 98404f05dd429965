/* What a hit stands for at the current grain: an object, a face, a piece or an element. */
#ifndef GPI_VIEW_HOVER_TARGET_H
#define GPI_VIEW_HOVER_TARGET_H

#include <glpick/view.h>

typedef struct gpi_hover_target {
    bool exists;
    gp_highlight highlight; /* its elements are `element` or those of `face` */
    uint32_t element;
    /* The last face or piece that was found, which any pose and any node of its mesh can reuse. */
    gp_face face;
    gp_placement face_placement;
    int32_t face_mesh, face_primitive;
} gpi_hover_target;

void gpi_hover_target_find(gp_picker *picker, const gp_view_settings *settings, const gp_hit *hit,
                           gpi_hover_target *found, gp_error *error);
bool gpi_hover_target_holds(const gpi_hover_target *found, const gp_hit *hit);

#endif
