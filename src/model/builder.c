/* A model's memory and life, and the messages about it. */
#include "model/builder.h"

#include "base/error.h"
#include "geometry/topology.h"
#include "model/metadata.h"
#include "json/pointer.h"
#include "json/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { ARENA_ALIGNMENT = 8, ARENA_HEADER = 16, FIRST_BLOCK = 1 << 10, LARGEST_BLOCK = 16 << 10 };
enum { WARNINGS_OF_A_KIND = 5, MESSAGE_SIZE = 512, WHERE_SIZE = 256 };

typedef struct gpi_hold_entry {
    gp_bytes bytes;
    struct gpi_hold_entry *next;
} gpi_hold_entry;

static void arena_free(gpi_arena *arena)
{
    while (arena->blocks) {
        void *block = arena->blocks;
        arena->blocks = *(void **)block;
        gpi_free(block);
    }
}

static void *arena_take(gpi_model_builder *builder, gpi_arena *arena, uint64_t count,
                        size_t item_size)
{
    /* Counts are at most products of two 32-bit numbers, which no limit allows in full. */
    uint64_t wanted = count >> 48 ? UINT64_MAX / 2 : count * item_size;
    wanted = (wanted + ARENA_ALIGNMENT - (wanted > 0)) & ~(uint64_t)(ARENA_ALIGNMENT - 1);
    if (wanted <= arena->room) {
        arena->room -= (size_t)wanted;
        arena->next += wanted;
        return arena->next - wanted;
    }
    if (!gpi_builder_check_budget(builder, wanted)) return NULL;
    /* Blocks grow with the arena, so that a small model stays small. */
    size_t usual = arena->size < FIRST_BLOCK ? FIRST_BLOCK : arena->size;
    if (usual > LARGEST_BLOCK) usual = LARGEST_BLOCK;
    size_t size = (size_t)wanted, whole = size > usual / 2 ? size : usual;
    uint8_t *block = gpi_alloc_zeroed(&builder->model->memory, ARENA_HEADER + whole, 1);
    if (!block) {
        gpi_builder_fail_memory(builder);
        return NULL;
    }
    *(void **)block = arena->blocks;
    arena->blocks = block;
    arena->size += whole;
    if (whole > size) {
        arena->next = block + ARENA_HEADER + size;
        arena->room = whole - size;
    }
    return block + ARENA_HEADER;
}

void *gpi_builder_alloc(gpi_model_builder *builder, uint64_t count, size_t size)
{
    return arena_take(builder, &builder->model->arena, count, size);
}

void *gpi_builder_alloc_scratch(gpi_model_builder *builder, uint64_t count, size_t size)
{
    return arena_take(builder, &builder->scratch, count, size);
}

uint64_t gpi_builder_room(const gpi_model_builder *builder)
{
    uint64_t limit = builder->model->limits.memory, used = builder->model->memory.used;
    return used < limit ? limit - used : 0;
}

bool gpi_builder_check_budget(gpi_model_builder *builder, uint64_t size)
{
    return size <= gpi_builder_room(builder) ||
           gpi_builder_fail(
               builder, GP_ERROR_LIMIT, "",
               "the model needs at least %llu MiB decoded, over the memory limit of %llu MiB",
               (unsigned long long)((size + builder->model->memory.used) >> 20),
               (unsigned long long)(builder->model->limits.memory >> 20));
}

bool gpi_plan(gpi_model_builder *builder, uint64_t size)
{
    builder->planned += size;
    return gpi_builder_check_budget(builder, builder->planned);
}

uint64_t gpi_builder_allowance(const gpi_model_builder *builder)
{
    uint64_t allowance = 0;
    return __builtin_mul_overflow(builder->model->limits.amplification,
                                  builder->input + GPI_LEAST_INPUT, &allowance)
               ? UINT64_MAX
               : allowance;
}

bool gpi_refuse_amplification(gpi_model_builder *builder, const char *what)
{
    return gpi_builder_fail(builder, GP_ERROR_LIMIT, "",
                            "the file's %s are out of all proportion to its %llu bytes: over the "
                            "amplification limit of %llu",
                            what, (unsigned long long)builder->input,
                            (unsigned long long)builder->model->limits.amplification);
}

bool gpi_amplify(gpi_model_builder *builder, uint64_t size, const char *what)
{
    builder->amplified += size;
    return builder->amplified <= gpi_builder_allowance(builder) ||
           gpi_refuse_amplification(builder, what);
}

bool gpi_builder_charge_work(gpi_model_builder *builder, uint64_t size)
{
    builder->scanned += size;
    return builder->scanned / 2 <= builder->model->limits.memory ||
           gpi_builder_fail(builder, GP_ERROR_LIMIT, "",
                            "the file uses its data so many times that it comes to over twice the "
                            "memory limit");
}

