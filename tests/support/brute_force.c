#include "brute_force.h"

#include <stdlib.h>

/* The library deforms vertices in floats, which may move them by this much. */
#define ROUNDING 1e-5

typedef struct vector {
    long double x, y, z;
} vector;

typedef struct test_triangle {
    gp_vec3 center; /* of a sphere around it, from the engine's centre */
    double radius;
    const test_body *body;
    int32_t instance, element;
    bool reversed;
    vector corners[3];
} test_triangle;

static vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static vector plus_times(vector a, vector b, long double factor)
{
    return (vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static long double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static long double length(vector a)
{
    return sqrtl(dot(a, a));
}

static vector widened(gp_vec3 a)
{
    return (vector){a.x, a.y, a.z};
}

static gp_vec3 narrowed(vector a)
{
    return (gp_vec3){(double)a.x, (double)a.y, (double)a.z};
}

static vector column(const gp_mat4 *matrix, size_t i)
{
    return (vector){matrix->m[4 * i], matrix->m[4 * i + 1], matrix->m[4 * i + 2]};
}

static vector apply(const gp_mat4 *matrix, vector point)
{
    vector sum = plus_times(column(matrix, 3), column(matrix, 0), point.x);
    return plus_times(plus_times(sum, column(matrix, 1), point.y), column(matrix, 2), point.z);
}

static bool mirrors(const gp_mat4 *matrix)
{
    return dot(cross(column(matrix, 0), column(matrix, 1)), column(matrix, 2)) < 0;
}

static vector pose_vertex(const test_body *body, uint32_t instance, const test_vertex *vertex)
{
    vector point = {vertex->position[0], vertex->position[1], vertex->position[2]};
    for (int i = 0; i < TEST_TARGETS; i++) {
        const float *delta = vertex->deltas[i];
        point = plus_times(point, (vector){delta[0], delta[1], delta[2]}, body->weights[i]);
    }
    if (body->skinned) {
        const float *weights = vertex->weights;
        long double sum = (long double)weights[0] + weights[1] + weights[2] + weights[3];
        vector rest = point;
        point = (vector){0, 0, 0};
        for (int i = 0; i < 4; i++)
            if (weights[i] > 0)
                point = plus_times(point, apply(&body->joints[vertex->joints[i]], rest),
                                   weights[i] / sum);
    }
    if (body->instanced) point = apply(&body->instances[instance], point);
    return apply(&body->transform, point);
}

static uint32_t count_copies(const test_body *body)
{
    return !body->mesh || body->hidden ? 0 : body->instanced ? body->instance_count : 1;
}

static void pose_copy(test_engine *engine, const test_body *body, uint32_t instance)
{
    const test_mesh *mesh = body->mesh;
    vector *posed = malloc(mesh->vertex_count * sizeof *posed);
    REQUIRE(posed);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        posed[i] = minus(pose_vertex(body, instance, &mesh->vertices[i]), widened(engine->center));
    bool mirrored =
        mirrors(&body->transform) != (body->instanced && mirrors(&body->instances[instance]));
    for (uint32_t i = mesh->first; i < mesh->triangle_count && i - mesh->first < mesh->count; i++) {
        test_triangle *triangle = &engine->posed[engine->posed_count++];
        *triangle = (test_triangle){.body = body,
                                    .instance = body->instanced ? (int32_t)instance : GP_NONE,
                                    .element = (int32_t)i,
                                    .reversed = mirrored != mesh->clockwise};
        vector *corners = triangle->corners;
        for (int k = 0; k < 3; k++) corners[k] = posed[mesh->triangles[i][k]];
        triangle->center = narrowed(corners[0]);
        triangle->radius = 0.01 + (double)fmaxl(length(minus(corners[1], corners[0])),
                                                length(minus(corners[2], corners[0])));
    }
    free(posed);
}

static void pose_all(test_engine *engine)
{
    size_t most = 1;
    for (const test_body *body = engine->bodies; body < engine->bodies + TEST_BODIES; body++)
        if (body->mesh) most += (size_t)count_copies(body) * body->mesh->triangle_count;
    engine->posed = malloc(most * sizeof *engine->posed);
    engine->posed_count = 0;
    REQUIRE(engine->posed);
    for (const test_body *body = engine->bodies; body < engine->bodies + TEST_BODIES; body++)
        for (uint32_t i = 0; i < count_copies(body); i++) pose_copy(engine, body, i);
}

/* By the volumes between the ray and each edge. `margin` is how far inside the edges it passes. */
static test_crossing cross_triangle(const test_triangle *triangle, vector origin, vector unit,
                                    double *margin)
{
    const vector *corners = triangle->corners;
    vector normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
    long double facing = dot(normal, unit), volumes[3];
    *margin = INFINITY;
    for (int i = 0; i < 3; i++) {
        vector from = corners[(i + 1) % 3], edge = minus(corners[(i + 2) % 3], from);
        volumes[i] = dot(cross(minus(from, origin), edge), unit);
        *margin = fmin(
            *margin, (double)((facing < 0 ? -volumes[i] : volumes[i]) / length(cross(edge, unit))));
    }
    return (test_crossing){
        .point = {.distance = (double)(dot(minus(corners[0], origin), normal) / facing),
                  .user_id = triangle->body->user_id,
                  .placement = triangle->body->placement,
                  .instance = triangle->instance,
                  .element = triangle->element,
                  .u = (float)(volumes[1] / facing),
                  .v = (float)(volumes[2] / facing),
                  .kind = GP_HIT_TRIANGLE,
                  .back_face = (facing > 0) != triangle->reversed},
        .normal =
            narrowed(plus_times((vector){0, 0, 0}, normal, (facing > 0 ? -1 : 1) / length(normal))),
        .tolerance = (double)(ROUNDING * length(normal) / fabsl(facing))};
}

static bool is_wanted(const test_body *body, bool back_face, const gp_query_options *options)
{
    if (options->pick.layers && !(options->pick.layers & body->layers)) return false;
    if (options->pick.has_placement && options->pick.placement != body->placement) return false;
    return !(options->as_picked || options->heed_sides) || body->sides == GP_SIDES_BOTH ||
           back_face == (body->sides == GP_SIDES_BACK);
}

static void insert(test_crossings *crossings, test_crossing found)
{
    crossings->is_doubtful |= crossings->count == TEST_MOST_CROSSINGS;
    if (crossings->is_doubtful) return;
    test_crossing *items = crossings->items;
    for (uint32_t i = 0; i < crossings->count; i++)
        crossings->is_doubtful |= fabs(items[i].point.distance - found.point.distance) <
                                  items[i].tolerance + found.tolerance;
    uint32_t at = crossings->count++;
    for (; at && items[at - 1].point.distance > found.point.distance; at--)
        items[at] = items[at - 1];
    items[at] = found;
}

void test_engine_cast(test_engine *engine, gp_ray ray, double near_limit, double far_limit,
                      const gp_query_options *options, test_crossings *crossings)
{
    if (!engine->posed) pose_all(engine);
    vector origin = minus(widened(ray.origin), widened(engine->center));
    vector direction = widened(ray.direction);
    vector unit = plus_times((vector){0, 0, 0}, direction, 1 / length(direction));
    gp_vec3 o = narrowed(origin), d = narrowed(unit);
    crossings->count = 0;
    crossings->is_doubtful = false;
    for (size_t i = 0; i < engine->posed_count; i++) {
        /* Long doubles are slow where they are emulated, so most triangles are spared them. */
        const test_triangle *triangle = &engine->posed[i];
        double x = triangle->center.x - o.x, y = triangle->center.y - o.y,
               z = triangle->center.z - o.z, along = x * d.x + y * d.y + z * d.z;
        if (x * x + y * y + z * z - along * along > triangle->radius * triangle->radius) continue;
        double margin = 0;
        test_crossing found = cross_triangle(triangle, origin, unit, &margin);
        double room = fmin(found.point.distance - near_limit, far_limit - found.point.distance);
        if (margin < -ROUNDING || room < -found.tolerance) continue;
        crossings->is_doubtful |= !(margin > ROUNDING && room > found.tolerance);
        if (is_wanted(triangle->body, found.point.back_face, options)) insert(crossings, found);
    }
}
