#include "raster/region_features.h"

#include "scene/features.h"

static uint64_t key_of_surface(const gpi_region *region)
{
    const gpi_posed_part *posed = region->surface.posed;
    return gpi_part_ids_key(&region->sampling.part_ids, posed->placement, posed->part);
}

/* Whether the set gives all of a part one id, or none. */
static bool is_whole(const gpi_part *part, int32_t set)
{
    return (uint32_t)set >= part->geometry->feature_set_count;
}

static void add_spot(gpi_region *region, uint64_t key, const gpi_part *part, const gpi_spot *spot)
{
    uint32_t id = 0;
    if (!gpi_part_feature_set(part, region->feature_set) ||
        gpi_part_feature(part, region->feature_set, spot, &id))
        gpi_region_add_key(region, key >> 32 << 32 | id);
}

static void add_sample(gpi_region *region, uint64_t key, gp_vec2 pixel)
{
    const gpi_part_ids_entry *entry;
    const gpi_part *part = gpi_part_ids_part(&region->sampling.part_ids, key, &entry);
    gpi_spot spot = {part->geometry, .element = (uint32_t)key};
    gpi_intersection found;
    if (!is_whole(part, region->feature_set) &&
        !part->geometry->features[region->feature_set].is_faulty &&
        gpi_stored_id_at(entry->placement->model, &part->geometry->features[region->feature_set],
                         &spot) < 0) {
        if (region->posed.part != part && !gpi_region_take_part(region, entry->placement, part))
            return;
        gpi_nearest_on_element(&region->surface, pixel, spot.element, &found);
        spot.morph_weights = region->posed.pose.weights;
        spot.weights = found.weights;
    }
    add_spot(region, key, part, &spot);
}

typedef struct cell_search {
    gpi_cell_walk walk;
    gpi_region *region;
    uint32_t element;
    gpi_table *features; /* by feature_key: see below */
    uint64_t scope;
} cell_search;

static cell_search search_of(gpi_region *region, const gpi_features *set)
{
    const gpi_posed_part *posed = region->surface.posed;
    return (cell_search){
        {posed->placement->model, set, posed->pose.geometry, .morph_weights = posed->pose.weights},
        .region = region};
}

/* Whether any triangle of a cell gives this answer to a test. */
static bool has_triangle(const cell_search *search, const gpi_cell *cell, bool answer,
                         bool (*test)(const gpi_region *region, gpi_polygon *polygon))
{
    gp_vec3 corners[3];
    gpi_surface_corners(&search->region->surface, search->element, corners);
    for (uint32_t i = 1; i == 1 || i + 1 < cell->count; i++) {
        gpi_polygon polygon = {.count = cell->count < 3 ? cell->count : 3};
        for (uint32_t k = 0; k < polygon.count; k++)
            polygon.corners[k] = gpi_blend(corners, cell->corners[k ? i + k - 1 : 0]);
        if (test(search->region, &polygon) == answer) return true;
    }
    return false;
}

static bool is_new(gpi_cell_walk *walk, int64_t id)
{
    const cell_search *search = (cell_search *)walk;
    const gpi_resolved_material *look = &search->region->surface.part_filter.resolved;
    gp_presence own = gpi_division_by(look->divisions, walk->set)
                          ? gpi_cell_presence(look->divisions, search->element, walk->set,
                                              (uint32_t)id, look->overridden)
                          : GP_PRESENCE_INHERIT;
    if (own && own != look->presence) return false;
    return gpi_is_feature(walk->set, id) && !gpi_table_get(search->features, (uint64_t)id);
}

static void add_if_touched(gpi_cell_walk *walk, int64_t id, const gpi_cell *cell)
{
    cell_search *search = (cell_search *)walk;
    gpi_region *region = search->region;
    if (!has_triangle(search, cell, true, gpi_region_touches_polygon)) return;
    gpi_region_add_key(region, key_of_surface(region) | (uint64_t)id);
    /* Only a texture has an id in many cells of one element. */
    if (walk->set->texture.has_texture)
        region->out_of_memory |= !gpi_table_set(&region->sampling.picker->memory, search->features,
                                                (uint64_t)id, region);
}

