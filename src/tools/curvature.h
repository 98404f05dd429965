/* How much the curvature of the surface that a mesh was made from jumps at each soft edge. */
#ifndef GPI_TOOLS_CURVATURE_H
#define GPI_TOOLS_CURVATURE_H

#include "tools/facets.h"

/* The most that a border within a face jumps. */
#define GPI_JUMP_LIMIT 0.16F

/* The jump where the file's normals themselves break, as at a shallow chamfer or a low roof. */
#define GPI_BROKEN_NORMALS 20.0F

/* Fills in one for each soft edge, from its first side to its second: near 0 within a face, and
 * up to a half either way from a wall to a fillet. `from_file` says that the file's normals were
 * fit for it, which makes them more exact. False when out of memory. */
bool gpi_curvature_jumps(const gpi_facets *facets, float *jumps, bool *from_file);

#endif
