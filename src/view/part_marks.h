/* A byte for each part of any placement, for set operations on targets. */
#ifndef GPI_VIEW_PART_MARKS_H
#define GPI_VIEW_PART_MARKS_H

#include "scene/target.h"

typedef struct gpi_part_marks {
    gp_scene *scene;
    gpi_table by_placement;
    bool failed; /* out of memory: what has been done with them since means nothing */
} gpi_part_marks;

/* Zeroed at first. NULL when out of memory. */
uint8_t *gpi_marks_of(gpi_part_marks *marks, const gpi_placement *placement);

/* The marks that some of a target's parts had, and that all had: all bits when it has no parts. */
typedef struct gpi_marks_found {
    uint8_t some, all;
} gpi_marks_found;

/* Adds `bits`, which may be 0, to the parts of a checked target. */
gpi_marks_found gpi_mark(gpi_part_marks *marks, const gp_target *target, uint8_t bits);

/* Leaves them ready for another use. */
void gpi_marks_clear(gpi_part_marks *marks);

/* Names the next run of parts, from `*at` on, whose bytes under `mask` are `value`: a node, an
 * instance or a primitive. False when there are no more. */
bool gpi_next_marked(const gpi_placement *placement, const uint8_t *bytes, uint8_t mask,
                     uint8_t value, uint32_t *at, gp_target *target);

#endif