const void *gpi_builder_retain_bytes(gpi_model_builder *builder, gp_bytes bytes)
{
    if (!bytes.release) {
        if (!gpi_builder_check_budget(builder, bytes.size)) return NULL;
        void *copy = gpi_alloc(&builder->model->memory, bytes.size, 1);
        if (!copy) {
            gpi_builder_fail_memory(builder);
            return NULL;
        }
        if (bytes.size) memcpy(copy, bytes.data, bytes.size);
        bytes = gpi_bytes_of_block(copy, bytes.size);
    }
    gpi_hold_entry *hold = GPI_BUILDER_NEW(builder, gpi_hold_entry, 1);
    if (!hold) {
        gpi_bytes_release(bytes);
        return NULL;
    }
    *hold = (gpi_hold_entry){bytes, builder->model->holds};
    builder->model->holds = hold;
    return bytes.data ? bytes.data : "";
}

gpi_memo *gpi_builder_memo(gpi_model_builder *builder, gpi_job job, const gp_accessor *accessor,
                           uint64_t detail, uint64_t second_detail)
{
    gpi_memo *memo = &builder->passing_memo;
    memo->done = false;
    if (accessor->count <= 16) return memo; /* quicker done than looked up */
    uint64_t layout = (uint64_t)accessor->stride << 32 | (uint32_t)accessor->component << 16 |
                      (uint32_t)accessor->type << 8 | (uint32_t)accessor->normalized;
    uint64_t key[GPI_COUNT_OF(memo->key)] = {(uintptr_t)accessor->data, layout,
                                             (uint64_t)job << 32 | accessor->count, detail,
                                             second_detail};
    uint64_t hash = 0;
    for (size_t i = 0; i < GPI_COUNT_OF(key); i++) hash = gpi_hash(hash + key[i]);
    gpi_memo *known = gpi_table_get(&builder->memos, hash);
    if (known) return memcmp(known->key, key, sizeof key) == 0 ? known : memo;
    memo = GPI_SCRATCH(builder, gpi_memo, 1);
    if (memo && gpi_table_set(&builder->model->memory, &builder->memos, hash, memo)) {
        memcpy(memo->key, key, sizeof key);
        return memo;
    }
    gpi_builder_fail_memory(builder);
    return NULL;
}

/* Messages quote the file, which must not be able to steer a terminal or add a line. A long quote
 * may have been cut inside a character. */
static void blot_controls(char *text)
{
    while (*text) {
        const uint8_t *at = (const uint8_t *)text;
        size_t size = gpi_character_size(text);
        if (!size || *at < 0x20 || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0)) *text++ = '?';
        else text += size;
    }
}

/* Finding a value's pointer takes a search, so it waits until a message is sure to be shown. */
static void spell_place(const gpi_model_builder *builder, gpi_subject subject,
                        char where[WHERE_SIZE])
{
    gpi_place place = subject.place;
    where[0] = '\0';
    const gpi_document *document = gpi_document_of(builder->model, place.value);
    if (document == &builder->model->schema) snprintf(where, WHERE_SIZE, GPI_SCHEMA_POINTER);
    if (place.value)
        gpi_json_locate(document, place.value, where + strlen(where), WHERE_SIZE - strlen(where));
    else if (place.sublist)
        snprintf(where, WHERE_SIZE, "/%s/%u/%s/%u", place.list, place.index, place.sublist,
                 place.subindex);
    else if (place.list) snprintf(where, WHERE_SIZE, "/%s/%u", place.list, place.index);
    size_t length = strlen(where);
    snprintf(where + length, WHERE_SIZE - length, "%s", subject.member ? subject.member : "");
    blot_controls(where);
}

gp_status gpi_builder_report(const gpi_model_builder *builder, gp_error *error)
{
    if (gpi_builder_ok(builder)) return GP_OK;
    char where[WHERE_SIZE] = "";
    if (builder->model) spell_place(builder, builder->fault, where);
    return gpi_fail(error, builder->error.status, where, "%s", builder->error.message);
}

/* The first failure is kept, except that one which may be dropped gives way to one which may not.
 */
static bool takes_failure(const gpi_model_builder *builder, gp_status status)
{
    return gpi_builder_ok(builder) ||
           (builder->error.status == GP_ERROR_FORMAT && status != GP_ERROR_FORMAT);
}

bool gpi_builder_fail(gpi_model_builder *builder, gp_status status, const char *member,
                      const char *format, ...)
{
    if (!takes_failure(builder, status)) return false;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    blot_controls(message);
    gpi_fail(&builder->error, status, NULL, "%s", message);
    builder->fault = (gpi_subject){builder->place, member, format};
    return false;
}

bool gpi_builder_fail_memory(gpi_model_builder *builder)
{
    if (!takes_failure(builder, GP_ERROR_MEMORY)) return false;
    gpi_fail_memory(&builder->error);
    builder->fault = (gpi_subject){0};
    return false;
}

/* How many warnings have been of this kind, this one included. */
static uint32_t count_warning(gpi_model_builder *builder, const char *format, const char *outcome)
{
    uint64_t kind = gpi_hash((uintptr_t)format) + (uintptr_t)outcome;
    uint32_t *count = gpi_table_get(&builder->warned, kind);
    if (count) return *count += *count <= WARNINGS_OF_A_KIND;
    count = GPI_SCRATCH(builder, uint32_t, 1);
    if (count && gpi_table_set(&builder->model->memory, &builder->warned, kind, count))
        return ++*count;
    gpi_builder_fail_memory(builder);
    return UINT32_MAX;
}

