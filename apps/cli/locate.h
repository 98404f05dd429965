/* `glpick locate`. */
#ifndef CLI_LOCATE_H
#define CLI_LOCATE_H

#include "invocation.h"

void command_locate(invocation *run);

#endif
