/* A model's memory and life, and the messages about it. */
#include "model/draft.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

enum { ARENA_ALIGNMENT = 8, ARENA_HEADER = 16, ARENA_BLOCK = 16 << 10 };
enum { WARNINGS_OF_A_KIND = 5, MESSAGE_SIZE = 512, WHERE_SIZE = 256 };
enum { DEEPEST_JSON = 4096 }; /* reading and writing it recurse */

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

static void *arena_take(gpi_draft *draft, gpi_arena *arena, uint64_t count, size_t item_size)
{
    /* Counts are at most products of two 32-bit numbers, which no limit allows in full. */
    uint64_t wanted = count >> 48 ? UINT64_MAX / 2 : count * item_size;
    wanted = (wanted + ARENA_ALIGNMENT - (wanted > 0)) & ~(uint64_t)(ARENA_ALIGNMENT - 1);
    if (wanted <= arena->room) {
        arena->room -= (size_t)wanted;
        arena->next += wanted;
        return arena->next - wanted;
    }
    if (!gpi_afford(draft, wanted)) return NULL;
    size_t size = (size_t)wanted, whole = size > ARENA_BLOCK / 4 ? size : ARENA_BLOCK;
    uint8_t *block = gpi_alloc_zeroed(&draft->model->memory, ARENA_HEADER + whole, 1);
    if (!block) {
        gpi_refuse_memory(draft);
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

void *gpi_take(gpi_draft *draft, uint64_t count, size_t size)
{
    return arena_take(draft, &draft->model->arena, count, size);
}

void *gpi_take_scratch(gpi_draft *draft, uint64_t count, size_t size)
{
    return arena_take(draft, &draft->scratch, count, size);
}

uint64_t gpi_draft_room(const gpi_draft *draft)
{
    uint64_t limit = draft->model->limits.memory, used = draft->model->memory.used;
    return used < limit ? limit - used : 0;
}

bool gpi_afford(gpi_draft *draft, uint64_t size)
{
    return size <= gpi_draft_room(draft) ||
           gpi_refuse(
               draft, GP_ERROR_LIMIT, "",
               "the model needs at least %llu MiB decoded, over the memory limit of %llu MiB",
               (unsigned long long)((size + draft->model->memory.used) >> 20),
               (unsigned long long)(draft->model->limits.memory >> 20));
}

bool gpi_plan(gpi_draft *draft, uint64_t size)
{
    draft->planned += size;
    return gpi_afford(draft, draft->planned);
}

bool gpi_spend(gpi_draft *draft, uint64_t size)
{
    draft->scanned += size;
    return draft->scanned / 2 <= draft->model->limits.memory ||
           gpi_refuse(draft, GP_ERROR_LIMIT, "",
                      "the file uses its data so many times that it comes to over twice the "
                      "memory limit");
}

static void release_block(void *user, const void *block)
{
    (void)user;
    gpi_free(block);
}

gp_bytes gpi_bytes_of_block(const void *block, size_t size)
{
    return (gp_bytes){block, size, release_block, NULL};
}

void gpi_bytes_release(gp_bytes bytes)
{
    if (bytes.release) bytes.release(bytes.user, bytes.data);
}

const void *gpi_hold(gpi_draft *draft, gp_bytes bytes)
{
    if (!bytes.release) {
        if (!gpi_afford(draft, bytes.size)) return NULL;
        void *copy = gpi_alloc(&draft->model->memory, bytes.size, 1);
        if (!copy) {
            gpi_refuse_memory(draft);
            return NULL;
        }
        if (bytes.size) memcpy(copy, bytes.data, bytes.size);
        bytes = gpi_bytes_of_block(copy, bytes.size);
    }
    gpi_hold_entry *hold = GPI_TAKE(draft, gpi_hold_entry, 1);
    if (!hold) {
        gpi_bytes_release(bytes);
        return NULL;
    }
    *hold = (gpi_hold_entry){bytes, draft->model->holds};
    draft->model->holds = hold;
    return bytes.data ? bytes.data : "";
}

gpi_memo *gpi_recall(gpi_draft *draft, gpi_job job, const gp_accessor *accessor, uint64_t detail,
                     uint64_t second_detail)
{
    gpi_memo *memo = &draft->passing_memo;
    memo->done = false;
    if (accessor->count <= 16) return memo; /* quicker done than looked up */
    uint64_t layout = (uint64_t)accessor->stride << 32 | (uint32_t)accessor->component << 16 |
                      (uint32_t)accessor->type << 8 | (uint32_t)accessor->normalized;
    uint64_t key[GPI_COUNT_OF(memo->key)] = {(uintptr_t)accessor->data, layout,
                                             (uint64_t)job << 32 | accessor->count, detail,
                                             second_detail};
    uint64_t hash = 0;
    for (size_t i = 0; i < GPI_COUNT_OF(key); i++) hash = gpi_hash(hash + key[i]);
    gpi_memo *known = gpi_table_get(&draft->memos, hash);
    if (known) return memcmp(known->key, key, sizeof key) == 0 ? known : memo;
    memo = GPI_SCRATCH(draft, gpi_memo, 1);
    if (memo && gpi_table_set(&draft->model->memory, &draft->memos, hash, memo)) {
        memcpy(memo->key, key, sizeof key);
        return memo;
    }
    gpi_refuse_memory(draft);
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

__attribute__((format(printf, 5, 0))) static void describe(const gpi_draft *draft, gp_error *error,
                                                           gp_status status, const char *member,
                                                           const char *format, va_list arguments)
{
    char where[WHERE_SIZE] = "", message[MESSAGE_SIZE];
    gpi_place place = draft->place;
    if (place.value) gpi_json_locate(&draft->model->document, place.value, where, sizeof where);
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

bool gpi_refuse(gpi_draft *draft, gp_status status, const char *member, const char *format, ...)
{
    if (!gpi_draft_ok(draft)) return false;
    va_list arguments;
    va_start(arguments, format);
    describe(draft, &draft->error, status, member, format, arguments);
    va_end(arguments);
    return false;
}

bool gpi_refuse_memory(gpi_draft *draft)
{
    if (gpi_draft_ok(draft)) gpi_fail_memory(&draft->error);
    return false;
}

/* How many warnings have had this format, this one included. */
static uint32_t count_warning(gpi_draft *draft, const char *format)
{
    size_t kind = 0;
    while (kind + 1 < GPI_WARNING_KINDS && draft->warned[kind].format &&
           draft->warned[kind].format != format)
        kind++;
    draft->warned[kind].format = format;
    return ++draft->warned[kind].count;
}

static const char *keep_text(gpi_draft *draft, const char *text, const char *ending)
{
    size_t size = strlen(text) + strlen(ending) + 1;
    char *copy = gpi_take(draft, size, 1);
    if (copy) snprintf(copy, size, "%s%s", text, ending);
    return copy;
}

void gpi_warn(gpi_draft *draft, const char *member, const char *format, ...)
{
    uint32_t count = count_warning(draft, format);
    if (count > WARNINGS_OF_A_KIND) return;
    gp_error text;
    va_list arguments;
    va_start(arguments, format);
    describe(draft, &text, GP_OK, member, format, arguments);
    va_end(arguments);
    const char *ending = count == WARNINGS_OF_A_KIND ? " (any more like this are not listed)" : "";
    gp_warning warning = {.where = keep_text(draft, text.where, ""),
                          .message = keep_text(draft, text.message, ending)};
    gp_model *model = draft->model;
    if (GPI_RESERVE(&model->memory, model->warnings, model->warning_count + 1))
        model->warnings[model->warning_count++] = warning;
    else gpi_refuse_memory(draft);
}

gp_limits gpi_limits_of(const gp_load_options *options)
{
    gp_limits limits = options ? options->limits : (gp_limits){0};
    uint64_t most_memory = SIZE_MAX > UINT32_MAX ? (uint64_t)1 << 56 : (uint64_t)15 << 28;
    if (!limits.memory) limits.memory = (uint64_t)(SIZE_MAX > UINT32_MAX ? 8 : 2) << 30;
    if (limits.memory > most_memory) limits.memory = most_memory;
    if (!limits.json_depth) limits.json_depth = 256;
    if (limits.json_depth > DEEPEST_JSON) limits.json_depth = DEEPEST_JSON;
    if (!limits.image_size) limits.image_size = 16384;
    if (!limits.objects) limits.objects = 16000000;
    return limits;
}

bool gpi_draft_start(gpi_draft *draft, const gp_load_options *options)
{
    static const gp_load_options defaults = {0};
    if (!options) options = &defaults;
    *draft = (gpi_draft){.model = gpi_alloc_detached(options->allocator, 1, sizeof(gp_model))};
    if (!draft->model) return gpi_refuse_memory(draft);
    *draft->model = (gp_model){.memory.allocator = options->allocator,
                               .references = 1,
                               .default_scene = GP_NONE,
                               .limits = gpi_limits_of(options),
                               .decoders = {options->image_decoder}};
    gp_material_init(&draft->model->default_material);
    return true;
}

gp_model *gpi_draft_end(gpi_draft *draft, bool keep, gp_error *error)
{
    gp_model *model = draft->model;
    draft->model = NULL;
    arena_free(&draft->scratch);
    gpi_table_free(&draft->memos);
    if (keep && gpi_draft_ok(draft)) return model;
    if (error) *error = draft->error;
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
    arena_free(&model->arena);
    gpi_free(model->document.text);
    gpi_free(model->document.values);
    gpi_free(model->warnings);
    gpi_free(model);
}