static const char *keep_text(gpi_model_builder *builder, const char *text)
{
    char *copy = gpi_builder_alloc(builder, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* `outcome` may be NULL. */
static void add_warning(gpi_model_builder *builder, gpi_subject subject, const char *message,
                        const char *outcome)
{
    if (builder->quiet) return;
    uint32_t count = count_warning(builder, subject.format, outcome);
    if (count > WARNINGS_OF_A_KIND) return;
    char where[WHERE_SIZE], text[MESSAGE_SIZE + WHERE_SIZE];
    spell_place(builder, subject, where);
    snprintf(text, sizeof text, "%s%s%s%s", message, outcome ? "; " : "", outcome ? outcome : "",
             count == WARNINGS_OF_A_KIND ? " (any more like this are not listed)" : "");
    blot_controls(text);
    gp_warning warning = {.where = keep_text(builder, where), .message = keep_text(builder, text)};
    gp_model *model = builder->model;
    if (GPI_RESERVE(&model->memory, model->warnings, model->warning_count + 1))
        model->warnings[model->warning_count++] = warning;
    else gpi_builder_fail_memory(builder);
}

void gpi_warn(gpi_model_builder *builder, const char *member, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    add_warning(builder, (gpi_subject){builder->place, member, format}, message, NULL);
}

bool gpi_drop(gpi_model_builder *builder, const char *outcome)
{
    if (builder->error.status != GP_ERROR_FORMAT) return false;
    gp_error fault = builder->error;
    builder->error.status = GP_OK;
    add_warning(builder, builder->fault, fault.message, outcome);
    return gpi_builder_ok(builder);
}

bool gpi_drop_item(gpi_model_builder *builder, gp_kind kind, uint32_t index)
{
    return builder->error.status == GP_ERROR_FORMAT && builder->is_essential &&
           !builder->is_essential(builder, kind, index) &&
           gpi_drop(builder, "the model is shown without it");
}

static bool is_zero(const uint64_t *words, size_t size)
{
    for (size_t i = 0; i < size / sizeof *words; i++)
        if (words[i]) return false;
    return true;
}

bool gpi_builder_start(gpi_model_builder *builder, const gp_load_options *options)
{
    static const gp_load_options defaults = {0};
    if (!options) options = &defaults;
    *builder =
        (gpi_model_builder){.model = gpi_alloc_detached(options->allocator, 1, sizeof(gp_model))};
    if (!builder->model) return gpi_builder_fail_memory(builder);
    *builder->model = (gp_model){.memory.allocator = options->allocator,
                                 .references = 1,
                                 .default_scene = GP_NONE,
                                 .limits = gpi_limits_of(options),
                                 .decoders = {options->image_decoder}};
    gp_material_init(&builder->model->default_material);
    return (is_zero(options->reserved, sizeof options->reserved) &&
            is_zero(options->limits.reserved, sizeof options->limits.reserved) &&
            is_zero(options->image_decoder.reserved, sizeof options->image_decoder.reserved)) ||
           gpi_builder_fail(builder, GP_ERROR_ARGUMENT, "", "the options' `reserved` must be zero");
}

gp_model *gpi_builder_end(gpi_model_builder *builder, bool keep, gp_error *error)
{
    gp_model *model = builder->model;
    gpi_builder_report(builder, error);
    builder->model = NULL;
    gpi_table_free(&builder->warned);
    arena_free(&builder->scratch);
    gpi_table_free(&builder->memos);
    gpi_free(builder->joint_marks);
    builder->joint_marks = NULL;
    if (keep && gpi_builder_ok(builder)) return model;
    gp_model_release(model);
    return NULL;
}

gp_model *gp_model_retain(gp_model *model)
{
    if (model) __atomic_fetch_add(&model->references, 1, __ATOMIC_RELAXED);
    return model;
}

void gp_model_release(gp_model *model)
{
    if (!model || __atomic_sub_fetch(&model->references, 1, __ATOMIC_ACQ_REL)) return;
    for (const gpi_hold_entry *hold = model->holds; hold; hold = hold->next)
        gpi_bytes_release(hold->bytes);
    for (uint32_t i = 0; i < model->sparse_count; i++)
        if (model->sparse[i]) gpi_free(model->sparse[i]->expanded);
    for (uint32_t i = 0; model->geometries && i < model->geometry_count; i++) {
        gpi_topology_free(model->geometries[i].topology);
        gpi_free(model->geometries[i].boundary);
        for (uint32_t set = 0; set < model->geometries[i].feature_set_count; set++)
            gpi_free(model->geometries[i].features[set].index);
    }
    arena_free(&model->arena);
    gpi_free(model->document.text);
    gpi_free(model->document.values);
    gpi_free(model->schema.text);
    gpi_free(model->schema.values);
    gpi_free(model->warnings);
    gpi_free(model);
}
