/* Decides which parts the dynamic tree holds. A part that changes leaves its tree at once, at no
 * cost to the others, and is loose until it has kept still for a few queries. */
#ifndef GPI_ACCEL_TOP_LEVEL_H
#define GPI_ACCEL_TOP_LEVEL_H

#include "accel/state.h"

/* Takes some slots out of their trees, and forgets their deformed vertices. They are loose if
 * `occupied`, and else in no set. */
void gpi_top_level_evict(gpi_accel *accel, uint32_t first, uint32_t end, bool occupied);

/* Follows a new time of the placement that has these slots. */
void gpi_top_level_play(gpi_accel *accel, uint32_t first, uint32_t end);

/* Counts some queries that are about to run, and fits the tree if that has been earned. */
void gpi_top_level_ask(gpi_accel *accel, uint64_t queries);

/* Puts every part that it can in a tree, as it is now. */
void gpi_top_level_fit(gpi_accel *accel);

/* Brings the tree over the static parts' boxes up to date. */
void gpi_top_level_fit_static(gpi_accel *accel);

#endif
