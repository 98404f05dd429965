#include "tools/feature.h"

#include "base/error.h"
#include "model/feature_index.h"
#include "model/surface_properties.h"
#include "scene/features.h"
#include "scene/pose.h"
#include "scene/target.h"
#include "tools/item_list.h"

static const gpi_part *part_of(const gp_scene *scene, const gp_hit *hit, gp_error *error)
{
    gpi_placement *placement = NULL;
    const gpi_part *part = NULL;
    if (!scene || !hit || !hit->kind) {
        GPI_FAIL_ARGUMENT(error, "features need a scene and a hit that is no miss");
        return NULL;
    }
    if (gpi_scene_require(scene, hit->placement, &placement, error) ||
        gpi_placement_find_part(placement, hit->node, hit->instance, hit->primitive, &part,
                                error) ||
        gpi_require_index((int32_t)hit->element, part->geometry->element_count, "element", error))
        return NULL;
    return part;
}

static bool feature_of(const gpi_part *part, const gp_hit *hit, int32_t set, gp_feature *feature)
{
    const gpi_features *source = gpi_part_feature_set(part, set);
    if (!source) return false;
    gpi_pose pose;
    gpi_part_pose(part->placement, part, &pose);
    gpi_spot spot = {part->geometry, pose.weights, hit->element,
                     hit->kind == GP_HIT_CAP ? NULL : hit->barycentric};
    *feature = (gp_feature){
        .set = set, .table = source->has_table ? source->table : GP_NONE, .label = source->label};
    return gpi_part_feature(part, set, &spot, &feature->id);
}

bool gpi_hit_feature(const gp_scene *scene, const gp_hit *hit, int32_t set, gp_feature *feature)
{
    const gpi_part *part = part_of(scene, hit, NULL);
    return part && feature_of(part, hit, set, feature);
}

size_t gp_hit_features(const gp_scene *scene, const gp_hit *hit, gp_feature *features,
                       size_t capacity)
{
    const gpi_part *part = part_of(scene, hit, NULL);
    size_t count = 0;
    for (int32_t set = 0; part && gpi_part_feature_set(part, set); set++) {
        gp_feature feature;
        if (feature_of(part, hit, set, &feature) && count++ < capacity)
            features[count - 1] = feature;
    }
    return count;
}

size_t gp_hit_surface_properties(const gp_scene *scene, const gp_hit *hit, char *text,
                                 size_t capacity)
{
    const gpi_part *part = part_of(scene, hit, NULL);
    if (capacity) *text = '\0';
    if (!part || !part->geometry->primitive || hit->kind == GP_HIT_CAP) return 0;
    gpi_pose pose;
    gpi_part_pose(part->placement, part, &pose);
    gpi_spot spot = {part->geometry, pose.weights, hit->element, hit->barycentric};
    return gpi_surface_properties(part->placement->model, part->mesh, part->primitive, &spot, text,
                                  capacity);
}

typedef struct search {
    gpi_item_list list;
    const gp_feature_options *options;
    uint32_t *ids; /* the options', ascending */
    size_t id_count;
    uint32_t *runs;         /* the first elements of those that are found in one set */
    uint32_t last_instance; /* one more than the object that was last added whole, or 0 */
} search;

static bool add_element(search *work, uint32_t element)
{
    return gpi_item_list_add_elements(&work->list, &element, 1);
}

static bool add_run(search *work, const gpi_part *part, const gpi_features *source, uint32_t first)
{
    const gp_model *model = part->placement->model;
    gpi_spot spot = {part->geometry, .element = first};
    for (int64_t id = gpi_stored_id_at(model, source, &spot);
         spot.element < part->geometry->element_count &&
         gpi_stored_id_at(model, source, &spot) == id;
         spot.element++)
        if (!add_element(work, spot.element)) return false;
    return true;
}

