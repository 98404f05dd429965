/* A model's memory and life, and the messages about it. */
#include "model/builder.h"

#include "base/error.h"
#include "json/pointer.h"
#include "json/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { ARENA_ALIGNMENT = 8, ARENA_HEADER = 16, ARENA_BLOCK = 16 << 10 };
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
    size_t size = (size_t)wanted, whole = size > ARENA_BLOCK / 4 ? size : ARENA_BLOCK;
    uint8_t *block = gpi_alloc_zeroed(&builder->model->memory, ARENA_HEADER + whole, 1);
    if (!block) {
        gpi_builder_fail_memory(builder);
        return NULL;
    }
    *(void **)block = arena->blocks;
    arena->blocks = block;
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

__attribute__((format(printf, 5, 0))) static void describe(const gpi_model_builder *builder,
                                                           gp_error *error, gp_status status,
                                                           const char *member, const char *format,
                                                           va_list arguments)
{
    char where[WHERE_SIZE] = "", message[MESSAGE_SIZE];
    gpi_place place = builder->place;
    if (place.value) gpi_json_locate(&builder->model->document, place.value, where, sizeof where);
    else if (place.sublist)
        snprintf(where, sizeof where, "/%s/%u/%s/%u", place.list, place.index, place.sublist,
                 place.subindex);
    else if (place.list) snprintf(where, sizeof where, "/%s/%u", place.list, place.index);
    size_t length = strlen(where);
    snprintf(where + length, sizeof where - length, "%s", member);
    vsnprintf(message, sizeof message, format, arguments);
    blot_controls(where);
    blot_controls(message);
    gpi_fail(error, status, where, "%s", message);
}

bool gpi_builder_fail(gpi_model_builder *builder, gp_status status, const char *member,
                      const char *format, ...)
{
    if (!gpi_builder_ok(builder)) return false;
    va_list arguments;
    va_start(arguments, format);
    describe(builder, &builder->error, status, member, format, arguments);
    va_end(arguments);
    return false;
}

bool gpi_builder_fail_memory(gpi_model_builder *builder)
{
    if (gpi_builder_ok(builder)) gpi_fail_memory(&builder->error);
    return false;
}

/* How many warnings have had this format, this one included. */
static uint32_t count_warning(gpi_model_builder *builder, const char *format)
{
    size_t kind = 0;
    while (kind + 1 < GPI_WARNING_KINDS && builder->warned[kind].format &&
           builder->warned[kind].format != format)
        kind++;
    builder->warned[kind].format = format;
    return ++builder->warned[kind].count;
}

static const char *keep_text(gpi_model_builder *builder, const char *text, const char *ending)
{
    size_t size = strlen(text) + strlen(ending) + 1;
    char *copy = gpi_builder_alloc(builder, size, 1);
    if (copy) snprintf(copy, size, "%s%s", text, ending);
    return copy;
}

void gpi_warn(gpi_model_builder *builder, const char *member, const char *format, ...)
{
    uint32_t count = count_warning(builder, format);
    if (count > WARNINGS_OF_A_KIND) return;
    gp_error text;
    va_list arguments;
    va_start(arguments, format);
    describe(builder, &text, GP_OK, member, format, arguments);
    va_end(arguments);
    const char *ending = count == WARNINGS_OF_A_KIND ? " (any more like this are not listed)" : "";
    gp_warning warning = {.where = keep_text(builder, text.where, ""),
                          .message = keep_text(builder, text.message, ending)};
    gp_model *model = builder->model;
    if (GPI_RESERVE(&model->memory, model->warnings, model->warning_count + 1))
        model->warnings[model->warning_count++] = warning;
    else gpi_builder_fail_memory(builder);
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
    return true;
}

gp_model *gpi_builder_end(gpi_model_builder *builder, bool keep, gp_error *error)
{
    gp_model *model = builder->model;
    builder->model = NULL;
    arena_free(&builder->scratch);
    gpi_table_free(&builder->memos);
    gpi_free(builder->joint_marks);
    builder->joint_marks = NULL;
    if (keep && gpi_builder_ok(builder)) return model;
    if (error) *error = builder->error;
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
    for (uint32_t i = 0; model->geometries && i < model->geometry_count; i++)
        gpi_free(model->geometries[i].topology);
    arena_free(&model->arena);
    gpi_free(model->document.text);
    gpi_free(model->document.values);
    gpi_free(model->warnings);
    gpi_free(model);
}
