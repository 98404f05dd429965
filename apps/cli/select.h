/* `glpick select`. */
#ifndef CLI_SELECT_H
#define CLI_SELECT_H

#include "invocation.h"

void command_select(invocation *run);

#endif
