/* Turns primitives into geometries, and checks that every index in them is safe. */
#include "geometry/scan.h"
#include "model/builder.h"

enum { MOST_UV_SETS = 32 };

static bool needs_unrolling(gp_mode mode)
{
    return mode != GP_MODE_POINTS && mode != GP_MODE_LINES && mode != GP_MODE_TRIANGLES;
}

static uint32_t corners_of(gp_mode mode)
{
    return mode >= GP_MODE_TRIANGLES ? 3 : mode >= GP_MODE_LINES ? 2 : 1;
}

static uint32_t count_elements(gp_mode mode, uint32_t listed)
{
    uint32_t corners = corners_of(mode);
    if (!needs_unrolling(mode)) return listed / corners;
    if (listed < corners) return 0;
    return mode == GP_MODE_LINE_LOOP ? listed : listed - corners + 1;
}

/* The place in the file's list of one corner of an element. */
static uint32_t listed_place(gp_mode mode, uint32_t listed, uint32_t element, uint32_t corner)
{
    switch (mode) {
    case GP_MODE_LINE_STRIP:
    case GP_MODE_LINE_LOOP: return element + corner == listed ? 0 : element + corner;
    case GP_MODE_TRIANGLE_STRIP: return element + (corner && element % 2 ? 3 - corner : corner);
    case GP_MODE_TRIANGLE_FAN: return corner == 2 ? 0 : element + corner + 1;
    default: return element * corners_of(mode) + corner;
    }
}

/* The accessor whose elements are the file's list of vertices. */
static const gp_accessor *list_of(const gp_model *model, const gp_primitive *primitive)
{
    int32_t indices = primitive->indices;
    return gp_model_accessor_layout(
        model, indices != GP_NONE ? indices : gp_primitive_attribute(primitive, "POSITION"));
}

static bool unroll(gpi_model_builder *builder, gpi_geometry *geometry, const gp_accessor *list)
{
    gp_mode mode = geometry->primitive->mode;
    bool indexed = geometry->primitive->indices != GP_NONE;
    uint32_t size = indexed ? gpi_component_size(list->component) : 0;
    geometry->index_size = size == 4 || (!indexed && list->count > UINT16_MAX) ? 4 : 2;
    gpi_memo *memo = gpi_builder_memo(builder, GPI_JOB_ELEMENTS, list, mode, indexed);
    if (!memo) return false;
    if (!memo->done) {
        uint8_t *to = gpi_builder_alloc(
            builder, (uint64_t)geometry->element_count * geometry->corners, geometry->index_size);
        if (!to) return false;
        memo->data = to;
        memo->done = true;
        for (uint32_t element = 0; element < geometry->element_count; element++) {
            for (uint32_t i = 0; i < geometry->corners; i++, to += geometry->index_size) {
                uint32_t vertex = listed_place(mode, list->count, element, i);
                if (indexed) {
                    const uint8_t *at = (const uint8_t *)list->data + (size_t)vertex * list->stride;
                    vertex = size == 1 ? *at : gpi_index_at(at, size, 0);
                }
                memcpy(to, &vertex, geometry->index_size); /* little-endian, as glTF is */
            }
        }
    }
    geometry->indices = memo->data;
    return true;
}

