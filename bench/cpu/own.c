/* The caller's own geometry, and scenes that are edited between picks. */
#include "figures.h"

#include <stdlib.h>
#include <string.h>

enum { FRAME_COUNT = 16, PICK_COUNT = 20000 };

static gp_geometry *borrow_shape(const shape *mesh, const float *positions, bool skinned)
{
    gp_geometry_streams streams = {.vertex_count = mesh->vertex_count,
                                   .index_count = 3 * mesh->triangle_count,
                                   .positions = {.data = positions},
                                   .indices = {.data = mesh->indices},
                                   .joints = {.data = skinned ? mesh->joints : NULL},
                                   .weights = {.data = skinned ? mesh->weights : NULL}};
    gp_error error;
    gp_geometry *geometry =
        gp_geometry_create(&streams, &(gp_geometry_options){.borrow = true}, &error);
    bench_require(geometry, &error);
    return geometry;
}

/* Hands the geometry over to the scene. */
static gp_placement place(gp_scene *scene, gp_geometry *geometry, const gp_mat4 *transform)
{
    gp_error error;
    gp_placement placement = 0;
    bench_require(gp_scene_add_geometry(scene, geometry, &(gp_part_options){.transform = transform},
                                        &placement, &error) == GP_OK,
                  &error);
    gp_geometry_release(geometry);
    return placement;
}

static void end_picker(gp_picker *picker)
{
    gp_scene *scene = gp_picker_scene(picker);
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
}

static float frame_time(const subject *s, uint32_t frame)
{
    const gp_animation *clip = gp_model_animation(s->model, 0);
    return (float)(s->time + (clip->end - clip->start) * frame / 500);
}

static void measure_own_skin(subject *s)
{
    const gp_skin *skin = gp_model_skin(s->model, 0);
    gp_picker *filed = new_picker(subject_place(s, s->model), GP_TIER_DEFAULT);
    gp_picker *own = new_picker(gp_scene_create(NULL, NULL), GP_TIER_DEFAULT);
    place(gp_picker_scene(own), borrow_shape(s->arrays.shapes, s->arrays.shapes->positions, true),
          NULL);
    matrix *palettes = bench_allocate((size_t)FRAME_COUNT * skin->joint_count, sizeof(matrix));
    for (uint32_t i = 0; i < FRAME_COUNT * skin->joint_count; i++) {
        matrix inverse_bind;
        if (i % skin->joint_count == 0)
            arrays_pose(&s->arrays, frame_time(s, i / skin->joint_count));
        gp_accessor_read_floats(gp_model_accessor(s->model, skin->inverse_bind_matrices),
                                i % skin->joint_count, 1, (float *)&inverse_bind, NULL);
        palettes[i] =
            matrix_multiply(&s->arrays.world[skin->joints[i % skin->joint_count]], &inverse_bind);
    }
    row result = new_row("Moving pick, on the caller's skinned arrays");
    result.peer = "glpick on the same mesh from a file";
    answer ours[FRAME_COUNT], theirs[FRAME_COUNT];
    for (uint32_t round = 0; round < 16 + 4 * s->plan.rounds; round++) {
        double start = bench_cpu_time();
        for (uint32_t i = 0; i < FRAME_COUNT; i++) {
            gp_scene_set_animation(gp_picker_scene(filed), 0, 0, frame_time(s, i), NULL);
            theirs[i] = subject_pick(s, filed, s->pixels[i]);
        }
        double middle = bench_cpu_time();
        for (uint32_t i = 0; i < FRAME_COUNT; i++) {
            gp_matrices joints = {.stream.data = palettes + (size_t)i * skin->joint_count,
                                  .count = skin->joint_count,
                                  .borrow = true};
            gp_scene_set_joints(gp_picker_scene(own), 0, &joints, NULL);
            ours[i] = subject_pick(s, own, s->pixels[i]);
        }
        keep_least(&result.ours, (bench_cpu_time() - middle) / FRAME_COUNT);
        keep_least(&result.theirs, (middle - start) / FRAME_COUNT);
    }
    for (uint32_t i = 0; i < FRAME_COUNT; i++) {
        if (ours[i].node != GP_NONE) ours[i].node = s->arrays.items->node;
        compare(s, ours[i], theirs[i], &result.answers);
    }
    print_row(s, &result);
    end_picker(filed);
    end_picker(own);
    free(palettes);
}

