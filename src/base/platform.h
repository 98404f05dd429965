/* All that the library asks of the operating system. A port supplies these in a file of its own. */
#ifndef GPI_BASE_PLATFORM_H
#define GPI_BASE_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Memory. */

#ifdef __linux__
#define GPI_HAVE_HUGE_PAGES 1
#else
#define GPI_HAVE_HUGE_PAGES 0
#endif

/* Asks for huge pages behind a block that is aligned to them. It is only a hint. */
void gpi_advise_huge_pages(void *block, size_t size);

/* Threads. Each object must stay where it is while it is in use. */

#ifdef __EMSCRIPTEN__
#define GPI_HAVE_THREADS 0
#else
#define GPI_HAVE_THREADS 1
#endif

typedef struct gpi_thread {
    void (*run)(void *argument);
    void *argument;
    uint64_t opaque[1];
} gpi_thread;

typedef struct gpi_mutex {
    uint64_t opaque[8];
} gpi_mutex;

typedef struct gpi_condition {
    uint64_t opaque[8];
} gpi_condition;

/* The cores that this process may run on; at least 1. */
uint32_t gpi_core_count(void);

/* Differs in a forked child, which has none of its parent's threads. */
uint64_t gpi_process_id(void);

/* The thread takes none of the signals that are sent to the process. */
bool gpi_thread_start(gpi_thread *thread, void (*run)(void *argument), void *argument);
void gpi_thread_join(gpi_thread *thread);

void gpi_mutex_init(gpi_mutex *mutex);
void gpi_mutex_destroy(gpi_mutex *mutex);
void gpi_mutex_lock(gpi_mutex *mutex);
void gpi_mutex_unlock(gpi_mutex *mutex);

void gpi_condition_init(gpi_condition *condition);
void gpi_condition_destroy(gpi_condition *condition);
void gpi_condition_wait(gpi_condition *condition, gpi_mutex *mutex);
void gpi_condition_signal(gpi_condition *condition);
void gpi_condition_broadcast(gpi_condition *condition);

/* One turn of a spin-wait. */
static inline void gpi_cpu_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Files. Paths are UTF-8 with forward slashes. A call that returns false has set errno. */

enum { GPI_PATH_CAPACITY = 4096 };

typedef intptr_t gpi_file;

typedef enum gpi_file_kind {
    GPI_FILE_REGULAR,
    GPI_FILE_PIPE,
    GPI_FILE_FOLDER,
    GPI_FILE_DEVICE
} gpi_file_kind;

typedef struct gpi_file_status {
    gpi_file_kind kind;
    uint64_t size;
    uint64_t device, inode; /* together they identify the file */
} gpi_file_status;

bool gpi_path_status(const char *path, gpi_file_status *status);

/* The absolute path of what exists, free of links, dots and doubled slashes. */
bool gpi_path_resolve(const char *path, char real[GPI_PATH_CAPACITY]);

/* Replaces `name` by the first name in the folder that differs from it only in letter case. */
bool gpi_path_match_case(const char *folder, char *name);

/* Both open for reading. The second takes resolved paths, overwrites `path` and follows no link
 * below `root`, so one that appears after a check cannot lead it out. Nor does it wait for a pipe.
 */
bool gpi_file_open(const char *path, gpi_file *file);
bool gpi_file_open_below(const char *root, char *path, gpi_file *file);

bool gpi_file_get_status(gpi_file file, gpi_file_status *status);

/* `*size` is 0 at the end of the file. */
bool gpi_file_read(gpi_file file, void *to, size_t capacity, size_t *size);
void gpi_file_close(gpi_file file);

#endif
