/* What floats over the picture: the name under the pointer, measured values, notices and help. */
#ifndef DESKTOP_CARDS_H
#define DESKTOP_CARDS_H

#include "viewer.h"

/* How the ids of the measurements' cards begin. */
#define VALUE_CARD "value "

void show_cards(viewer *app);

#endif
