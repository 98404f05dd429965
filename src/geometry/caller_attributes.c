#include "geometry/caller_attributes.h"

#include "base/error.h"
#include "geometry/morph.h"
#include "geometry/reader.h"
#include "geometry/scan.h"

enum { NORMALS, COLORS, UVS, IDS, ACCESSOR_COUNT, SKIN = ACCESSOR_COUNT, MORPHS, BLOCK_COUNT };

struct gpi_caller_attributes {
    gp_accessor accessors[ACCESSOR_COUNT]; /* with NULL data where there is none */
    const gp_accessor *uv_sets[1];
    gpi_features *features; /* of the ids; one block for all updates, since scenes point at it */
    bool ids_by_element;
    void *blocks[BLOCK_COUNT]; /* the skin's starts with its sets, the morphs' with its targets */
    uint32_t set_count, joint_limit, target_count;
};

typedef struct conversion {
    gpi_memory *memory;
    gpi_attribute_sizes sizes;
    bool borrow;
    gpi_caller_attributes *made;
    gp_error *error;
} conversion;

static gp_status set_attribute(conversion *work, int which, const gp_stream *stream,
                               gpi_stream_rule rule, uint32_t count)
{
    gpi_reader reader;
    GPI_TRY(gpi_reader_init(&reader, stream, rule, work->error));
    if (!reader.data) return GP_OK;
    bool whole = rule.kind == GPI_INTEGERS;
    gp_accessor *accessor = &work->made->accessors[which];
    *accessor = (gp_accessor){.buffer_view = GP_NONE,
                              .component = whole ? GP_COMPONENT_UINT32 : GP_COMPONENT_FLOAT,
                              .type = (gp_accessor_type)(GP_TYPE_SCALAR + reader.width - 1),
                              .width = reader.width,
                              .count = count,
                              .stride = (uint32_t)reader.stride,
                              .data = reader.data};
    work->made->blocks[which] = NULL;
    if (work->borrow && reader.stride == accessor->stride &&
        reader.format == (whole ? GP_FORMAT_UINT32 : GP_FORMAT_FLOAT32))
        return GP_OK;
    accessor->stride = 4 * reader.width;
    void *copy = work->made->blocks[which] = gpi_alloc(work->memory, count, accessor->stride);
    if (!copy) return gpi_fail_memory(work->error);
    accessor->data = copy;
    if (!whole) gpi_read_floats(&reader, count, copy);
    for (uint32_t i = 0; whole && i < count; i++) {
        double id = gpi_read_number(&reader, i, 0);
        if (id < 0 || id > UINT32_MAX)
            return GPI_FAIL_ARGUMENT(work->error, "the id at %u is negative or too large", i);
        ((uint32_t *)copy)[i] = (uint32_t)id;
    }
    return GP_OK;
}

static gp_status set_ids(conversion *work, const gp_geometry_streams *streams)
{
    bool by_element = streams->element_ids.data;
    if (by_element && streams->vertex_ids.data)
        return GPI_FAIL_ARGUMENT(work->error, "ids are given by vertex or by element, not both");
    if (!by_element && !streams->vertex_ids.data) return GP_OK;
    gpi_caller_attributes *made = work->made;
    made->ids_by_element = by_element;
    if (!made->features) made->features = GPI_NEW_ZEROED(work->memory, gpi_features, 1);
    if (!made->features) return gpi_fail_memory(work->error);
    return set_attribute(work, IDS, by_element ? &streams->element_ids : &streams->vertex_ids,
                         (gpi_stream_rule){"ids", GPI_INTEGERS, 1, 1, 1},
                         by_element ? work->sizes.element_count : work->sizes.vertex_count);
}

/* Fills `width` slots. A joint with no weight becomes the first, whatever the caller left there. */
static gp_status read_influences(conversion *work, const gpi_reader readers[2], uint32_t vertex,
                                 uint32_t width, uint16_t *joints, float *weights)
{
    for (uint32_t i = 0; i < width; i++)
        weights[i] = i < readers[1].width ? (float)gpi_read_number(&readers[1], vertex, i) : 0;
    gpi_normalize_weights(weights, width);
    for (uint32_t i = 0; i < width; i++) {
        double joint = weights[i] > 0 ? gpi_read_number(&readers[0], vertex, i) : joints[0];
        if (!(joint >= 0 && joint <= UINT16_MAX && joint < work->sizes.joint_count))
            return GPI_FAIL_ARGUMENT(work->error, "vertex %u names a joint that is out of range",
                                     vertex);
        joints[i] = (uint16_t)joint;
        if (joints[i] >= work->made->joint_limit) work->made->joint_limit = joints[i] + 1U;
    }
    return GP_OK;
}