/* Both sides read the same array, which is written outside the time. */
static void measure_new_vertices(subject *s)
{
    static const setting settings[] = {
        {"flat, refit", LAYOUT_FLAT, RTC_BUILD_QUALITY_REFIT, RTC_SCENE_FLAG_DYNAMIC},
        {"flat, refit, compact", LAYOUT_FLAT, RTC_BUILD_QUALITY_REFIT,
         RTC_SCENE_FLAG_DYNAMIC | RTC_SCENE_FLAG_COMPACT}};
    row result = new_row("New vertices, then a pick");
    for (const setting *how = settings; how < settings + COUNT_OF(settings); how++) {
        peer *tracer = peer_create(how, &s->arrays);
        float *positions = peer_positions(tracer);
        gp_picker *picker = new_picker(gp_scene_create(NULL, NULL), GP_TIER_DEFAULT);
        gp_geometry *geometry = borrow_shape(s->arrays.shapes, positions, false);
        place(gp_picker_scene(picker), geometry, NULL);
        gp_geometry_streams update = {.vertex_count = s->arrays.vertex_count,
                                      .positions = {.data = positions}};
        for (uint32_t round = 0; round <= s->plan.rounds / 2; round++) {
            double times[2] = {0};
            for (uint32_t i = 0; i < FRAME_COUNT; i++) {
                arrays_pose(&s->arrays, frame_time(s, i));
                arrays_flatten(&s->arrays, positions);
                double start = bench_cpu_time();
                gp_geometry_update(geometry, &update, NULL);
                answer ours = subject_pick(s, picker, s->pixels[i]);
                double middle = bench_cpu_time();
                peer_refit(tracer);
                answer theirs = peer_name(tracer, peer_pick(tracer, &s->camera, s->pixels[i]));
                times[1] += bench_cpu_time() - middle;
                times[0] += middle - start;
                if (ours.node != GP_NONE) ours.node = s->arrays.items->node;
                compare(s, ours, theirs, &result.answers);
            }
            keep_least(&result.ours, times[0] / FRAME_COUNT);
            if (keep_least(&result.theirs, times[1] / FRAME_COUNT)) result.setting = how->name;
        }
        end_picker(picker);
        peer_destroy(tracer);
    }
    print_row(s, &result);
}

/* Each side reads the same float matrices in place. Two poses take turns, so that they are as fresh
 * in the cache as a simulation's would be. */
