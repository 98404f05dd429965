#include "engine.h"

#include <stdlib.h>

static void add_triangle(test_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = mesh->triangles[mesh->triangle_count++];
    corners[0] = a;
    corners[1] = mesh->clockwise ? c : b;
    corners[2] = mesh->clockwise ? b : c;
}

static test_vertex random_vertex(double down, double around, double bump, uint64_t *seed)
{
    double radius = 1 + test_random(seed, -bump, bump), share = (1 + cos(down)) / 2;
    test_vertex vertex = {.position = {(float)(radius * sin(down) * cos(around)),
                                       (float)(radius * sin(down) * sin(around)),
                                       (float)(radius * cos(down))},
                          .weights = {(float)(3 * share), (float)(3 - 3 * share), 0, 0.25F},
                          .joints = {0, 1, 200, cos(around) > 0 ? 2 : 3}};
    for (int i = 0; i < 3; i++) {
        vertex.deltas[0][i] = 0.5F * vertex.position[(i + 1) % 3];
        vertex.deltas[1][i] = (float)test_random(seed, -bump, bump);
    }
    return vertex;
}

static gp_stream field(const void *first, gp_format format)
{
    return (gp_stream){.data = first, .stride = sizeof(test_vertex), .format = format};
}

void test_mesh_shape(test_mesh *mesh, uint32_t rings, bool borrow, uint64_t *seed)
{
    test_mesh old = *mesh;
    uint32_t sides = rings + 2, south = rings * sides + 1;
    double pi = acos(-1), bump = 0.3 / rings;
    mesh->vertex_count = south + 1;
    mesh->triangle_count = 0;
    mesh->vertices = malloc(mesh->vertex_count * sizeof *mesh->vertices);
    mesh->triangles = malloc((size_t)2 * rings * sides * sizeof *mesh->triangles);
    REQUIRE(mesh->vertices && mesh->triangles);
    test_vertex *vertices = mesh->vertices;
    vertices[0] = random_vertex(0, 0, bump, seed);
    vertices[south] = random_vertex(pi, 0, bump, seed);
    for (uint32_t ring = 0; ring < rings; ring++) {
        for (uint32_t side = 0; side < sides; side++) {
            uint32_t at = 1 + ring * sides + side, next = at - side + (side + 1) % sides;
            vertices[at] =
                random_vertex(pi * (ring + 1) / (rings + 1), 2 * pi * side / sides, bump, seed);
            if (!ring) add_triangle(mesh, 0, at, next);
            add_triangle(mesh, at, ring + 1 < rings ? at + sides : south, next);
            if (ring + 1 < rings) add_triangle(mesh, next, at + sides, next + sides);
        }
    }
    gp_morph_streams targets[] = {{.positions = field(vertices->deltas[0], GP_FORMAT_FLOAT32)},
                                  {.positions = field(vertices->deltas[1], GP_FORMAT_FLOAT32)}};
    gp_geometry_streams streams = {.vertex_count = mesh->vertex_count,
                                   .index_count = 3 * mesh->triangle_count,
                                   .positions = field(vertices->position, GP_FORMAT_FLOAT32),
                                   .indices.data = mesh->triangles,
                                   .joints = field(vertices->joints, GP_FORMAT_UINT8),
                                   .weights = field(vertices->weights, GP_FORMAT_FLOAT32),
                                   .targets = targets,
                                   .target_count = TEST_TARGETS};
    if (mesh->geometry) {
        REQUIRE(gp_geometry_update(mesh->geometry, &streams, NULL) == GP_OK);
    } else {
        gp_geometry_options options = {.clockwise = mesh->clockwise, .borrow = borrow};
        mesh->geometry = gp_geometry_create(&streams, &options, NULL);
        mesh->count = UINT32_MAX;
        REQUIRE(mesh->geometry);
    }
    free(old.vertices);
    free(old.triangles);
}

void test_mesh_free(test_mesh *mesh)
{
    gp_geometry_release(mesh->geometry);
    free(mesh->vertices);
    free(mesh->triangles);
}

static gp_vec3 random_vector(uint64_t *seed, double low, double high)
{
    double x = test_random(seed, low, high), y = test_random(seed, low, high);
    return (gp_vec3){x, y, test_random(seed, low, high)};
}

