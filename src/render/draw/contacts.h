/* Finds the flat faces that lie on each other, or so nearly that a depth buffer may not tell them
 * apart (z-fighting). Only those pay for the passes of ties.h. */
#ifndef GPI_RENDER_DRAW_CONTACTS_H
#define GPI_RENDER_DRAW_CONTACTS_H

#include "render/draw/draw_list.h"

/* What was found in a list, kept while the same list is made again. Zeroed means nothing yet. */
typedef struct gpi_contacts {
    struct gpi_contact *items; /* by item, then by element */
    struct gpi_blended_pair *pairs;
    uint32_t count, pair_count;
    gpi_table parts; /* the item of each part that has a contact */
                     /* The search's own, kept so that a moving scene allocates nothing. */
    struct gpi_placed_face *faces;
    struct gpi_face_span *spans;
    gpi_flat_faces deformed;
    gpi_table twins;
    uint64_t signature;
    uint32_t budget;  /* the faces that were looked at */
    uint32_t changes; /* in how many calls in a row the list was new */
} gpi_contacts;

/* For a list of the whole scene that has been aimed. Gives its items the ranges that are too close
 * for this view, and orders the blended ones that lie on each other. */
gp_status gpi_contacts_mark(gpi_device *device, gpi_contacts *contacts, gpi_draw_list *list);

/* Whether a part has such ranges in the list that was last marked. */
bool gpi_contacts_hold(const gpi_contacts *contacts, const gpi_draw_list *list,
                       const gpi_part *part);

void gpi_contacts_free(gpi_contacts *contacts);

#endif
