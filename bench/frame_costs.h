/* What edges, a section and the ground shadow add to a frame, as a Markdown table. */
#ifndef BENCH_FRAME_COSTS_H
#define BENCH_FRAME_COSTS_H

#include <glpick/glpick.h>

void frame_costs_print_head(void);

/* One row. It needs a current context. */
void frame_costs_print(const char *name, gp_model *model);

#endif
