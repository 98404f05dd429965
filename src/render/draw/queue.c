#include "render/draw/queue.h"

#include "render/draw/index_map.h"
#include "render/resources/program.h"
#include "scene/solids.h"

/* In elements, but for the last two. */
enum {
    TIED_RUN = 16,
    SHORT_RUN = 64,
    LONG_RUN = 1 << 16,
    LONG_INDEXED_RUN = 1 << 22,
    WORTH_A_CALL = 4096,
    RANGE_WORTH_A_CALL = 256,
    MOST_VERTICES = 24000000, /* in a call; Firefox drops one of over 30 million */
    FIRST_BUFFER_SIZE = 4096
};

typedef struct gpi_draw_run {
    gpi_texel attribute; /* a_run of vertex.glsl */
    uint64_t key;
    uint32_t group;
} gpi_draw_run;

/* The runs that one call can draw. */
typedef struct gpi_group {
    uint32_t batch, size_class;
    gpi_range indexed; /* of the piece's elements */
    uint32_t features; /* GPI_WITH_TIES, or 0 */
    GLuint page, indices;
    GLenum culled; /* or 0 */
} gpi_group;

void gpi_queue_start(gpi_queue *queue, gpi_draw_list *list, gpi_ordering ordering)
{
    queue->list = list;
    queue->ordering = ordering;
    queue->run_count = queue->group_count = 0;
    gpi_index_map_clear(&queue->known);
}

static gp_status make_indices(gpi_gl *gl, const gpi_geometry *geometry, gpi_piece *piece)
{
    size_t count = (size_t)piece->count * 3, first = (size_t)piece->first * 3;
    uint32_t *indices = GPI_NEW(gl->memory, uint32_t, count);
    if (!indices) return gpi_fail_memory(gl->error);
    for (size_t i = 0; i < count; i++)
        indices[i] =
            gpi_index_at(geometry->indices, geometry->index_size, first + i) - piece->first_vertex;
    gp_status status = gpi_buffer_create(gl, &piece->indices, GL_ELEMENT_ARRAY_BUFFER,
                                         count * sizeof *indices, indices, GL_STATIC_DRAW);
    gpi_free(indices);
    return status;
}

static bool names_elements(const gpi_draw_list *list)
{
    return list->pass == GPI_PASS_IDS && !list->batches.for_edges;
}

/* An indexed draw shades each vertex once, but takes a call for its mesh alone, and cannot tell
 * which element it is at. The more meshes a model has, the more a call must draw. */
static bool wants_indices(const gpi_queue *queue, const gpi_draw_item *item, const gpi_piece *piece,
                          uint32_t count)
{
    if (names_elements(queue->list) || piece->unrolled || !item->is_triangles ||
        queue->list->batches.items[item->batch].key.features & GPI_WITH_CORNER_IDS ||
        (count < piece->count && count < RANGE_WORTH_A_CALL))
        return false;
    if (queue->ordering != GPI_FEWEST_CALLS) return count >= WORTH_A_CALL;
    return (uint64_t)count * item->mesh->users >= item->pool->piece_count;
}

static gp_status add_run(gpi_gl *gl, gpi_queue *queue, const gpi_group *group, gpi_draw_run run)
{
    uint64_t hash =
        gpi_hash(gpi_hash(gpi_hash((uint64_t)group->batch << 32 | group->page) +
                          ((uint64_t)group->indexed.first << 32 | group->indexed.count)) +
                 ((uint64_t)group->indices << 32 | group->features | group->culled << 8 |
                  group->size_class));
    if (!GPI_RESERVE(gl->memory, queue->runs, queue->run_count + 1))
        return gpi_fail_memory(gl->error);
    if (!gpi_index_map_get(&queue->known, hash, &run.group)) {
        if (!GPI_RESERVE(gl->memory, queue->groups, queue->group_count + 1))
            return gpi_fail_memory(gl->error);
        run.group = queue->group_count++;
        queue->groups[run.group] = *group;
        GPI_TRY(gpi_index_map_set(gl, &queue->known, hash, run.group));
    }
    if (queue->ordering == GPI_FEWEST_CALLS) run.key = run.group;
    queue->runs[queue->run_count++] = run;
    return GP_OK;
}

