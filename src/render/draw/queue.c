#include "render/draw/queue.h"

#include "render/draw/index_map.h"
#include "render/resources/program.h"

enum {
    SHORT_RUN = 64,
    LONG_RUN = 1 << 16,
    WORTH_A_CALL = 4096, /* elements */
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

/* An indexed draw shades each vertex once, but takes a call for its mesh alone, and cannot tell
 * which element it is at. The more meshes a model has, the more a call must draw. */
static bool wants_indices(const gpi_queue *queue, const gpi_draw_item *item, const gpi_piece *piece)
{
    if (queue->list->pass == GPI_PASS_IDS || piece->unrolled || item->ranges.count ||
        gpi_part_geometry(item->placement, item->part)->corners < 3)
        return false;
    if (queue->ordering != GPI_FEWEST_CALLS) return piece->count >= WORTH_A_CALL;
    return (uint64_t)piece->count *
               item->gpu_model->pool
                   .meshes[item->part->geometry - item->part->placement->model->geometries]
                   .users >=
           item->gpu_model->pool.piece_count;
}

static gp_status add_run(gpi_gl *gl, gpi_queue *queue, const gpi_group *group, gpi_draw_run run)
{
    uint64_t hash =
        gpi_hash(gpi_hash((uint64_t)group->batch << 32 | group->page) +
                 ((uint64_t)group->indices << 32 | group->culled << 8 | group->size_class));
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

static gp_status add_range(gpi_gl *gl, gpi_queue *queue, const gpi_draw_item *item, gpi_range range,
                           uint32_t flags, uint64_t key)
{
    gpi_gpu_model *gpu_model = item->gpu_model;
    gpi_piece *piece =
        &gpu_model->pool
             .pieces[gpu_model->pool
                         .meshes[item->part->geometry - item->part->placement->model->geometries]
                         .first_piece];
    bool by_size = queue->ordering == GPI_FEWEST_CALLS;
    bool culls =
        !item->double_sided && queue->ordering != GPI_AS_SOLID && item->order != GPI_BLENDED;
    GLenum culled = !culls ? 0 : item->mirrored ? GL_FRONT : GL_BACK;
    flags |= item->at << GPI_RUN_FLAG_BITS | (item->mirrored ? GPI_RUN_MIRRORED : 0);
    for (uint32_t at = range.first, end = at + range.count, count = 0; at < end; at += count) {
        while (at >= piece->first + piece->count) piece++;
        gpi_group group = {item->batch, 0, gpu_model->pool.pages[piece->page].name, 0, culled};
        uint32_t first = at - piece->first, longest = by_size ? LONG_RUN : SHORT_RUN;
        count = piece->count - first < end - at ? piece->count - first : end - at;
        if (wants_indices(queue, item, piece)) {
            if (!piece->indices.name)
                GPI_TRY(make_indices(gl, gpi_part_geometry(item->placement, item->part), piece));
            group.indices = piece->indices.name;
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

gp_status gpi_queue_add(gpi_gl *gl, gpi_queue *queue, const gpi_draw_item *item, uint32_t flags,
                        uint64_t key)
{
    gpi_range whole = {0, gpi_part_geometry(item->placement, item->part)->element_count};
    if (!item->ranges.count) return add_range(gl, queue, item, whole, flags, key);
    for (uint32_t i = 0; i < item->ranges.count; i++)
        GPI_TRY(
            add_range(gl, queue, item, queue->list->ranges[item->ranges.first + i], flags, key));
    return GP_OK;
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

gp_status gpi_queue_close(gpi_gl *gl, gpi_queue *queue)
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

static gp_status use_batch(gpi_device *device, const gpi_draw_batch *batch,
                           const gpi_program_key *instead)
{
    gpi_gl *gl = &device->gl;
    gpi_program_key key = instead ? *instead : batch->key;
    if (instead)
        key.features |= batch->key.features & (GPI_WITH_SKIN | GPI_WITH_MORPH | GPI_WITH_COLORS);
    else key.features |= device->depth_features;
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
    if (key->features & GPI_WITH_POINTS) return is_ids ? 6 : 1;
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
        for (; end < queue->run_count && queue->runs[end].group == number; end++) {
            uint32_t count = queue->runs[end].attribute.words[3];
            if (count > longest) longest = count;
            gl->elements += count;
        }
        const gpi_group *group = &queue->groups[number];
        const gpi_draw_batch *batch = &queue->list->batches.items[group->batch];
        if (group->batch != last.batch) status = use_batch(device, batch, instead);
        if (status != GP_OK) break;
        if (!group->culled != !last.culled) gpi_gl_switch(gl, GL_CULL_FACE, group->culled);
        if (group->culled && group->culled != last.culled) GL(CullFace)(group->culled);
        last = *group;
        gpi_bind_clamped(gl, GPI_UNIT_POOL, group->page, GL_NEAREST);
        gpi_queue_seek(gl, queue, first);
        uint32_t vertices = vertices_per_element(&batch->key);
        GLsizei count = (GLsizei)(longest * vertices), instances = (GLsizei)(end - first);
        if (group->indices) {
            GL(BindBuffer)(GL_ELEMENT_ARRAY_BUFFER, group->indices);
            GL(DrawElementsInstanced)(GL_TRIANGLES, count, GL_UNSIGNED_INT, NULL, instances);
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
        uint32_t key = farthest_first(item->depth), sides = 0;
        if (blends && gpi_part_geometry(item->placement, item->part)->corners == 3) {
            if (item->double_sided) GPI_TRY(gpi_queue_add(gl, queue, item, GPI_RUN_NO_FRONT, key));
            sides = GPI_RUN_NO_BACK;
        }
        GPI_TRY(gpi_queue_add(gl, queue, item, sides, key));
    }
    GPI_TRY(gpi_queue_close(gl, queue));
    return gpi_queue_draw(device, queue, NULL);
}
