/* A model from the caller's arrays. */
#include "model/draft.h"

#include <glpick/build.h>

enum { ATTRIBUTE_COUNT = 5 };

typedef struct builder {
    gpi_draft draft;
    const gp_model_arrays *arrays;
} builder;

#define REFUSE(draft, ...) gpi_refuse(draft, GP_ERROR_ARGUMENT, __VA_ARGS__)

static const char *copy_name(gpi_draft *draft, const char *name)
{
    return name && *name ? gpi_hold(draft, (gp_bytes){.data = name, .size = strlen(name) + 1})
                         : NULL;
}

static int32_t add_accessor(builder *build, const void *data, uint32_t count, uint32_t width,
                            gp_component component)
{
    gp_model *model = build->draft.model;
    if (!build->arrays->release) {
        void *copy = gpi_take(&build->draft, count, (size_t)4 * width);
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

static bool add_primitive(builder *build, const gp_primitive_arrays *from, gp_primitive *primitive)
{
    static const char *const names[ATTRIBUTE_COUNT] = {"POSITION", "NORMAL", "COLOR_0",
                                                       "TEXCOORD_0", "_FEATURE_ID_0"};
    static const uint8_t widths[ATTRIBUTE_COUNT] = {3, 3, 4, 2, 1};
    const void *data[] = {from->positions, from->normals, from->colors, from->uvs, from->ids};
    gpi_draft *draft = &build->draft;
    if (!from->positions && from->vertex_count) return REFUSE(draft, "", "`positions` is NULL");
    if (!from->indices && from->index_count) return REFUSE(draft, "", "`indices` is NULL");
    if (from->has_mode && (uint32_t)from->mode > GP_MODE_TRIANGLE_FAN)
        return REFUSE(draft, "/mode", "there is no mode %d", (int)from->mode);
    if (from->has_material && (uint32_t)from->material >= build->arrays->material_count)
        return REFUSE(draft, "/material", "there is no material %d", from->material);
    gp_attribute *attributes = GPI_TAKE(draft, gp_attribute, ATTRIBUTE_COUNT);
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
    return gpi_draft_ok(draft);
}

static bool add_meshes(builder *build)
{
    const gp_model_arrays *arrays = build->arrays;
    gpi_draft *draft = &build->draft;
    gp_model *model = draft->model;
    uint64_t primitive_count = 0;
    for (uint32_t m = 0; m < arrays->mesh_count; m++) {
        if (arrays->meshes[m].primitive_count && !arrays->meshes[m].primitives)
            return REFUSE(gpi_at_item(draft, "meshes", m), "", "`primitives` is NULL");
        primitive_count += arrays->meshes[m].primitive_count;
    }
    model->accessors = GPI_TAKE(draft, gp_accessor, primitive_count * (ATTRIBUTE_COUNT + 1));
    model->meshes = GPI_TAKE(draft, gp_mesh, arrays->mesh_count);
    gp_primitive *next = GPI_TAKE(draft, gp_primitive, primitive_count);
    if (!gpi_draft_ok(draft)) return false;
    model->counts[GP_KIND_MESH] = arrays->mesh_count;
    for (uint32_t m = 0; m < arrays->mesh_count; m++) {
        const gp_mesh_arrays *from = &arrays->meshes[m];
        model->meshes[m] = (gp_mesh){.name = copy_name(draft, from->name),
                                     .primitives = next,
                                     .primitive_count = from->primitive_count};
        for (uint32_t p = 0; p < from->primitive_count; p++) {
            draft->place = (gpi_place){NULL, "meshes", "primitives", m, p};
            if (!add_primitive(build, &from->primitives[p], next++)) return false;
        }
    }
    return gpi_draft_ok(draft);
}

static bool add_materials(gpi_draft *draft, const gp_model_arrays *arrays)
{
    gp_material *materials = GPI_TAKE(draft, gp_material, arrays->material_count);
    if (!materials) return false;
    draft->model->materials = materials;
    draft->model->counts[GP_KIND_MATERIAL] = arrays->material_count;
    for (uint32_t i = 0; i < arrays->material_count; i++) {
        gp_material *material = &materials[i];
        *material = arrays->materials[i];
        material->name = copy_name(gpi_at_item(draft, "materials", i), material->name);
        if ((uint32_t)material->alpha_mode > GP_ALPHA_BLEND)
            return REFUSE(draft, "/alphaMode", "there is no such alpha mode");
        for (int slot = 0; slot < GP_TEXTURE_SLOT_CAPACITY; slot++) {
            if (material->textures[slot].has_texture)
                return REFUSE(draft, "", "a model from arrays has no textures");
            material->textures[slot] = GPI_NO_TEXTURE;
        }
    }
    return gpi_draft_ok(draft);
}

/* Counts the node among its parent's children. */
static bool add_node(gpi_draft *draft, const gp_node_arrays *from, gp_node *node)
{
    gp_model *model = draft->model;
    gpi_node_init(node);
    node->name = copy_name(draft, from->name);
    if (from->has_mesh && !gp_model_mesh(model, node->mesh = from->mesh))
        return REFUSE(draft, "/mesh", "there is no mesh %d", from->mesh);
    if (from->has_parent && !gp_model_node(model, from->parent))
        return REFUSE(draft, "", "its parent, node %d, does not exist", from->parent);
    if (from->has_parent) model->nodes[from->parent].child_count++;
    for (int i = 0; from->matrix && i < 16; i++)
        if (!isfinite(from->matrix->m[i])) return REFUSE(draft, "/matrix", "it is not finite");
    return !from->matrix || gpi_node_set_matrix(draft, node, from->matrix);
}

static bool add_nodes(gpi_draft *draft, const gp_model_arrays *arrays)
{
    uint32_t count = arrays->node_count ? arrays->node_count : arrays->mesh_count;
    gp_node *nodes = draft->model->nodes = GPI_TAKE(draft, gp_node, count);
    int32_t *children = GPI_TAKE(draft, int32_t, count);
    if (!gpi_draft_ok(draft)) return false;
    draft->model->counts[GP_KIND_NODE] = count;
    for (uint32_t i = 0; i < count; i++) {
        gp_node_arrays from = {.has_mesh = true, .mesh = (int32_t)i};
        if (arrays->node_count) from = arrays->nodes[i];
        else from.name = arrays->meshes[i].name;
        if (!add_node(gpi_at_item(draft, "nodes", i), &from, &nodes[i])) return false;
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
    return gpi_draft_ok(draft);
}

static bool add_features(gpi_draft *draft)
{
    for (uint32_t i = 0; i < draft->model->geometry_count; i++) {
        gpi_geometry *geometry = &draft->model->geometries[i];
        const gp_attribute *ids = gpi_find_attribute(geometry->primitive, "_FEATURE_ID_0");
        if (!ids) continue;
        gpi_features *features = GPI_TAKE(draft, gpi_features, 1);
        if (!features) return false;
        *features = (gpi_features){.attribute = ids, .null_id = UINT64_MAX};
        geometry->features = features;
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
static bool borrow_arrays(gpi_draft *draft, const gp_model_arrays *arrays)
{
    if (!arrays->release) return gpi_draft_ok(draft);
    gp_model_arrays *kept = gpi_draft_ok(draft) ? GPI_TAKE(draft, gp_model_arrays, 1) : NULL;
    if (!kept) {
        arrays->release(arrays->user);
        return false;
    }
    *kept = *arrays;
    return gpi_hold(draft, (gp_bytes){.release = release_arrays, .user = kept});
}

static bool check_lists(gpi_draft *draft, const gp_model_arrays *arrays)
{
    if ((arrays->mesh_count && !arrays->meshes) || (arrays->node_count && !arrays->nodes) ||
        (arrays->material_count && !arrays->materials))
        return REFUSE(draft, "", "a list that has a count is NULL");
    return true;
}

gp_model *gp_model_create(const gp_model_arrays *arrays, const gp_load_options *options,
                          gp_error *error)
{
    builder build = {.arrays = arrays};
    gpi_draft *draft = &build.draft;
    gpi_draft_start(draft, options);
    if (!arrays) REFUSE(draft, "", "`arrays` is NULL");
    bool made = arrays && borrow_arrays(draft, arrays) && check_lists(draft, arrays) &&
                add_meshes(&build) && add_materials(draft, arrays) && add_nodes(draft, arrays) &&
                gpi_link_nodes(draft) && gpi_plan_meshes(draft) && add_features(draft) &&
                gpi_make_geometries(draft);
    if (draft->error.status == GP_ERROR_FORMAT) draft->error.status = GP_ERROR_ARGUMENT;
    return gpi_draft_end(draft, made, error);
}
