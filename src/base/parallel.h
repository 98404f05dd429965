#ifndef GPI_BASE_PARALLEL_H
#define GPI_BASE_PARALLEL_H

#include <glpick/base.h>

/* How many tasks may run at once. */
uint32_t gpi_thread_count(const gp_threads *threads);

/* Calls task(context, i) for each i below count. Does the work of threads that cannot start. */
void gpi_parallel_for(const gp_threads *threads, gp_task *task, void *context, uint32_t count);

#endif