static gp_status add_runs(gpi_gl *gl, gpi_queue *queue, const gpi_draw_item *item, gpi_range range,
                          uint32_t flags, uint64_t key)
{

    gpi_piece *piece = &item->pool->pieces[item->mesh->first_piece];
    bool by_size = queue->ordering == GPI_FEWEST_CALLS;
    bool culls =
        !item->double_sided && queue->ordering != GPI_AS_SOLID && item->order != GPI_BLENDED;
    GLenum culled = !culls ? 0 : item->mirrored != item->back_only ? GL_FRONT : GL_BACK;
    bool ties = flags & GPI_RUN_TIES && item->is_triangles;
    flags = (flags & ~(uint32_t)GPI_RUN_TIES) | item->at << GPI_RUN_FLAG_BITS |
            (item->mirrored ? GPI_RUN_MIRRORED : 0);
    /* A highlight's elements may since have left the geometry's range. */
    uint32_t end = item->elements.first + item->elements.count;
    if (range.first + range.count < end) end = range.first + range.count;
    if (range.first < item->elements.first) range.first = item->elements.first;
    for (uint32_t at = range.first, count = 0; at < end; at += count) {
        while (at >= piece->first + piece->count) piece++;
        gpi_group group = {.batch = item->batch,
                           .features = ties ? GPI_WITH_TIES : 0,
                           .page = item->pool->pages[piece->page].texture.name,
                           .culled = culled};
        uint32_t first = at - piece->first;
        uint32_t longest = by_size ? LONG_RUN : ties ? TIED_RUN : SHORT_RUN;
        count = piece->count - first < end - at ? piece->count - first : end - at;
        if (!ties && wants_indices(queue, item, piece, count)) {
            if (!piece->indices.name) GPI_TRY(make_indices(gl, item->part->geometry, piece));
            if (count > LONG_INDEXED_RUN) count = LONG_INDEXED_RUN;
            group.indices = piece->indices.name;
            group.indexed = (gpi_range){first, count};
            first = 0;
        } else {
            if (count > longest) count = longest;
            /* A call draws as many elements for each run as its longest has. */
            if (by_size) group.size_class = (uint32_t)__builtin_clz(count | 7);
        }
        gpi_texel attribute = {
            .words = {flags | (group.indices ? GPI_RUN_INDEXED : 0), piece->at, first, count}};
        uint64_t tie = queue->list->pass == GPI_PASS_IDS ? at : 0;
        GPI_TRY(add_run(gl, queue, &group, (gpi_draw_run){attribute, key + tie, 0}));
    }
    return GP_OK;
}

/* The same, with each run of painted elements as the copy of the item that has its colour. */
static gp_status add_colored(gpi_gl *gl, gpi_queue *queue, const gpi_draw_item *item,
                             gpi_range range, uint32_t flags, uint64_t key)
{
    if (!item->colors.count) return add_runs(gl, queue, item, range, flags, key);
    const gpi_texel *runs = queue->list->texels + item->colors.first;
    uint32_t next = 0;
    for (uint32_t high = item->colors.count; next < high;) {
        uint32_t middle = next + (high - next) / 2;
        if (runs[middle].words[1] <= range.first) next = middle + 1;
        else high = middle;
    }
    gpi_draw_item copy = *item;
    for (uint32_t at = range.first, end = at + range.count, stop = 0; at < end; at = stop) {
        bool remains = next < item->colors.count, is_painted = remains && runs[next].words[0] <= at;
        stop = remains && runs[next].words[is_painted] < end ? runs[next].words[is_painted] : end;
        copy.at = is_painted           ? runs[next++].words[2]
                  : item->only_painted ? GPI_NOT_DRAWN
                                       : item->at;
        if (copy.at != GPI_NOT_DRAWN)
            GPI_TRY(add_runs(gl, queue, &copy, (gpi_range){at, stop - at}, flags, key));
    }
    return GP_OK;
}

/* Where the bytes stop being like the one at `at`. Those past `known` are all alike. */
static uint32_t end_of_run(const uint8_t *bytes, uint32_t known, uint32_t at, uint32_t end)
{
    if (at >= known) return end;
    if (end > known) end = known;
    while (end - at > 8 && memcmp(bytes + at, bytes + at + 1, 8) == 0) at += 8;
    while (at + 1 < end && bytes[at] == bytes[at + 1]) at++;
    return at + 1;
}

