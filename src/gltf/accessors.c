#include "gltf/accessors.h"

#include "geometry/components.h"
#include "gltf/fields.h"

#include <stdlib.h>

typedef struct accessor_json {
    gp_accessor accessor;
    gpi_accessor_source source;
} accessor_json;

#define OWNER accessor_json
static const gpi_field accessor_fields[] = {
    GPI_ESSENTIAL("bufferView", INDEX, accessor.buffer_view, GP_KIND_BUFFER_VIEW),
    GPI_REQUIRED("componentType", U32, accessor.component, 0),
    GPI_REQUIRED("count", U32, accessor.count, 0),
    GPI_WORD("type", accessor.type, "SCALAR\0VEC2\0VEC3\0VEC4\0MAT2\0MAT3\0MAT4\0",
             GPI_IS_REQUIRED),
    GPI_ESSENTIAL("byteOffset", U64, source.offset, 0),
    GPI_ESSENTIAL("normalized", BOOL, accessor.normalized, 0),
    GPI_FIELD("name", TEXT, accessor.name, 0),
    GPI_ESSENTIAL("sparse", OBJECT, source.sparse, 0),
    {0}};
#undef OWNER

/* Offsets are below 2^53 and the rest below 2^32, so a division keeps this from wrapping. */
static bool check_span(gpi_model_builder *builder, int32_t view, uint64_t offset, uint32_t count,
                       uint32_t stride, uint32_t element_size)
{
    uint64_t size = builder->model->buffer_views[view].size;
    uint64_t first_end = offset + (count ? element_size : 0);
    if (first_end <= size && (!count || count - 1 <= (size - first_end) / stride)) return true;
    return GPI_MALFORMED(builder, "",
                         "%u elements from byte %llu on do not fit in the %llu bytes of "
                         "buffer view %d",
                         count, (unsigned long long)offset, (unsigned long long)size, view);
}

static bool is_component(uint32_t component)
{
    return component >= GP_COMPONENT_INT8 && component <= GP_COMPONENT_FLOAT &&
           component != GP_COMPONENT_UINT32 - 1;
}

bool gpi_read_accessor(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    static const uint8_t widths[] = {1, 2, 3, 4, 4, 9, 16};
    accessor_json read = {.accessor.buffer_view = GP_NONE};
    if (!gpi_read_fields(loader, json, accessor_fields, &read)) return false;
    gpi_model_builder *builder = gpi_at(&loader->builder, json);
    gp_accessor *accessor = &builder->model->accessors[index];
    *accessor = read.accessor;
    loader->accessors[index] = read.source;
    if (!is_component(accessor->component))
        return GPI_MALFORMED(builder, "/componentType", "%u is not a component type of glTF 2.0",
                             (uint32_t)accessor->component);
    accessor->width = widths[accessor->type];
    accessor->sparse = gpi_json_count(read.source.sparse);
    accessor->normalized &= accessor->component != GP_COMPONENT_FLOAT;
    uint32_t size = accessor->stride = gpi_accessor_element_size(accessor);
    if (accessor->buffer_view == GP_NONE) return true;
    uint32_t stride = builder->model->buffer_views[accessor->buffer_view].stride;
    if (stride && stride < size)
        return GPI_MALFORMED(builder, "", "its elements take %u bytes, and its view's stride is %u",
                             size, stride);
    if (stride) accessor->stride = stride;
    return check_span(builder, accessor->buffer_view, read.source.offset, accessor->count,
                      accessor->stride, size);
}

void gpi_empty_accessor(gp_loader *loader, uint32_t index)
{
    gp_accessor *accessor = &loader->builder.model->accessors[index];
    *accessor = (gp_accessor){.name = accessor->name,
                              .buffer_view = GP_NONE,
                              .component = GP_COMPONENT_FLOAT,
                              .type = GP_TYPE_VEC3,
                              .width = 3,
                              .stride = 12};
    loader->accessors[index].sparse = NULL;
}

/* As floats, which no form that the loader makes of it exceeds. */
static uint64_t decoded_size(const gp_loader *loader, uint32_t index)
{
    const gp_accessor *accessor = &loader->builder.model->accessors[index];
    const gpi_accessor_source *source = &loader->accessors[index];
    if (accessor->buffer_view == GP_NONE && !source->dense && !source->draco) return 0;
    return (uint64_t)accessor->count * accessor->width * sizeof(float);
}

static void need_dense(gp_loader *loader, int32_t accessor)
{
    if (accessor != GP_NONE) loader->accessors[accessor].dense = true;
}

