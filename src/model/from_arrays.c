/* A model from the caller's arrays. */
#include "model/builder.h"
#include "model/hierarchy.h"
#include "model/primitives.h"

#include <glpick/build.h>

enum { ATTRIBUTE_COUNT = 5 };

typedef struct conversion {
    gpi_model_builder builder;
    const gp_model_arrays *arrays;
} conversion;

#define REFUSE(builder, ...) gpi_builder_fail(builder, GP_ERROR_ARGUMENT, __VA_ARGS__)

static const char *copy_name(gpi_model_builder *builder, const char *name)
{
    return name && *name ? gpi_builder_retain_bytes(
                               builder, (gp_bytes){.data = name, .size = strlen(name) + 1})
                         : NULL;
}

static int32_t add_accessor(conversion *build, const void *data, uint32_t count, uint32_t width,
                            gp_component component)
{
    gp_model *model = build->builder.model;
    if (!build->arrays->release) {
        void *copy = gpi_builder_alloc(&build->builder, count, (size_t)4 * width);
        data = copy ? memcpy(copy, data, (size_t)count * 4 * width) : NULL;
    }
    model->accessors[model->counts[GP_KIND_ACCESSOR]] = (gp_accessor){
        .buffer_view = GP_NONE,
        .component = component,
        .type = (gp_accessor_type)(GP_TYPE_SCALAR + width - 1),
        .width = width,
        .count = count,
        .stride = 4 * width,
        .data = data,
    };
    return (int32_t)model->counts[GP_KIND_ACCESSOR]++;
}

static bool add_primitive(conversion *build, const gp_primitive_arrays *from,
                          gp_primitive *primitive)
{
    static const char *const names[ATTRIBUTE_COUNT] = {"POSITION", "NORMAL", "COLOR_0",
                                                       "TEXCOORD_0", "_FEATURE_ID_0"};
    static const uint8_t widths[ATTRIBUTE_COUNT] = {3, 3, 4, 2, 1};
    const void *data[] = {from->positions, from->normals, from->colors, from->uvs, from->ids};
    gpi_model_builder *builder = &build->builder;
    if (!from->positions && from->vertex_count) return REFUSE(builder, "", "`positions` is NULL");
    if (!from->indices && from->index_count) return REFUSE(builder, "", "`indices` is NULL");
    if (from->has_mode && (uint32_t)from->mode > GP_MODE_TRIANGLE_FAN)
        return REFUSE(builder, "/mode", "there is no mode %d", (int)from->mode);
    if (from->has_material && (uint32_t)from->material >= build->arrays->material_count)
        return REFUSE(builder, "/material", "there is no material %d", from->material);
    gp_attribute *attributes = GPI_BUILDER_NEW(builder, gp_attribute, ATTRIBUTE_COUNT);
    if (!attributes) return false;
    *primitive = (gp_primitive){.mode = from->has_mode ? from->mode : GP_MODE_TRIANGLES,
                                .indices = GP_NONE,
                                .material = from->has_material ? from->material : GP_NONE,
                                .attributes = attributes};
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (!data[i]) continue;
        gp_attribute *attribute = &attributes[primitive->attribute_count++];
        attribute->name = names[i];
        attribute->accessor =
            add_accessor(build, data[i], from->vertex_count, widths[i],
                         widths[i] > 1 ? GP_COMPONENT_FLOAT : GP_COMPONENT_UINT32);
    }
    if (from->indices)
        primitive->indices =
            add_accessor(build, from->indices, from->index_count, 1, GP_COMPONENT_UINT32);
    return gpi_builder_ok(builder);
}

static bool add_meshes(conversion *build)
{
    const gp_model_arrays *arrays = build->arrays;
    gpi_model_builder *builder = &build->builder;
    gp_model *model = builder->model;
    uint64_t primitive_count = 0;
    for (uint32_t m = 0; m < arrays->mesh_count; m++) {
        if (arrays->meshes[m].primitive_count && !arrays->meshes[m].primitives)
            return REFUSE(gpi_at_item(builder, "meshes", m), "", "`primitives` is NULL");
        primitive_count += arrays->meshes[m].primitive_count;
    }
    model->accessors =
        GPI_BUILDER_NEW(builder, gp_accessor, primitive_count * (ATTRIBUTE_COUNT + 1));
    model->meshes = GPI_BUILDER_NEW(builder, gp_mesh, arrays->mesh_count);
    gp_primitive *next = GPI_BUILDER_NEW(builder, gp_primitive, primitive_count);
    if (!gpi_builder_ok(builder)) return false;
    model->counts[GP_KIND_MESH] = arrays->mesh_count;
    for (uint32_t m = 0; m < arrays->mesh_count; m++) {
        const gp_mesh_arrays *from = &arrays->meshes[m];
        model->meshes[m] = (gp_mesh){.name = copy_name(builder, from->name),
                                     .primitives = next,
                                     .primitive_count = from->primitive_count};
        for (uint32_t p = 0; p < from->primitive_count; p++) {
            builder->place = (gpi_place){NULL, "meshes", "primitives", m, p};
            if (!add_primitive(build, &from->primitives[p], next++)) return false;
        }
    }
    return gpi_builder_ok(builder);
}

