/* Faces of turned parts, as CAD programs write them and as other tools then change them. */
#include "solids.h"

#include "base/maths.h"

enum { AROUND = 40, MOST_RINGS = 80, MOST_VERTICES = MOST_RINGS * (AROUND + 1) };

/* A stretch of the profile: so many steps of a length, each with a turn. */
typedef struct run {
    int steps;
    double length, turn;
    bool staggers; /* each ring lies half a step round from the last */
} run;

typedef enum style { PATCHES, BARE_PATCHES, WELDED, QUANTIZED, AVERAGED, BARE, STYLES } style;

typedef struct part {
    float positions[MOST_VERTICES][3], normals[MOST_VERTICES][3];
    uint32_t indices[6 * MOST_VERTICES], runs[2 * MOST_VERTICES];
    uint32_t rings, triangles;
    double offset;
} part;

static void add_ring(part *to, double radius, double height, double heading, style how)
{
    for (uint32_t i = 0; i <= AROUND; i++) {
        double angle = 2 * GPI_PI * (i % AROUND + to->offset) / AROUND, c = cos(angle),
               s = sin(angle);
        double point[3] = {radius * c, height, radius * s};
        double normal[3] = {sin(heading) * c, -cos(heading), sin(heading) * s};
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = to->rings * (AROUND + 1) + i;
            bool rounds = how == QUANTIZED;
            to->positions[vertex][k] = (float)(rounds ? round(point[k] * 512) / 512 : point[k]);
            to->normals[vertex][k] = (float)(rounds ? round(normal[k] * 511) / 511 : normal[k]);
        }
    }
    to->rings++;
}

static void join_last_rings(part *to, uint32_t run_number)
{
    for (uint32_t i = 0; i < AROUND; i++) {
        uint32_t low = (to->rings - 2) * (AROUND + 1) + i, high = low + AROUND + 1;
        const uint32_t quad[6] = {low, high, high + 1, low, high + 1, low + 1};
        memcpy(&to->indices[3 * (size_t)to->triangles], quad, sizeof quad);
        to->runs[to->triangles++] = run_number;
        to->runs[to->triangles++] = run_number;
    }
}

/* The profile starts at a bore and heads outward. */
static void turn(part *to, const run *runs, uint32_t count, style how)
{
    double radius = 2, height = 0, heading = 0;
    to->rings = to->triangles = 0;
    to->offset = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!i || how <= BARE_PATCHES) add_ring(to, radius, height, heading, how);
        for (int step = 1; step <= runs[i].steps; step++) {
            radius += runs[i].length * cos(heading + runs[i].turn / 2);
            height += runs[i].length * sin(heading + runs[i].turn / 2);
            heading += runs[i].turn;
            if (runs[i].staggers) to->offset -= 0.5;
            bool averages = how == AVERAGED && step == runs[i].steps && i + 1 < count;
            add_ring(to, radius, height,
                     heading + (averages ? (runs[i + 1].turn - runs[i].turn) / 4 : 0), how);
            join_last_rings(to, i);
        }
    }
}

static gp_picker *picker_of(const part *of, style how, gp_allocator allocator)
{
    gp_primitive_arrays arrays = {.positions = of->positions[0],
                                  .normals =
                                      how == BARE || how == BARE_PATCHES ? NULL : of->normals[0],
                                  .vertex_count = of->rings * (AROUND + 1),
                                  .indices = of->indices,
                                  .index_count = 3 * of->triangles};
    gp_mesh_arrays mesh = {.primitives = &arrays, .primitive_count = 1};
    return test_picker_over(
        gp_model_create(&(gp_model_arrays){.meshes = &mesh, .mesh_count = 1}, NULL, NULL),
        allocator);
}

static gp_status find(gp_picker *picker, uint32_t element, gp_face *face)
{
    gp_hit hit = {.kind = GP_HIT_TRIANGLE, .instance = GP_NONE, .element = element};
    return gp_face_find(picker, &hit, NULL, face, NULL);
}

static void check_each_run_is_a_face(const part *of, style how)
{
    gp_picker *picker = picker_of(of, how, (gp_allocator){0});
    gp_face face = {0};
    for (uint32_t first = 0, end = 0; first < of->triangles; first = end) {
        while (end < of->triangles && of->runs[end] == of->runs[first]) end++;
        test_case("style %d, run %d", (int)how, (int)of->runs[first]);
        CHECK_OK(find(picker, end - 1, &face));
        CHECK_EQUAL(face.id, first);
        CHECK_EQUAL(face.element_count, end - first);
    }
    gp_face_free(&face);
    test_picker_end(picker);
}

#define STEP (GPI_PI / 12)
/* A flange, a round, its rim, a round, its top, a fillet, a shaft, a round, a cone. */
static const run shaft[] = {{1, 12, 0, false},      {6, 0.25, STEP, false}, {1, 5, 0, false},
                            {6, 0.25, STEP, false}, {1, 6, 0, false},       {6, 0.25, -STEP, false},
                            {1, 10, 0, false},      {3, 0.25, STEP, false}, {1, 5, 0, false}};

