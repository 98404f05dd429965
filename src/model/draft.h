/* A model while it is being made, from a file or from arrays. A draft keeps its first failure, so
 * most functions here need not say why they returned false or NULL. */
#ifndef GPI_MODEL_DRAFT_H
#define GPI_MODEL_DRAFT_H

#include "base/table.h"
#include "model/model.h"

/* What a message is about. It is spelled as a JSON pointer only when there is a message. */
typedef struct gpi_place {
    const gpi_json *value; /* or else: */
    const char *list, *sublist;
    uint32_t index, subindex;
} gpi_place;

typedef enum gpi_job {
    GPI_JOB_PLAN,
    GPI_JOB_FLOATS,
    GPI_JOB_RANGE,
    GPI_JOB_BOUNDS,
    GPI_JOB_ELEMENTS,
    GPI_JOB_INFLUENCES,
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

enum { GPI_WARNING_KINDS = 48 };

typedef struct gpi_draft {
    gp_model *model;
    gp_error error;
    gpi_place place;
    uint64_t planned; /* bytes that the file's counts ask for */
    uint64_t scanned; /* bytes read by jobs */
    gpi_arena scratch;
    gpi_table memos;
    gpi_memo passing_memo;
    struct {
        const char *format;
        uint32_t count;
    } warned[GPI_WARNING_KINDS];
} gpi_draft;

/* The limits of options that may be NULL, with the defaults filled in. */
gp_limits gpi_limits_of(const gp_load_options *options);

bool gpi_draft_start(gpi_draft *draft, const gp_load_options *options);

/* Frees the draft. Returns its model if `keep` and nothing failed. */
gp_model *gpi_draft_end(gpi_draft *draft, bool keep, gp_error *error);

static inline bool gpi_draft_ok(const gpi_draft *draft)
{
    return draft->error.status == GP_OK;
}

/* Each sets the place of the next messages, and returns the draft. */
static inline gpi_draft *gpi_at(gpi_draft *draft, const gpi_json *value)
{
    draft->place = (gpi_place){.value = value};
    return draft;
}

static inline gpi_draft *gpi_at_item(gpi_draft *draft, const char *list, uint32_t index)
{
    draft->place = (gpi_place){.list = list, .index = index};
    return draft;
}

/* `member` is appended to the place: "/indices", or "". The first two return false. */
__attribute__((format(printf, 4, 5), cold)) bool
gpi_refuse(gpi_draft *draft, gp_status status, const char *member, const char *format, ...);
#define GPI_MALFORMED(draft, ...) gpi_refuse(draft, GP_ERROR_FORMAT, __VA_ARGS__)
__attribute__((format(printf, 3, 4), cold)) void gpi_warn(gpi_draft *draft, const char *member,
                                                          const char *format, ...);
__attribute__((cold)) bool gpi_refuse_memory(gpi_draft *draft);

/* What is left of the memory limit. */
uint64_t gpi_draft_room(const gpi_draft *draft);

/* Whether this many more bytes are within the limit. */
bool gpi_afford(gpi_draft *draft, uint64_t size);

/* Adds to what will be needed, so that a file that asks too much is refused before it gets any. */
bool gpi_plan(gpi_draft *draft, uint64_t size);

/* Zeroed memory that lasts as long as the model, or as the draft. */
void *gpi_take(gpi_draft *draft, uint64_t count, size_t size);
void *gpi_take_scratch(gpi_draft *draft, uint64_t count, size_t size);
#define GPI_TAKE(draft, type, count) ((type *)gpi_take(draft, count, sizeof(type)))
#define GPI_SCRATCH(draft, type, count) ((type *)gpi_take_scratch(draft, count, sizeof(type)))

/* Keeps bytes for the model's life, borrowed or copied. On failure they are released. */
const void *gpi_hold(gpi_draft *draft, gp_bytes bytes);

/* The memo of a job on an accessor, told apart further by two details. One that is not `done` is
 * the caller's to fill. A small accessor's is not kept: fill it after any job that this one needs.
 */
gpi_memo *gpi_recall(gpi_draft *draft, gpi_job job, const gp_accessor *accessor, uint64_t detail,
                     uint64_t second_detail);

/* Counts the bytes that a job is about to read, which bounds the time that any file can take. */
bool gpi_spend(gpi_draft *draft, uint64_t size);

/* An accessor as floats: its own bytes where they are that. NULL data on failure. */
gpi_stream gpi_float_stream(gpi_draft *draft, const gp_accessor *accessor);

/* Sets a node's defaults, and its matrix, which must be finite, with the `trs` that it implies. */
void gpi_node_init(gp_node *node);
bool gpi_node_set_matrix(gpi_draft *draft, gp_node *node, const gp_mat4 *matrix);

/* The steps that complete a model whose indices are in range, in their order. The first two need
 * no vertex data. */
bool gpi_link_nodes(gpi_draft *draft); /* from `children` */
bool gpi_plan_meshes(gpi_draft *draft);
bool gpi_make_geometries(gpi_draft *draft);
bool gpi_make_tracks(gpi_draft *draft); /* from each track's `width` and `field` */

/* Marks the `field` of a track whose values are to be taken from one. */
#define GPI_FIELD_COMPLEMENT 0x80000000U

/* Checks and repairs a geometry's joints and weights, for skins of at least `joint_count`. */
bool gpi_make_influences(gpi_draft *draft, gpi_geometry *geometry, uint32_t joint_count);

/* Whether an attribute is called `prefix` and a number. */
bool gpi_attribute_set(const gp_attribute *attribute, const char *prefix, uint32_t *set);

/* An attribute's accessor, if it covers the geometry and is as wide as wanted, else NULL. */
gp_accessor *gpi_attribute_accessor(gpi_draft *draft, const gpi_geometry *geometry,
                                    const gp_attribute *attribute, uint32_t least_width,
                                    uint32_t most_width);

#endif
