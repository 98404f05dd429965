/* How each gp_mode makes elements of a list of vertices, in the glTF specification's order. */
#ifndef GPI_GEOMETRY_MODES_H
#define GPI_GEOMETRY_MODES_H

#include <glpick/model.h>

static inline bool gpi_mode_needs_unrolling(gp_mode mode)
{
    return mode != GP_MODE_POINTS && mode != GP_MODE_LINES && mode != GP_MODE_TRIANGLES;
}

static inline uint32_t gpi_mode_corners(gp_mode mode)
{
    return mode >= GP_MODE_TRIANGLES ? 3 : mode >= GP_MODE_LINES ? 2 : 1;
}

static inline uint32_t gpi_mode_element_count(gp_mode mode, uint32_t listed)
{
    uint32_t corners = gpi_mode_corners(mode);
    if (!gpi_mode_needs_unrolling(mode)) return listed / corners;
    if (listed < corners) return 0;
    return mode == GP_MODE_LINE_LOOP ? listed : listed - corners + 1;
}

/* The place in the list of one corner of an element. */
static inline uint32_t gpi_mode_listed_place(gp_mode mode, uint32_t listed, uint32_t element,
                                             uint32_t corner)
{
    switch (mode) {
    case GP_MODE_LINE_STRIP:
    case GP_MODE_LINE_LOOP: return element + corner == listed ? 0 : element + corner;
    case GP_MODE_TRIANGLE_STRIP: return element + (corner && element % 2 ? 3 - corner : corner);
    case GP_MODE_TRIANGLE_FAN: return corner == 2 ? 0 : element + corner + 1;
    default: return element * gpi_mode_corners(mode) + corner;
    }
}

#endif