/* Leaves out the elements that are not the item's, or not its solid's. */
static gp_status add_range(gpi_gl *gl, gpi_queue *queue, const gpi_draw_item *item, gpi_range range,
                           uint32_t flags, uint64_t key)
{
    const gpi_cap_gaps *gaps = queue->ordering == GPI_AS_SOLID ? gpi_part_gaps(item->part) : NULL;
    const gpi_division *split = gpi_division_by(item->visibility, NULL);
    if (!gaps && (!split || split->orders)) return add_colored(gl, queue, item, range, flags, key);
    for (uint32_t at = range.first, end = at + range.count, stop = 0; at < end; at = stop) {
        stop = gaps ? end_of_run((const uint8_t *)gaps->flags, gaps->count, at, end)
                    : end_of_run(split->bytes, split->count, at, end);
        if (gaps ? !gpi_is_gap(gaps, at)
                 : item->presences >>
                           gpi_visibility_apply((uint8_t)gpi_word_at(split, at), item->overridden) &
                       1)
            GPI_TRY(add_colored(gl, queue, item, (gpi_range){at, stop - at}, flags, key));
    }
    return GP_OK;
}

static gp_status add_ranges(gpi_gl *gl, gpi_queue *queue, const gpi_draw_item *item,
                            gpi_range ranges, uint32_t flags, uint64_t key)
{
    for (uint32_t i = ranges.first; i < ranges.first + ranges.count; i++)
        GPI_TRY(add_range(gl, queue, item, queue->list->ranges[i], flags, key));
    return GP_OK;
}

gp_status gpi_queue_add(gpi_gl *gl, gpi_queue *queue, const gpi_draw_item *item, uint32_t flags,
                        uint64_t key)
{
    return item->ranges.count ? add_ranges(gl, queue, item, item->ranges, flags, key)
                              : add_range(gl, queue, item, item->elements, flags, key);
}

/* All of an item but its close ranges. */
static gp_status add_rest(gpi_gl *gl, gpi_queue *queue, const gpi_draw_item *item)
{
    uint32_t at = item->elements.first, end = at + item->elements.count;
    for (uint32_t i = 0; i < item->close.count; i++) {
        gpi_range close = queue->list->ranges[item->close.first + i];
        GPI_TRY(add_range(gl, queue, item, (gpi_range){at, close.first - at}, 0, 0));
        at = close.first + close.count;
    }
    return add_range(gl, queue, item, (gpi_range){at, end - at}, 0, 0);
}

gp_status gpi_queue_ties(gpi_gl *gl, gpi_queue *queue, gpi_draw_list *list)
{
    gpi_queue_start(queue, list, GPI_BY_KEY);
    for (uint32_t i = 0; i < list->item_count; i++)
        if (list->items[i].order == GPI_OPAQUE)
            GPI_TRY(add_ranges(gl, queue, &list->items[i], list->items[i].close, GPI_RUN_TIES,
                               (uint64_t)i << 32));
    return gpi_queue_upload_runs(gl, queue);
}

/* A stable radix sort, over only the bytes in which keys differ. */
static void sort(gpi_queue *queue)
{
    uint64_t differing = 0;
    for (uint32_t i = 0; i < queue->run_count; i++)
        differing |= queue->runs[i].key ^ queue->runs[0].key;
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(differing >> shift & 255)) continue;
        gpi_draw_run *from = queue->runs, *to = queue->spare;
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < queue->run_count; i++) starts[(from[i].key >> shift & 255) + 1]++;
        for (int value = 1; value < 256; value++) starts[value] += starts[value - 1];
        for (uint32_t i = 0; i < queue->run_count; i++)
            to[starts[from[i].key >> shift & 255]++] = from[i];
        queue->runs = to;
        queue->spare = from;
    }
}

gp_status gpi_queue_upload_runs(gpi_gl *gl, gpi_queue *queue)
{
    if (!queue->run_count) return GP_OK;
    size_t room = queue->run_count;
    if (!GPI_RESERVE(gl->memory, queue->spare, room) ||
        !GPI_RESERVE(gl->memory, queue->staged, room))
        return gpi_fail_memory(gl->error);
    sort(queue);
    for (uint32_t i = 0; i < queue->run_count; i++) queue->staged[i] = queue->runs[i].attribute;
    return gpi_queue_upload(gl, queue, queue->run_count);
}

