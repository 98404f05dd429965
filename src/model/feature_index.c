#include "model/feature_index.h"

#include "base/sort.h"

typedef struct key_list {
    uint64_t *keys;
    size_t count;
} key_list;

static bool list_keys(const gp_model *model, const gpi_features *set, const gpi_geometry *geometry,
                      key_list *list)
{
    int64_t last = -1;
    for (uint32_t element = geometry->first_element; element < geometry->element_count; element++) {
        int64_t ids[3];
        gpi_corner_ids(model, set, geometry, element, ids);
        bool is_mixed = ids[0] != ids[1] || ids[1] != ids[2];
        for (int i = 0; i < (is_mixed ? 3 : ids[0] != last); i++) {
            if (!gpi_is_feature(set, ids[i])) continue;
            if (!GPI_RESERVE(geometry->memory, list->keys, list->count + 1)) return false;
            list->keys[list->count++] =
                (uint64_t)ids[i] << 32 | (is_mixed ? GPI_CUTS_ACROSS : element);
        }
        last = is_mixed ? -1 : ids[0];
    }
    return gpi_sort_keys(geometry->memory, list->keys, list->count, 32);
}

static gpi_feature_index *build(const gp_model *model, const gpi_features *set,
                                const gpi_geometry *geometry)
{
    key_list list = {0};
    gpi_feature_index *index = NULL;
    if (list_keys(model, set, geometry, &list)) {
        size_t count = 0;
        for (size_t i = 0; i < list.count; i++) {
            uint64_t key = list.keys[i], mark = key | GPI_CUTS_ACROSS;
            while (key == mark && count && list.keys[count - 1] >> 32 == key >> 32) count--;
            if (!count || list.keys[count - 1] != mark) list.keys[count++] = key;
        }
        index =
            gpi_alloc(geometry->memory, sizeof *index / sizeof(uint64_t) + count, sizeof(uint64_t));
        if (index) *index = (gpi_feature_index){count};
        if (index && count) memcpy(index->keys, list.keys, count * sizeof *list.keys);
    }
    gpi_free(list.keys);
    return index;
}

const gpi_feature_index *gpi_feature_index_of(const gp_model *model, const gpi_features *set,
                                              const gpi_geometry *geometry)
{
    gpi_feature_index **slot = (gpi_feature_index **)&set->index;
    gpi_feature_index *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known) return known;
    gpi_feature_index *built = build(model, set, geometry);
    if (!built ||
        __atomic_compare_exchange_n(slot, &known, built, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return built;
    gpi_free(built);
    return known;
}

size_t gpi_feature_index_seek(const gpi_feature_index *index, size_t from, uint32_t id)
{
    for (size_t end = index->count; from < end;) {
        size_t middle = from + (end - from) / 2;
        if (index->keys[middle] >> 32 < id) from = middle + 1;
        else end = middle;
    }
    return from;
}
