#include "gltf/nodes.h"

#include "gltf/fields.h"
#include "model/hierarchy.h"

typedef struct node_json {
    gp_node node;
    const gpi_json *children, *matrix, *weights, *instances;
} node_json;

#define OWNER node_json
static const gpi_field node_fields[] = {
    GPI_FIELD("name", TEXT, node.name, 0),
    GPI_ESSENTIAL("mesh", INDEX, node.mesh, GP_KIND_MESH),
    GPI_ESSENTIAL("translation", DOUBLES, node.trs.translation, 3),
    GPI_ESSENTIAL("rotation", DOUBLES, node.trs.rotation, 4),
    GPI_ESSENTIAL("scale", DOUBLES, node.trs.scale, 3),
    GPI_ESSENTIAL("children", ARRAY, children, 0),
    GPI_ESSENTIAL("matrix", ARRAY, matrix, 0),
    GPI_FIELD("skin", INDEX, node.skin, GP_KIND_SKIN),
    GPI_FIELD("camera", INDEX, node.camera, GP_KIND_CAMERA),
    GPI_FIELD("weights", ARRAY, weights, 0),
    GPI_NESTED(
        "extensions",
        GPI_NESTED("KHR_lights_punctual", GPI_FIELD("light", INDEX, node.light, GP_KIND_LIGHT)),
        GPI_NESTED("KHR_node_visibility", GPI_FIELD("visible", BOOL, node.visible, 0)),
        GPI_NESTED("KHR_node_selectability", GPI_FIELD("selectable", BOOL, node.selectable, 0)),
        GPI_NESTED("KHR_node_hoverability", GPI_FIELD("hoverable", BOOL, node.hoverable, 0)),
        GPI_NESTED("EXT_mesh_gpu_instancing", GPI_ESSENTIAL("attributes", OBJECT, instances, 0))),
    {0}};
#undef OWNER

/* Some exporters write every member, so an identity matrix does not hide the other three. */
static bool read_matrix(gp_loader *loader, const gpi_json *json, gp_node *node)
{
    gp_mat4 matrix = gp_mat4_identity();
    if (!gpi_read_doubles(loader, json, 16, matrix.m)) return false;
    bool identity = true;
    for (int i = 0; i < 16; i++) identity &= matrix.m[i] == (i % 5 == 0);
    return identity || gpi_node_set_matrix(&loader->builder, node, &matrix);
}

static bool read_weights(gp_loader *loader, const gpi_json *json, gp_node *node)
{
    uint32_t count = loader->builder.model->meshes[node->mesh].weight_count;
    if (json->size < count) {
        gpi_warn(gpi_at(&loader->builder, json), "",
                 "there are too few weights; the mesh's are used");
        return true;
    }
    double *weights = GPI_BUILDER_NEW(&loader->builder, double, count);
    node->weights = count ? weights : NULL;
    return weights && (gpi_read_doubles(loader, json, count, weights) ||
                       gpi_drop(&loader->builder, "the weights from there on are 0"));
}

static int32_t *instance_slot(gp_node *node, const char *name)
{
    return strcmp(name, "TRANSLATION") == 0 ? &node->instance_translation
           : strcmp(name, "ROTATION") == 0  ? &node->instance_rotation
           : strcmp(name, "SCALE") == 0     ? &node->instance_scale
                                            : NULL;
}

/* The application's own attributes give the count only where there are no others. */
static bool read_instances(gp_loader *loader, const gpi_json *attributes, gp_node *node)
{
    bool placed = false;
    for (uint32_t i = 0; i < attributes->size; i++) {
        const gpi_json *member = gpi_item(loader, attributes, i);
        int32_t index = 0, *slot = instance_slot(node, loader->document->text + member->key);
        if (!gpi_read_index(loader, member, GP_KIND_ACCESSOR, &index)) {
            if (slot || !gpi_drop(&loader->builder, "the attribute is left out")) return false;
            continue;
        }
        const gp_accessor *accessor = &loader->builder.model->accessors[index];
        gp_accessor_type type = slot == &node->instance_rotation ? GP_TYPE_VEC4 : GP_TYPE_VEC3;
        if (slot &&
            (accessor->type != type || (placed && accessor->count != node->instance_count) ||
             loader->accessors[index].draco))
            return GPI_MALFORMED(gpi_at(&loader->builder, member), "",
                                 "accessor %d has the wrong type, or another count than the rest",
                                 index);
        if (slot) *slot = index;
        if (!placed) node->instance_count = accessor->count;
        placed |= slot != NULL;
    }
    if (!node->instance_count) {
        gpi_warn(gpi_at(&loader->builder, attributes), "",
                 "with no instances, the mesh is not shown");
        node->mesh = GP_NONE;
    }
    return true;
}

