#include "reference.h"

#define EDGE_MARGIN 1e-7
#define DEPTH_MARGIN 1e-4

typedef struct vector {
    long double x, y, z;
} vector;

static vector widen(gp_vec3 a)
{
    return (vector){a.x, a.y, a.z};
}

static gp_vec3 narrow(vector a)
{
    return (gp_vec3){(double)a.x, (double)a.y, (double)a.z};
}

static vector step(vector from, vector along, long double length)
{
    return (vector){from.x + along.x * length, from.y + along.y * length,
                    from.z + along.z * length};
}

static long double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static vector unit(vector a)
{
    return step((vector){0, 0, 0}, a, 1 / sqrtl(dot(a, a)));
}

static vector column(const gp_mat4 *matrix, size_t number)
{
    const double *m = matrix->m + 4 * number;
    return (vector){m[0], m[1], m[2]};
}

static vector place(const gp_mat4 *matrix, const float vertex[3])
{
    vector sum = column(matrix, 3);
    for (size_t i = 0; i < 3; i++) sum = step(sum, column(matrix, i), vertex[i]);
    return sum;
}

/* False when the ray passes well outside the triangle, or starts beyond it. */
static bool meet(vector origin, vector direction, const vector corners[3], bool mirrored,
                 test_reference_hit *hit)
{
    vector first = step(corners[1], corners[0], -1), second = step(corners[2], corners[0], -1);
    vector offset = step(origin, corners[0], -1);
    vector p = cross(direction, second), q = cross(offset, first);
    long double facing = dot(first, p), u = dot(offset, p) / facing, v = dot(direction, q) / facing;
    long double distance = dot(second, q) / facing;
    if (!(u > -EDGE_MARGIN && v > -EDGE_MARGIN && u + v < 1 + EDGE_MARGIN && distance > 0))
        return false;
    *hit = (test_reference_hit){
        .back_face = (facing < 0) != mirrored,
        .distance = (double)distance,
        .weights = {(double)(1 - u - v), (double)u, (double)v},
        .position = narrow(step(origin, direction, distance)),
        .normal = narrow(unit(facing > 0 ? cross(first, second) : cross(second, first))),
        .is_doubtful = u < EDGE_MARGIN || v < EDGE_MARGIN || u + v > 1 - EDGE_MARGIN};
    return true;
}

test_reference_hit test_reference_pick(const test_solid *solid, const gp_mat4 *matrices,
                                       uint32_t count, const gp_camera *camera, gp_vec2 pixel,
                                       bool back_faces)
{
    vector origin = widen(camera->eye), direction = widen(camera->forward);
    vector *moved = camera->orthographic ? &origin : &direction;
    *moved = step(*moved, widen(camera->right), ((long double)pixel.x - camera->cx) / camera->fx);
    *moved = step(*moved, widen(camera->up), ((long double)camera->cy - pixel.y) / camera->fy);
    direction = unit(direction);

    test_reference_hit best = {.node = GP_NONE, .distance = INFINITY}, hit;
    double runner_up = INFINITY;
    for (uint32_t node = 0; node < count; node++) {
        const gp_mat4 *matrix = &matrices[node];
        bool mirrored = dot(column(matrix, 0), cross(column(matrix, 1), column(matrix, 2))) < 0;
        for (uint32_t element = 0; element < solid->count / 3; element++) {
            vector corners[3];
            for (uint32_t i = 0; i < 3; i++)
                corners[i] = place(matrix, solid->positions[3 * element + i]);
            if (!meet(origin, direction, corners, mirrored, &hit) || (hit.back_face && !back_faces))
                continue;
            runner_up = fmin(runner_up, fmax(hit.distance, best.distance));
            if (hit.distance >= best.distance) continue;
            best = hit;
            best.node = (int32_t)node;
            best.element = element;
        }
    }
    best.is_doubtful |= runner_up < best.distance * (1 + DEPTH_MARGIN);
    return best;
}