gp_mat4 test_random_matrix(uint64_t *seed, gp_vec3 center, double spread)
{
    gp_vec3 axis = random_vector(seed, -1, 1), move = random_vector(seed, -spread, spread);
    gp_trs trs = {.translation = {center.x + move.x, center.y + move.y, center.z + move.z},
                  .rotation = gp_quat_from_axis_angle(axis, test_random(seed, 0, 6))};
    trs.scale = random_vector(seed, 0.4, 1.3);
    if (!test_random_below(seed, 3)) trs.scale.y *= -1;
    return gp_mat4_from_trs(&trs);
}

static uint32_t below(test_engine *engine, uint32_t count)
{
    return test_random_below(&engine->seed, count);
}

static gp_matrices matrices_of(test_engine *engine, const gp_mat4 *matrices, uint32_t count)
{
    return (gp_matrices){.stream = {.data = matrices, .format = GP_FORMAT_FLOAT64},
                         .count = count,
                         .borrow = below(engine, 2)};
}

static void set_instances(test_engine *engine, test_body *body)
{
    body->instanced = below(engine, 4);
    body->instance_count = below(engine, below(engine, 3) ? 3 : TEST_INSTANCES + 1);
    for (uint32_t i = 0; i < body->instance_count; i++)
        body->instances[i] = test_random_matrix(&engine->seed, (gp_vec3){0, 0, 0}, 3);
    gp_matrices list = matrices_of(engine, body->instances, body->instance_count);
    CHECK_OK(gp_scene_set_instances(engine->scene, body->placement, body->instanced ? &list : NULL,
                                    NULL));
}

static void set_joints(test_engine *engine, test_body *body)
{
    body->skinned = below(engine, 4);
    for (int i = 0; i < TEST_JOINTS; i++) {
        gp_trs trs = {.translation = random_vector(&engine->seed, -0.5, 0.5), .scale = {1, 1, 1}};
        trs.rotation =
            gp_quat_from_axis_angle((gp_vec3){1, i, 1}, test_random(&engine->seed, -1, 1));
        body->joints[i] = gp_mat4_from_trs(&trs);
    }
    gp_matrices list = matrices_of(engine, body->joints, TEST_JOINTS);
    CHECK_OK(
        gp_scene_set_joints(engine->scene, body->placement, body->skinned ? &list : NULL, NULL));
}

static void set_weights(test_engine *engine, test_body *body)
{
    for (int i = 0; i < TEST_TARGETS; i++)
        body->weights[i] = below(engine, 3) ? test_random(&engine->seed, -0.5, 1) : 0;
    CHECK_OK(
        gp_scene_set_weights(engine->scene, body->placement, 0, body->weights, TEST_TARGETS, NULL));
}

static void set_style(test_engine *engine, test_body *body)
{
    gp_scene *scene = engine->scene;
    switch (below(engine, 4)) {
    case 0:
        body->hidden = !body->hidden && below(engine, 2);
        gp_override hidden = {.presence = GP_PRESENCE_HIDDEN};
        CHECK_OK(gp_scene_set_override(scene, &(gp_target){.placement = body->placement},
                                       body->hidden ? &hidden : NULL, NULL));
        break;
    case 1:
        body->layers = 1 + below(engine, 3);
        CHECK_OK(gp_scene_set_layers(scene, body->placement, body->layers, NULL));
        break;
    case 2:
        body->sides = (gp_sides)below(engine, 4);
        CHECK_OK(gp_scene_set_sides(scene, body->placement, body->sides, NULL));
        break;
    default: CHECK_OK(gp_scene_set_user_id(scene, body->placement, ++body->user_id, NULL));
    }
}

static void move(test_engine *engine, test_body *body)
{
    if (below(engine, 2)) body->transform = test_random_matrix(&engine->seed, engine->center, 4);
    else body->transform.m[12] += test_random(&engine->seed, -0.2, 0.2);
    gp_matrices list = matrices_of(engine, &body->transform, 1);
    CHECK_OK(below(engine, 2)
                 ? gp_scene_move_placements(engine->scene, &body->placement, &list, NULL)
                 : gp_scene_set_transform(engine->scene, body->placement, GP_NONE, GP_SPACE_WORLD,
                                          &body->transform, NULL));
}

