#include "arrays.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static float *read_floats(const gp_accessor *accessor)
{
    float *values = bench_allocate((size_t)accessor->count * accessor->width + 1, sizeof *values);
    gp_accessor_read_floats(accessor, 0, accessor->count, values, NULL);
    return values;
}

/* Normalised, as glpick takes them. */
static float *read_weights(const gp_accessor *accessor)
{
    float *weights = read_floats(accessor);
    for (float *w = weights; w < weights + (size_t)4 * accessor->count; w += 4) {
        float sum = w[0] + w[1] + w[2] + w[3];
        for (int i = 0; i < 4; i++) w[i] = sum > 0 ? w[i] / sum : (float)(i == 0);
    }
    return weights;
}

static const gp_accessor *attribute(const gp_model *model, const gp_primitive *primitive,
                                    const char *name)
{
    return gp_model_accessor(model, gp_primitive_attribute(primitive, name));
}

static void morph(const gp_model *model, const gp_morph_target *target, float weight, shape *made)
{
    for (uint32_t i = 0; i < target->attribute_count && weight != 0; i++) {
        if (strcmp(target->attributes[i].name, "POSITION") != 0) continue;
        float *offsets = read_floats(gp_model_accessor(model, target->attributes[i].accessor));
        for (size_t k = 0; k < (size_t)3 * made->vertex_count; k++)
            made->positions[k] += weight * offsets[k];
        free(offsets);
    }
}

static void bound(shape *made)
{
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < made->vertex_count; i++) {
            float value = made->positions[3 * i + axis];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        made->centre[axis] = (low + high) / 2;
        made->extent[axis] = (high - low) / 2;
    }
}

/* Has no triangles for points and lines. */
static shape read_shape(const gp_model *model, int32_t mesh_index, int32_t primitive_index)
{
    const gp_mesh *mesh = gp_model_mesh(model, mesh_index);
    const gp_primitive *primitive = &mesh->primitives[primitive_index];
    const gp_accessor *positions = attribute(model, primitive, "POSITION");
    if (!positions || primitive->mode < GP_MODE_TRIANGLES) return (shape){0};

    shape made = {.positions = read_floats(positions),
                  .indices = bench_allocate((size_t)3 * primitive->element_count + 1, 4),
                  .vertex_count = positions->count,
                  .triangle_count = primitive->element_count};
    for (uint32_t i = 0; i < made.triangle_count; i++)
        gp_model_element_vertices(model, mesh_index, primitive_index, i,
                                  made.indices + (size_t)3 * i);
    for (uint32_t i = 0; i < primitive->target_count && i < mesh->weight_count; i++)
        morph(model, &primitive->targets[i], (float)mesh->weights[i], &made);
    bound(&made);

    const gp_accessor *joints = attribute(model, primitive, "JOINTS_0");
    const gp_accessor *weights = attribute(model, primitive, "WEIGHTS_0");
    if (joints && weights) {
        made.weights = read_weights(weights);
        made.joints = bench_allocate(joints->count, sizeof(uint32_t[4]));
        gp_accessor_read_uints(joints, 0, joints->count, made.joints, NULL);
    }
    return made;
}

/* Returns the first shape of each mesh. */
static uint32_t *read_shapes(arrays *all)
{
    int32_t mesh_count = (int32_t)gp_model_count(all->model, GP_KIND_MESH);
    uint32_t *first = bench_allocate(mesh_count + 1, sizeof *first);
    for (int32_t mesh = 0; mesh < mesh_count; mesh++)
        first[mesh + 1] = first[mesh] + gp_model_mesh(all->model, mesh)->primitive_count;
    all->shape_count = first[mesh_count];
    all->shapes = bench_allocate(all->shape_count, sizeof(shape));
    for (int32_t mesh = 0; mesh < mesh_count; mesh++)
        for (uint32_t i = first[mesh]; i < first[mesh + 1]; i++)
            all->shapes[i] = read_shape(all->model, mesh, (int32_t)(i - first[mesh]));
    return first;
}

static matrix instance_matrix(const gp_model *model, const gp_node *node, uint32_t instance)
{
    float t[3] = {0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    const int32_t accessors[] = {node->instance_translation, node->instance_rotation,
                                 node->instance_scale};
    float *values[] = {t, r, s};
    for (int i = 0; i < 3; i++)
        if (accessors[i] != GP_NONE)
            gp_accessor_read_floats(gp_model_accessor(model, accessors[i]), instance, 1, values[i],
                                    NULL);
    gp_mat4 local = gp_mat4_from_trs(
        &(gp_trs){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}});
    return matrix_from(&local);
}

static void place(arrays *all, gp_object object, uint32_t shape_index, const matrix *transform)
{
    const shape *mesh = &all->shapes[shape_index];
    if (mesh->triangle_count == 0) return;
    int32_t skin = mesh->joints ? gp_model_node(all->model, object.node)->skin : GP_NONE;
    all->items[all->item_count++] =
        (item){shape_index, object.node, skin, transform, all->vertex_count, all->triangle_count};
    all->vertex_count += mesh->vertex_count;
    all->triangle_count += mesh->triangle_count;
    all->skinned |= skin != GP_NONE;
}

