#include "geometry/caller_geometry.h"

#include "base/error.h"
#include "geometry/caller_attributes.h"
#include "geometry/modes.h"
#include "geometry/morph.h"
#include "geometry/reader.h"
#include "geometry/scan.h"
#include "geometry/topology.h"

/* Follows a geometry in its block, where `has_release` says so. */
typedef struct release_hook {
    void (*release)(void *user);
    void *user;
} release_hook;

/* A list of elements, made and checked but not yet the geometry's. */
typedef struct element_list {
    const uint8_t *indices;
    void *block;
    uint32_t index_size, count;
    uint32_t low, high; /* of the vertices that it uses */
} element_list;

static void find_vertex_range(element_list *list, uint32_t corners)
{
    size_t count = (size_t)list->count * corners;
    list->low = 0;
    list->high = (uint32_t)count - 1;
    if (count && list->index_size)
        gpi_best_scans()->range(list->indices, list->index_size, count, &list->low, &list->high);
}

static gp_status unroll(gp_geometry *geometry, const gpi_reader *indices, uint32_t listed,
                        element_list *list, gp_error *error)
{
    uint32_t corners = geometry->base.corners;
    uint32_t *to = list->block = gpi_alloc(&geometry->memory, list->count, corners * sizeof *to);
    if (!to) return gpi_fail_memory(error);
    list->indices = list->block;
    list->index_size = sizeof *to;
    for (uint32_t element = 0; element < list->count; element++) {
        for (uint32_t i = 0; i < corners; i++) {
            uint32_t place = gpi_mode_listed_place(geometry->mode, listed, element, i);
            double vertex = indices->data ? gpi_read_number(indices, place, 0) : place;
            if (vertex < 0 || vertex >= UINT32_MAX)
                return GPI_FAIL_ARGUMENT(error, "the index at %u is negative or too large", place);
            *to++ = (uint32_t)vertex;
        }
    }
    return GP_OK;
}

static gp_status list_elements(gp_geometry *geometry, const gpi_reader *indices, uint32_t listed,
                               element_list *list, gp_error *error)
{
    uint32_t size = gpi_format_size(indices->format);
    bool usable = indices->format == GP_FORMAT_UINT16 || indices->format == GP_FORMAT_UINT32;
    *list = (element_list){.count = gpi_mode_element_count(geometry->mode, listed)};
    if (gpi_mode_needs_unrolling(geometry->mode) ||
        (indices->data && (!usable || indices->stride != size)))
        return unroll(geometry, indices, listed, list, error);
    if (!indices->data) return GP_OK;
    list->indices = indices->data;
    list->index_size = size;
    if (geometry->borrow) return GP_OK;
    list->block = gpi_alloc(&geometry->memory, listed, size);
    if (!list->block) return gpi_fail_memory(error);
    list->indices = memcpy(list->block, indices->data, (size_t)listed * size);
    return GP_OK;
}

/* Rounds positions to floats, and returns what they are measured from. */
static gp_vec3 copy_positions(const gpi_reader *positions, uint32_t count, float *to)
{
    if (positions->format != GP_FORMAT_FLOAT64) {
        gpi_read_floats(positions, count, to);
        return (gp_vec3){0, 0, 0};
    }
    gp_box box = gpi_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        gp_vec3 position = gpi_read_vec3(positions, i);
        if (gpi_is_finite(position)) box = gpi_box_with(box, position);
    }
    /* An axis along which the mesh lies about zero has nothing to gain, and keeps its numbers. */
    gp_vec3 center = gpi_box_center(box), size = gpi_sub(box.max, box.min);
    gp_vec3 origin = {fabs(center.x) > size.x ? center.x : 0,
                      fabs(center.y) > size.y ? center.y : 0,
                      fabs(center.z) > size.z ? center.z : 0};
    for (uint32_t i = 0; i < count; i++) {
        gp_vec3 position = gpi_sub(gpi_read_vec3(positions, i), origin);
        *to++ = (float)position.x;
        *to++ = (float)position.y;
        *to++ = (float)position.z;
    }
    return origin;
}