static void add(test_engine *engine, test_body *body)
{
    *body = (test_body){.mesh = &engine->meshes[below(engine, TEST_MESHES)], .layers = 1};
    body->transform = test_random_matrix(&engine->seed, engine->center, 4);
    body->user_id = engine->seed;
    gp_part_options options = {.transform = &body->transform, .user_id = body->user_id};
    CHECK_OK(gp_scene_add_geometry(engine->scene, body->mesh->geometry, &options, &body->placement,
                                   NULL));
    if (!below(engine, 3)) set_instances(engine, body);
    if (!below(engine, 3)) set_joints(engine, body);
    if (!below(engine, 3)) set_weights(engine, body);
    if (below(engine, 2)) set_style(engine, body);
}

static void edit_mesh(test_engine *engine, test_mesh *mesh)
{
    gp_geometry_streams streams = {.vertex_count = mesh->vertex_count,
                                   .index_count = 3 * mesh->triangle_count};
    switch (below(engine, 5)) {
    case 0: test_mesh_shape(mesh, 1 + below(engine, 14), false, &engine->seed); return;
    case 1:
        mesh->first = below(engine, 2) ? 0 : below(engine, mesh->triangle_count + 2);
        mesh->count = below(engine, 2) ? UINT32_MAX : below(engine, mesh->triangle_count);
        CHECK_OK(gp_geometry_set_range(mesh->geometry, mesh->first, mesh->count, NULL));
        return;
    case 2:
        for (uint32_t i = 0; i < mesh->triangle_count; i++) {
            uint32_t other = below(engine, i + 1), corners[3];
            memcpy(corners, mesh->triangles[other], sizeof corners);
            memmove(mesh->triangles[other], mesh->triangles[i], sizeof corners);
            memcpy(mesh->triangles[i], corners, sizeof corners);
        }
        streams.indices.data = mesh->triangles;
        break;
    default:
        for (uint32_t i = 0, axis = below(engine, 3); i < mesh->vertex_count; i++) {
            float *position = mesh->vertices[i].position;
            position[axis] += 0.2F * sinf(3 * position[(axis + 1) % 3]);
        }
        streams.positions = field(mesh->vertices->position, GP_FORMAT_FLOAT32);
    }
    CHECK_OK(gp_geometry_update(mesh->geometry, &streams, NULL));
}

void test_engine_edit(test_engine *engine)
{
    static void (*const edits[])(test_engine *, test_body *) = {
        move, move, set_instances, set_joints, set_weights, set_style, set_style};
    free(engine->posed);
    engine->posed = NULL;
    test_body *body = &engine->bodies[below(engine, TEST_BODIES)];
    uint32_t choice = below(engine, COUNT_OF(edits) + 4);
    if (!body->mesh) {
        add(engine, body);
    } else if (choice < COUNT_OF(edits)) {
        edits[choice](engine, body);
    } else if (choice < COUNT_OF(edits) + 2) {
        edit_mesh(engine, body->mesh);
    } else {
        CHECK_OK(gp_scene_remove(engine->scene, body->placement, NULL));
        body->mesh = NULL;
    }
}

test_engine *test_engine_create(uint64_t seed, uint32_t bodies)
{
    static const uint32_t rings[TEST_MESHES] = {1, 2, 4, 7, 10, 16};
    test_engine *engine = calloc(1, sizeof *engine);
    REQUIRE(engine);
    engine->seed = seed;
    engine->scene = gp_scene_create(NULL, NULL);
    if (seed % 2) engine->center = (gp_vec3){4.2e6, -171234.5, 4.7e6};
    for (int i = 0; i < TEST_MESHES; i++) {
        engine->meshes[i].clockwise = i % 3 == 1;
        test_mesh_shape(&engine->meshes[i], rings[i], below(engine, 2), &engine->seed);
    }
    for (uint32_t i = 0; i < bodies; i++) add(engine, &engine->bodies[i]);
    return engine;
}

void test_engine_destroy(test_engine *engine)
{
    gp_scene_destroy(engine->scene);
    for (int i = 0; i < TEST_MESHES; i++) test_mesh_free(&engine->meshes[i]);
    free(engine->posed);
    free(engine);
}