/* All uses but a morph target's read an accessor by element. */
static void find_dense_accessors(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    for (uint32_t m = 0; m < model->counts[GP_KIND_MESH]; m++) {
        for (uint32_t p = 0; p < model->meshes[m].primitive_count; p++) {
            const gp_primitive *primitive = &model->meshes[m].primitives[p];
            need_dense(loader, primitive->indices);
            for (uint32_t i = 0; i < primitive->attribute_count; i++)
                need_dense(loader, primitive->attributes[i].accessor);
        }
    }
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        need_dense(loader, model->nodes[i].instance_translation);
        need_dense(loader, model->nodes[i].instance_rotation);
        need_dense(loader, model->nodes[i].instance_scale);
    }
    for (uint32_t i = 0; i < model->counts[GP_KIND_SKIN]; i++)
        need_dense(loader, model->skins[i].inverse_bind_matrices);
    for (uint32_t a = 0; a < model->counts[GP_KIND_ANIMATION]; a++) {
        for (uint32_t c = 0; c < model->animations[a].channel_count; c++) {
            need_dense(loader, model->animations[a].channels[c].input);
            need_dense(loader, model->animations[a].channels[c].output);
        }
    }
}

bool gpi_plan_accessors(gp_loader *loader)
{
    find_dense_accessors(loader);
    gpi_model_builder *builder = &loader->builder;
    const gp_model *model = builder->model;
    /* One that stays sparse must still fit by itself, for a caller who asks for it. */
    for (uint32_t i = 0; i < model->counts[GP_KIND_ACCESSOR]; i++) {
        const gp_accessor *accessor = &model->accessors[i];
        if (accessor->buffer_view == GP_NONE &&
            !gpi_builder_check_budget(gpi_at_item(builder, "accessors", i),
                                      (uint64_t)accessor->count * accessor->stride))
            return false;
    }
    uint64_t total = 0, room = gpi_builder_room(builder);
    for (uint32_t i = 0; i < model->counts[GP_KIND_ACCESSOR] && total <= room; i++)
        total += decoded_size(loader, i);
    if (total <= room / 4) return gpi_plan(gpi_at(builder, NULL), total);
    /* Near the limit, it is worth counting accessors that are alike only once. */
    for (uint32_t i = 0; i < model->counts[GP_KIND_ACCESSOR]; i++) {
        const gp_accessor *accessor = &model->accessors[i];
        if (!decoded_size(loader, i)) continue;
        bool own = accessor->sparse || loader->accessors[i].draco;
        gpi_memo *memo =
            gpi_builder_memo(builder, GPI_JOB_PLAN, accessor, own ? i : loader->accessors[i].offset,
                             own ? UINT64_MAX : (uint32_t)accessor->buffer_view);
        if (!memo) return false;
        if (!memo->done && !gpi_plan(gpi_at_item(builder, "accessors", i), decoded_size(loader, i)))
            return false;
        memo->done = true;
    }
    return true;
}

typedef struct sparse_json {
    uint32_t count, index_component;
    int32_t index_view, value_view;
    uint64_t index_offset, value_offset;
} sparse_json;

#define OWNER sparse_json
static const gpi_field sparse_fields[] = {
    GPI_REQUIRED("count", U32, count, 0),
    GPI_NESTED("indices", GPI_REQUIRED("bufferView", INDEX, index_view, GP_KIND_BUFFER_VIEW),
               GPI_REQUIRED("componentType", U32, index_component, 0),
               GPI_ESSENTIAL("byteOffset", U64, index_offset, 0)),
    GPI_NESTED("values", GPI_REQUIRED("bufferView", INDEX, value_view, GP_KIND_BUFFER_VIEW),
               GPI_ESSENTIAL("byteOffset", U64, value_offset, 0)),
    {0}};

static const uint8_t *view_bytes(const gp_model *model, int32_t view, uint64_t offset)
{
    return (const uint8_t *)model->buffer_views[view].data + offset;
}

static int compare_entries(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* For indices that do not ascend, as they should. Of those that repeat, the last counts. */
static bool sort_sparse(gpi_model_builder *builder, gpi_sparse *sparse, uint32_t *elements,
                        uint32_t size)
{
    uint64_t *entries = GPI_SCRATCH(builder, uint64_t, sparse->count);
    uint8_t *values = gpi_builder_alloc(builder, sparse->count, size);
    if (!entries || !values) return false;
    for (uint32_t i = 0; i < sparse->count; i++) entries[i] = (uint64_t)elements[i] << 32 | i;
    qsort(entries, sparse->count, sizeof *entries, compare_entries);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sparse->count; i++) {
        if (i + 1 < sparse->count && entries[i + 1] >> 32 == entries[i] >> 32) continue;
        memcpy(values + (size_t)kept * size, sparse->values + (size_t)(uint32_t)entries[i] * size,
               size);
        elements[kept++] = (uint32_t)(entries[i] >> 32);
    }
    sparse->values = values;
    sparse->count = kept;
    return true;
}

