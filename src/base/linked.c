#include "base/linked.h"

const bool gpi_static_is_linked = true, gpi_clips_are_linked = true;
