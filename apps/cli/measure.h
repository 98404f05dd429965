/* `glpick measure`. */
#ifndef CLI_MEASURE_H
#define CLI_MEASURE_H

#include "invocation.h"

void command_measure(invocation *run);

#endif