static void set_positions(gp_geometry *geometry, const gpi_reader *positions, void *block)
{
    if (block != geometry->position_block) gpi_free(geometry->position_block);
    geometry->position_block = block;
    geometry->base.positions = (gpi_stream){positions->data, positions->stride};
    geometry->base.origin = (gp_vec3){0, 0, 0};
    if (!block) return;
    geometry->base.origin = copy_positions(positions, geometry->vertex_count, block);
    geometry->base.positions = (gpi_stream){block, 3 * sizeof(float)};
}

/* Cuts the elements to the range. `whole` is all of them where their vertex range is known. */
static void apply_range(gp_geometry *geometry, const element_list *whole)
{
    gpi_geometry *base = &geometry->base;
    uint64_t end = (uint64_t)geometry->range_first + geometry->range_count;
    if (end > geometry->element_total) end = geometry->element_total;
    if (end <= geometry->range_first || geometry->suspended) end = 0;
    element_list shown = {base->indices, NULL, base->index_size, (uint32_t)end, 0, 0};
    if (whole && whole->count == end) shown = *whole;
    else find_vertex_range(&shown, base->corners);
    base->first_element = end ? geometry->range_first : 0;
    base->element_count = shown.count;
    base->first_vertex = shown.low;
    base->vertex_end = shown.high + 1;
    base->topology_revision++;
}

static void announce(gp_geometry *geometry, bool reshaped)
{
    gpi_geometry *base = &geometry->base;
    if (base->feature_set_count) {
        gpi_free(base->features->index);
        ((gpi_features *)base->features)->index = NULL;
    }
    if (reshaped) {
        base->bounds = gpi_stream_bounds(base->positions, base->first_vertex, base->vertex_end);
        base->position_revision++;
        gpi_topology_free(base->topology);
        gpi_free(base->boundary);
        base->topology = NULL;
        base->boundary = NULL;
        base->solid = 0;
    }
    base->revision++;
    for (gpi_geometry_watcher *watcher = geometry->watchers; watcher; watcher = watcher->next)
        watcher->changed(watcher);
}

/* All that an update needs before it can no longer fail. */
typedef struct update {
    gpi_reader positions, indices;
    uint32_t vertex_count;
    bool relists;
    element_list list;
    void *position_block;
    gpi_caller_attributes *attributes;
} update;

static gp_status plan_elements(gp_geometry *geometry, const gp_geometry_streams *streams,
                               update *next, gp_error *error)
{
    bool recounted = next->vertex_count != geometry->vertex_count;
    next->list = (element_list){geometry->base.indices,  NULL, geometry->base.index_size,
                                geometry->element_total, 0,    0};
    next->relists = next->indices.data || (recounted && !geometry->indexed);
    if (next->relists)
        GPI_TRY(list_elements(geometry, &next->indices,
                              next->indices.data ? streams->index_count : next->vertex_count,
                              &next->list, error));
    if (!next->relists && !recounted && !geometry->suspended) return GP_OK;
    find_vertex_range(&next->list, geometry->base.corners);
    if (!next->list.count || next->list.high < next->vertex_count) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "index %u is past the %u vertices", next->list.high,
                             next->vertex_count);
}

