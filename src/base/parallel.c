#include "base/parallel.h"

#include "base/memory.h"
#include "base/platform.h"

/* A wait spins for a few tens of microseconds, about what it costs to sleep and be woken. */
enum { MAX_THREADS = 256, SPINS = 1000 };

/* Lives on its submitter's stack. */
typedef struct job {
    gp_task *task;
    void *context;
    uint32_t count;
    uint64_t next;    /* the first index that nobody has taken; changed atomically */
    uint32_t helpers; /* workers that are in it; changed atomically, under the mutex */
    struct job *older;
} job;

typedef struct gpi_workers {
    uint64_t process;
    /* A parent process's. Another thread may still be reading its `process`. */
    struct gpi_workers *inherited;
    uint32_t capacity;
    gpi_mutex mutex; /* guards the rest */
    gpi_condition job_posted, helper_left;
    job *jobs;
    uint32_t posts; /* also read atomically, by workers that spin */
    uint32_t started;
    bool stopping;
    gpi_thread threads[];
} gpi_workers;

static void run_tasks(job *work)
{
    for (uint64_t i = 0; (i = __atomic_fetch_add(&work->next, 1, __ATOMIC_RELAXED)) < work->count;)
        work->task(work->context, (uint32_t)i);
}

static job *find_job(const gpi_workers *workers)
{
    job *work = workers->jobs;
    while (work && __atomic_load_n(&work->next, __ATOMIC_RELAXED) >= work->count)
        work = work->older;
    return work;
}

static void wait_for_post(gpi_workers *workers)
{
    uint32_t seen = workers->posts;
    gpi_mutex_unlock(&workers->mutex);
    for (int i = 0; i < SPINS && __atomic_load_n(&workers->posts, __ATOMIC_RELAXED) == seen; i++)
        gpi_cpu_relax();
    gpi_mutex_lock(&workers->mutex);
    while (workers->posts == seen) gpi_condition_wait(&workers->job_posted, &workers->mutex);
}

static void run_worker(void *argument)
{
    gpi_workers *workers = argument;
    gpi_mutex_lock(&workers->mutex);
    while (!workers->stopping) {
        job *work = find_job(workers);
        if (!work) {
            wait_for_post(workers);
            continue;
        }
        __atomic_fetch_add(&work->helpers, 1, __ATOMIC_RELAXED);
        gpi_mutex_unlock(&workers->mutex);
        run_tasks(work);
        gpi_mutex_lock(&workers->mutex);
        if (__atomic_sub_fetch(&work->helpers, 1, __ATOMIC_RELAXED) == 0)
            gpi_condition_broadcast(&workers->helper_left);
    }
    gpi_mutex_unlock(&workers->mutex);
}

static void post(gpi_workers *workers, job *work)
{
    uint32_t wanted = work->count - 1 < workers->capacity ? work->count - 1 : workers->capacity;
    gpi_mutex_lock(&workers->mutex);
    work->older = workers->jobs;
    workers->jobs = work;
    __atomic_fetch_add(&workers->posts, 1, __ATOMIC_RELAXED);
    while (workers->started < wanted &&
           gpi_thread_start(&workers->threads[workers->started], run_worker, workers))
        workers->started++;
    bool needs_all = wanted >= workers->started;
    gpi_mutex_unlock(&workers->mutex);
    if (needs_all) gpi_condition_broadcast(&workers->job_posted);
    else
        while (wanted--) gpi_condition_signal(&workers->job_posted);
}

/* Waits for the tasks that workers have taken, and takes the job off the list. */
static void finish(gpi_workers *workers, job *work)
{
    for (int i = 0; i < SPINS && __atomic_load_n(&work->helpers, __ATOMIC_RELAXED); i++)
        gpi_cpu_relax();
    gpi_mutex_lock(&workers->mutex);
    while (work->helpers) gpi_condition_wait(&workers->helper_left, &workers->mutex);
    job **link = &workers->jobs;
    while (*link != work) link = &(*link)->older;
    *link = work->older;
    gpi_mutex_unlock(&workers->mutex);
}

static void stop(gpi_workers *workers)
{
    gpi_mutex_lock(&workers->mutex);
    workers->stopping = true;
    __atomic_fetch_add(&workers->posts, 1, __ATOMIC_RELAXED);
    gpi_mutex_unlock(&workers->mutex);
    gpi_condition_broadcast(&workers->job_posted);
    for (uint32_t i = 0; i < workers->started; i++) gpi_thread_join(&workers->threads[i]);
    gpi_condition_destroy(&workers->job_posted);
    gpi_condition_destroy(&workers->helper_left);
    gpi_mutex_destroy(&workers->mutex);
}

/* This process's workers. NULL where the calling thread must do without. */
static gpi_workers *get_workers(gpi_pool *pool)
{
    gpi_workers *current = __atomic_load_n(&pool->workers, __ATOMIC_ACQUIRE);
    uint64_t process = gpi_process_id();
    if (current && current->process == process) return current;
    uint32_t capacity = gpi_thread_count(pool) - 1;
    if (!capacity) return NULL;
    gpi_workers *made =
        gpi_alloc_detached(pool->allocator, 1, sizeof *made + capacity * sizeof(gpi_thread));
    if (!made) return NULL;
    *made = (gpi_workers){.process = process, .inherited = current, .capacity = capacity};
    gpi_mutex_init(&made->mutex);
    gpi_condition_init(&made->job_posted);
    gpi_condition_init(&made->helper_left);
    if (__atomic_compare_exchange_n(&pool->workers, &current, made, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return made;
    stop(made);
    gpi_free(made);
    return current;
}

void gpi_pool_destroy(gpi_pool *pool)
{
    if (!GPI_HAVE_THREADS) return;
    /* A parent's threads do not exist here, and may have held its mutex: only its memory goes. */
    if (pool->workers && pool->workers->process == gpi_process_id()) stop(pool->workers);
    while (pool->workers) {
        gpi_workers *inherited = pool->workers->inherited;
        gpi_free(pool->workers);
        pool->workers = inherited;
    }
}

uint32_t gpi_thread_count(const gpi_pool *pool)
{
    uint32_t count = pool->threads.count ? pool->threads.count : gpi_core_count();
    return count > MAX_THREADS ? MAX_THREADS : count;
}

void gpi_parallel_for(gpi_pool *pool, gp_task *task, void *context, uint32_t count)
{
    if (pool->threads.parallel_for && count > 1) {
        pool->threads.parallel_for(pool->threads.user, task, context, count);
        return;
    }
    bool shares = GPI_HAVE_THREADS && count > 1 && pool->threads.count != 1;
    gpi_workers *workers = shares ? get_workers(pool) : NULL;
    job work = {.task = task, .context = context, .count = count};
    if (workers) post(workers, &work);
    run_tasks(&work);
    if (workers) finish(workers, &work);
}