static gp_status set_skin(conversion *work, const gp_geometry_streams *streams)
{
    gpi_reader readers[2];
    gpi_stream_rule rule = {"joints", GPI_ANY_NUMBERS, 4, 1, UINT16_MAX};
    gp_stream joint_stream = streams->joints;
    if (!joint_stream.format) joint_stream.format = GP_FORMAT_UINT32;
    GPI_TRY(gpi_reader_init(&readers[0], &joint_stream, rule, work->error));
    rule.name = "weights";
    GPI_TRY(gpi_reader_init(&readers[1], &streams->weights, rule, work->error));
    if (!readers[0].data && !readers[1].data) return GP_OK;
    if (!readers[0].data || !readers[1].data || readers[0].width != readers[1].width)
        return GPI_FAIL_ARGUMENT(work->error, "joints and weights come together, and as wide");

    uint32_t set_count = (readers[0].width + 3) / 4, width = 4 * set_count;
    size_t count = work->sizes.vertex_count, size = width * (sizeof(float) + sizeof(uint16_t));
    /* Two vertices' worth of room holds the sets themselves. */
    gpi_influences *sets = work->made->blocks[SKIN] =
        gpi_alloc_zeroed(work->memory, (size_t)count + 2, size);
    if (!sets) return gpi_fail_memory(work->error);
    _Static_assert(sizeof *sets <= 48, "the sets fit in two vertices");
    float *weights = (float *)((char *)sets + 2 * size);
    uint16_t *joints = (uint16_t *)(weights + count * width);
    for (size_t i = 0; i < set_count; i++)
        sets[i] = (gpi_influences){{(uint8_t *)(joints + 4 * i), width * sizeof *joints},
                                   {(uint8_t *)(weights + 4 * i), width * sizeof *weights},
                                   sizeof *joints};
    work->made->set_count = set_count;
    work->made->joint_limit = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++, joints += width, weights += width)
        GPI_TRY(read_influences(work, readers, vertex, width, joints, weights));
    return GP_OK;
}

static gp_status read_target(const conversion *work, const gp_morph_streams *target,
                             gpi_reader readers[2])
{
    gpi_stream_rule rule = {"morph targets", GPI_ANY_NUMBERS, 3, 3, 3};
    GPI_TRY(gpi_reader_init(&readers[0], &target->positions, rule, work->error));
    return gpi_reader_init(&readers[1], &target->normals, rule, work->error);
}

static bool needs_copy(const conversion *work, const gpi_reader *reader)
{
    return reader->data && !(work->borrow && reader->format == GP_FORMAT_FLOAT32);
}

static gp_status set_morphs(conversion *work, const gp_morph_streams *targets, uint32_t count)
{
    gpi_reader readers[2];
    uint32_t vertex_count = work->sizes.vertex_count;
    double size = (double)count * (sizeof(gpi_morph) + 2 * sizeof(gpi_deltas));
    for (uint32_t i = 0; i < count; i++) {
        GPI_TRY(read_target(work, &targets[i], readers));
        size += 12.0 * vertex_count * (needs_copy(work, readers) + needs_copy(work, readers + 1));
    }
    gpi_morph *morphs = work->made->blocks[MORPHS] =
        size < (double)PTRDIFF_MAX ? gpi_alloc(work->memory, (size_t)size, 1) : NULL;
    if (!morphs) return gpi_fail_memory(work->error);
    work->made->target_count = count;
    gpi_deltas *deltas = (gpi_deltas *)(morphs + count);
    float *values = (float *)(deltas + (size_t)2 * count);
    for (uint32_t i = 0; i < count; i++, deltas += 2) {
        read_target(work, &targets[i], readers);
        for (int k = 0; k < 2; k++) {
            deltas[k] = (gpi_deltas){.values = {readers[k].data, readers[k].stride}, .width = 3};
            if (!needs_copy(work, &readers[k])) continue;
            gpi_read_floats(&readers[k], vertex_count, values);
            deltas[k].values = (gpi_stream){(uint8_t *)values, 3 * sizeof *values};
            values += (size_t)3 * vertex_count;
        }
        morphs[i] = (gpi_morph){.positions = readers[0].data ? &deltas[0] : NULL,
                                .normals = readers[1].data ? &deltas[1] : NULL};
        gp_box bounds = gpi_stream_bounds(deltas->values, 0, readers[0].data ? vertex_count : 0);
        if (!gpi_box_is_empty(bounds)) morphs[i].bounds = bounds;
    }
    return GP_OK;
}

