#include "workloads.h"

#include "glb.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { JOINTS = 64, SPIN_KEYS = 5, BEND_KEYS = 33 };

typedef struct mesh {
    float *positions;
    uint32_t *indices;
    size_t vertex_count, triangle_count;
} mesh;

/* A closed surface about the Y axis: u goes around it, and v from the bottom to the top. */
typedef gp_vec3 surface(double u, double v);

static gp_vec3 around(double u, double radius, double y)
{
    return (gp_vec3){radius * sin(2 * M_PI * u), y, radius * cos(2 * M_PI * u)};
}

static gp_vec3 sphere(double u, double v)
{
    return around(u, 0.5 * sin(M_PI * v), -0.5 * cos(M_PI * v));
}

static gp_vec3 bumpy_sphere(double u, double v)
{
    gp_vec3 p = sphere(u, v);
    double bump = 1 + 0.04 * sin(23 * p.x) * sin(19 * p.y + 1) * sin(29 * p.z + 2) +
                  0.004 * sin(170 * p.x + 130 * p.z) * sin(150 * p.y);
    return (gp_vec3){p.x * bump, p.y * bump, p.z * bump};
}

static gp_vec3 tube(double u, double v)
{
    return around(u, v > 0 && v < 1 ? 0.5 : 0, v - 0.5);
}

static gp_vec3 cone(double u, double v)
{
    return around(u, v > 0 ? 1 - v : 0, v > 0 ? 2 * v - 1.5 : -0.5);
}

static void store(float *to, gp_vec3 point, gp_vec3 size)
{
    to[0] = (float)(point.x * size.x);
    to[1] = (float)(point.y * size.y);
    to[2] = (float)(point.z * size.z);
}

static mesh tessellate(surface *shape, uint32_t columns, uint32_t rows, gp_vec3 size)
{
    mesh made = {.vertex_count = (size_t)columns * (rows + 1),
                 .triangle_count = (size_t)2 * columns * rows};
    made.positions = bench_allocate(3 * made.vertex_count, sizeof(float));
    made.indices = bench_allocate(3 * made.triangle_count, sizeof(uint32_t));
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t a = row * columns + column, b = row * columns + (column + 1) % columns;
            store(made.positions + 3 * a, shape((double)column / columns, (double)row / rows),
                  size);
            const uint32_t quad[] = {a, b, b + columns, a, b + columns, a + columns};
            if (row < rows) memcpy(made.indices + 6 * a, quad, sizeof quad);
        }
    }
    return made;
}