TEST(the_faces_of_a_shaft_stop_at_its_fillets_however_it_was_saved)
{
    static part made;
    for (style how = PATCHES; how < STYLES; how++) {
        turn(&made, shaft, COUNT_OF(shaft), how);
        check_each_run_is_a_face(&made, how);
    }
}

TEST(a_round_whose_first_triangles_are_nearly_coplanar_with_its_wall_is_no_part_of_it)
{
    static const run runs[] = {
        {1, 12, 0, false}, {6, 0.25, STEP, false}, {1, 5, 0, false}, {5, 0.3, 0.303, true}};
    static part made;
    turn(&made, runs, COUNT_OF(runs), WELDED);
    check_each_run_is_a_face(&made, WELDED);
}

TEST(a_lumpy_form_is_one_face_beside_its_base)
{
    static const run runs[] = {{1, 10, 0, false}, {30, 1, 0.09, false}};
    static part made;
    turn(&made, runs, COUNT_OF(runs), BARE);
    uint64_t seed = 1;
    for (uint32_t i = 2 * (AROUND + 1); i < made.rings * (AROUND + 1); i++)
        for (int k = 0; k < 3 && i % (AROUND + 1) % AROUND; k++)
            made.positions[i][k] += (float)test_random_below(&seed, 100) / 1000;
    check_each_run_is_a_face(&made, BARE);
}

TEST(a_flat_face_is_whole_whatever_its_normals_say)
{
    static const run runs[] = {{8, 1, 0, false}, {6, 0.1, STEP, false}};
    static part made;
    turn(&made, runs, COUNT_OF(runs), WELDED);
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 8 * (AROUND + 1); i++)
        made.normals[i][0] = i % 7 ? (float)test_random_below(&seed, 100) / 200 : NAN;
    gp_picker *picker = picker_of(&made, WELDED, (gp_allocator){0});
    gp_face face = {0};
    CHECK_OK(find(picker, 0, &face));
    CHECK_EQUAL(face.element_count, 8 * 2 * AROUND);
    gp_face_free(&face);
    test_picker_end(picker);
}

TEST(a_torus_of_twelve_sides_is_one_face)
{
    static const run runs[] = {{12, 0.25, GPI_PI / 6, false}};
    static part made;
    for (style how = WELDED; how < STYLES; how++) {
        if (how == QUANTIZED) continue;
        turn(&made, runs, COUNT_OF(runs), how);
        check_each_run_is_a_face(&made, how);
    }
}

/* A sheet over a profile, divided into strips across it. It has no normals, so is shaded flat. */
static uint32_t count_sheet_faces(const double *heights, uint32_t count, uint32_t strips)
{
    static float positions[MOST_VERTICES][3];
    static uint32_t indices[6 * MOST_VERTICES];
    uint32_t used = 0, row = strips + 1, faces = 0;
    for (uint32_t i = 0; i < count * row; i++) {
        uint32_t along = i / row, across = i % row;
        memcpy(positions[i], (float[]){(float)along, (float)heights[along], (float)across},
               sizeof *positions);
        if (!along || !across) continue;
        const uint32_t quad[6] = {i, i - 1, i - row - 1, i, i - row - 1, i - row};
        memcpy(indices + used, quad, sizeof quad);
        used += 6;
    }
    gp_primitive_arrays arrays = {.positions = positions[0],
                                  .vertex_count = count * row,
                                  .indices = indices,
                                  .index_count = used};
    gp_mesh_arrays mesh = {.primitives = &arrays, .primitive_count = 1};
    gp_picker *picker = test_picker_over(
        gp_model_create(&(gp_model_arrays){.meshes = &mesh, .mesh_count = 1}, NULL, NULL),
        (gp_allocator){0});
    gp_face face = {0};
    for (uint32_t i = 0; i < used / 3; i++)
        faces += find(picker, i, &face) == GP_OK && face.id == i;
    gp_face_free(&face);
    test_picker_end(picker);
    return faces;
}

TEST(the_slopes_of_a_low_roof_are_faces_but_an_arch_and_a_wave_are_one)
{
    CHECK_EQUAL(count_sheet_faces((double[]){0, 0.15, 0}, 3, 1), 2);
    CHECK_EQUAL(count_sheet_faces((double[]){0, 0.2, 0.2, 0}, 4, 3), 3);
    CHECK_EQUAL(count_sheet_faces((double[]){0, 0.25, 0.4, 0.45, 0.4, 0.25, 0}, 7, 1), 1);
    double wave[41];
    for (int i = 0; i < 41; i++) wave[i] = 1.6 * sin(0.3 * i);
    CHECK_EQUAL(count_sheet_faces(wave, COUNT_OF(wave), 6), 1);
}
