/* Reading a scene's properties into a catalog. */
#include "tools/catalog.h"

#include "base/error.h"
#include "model/properties.h"
#include "scene/node_properties.h"
#include "scene/target.h"
#include "json/collate.h"
#include "json/flatten.h"
#include "json/read.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What these count for against the limit, beside their text. An empty cell takes time too. */
enum { HOLDER_COST = 64, FACT_COST = 8, CELL_COST = 4 };

typedef struct reader {
    gp_catalog *catalog;
    gpi_flattener flattener;
    uint32_t *slots; /* the terms by hash: one more than the index, or 0 */
    uint32_t slot_count;
    uint32_t stamp; /* the mark of the keys that the holder being read has already */
    char *row;
    uint32_t *numbers;
} reader;

/* A gpi_table takes four times the room, and a million values then wait on memory. */
static bool grow_slots(reader *work)
{
    gp_catalog *catalog = work->catalog;
    gpi_free(work->slots);
    work->slot_count = work->slot_count ? 2 * work->slot_count : 64;
    work->slots = GPI_NEW_ZEROED(&catalog->memory, uint32_t, work->slot_count);
    for (uint32_t i = 0, mask = work->slot_count - 1; work->slots && i < catalog->term_count; i++) {
        uint32_t at = catalog->terms[i].hash;
        while (work->slots[at & mask]) at++;
        work->slots[at & mask] = i + 1;
    }
    return work->slots != NULL;
}

static bool intern(reader *work, uint32_t key, const char *text, uint32_t *term)
{
    gp_catalog *catalog = work->catalog;
    if (catalog->term_count >= work->slot_count / 2 && !grow_slots(work)) return false;
    uint32_t hash = (uint32_t)gpi_hash_text(key, text), at = hash, mask = work->slot_count - 1;
    for (; work->slots[at & mask]; at++) {
        *term = work->slots[at & mask] - 1;
        const gpi_term *known = &catalog->terms[*term];
        if (known->hash == hash && known->key == key && !strcmp(catalog->text + known->text, text))
            return true;
    }
    uint32_t size = (uint32_t)strlen(text) + 1;
    *term = catalog->term_count;
    if (!GPI_RESERVE(&catalog->memory, catalog->terms, *term + 1) ||
        !GPI_RESERVE(&catalog->memory, catalog->text, catalog->text_size + size))
        return false;
    work->slots[at & mask] = *term + 1;
    catalog->terms[catalog->term_count++] = (gpi_term){key, catalog->text_size, .hash = hash};
    memcpy(catalog->text + catalog->text_size, text, size);
    catalog->text_size += size;
    catalog->key_count += key == GPI_IS_KEY;
    return true;
}

/* The first value of a key holds. */
static bool add_fact(reader *work, uint32_t term)
{
    gp_catalog *catalog = work->catalog;
    gpi_term *key = &catalog->terms[catalog->terms[term].key];
    if (key->mark == work->stamp) return true;
    key->mark = work->stamp;
    if (!GPI_RESERVE(&catalog->memory, catalog->facts, catalog->fact_count + 1)) return false;
    catalog->facts[catalog->fact_count++] = term;
    return true;
}

static bool add_pair(void *user, const char *key, const char *value)
{
    uint32_t term = 0;
    return intern(user, GPI_IS_KEY, key, &term) && intern(user, term, value, &term) &&
           add_fact(user, term);
}

/* Gives it the facts since the last one. With none it is left out. */
static gp_status end_holder(reader *work, gp_holder holder, bool is_drawn, gp_error *error)
{
    gp_catalog *catalog = work->catalog;
    uint32_t count = catalog->holder_count, first = count ? catalog->holders[count - 1].end : 0;
    work->stamp++;
    GPI_TRY(gpi_flatten_spend(
        &work->flattener, HOLDER_COST + (size_t)FACT_COST * (catalog->fact_count - first), error));
    if (first == catalog->fact_count) return GP_OK;
    if (!GPI_RESERVE(&catalog->memory, catalog->holders, count + 1)) return gpi_fail_memory(error);
    catalog->holders[catalog->holder_count++] =
        (gpi_holder){holder, first, catalog->fact_count, is_drawn};
    return GP_OK;
}

