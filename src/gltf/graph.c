#include "gltf/graph.h"

#include "gltf/fields.h"
#include "model/hierarchy.h"

enum { NODE_COST = 1024 }; /* bytes, with what a scene and a picker keep for it */

typedef struct node_count {
    uint32_t parents;     /* that have not been visited */
    uint32_t last_parent; /* plus one */
    uint32_t paths;       /* from roots; it saturates */
} node_count;

/* Leaves out a child that one parent lists twice. */
static void count_parents(gpi_model_builder *builder, node_count *counts)
{
    for (uint32_t parent = 0; parent < builder->model->counts[GP_KIND_NODE]; parent++) {
        gp_node *node = &builder->model->nodes[parent];
        int32_t *children = (int32_t *)node->children;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < node->child_count; i++) {
            node_count *child = &counts[children[i]];
            builder->place = (gpi_place){NULL, "nodes", "children", parent, i};
            if (child->last_parent == parent + 1) {
                gpi_warn(builder, "", "node %d is listed twice, and is shown once", children[i]);
                continue;
            }
            if (child->parents++)
                gpi_warn(builder, "", "node %d is a child of node %u too, and is shown under each",
                         children[i], child->last_parent - 1);
            child->last_parent = parent + 1;
            children[kept++] = children[i];
        }
        node->child_count = kept;
    }
}

/* Visits parents before their children (Kahn 1962). Nodes in or below a cycle keep some `parents`.
 * Returns the number of paths to the others. */
static uint64_t count_paths(const gp_model *model, node_count *counts, int32_t *queue)
{
    uint32_t end = 0;
    uint64_t total = 0;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        if (counts[i].parents) continue;
        counts[i].paths = 1;
        queue[end++] = (int32_t)i;
    }
    for (uint32_t at = 0; at < end; at++) {
        const gp_node *node = &model->nodes[queue[at]];
        uint32_t paths = counts[queue[at]].paths;
        total += paths;
        for (uint32_t i = 0; i < node->child_count; i++) {
            node_count *child = &counts[node->children[i]];
            if (__builtin_add_overflow(child->paths, paths, &child->paths))
                child->paths = UINT32_MAX;
            if (!--child->parents) queue[end++] = node->children[i];
        }
    }
    return total;
}