static bool read_sparse(gp_loader *loader, const gpi_json *json, const gp_accessor *accessor,
                        gpi_sparse *to)
{
    sparse_json sparse = {.index_view = GP_NONE, .value_view = GP_NONE};
    if (!gpi_read_fields(loader, json, sparse_fields, &sparse)) return false;
    gpi_model_builder *builder = gpi_at(&loader->builder, json);
    uint32_t size = gpi_accessor_element_size(accessor);
    uint32_t index_size = gpi_component_size(sparse.index_component);
    if (sparse.index_view == GP_NONE || sparse.value_view == GP_NONE ||
        !is_component(sparse.index_component) || sparse.index_component == GP_COMPONENT_FLOAT ||
        sparse.count > accessor->count)
        return GPI_MALFORMED(builder, "",
                             "a sparse accessor needs integer indices and values, and "
                             "no more of them than it has elements");
    if (!check_span(builder, sparse.index_view, sparse.index_offset, sparse.count, index_size,
                    index_size) ||
        !check_span(builder, sparse.value_view, sparse.value_offset, sparse.count, size, size))
        return false;
    if (!gpi_amplify(builder, (uint64_t)sparse.count * 16, "sparse accessors")) return false;
    uint32_t *elements = GPI_BUILDER_NEW(builder, uint32_t, sparse.count);
    if (!elements) return false;
    const uint8_t *indices = view_bytes(builder->model, sparse.index_view, sparse.index_offset);
    bool ascending = true;
    for (size_t i = 0; i < sparse.count; i++) {
        elements[i] = index_size == 1 ? indices[i] : gpi_index_at(indices, index_size, i);
        if (elements[i] >= accessor->count)
            return GPI_MALFORMED(builder, "/indices", "index %u is past the accessor's %u elements",
                                 elements[i], accessor->count);
        ascending &= !i || elements[i] > elements[i - 1];
    }
    *to =
        (gpi_sparse){.count = sparse.count,
                     .elements = elements,
                     .values = view_bytes(builder->model, sparse.value_view, sparse.value_offset)};
    return ascending || sort_sparse(builder, to, elements, size);
}

static bool expand(gpi_model_builder *builder, gp_accessor *accessor, const gpi_sparse *sparse)
{
    uint32_t size = gpi_accessor_element_size(accessor);
    /* Vectors count as floats, and as much again for what is built on them. Indices cost little. */
    uint64_t cost = (accessor->width == 1 ? 2 : 2 * sizeof(float) * accessor->width) *
                    (uint64_t)accessor->count;
    if (!gpi_amplify(builder, cost, "empty and sparse accessors")) return false;
    uint8_t *dense = gpi_builder_alloc(builder, accessor->count, size);
    if (!dense) return false;
    for (size_t i = 0; accessor->data && i < accessor->count; i++)
        memcpy(dense + i * size, (const uint8_t *)accessor->data + i * accessor->stride, size);
    gpi_sparse_apply(sparse, size, dense);
    accessor->data = dense;
    accessor->stride = size;
    return true;
}

static bool bind_accessor(gp_loader *loader, uint32_t index)
{
    gpi_model_builder *builder = gpi_at_item(&loader->builder, "accessors", index);
    const gpi_accessor_source *source = &loader->accessors[index];
    gp_accessor *accessor = &builder->model->accessors[index];
    if (!accessor->data && accessor->buffer_view != GP_NONE) {
        /* Again, since its view may have turned out shorter than it claimed. */
        if (!check_span(builder, accessor->buffer_view, source->offset, accessor->count,
                        accessor->stride, gpi_accessor_element_size(accessor)))
            return false;
        accessor->data = view_bytes(builder->model, accessor->buffer_view, source->offset);
    }
    if (accessor->data && !accessor->sparse) return true;
    gpi_sparse *sparse = GPI_BUILDER_NEW(builder, gpi_sparse, 1);
    if (!sparse || (accessor->sparse && !read_sparse(loader, source->sparse, accessor, sparse)))
        return false;
    if (!accessor->data) builder->model->sparse[index] = sparse;
    return (!accessor->data && !source->dense) ||
           expand(gpi_at_item(builder, "accessors", index), accessor, sparse);
}

bool gpi_bind_accessors(gp_loader *loader)
{
    gp_model *model = loader->builder.model;
    uint32_t count = gpi_json_count(loader->lists[GP_KIND_ACCESSOR]);
    model->sparse = GPI_BUILDER_NEW(gpi_at(&loader->builder, NULL), gpi_sparse *, count);
    if (!model->sparse) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!bind_accessor(loader, i)) {
            if (!gpi_drop_item(&loader->builder, GP_KIND_ACCESSOR, i)) return false;
            gpi_empty_accessor(loader, i);
            model->accessors[i].data = "";
        }
        model->sparse_count = i + 1;
    }
    return true;
}
