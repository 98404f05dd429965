/* How the time and memory of loading grow when a file grows tenfold. */
#include "glb.h"
#include "support.h"
#include "workloads.h"

#include <glpick/glpick.h>

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 3, GROWTH = 10 };

/* Triangles in a row along X, a unit long, as accessor 0 and view 0. */
static void add_row(glb *file, int count)
{
    float(*triangles)[9] = bench_allocate((size_t)count, sizeof *triangles);
    for (int i = 0; i < count; i++) {
        float left = (float)i / (float)count - 0.5F, right = left + 1 / (float)count;
        memcpy(triangles[i], (float[]){left, 0, 0, right, 0, 0, left, 1e-3F, 0}, sizeof *triangles);
    }
    glb_positions(file, (const float *)triangles, (size_t)3 * count);
    free(triangles);
}

/* The rows lie side by side, so a ray meets one. */
static void add_root(glb *file, int row, int mesh)
{
    int node = glb_add(file, GLB_NODES, "{'translation':[0,%g,0],'mesh':%d}", 0.002 * row, mesh);
    glb_add(file, GLB_ROOTS, "%d", node);
}

static int add_mesh(glb *file, int positions)
{
    return glb_add(file, GLB_MESHES, "{'primitives':[{'attributes':{'POSITION':%d}}]}", positions);
}

static void chain(glb *file, int scale)
{
    add_row(file, 1);
    int node = glb_add(file, GLB_NODES, "{'mesh':%d}", add_mesh(file, 0));
    while (node + 1 < 50000 * scale)
        node =
            glb_add(file, GLB_NODES, "{'translation':[0,0.002,0],'mesh':0,'children':[%d]}", node);
    glb_add(file, GLB_ROOTS, "%d", node);
}

static void one_view(glb *file, int scale)
{
    int triangles = 50000 * scale;
    add_row(file, triangles);
    for (int i = 0; i < 10000 * scale; i++) {
        int positions = glb_accessor(file, 0, 0, GP_COMPONENT_FLOAT, "VEC3", (size_t)3 * triangles);
        add_root(file, i, add_mesh(file, positions));
    }
}

/* Each mesh has a triangle from either end of the one array of vertices. */
static void one_array(glb *file, int scale)
{
    uint32_t count = 10000 * (uint32_t)scale, last = 30 * count - 1;
    add_row(file, 10 * (int)count);
    for (uint32_t i = 0, at = 0; i < count; i++, at += 3) {
        uint32_t indices[] = {at, at + 1, at + 2, last - at - 2, last - at - 1, last - at};
        int view = glb_view(file, indices, sizeof indices);
        add_root(file, (int)i,
                 glb_add(file, GLB_MESHES,
                         "{'primitives':[{'attributes':{'POSITION':0},'indices':%d}]}",
                         glb_accessor(file, view, 0, GP_COMPONENT_UINT32, "SCALAR", 6)));
    }
}

static int add_bytes(glb *file, size_t count, uint32_t each, bool normalized)
{
    uint32_t *values = bench_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = each;
    int view = glb_view(file, values, count * sizeof *values);
    free(values);
    return glb_add(file, GLB_ACCESSORS,
                   "{'bufferView':%d,'componentType':%d,'normalized':%s,'type':'VEC4','count':%zu}",
                   view, GP_COMPONENT_UINT8, normalized ? "true" : "false", count);
}

static void one_skinned_mesh(glb *file, int scale)
{
    int triangles = 50000 * scale;
    add_row(file, triangles);
    int joints = add_bytes(file, (size_t)3 * triangles, 0, false);
    int weights = add_bytes(file, (size_t)3 * triangles, UINT8_MAX, true);
    glb_add(file, GLB_MESHES,
            "{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':%d,'WEIGHTS_0':%d}}]}", joints,
            weights);
    for (int i = 0; i < 1000 * scale; i++) {
        int skin = glb_add(file, GLB_SKINS, "{'joints':[%d]}", i);
        glb_add(file, GLB_ROOTS, "%d",
                glb_add(file, GLB_NODES, "{'translation':[0,%g,0],'mesh':0,'skin':%d}", 0.002 * i,
                        skin));
    }
}

