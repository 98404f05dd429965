#include "gltf/usage.h"

#include "gltf/fields.h"
#include "gltf/meshopt.h"

/* Marks what a value is the index of. Returns that item's JSON the first time, and else NULL. */
static const gpi_json *mark(gp_loader *loader, gp_kind kind, const gpi_json *value)
{
    double number = gpi_json_number(loader->document, value);
    if (!(number >= 0 && number < gpi_json_count(loader->lists[kind]))) return NULL;
    uint32_t index = (uint32_t)number;
    if (loader->essential[kind][index]) return NULL;
    loader->essential[kind][index] = true;
    return gpi_item(loader, loader->lists[kind], index);
}

static void mark_view(gp_loader *loader, const gpi_json *owner)
{
    const gpi_json *view =
        mark(loader, GP_KIND_BUFFER_VIEW, gpi_member(loader, owner, "bufferView"));
    mark(loader, GP_KIND_BUFFER, gpi_member(loader, view, "buffer"));
    mark(loader, GP_KIND_BUFFER, gpi_member(loader, gpi_meshopt_extension(loader, view), "buffer"));
}

static void mark_accessor(gp_loader *loader, const gpi_json *owner, const char *name)
{
    const gpi_json *accessor = mark(loader, GP_KIND_ACCESSOR, gpi_member(loader, owner, name));
    const gpi_json *sparse = gpi_member(loader, accessor, "sparse");
    mark_view(loader, accessor);
    mark_view(loader, gpi_member(loader, sparse, "indices"));
    mark_view(loader, gpi_member(loader, sparse, "values"));
}

static void mark_mesh(gp_loader *loader, const gpi_json *node)
{
    const gpi_json *mesh = mark(loader, GP_KIND_MESH, gpi_member(loader, node, "mesh"));
    const gpi_json *primitives = gpi_member(loader, mesh, "primitives");
    for (uint32_t i = 0; i < gpi_json_count(primitives); i++) {
        const gpi_json *primitive = gpi_item(loader, primitives, i);
        mark_accessor(loader, primitive, "indices");
        mark_accessor(loader, gpi_member(loader, primitive, "attributes"), "POSITION");
        mark_view(loader, gpi_extension(loader, primitive, "KHR_draco_mesh_compression"));
    }
    const gpi_json *instances =
        gpi_member(loader, gpi_extension(loader, node, "EXT_mesh_gpu_instancing"), "attributes");
    mark_accessor(loader, instances, "TRANSLATION");
    mark_accessor(loader, instances, "ROTATION");
    mark_accessor(loader, instances, "SCALE");
}

/* The nodes that are marked, in the order that they are to be looked into. */
typedef struct node_queue {
    const gpi_json **nodes;
    uint32_t count;
} node_queue;

/* A node that is neither a joint nor holds a mesh or children places no geometry. */
static bool is_bare(const gp_loader *loader, const gpi_json *node)
{
    return node->type == GPI_JSON_OBJECT && !gpi_member(loader, node, "mesh") &&
           !gpi_member(loader, node, "children");
}

static void mark_nodes(gp_loader *loader, const gpi_json *list, node_queue *queue)
{
    for (uint32_t i = 0; i < gpi_json_count(list); i++) {
        const gpi_json *node = mark(loader, GP_KIND_NODE, gpi_item(loader, list, i));
        if (node) queue->nodes[queue->count++] = node;
    }
}

static void mark_roots(gp_loader *loader, node_queue *queue)
{
    const gpi_json *scenes = loader->lists[GP_KIND_SCENE], *nodes = loader->lists[GP_KIND_NODE];
    if (gpi_json_count(scenes)) {
        uint32_t shown = (uint32_t)loader->builder.model->default_scene;
        loader->essential[GP_KIND_SCENE][shown] = true;
        mark_nodes(loader, gpi_member(loader, gpi_item(loader, scenes, shown), "nodes"), queue);
        return;
    }
    for (; queue->count < gpi_json_count(nodes); queue->count++) {
        queue->nodes[queue->count] = gpi_item(loader, nodes, queue->count);
        loader->essential[GP_KIND_NODE][queue->count] = true;
    }
}

static void mark_all(gp_loader *loader, node_queue *queue)
{
    mark_roots(loader, queue);
    for (uint32_t i = 0; i < queue->count; i++) {
        mark_nodes(loader, gpi_member(loader, queue->nodes[i], "children"), queue);
        mark_mesh(loader, queue->nodes[i]);
    }
    for (uint32_t i = 0; i < queue->count; i++)
        if (is_bare(loader, queue->nodes[i]))
            loader->essential[GP_KIND_NODE]
                             [queue->nodes[i] - gpi_item(loader, loader->lists[GP_KIND_NODE], 0)] =
                false;
    for (uint32_t i = 0; i < queue->count; i++) {
        if (!gpi_member(loader, queue->nodes[i], "mesh")) continue;
        const gpi_json *skin =
            mark(loader, GP_KIND_SKIN, gpi_member(loader, queue->nodes[i], "skin"));
        const gpi_json *joints = gpi_member(loader, skin, "joints");
        for (uint32_t j = 0; j < gpi_json_count(joints); j++)
            mark(loader, GP_KIND_NODE, gpi_item(loader, joints, j));
    }
}

static bool survey(gp_loader *loader)
{
    gpi_model_builder *builder = &loader->builder;
    node_queue queue = {
        GPI_SCRATCH(builder, const gpi_json *, gpi_json_count(loader->lists[GP_KIND_NODE])), 0};
    for (gp_kind kind = 0; queue.nodes && kind <= GP_KIND_BUFFER; kind++) {
        loader->essential[kind] = GPI_SCRATCH(builder, bool, gpi_json_count(loader->lists[kind]));
        if (!loader->essential[kind]) return false;
    }
    if (queue.nodes) mark_all(loader, &queue);
    return queue.nodes;
}

bool gpi_is_essential(gpi_model_builder *builder, gp_kind kind, uint32_t index)
{
    gp_loader *loader = (gp_loader *)builder;
    return (!loader->essential[GP_KIND_BUFFER] && !survey(loader)) ||
           loader->essential[kind][index];
}
