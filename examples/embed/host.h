/* What the host program had before it met glpick: a camera, and a yard that it draws itself. */
#ifndef EXAMPLE_HOST_H
#define EXAMPLE_HOST_H

#include <glpick/base.h>

void host_create(void);
void host_matrices(double aspect, gp_mat4 *view, gp_mat4 *projection);

/* Clears the window, and draws a chequered floor and a row of pillars, with depth. */
void host_draw(const gp_mat4 *view, const gp_mat4 *projection);

#endif