static void add_element(gpi_region *region, uint32_t element)
{
    const gpi_posed_part *posed = region->surface.posed;
    const gpi_features *set = gpi_part_feature_set(posed->part, region->feature_set);
    gpi_table added = {0};
    cell_search search = search_of(region, set);
    search.walk.wants = is_new;
    search.walk.take = add_if_touched;
    search.walk.texels = region->walked == posed->part ? region->texels : 0;
    region->walked = posed->part;
    search.element = element;
    search.features = &added;
    if (is_whole(posed->part, region->feature_set) || set->is_faulty ||
        !gpi_walk_cells(&search.walk, element))
        add_spot(region, key_of_surface(region), posed->part,
                 &(gpi_spot){posed->pose.geometry, posed->pose.weights, element, GPI_CENTER});
    region->texels = search.walk.texels;
    gpi_table_free(&added);
}

void gpi_region_take_features(gpi_region *region, int32_t set)
{
    region->elements = true;
    region->feature_set = set;
    region->add_sample = add_sample;
    region->add_element = add_element;
}

/* The same for the sets in which an id means the same. */
static uint64_t scope_of(const gpi_part *part, int32_t set)
{
    const gpi_features *source = gpi_part_feature_set(part, set);
    uint64_t placement = gpi_hash((uint64_t)part->placement->id + 1);
    if (source && source->has_table) return gpi_hash(placement + 4 * (uint64_t)source->table);
    if (source && is_whole(part, set)) return gpi_hash(placement + 4 * (uint64_t)part->node + 1);
    return gpi_hash(placement + 4 * (uint64_t)part->object + (source ? 2 : 3));
}

/* `features` holds those that are touched, until something of them is found outside. */
static bool is_held(gpi_cell_walk *walk, int64_t id)
{
    const cell_search *search = (cell_search *)walk;
    return gpi_is_feature(walk->set, id) &&
           gpi_table_get(search->features, search->scope + (uint64_t)id);
}

static void drop_if_outside(gpi_cell_walk *walk, int64_t id, const gpi_cell *cell)
{
    cell_search *search = (cell_search *)walk;
    if (has_triangle(search, cell, false, gpi_region_holds_polygon))
        gpi_table_remove(search->features, search->scope + (uint64_t)id);
}

static void drop_outside(gpi_region *region, int32_t set, gpi_table *held)
{
    const gpi_part *part = region->posed.part;
    const gpi_features *source = gpi_part_feature_set(part, set);
    cell_search search = search_of(region, source);
    search.walk.wants = is_held;
    search.walk.take = drop_if_outside;
    search.features = held;
    search.scope = scope_of(part, set);
    uint32_t id = 0;
    if (is_whole(part, set)) {
        if ((!source || gpi_part_feature(part, set, NULL, &id)) &&
            gpi_table_get(held, search.scope + id) && !gpi_region_holds_surface(region))
            gpi_table_remove(held, search.scope + id);
        return;
    }
    if (source->is_faulty) return;
    for (search.element = part->geometry->first_element;
         held->count && search.element < part->geometry->element_count; search.element++)
        gpi_walk_cells(&search.walk, search.element);
}

static uint64_t feature_of_key(const gpi_region *region, uint64_t key)
{
    const gpi_part_ids_entry *entry;
    return scope_of(gpi_part_ids_part(&region->sampling.part_ids, key, &entry),
                    region->feature_set) +
           (uint32_t)key;
}

void gpi_region_keep_held_features(gpi_region *region)
{
    gpi_memory *memory = &region->sampling.picker->memory;
    const gpi_part_ids *ids = &region->sampling.part_ids;
    gpi_table held = {0};
    for (size_t i = 0; i < region->key_count; i++)
        region->out_of_memory |=
            !gpi_table_set(memory, &held, feature_of_key(region, region->keys[i]), region);
    for (uint32_t i = 0; i < ids->count; i++) {
        gpi_placement *placement = ids->entries[i].placement;
        for (uint32_t n = 0; held.count && n < placement->part_count; n++) {
            const gpi_part *part = &placement->parts[n];
            if (!gpi_region_take_part(region, placement, part)) continue;
            drop_outside(region, region->feature_set, &held);
            const gpi_features *other;
            for (int32_t set = 0; (other = gpi_part_feature_set(part, set)); set++)
                if (set != region->feature_set && other->has_table)
                    drop_outside(region, set, &held);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < region->key_count; i++)
        if (gpi_table_get(&held, feature_of_key(region, region->keys[i])))
            region->keys[kept++] = region->keys[i];
    region->key_count = kept;
    gpi_table_free(&held);
}