bool gpi_read_node(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    node_json read = {0};
    gpi_node_init(&read.node, (int32_t)index);
    if (!gpi_read_fields(loader, json, node_fields, &read)) return false;
    gp_node *node = &loader->builder.model->nodes[index];
    *node = read.node;
    gp_quat q = node->trs.rotation;
    if (fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) > 0.01)
        gpi_warn(gpi_at(&loader->builder, json), "/rotation", "the rotation is normalised");
    node->trs.rotation = gpi_quat_normalize(q);
    bool has_mesh = node->mesh != GP_NONE;
    return gpi_read_indices(loader, read.children, GP_KIND_NODE, &node->children,
                            &node->child_count) &&
           (!gpi_json_count(read.matrix) || read_matrix(loader, read.matrix, node)) &&
           (!has_mesh || !gpi_json_count(read.weights) ||
            read_weights(loader, read.weights, node)) &&
           (!has_mesh || !gpi_json_count(read.instances) ||
            read_instances(loader, read.instances, node));
}

typedef struct group_json {
    gp_skin skin;
    const gpi_json *nodes;
} group_json;

#define OWNER group_json
static const gpi_field scene_fields[] = {
    GPI_ESSENTIAL("nodes", ARRAY, nodes, 0), GPI_FIELD("name", TEXT, skin.name, 0), {0}};
static const gpi_field skin_fields[] = {
    GPI_ESSENTIAL("joints", ARRAY, nodes, 0),
    GPI_FIELD("inverseBindMatrices", INDEX, skin.inverse_bind_matrices, GP_KIND_ACCESSOR),
    GPI_FIELD("skeleton", INDEX, skin.skeleton, GP_KIND_NODE),
    GPI_FIELD("name", TEXT, skin.name, 0),
    {0}};
#undef OWNER

bool gpi_read_scene(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    group_json read = {0};
    if (!gpi_read_fields(loader, json, scene_fields, &read)) return false;
    gp_file_scene *scene = &loader->builder.model->scenes[index];
    scene->name = read.skin.name;
    return gpi_read_indices(loader, read.nodes, GP_KIND_NODE, &scene->nodes, &scene->node_count);
}

bool gpi_read_skin(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    group_json read = {.skin = {.inverse_bind_matrices = GP_NONE, .skeleton = GP_NONE}};
    if (!gpi_read_fields(loader, json, skin_fields, &read)) return false;
    gp_skin *skin = &loader->builder.model->skins[index];
    *skin = read.skin;
    if (!gpi_read_indices(loader, read.nodes, GP_KIND_NODE, &skin->joints, &skin->joint_count))
        return false;
    if (!skin->joint_count)
        gpi_warn(gpi_at(&loader->builder, json), "/joints",
                 "the skin has no joints, and is ignored");
    return true;
}

/* Joints past the last matrix get the identity, as they do in a skin that has none. */
static bool bind_skin(gpi_model_builder *builder, gp_skin *skin)
{
    if (skin->inverse_bind_matrices == GP_NONE) return true;
    gp_accessor *matrices = &builder->model->accessors[skin->inverse_bind_matrices];
    bool usable = matrices->type == GP_TYPE_MAT4;
    if (usable && matrices->count >= skin->joint_count) return true;
    gpi_warn(builder, "/inverseBindMatrices",
             "there are %u matrices for %u joints; the rest are the identity",
             usable ? matrices->count : 0, skin->joint_count);
    if (!usable) {
        skin->inverse_bind_matrices = GP_NONE;
        return true;
    }
    float *padded = GPI_BUILDER_NEW(builder, float, (uint64_t)16 * skin->joint_count);
    if (!padded) return false;
    gp_accessor_read_floats(matrices, 0, matrices->count, padded, NULL);
    for (size_t i = (size_t)16 * matrices->count; i < (size_t)16 * skin->joint_count; i++)
        padded[i] = i % 16 % 5 == 0 ? 1 : 0;
    matrices->data = padded;
    matrices->count = skin->joint_count;
    matrices->component = GP_COMPONENT_FLOAT;
    matrices->normalized = false;
    matrices->stride = 16 * sizeof *padded;
    return true;
}

static bool holds_instances(const gp_model *model, const gp_node *node, int32_t accessor)
{
    return accessor == GP_NONE || model->accessors[accessor].count >= node->instance_count;
}

bool gpi_bind_nodes(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    for (uint32_t i = 0; i < model->counts[GP_KIND_SKIN]; i++)
        if (!bind_skin(gpi_at_item(&loader->builder, "skins", i), &model->skins[i])) return false;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        gp_node *node = &model->nodes[i];
        if (node->skin != GP_NONE && !model->skins[node->skin].joint_count) node->skin = GP_NONE;
        if (holds_instances(model, node, node->instance_translation) &&
            holds_instances(model, node, node->instance_rotation) &&
            holds_instances(model, node, node->instance_scale))
            continue;
        node->instance_translation = node->instance_rotation = node->instance_scale = GP_NONE;
        node->instance_count = 0;
        node->mesh = GP_NONE;
    }
    return true;
}
