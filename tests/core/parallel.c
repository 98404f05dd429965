/* The thread pool. */
#include "test.h"

#include "base/parallel.h"
#include "base/platform.h"

enum { TASKS = 100, SUBMITTERS = 4 };

static void count_call(void *context, uint32_t index)
{
    ((int *)context)[index]++;
}

static bool runs_each_task_once(gpi_pool *pool, uint32_t count)
{
    int calls[TASKS] = {0};
    gpi_parallel_for(pool, count_call, calls, count);
    for (uint32_t i = 0; i < TASKS; i++)
        if (calls[i] != (i < count)) return false;
    return true;
}

TEST(jobs_of_any_size_share_one_allocation)
{
    for (size_t fail_at = 0; fail_at < 2; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        gpi_pool pool = {.threads.count = 4, .allocator = test_allocator(&heap)};
        for (uint32_t count = 0; count <= TASKS; count++) CHECK(runs_each_task_once(&pool, count));
        CHECK_EQUAL(heap.allocations, GPI_HAVE_THREADS ? 1 + fail_at : 0);
        gpi_pool_destroy(&pool);
        CHECK_EQUAL(heap.live, 0);
    }
}

static void run_backwards(void *user, gp_task *task, void *context, uint32_t count)
{
    ++*(int *)user;
    while (count--) task(context, count);
}

TEST(a_hook_takes_the_place_of_the_threads)
{
    int calls = 0;
    gpi_pool pool = {.threads = {.parallel_for = run_backwards, .user = &calls, .count = 4}};
    CHECK(runs_each_task_once(&pool, TASKS));
    CHECK(calls == 1 && !pool.workers);
}

typedef struct submitters {
    gpi_pool *pool;
    int failures[SUBMITTERS];
} submitters;

static void submit_jobs(void *context, uint32_t index)
{
    submitters *all = context;
    for (uint32_t i = 0; i < 3 * TASKS; i++)
        all->failures[index] += !runs_each_task_once(all->pool, i % TASKS);
}

TEST(other_threads_and_the_pools_own_submit_at_once)
{
    gpi_pool pool = {.threads.count = 3}, others = {.threads.count = SUBMITTERS};
    submitters all = {.pool = &pool};
    gpi_parallel_for(&others, submit_jobs, &all, SUBMITTERS);
    gpi_parallel_for(&pool, submit_jobs, &all, SUBMITTERS);
    for (int i = 0; i < SUBMITTERS; i++) CHECK_EQUAL(all.failures[i], 0);
    gpi_pool_destroy(&pool);
    gpi_pool_destroy(&others);
}

#if GPI_HAVE_THREADS
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns only once three tasks run at the same time. */
static void meet(void *context, uint32_t index)
{
    (void)index;
    __atomic_fetch_add((int *)context, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n((int *)context, __ATOMIC_RELAXED) < 3) sched_yield();
}

/* Neither ThreadSanitizer nor qemu lets the child of a threaded process start threads. */
static bool child_may_start_threads(void)
{
#if defined(__SANITIZE_THREAD__) || !defined(__x86_64__)
    return false;
#elif defined(__has_feature)
    return !__has_feature(thread_sanitizer);
#else
    return true;
#endif
}

TEST(a_forked_child_uses_or_destroys_its_parents_pool)
{
    enum { SECONDS_BEFORE_A_HANG = 60 };
    test_heap heap = {0};
    gpi_pool pool = {.threads.count = 3, .allocator = test_allocator(&heap)};
    alarm(SECONDS_BEFORE_A_HANG);
    for (int round = 0; round < 4; round++) {
        gpi_parallel_for(&pool, meet, &(int){0}, 3);
        pid_t child = fork();
        REQUIRE(child >= 0);
        if (child == 0) {
            alarm(SECONDS_BEFORE_A_HANG);
            if (round % 2 && child_may_start_threads()) gpi_parallel_for(&pool, meet, &(int){0}, 3);
            gpi_pool_destroy(&pool);
            _exit(heap.live != 0);
        }
        int status = -1;
        waitpid(child, &status, 0);
        CHECK_EQUAL(status, 0);
    }
    alarm(0);
    gpi_pool_destroy(&pool);
}
#endif