/* What is kept from before must still fit the geometry. */
static gp_status check_kept(const gpi_caller_attributes *old, const gp_geometry_streams *streams,
                            gpi_attribute_sizes sizes, gp_error *error)
{
    static const char *const names[] = {"normals", "colors", "uvs", "ids", "joints", "targets"};
    const bool given[] = {
        streams->normals.data, streams->colors.data,
        streams->uvs.data,     streams->vertex_ids.data || streams->element_ids.data,
        streams->joints.data,  streams->targets};
    for (int i = 0; old && i < BLOCK_COUNT; i++) {
        bool held = i < ACCESSOR_COUNT ? old->accessors[i].data : old->blocks[i];
        bool fits = i == IDS && old->ids_by_element
                        ? old->accessors[IDS].count >= sizes.element_count
                        : !sizes.recounted;
        if (held && !given[i] && !fits)
            return GPI_FAIL_ARGUMENT(error, "a new count needs the %s anew too", names[i]);
    }
    return GP_OK;
}

gp_status gpi_attributes_prepare(gpi_memory *memory, const gpi_caller_attributes *old,
                                 const gp_geometry_streams *streams, gpi_attribute_sizes sizes,
                                 bool borrow, gpi_caller_attributes **made, gp_error *error)
{
    GPI_TRY(check_kept(old, streams, sizes, error));
    if (streams->target_count && !streams->targets)
        return GPI_FAIL_ARGUMENT(error, "the targets are NULL");
    if (!streams->normals.data && !streams->colors.data && !streams->uvs.data &&
        !streams->vertex_ids.data && !streams->element_ids.data && !streams->joints.data &&
        !streams->weights.data && !streams->target_count)
        return GP_OK;
    *made = GPI_NEW(memory, gpi_caller_attributes, 1);
    if (!*made) return gpi_fail_memory(error);
    **made = old ? *old : (gpi_caller_attributes){0};

    conversion work = {memory, sizes, borrow, *made, error};
    uint32_t count = sizes.vertex_count;
    GPI_TRY(set_attribute(&work, NORMALS, &streams->normals,
                          (gpi_stream_rule){"normals", GPI_ANY_NUMBERS, 3, 3, 3}, count));
    GPI_TRY(set_attribute(&work, COLORS, &streams->colors,
                          (gpi_stream_rule){"colors", GPI_ANY_NUMBERS, 4, 3, 4}, count));
    GPI_TRY(set_attribute(&work, UVS, &streams->uvs,
                          (gpi_stream_rule){"uvs", GPI_ANY_NUMBERS, 2, 2, 2}, count));
    GPI_TRY(set_ids(&work, streams));
    GPI_TRY(set_skin(&work, streams));
    return streams->target_count ? set_morphs(&work, streams->targets, streams->target_count)
                                 : GP_OK;
}

void gpi_attributes_apply(gpi_caller_attributes *attributes, gpi_geometry *geometry)
{
    const gp_accessor *held[ACCESSOR_COUNT];
    for (int i = 0; i < ACCESSOR_COUNT; i++)
        held[i] = attributes->accessors[i].data ? &attributes->accessors[i] : NULL;
    geometry->normals = held[NORMALS];
    geometry->colors = held[COLORS];
    attributes->uv_sets[0] = held[UVS];
    geometry->uvs = attributes->uv_sets;
    geometry->uv_count = held[UVS] != NULL;
    if (held[IDS])
        *attributes->features = (gpi_features){.ids = held[IDS],
                                               .by_element = attributes->ids_by_element,
                                               .null_id = UINT64_MAX,
                                               .index = attributes->features->index};
    geometry->features = attributes->features;
    geometry->feature_set_count = held[IDS] != NULL;
    geometry->influences = attributes->blocks[SKIN];
    geometry->influence_count = attributes->set_count;
    geometry->joint_limit = attributes->joint_limit;
    geometry->morphs = attributes->blocks[MORPHS];
    geometry->morph_count = attributes->target_count;
}

void gpi_attributes_free(gpi_caller_attributes *attributes, const gpi_caller_attributes *kept)
{
    for (int i = 0; attributes && i < BLOCK_COUNT; i++)
        if (!kept || kept->blocks[i] != attributes->blocks[i]) gpi_free(attributes->blocks[i]);
    if (attributes && attributes->features && (!kept || kept->features != attributes->features)) {
        gpi_free(attributes->features->index);
        gpi_free(attributes->features);
    }
    gpi_free(attributes);
}