/* Fails for a cycle that is shown. The nodes of any other lose their children. */
static bool break_cycles(gpi_model_builder *builder, node_count *counts, uint64_t *paths)
{
    gp_node *nodes = builder->model->nodes;
    uint32_t count = builder->model->counts[GP_KIND_NODE];
    for (uint32_t i = 0; i < count; i++) {
        if (!counts[i].parents || !nodes[i].child_count) continue;
        GPI_MALFORMED(gpi_at_item(builder, "nodes", i), "/children",
                      "the hierarchy has a cycle: node %u or a parent of it is its own ancestor",
                      i);
        if (!gpi_drop_item(builder, GP_KIND_NODE, i)) return false;
        nodes[i].child_count = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        if (counts[i].parents) *paths += counts[i].paths ? counts[i].paths : 1;
    return true;
}

static bool make_room(gpi_model_builder *builder, uint64_t count)
{
    gp_model *model = builder->model;
    gp_node *nodes = GPI_BUILDER_NEW(builder, gp_node, count);
    if (nodes)
        model->nodes = memcpy(nodes, model->nodes, model->counts[GP_KIND_NODE] * sizeof *nodes);
    return nodes;
}

/* `next` chains each node's copies, and is 0 at a chain's end. */
static bool copy_nodes(gpi_model_builder *builder, uint32_t *next)
{
    gp_model *model = builder->model;
    uint32_t own_count = model->counts[GP_KIND_NODE], *count = &model->counts[GP_KIND_NODE];
    bool *taken = GPI_SCRATCH(builder, bool, own_count);
    for (uint32_t parent = 0; taken && parent < *count; parent++) {
        gp_node *node = &model->nodes[parent];
        int32_t *children = (int32_t *)node->children;
        if (parent >= own_count && node->child_count)
            children = GPI_BUILDER_NEW(builder, int32_t, node->child_count);
        for (uint32_t i = 0; i < node->child_count; i++) {
            if (!children) return false;
            int32_t child = model->nodes[node->children[i]].file_node;
            if (!taken[child]) {
                taken[child] = true;
                continue;
            }
            model->nodes[*count] = model->nodes[child];
            next[*count] = next[child];
            next[child] = *count;
            children[i] = (int32_t)(*count)++;
        }
        node->children = children;
    }
    return taken;
}

static bool drives_node(const gp_channel *channel)
{
    return channel->path >= GP_PATH_TRANSLATION && channel->path <= GP_PATH_HOVERABLE;
}

static bool copy_channels(gpi_model_builder *builder, uint32_t index, const uint32_t *next,
                          const node_count *counts)
{
    gp_animation *animation = &builder->model->animations[index];
    uint32_t own_count = animation->channel_count;
    uint64_t added = 0;
    for (uint32_t i = 0; i < own_count; i++)
        if (drives_node(&animation->channels[i]) && next[animation->channels[i].target])
            added += counts[animation->channels[i].target].paths - 1;
    if (!added) return true;
    if (!gpi_amplify(gpi_at_item(builder, "animations", index), added * NODE_COST / 4,
                     "channels for nodes with several parents"))
        return false;
    gp_channel *channels = GPI_BUILDER_NEW(builder, gp_channel, own_count + added);
    gpi_track *tracks = GPI_BUILDER_NEW(builder, gpi_track, own_count + added);
    if (!channels || !tracks) return false;
    animation->channels = memcpy(channels, animation->channels, own_count * sizeof *channels);
    builder->model->tracks[index] =
        memcpy(tracks, builder->model->tracks[index], own_count * sizeof *tracks);
    for (uint32_t i = 0; i < own_count; i++) {
        if (!drives_node(&channels[i])) continue;
        for (uint32_t copy = next[channels[i].target]; copy; copy = next[copy]) {
            tracks[animation->channel_count] = tracks[i];
            channels[animation->channel_count] = channels[i];
            channels[animation->channel_count++].target = (int32_t)copy;
        }
    }
    return true;
}

bool gpi_unshare_nodes(gp_loader *loader)
{
    gpi_model_builder *builder = gpi_at(&loader->builder, NULL);
    uint32_t count = builder->model->counts[GP_KIND_NODE];
    node_count *counts = GPI_SCRATCH(builder, node_count, count);
    int32_t *queue = GPI_SCRATCH(builder, int32_t, count);
    if (!counts || !queue) return false;
    count_parents(builder, counts);
    uint64_t paths = count_paths(builder->model, counts, queue);
    if (!break_cycles(builder, counts, &paths)) return false;
    if (paths == count) return true;
    gpi_at(builder, loader->lists[GP_KIND_NODE]);
    if (paths >= INT32_MAX)
        return gpi_builder_fail(builder, GP_ERROR_LIMIT, "",
                                "nodes with several parents make a tree over the limit of %d nodes",
                                INT32_MAX);
    if (!gpi_amplify(builder, (paths - count) * NODE_COST, "copies of nodes with several parents"))
        return false;
    uint32_t *next = GPI_SCRATCH(builder, uint32_t, paths);
    if (!next || !make_room(builder, paths) || !copy_nodes(builder, next)) return false;
    for (uint32_t i = 0; i < builder->model->counts[GP_KIND_ANIMATION]; i++)
        if (!copy_channels(builder, i, next, counts)) return false;
    return true;
}

/* Borrows `is_child` to notice a root that is listed twice. */
static bool lists_all_roots(const gp_file_scene *scene, bool *is_child, uint32_t root_count)
{
    uint32_t found = 0;
    while (found < scene->node_count && !is_child[scene->nodes[found]])
        is_child[scene->nodes[found++]] = true;
    for (uint32_t i = 0; i < found; i++) is_child[scene->nodes[i]] = false;
    return found == scene->node_count && found == root_count;
}

/* A node of its own keeps the centre in doubles, whatever animates or replaces the roots'
 * transforms. The extension adds it along the world's axes, and turns nothing. */
bool gpi_add_center_node(gp_loader *loader)
{
    const gpi_json *rtc = gpi_extension(loader, loader->document->root, "CESIUM_RTC");
    const gpi_json *json = gpi_member(loader, rtc, "center");
    double center[3] = {0};
    if (!json) return true;
    if (!gpi_read_doubles(loader, json, 3, center)) return false;
    gpi_model_builder *builder = &loader->builder;
    gp_model *model = builder->model;
    uint32_t count = model->counts[GP_KIND_NODE], root_count = 0;
    bool *is_child = GPI_SCRATCH(builder, bool, count);
    int32_t *roots = GPI_BUILDER_NEW(builder, int32_t, count);
    if (!is_child || !roots || !make_room(builder, (uint64_t)count + 1)) return false;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < model->nodes[i].child_count; j++)
            is_child[model->nodes[i].children[j]] = true;
    for (uint32_t i = 0; i < count; i++)
        if (!is_child[i]) roots[root_count++] = (int32_t)i;
    gp_node *node = &model->nodes[model->counts[GP_KIND_NODE]++];
    gpi_node_init(node, GP_NONE);
    node->name = "CESIUM_RTC";
    node->trs.translation = (gp_vec3){center[0], center[1], center[2]};
    node->children = roots;
    node->child_count = root_count;
    for (uint32_t i = 0; i < model->counts[GP_KIND_SCENE]; i++) {
        gp_file_scene *scene = &model->scenes[i];
        if (!root_count || !lists_all_roots(scene, is_child, root_count)) continue;
        *(int32_t *)scene->nodes = (int32_t)count;
        scene->node_count = 1;
    }
    return true;
}
