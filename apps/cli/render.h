/* `glpick render`. */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "invocation.h"

void command_render(invocation *run);

#endif
