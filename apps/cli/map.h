/* `glpick map`. */
#ifndef CLI_MAP_H
#define CLI_MAP_H

#include "invocation.h"

void command_map(invocation *run);

#endif