static const struct {
    const char *name;
    void (*write)(glb *file, int scale);
} shapes[] = {{"chain", chain},
              {"one-view", one_view},
              {"one-array", one_array},
              {"one-skinned-mesh", one_skinned_mesh}};

static gp_bytes generate(int row, int scale)
{
    if (row < WORKLOAD_COUNT) return workload_generate((workload)row, scale);
    glb file;
    glb_begin(&file);
    shapes[row - WORKLOAD_COUNT].write(&file, scale);
    return glb_finish(&file);
}

typedef struct cost {
    double file, load, answer; /* bytes, and seconds from the start */
    size_t held, peak;
} cost;

static void *allocate(void *user, size_t size)
{
    cost *spent = user;
    void *memory = malloc(size);
    spent->held += malloc_usable_size(memory);
    if (spent->held > spent->peak) spent->peak = spent->held;
    return memory;
}

static void release(void *user, void *memory)
{
    ((cost *)user)->held -= malloc_usable_size(memory);
    free(memory);
}

static void keep(void *user, const void *data)
{
    (void)user, (void)data;
}

/* Lowers the times in `best`. */
static void load_and_pick(gp_bytes file, gp_allocator allocator, cost *best)
{
    gp_error error;
    gp_camera camera;
    gp_hit hit;
    gp_camera_look_at(WORKLOAD_EYE, (gp_vec3){0}, NULL, &camera, NULL);
    file.release = keep;
    double start = bench_cpu_time();
    gp_model *model = gp_model_load(file, &(gp_load_options){.allocator = allocator}, &error);
    bench_require(model, &error);
    best->load = fmin(best->load, bench_cpu_time() - start);
    gp_scene *scene = gp_scene_create(&(gp_scene_options){.allocator = allocator}, &error);
    bench_require(scene && gp_scene_add(scene, model, NULL, NULL, &error) == GP_OK, &error);
    gp_picker *picker = gp_picker_create(scene, NULL, &error);
    gp_vec2 pixel = {400.5, 299.8};
    bench_require(picker && gp_pick(picker, &camera, pixel, NULL, &hit, &error) == GP_OK, &error);
    best->answer = fmin(best->answer, bench_cpu_time() - start);
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    gp_model_release(model);
}

static cost measure(gp_bytes file)
{
    cost best = {.file = (double)file.size, .load = INFINITY, .answer = INFINITY}, counted = best;
    for (int round = 0; round < ROUNDS; round++) load_and_pick(file, (gp_allocator){0}, &best);
    load_and_pick(file, (gp_allocator){allocate, release, &counted}, &counted);
    best.peak = counted.peak;
    file.release(file.user, file.data);
    return best;
}

static void print_growth(double small, double large)
{
    printf(" %.2f → %.1f (%.1fx) |", small, large, large / small);
}

int main(int count, char **arguments)
{
    if (count > 2 || (count == 2 && *arguments[1] == '-')) bench_fail("usage: scaling [NAME]");
    /* Otherwise only the small files would get back pages that were already touched. */
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    puts("| File | Size, MB | Load, ms | To the first answer, ms | Memory, MB |");
    puts("|---|---|---|---|---|");
    for (int row = 0; row < WORKLOAD_COUNT + (int)(sizeof shapes / sizeof *shapes); row++) {
        const char *name =
            row < WORKLOAD_COUNT ? workload_name((workload)row) : shapes[row - WORKLOAD_COUNT].name;
        if (count == 2 && !strstr(name, arguments[1])) continue;
        cost small = measure(generate(row, 1)), large = measure(generate(row, GROWTH));
        printf("| %s |", name);
        print_growth(small.file / 1e6, large.file / 1e6);
        print_growth(small.load * 1e3, large.load * 1e3);
        print_growth(small.answer * 1e3, large.answer * 1e3);
        print_growth((double)small.peak / 1e6, (double)large.peak / 1e6);
        puts("");
        fflush(stdout);
    }
    return 0;
}