static bool add_materials(gpi_model_builder *builder, const gp_model_arrays *arrays)
{
    gp_material *materials = GPI_BUILDER_NEW(builder, gp_material, arrays->material_count);
    if (!materials) return false;
    builder->model->materials = materials;
    builder->model->counts[GP_KIND_MATERIAL] = arrays->material_count;
    for (uint32_t i = 0; i < arrays->material_count; i++) {
        gp_material *material = &materials[i];
        *material = arrays->materials[i];
        material->name = copy_name(gpi_at_item(builder, "materials", i), material->name);
        if ((uint32_t)material->alpha_mode > GP_ALPHA_BLEND)
            return REFUSE(builder, "/alphaMode", "there is no such alpha mode");
        for (int slot = 0; slot < GP_TEXTURE_SLOT_CAPACITY; slot++) {
            if (material->textures[slot].has_texture)
                return REFUSE(builder, "", "a model from arrays has no textures");
            material->textures[slot] = GPI_NO_TEXTURE;
        }
    }
    return gpi_builder_ok(builder);
}

/* Counts the node among its parent's children. */
static bool add_node(gpi_model_builder *builder, const gp_node_arrays *from, gp_node *node)
{
    gp_model *model = builder->model;
    gpi_node_init(node, (int32_t)(node - model->nodes));
    node->name = copy_name(builder, from->name);
    if (from->has_mesh && !gp_model_mesh(model, node->mesh = from->mesh))
        return REFUSE(builder, "/mesh", "there is no mesh %d", from->mesh);
    if (from->has_parent && !gp_model_node(model, from->parent))
        return REFUSE(builder, "", "its parent, node %d, does not exist", from->parent);
    if (from->has_parent) model->nodes[from->parent].child_count++;
    for (int i = 0; from->matrix && i < 16; i++)
        if (!isfinite(from->matrix->m[i])) return REFUSE(builder, "/matrix", "it is not finite");
    return !from->matrix || gpi_node_set_matrix(builder, node, from->matrix);
}

static bool add_nodes(gpi_model_builder *builder, const gp_model_arrays *arrays)
{
    uint32_t count = arrays->node_count ? arrays->node_count : arrays->mesh_count;
    gp_node *nodes = builder->model->nodes = GPI_BUILDER_NEW(builder, gp_node, count);
    int32_t *children = GPI_BUILDER_NEW(builder, int32_t, count);
    if (!gpi_builder_ok(builder)) return false;
    builder->model->counts[GP_KIND_NODE] = count;
    for (uint32_t i = 0; i < count; i++) {
        gp_node_arrays from = {.has_mesh = true, .mesh = (int32_t)i};
        if (arrays->node_count) from = arrays->nodes[i];
        else from.name = arrays->meshes[i].name;
        if (!add_node(gpi_at_item(builder, "nodes", i), &from, &nodes[i])) return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        nodes[i].children = children;
        children += nodes[i].child_count;
        nodes[i].child_count = 0;
    }
    for (uint32_t i = 0; i < arrays->node_count; i++) {
        if (!arrays->nodes[i].has_parent) continue;
        gp_node *parent = &nodes[arrays->nodes[i].parent];
        ((int32_t *)parent->children)[parent->child_count++] = (int32_t)i;
    }
    return gpi_builder_ok(builder);
}

static bool add_features(gpi_model_builder *builder)
{
    for (uint32_t i = 0; i < builder->model->geometry_count; i++) {
        gpi_geometry *geometry = &builder->model->geometries[i];
        const gp_attribute *ids = gpi_find_attribute(geometry->primitive, "_FEATURE_ID_0");
        if (!ids) continue;
        gpi_features *features = GPI_BUILDER_NEW(builder, gpi_features, 1);
        if (!features) return false;
        *features = (gpi_features){.attribute = ids, .null_id = UINT64_MAX};
        geometry->features = features;
        geometry->feature_set_count = 1;
    }
    return true;
}

static void release_arrays(void *user, const void *data)
{
    (void)data;
    const gp_model_arrays *arrays = user;
    arrays->release(arrays->user);
}

/* From here on the model releases the arrays, whatever becomes of it. */
static bool borrow_arrays(gpi_model_builder *builder, const gp_model_arrays *arrays)
{
    if (!arrays->release) return gpi_builder_ok(builder);
    gp_model_arrays *kept =
        gpi_builder_ok(builder) ? GPI_BUILDER_NEW(builder, gp_model_arrays, 1) : NULL;
    if (!kept) {
        arrays->release(arrays->user);
        return false;
    }
    *kept = *arrays;
    return gpi_builder_retain_bytes(builder, (gp_bytes){.release = release_arrays, .user = kept});
}

static bool check_lists(gpi_model_builder *builder, const gp_model_arrays *arrays)
{
    if ((arrays->mesh_count && !arrays->meshes) || (arrays->node_count && !arrays->nodes) ||
        (arrays->material_count && !arrays->materials))
        return REFUSE(builder, "", "a list that has a count is NULL");
    return true;
}

gp_model *gp_model_create(const gp_model_arrays *arrays, const gp_load_options *options,
                          gp_error *error)
{
    conversion build = {.arrays = arrays};
    gpi_model_builder *builder = &build.builder;
    gpi_builder_start(builder, options);
    if (!arrays) REFUSE(builder, "", "`arrays` is NULL");
    bool made = arrays && borrow_arrays(builder, arrays) && check_lists(builder, arrays) &&
                add_meshes(&build) && add_materials(builder, arrays) &&
                add_nodes(builder, arrays) && gpi_link_nodes(builder) && gpi_plan_meshes(builder) &&
                add_features(builder) && gpi_make_geometries(builder);
    if (builder->error.status == GP_ERROR_FORMAT) builder->error.status = GP_ERROR_ARGUMENT;
    return gpi_builder_end(builder, made, error);
}
