#include "model/elements.h"

#include "geometry/components.h"
#include "geometry/modes.h"
#include "geometry/scan.h"

/* The accessor whose elements are the file's list of vertices. */
static const gp_accessor *list_of(const gp_model *model, const gp_primitive *primitive)
{
    int32_t indices = primitive->indices;
    return gp_model_accessor_layout(
        model, indices != GP_NONE ? indices : gp_primitive_attribute(primitive, "POSITION"));
}

/* The file's list of vertices. Strips, fans and loops begin anew after the `restart` value. */
typedef struct vertex_list {
    const gp_accessor *accessor;
    uint32_t size; /* of an index; 0 where the vertices count up */
    bool restarts;
    uint32_t restart;
} vertex_list;

static uint32_t listed_vertex(const vertex_list *list, uint32_t place)
{
    if (!list->size) return place;
    const uint8_t *at =
        (const uint8_t *)list->accessor->data + (size_t)place * list->accessor->stride;
    return list->size == 1 ? *at : gpi_index_at(at, list->size, 0);
}

static uint32_t run_length(const vertex_list *list, uint32_t first)
{
    uint32_t end = list->restarts ? first : list->accessor->count;
    while (end < list->accessor->count && listed_vertex(list, end) != list->restart) end++;
    return end - first;
}

/* Returns the number of elements: those of each run in turn, with none for a restart. */
static uint32_t write_elements(const vertex_list *list, gp_mode mode, uint32_t index_size,
                               uint8_t *to)
{
    uint32_t total = 0, corners = gpi_mode_corners(mode);
    for (uint64_t first = 0, length = 0; first < list->accessor->count; first += length + 1) {
        length = run_length(list, (uint32_t)first);
        uint32_t count = gpi_mode_element_count(mode, (uint32_t)length);
        for (uint32_t element = 0; element < count; element++) {
            for (uint32_t i = 0; i < corners; i++, to += index_size) {
                uint32_t vertex = listed_vertex(
                    list,
                    (uint32_t)first + gpi_mode_listed_place(mode, (uint32_t)length, element, i));
                memcpy(to, &vertex, index_size); /* little-endian, as glTF is */
            }
        }
        total += count;
    }
    return total;
}

/* Without the extension, the greatest index restarts only where it cannot be a vertex. */
static bool unroll(gpi_model_builder *builder, gpi_geometry *geometry, const gp_accessor *accessor,
                   uint32_t vertex_count)
{
    gp_mode mode = geometry->primitive->mode;
    vertex_list list = {.accessor = accessor};
    if (geometry->primitive->indices != GP_NONE) {
        list.size = gpi_component_size(accessor->component);
        list.restart = UINT32_MAX >> (32 - 8 * list.size);
        list.restarts =
            gpi_mode_needs_unrolling(mode) && (builder->restarts || vertex_count <= list.restart);
    }
    geometry->index_size = list.size == 4 || (!list.size && accessor->count > UINT16_MAX) ? 4 : 2;
    gpi_memo *memo =
        gpi_builder_memo(builder, GPI_JOB_ELEMENTS, accessor, mode, 2 * list.size + list.restarts);
    if (!memo) return false;
    if (!memo->done) {
        uint64_t size =
            (uint64_t)geometry->element_count * geometry->corners * geometry->index_size;
        /* A caller's arrays are not input, and have no allowance. */
        if (builder->input && !gpi_amplify(builder, size / 2, "strips and fans")) return false;
        uint8_t *to = gpi_builder_alloc(
            builder, (uint64_t)geometry->element_count * geometry->corners, geometry->index_size);
        if (!to) return false;
        memo->data = to;
        memo->high = write_elements(&list, mode, geometry->index_size, to);
        memo->done = true;
        if (!builder->restarts && memo->high < geometry->element_count)
            gpi_warn(builder, "/indices",
                     "index %u is taken to restart the primitive, though the file does not use "
                     "KHR_mesh_primitive_restart",
                     list.restart);
    }
    geometry->indices = memo->data;
    geometry->element_count = memo->high;
    return true;
}

static bool find_vertex_range(gpi_model_builder *builder, gpi_geometry *geometry,
                              const gp_accessor *indices, uint32_t vertex_count)
{
    gpi_memo *memo = gpi_builder_memo(builder, GPI_JOB_RANGE, indices, geometry->primitive->mode,
                                      geometry->element_count);
    if (!memo) return false;
    if (!memo->done)
        gpi_best_scans()->range(geometry->indices, geometry->index_size,
                                (size_t)geometry->element_count * geometry->corners, &memo->low,
                                &memo->high);
    memo->done = true;
    if (memo->high >= vertex_count)
        return GPI_MALFORMED(builder, "/indices", "index %u is past the primitive's %u vertices",
                             memo->high, vertex_count);
    geometry->first_vertex = memo->low;
    geometry->vertex_end = memo->high + 1;
    return true;
}

bool gpi_make_elements(gpi_model_builder *builder, gpi_geometry *geometry,
                       const gp_accessor *positions)
{
    const gp_primitive *primitive = geometry->primitive;
    geometry->corners = gpi_mode_corners(primitive->mode);
    if (!positions) return true;
    uint32_t vertex_count = positions->count;
    const gp_accessor *list = list_of(builder->model, primitive);
    bool indexed = primitive->indices != GP_NONE,
         unrolled = gpi_mode_needs_unrolling(primitive->mode);
    uint32_t size = gpi_component_size(list->component);
    if (indexed && (list->width != 1 || list->component == GP_COMPONENT_FLOAT))
        return GPI_MALFORMED(builder, "/indices", "indices must be scalar integers");
    if (!unrolled && list->count % geometry->corners)
        gpi_warn(builder, "", "the primitive ends in an incomplete element, which is left out");
    geometry->element_count = gpi_mode_element_count(primitive->mode, list->count);
    if (!geometry->element_count) return true;
    if (unrolled || (indexed && (size == 1 || list->stride != size))) {
        if (!unroll(builder, geometry, list, vertex_count)) return false;
        if (!geometry->element_count) return true;
    } else if (indexed) {
        geometry->indices = list->data;
        geometry->index_size = size;
    }
    if (indexed) return find_vertex_range(builder, geometry, list, vertex_count);
    geometry->vertex_end = unrolled ? vertex_count : geometry->element_count * geometry->corners;
    return true;
}

bool gpi_plan_elements(gpi_model_builder *builder, const gp_primitive *primitive)
{
    const gp_accessor *list = list_of(builder->model, primitive);
    if (!list || !gpi_mode_needs_unrolling(primitive->mode)) return true;
    gpi_memo *memo =
        gpi_builder_memo(builder, GPI_JOB_PLAN, list, (uintptr_t)list, primitive->mode);
    if (!memo || memo->done) return memo;
    memo->done = true;
    return gpi_plan(builder, (uint64_t)list->count * gpi_mode_corners(primitive->mode) * 4);
}