static bool find_vertex_range(gpi_model_builder *builder, gpi_geometry *geometry,
                              const gp_accessor *indices, uint32_t vertex_count)
{
    gpi_memo *memo =
        gpi_builder_memo(builder, GPI_JOB_RANGE, indices, geometry->primitive->mode, 0);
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

static bool make_elements(gpi_model_builder *builder, gpi_geometry *geometry, uint32_t vertex_count)
{
    const gp_primitive *primitive = geometry->primitive;
    const gp_accessor *list = list_of(builder->model, primitive);
    bool indexed = primitive->indices != GP_NONE, unrolled = needs_unrolling(primitive->mode);
    uint32_t size = gpi_component_size(list->component);
    if (indexed && (list->width != 1 || list->component == GP_COMPONENT_FLOAT))
        return GPI_MALFORMED(builder, "/indices", "indices must be scalar integers");
    if (!unrolled && list->count % geometry->corners)
        gpi_warn(builder, "", "the primitive ends in an incomplete element, which is left out");
    geometry->element_count = count_elements(primitive->mode, list->count);
    if (!geometry->element_count) return true;
    if (unrolled || (indexed && (size == 1 || list->stride != size))) {
        if (!unroll(builder, geometry, list)) return false;
    } else if (indexed) {
        geometry->indices = list->data;
        geometry->index_size = size;
    }
    if (indexed) return find_vertex_range(builder, geometry, list, vertex_count);
    geometry->vertex_end = unrolled ? vertex_count : geometry->element_count * geometry->corners;
    return true;
}

/* Visits the vertices that indices name, or with none a range. False if one is not finite. */
static bool bound_each(gpi_stream stream, const uint8_t *indices, uint32_t index_size, size_t first,
                       size_t end, gp_box *bounds)
{
    bool finite = true;
    *bounds = gpi_box_empty();
    for (size_t i = first; i < end; i++) {
        gp_vec3 position = gpi_stream_vec3(stream, gpi_index_at(indices, index_size, i));
        if (gpi_is_finite(position)) *bounds = gpi_box_with(*bounds, position);
        else finite = false;
    }
    return finite;
}

/* Positions, or a morph target's displacements. A primitive that uses few of a shared array's
 * vertices goes by its indices: that is tighter, and keeps the sum over primitives linear. */
static bool make_positions(gpi_model_builder *builder, const gpi_geometry *geometry,
                           const gp_accessor *accessor, gpi_stream *stream, gp_box *bounds)
{
    *stream = gpi_float_stream(builder, accessor);
    uint32_t first = geometry->first_vertex, end = geometry->vertex_end;
    size_t corner_count = (size_t)geometry->element_count * geometry->corners;
    bool scattered = corner_count < end - first;
    gpi_memo *memo = gpi_builder_memo(
        builder, GPI_JOB_BOUNDS, accessor, scattered ? (uintptr_t)geometry->indices : first,
        scattered ? (uint64_t)geometry->index_size << 32 | corner_count : end);
    if (!memo || !stream->data) return false;
    if (!memo->done) {
        if (!gpi_builder_charge_work(builder,
                                     (uint64_t)12 * (scattered ? corner_count : end - first)))
            return false;
        bool finite = scattered ? bound_each(*stream, geometry->indices, geometry->index_size, 0,
                                             corner_count, &memo->bounds)
                                : gpi_best_scans()->bounds(*stream, first, end, &memo->bounds) ||
                                      bound_each(*stream, NULL, 0, first, end, &memo->bounds);
        if (!finite) gpi_warn(builder, "", "a vertex is not finite; whatever uses it is skipped");
        memo->done = true;
    }
    *bounds = memo->bounds;
    return true;
}

bool gpi_attribute_set(const gp_attribute *attribute, const char *prefix, uint32_t *set)
{
    size_t length = strlen(prefix);
    if (strncmp(attribute->name, prefix, length) != 0) return false;
    const char *digits = attribute->name + length;
    return gpi_parse_index(&digits, set) && !*digits;
}

gp_accessor *gpi_attribute_accessor(gpi_model_builder *builder, const gpi_geometry *geometry,
                                    const gp_attribute *attribute, uint32_t least_width,
                                    uint32_t most_width)
{
    gp_accessor *accessor = &builder->model->accessors[attribute->accessor];
    if (accessor->count < geometry->vertex_end)
        GPI_MALFORMED(builder, "", "%s (accessor %d) has %u elements, and vertex %u is used",
                      attribute->name, attribute->accessor, accessor->count,
                      geometry->vertex_end - 1);
    else if (accessor->width < least_width || accessor->width > most_width)
        gpi_warn(builder, "", "%s has %u components, and is left out", attribute->name,
                 accessor->width);
    else return accessor;
    return NULL;
}

static bool is_named(const gp_attribute *attribute, const char *name)
{
    return strcmp(attribute->name, name) == 0;
}

static const gp_accessor *colors_of(gpi_model_builder *builder, const gpi_geometry *geometry,
                                    const gp_attribute *attribute)
{
    gp_accessor *colors = gpi_attribute_accessor(builder, geometry, attribute, 3, 4);
    if (colors && colors->component != GP_COMPONENT_FLOAT && !colors->normalized) {
        gpi_warn(builder, "", "COLOR_0 holds integers that are not marked normalized");
        colors->normalized = true;
    }
    return colors;
}

static bool find_attributes(gpi_model_builder *builder, gpi_geometry *geometry)
{
    const gp_accessor *uvs[MOST_UV_SETS] = {0};
    for (uint32_t i = 0, set = 0; i < geometry->primitive->attribute_count; i++) {
        const gp_attribute *attribute = &geometry->primitive->attributes[i];
        if (is_named(attribute, "NORMAL")) {
            geometry->normals = gpi_attribute_accessor(builder, geometry, attribute, 3, 3);
        } else if (is_named(attribute, "TANGENT")) {
            geometry->tangents = gpi_attribute_accessor(builder, geometry, attribute, 4, 4);
        } else if (is_named(attribute, "COLOR_0")) {
            geometry->colors = colors_of(builder, geometry, attribute);
        } else if (gpi_attribute_set(attribute, "TEXCOORD_", &set) && set < MOST_UV_SETS) {
            uvs[set] = gpi_attribute_accessor(builder, geometry, attribute, 2, 2);
            if (set >= geometry->uv_count) geometry->uv_count = set + 1;
        }
    }
    size_t size = geometry->uv_count * sizeof(const gp_accessor *);
    void *kept = gpi_builder_alloc(builder, size, 1);
    if (kept) geometry->uvs = memcpy(kept, uvs, size);
    return gpi_builder_ok(builder);
}

static const gpi_deltas *sparse_deltas(gpi_model_builder *builder, const gp_accessor *accessor,
                                       gpi_sparse *sparse)
{
    if (sparse->deltas || !sparse->count) return sparse->deltas;
    gp_accessor stored = *accessor;
    stored.data = sparse->values;
    stored.count = sparse->count;
    gpi_stream values = gpi_float_stream(builder, &stored);
    gpi_deltas *deltas = GPI_BUILDER_NEW(builder, gpi_deltas, 1);
    uint32_t *buckets = GPI_BUILDER_NEW(builder, uint32_t, (uint64_t)sparse->count + 1);
    if (!gpi_builder_ok(builder)) return NULL;
    *deltas = (gpi_deltas){.values = values,
                           .width = accessor->width,
                           .count = sparse->count,
                           .vertices = sparse->elements};
    gpi_deltas_index(deltas, buckets);
    return sparse->deltas = deltas;
}

/* NULL for an attribute that moves nothing. */
static const gpi_deltas *make_deltas(gpi_model_builder *builder, const gpi_geometry *geometry,
                                     const gp_attribute *attribute, uint32_t least_width,
                                     uint32_t most_width)
{
    const gp_accessor *accessor =
        gpi_attribute_accessor(builder, geometry, attribute, least_width, most_width);
    if (!accessor) return NULL;
    if (!accessor->data)
        return sparse_deltas(builder, accessor, builder->model->sparse[attribute->accessor]);
    gpi_deltas *deltas = GPI_BUILDER_NEW(builder, gpi_deltas, 1);
    if (!deltas) return NULL;
    *deltas = (gpi_deltas){.values = gpi_float_stream(builder, accessor), .width = accessor->width};
    return deltas->values.data ? deltas : NULL;
}

static void bound_morph(gpi_model_builder *builder, const gpi_geometry *geometry,
                        const gp_accessor *accessor, gpi_morph *morph)
{
    const gpi_deltas *moves = morph->positions;
    gpi_stream stream;
    if (moves->vertices) {
        /* The stored displacements are bounded as a cloud of points, and the rest are zero. */
        gpi_geometry cloud = {
            .corners = 1, .element_count = moves->count, .vertex_end = moves->count};
        gp_accessor stored = {.component = GP_COMPONENT_FLOAT,
                              .width = 3,
                              .count = moves->count,
                              .stride = (uint32_t)moves->values.stride,
                              .data = moves->values.data};
        make_positions(builder, &cloud, &stored, &stream, &morph->bounds);
        morph->bounds = gpi_box_with(morph->bounds, (gp_vec3){0, 0, 0});
    } else {
        make_positions(builder, geometry, accessor, &stream, &morph->bounds);
    }
    if (gpi_box_is_empty(morph->bounds)) morph->bounds = (gp_box){0};
}

static void make_morph(gpi_model_builder *builder, const gpi_geometry *geometry,
                       const gp_morph_target *target, gpi_morph *morph)
{
    const gpi_deltas **uvs = NULL;
    for (uint32_t i = 0, set = 0; i < target->attribute_count; i++) {
        const gp_attribute *attribute = &target->attributes[i];
        if (is_named(attribute, "POSITION")) {
            morph->positions = make_deltas(builder, geometry, attribute, 3, 3);
            if (morph->positions)
                bound_morph(builder, geometry, &builder->model->accessors[attribute->accessor],
                            morph);
        } else if (is_named(attribute, "NORMAL")) {
            morph->normals = make_deltas(builder, geometry, attribute, 3, 3);
        } else if (is_named(attribute, "TANGENT")) {
            morph->tangents = make_deltas(builder, geometry, attribute, 3, 3);
        } else if (is_named(attribute, "COLOR_0") && geometry->colors) {
            morph->colors = make_deltas(builder, geometry, attribute, 3, 4);
        } else if (gpi_attribute_set(attribute, "TEXCOORD_", &set) && set < geometry->uv_count &&
                   geometry->uvs[set]) {
            if (!uvs) uvs = GPI_BUILDER_NEW(builder, const gpi_deltas *, geometry->uv_count);
            if (uvs) uvs[set] = make_deltas(builder, geometry, attribute, 2, 2);
        }
    }
    morph->uvs = uvs;
}

static bool make_morphs(gpi_model_builder *builder, gpi_geometry *geometry, uint32_t count)
{
    if (!count) return true;
    gpi_morph *morphs = GPI_BUILDER_NEW(builder, gpi_morph, count);
    for (uint32_t i = 0; i < geometry->primitive->target_count && gpi_builder_ok(builder); i++)
        make_morph(builder, geometry, &geometry->primitive->targets[i], &morphs[i]);
    geometry->morphs = morphs;
    geometry->morph_count = count;
    return gpi_builder_ok(builder);
}

static void check_features(gpi_model_builder *builder, gpi_geometry *geometry)
{
    const gpi_features *features = geometry->features;
    if (!features) return;
    uint32_t set = features->texture.uv_set;
    if (features->texture.has_texture)
        geometry->has_features = features->pixels && features->pixels->rgba.data &&
                                 set < geometry->uv_count && geometry->uvs[set];
    else
        geometry->has_features =
            !features->attribute ||
            gpi_attribute_accessor(builder, geometry, features->attribute, 1, 1);
}

static bool make_geometry(gpi_model_builder *builder, gpi_geometry *geometry, const gp_mesh *mesh,
                          uint32_t joint_count)
{
    gp_primitive *primitive = (gp_primitive *)geometry->primitive;
    geometry->corners = corners_of(primitive->mode);
    geometry->bounds = gpi_box_empty();
    const gp_accessor *positions =
        gp_model_accessor_layout(builder->model, gp_primitive_attribute(primitive, "POSITION"));
    if (positions && positions->type != GP_TYPE_VEC3)
        return GPI_MALFORMED(builder, "/attributes/POSITION", "positions must be VEC3");
    if (positions && !make_elements(builder, geometry, positions->count)) return false;
    primitive->element_count = geometry->element_count;
    if (!geometry->element_count) return true;
    if (!make_positions(builder, geometry, positions, &geometry->positions, &geometry->bounds) ||
        !find_attributes(builder, geometry) || !make_morphs(builder, geometry, mesh->weight_count))
        return false;
    check_features(builder, geometry);
    return !joint_count || gpi_make_influences(builder, geometry, joint_count);
}

bool gpi_make_geometries(gpi_model_builder *builder)
{
    gp_model *model = builder->model;
    /* For each mesh, the joints of the smallest skin that it is used with. */
    uint32_t *joint_counts = GPI_SCRATCH(builder, uint32_t, model->counts[GP_KIND_MESH]);
    if (!joint_counts) return false;
    for (uint32_t i = 0; model->counts[GP_KIND_SKIN] && i < model->counts[GP_KIND_NODE]; i++) {
        const gp_node *node = &model->nodes[i];
        if (node->mesh == GP_NONE || node->skin == GP_NONE) continue;
        uint32_t count = model->skins[node->skin].joint_count, *least = &joint_counts[node->mesh];
        if (!*least || count < *least) *least = count;
    }
    for (uint32_t m = 0; m < model->counts[GP_KIND_MESH]; m++) {
        const gp_mesh *mesh = &model->meshes[m];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            builder->place = (gpi_place){NULL, "meshes", "primitives", m, p};
            gpi_geometry *geometry = &model->geometries[model->first_geometry[m] + p];
            if (!make_geometry(builder, geometry, mesh, joint_counts[m])) return false;
        }
    }
    return gpi_builder_ok(builder);
}

