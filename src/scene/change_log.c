#include "scene/change_log.h"

void gpi_log_change(gpi_change_log *log, uint64_t revision, gpi_change_kind kind, uint32_t first,
                    uint32_t end)
{
    if (first == end) return;
    gpi_change *last = &log->entries[(log->count - 1) % GPI_CHANGE_LOG_SIZE];
    /* A drag repeats one change, and one edit often runs over neighbouring slots. */
    if (log->count && last->kind == kind &&
        ((last->first == first && last->end == end) ||
         (last->revision == revision && last->end == first))) {
        last->revision = revision;
        last->end = end;
        return;
    }
    gpi_change *entry = &log->entries[log->count++ % GPI_CHANGE_LOG_SIZE];
    log->forgotten = entry->revision;
    *entry = (gpi_change){revision, kind, first, end};
}

bool gpi_log_replay(const gpi_change_log *log, uint64_t since,
                    void (*changed)(void *context, const gpi_change *change), void *context)
{
    if (since < log->forgotten) return false;
    for (uint64_t age = 1; age <= log->count && age <= GPI_CHANGE_LOG_SIZE; age++) {
        const gpi_change *entry = &log->entries[(log->count - age) % GPI_CHANGE_LOG_SIZE];
        if (entry->revision <= since) break;
        changed(context, entry);
    }
    return true;
}