static gp_status plan(gp_geometry *geometry, const gp_geometry_streams *streams, update *next,
                      gp_error *error)
{
    GPI_TRY(GPI_CHECK_RESERVED(streams, error));
    uint32_t target_count = geometry->base.morph_count;
    if (geometry->stream_revision && streams->targets && streams->target_count != target_count)
        return GPI_FAIL_ARGUMENT(error, "the geometry has %u morph targets, not %u", target_count,
                                 streams->target_count);
    GPI_TRY(gpi_reader_init(&next->positions, &streams->positions,
                            (gpi_stream_rule){"positions", GPI_ANY_NUMBERS, 3, 3, 3}, error));
    GPI_TRY(gpi_reader_init(&next->indices, &streams->indices,
                            (gpi_stream_rule){"indices", GPI_INTEGERS, 1, 1, 1}, error));
    next->vertex_count = next->positions.data ? streams->vertex_count : geometry->vertex_count;
    GPI_TRY(plan_elements(geometry, streams, next, error));

    gpi_attribute_sizes sizes = {next->vertex_count, next->list.count, UINT32_MAX,
                                 next->vertex_count != geometry->vertex_count};
    for (const gpi_geometry_watcher *watcher = geometry->watchers; watcher; watcher = watcher->next)
        if (watcher->joint_count && watcher->joint_count < sizes.joint_count)
            sizes.joint_count = watcher->joint_count;
    GPI_TRY(gpi_attributes_prepare(&geometry->memory, geometry->attributes, streams, sizes,
                                   geometry->borrow, &next->attributes, error));

    if (!next->positions.data || (geometry->borrow && next->positions.format == GP_FORMAT_FLOAT32))
        return GP_OK;
    next->position_block =
        geometry->position_block && !sizes.recounted
            ? geometry->position_block
            : gpi_alloc(&geometry->memory, next->vertex_count, 3 * sizeof(float));
    return next->position_block ? GP_OK : gpi_fail_memory(error);
}

static void commit(gp_geometry *geometry, const gp_geometry_streams *streams, const update *next)
{
    bool new_elements = next->relists || geometry->suspended;
    geometry->suspended = false;
    geometry->stream_revision++;
    geometry->index_revision += new_elements;
    geometry->vertex_count = next->vertex_count;
    if (next->positions.data) set_positions(geometry, &next->positions, next->position_block);
    if (next->relists) {
        gpi_free(geometry->index_block);
        geometry->index_block = next->list.block;
        geometry->indexed = next->indices.data;
        geometry->element_total = next->list.count;
        geometry->base.indices = next->list.indices;
        geometry->base.index_size = next->list.index_size;
    }
    if (new_elements) apply_range(geometry, &next->list);
    if (next->attributes) {
        gpi_attributes_free(geometry->attributes, next->attributes);
        geometry->attributes = next->attributes;
        gpi_attributes_apply(next->attributes, &geometry->base);
    }
    announce(geometry,
             next->positions.data || new_elements || streams->joints.data || streams->targets);
}

/* Whether an update gives an array again that bounds or trees were made from. */
static bool changed_in_place(const gpi_geometry *base, const gp_geometry_streams *streams)
{
    for (uint32_t i = 0; streams->targets && i < streams->target_count && i < base->morph_count;
         i++)
        if (base->morphs[i].positions &&
            streams->targets[i].positions.data == base->morphs[i].positions->values.data)
            return true;
    return (streams->indices.data && streams->indices.data == base->indices) ||
           (streams->positions.data && streams->positions.data == base->positions.data);
}

static gp_status apply(gp_geometry *geometry, const gp_geometry_streams *streams, gp_error *error)
{
    update next = {0};
    gp_status status = plan(geometry, streams, &next, error);
    if (status == GP_OK) {
        commit(geometry, streams, &next);
        return GP_OK;
    }
    gpi_free(next.list.block);
    gpi_attributes_free(next.attributes, geometry->attributes);
    if (changed_in_place(&geometry->base, streams)) {
        geometry->suspended = true;
        apply_range(geometry, NULL);
        announce(geometry, true);
    }
    return status;
}

