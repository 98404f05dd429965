#include "accel/static_linked.h"

const bool gpi_static_is_linked = true;
