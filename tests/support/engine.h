/* A small engine, which keeps its own meshes and poses and hands them to a scene. */
#ifndef TEST_ENGINE_H
#define TEST_ENGINE_H

#include "test.h"

enum { TEST_JOINTS = 4, TEST_TARGETS = 2, TEST_INSTANCES = 12, TEST_MESHES = 6, TEST_BODIES = 40 };

typedef struct test_vertex {
    float position[3], deltas[TEST_TARGETS][3], weights[4];
    uint8_t joints[4];
} test_vertex;

/* A closed, bumpy ball of radius about 1. */
typedef struct test_mesh {
    gp_geometry *geometry;
    test_vertex *vertices;
    uint32_t (*triangles)[3];
    uint32_t vertex_count, triangle_count, first, count; /* the last two are its range */
    bool clockwise;
} test_mesh;

typedef struct test_body {
    test_mesh *mesh; /* NULL while it is out of the scene */
    gp_placement placement;
    gp_mat4 transform, instances[TEST_INSTANCES], joints[TEST_JOINTS];
    double weights[TEST_TARGETS];
    uint32_t instance_count, layers;
    uint64_t user_id;
    gp_sides sides;
    bool instanced, skinned, hidden;
} test_body;

typedef struct test_engine {
    uint64_t seed;
    gp_scene *scene;
    gp_vec3 center; /* bodies lie within about 6 of it */
    test_mesh meshes[TEST_MESHES];
    test_body bodies[TEST_BODIES];
    struct test_triangle *posed; /* for brute_force.h; an edit drops them */
    size_t posed_count;
} test_engine;

/* Makes the mesh, or updates it with another number of rings. */
void test_mesh_shape(test_mesh *mesh, uint32_t rings, bool borrow, uint64_t *seed);
void test_mesh_free(test_mesh *mesh);

/* Turned, scaled unevenly, sometimes mirrored, and moved by up to `spread`. */
gp_mat4 test_random_matrix(uint64_t *seed, gp_vec3 center, double spread);

/* Its bodies are in layers 1 and 2. Odd seeds lie at map coordinates. */
test_engine *test_engine_create(uint64_t seed, uint32_t bodies);
void test_engine_destroy(test_engine *engine);

/* Makes one change, of any kind that geometry.h allows. */
void test_engine_edit(test_engine *engine);

#endif