static void measure_instances(subject *s)
{
    static const setting lazy = {"lazy, refit", LAYOUT_LAZY, RTC_BUILD_QUALITY_REFIT,
                                 RTC_SCENE_FLAG_DYNAMIC};
    arrays *all = &s->arrays;
    item *own_items = all->items, *items[2];
    matrix *worlds[2];
    uint32_t *firsts = bench_allocate(all->shape_count + 1, sizeof *firsts);
    for (int pose = 0; pose < 2; pose++) {
        arrays_pose(all, frame_time(s, 100 * (uint32_t)pose));
        items[pose] = bench_allocate(all->item_count, sizeof(item));
        worlds[pose] = bench_allocate(all->item_count, sizeof(matrix));
        for (uint32_t mesh = 0, at = 0; mesh < all->shape_count; firsts[++mesh] = at)
            for (const item *placed = own_items; placed < own_items + all->item_count; placed++) {
                if (placed->shape != mesh) continue;
                worlds[pose][at] = *placed->transform;
                items[pose][at] = *placed;
                items[pose][at].transform = &worlds[pose][at];
                at++;
            }
    }
    all->items = items[0];
    peer *tracer = peer_create(&lazy, all);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    gp_picker *picker = new_picker(scene, GP_TIER_DEFAULT);
    for (uint32_t mesh = 0; mesh < all->shape_count; mesh++)
        place(scene, borrow_shape(&all->shapes[mesh], all->shapes[mesh].positions, false), NULL);
    row result = new_row("All transforms changed, as borrowed floats, then a pick");
    result.setting = lazy.name;
    gp_hit hits[FRAME_COUNT];
    for (uint32_t round = 0; round <= s->plan.rounds; round++) {
        double start = bench_cpu_time();
        for (uint32_t i = 0; i < FRAME_COUNT; i++) {
            for (uint32_t mesh = 0; mesh < all->shape_count; mesh++) {
                gp_matrices instances = {.stream.data = worlds[i % 2] + firsts[mesh],
                                         .count = firsts[mesh + 1] - firsts[mesh],
                                         .borrow = true};
                gp_scene_set_instances(scene, (gp_placement)mesh, &instances, NULL);
            }
            gp_pick(picker, &s->camera, s->pixels[i], &s->options, &hits[i], NULL);
        }
        double middle = bench_cpu_time();
        for (uint32_t i = 0; i < FRAME_COUNT; i++) {
            all->items = items[i % 2];
            peer_update(tracer);
            answer theirs = peer_name(tracer, peer_pick(tracer, &s->camera, s->pixels[i]));
            int32_t node =
                hits[i].kind ? items[0][firsts[hits[i].placement] + (uint32_t)hits[i].instance].node
                             : GP_NONE;
            compare(s, (answer){node, hits[i].element, (float)hits[i].distance}, theirs,
                    &result.answers);
        }
        keep_least(&result.theirs, (bench_cpu_time() - middle) / FRAME_COUNT);
        keep_least(&result.ours, (middle - start) / FRAME_COUNT);
    }
    print_row(s, &result);
    all->items = own_items;
    end_picker(picker);
    peer_destroy(tracer);
    for (int pose = 0; pose < 2; pose++) {
        free(items[pose]);
        free(worlds[pose]);
    }
    free(firsts);
}

void measure_own(subject *s)
{
    if (s->kind == WORKLOAD_CHARACTER) measure_own_skin(s);
    if (s->kind == WORKLOAD_CHARACTER || s->kind == WORKLOAD_CHARACTER_SHUFFLED)
        measure_new_vertices(s);
    if (s->kind == WORKLOAD_CROWD) measure_instances(s);
    if (s->arrays.can_pose) arrays_pose(&s->arrays, (float)s->time);
}

static gp_geometry *new_triangle(gp_allocator allocator)
{
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    return gp_geometry_create(
        &(gp_geometry_streams){.vertex_count = 3, .positions = {.data = corners}},
        &(gp_geometry_options){.allocator = allocator}, NULL);
}

static gp_mat4 small_at(gp_vec3 place, double size)
{
    return gp_mat4_from_trs(&(gp_trs){place, {0, 0, 0, 1}, {size, size, size}});
}

typedef enum edit { NO_EDIT, ADD_AND_REMOVE, MOVE } edit;

/* `moved` is a placement of `marker`. */
static double edit_lap(const subject *s, gp_picker *picker, edit kind, gp_geometry *marker,
                       gp_placement moved)
{
    gp_scene *scene = gp_picker_scene(picker);
    gp_box box;
    gp_scene_bounds(s->scene, GP_NONE, GP_NONE, &box, NULL);
    gp_mat4 transform = small_at(box.min, (box.max.x - box.min.x) / 100);
    double start = bench_cpu_time();
    for (uint32_t i = 0; i < PICK_COUNT; i++) {
        transform.m[12] = box.min.x + (box.max.x - box.min.x) * i / PICK_COUNT;
        gp_placement added = 0;
        if (kind == MOVE)
            gp_scene_set_transform(scene, moved, GP_NONE, GP_SPACE_WORLD, &transform, NULL);
        if (kind == ADD_AND_REMOVE) added = place(scene, gp_geometry_retain(marker), &transform);
        subject_pick(s, picker, s->pixels[i]);
        if (kind == ADD_AND_REMOVE) gp_scene_remove(scene, added, NULL);
    }
    return (bench_cpu_time() - start) / PICK_COUNT;
}

