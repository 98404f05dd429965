/* `glpick info`. */
#ifndef CLI_INFO_H
#define CLI_INFO_H

#include "invocation.h"

void command_info(invocation *run);

#endif