static gp_status read_row(reader *work, const gp_model *model, int32_t table, uint32_t index,
                          gp_error *error)
{
    gpi_memory *memory = &work->catalog->memory;
    size_t room = gpi_block_size(work->row);
    size_t size = gp_model_properties(model, table, index, work->row, room);
    if (size >= room) {
        if (!GPI_RESERVE(memory, work->row, size + 1)) return gpi_fail_memory(error);
        gp_model_properties(model, table, index, work->row, size + 1);
    }
    gpi_document row = {0};
    gp_status status = gpi_json_read(memory, work->row, size, &row, error);
    if (status == GP_OK) status = gpi_json_flatten(&work->flattener, &row, row.root, error);
    gpi_json_free(&row);
    return status;
}

static gp_status read_own(reader *work, const gpi_placement *placement, const gpi_json *nodes,
                          int32_t index, gp_error *error)
{
    const gpi_node_properties *given = placement->properties;
    const gpi_document *file = &placement->model->document;
    uint32_t original = (uint32_t)placement->model->nodes[index].file_node;
    int32_t table = 0;
    uint32_t row = 0;
    if (given && given->by_node[index])
        GPI_TRY(gpi_json_flatten(&work->flattener, &given->document, given->by_node[index], error));
    else if (gpi_node_row(placement->model, index, &table, &row))
        GPI_TRY(read_row(work, placement->model, table, row, error));
    if (original >= gpi_json_count(nodes)) return GP_OK;
    const gpi_json *extras = gpi_json_member(file, gpi_json_item(file, nodes, original), "extras");
    return gpi_json_flatten(&work->flattener, file, extras, error);
}

static gp_status read_nodes(reader *work, const gpi_placement *placement, gp_error *error)
{
    gp_catalog *catalog = work->catalog;
    const gp_model *model = placement->model;
    const gpi_json *nodes = gpi_json_member(&model->document, model->document.root, "nodes");
    uint32_t count = model->counts[GP_KIND_NODE];
    if (!GPI_RESERVE(&catalog->memory, work->numbers, 2 * (size_t)count + 1))
        return gpi_fail_memory(error);
    uint32_t *firsts = work->numbers, *ends = firsts + count; /* of each node's facts */
    for (uint32_t i = 0; i < count; i++) {
        int32_t index = model->order[i], parent = model->nodes[index].parent;
        firsts[index] = ends[index] = catalog->fact_count;
        if (!gp_scene_has_node(catalog->scene, placement->id, index)) continue;
        GPI_TRY(read_own(work, placement, nodes, index, error));
        if (parent != GP_NONE)
            for (uint32_t fact = firsts[parent]; fact < ends[parent]; fact++)
                if (!add_fact(work, catalog->facts[fact])) return gpi_fail_memory(error);
        ends[index] = catalog->fact_count;
        gp_holder holder = {placement->id, index, GP_NONE, .material = GP_NONE};
        GPI_TRY(end_holder(work, holder, model->nodes[index].mesh != GP_NONE, error));
    }
    return GP_OK;
}

static gp_status read_tables(reader *work, const gpi_placement *placement, gp_error *error)
{
    gp_holder holder = {placement->id, GP_NONE, .material = GP_NONE};
    for (const gp_property_table *table;
         (table = gp_model_property_table(placement->model, holder.table)); holder.table++) {
        /* A count that could never fit is refused before any row is read. */
        uint64_t columns = placement->model->tables[holder.table].column_count;
        GPI_TRY(gpi_flatten_spend(&work->flattener, CELL_COST * columns * table->row_count, error));
        gpi_flattener trial = work->flattener;
        GPI_TRY(gpi_flatten_spend(&trial, (uint64_t)HOLDER_COST * table->row_count, error));
        for (holder.row = 0; holder.row < table->row_count; holder.row++) {
            GPI_TRY(read_row(work, placement->model, holder.table, holder.row, error));
            GPI_TRY(end_holder(work, holder, true, error));
        }
    }
    return GP_OK;
}