/* Each upload of a call has a place of its own, so that none waits for the draws before it. */
gp_status gpi_queue_upload(gpi_gl *gl, gpi_queue *queue, size_t count)
{
    size_t size = count * sizeof(gpi_texel);
    if (!queue->buffer.name || queue->end + size > queue->buffer.size)
        GPI_TRY(gpi_buffer_create(gl, &queue->buffer, GL_ARRAY_BUFFER,
                                  2 * (queue->end + size) + FIRST_BUFFER_SIZE, NULL,
                                  GL_DYNAMIC_DRAW));
    GL(BindBuffer)(GL_ARRAY_BUFFER, queue->buffer.name);
    if (size)
        GL(BufferSubData)(GL_ARRAY_BUFFER, (GLintptr)queue->end, (GLsizeiptr)size, queue->staged);
    queue->start = queue->end;
    queue->end += size;
    return GP_OK;
}

void gpi_queue_seek(gpi_gl *gl, const gpi_queue *queue, size_t first)
{
    GL(VertexAttribIPointer)
    (0, 4, GL_UNSIGNED_INT, 0, (const void *)(queue->start + first * sizeof(gpi_texel)));
}

static gpi_program_key key_for(const gpi_device *device, const gpi_draw_batch *batch,
                               const gpi_program_key *instead)
{
    gpi_program_key key = batch->key;
    if (!instead) {
        key.features |=
            device->view_features &
            (key.features & GPI_WITH_POINTS ? UINT32_MAX : ~(uint32_t)GPI_WITH_POINT_QUADS);
        return key;
    }
    uint32_t kept = GPI_WITH_SKIN | GPI_WITH_MORPH | GPI_WITH_COLORS;
    if (instead->pass == GPI_PASS_IDS) kept |= GPI_WITH_EDGES;
    if (instead->features & GPI_WITH_TIES) {
        kept |= GPI_WITH_CUTOUT | GPI_WITH_NEAREST_ALPHA | GPI_WITH_SECTION | GPI_WITH_CORNER_IDS;
        memset(key.slots, 0, GPI_SLOT_ALPHA);
        key.pass = instead->pass;
    }
    if (!(key.slots[GPI_SLOT_ALPHA] | key.slots[GPI_SLOT_FEATURES]) ||
        !(instead->features & GPI_WITH_TIES))
        key = *instead;
    /* A cap takes the colour of its element's id. */
    if (instead->pass == GPI_PASS_SHADE && instead->features & GPI_WITH_CAP &&
        batch->key.features & GPI_WITH_CORNER_IDS) {
        kept |= GPI_WITH_CORNER_IDS;
        for (uint32_t slot = GPI_SLOT_FEATURES; slot < GPI_SLOT_COUNT; slot++)
            if (batch->key.slots[slot]) key.slots[slot] = GPI_SLOT_USED | GPI_SLOT_VARYING;
    }
    key.features = instead->features | (batch->key.features & kept);
    return key;
}

static gp_status use_batch(gpi_device *device, const gpi_draw_batch *batch, gpi_program_key key)
{
    gpi_gl *gl = &device->gl;
    for (uint32_t slot = 0, unit = GPI_UNIT_MATERIAL; slot < GPI_SLOT_COUNT; slot++)
        if (key.slots[slot])
            gpi_bind_texture(gl, unit++, batch->textures[slot], batch->samplers[slot]);
    return gpi_program_use(gl, &device->programs, &key, batch->model, batch->material);
}

/* As VERTICES in vertex.glsl. */
static uint32_t vertices_per_element(const gpi_program_key *key)
{
    bool is_ids = key->pass == GPI_PASS_IDS;
    if (key->features & GPI_WITH_LINES) return is_ids ? 18 : 6;
    if (key->features & GPI_WITH_POINTS)
        return is_ids || key->features & GPI_WITH_POINT_QUADS ? 6 : 1;
    return 3;
}