static void read_items(arrays *all, gp_scene *scene, const uint32_t *first_shape)
{
    size_t count = gp_scene_objects(scene, NULL, 0), capacity = 0;
    gp_object *objects = bench_allocate(count, sizeof *objects);
    gp_scene_objects(scene, objects, count);
    for (size_t i = 0; i < count; i++) {
        int32_t mesh = gp_model_node(all->model, objects[i].node)->mesh;
        capacity += first_shape[mesh + 1] - first_shape[mesh];
    }
    all->items = bench_allocate(capacity, sizeof(item));
    all->world = bench_allocate(all->node_count + count, sizeof(matrix));
    for (int32_t node = 0; node < (int32_t)all->node_count; node++) {
        gp_mat4 world = gp_mat4_identity();
        gp_scene_get_transform(scene, 0, node, GP_SPACE_WORLD, &world, NULL);
        all->world[node] = matrix_from(&world);
    }
    for (size_t i = 0; i < count; i++) {
        const gp_node *node = gp_model_node(all->model, objects[i].node);
        const matrix *transform = &all->world[objects[i].node];
        if (objects[i].instance != GP_NONE) {
            matrix local = instance_matrix(all->model, node, (uint32_t)objects[i].instance);
            all->world[all->node_count + i] = matrix_multiply(transform, &local);
            transform = &all->world[all->node_count + i];
            all->can_pose = false;
        }
        bool visible = true;
        gp_scene_get_flag(scene, 0, objects[i].node, GP_SPACE_WORLD, GP_NODE_VISIBLE, &visible,
                          NULL);
        for (uint32_t k = first_shape[node->mesh]; visible && k < first_shape[node->mesh + 1]; k++)
            place(all, objects[i], k, transform);
    }
    free(objects);
}

static track still(gp_vec3 v, double w)
{
    return (track){.rest = {(float)v.x, (float)v.y, (float)v.z, (float)w}};
}

/* Returns where each of the model's nodes went. */
static uint32_t *order_nodes(arrays *all)
{
    all->nodes = bench_allocate(all->node_count, sizeof(moving_node));
    uint32_t *slots = bench_allocate(all->node_count, sizeof *slots), count = 0;
    for (int32_t i = 0; i < (int32_t)all->node_count; i++)
        if (gp_model_node(all->model, i)->parent == GP_NONE) all->nodes[count++].index = i;
    for (uint32_t slot = 0; slot < count; slot++) {
        int32_t index = all->nodes[slot].index;
        const gp_node *node = gp_model_node(all->model, index);
        gp_quat q = node->trs.rotation;
        all->nodes[slot] = (moving_node){index,
                                         node->parent,
                                         still(node->trs.translation, 0),
                                         still((gp_vec3){q.x, q.y, q.z}, q.w),
                                         still(node->trs.scale, 0),
                                         node->matrix};
        slots[index] = slot;
        for (uint32_t i = 0; i < node->child_count; i++)
            all->nodes[count++].index = node->children[i];
    }
    return slots;
}

static void read_track(const gp_model *model, const gp_channel *channel, track *keys)
{
    if (keys->values) return;
    const gp_accessor *input = gp_model_accessor(model, channel->input);
    const gp_accessor *output = gp_model_accessor(model, channel->output);
    keys->key_count = input->count;
    keys->times = read_floats(input);
    keys->values = bench_allocate(input->count, sizeof(float4));
    for (uint32_t key = 0; key < input->count; key++)
        gp_accessor_read_floats(output, key, 1, (float *)&keys->values[key], NULL);
}

static void read_clip(arrays *all)
{
    uint32_t *slots = order_nodes(all);
    const gp_animation *clip = gp_model_animation(all->model, 0);
    all->can_pose = clip != NULL;
    for (uint32_t i = 0; clip && i < clip->channel_count; i++) {
        const gp_channel *channel = &clip->channels[i];
        if (channel->interpolation != GP_INTERPOLATION_LINEAR ||
            channel->path < GP_PATH_TRANSLATION || channel->path > GP_PATH_SCALE) {
            all->can_pose = false;
            break;
        }
        moving_node *node = &all->nodes[slots[channel->target]];
        track *tracks[] = {&node->translation, &node->rotation, &node->scale};
        read_track(all->model, channel, tracks[channel->path - GP_PATH_TRANSLATION]);
    }
    free(slots);
}

arrays arrays_read(gp_scene *scene)
{
    arrays all = {.model = gp_scene_model(scene, 0)};
    all.node_count = gp_model_count(all.model, GP_KIND_NODE);
    read_clip(&all);
    uint32_t *first_shape = read_shapes(&all);
    read_items(&all, scene, first_shape);
    free(first_shape);
    return all;
}

static void free_track(track *keys)
{
    free(keys->times);
    free(keys->values);
}

void arrays_free(arrays *all)
{
    for (shape *mesh = all->shapes; mesh < all->shapes + all->shape_count; mesh++) {
        free(mesh->positions);
        free(mesh->weights);
        free(mesh->indices);
        free(mesh->joints);
    }
    for (moving_node *node = all->nodes; node < all->nodes + all->node_count; node++) {
        free_track(&node->translation);
        free_track(&node->rotation);
        free_track(&node->scale);
    }
    free(all->shapes);
    free(all->items);
    free(all->nodes);
    free(all->world);
}