static gp_status read_materials(reader *work, const gpi_placement *placement, gp_error *error)
{
    uint32_t count = placement->model->counts[GP_KIND_MATERIAL];
    if (!GPI_RESERVE(&work->catalog->memory, work->numbers, count + 1))
        return gpi_fail_memory(error);
    uint32_t *is_used = memset(work->numbers, 0, count * sizeof *work->numbers);
    for (uint32_t i = 0; i < placement->part_count; i++) {
        uint32_t material = (uint32_t)gpi_part_material(placement, &placement->parts[i]);
        if (material < count) is_used[material] = true;
    }
    for (int32_t i = 0; i < (int32_t)count; i++) {
        if (!is_used[i]) continue;
        char number[12];
        snprintf(number, sizeof number, "%d", i);
        const char *name = gp_model_name(placement->model, GP_KIND_MATERIAL, i);
        if (!name || !*name) name = number;
        GPI_TRY(gpi_flatten_spend(&work->flattener, strlen(name), error));
        if (!add_pair(work, GPI_MATERIAL_KEY, name)) return gpi_fail_memory(error);
        gp_holder holder = {placement->id, GP_NONE, GP_NONE, .material = i};
        GPI_TRY(end_holder(work, holder, true, error));
    }
    return GP_OK;
}

static int compare_keys(const void *a, const void *b)
{
    return gpi_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

static gp_status read_scene(reader *work, gp_error *error)
{
    gp_catalog *catalog = work->catalog;
    for (uint32_t i = 0; i < catalog->scene->slot_count; i++) {
        const gpi_placement *placement = catalog->scene->placements[i];
        if (!placement || placement->attachment) continue;
        GPI_TRY(read_nodes(work, placement, error));
        GPI_TRY(read_tables(work, placement, error));
        GPI_TRY(read_materials(work, placement, error));
    }
    /* No key has more values than there are holders. */
    catalog->ranked = GPI_NEW(&catalog->memory, gpi_ranked, catalog->holder_count);
    catalog->members = GPI_NEW(&catalog->memory, uint32_t, catalog->holder_count);
    catalog->keys = GPI_NEW(&catalog->memory, const char *, catalog->key_count);
    if (!catalog->ranked || !catalog->members || !catalog->keys) return gpi_fail_memory(error);
    for (uint32_t i = 0, count = 0; i < catalog->term_count; i++)
        if (catalog->terms[i].key == GPI_IS_KEY)
            catalog->keys[count++] = catalog->text + catalog->terms[i].text;
    qsort((void *)catalog->keys, catalog->key_count, sizeof *catalog->keys, compare_keys);
    return GP_OK;
}

gp_catalog *gp_catalog_create(const gp_scene *scene, gp_error *error)
{
    gp_catalog *catalog =
        scene ? gpi_alloc_detached(scene->memory.allocator, 1, sizeof *catalog) : NULL;
    if (!catalog) {
        if (scene) gpi_fail_memory(error);
        else GPI_FAIL_ARGUMENT(error, "a catalog needs a scene");
        return NULL;
    }
    *catalog = (gp_catalog){.memory.allocator = scene->memory.allocator, .scene = scene};
    reader work = {.catalog = catalog, .stamp = 1};
    work.flattener = (gpi_flattener){.memory = &catalog->memory, .visit = add_pair, .user = &work};
    gp_status status = read_scene(&work, error);
    gpi_free(work.flattener.text);
    gpi_free(work.slots);
    gpi_free(work.row);
    gpi_free(work.numbers);
    if (status == GP_OK) return catalog;
    gp_catalog_destroy(catalog);
    return NULL;
}

void gp_catalog_destroy(gp_catalog *catalog)
{
    if (!catalog) return;
    gpi_free(catalog->text);
    gpi_free(catalog->terms);
    gpi_free(catalog->holders);
    gpi_free(catalog->facts);
    gpi_free((const void *)catalog->keys);
    gpi_free(catalog->ranked);
    gpi_free(catalog->members);
    gpi_free(catalog);
}

const gp_holder *gp_catalog_holder(const gp_catalog *catalog, uint32_t index)
{
    return index < catalog->holder_count ? &catalog->holders[index].base : NULL;
}

const char *gp_catalog_key(const gp_catalog *catalog, uint32_t index)
{
    return index < catalog->key_count ? catalog->keys[index] : NULL;
}