static mesh box(gp_vec3 size)
{
    mesh made = {bench_allocate(24, sizeof(float)), bench_allocate(36, sizeof(uint32_t)), 8, 12};
    for (int i = 0; i < 8; i++)
        store(made.positions + 3 * i, (gp_vec3){(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5},
              size);
    static const uint32_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    memcpy(made.indices, indices, sizeof indices);
    return made;
}

static void shuffle(mesh *shape)
{
    uint64_t seed = 1;
    for (size_t count = shape->triangle_count; count > 1; count--) {
        uint32_t *last = shape->indices + 3 * (count - 1);
        uint32_t *other = shape->indices + 3 * (size_t)bench_random(&seed, 0, (double)count);
        for (int corner = 0; corner < 3; corner++) {
            uint32_t kept = last[corner];
            last[corner] = other[corner];
            other[corner] = kept;
        }
    }
}

/* Small meshes get 16-bit indices, as exporters give them. */
static int add_indices(glb *file, const mesh *shape)
{
    size_t count = 3 * shape->triangle_count;
    if (shape->vertex_count >= UINT16_MAX)
        return glb_accessor(file, glb_view(file, shape->indices, count * sizeof(uint32_t)), 0,
                            GP_COMPONENT_UINT32, "SCALAR", count);
    uint16_t *narrow = bench_allocate(count, sizeof *narrow);
    for (size_t i = 0; i < count; i++) narrow[i] = (uint16_t)shape->indices[i];
    int view = glb_view(file, narrow, count * sizeof *narrow);
    free(narrow);
    return glb_accessor(file, view, 0, GP_COMPONENT_UINT16, "SCALAR", count);
}

/* Frees the shape. `attributes` is empty, or JSON members that start with a comma. */
static int add_mesh(glb *file, mesh shape, const char *attributes)
{
    int positions = glb_positions(file, shape.positions, shape.vertex_count);
    int indices = add_indices(file, &shape);
    free(shape.positions);
    free(shape.indices);
    return glb_add(file, GLB_MESHES,
                   "{'primitives':[{'attributes':{'POSITION':%d%s},'indices':%d}]}", positions,
                   attributes, indices);
}

static void add_root(glb *file, int node)
{
    glb_add(file, GLB_ROOTS, "%d", node);
}

static gp_vec3 random_point(uint64_t *seed, surface *shape)
{
    double u = bench_random(seed, 0, 1);
    return shape(u, acos(bench_random(seed, -1, 1)) / M_PI);
}

static void scatter(glb *file, uint64_t *seed, int mesh_index)
{
    double at[3];
    for (int axis = 0; axis < 3; axis++) at[axis] = bench_random(seed, -0.5, 0.5);
    gp_vec3 axis = random_point(seed, sphere);
    gp_quat turn = gp_quat_from_axis_angle(axis, bench_random(seed, 0, 2 * M_PI));
    add_root(file, glb_add(file, GLB_NODES,
                           "{'mesh':%d,'translation':[%.6f,%.6f,%.6f],"
                           "'rotation':[%.7f,%.7f,%.7f,%.7f]}",
                           mesh_index, at[0], at[1], at[2], turn.x, turn.y, turn.z, turn.w));
}

static void store_turn(float *to, gp_vec3 axis, double angle)
{
    gp_quat turn = gp_quat_from_axis_angle(axis, angle);
    memcpy(to, (float[]){(float)turn.x, (float)turn.y, (float)turn.z, (float)turn.w},
           4 * sizeof(float));
}

/* Gives each of the first nodes a channel of its own, with evenly spaced keys. Frees `turns`. */
static void animate(glb *file, float *turns, size_t node_count, size_t key_count)
{
    float times[BEND_KEYS];
    for (size_t key = 0; key < key_count; key++)
        times[key] = (float)(WORKLOAD_DURATION * (double)key / (double)(key_count - 1));
    int input = glb_add(
        file, GLB_ACCESSORS,
        "{'bufferView':%d,'componentType':%d,'type':'SCALAR','count':%zu,'min':[0],'max':[%g]}",
        glb_view(file, times, key_count * sizeof(float)), GP_COMPONENT_FLOAT, key_count,
        WORKLOAD_DURATION);
    size_t size = 4 * key_count * sizeof(float);
    int view = glb_view(file, turns, node_count * size);
    for (size_t node = 0; node < node_count; node++) {
        int output = glb_accessor(file, view, node * size, GP_COMPONENT_FLOAT, "VEC4", key_count);
        int sampler = glb_add(file, GLB_SAMPLERS, "{'input':%d,'output':%d}", input, output);
        glb_add(file, GLB_CHANNELS, "{'sampler':%d,'target':{'node':%zu,'path':'rotation'}}",
                sampler, node);
    }
    free(turns);
}

static uint32_t scaled(double count, double scale)
{
    return (uint32_t)fmax(4, round(count * scale));
}

static void dense(glb *file, double scale, bool shuffled)
{
    uint32_t side = scaled(1000, sqrt(scale));
    mesh shape = tessellate(bumpy_sphere, side, side, (gp_vec3){1, 1, 1});
    if (shuffled) shuffle(&shape);
    add_root(file, glb_add(file, GLB_NODES, "{'mesh':%d}", add_mesh(file, shape, "")));
}

static void assembly(glb *file, double scale)
{
    uint64_t seed = 2;
    for (uint32_t i = 0; i < scaled(5000, scale); i++) {
        bool is_tube = i % 2;
        double length = 0.02 * pow(15, bench_random(&seed, 0, 1));
        double width =
            is_tube ? bench_random(&seed, 0.003, 0.012) : bench_random(&seed, 0.01, 0.04);
        gp_vec3 size = {width, length, width};
        mesh shape = is_tube ? tessellate(tube, 10, 20, size) : tessellate(sphere, 20, 10, size);
        scatter(file, &seed, add_mesh(file, shape, ""));
    }
}

static void crowd(glb *file, double scale)
{
    gp_vec3 size = {0.012, 0.012, 0.012};
    add_mesh(file, tessellate(sphere, 12, 6, size), "");
    add_mesh(file, box(size), "");
    add_mesh(file, tessellate(cone, 12, 2, size), "");
    uint64_t seed = 3;
    uint32_t count = scaled(50000, scale);
    float *turns = bench_allocate(count, sizeof(float[SPIN_KEYS][4]));
    for (uint32_t node = 0; node < count; node++) {
        scatter(file, &seed, (int)(node % 3));
        gp_vec3 axis = random_point(&seed, sphere);
        double phase = bench_random(&seed, 0, 2 * M_PI);
        for (uint32_t key = 0; key < SPIN_KEYS; key++)
            store_turn(turns + 4 * (node * SPIN_KEYS + key), axis,
                       phase + 2 * M_PI * key / (SPIN_KEYS - 1));
    }
    animate(file, turns, count, SPIN_KEYS);
}

/* Nodes 0 to JOINTS - 1: a chain up the Y axis, with a wave running along it. */
static int add_skeleton(glb *file)
{
    float inverse_binds[JOINTS][16];
    float *turns = bench_allocate(JOINTS, sizeof(float[BEND_KEYS][4]));
    char joints[4 * JOINTS], *end = joints;
    for (int joint = 0; joint < JOINTS; joint++) {
        double step = joint == 0 ? -0.5 : 1.0 / JOINTS;
        if (joint + 1 == JOINTS) glb_add(file, GLB_NODES, "{'translation':[0,%g,0]}", step);
        else glb_add(file, GLB_NODES, "{'translation':[0,%g,0],'children':[%d]}", step, joint + 1);
        end += sprintf(end, ",%d", joint);
        const float inverse[16] = {
            [0] = 1, [5] = 1, [10] = 1, [13] = 0.5F - (float)joint / JOINTS, [15] = 1};
        memcpy(inverse_binds[joint], inverse, sizeof inverse);
        for (int key = 0; key < BEND_KEYS; key++)
            store_turn(turns + 4 * (joint * BEND_KEYS + key), (gp_vec3){0.5 * sin(joint), 0, 1},
                       0.08 * sin(2 * M_PI * key / (BEND_KEYS - 1) + 0.25 * joint));
    }
    add_root(file, 0);
    animate(file, turns, JOINTS, BEND_KEYS);
    int view = glb_view(file, inverse_binds, sizeof inverse_binds);
    return glb_add(file, GLB_SKINS, "{'joints':[%s],'inverseBindMatrices':%d}", joints + 1,
                   glb_accessor(file, view, 0, GP_COMPONENT_FLOAT, "MAT4", JOINTS));
}

/* The four nearest joints, on a bell curve. */
static void weigh(float height, uint8_t joints[4], float weights[4])
{
    float along = (height + 0.5F) * JOINTS, total = 0;
    int first = (int)fminf(fmaxf(along - 1, 0), JOINTS - 4);
    for (int i = 0; i < 4; i++) {
        joints[i] = (uint8_t)(first + i);
        float apart = along - (float)joints[i];
        total += weights[i] = expf(-apart * apart / 2);
    }
    for (int i = 0; i < 4; i++) weights[i] /= total;
}

static void character(glb *file, double scale, bool shuffled)
{
    int skin = add_skeleton(file);
    mesh shape = tessellate(tube, scaled(250, sqrt(scale)), scaled(1000, sqrt(scale)),
                            (gp_vec3){0.15, 1, 0.15});
    if (shuffled) shuffle(&shape);
    size_t count = shape.vertex_count;
    uint8_t *joints = bench_allocate(count, 4);
    float *weights = bench_allocate(count, sizeof(float[4]));
    for (size_t i = 0; i < count; i++)
        weigh(shape.positions[3 * i + 1], joints + 4 * i, weights + 4 * i);
    int joint_accessor =
        glb_accessor(file, glb_view(file, joints, 4 * count), 0, GP_COMPONENT_UINT8, "VEC4", count);
    int weight_accessor = glb_accessor(file, glb_view(file, weights, count * sizeof(float[4])), 0,
                                       GP_COMPONENT_FLOAT, "VEC4", count);
    free(joints);
    free(weights);
    char attributes[64];
    snprintf(attributes, sizeof attributes, ",'JOINTS_0':%d,'WEIGHTS_0':%d", joint_accessor,
             weight_accessor);
    add_root(file, glb_add(file, GLB_NODES, "{'mesh':%d,'skin':%d}",
                           add_mesh(file, shape, attributes), skin));
}

static void cloud(glb *file, double scale)
{
    uint64_t seed = 4;
    size_t count = scaled(5000000, scale);
    float *positions = bench_allocate(count, sizeof(float[3]));
    for (size_t i = 0; i < count; i++)
        store(positions + 3 * i, random_point(&seed, bumpy_sphere), (gp_vec3){1, 1, 1});
    glb_add(file, GLB_MESHES, "{'primitives':[{'attributes':{'POSITION':%d},'mode':0}]}",
            glb_positions(file, positions, count));
    free(positions);
    add_root(file, glb_add(file, GLB_NODES, "{'mesh':0}"));
}

const char *workload_name(workload which)
{
    static const char *const names[WORKLOAD_COUNT] = {
        "dense", "dense-shuffled", "assembly", "crowd", "character", "character-shuffled", "cloud"};
    return names[which];
}

gp_bytes workload_generate(workload which, double scale)
{
    glb file;
    glb_begin(&file);
    switch (which) {
    case WORKLOAD_DENSE: dense(&file, scale, false); break;
    case WORKLOAD_DENSE_SHUFFLED: dense(&file, scale, true); break;
    case WORKLOAD_ASSEMBLY: assembly(&file, scale); break;
    case WORKLOAD_CROWD: crowd(&file, scale); break;
    case WORKLOAD_CHARACTER: character(&file, scale, false); break;
    case WORKLOAD_CHARACTER_SHUFFLED: character(&file, scale, true); break;
    default: cloud(&file, scale);
    }
    return glb_finish(&file);
}
