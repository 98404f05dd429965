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

enum { GPI_WARNING_KINDS = 48 };

typedef struct gpi_model_builder {
    gp_model *model;
    gp_error error;
    gpi_place place;
    uint64_t planned; /* bytes that the file's counts ask for */
    uint64_t scanned; /* bytes read by jobs */
    gpi_arena scratch;
    gpi_table memos;
    gpi_memo passing_memo;
    uint8_t *joint_marks; /* by joint; all zero between uses */
    struct {
        const char *format;
        uint32_t count;
    } warned[GPI_WARNING_KINDS];
} gpi_model_builder;

/* The limits of options that may be NULL, with the defaults filled in. */
gp_limits gpi_limits_of(const gp_load_options *options);

bool gpi_builder_start(gpi_model_builder *builder, const gp_load_options *options);

/* Frees the builder. Returns its model if `keep` and nothing failed. */
gp_model *gpi_builder_end(gpi_model_builder *builder, bool keep, gp_error *error);

static inline bool gpi_builder_ok(const gpi_model_builder *builder)
{
    return builder->error.status == GP_OK;
}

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

/* `member` is appended to the place: "/indices", or "". The first two return false. */
__attribute__((format(printf, 4, 5), cold)) bool gpi_builder_fail(gpi_model_builder *builder,
                                                                  gp_status status,
                                                                  const char *member,
                                                                  const char *format, ...);
#define GPI_MALFORMED(builder, ...) gpi_builder_fail(builder, GP_ERROR_FORMAT, __VA_ARGS__)
__attribute__((format(printf, 3, 4), cold)) void
gpi_warn(gpi_model_builder *builder, const char *member, const char *format, ...);
__attribute__((cold)) bool gpi_builder_fail_memory(gpi_model_builder *builder);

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

/* An accessor as floats: its own bytes where they are that. NULL data on failure. */
gpi_stream gpi_float_stream(gpi_model_builder *builder, const gp_accessor *accessor);

/* Sets a node's defaults, and its matrix, which must be finite, with the `trs` that it implies. */
void gpi_node_init(gp_node *node);
bool gpi_node_set_matrix(gpi_model_builder *builder, gp_node *node, const gp_mat4 *matrix);

/* The steps that complete a model whose indices are in range, in their order. The first two need
 * no vertex data. */
bool gpi_link_nodes(gpi_model_builder *builder); /* from `children` */
bool gpi_plan_meshes(gpi_model_builder *builder);
bool gpi_make_geometries(gpi_model_builder *builder);
bool gpi_make_tracks(gpi_model_builder *builder); /* from each track's `width` and `field` */

/* Marks the `field` of a track whose values are to be taken from one. */
#define GPI_FIELD_COMPLEMENT 0x80000000U

/* Checks and repairs a geometry's joints and weights, for skins of at least `joint_count`. */
bool gpi_make_influences(gpi_model_builder *builder, gpi_geometry *geometry, uint32_t joint_count);

/* Whether an attribute is called `prefix` and a number. */
bool gpi_attribute_set(const gp_attribute *attribute, const char *prefix, uint32_t *set);

/* An attribute's accessor, if it covers the geometry and is as wide as wanted, else NULL. */
gp_accessor *gpi_attribute_accessor(gpi_model_builder *builder, const gpi_geometry *geometry,
                                    const gp_attribute *attribute, uint32_t least_width,
                                    uint32_t most_width);

#endif