static bool plan_unrolling(gpi_model_builder *builder, const gp_primitive *primitive)
{
    const gp_accessor *list = list_of(builder->model, primitive);
    if (!list || !needs_unrolling(primitive->mode)) return true;
    gpi_memo *memo =
        gpi_builder_memo(builder, GPI_JOB_PLAN, list, (uintptr_t)list, primitive->mode);
    if (!memo || memo->done) return memo;
    memo->done = true;
    return gpi_plan(builder, (uint64_t)list->count * corners_of(primitive->mode) * 4);
}

static bool count_objects(gpi_model_builder *builder)
{
    const gp_model *model = builder->model;
    uint64_t objects = 0;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        gp_node *node = &model->nodes[i];
        if (node->mesh == GP_NONE) continue;
        const gp_mesh *mesh = &model->meshes[node->mesh];
        if (!node->weights) node->weights = mesh->weights;
        objects += (uint64_t)(mesh->primitive_count ? mesh->primitive_count : 1) *
                   (node->instance_count ? node->instance_count : 1);
        gpi_at_item(builder, "nodes", i);
        if (objects > model->limits.objects)
            return gpi_builder_fail(builder, GP_ERROR_LIMIT, "",
                                    "the model draws at least %llu objects, over the limit of %u",
                                    (unsigned long long)objects, model->limits.objects);
        /* A scene keeps weights for each node. */
        if (!gpi_plan(builder, (uint64_t)mesh->weight_count * sizeof(double))) return false;
    }
    return true;
}

bool gpi_plan_meshes(gpi_model_builder *builder)
{
    gp_model *model = builder->model;
    uint32_t mesh_count = model->counts[GP_KIND_MESH];
    model->first_geometry = GPI_BUILDER_NEW(builder, uint32_t, mesh_count + 1);
    if (!model->first_geometry || !count_objects(builder)) return false;
    for (uint32_t m = 0; m < mesh_count; m++)
        model->first_geometry[m + 1] = model->geometry_count += model->meshes[m].primitive_count;
    gpi_geometry *next = model->geometries =
        GPI_BUILDER_NEW(builder, gpi_geometry, model->geometry_count);
    if (!next) return false;
    for (uint32_t m = 0; m < mesh_count; m++) {
        const gp_mesh *mesh = &model->meshes[m];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            builder->place = (gpi_place){NULL, "meshes", "primitives", m, p};
            next++->primitive = &mesh->primitives[p];
            if (!gpi_plan(builder, (uint64_t)mesh->weight_count * sizeof(gpi_morph)) ||
                !plan_unrolling(builder, &mesh->primitives[p]))
                return false;
        }
    }
    return true;
}
