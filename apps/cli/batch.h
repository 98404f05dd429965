/* The rule that an output holds one run. A record beside the frames says which, and each process
 * that writes frames holds a shared lock on it. Another run's frames are removed before the record
 * changes, so a kill at any moment leaves part of one run or of the other. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "frames.h"
#include "json_value.h"

typedef struct batch batch;

/* What `map` and `render` each know about their own files. */
typedef struct batch_kind {
    /* Adds to the record. It may be NULL. */
    void (*describe)(batch *self, app_json *json);
    bool (*holds_frames)(batch *self);
    /* For frames with no record, as version 1.0 wrote them: refuses unless they fit this run. */
    void (*check_unrecorded)(batch *self);
    /* Removes the files of an earlier run, whose record may be a null value. */
    void (*clear)(batch *self, const json_value *record);
} batch_kind;

/* Frame N is at the prefix, then N with at least `digits` digits, then the suffix. */
typedef struct frame_names {
    char *prefix, *suffix;
    int digits;
} frame_names;

struct batch {
    invocation *run;
    frames *list;
    const batch_kind *kind;
    void *owner;
    frame_names names;
    char *folder, *record_path; /* the caller fills the fields up to here, and hands them over */

    app_text record, path;
    int lock;    /* the open record, or -1 until the folder is claimed */
    bool adopts; /* the frames that are there are this run's */
};

/* Changes nothing. Fails if the run may neither join nor replace what is there. */
void batch_open(batch *self);
void batch_close(batch *self);

/* Puts the started files in place. The first call makes the folder this run's, as late as can be,
 * so that a run which fails at once leaves the old one whole. */
void batch_commit(batch *self);

/* Whether a frame that is there and whole may stay. */
bool batch_resumes(const batch *self);

/* Valid until the next call. */
const char *batch_frame_path(batch *self, size_t frame);

/* The numbers of the frames that have an entry in the folder, ascending, for the caller to free. */
size_t *batch_list_frames(const batch *self, size_t *count);

/* Ends the program. The format, which is app_say's, completes "holds another run, ...". */
_Noreturn void batch_refuse(const batch *self, const char *format, ...) APP_FORMAT(2);

#endif
