/* Seeded picks against a ray caster that has its own arithmetic. */
#include "reference.h"

#include "base/maths.h"

enum { NODES = 6, TRIANGLES = 40, PICKS = 120 };

static gp_vec3 random_point(uint64_t *seed, double reach)
{
    double x = test_random(seed, -reach, reach), y = test_random(seed, -reach, reach);
    return (gp_vec3){x, y, test_random(seed, -reach, reach)};
}

/* Sheared and often mirrored, at any size and perhaps far from the origin. */
static gp_mat4 random_matrix(uint64_t *seed, gp_vec3 center, double size)
{
    gp_vec3 at = gpi_add(center, random_point(seed, size));
    gp_mat4 matrix = test_placed(at.x, at.y, at.z, 1);
    for (int i = 0; i < 12; i++)
        if (i % 4 < 3) matrix.m[i] = test_random(seed, -size, size);
    return matrix;
}

static void check_hit(const gp_hit *hit, const test_reference_hit *wanted, double size)
{
    if (!CHECK_EQUAL(hit->node, wanted->node) || wanted->node == GP_NONE) return;
    CHECK(hit->element == wanted->element && hit->back_face == wanted->back_face);
    CHECK_NEAR(hit->distance, wanted->distance, 1e-7 * size);
    CHECK_VEC3(hit->position, wanted->position.x, wanted->position.y, wanted->position.z,
               1e-7 * size);
    CHECK_VEC3(hit->normal, wanted->normal.x, wanted->normal.y, wanted->normal.z, 1e-7);
    for (int i = 0; i < 3; i++) CHECK_NEAR(hit->barycentric[i], wanted->weights[i], 1e-6);
}

TEST(picks_agree_with_an_independent_ray_caster)
{
    static test_solid soup;
    size_t hits = 0, doubts = 0, rounds = 24;
    for (uint64_t round = 0; round < rounds; round++) {
        uint64_t seed = round;
        soup.count = 0;
        for (int i = 0; i < TRIANGLES; i++) {
            gp_vec3 a = random_point(&seed, 1), b = gpi_add(a, random_point(&seed, 1));
            test_add_facet(&soup, a, b, gpi_add(a, random_point(&seed, 1)));
        }
        double size = pow(10, test_random(&seed, -4, 4));
        gp_vec3 center = random_point(&seed, round % 3 ? size : 1e4 * size);
        gp_mat4 matrices[NODES];
        for (int i = 0; i < NODES; i++) matrices[i] = random_matrix(&seed, center, size);
        gp_picker *picker = test_picker_of(&soup, matrices, NODES);
        gp_camera camera;
        gp_camera_options lens = {.orthographic = round & 1};
        CHECK_OK(gp_camera_look_at(gpi_add(center, random_point(&seed, 4 * size)), center, &lens,
                                   &camera, NULL));
        gp_pick_options options = {.back_faces = round & 2};
        for (int i = 0; i < PICKS; i++) {
            test_case("seed %d, pick %d", (int)round, i);
            if (i == PICKS / 2) CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
            double x = test_random(&seed, 0, camera.width);
            gp_vec2 pixel = {x, test_random(&seed, 0, camera.height)};
            test_reference_hit wanted =
                test_reference_pick(&soup, matrices, NODES, &camera, pixel, options.back_faces);
            doubts += wanted.is_doubtful;
            if (wanted.is_doubtful) continue;
            hits += wanted.node != GP_NONE;
            gp_hit hit;
            CHECK_OK(gp_pick(picker, &camera, pixel, &options, &hit, NULL));
            check_hit(&hit, &wanted, size);
            CHECK_OK(gp_pick_ray(picker, gp_camera_ray(&camera, pixel), &options, &hit, NULL));
            check_hit(&hit, &wanted, size);
        }
        test_picker_end(picker);
    }
    CHECK(hits > rounds * PICKS / 3 && doubts < rounds * PICKS / 100);
}