/* Adds an item for the elements or ids that have been added since there were `before`, if any. */
static bool end_item(search *work, const gpi_part *part, int32_t set, size_t before)
{
    gp_highlight item = {gpi_part_target(part), .element_count = work->list.element_count - before,
                         .has_feature_set = set != GP_NONE,
                         .feature_set = set == GP_NONE ? 0 : set};
    return !item.element_count || gpi_item_list_add(&work->list, item);
}

/* The ids that cut across elements, and then the elements of the others. */
static bool search_vertices(search *work, const gpi_part *part, int32_t set,
                            const gpi_features *source)
{
    const gpi_feature_index *index =
        gpi_feature_index_of(part->placement->model, source, part->geometry);
    if (!index) return false;
    size_t run_count = 0, before = work->list.element_count;
    for (size_t i = 0, k = 0; i < work->id_count && k < index->count;) {
        uint32_t id = (uint32_t)(index->keys[k] >> 32), first = (uint32_t)index->keys[k];
        if (id < work->ids[i]) {
            k = gpi_feature_index_seek(index, k, work->ids[i]);
        } else if (id > work->ids[i]) {
            i = gpi_seek_id(work->ids, i, work->id_count, id);
        } else {
            if (first == GPI_CUTS_ACROSS
                    ? !add_element(work, id)
                    : !GPI_RESERVE(&work->list.memory, work->runs, run_count + 1))
                return false;
            if (first != GPI_CUTS_ACROSS) work->runs[run_count++] = first;
            k++;
        }
    }
    if (!end_item(work, part, set, before)) return false;
    before = work->list.element_count;
    run_count = gpi_sort_ids(work->runs, run_count);
    for (size_t i = 0; i < run_count; i++)
        if (!add_run(work, part, source, work->runs[i])) return false;
    return end_item(work, part, GP_NONE, before);
}

/* An instance is found whole, and once for all its primitives. */
static bool search_instance(search *work, const gpi_part *part, int32_t set)
{
    uint32_t id = 0;
    if (work->last_instance == part->object + 1 || !gpi_part_feature(part, set, NULL, &id) ||
        !gpi_has_id(work->ids, work->id_count, id))
        return true;
    work->last_instance = part->object + 1;
    gp_highlight item = {.target = gpi_part_target(part)};
    item.target.has_primitive = false;
    return gpi_item_list_add(&work->list, item);
}

static bool search_set(search *work, const gpi_part *part, int32_t set, const gpi_features *source)
{
    if ((uint32_t)set >= part->geometry->feature_set_count) return search_instance(work, part, set);
    if (!source->texture.has_texture) return search_vertices(work, part, set, source);
    size_t before = work->list.element_count;
    for (size_t i = 0; i < work->id_count; i++)
        if (work->ids[i] != source->null_id && !add_element(work, work->ids[i])) return false;
    return end_item(work, part, set, before);
}

static bool search_parts(search *work, gpi_placement *placement)
{
    const gp_feature_options *options = work->options;
    if (!options->id_count) return true;
    work->last_instance = 0;
    if (!GPI_RESERVE(&work->list.memory, work->ids, options->id_count)) return false;
    work->id_count = gpi_sort_ids(
        memcpy(work->ids, options->ids, options->id_count * sizeof *work->ids), options->id_count);
    gpi_target_parts parts = gpi_target_parts_of(placement, &options->target);
    for (const gpi_part *part; (part = gpi_target_next(&parts));) {
        const gpi_features *source = NULL;
        for (int32_t set = 0; (source = gpi_part_feature_set(part, set)); set++) {
            bool matches = options->has_table ? source->has_table && source->table == options->table
                                              : set == options->set;
            if (matches && !source->is_faulty && !search_set(work, part, set, source)) return false;
        }
    }
    return true;
}

static gp_status end_search(search *work, bool fits, gp_highlights *found, gp_error *error)
{
    fits = fits && gpi_item_list_copy(&work->list, found);
    gpi_free(work->ids);
    gpi_free(work->runs);
    gpi_item_list_free(&work->list);
    return fits ? GP_OK : gpi_fail_memory(error);
}

