/* Closest points, beside Embree's point query with a callback for each triangle. */
#include "figures.h"

#include <stdlib.h>

enum { POINT_COUNT = 50000 };

typedef struct mesh {
    RTCScene scene;
    const float *positions;
    const uint32_t *indices;
    uint32_t nearest;
} mesh;

static float4 points[POINT_COUNT];
static gp_surface_point ours[POINT_COUNT];
static float theirs[POINT_COUNT];

static inline float dot(float4 a, float4 b)
{
    float4 terms = a * b;
    return terms[0] + terms[1] + terms[2];
}

static inline float4 corner_of(const mesh *flat, size_t triangle, size_t corner)
{
    float4 position;
    __builtin_memcpy(&position, flat->positions + (size_t)3 * flat->indices[3 * triangle + corner],
                     sizeof position);
    return position;
}

/* The point of a triangle that is closest to zero, by the Voronoi region that holds zero. */
static inline float4 closest_on(float4 a, float4 b, float4 c)
{
    float4 ab = b - a, ac = c - a;
    float a_ab = -dot(a, ab), a_ac = -dot(a, ac);
    if (a_ab <= 0 && a_ac <= 0) return a;
    float b_ab = -dot(b, ab), b_ac = -dot(b, ac);
    if (b_ab >= 0 && b_ac <= b_ab) return b;
    float c_ab = -dot(c, ab), c_ac = -dot(c, ac);
    if (c_ac >= 0 && c_ab <= c_ac) return c;
    float of_a = b_ab * c_ac - c_ab * b_ac, of_b = c_ab * a_ac - a_ab * c_ac,
          of_c = a_ab * b_ac - b_ab * a_ac;
    if (of_c <= 0 && a_ab >= 0 && b_ab <= 0) return a + ab * (a_ab / (a_ab - b_ab));
    if (of_b <= 0 && a_ac >= 0 && c_ac <= 0) return a + ac * (a_ac / (a_ac - c_ac));
    float past_b = b_ac - b_ab, before_c = c_ab - c_ac;
    if (of_a <= 0 && past_b >= 0 && before_c >= 0)
        return b + (c - b) * (past_b / (past_b + before_c));
    return a + (ab * of_b + ac * of_c) / (of_a + of_b + of_c);
}

static bool try_triangle(struct RTCPointQueryFunctionArguments *arguments)
{
    mesh *flat = arguments->userPtr;
    struct RTCPointQuery *query = arguments->query;
    float4 point = {query->x, query->y, query->z, 0};
    uint32_t triangle = arguments->primID;
    float4 to =
        closest_on(corner_of(flat, triangle, 0) - point, corner_of(flat, triangle, 1) - point,
                   corner_of(flat, triangle, 2) - point);
    float squared = dot(to, to);
    if (!(squared < query->radius * query->radius)) return false;
    query->radius = sqrtf(squared);
    flat->nearest = triangle;
    return true;
}

static double peer_lap(mesh *flat)
{
    double start = bench_cpu_time();
    for (uint32_t i = 0; i < POINT_COUNT; i++) {
        struct RTCPointQuery query = {points[i][0], points[i][1], points[i][2], 0, INFINITY};
        struct RTCPointQueryContext context;
        rtcInitPointQueryContext(&context);
        rtcPointQuery(flat->scene, &query, &context, try_triangle, flat);
        theirs[i] = query.radius;
    }
    return (bench_cpu_time() - start) / POINT_COUNT;
}

static double our_lap(gp_picker *picker, uint32_t batch_size)
{
    double start = bench_cpu_time();
    for (uint32_t i = 0; i < POINT_COUNT; i += batch_size) {
        gp_error error;
        gp_points batch = {.count = batch_size,
                           .positions = {.data = &points[i], .stride = sizeof *points}};
        bench_require(gp_closest_point(picker, &batch, NULL, &ours[i], NULL, &error) == GP_OK,
                      &error);
    }
    return (bench_cpu_time() - start) / POINT_COUNT;
}

static float4 random_shares(uint64_t *seed)
{
    float4 shares = {0};
    for (int i = 0; i < 3; i++) shares[i] = (float)bench_random(seed, 0, 1);
    return shares;
}

/* In random order: anywhere in the bounds, or within a hundredth of their size of some triangle.
 * Returns that size. */
static float make_points(const subject *s, const mesh *flat, bool is_near)
{
    struct RTCBounds box;
    rtcGetSceneBounds(flat->scene, &box);
    float4 low = {box.lower_x, box.lower_y, box.lower_z};
    float4 sides = (float4){box.upper_x, box.upper_y, box.upper_z} - low;
    float size = fmaxf(fmaxf(sides[0], sides[1]), sides[2]);
    uint64_t seed = 17;
    for (uint32_t i = 0; i < POINT_COUNT; i++) {
        float4 shares = random_shares(&seed), weights = random_shares(&seed);
        size_t triangle = (size_t)bench_random(&seed, 0, s->arrays.triangle_count);
        weights /= weights[0] + weights[1] + weights[2];
        points[i] = is_near ? (shares - 0.5F) * size / 50 : low + shares * sides;
        for (size_t k = 0; is_near && k < 3; k++)
            points[i] += corner_of(flat, triangle, k) * weights[k];
    }
    return size;
}

static void measure_spread(subject *s, bool is_near)
{
    row batch =
        new_row(is_near ? "Closest points, near the surface" : "Closest points, in the bounds");
    row single = new_row(is_near ? "One closest point, near the surface"
                                 : "One closest point, in the bounds");
    mesh best = {0};
    float size = 0;
    for (uint32_t i = 0; i < WARM_SETTING_COUNT; i++) {
        peer *tracer = warm_settings[i].layout == LAYOUT_FLAT ? subject_warm_peer(s, i) : NULL;
        if (!tracer) continue;
        mesh flat = {0};
        flat.scene = peer_flat_scene(tracer, &flat.positions, &flat.indices);
        if (!best.scene) size = make_points(s, &flat, is_near);
        if (!keep_least(&batch.theirs, peer_lap(&flat))) continue;
        best = flat;
        single.setting = batch.setting = warm_settings[i].name;
    }
    gp_picker *picker = subject_prepared(s);
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        keep_least(&batch.theirs, peer_lap(&best));
        keep_least(&single.ours, our_lap(picker, 1));
        keep_least(&batch.ours, our_lap(picker, POINT_COUNT));
    }
    /* Embree's scene has no lines or points. */
    for (uint32_t i = 0; i < POINT_COUNT; i++) {
        batch.answers.compared += ours[i].kind >= GP_HIT_TRIANGLE || ours[i].kind == GP_HIT_NONE;
        batch.answers.agreed +=
            ours[i].kind == GP_HIT_TRIANGLE && fabs(ours[i].distance - theirs[i]) < 1e-5 * size;
    }
    single.theirs = batch.theirs;
    print_row(s, &batch);
    print_row(s, &single);
}

void measure_closest(subject *s)
{
    measure_spread(s, true);
    measure_spread(s, false);
}
