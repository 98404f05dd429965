/* A model while it is being made, from a file or from arrays. A builder keeps its first failure, so
 * most functions here need not say why they returned false or NULL. */
#ifndef GPI_MODEL_BUILDER_H
#define GPI_MODEL_BUILDER_H

#include "base/table.h"
#include "model/model.h"

/* What a message is about. It is spelled as a JSON pointer only when there is a message. */
typedef struct gpi_place {
    const gpi_json *value; /* or else: */
    const char *list, *sublist;
    uint32_t index, subindex;
} gpi_place;

typedef struct gpi_subject {
    gpi_place place;
    const char *member, *format;
} gpi_subject;

typedef enum gpi_job {
    GPI_JOB_PLAN,
    GPI_JOB_FLOATS,
    GPI_JOB_RANGE,
    GPI_JOB_BOUNDS,
    GPI_JOB_ELEMENTS,
    GPI_JOB_INFLUENCES,
    GPI_JOB_JOINTS,
    GPI_JOB_KEYS
} gpi_job;

/* Work is remembered by the bytes that it read, so accessors that are shared or alike cost once. */
typedef struct gpi_memo {
    uint64_t key[5];
    bool done;
    const void *data;
    uint32_t low, high;
    gp_box bounds;
} gpi_memo;

/* A file counts as this many bytes more than it has, so that small ones have some room. */
enum { GPI_LEAST_INPUT = 1 << 20 };

typedef struct gpi_model_builder {
    gp_model *model;
    gp_error error; /* with no `where` yet: see gpi_builder_report */
    gpi_subject fault;
    gpi_place place;
    uint64_t planned;   /* bytes that the file's counts ask for */
    uint64_t scanned;   /* bytes read by jobs */
    uint64_t input;     /* bytes that were given */
    uint64_t amplified; /* bytes of work and memory that those do not hold */
    gpi_arena scratch;
    gpi_table memos;
    gpi_memo passing_memo;
    uint8_t *joint_marks; /* by joint; all zero between uses */
    gpi_table warned;     /* by kind of warning: how many there have been */
    bool restarts;        /* the greatest index always restarts a strip, a fan or a loop */
    bool quiet;           /* no warnings are kept */
    /* Whether a fault in an item must fail the load. NULL means always. */
    bool (*is_essential)(struct gpi_model_builder *builder, gp_kind kind, uint32_t index);
} gpi_model_builder;

bool gpi_builder_start(gpi_model_builder *builder, const gp_load_options *options);

/* Frees the builder. Returns its model if `keep` and nothing failed. */
gp_model *gpi_builder_end(gpi_model_builder *builder, bool keep, gp_error *error);

static inline bool gpi_builder_ok(const gpi_model_builder *builder)
{
    return builder->error.status == GP_OK;
}

/* Gives the caller the failure, if there is one. */
gp_status gpi_builder_report(const gpi_model_builder *builder, gp_error *error);

/* Each sets the place of the next messages, and returns the builder. */
static inline gpi_model_builder *gpi_at(gpi_model_builder *builder, const gpi_json *value)
{
    builder->place = (gpi_place){.value = value};
    return builder;
}

static inline gpi_model_builder *gpi_at_item(gpi_model_builder *builder, const char *list,
                                             uint32_t index)
{
    builder->place = (gpi_place){.list = list, .index = index};
    return builder;
}

/* `member` is a literal that is appended to the place: "/indices", or "". The first two return
 * false. */
__attribute__((format(printf, 4, 5), cold)) bool gpi_builder_fail(gpi_model_builder *builder,
                                                                  gp_status status,
                                                                  const char *member,
                                                                  const char *format, ...);
#define GPI_MALFORMED(builder, ...) gpi_builder_fail(builder, GP_ERROR_FORMAT, __VA_ARGS__)
__attribute__((format(printf, 3, 4), cold)) void
gpi_warn(gpi_model_builder *builder, const char *member, const char *format, ...);
__attribute__((cold)) bool gpi_builder_fail_memory(gpi_model_builder *builder);

/* The one way past a fault: the failure becomes a warning that ends in `outcome`, and the caller
 * goes on without the thing. False, with the failure kept, unless it is the file that is malformed.
 */
__attribute__((cold)) bool gpi_drop(gpi_model_builder *builder, const char *outcome);

/* The same for a whole item of one of the model's lists, unless the shown geometry rests on it. */
__attribute__((cold)) bool gpi_drop_item(gpi_model_builder *builder, gp_kind kind, uint32_t index);

/* The bytes of work and memory that the input may ask for without holding them. */
uint64_t gpi_builder_allowance(const gpi_model_builder *builder);

/* Counts toward that allowance. `what` is a plural. */
bool gpi_amplify(gpi_model_builder *builder, uint64_t size, const char *what);
__attribute__((cold)) bool gpi_refuse_amplification(gpi_model_builder *builder, const char *what);

/* What is left of the memory limit. */
uint64_t gpi_builder_room(const gpi_model_builder *builder);

/* Whether this many more bytes are within the limit. */
bool gpi_builder_check_budget(gpi_model_builder *builder, uint64_t size);

/* Adds to what will be needed, so that a file that asks too much is refused before it gets any. */
bool gpi_plan(gpi_model_builder *builder, uint64_t size);

/* Zeroed memory that lasts as long as the model, or as the builder. */
void *gpi_builder_alloc(gpi_model_builder *builder, uint64_t count, size_t size);
void *gpi_builder_alloc_scratch(gpi_model_builder *builder, uint64_t count, size_t size);
#define GPI_BUILDER_NEW(builder, type, count)                                                      \
    ((type *)gpi_builder_alloc(builder, count, sizeof(type)))
#define GPI_SCRATCH(builder, type, count)                                                          \
    ((type *)gpi_builder_alloc_scratch(builder, count, sizeof(type)))

/* Keeps bytes for the model's life, borrowed or copied. On failure they are released. */
const void *gpi_builder_retain_bytes(gpi_model_builder *builder, gp_bytes bytes);

/* The memo of a job on an accessor, told apart further by two details. One that is not `done` is
 * the caller's to fill. A small accessor's is not kept: fill it after any job that this one needs.
 */
gpi_memo *gpi_builder_memo(gpi_model_builder *builder, gpi_job job, const gp_accessor *accessor,
                           uint64_t detail, uint64_t second_detail);

/* Counts the bytes that a job is about to read, which bounds the time that any file can take. */
bool gpi_builder_charge_work(gpi_model_builder *builder, uint64_t size);

#endif
