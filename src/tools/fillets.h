/* Where the faces of a machined part meet with no crease: at its fillets and rounds. */
#ifndef GPI_TOOLS_FILLETS_H
#define GPI_TOOLS_FILLETS_H

#include "tools/creases.h"

/* A byte for each triangle, with bit k set where its side k parts two such faces. Both sides of an
 * edge agree. `creases` are those of the rest shape at the default angle. It is worked out once,
 * from any number of threads, and kept with the topology. NULL when out of memory. */
const uint8_t *gpi_fillet_borders(const gpi_creases *creases);

#endif