gp_status gpi_queue_draw(gpi_device *device, gpi_queue *queue, const gpi_program_key *instead)
{
    gpi_gl *gl = &device->gl;
    gpi_group last = {.batch = UINT32_MAX};
    gp_status status = GP_OK;
    gpi_bind_clamped(gl, GPI_UNIT_TABLE, queue->list->table.name, GL_NEAREST);
    for (uint32_t first = 0, end = 0; first < queue->run_count; first = end) {
        uint32_t longest = 0, number = queue->runs[first].group;
        const gpi_group *group = &queue->groups[number];
        const gpi_draw_batch *batch = &queue->list->batches.items[group->batch];
        gpi_program_key key = key_for(device, batch, instead);
        key.features |= group->features;
        uint32_t vertices = vertices_per_element(&key);
        for (; end < queue->run_count && queue->runs[end].group == number; end++) {
            uint32_t count = queue->runs[end].attribute.words[3];
            uint32_t most = count > longest ? count : longest;
            if ((uint64_t)most * vertices * (end + 1 - first) > MOST_VERTICES) break;
            longest = most;
            gl->elements += count;
        }
        if (group->batch != last.batch || group->features != last.features)
            status = use_batch(device, batch, key);
        if (status != GP_OK) break;
        if (!group->culled != !last.culled) gpi_gl_switch(gl, GL_CULL_FACE, group->culled);
        if (group->culled && group->culled != last.culled) GL(CullFace)(group->culled);
        last = *group;
        gpi_bind_clamped(gl, GPI_UNIT_POOL, group->page, GL_NEAREST);
        gpi_queue_seek(gl, queue, first);

        GLsizei count = (GLsizei)(longest * vertices), instances = (GLsizei)(end - first);
        if (group->indices) {
            GL(BindBuffer)(GL_ELEMENT_ARRAY_BUFFER, group->indices);
            GL(DrawElementsInstanced)
            (GL_TRIANGLES, count, GL_UNSIGNED_INT,
             (const void *)(3 * sizeof(uint32_t) * group->indexed.first), instances);
        } else {
            GL(DrawArraysInstanced)(vertices == 1 ? GL_POINTS : GL_TRIANGLES, 0, count, instances);
        }
        gl->draw_calls++;
    }
    if (last.culled) GL(Disable)(GL_CULL_FACE);
    return status;
}

void gpi_queue_free(gpi_gl *gl, gpi_queue *queue)
{
    gpi_gl_object_delete(gl, &queue->buffer);
    gpi_table_free(&queue->known);
    gpi_free(queue->runs);
    gpi_free(queue->spare);
    gpi_free(queue->groups);
    gpi_free(queue->staged);
    *queue = (gpi_queue){0};
}

/* Orders floats as numbers, greatest first. */
static uint32_t farthest_first(float depth)
{
    uint32_t bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 31 ? bits : bits ^ INT32_MAX;
}

gp_status gpi_draw_items(gpi_device *device, gpi_queue *queue, gpi_draw_list *list, gpi_range items,
                         gpi_layer_order order)
{
    gpi_gl *gl = &device->gl;
    bool blends = order == GPI_BLENDED;
    gpi_queue_start(queue, list, blends ? GPI_BY_KEY : GPI_FEWEST_CALLS);
    for (uint32_t i = items.first; i < items.first + items.count; i++) {
        const gpi_draw_item *item = &list->items[i];
        if (!item->in_view || item->order != order) continue;
        uint32_t key = farthest_first(item->depth);
        uint32_t flags = list->has_ties && item->close.count ? GPI_RUN_TIES : 0;
        if (flags && order == GPI_OPAQUE && list->pass != GPI_PASS_MASK) {
            GPI_TRY(add_rest(gl, queue, item));
            continue;
        }
        if (blends && item->is_triangles) {
            if (item->double_sided)
                GPI_TRY(gpi_queue_add(gl, queue, item, flags | GPI_RUN_NO_FRONT, key));
            flags |= item->back_only ? GPI_RUN_NO_FRONT : GPI_RUN_NO_BACK;
        }
        GPI_TRY(gpi_queue_add(gl, queue, item, flags, key));
    }
    GPI_TRY(gpi_queue_upload_runs(gl, queue));
    return gpi_queue_draw(device, queue, NULL);
}
