/* A thread pool, or the caller's hook in its place. */
#ifndef GPI_BASE_PARALLEL_H
#define GPI_BASE_PARALLEL_H

#include <glpick/base.h>

/* Its owner fills in the first two fields and zeroes the rest. Threads start with the first job
 * that can use them, and last until gpi_pool_destroy. A forked child starts its own. */
typedef struct gpi_pool {
    gp_threads threads;
    gp_allocator allocator;
    struct gpi_workers *workers; /* changed atomically */
} gpi_pool;

/* Joins the threads. No job may be running. */
void gpi_pool_destroy(gpi_pool *pool);

/* How many of a job's tasks may run at once. */
uint32_t gpi_thread_count(const gpi_pool *pool);

/* Calls task(context, i) for each i below count, and returns when all are done. The calling thread
 * takes part, so it cannot fail. Any threads may call it at once, and so may a task. */
void gpi_parallel_for(gpi_pool *pool, gp_task *task, void *context, uint32_t count);

#endif
