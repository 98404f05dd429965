#include "base/parallel.h"

#ifndef __EMSCRIPTEN__
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#endif

enum { MAX_THREADS = 256 };

typedef struct job {
    gp_task *task;
    void *context;
    uint32_t count, next;
} job;

static void *work(void *argument)
{
    job *shared = argument;
    for (;;) {
        uint32_t index = __atomic_fetch_add(&shared->next, 1, __ATOMIC_RELAXED);
        if (index >= shared->count) return NULL;
        shared->task(shared->context, index);
    }
}

static long core_count(void)
{
#if defined(__EMSCRIPTEN__)
    return 1;
#elif defined(__linux__)
    /* A job runner may grant fewer cores than the machine has. */
    cpu_set_t granted;
    return sched_getaffinity(0, sizeof granted, &granted) == 0 ? CPU_COUNT(&granted) : 1;
#else
    return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

uint32_t gpi_thread_count(const gp_threads *threads)
{
    int64_t count = threads->count ? (int64_t)threads->count : core_count();
    return count < 1 ? 1 : count > MAX_THREADS ? MAX_THREADS : (uint32_t)count;
}

void gpi_parallel_for(const gp_threads *threads, gp_task *task, void *context, uint32_t count)
{
    if (threads->parallel_for && count > 1) {
        threads->parallel_for(threads->user, task, context, count);
        return;
    }
    job shared = {task, context, count, 0};
#ifdef __EMSCRIPTEN__
    work(&shared);
#else
    pthread_t helpers[MAX_THREADS];
    uint32_t wanted = count > 1 ? gpi_thread_count(threads) : 1, started = 0;
    if (wanted > count) wanted = count;
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, work, &shared) == 0)
        started++;
    work(&shared);
    while (started > 0) pthread_join(helpers[--started], NULL);
#endif
}