/* Where else the ids in one of a part's sets mean the same. */
static gp_feature_options scope_of(const gpi_part *part, int32_t set)
{
    const gpi_features *source = gpi_part_feature_set(part, set);
    gp_feature_options options = {.target.placement = part->placement->id, .set = set};
    if (source && source->has_table) {
        options.has_table = true;
        options.table = source->table;
        return options;
    }
    options.target.has_node = options.target.without_subtree = true;
    options.target.node = part->node;
    options.target.has_instance =
        part->instance != GP_NONE && (uint32_t)set < part->geometry->feature_set_count;
    options.target.instance = part->instance;
    return options;
}

static bool is_same_scope(const gp_feature_options *a, const gp_feature_options *b)
{
    return a->target.placement == b->target.placement && a->has_table == b->has_table &&
           a->table == b->table && a->target.node == b->target.node &&
           a->target.has_instance == b->target.has_instance &&
           (!a->target.has_instance || a->target.instance == b->target.instance);
}

gp_status gpi_grow_to_features(const gp_scene *scene, const gp_highlight *items, size_t count,
                               int32_t set, gp_highlights *found, gp_error *error)
{
    gp_feature_options scope = {0};
    search work = {.list.memory.allocator = scene->memory.allocator, .options = &scope};
    gpi_placement *placement = NULL;
    uint32_t *ids = NULL;
    bool fits = true;
    /* Parts of one scope come together, and are searched for at once. */
    for (size_t i = 0; fits && i <= count; i++) {
        const gpi_part *part = NULL;
        if (i < count) {
            gpi_target_parts parts = gpi_target_parts_of(
                gpi_scene_find(scene, items[i].target.placement), &items[i].target);
            part = gpi_target_next(&parts);
        }
        gp_feature_options next = part ? scope_of(part, set) : (gp_feature_options){0};
        if (!part || !placement || !is_same_scope(&scope, &next)) {
            scope.ids = ids;
            fits = !placement || search_parts(&work, placement);
            scope = next;
            placement = part ? part->placement : NULL;
        }
        if (!part || !fits) continue;
        if (!gpi_part_feature_set(part, set)) {
            fits = gpi_item_list_add(&work.list, (gp_highlight){.target = items[i].target});
            continue;
        }
        fits = GPI_RESERVE(&work.list.memory, ids, scope.id_count + items[i].element_count);
        for (size_t k = 0; fits && k < items[i].element_count; k++)
            ids[scope.id_count++] = items[i].elements[k];
    }
    gpi_free(ids);
    return end_search(&work, fits, found, error);
}

gp_status gp_features_find(const gp_scene *scene, const gp_feature_options *options,
                           gp_highlights *found, gp_error *error)
{
    if (!scene || !options || !found || (options->id_count && !options->ids))
        return GPI_FAIL_ARGUMENT(error, "features need a scene, ids, and a gp_highlights to fill");
    gpi_placement *placement = NULL;
    GPI_TRY(gpi_target_require(scene, &options->target, &placement, error));
    if (options->has_table)
        GPI_TRY(gpi_require_index(options->table, placement->model->table_count, "property table",
                                  error));
    search work = {.list.memory.allocator = scene->memory.allocator, .options = options};
    return end_search(&work, search_parts(&work, placement), found, error);
}

gp_status gp_feature_find(const gp_scene *scene, const gp_hit *hit, int32_t set,
                          gp_highlights *found, gp_error *error)
{
    const gpi_part *part = part_of(scene, hit, error);
    if (!part) return GP_ERROR_ARGUMENT;
    gp_feature feature = {0};
    gp_feature_options options = scope_of(part, set);
    options.ids = &feature.id;
    options.id_count = feature_of(part, hit, set, &feature);
    return gp_features_find(scene, &options, found, error);
}