static gp_status check_creation(const gp_geometry_streams *streams,
                                const gp_geometry_options *options, gp_error *error)
{
    if (!streams) return GPI_FAIL_ARGUMENT(error, "no streams were given");
    GPI_TRY(GPI_CHECK_RESERVED(options, error));
    if (streams->vertex_count && !streams->positions.data)
        return GPI_FAIL_ARGUMENT(error, "the positions are NULL");
    if (streams->index_count && !streams->indices.data)
        return GPI_FAIL_ARGUMENT(error, "the indices are NULL");
    if (options->has_mode && (uint32_t)options->mode > GP_MODE_TRIANGLE_FAN)
        return GPI_FAIL_ARGUMENT(error, "there is no mode %d", (int)options->mode);
    if (!options->allocator.allocate != !options->allocator.release)
        return GPI_FAIL_ARGUMENT(error, "an allocator needs both `allocate` and `release`");
    return GP_OK;
}

gp_geometry *gp_geometry_create(const gp_geometry_streams *streams,
                                const gp_geometry_options *options, gp_error *error)
{
    static const gp_geometry_options defaults;
    if (!options) options = &defaults;
    gp_geometry *geometry = NULL;
    if (check_creation(streams, options, error) == GP_OK) {
        size_t size = sizeof *geometry + (options->release ? sizeof(release_hook) : 0);
        geometry = gpi_alloc_detached(options->allocator, 1, size);
        if (!geometry) gpi_fail_memory(error);
    }
    if (!geometry) {
        if (options->release) options->release(options->user);
        return NULL;
    }
    gp_mode mode = options->has_mode ? options->mode : GP_MODE_TRIANGLES;
    *geometry = (gp_geometry){.base = {.memory = &geometry->memory,
                                       .corners = gpi_mode_corners(mode),
                                       .clockwise = options->clockwise},
                              .memory.allocator = options->allocator,
                              .references = 1,
                              .range_count = UINT32_MAX,
                              .mode = (uint8_t)mode,
                              .borrow = options->borrow,
                              .has_release = options->release};
    geometry->base.bounds = gpi_box_empty();
    if (options->release)
        *(release_hook *)(geometry + 1) = (release_hook){options->release, options->user};
    if (apply(geometry, streams, error) == GP_OK) return geometry;
    gp_geometry_release(geometry);
    return NULL;
}

gp_geometry *gp_geometry_retain(gp_geometry *geometry)
{
    if (geometry) geometry->references++;
    return geometry;
}

void gp_geometry_release(gp_geometry *geometry)
{
    if (!geometry || --geometry->references) return;
    gpi_attributes_free(geometry->attributes, NULL);
    gpi_topology_free(geometry->base.topology);
    gpi_free(geometry->base.boundary);
    gpi_free(geometry->position_block);
    gpi_free(geometry->index_block);
    const release_hook *hook = (const release_hook *)(geometry + 1);
    if (geometry->has_release) hook->release(hook->user);
    gpi_free(geometry);
}

gp_status gp_geometry_update(gp_geometry *geometry, const gp_geometry_streams *streams,
                             gp_error *error)
{
    if (!geometry || !streams)
        return GPI_FAIL_ARGUMENT(error, "the geometry or the streams are NULL");
    return apply(geometry, streams, error);
}

gp_status gp_geometry_set_range(gp_geometry *geometry, uint32_t first, uint32_t count,
                                gp_error *error)
{
    if (!geometry) return GPI_FAIL_ARGUMENT(error, "no geometry was given");
    if (first == geometry->range_first && count == geometry->range_count) return GP_OK;
    geometry->range_first = first;
    geometry->range_count = count;
    apply_range(geometry, NULL);
    announce(geometry, true);
    return GP_OK;
}

void gpi_geometry_watch(gp_geometry *geometry, gpi_geometry_watcher *watcher)
{
    watcher->next = geometry->watchers;
    watcher->previous = &geometry->watchers;
    if (watcher->next) watcher->next->previous = &watcher->next;
    geometry->watchers = watcher;
    gp_geometry_retain(geometry);
}

void gpi_geometry_unwatch(gp_geometry *geometry, gpi_geometry_watcher *watcher)
{
    *watcher->previous = watcher->next;
    if (watcher->next) watcher->next->previous = watcher->previous;
    gp_geometry_release(geometry);
}
