/* Why a camera sees nothing. */
#ifndef CLI_EMPTY_VIEW_H
#define CLI_EMPTY_VIEW_H

#include "invocation.h"

/* The likely cause, for the stage's camera. NULL if a coarse map does see something. */
const char *empty_view_cause(invocation *run);

#endif
