#include "base/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(sizeof(pthread_t) <= sizeof(uint64_t), "gpi_thread is too small");
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(gpi_mutex), "gpi_mutex is too small");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(gpi_condition), "gpi_condition is too small");
_Static_assert(PATH_MAX <= GPI_PATH_CAPACITY, "realpath writes up to PATH_MAX bytes");

void gpi_advise_huge_pages(void *block, size_t size)
{
#if GPI_HAVE_HUGE_PAGES
    madvise(block, size, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

uint32_t gpi_core_count(void)
{
    if (!GPI_HAVE_THREADS) return 1;
#ifdef __linux__
    /* A job runner may grant fewer cores than the machine has. */
    cpu_set_t granted;
    if (sched_getaffinity(0, sizeof granted, &granted) == 0) return (uint32_t)CPU_COUNT(&granted);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : (uint32_t)count;
}

uint64_t gpi_process_id(void)
{
    return (uint64_t)getpid();
}

static void *run_thread(void *argument)
{
    const gpi_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool gpi_thread_start(gpi_thread *thread, void (*run)(void *argument), void *argument)
{
    thread->run = run;
    thread->argument = argument;
    /* A thread's own faults still reach the program's handlers, and so does a profiler. */
    static const int kept[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) sigdelset(&blocked, kept[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create((pthread_t *)thread->opaque, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void gpi_thread_join(gpi_thread *thread)
{
    pthread_t id;
    memcpy(&id, thread->opaque, sizeof id);
    pthread_join(id, NULL);
}

void gpi_mutex_init(gpi_mutex *mutex)
{
    pthread_mutex_init((pthread_mutex_t *)mutex, NULL);
}

void gpi_mutex_destroy(gpi_mutex *mutex)
{
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

void gpi_mutex_lock(gpi_mutex *mutex)
{
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void gpi_mutex_unlock(gpi_mutex *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void gpi_condition_init(gpi_condition *condition)
{
    pthread_cond_init((pthread_cond_t *)condition, NULL);
}

void gpi_condition_destroy(gpi_condition *condition)
{
    pthread_cond_destroy((pthread_cond_t *)condition);
}

void gpi_condition_wait(gpi_condition *condition, gpi_mutex *mutex)
{
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}

void gpi_condition_signal(gpi_condition *condition)
{
    pthread_cond_signal((pthread_cond_t *)condition);
}

void gpi_condition_broadcast(gpi_condition *condition)
{
    pthread_cond_broadcast((pthread_cond_t *)condition);
}

static gpi_file_status status_of(const struct stat *facts)
{
    gpi_file_kind kind = S_ISREG(facts->st_mode)    ? GPI_FILE_REGULAR
                         : S_ISFIFO(facts->st_mode) ? GPI_FILE_PIPE
                         : S_ISDIR(facts->st_mode)  ? GPI_FILE_FOLDER
                                                    : GPI_FILE_DEVICE;
    return (gpi_file_status){kind, (uint64_t)facts->st_size, facts->st_dev, facts->st_ino};
}

bool gpi_path_status(const char *path, gpi_file_status *status)
{
    struct stat facts;
    if (stat(path, &facts) != 0) return false;
    *status = status_of(&facts);
    return true;
}

bool gpi_path_resolve(const char *path, char real[GPI_PATH_CAPACITY])
{
    return realpath(path, real);
}

bool gpi_path_match_case(const char *folder, char *name)
{
    DIR *entries = opendir(folder);
    if (!entries) return false;
    bool found = false;
    for (const struct dirent *entry = NULL; (entry = readdir(entries));) {
        if (strcasecmp(entry->d_name, name) != 0 || (found && strcmp(entry->d_name, name) > 0))
            continue;
        memcpy(name, entry->d_name, strlen(name));
        found = true;
    }
    closedir(entries);
    if (!found) errno = ENOENT;
    return found;
}

bool gpi_file_open(const char *path, gpi_file *file)
{
    *file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    return *file >= 0;
}

bool gpi_file_open_below(const char *root, char *path, gpi_file *file)
{
    int at = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    char *rest = NULL;
    for (char *name = strtok_r(path + strlen(root), "/", &rest), *next = NULL; name && at >= 0;
         name = next) {
        next = strtok_r(NULL, "/", &rest);
        int kind = next ? O_PATH | O_DIRECTORY : O_RDONLY | O_NONBLOCK | O_NOCTTY;
        int inner = openat(at, name, kind | O_NOFOLLOW | O_CLOEXEC), cause = errno;
        close(at);
        errno = cause;
        at = inner;
    }
    *file = at;
    return at >= 0;
}

bool gpi_file_get_status(gpi_file file, gpi_file_status *status)
{
    struct stat facts;
    if (fstat((int)file, &facts) != 0) return false;
    *status = status_of(&facts);
    return true;
}

bool gpi_file_read(gpi_file file, void *to, size_t capacity, size_t *size)
{
    ssize_t got = 0;
    while ((got = read((int)file, to, capacity)) < 0)
        if (errno != EINTR) return false;
    *size = (size_t)got;
    return true;
}

void gpi_file_close(gpi_file file)
{
    close((int)file);
}