static size_t heap_bytes;

static void *allocate_counted(void *user, size_t size)
{
    (void)user;
    size_t *block = malloc(size + 16);
    heap_bytes += *block = size;
    return (char *)block + 16;
}

static void release_counted(void *user, void *memory)
{
    (void)user;
    heap_bytes -= *(size_t *)((char *)memory - 16);
    free((char *)memory - 16);
}

/* Parts of one triangle each, scattered so that every scene is as hard to pick in. */
static gp_picker *scatter_triangles(uint32_t count, gp_allocator allocator)
{
    gp_scene *scene = gp_scene_create(&(gp_scene_options){.allocator = allocator}, NULL);
    uint64_t seed = 7;
    for (uint32_t i = 0; i < count; i++) {
        double x = bench_random(&seed, -0.5, 0.5), y = bench_random(&seed, -0.5, 0.5);
        gp_mat4 transform =
            small_at((gp_vec3){x, y, bench_random(&seed, -0.01, 0.01)}, 1 / sqrt(count));
        place(scene, new_triangle(allocator), &transform);
    }
    return new_picker(scene, GP_TIER_DEFAULT);
}

static void measure_many_parts(subject *s, gp_geometry *marker)
{
    enum { FEW = 1000, MANY = 100000 };
    gp_picker *pickers[] = {scatter_triangles(FEW, (gp_allocator){0}),
                            scatter_triangles(MANY, (gp_allocator){0})};
    row result = new_row("Add a part, pick, remove it, among 100,000");
    result.peer = "glpick among 1,000";
    for (uint32_t lap = 0; lap < 2 * (s->plan.rounds + 4); lap++)
        keep_least(lap % 2 ? &result.ours : &result.theirs,
                   edit_lap(s, pickers[lap % 2], ADD_AND_REMOVE, marker, 0));
    print_row(s, &result);
    for (int i = 0; i < 2; i++) end_picker(pickers[i]);

    gp_picker *picker =
        scatter_triangles(MANY, (gp_allocator){allocate_counted, release_counted, NULL});
    for (uint32_t i = 0; i < 100; i++) subject_pick(s, picker, s->pixels[i]);
    print_row(s, &(row){"Memory of a part of one triangle, with its geometry",
                        UNIT_BYTES_A_TRIANGLE, (double)heap_bytes / MANY, 1024, .peer = "1 KB"});
    end_picker(picker);
}

void measure_edits(subject *s)
{
    gp_geometry *marker = new_triangle((gp_allocator){0});
    if (s->kind == WORKLOAD_CROWD) measure_many_parts(s, marker);
    gp_scene *scene = subject_place(s, s->model);
    gp_picker *picker = new_picker(scene, GP_TIER_DEFAULT);
    gp_picker_prepare(picker, GP_TIER_FLAT, NULL);
    row rows[] = {new_row("Add a part, pick, remove it"), new_row("Move one part, then pick")};
    for (int k = 0; k < 2; k++) {
        rows[k].peer = "glpick's pick in the still scene";
        gp_placement moved = k ? place(scene, gp_geometry_retain(marker), NULL) : 0;
        for (uint32_t round = 0; round < s->plan.rounds; round++) {
            keep_least(&rows[k].theirs, edit_lap(s, subject_prepared(s), NO_EDIT, marker, 0));
            keep_least(&rows[k].ours,
                       edit_lap(s, picker, k ? MOVE : ADD_AND_REMOVE, marker, moved));
        }
        print_row(s, &rows[k]);
    }
    end_picker(picker);
    gp_geometry_release(marker);
}
