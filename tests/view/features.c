#include "feature_strip.h"
#include "rig.h"
#include "solids.h"

#include "headless.h"

enum { WIDTH = 96, HEIGHT = 64 };

/* A model in place of the cubes, as placement 1. */
static rig rig_of(gp_model *model, int32_t set)
{
    static headless *context;
    if (!context) context = headless_create(HEADLESS_ANY, NULL);
    REQUIRE(context != NULL);
    rig with =
        rig_create(NULL, &(gp_renderer_options){.get_proc_address = headless_get_proc_address});
    CHECK_OK(gp_scene_add(with.scene, model, NULL, NULL, NULL));
    gp_model_release(model);
    CHECK_OK(gp_scene_remove(with.scene, 0, NULL));
    CHECK_OK(gp_view_resize(with.view, WIDTH, HEIGHT, 1, NULL));
    CHECK_OK(gp_view_look_at(with.view, (gp_vec3){0, 0, 6}, (gp_vec3){0, 0, 0}, NULL));
    CHANGE(&with, draw, ((gp_draw_options){.background = {0, 0, 0, 1}}));
    CHANGE(&with, grain, GP_GRAIN_FEATURE);
    CHANGE(&with, feature_set, set);
    return with;
}

static rig strip_rig(int32_t set)
{
    return rig_of(test_feature_strip(), set);
}

static gp_vec2 column(const rig *with, int i)
{
    return rig_pixel(with, i - 1.5, 0.3, 0);
}

/* Each column as white, green, orange, blue, a ghost (:) or gone (.). Both picks must agree. */
static const char *picture(rig *with)
{
    static uint8_t rgba[HEIGHT][WIDTH][4];
    static gp_id ids[HEIGHT][WIDTH];
    static char seen[5];
    uint32_t needs;
    CHECK_OK(gp_view_update(with->view, 0, &needs, NULL));
    CHECK_OK(gp_view_draw_pixels(with->view, **rgba, NULL));
    CHECK_OK(gp_renderer_read_ids(with->renderer, &with->state->camera, 0, 0, WIDTH, HEIGHT, NULL,
                                  *ids, NULL));
    for (int i = 0; i < 4; i++) {
        gp_vec2 pixel = column(with, i);
        const uint8_t *at = rgba[(int)pixel.y][(int)pixel.x];
        seen[i] = (char)(at[1] < 20           ? '.'
                         : at[1] - at[0] > 90 ? 'g'
                         : at[0] - at[2] > 10 ? 'o'
                         : at[2] - at[0] > 10 ? 'b'
                         : at[1] < 180        ? ':'
                                              : 'w');
        bool is_solid = seen[i] != '.' && seen[i] != ':';
        CHECK_EQUAL(rig_node_at(with, pixel) == 0, is_solid);
        CHECK_EQUAL(ids[(int)pixel.y][(int)pixel.x].node == 0, is_solid);
    }
    return seen;
}

static void set_selected(rig *with, gp_presence presence, bool others)
{
    CHECK_OK(gp_view_set_visibility(with->view, NULL, 0, presence, others, NULL));
    CHECK_OK(gp_view_select(with->view, NULL, 0, GP_SELECT_REPLACE, NULL));
    gp_view_pointer(with->view, GP_POINTER_LEAVE, 0, GP_BUTTON_LEFT, 0, 0, 0);
}

TEST(a_feature_is_hovered_selected_coloured_and_hidden_in_a_texture_too)
{
    static const char *const wanted[2][7] = {
        {"bwbw", "obow", "gwgw", "g.gw", "g.g.", ":w:w", "wwww"},
        {"bwww", "obww", "gwww", "g.ww", "g...", ":www", "wwww"}};
    for (int32_t set = 0; set < 2; set++) {
        test_case("set %d", set);
        rig with = strip_rig(set);
        const gp_view_state *state = with.state;
        rig_move(&with, column(&with, 0));
        CHECK_TEXT(picture(&with), wanted[set][0]);
        rig_click(&with, column(&with, 0), 0);
        rig_move(&with, column(&with, 1));
        CHECK_TEXT(picture(&with), wanted[set][1]);
        CHECK_OK(gp_scene_set_color(with.scene, state->selection, state->selection_count,
                                    &(gp_vec3){0, 1, 0}, NULL));
        set_selected(&with, GP_PRESENCE_SHOWN, false);
        CHECK_TEXT(picture(&with), wanted[set][2]);
        rig_click(&with, column(&with, 1), 0);
        set_selected(&with, GP_PRESENCE_HIDDEN, false);
        CHECK_TEXT(picture(&with), wanted[set][3]);
        rig_click(&with, column(&with, 0), 0);
        set_selected(&with, GP_PRESENCE_HIDDEN, true);
        CHECK_TEXT(picture(&with), wanted[set][4]);
        CHECK_OK(gp_view_show_all(with.view, NULL));
        CHECK_OK(gp_scene_clear_overrides(with.scene, GP_NONE, NULL));
        rig_click(&with, column(&with, 0), 0);
        set_selected(&with, GP_PRESENCE_GHOST, false);
        CHECK_TEXT(picture(&with), wanted[set][5]);
        CHECK_OK(gp_view_show_all(with.view, NULL));
        CHECK_TEXT(picture(&with), wanted[set][6]);
        rig_destroy(&with);
    }
}

static void drag_box(rig *with, double left, double right)
{
    CHANGE(with, tool, GP_TOOL_BOX);
    gp_vec2 path[] = {rig_pixel(with, left, 1.2, 0), rig_pixel(with, right, -1.2, 0)};
    gp_view_pointer(with->view, GP_POINTER_DOWN, 0, GP_BUTTON_LEFT, path[0].x, path[0].y, 0);
    gp_view_pointer(with->view, GP_POINTER_MOVE, 0, GP_BUTTON_LEFT, path[1].x, path[1].y, 0);
    gp_view_pointer(with->view, GP_POINTER_UP, 0, GP_BUTTON_LEFT, path[1].x, path[1].y, 0);
    gp_view_pointer(with->view, GP_POINTER_LEAVE, 0, GP_BUTTON_LEFT, 0, 0, 0);
}

TEST(a_box_takes_whole_features)
{
    rig with = strip_rig(0);
    drag_box(&with, -2.5, -1.3);
    CHECK_TEXT(picture(&with), "owow");
    CHANGE(&with, select_inside, true);
    drag_box(&with, -2.5, 1.3);
    CHECK_TEXT(picture(&with), "wwww"); /* each is in the other node too */
    rig_destroy(&with);
}

/* The strip's place, as two triangles with a texture of eight rooms, numbered from the left. */
static gp_model *floor_plan(void)
{
    uint8_t texels[8][4] = {{0}};
    for (uint8_t i = 0; i < 8; i++) texels[i][0] = i;
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, (float[]){-2, -1, 0, 2, -1, 0, -2, 1, 0, 2, 1, 0});
    test_gltf_floats(&gltf, "VEC2", 4, (float[]){0, 0, 1, 0, 0, 1, 1, 1});
    test_gltf_image(&gltf, 8, 1, *texels);
    test_gltf_json(&gltf,
                   "'textures':[{'source':0}],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{"
                   "'mode':5,'attributes':{'POSITION':0,'TEXCOORD_0':1},'extensions':{"
                   "'EXT_mesh_features':{'featureIds':[{'texture':{'index':0}}]}}}]}]");
    return test_gltf_load(&gltf);
}

TEST(a_box_takes_the_features_of_a_texture_that_it_covers)
{
    rig with = rig_of(floor_plan(), 0);
    for (int i = 0; i < 4; i++) {
        test_case("through %d, inside %d", i % 2, i / 2);
        uint32_t inside = (uint32_t)i / 2;
        CHANGE(&with, select_through, i % 2);
        CHANGE(&with, select_inside, inside);
        drag_box(&with, -1.3, 0.7);
        REQUIRE(with.state->selection_count == 1);
        const gp_highlight *taken = with.state->selection;
        CHECK(taken->has_feature_set && taken->elements[0] == 1 + inside);
        CHECK_EQUAL(taken->element_count, 5 - 2 * inside);
        gp_box box = gp_view_selection_bounds(with.view);
        CHECK_VEC3(box.min, -1.5 + 0.5 * inside, -1, 0, 1e-9);
        CHECK_VEC3(box.max, 1 - 0.5 * inside, 1, 0, 1e-9);
    }
    rig_destroy(&with);
}

typedef struct feature_map {
    int32_t indices[5][HEIGHT][WIDTH];
    double weights[HEIGHT][WIDTH][3];
    int64_t ids[HEIGHT][WIDTH];
} feature_map;

static void map_features(rig *with, int32_t set, feature_map *to)
{
    gp_map_layers map = {.placement = *to->indices[0],
                         .node = *to->indices[1],
                         .instance = *to->indices[2],
                         .primitive = *to->indices[3],
                         .element = *to->indices[4],
                         .barycentric = **to->weights};
    CHECK_OK(gp_map(with->picker, &with->state->camera, NULL, &map, NULL));
    CHECK_OK(gp_map_features(with->picker, &map, WIDTH, HEIGHT,
                             &(gp_feature_map_options){.set = set},
                             &(gp_feature_layers){.feature = *to->ids}, NULL));
}

static bool is_inside_a_feature(const feature_map *map, int x, int y)
{
    for (int i = 0; i < 9; i++)
        if (map->ids[y + i / 3 - 1][x + i % 3 - 1] != map->ids[y][x]) return false;
    return map->ids[y][x] >= 0;
}

/* Vertices are features here, so every triangle has three. Each edit has its own way of dividing.
 */
TEST(the_picture_goes_by_the_nearest_vertex_as_the_pick_does)
{
    static feature_map before, after;
    static uint8_t rgba[HEIGHT][WIDTH][4];
    static gp_id ids[HEIGHT][WIDTH];
    rig with = strip_rig(2);
    CHECK_OK(gp_view_look_at(with.view, (gp_vec3){0.5, 0.5, 4}, (gp_vec3){0, 0, 0}, NULL));
    CHECK_OK(gp_view_update(with.view, 0, &(uint32_t){0}, NULL));
    map_features(&with, 2, &before);
    gp_highlights hidden = {0}, rooms = {0};
    gp_feature_options options = {{1, .has_node = true, .without_subtree = true},
                                  .set = 2,
                                  .ids = (uint32_t[]){1, 5, 7, 14, 23},
                                  .id_count = 5};
    CHECK_OK(gp_features_find(with.scene, &options, &hidden, NULL));
    CHECK_OK(
        gp_scene_set_visibility(with.scene, hidden.items, hidden.count, GP_PRESENCE_HIDDEN, NULL));
    options = (gp_feature_options){options.target, .set = 1, .ids = (uint32_t[]){6}, .id_count = 1};
    CHECK_OK(gp_features_find(with.scene, &options, &rooms, NULL));
    CHECK_OK(gp_scene_set_color(with.scene, rooms.items, rooms.count, &(gp_vec3){0, 1, 0}, NULL));
    gp_highlight item = {rooms.items->target, (uint32_t[]){0, 1, 2}, .element_count = 3};
    CHECK_OK(gp_scene_set_color(with.scene, &item, 1, &(gp_vec3){1, 0, 0}, NULL));
    item.elements = (uint32_t[]){4, 4, 4};
    CHECK_OK(gp_scene_set_opacity(with.scene, &item, 1, 0.25, NULL));
    item.elements = (uint32_t[]){5, 5, 5};
    CHECK_OK(gp_scene_set_opacity(with.scene, &item, 1, 0.001, NULL));
    item = (gp_highlight){item.target, (uint32_t[]){261}, 1, true, .feature_set = 1};
    CHECK_OK(gp_scene_set_opacity(with.scene, &item, 1, 0.25, NULL));

    map_features(&with, 2, &after);
    CHECK_OK(gp_view_draw_pixels(with.view, **rgba, NULL));
    CHECK_OK(gp_renderer_read_ids(with.renderer, &with.state->camera, 0, 0, WIDTH, HEIGHT, NULL,
                                  *ids, NULL));
    uint32_t met = 0;
    for (int y = 1; y < HEIGHT - 1; y++) {
        for (int x = 1; x < WIDTH - 1; x++) {
            if (!is_inside_a_feature(&before, x, y)) continue;
            int64_t id = before.ids[y][x];
            test_case("vertex %d at %d, %d", (int)id, x, y);
            bool is_gone = id == 1 || id == 5 || id == 7 || id == 14 || id == 23 || id / 3 == 5;
            const uint8_t *at = rgba[y][x];
            int look = at[0] + at[1] < 40   ? '.'
                       : at[1] - at[0] > 90 ? 'g'
                       : at[0] - at[1] > 90 ? 'r'
                       : at[1] < 180        ? ':'
                                            : 'w';
            CHECK_EQUAL(look, is_gone ? '.' : "rg::"[id / 6]);
            CHECK_EQUAL(after.ids[y][x], is_gone ? -1 : id);
            CHECK_EQUAL(ids[y][x].node == 0, !is_gone);
            CHECK_EQUAL(rig_node_at(&with, (gp_vec2){x + 0.5, y + 0.5}) == 0, !is_gone);
            met |= 1U << id;
        }
    }
    CHECK_EQUAL(met, (1U << 24) - 1);
    gp_highlights_free(&hidden);
    gp_highlights_free(&rooms);
    rig_destroy(&with);
}

static gp_highlight strip_item(int32_t set, const uint32_t *key)
{
    return (gp_highlight){{1, .has_node = true, .has_primitive = true},
                          key,
                          1,
                          set != GP_NONE,
                          .feature_set = set == GP_NONE ? 0 : set};
}

/* A pixel of the strip with its element, its ids in sets 1 and 2, and what it should look like. */
typedef struct sample {
    int x, y;
    uint32_t keys[3];
    char given, left_out;
} sample;

/* One for each vertex. */
static void find_samples(rig *with, sample samples[24])
{
    static feature_map rooms, vertices;
    CHECK_OK(gp_view_look_at(with->view, (gp_vec3){0.5, 0.5, 4}, (gp_vec3){0, 0, 0}, NULL));
    CHECK_OK(gp_view_update(with->view, 0, &(uint32_t){0}, NULL));
    map_features(with, 1, &rooms);
    map_features(with, 2, &vertices);
    for (int y = 1; y < HEIGHT - 1; y++)
        for (int x = 1; x < WIDTH - 1; x++)
            if (is_inside_a_feature(&vertices, x, y))
                samples[vertices.ids[y][x]] =
                    (sample){x, y,
                             .keys = {(uint32_t)rooms.indices[4][y][x], (uint32_t)rooms.ids[y][x],
                                      (uint32_t)vertices.ids[y][x]}};
    for (int i = 0; i < 24; i++) REQUIRE(samples[i].x > 0);
}

/* Drawing takes a program for each way of dividing, so it is not always asked for. */
static void check_samples(rig *with, const sample samples[24], bool draws)
{
    static feature_map map;
    static uint8_t rgba[HEIGHT][WIDTH][4];
    static gp_id ids[HEIGHT][WIDTH];
    map_features(with, 2, &map);
    if (draws) {
        CHECK_OK(gp_view_draw_pixels(with->view, **rgba, NULL));
        CHECK_OK(gp_renderer_read_ids(with->renderer, &with->state->camera, 0, 0, WIDTH, HEIGHT,
                                      NULL, *ids, NULL));
    }
    for (const sample *one = samples; one < samples + 24; one++) {
        int wanted = one->given == '.' || !one->left_out ? one->given : one->left_out;
        bool is_solid = wanted != '.' && wanted != ':';
        CHECK_EQUAL(map.ids[one->y][one->x] >= 0, is_solid);
        CHECK_EQUAL(rig_node_at(with, (gp_vec2){one->x + 0.5, one->y + 0.5}) == 0, is_solid);
        if (!draws) continue;
        const uint8_t *at = rgba[one->y][one->x];
        CHECK_EQUAL(at[0] + at[1] < 40   ? '.'
                    : at[1] - at[0] > 90 ? 'g'
                    : at[0] - at[1] > 90 ? 'r'
                    : at[1] < 180        ? ':'
                                         : 0,
                    wanted);
        CHECK_EQUAL(ids[one->y][one->x].node == 0, is_solid);
    }
}

TEST(the_last_word_holds_among_elements_and_the_ids_of_two_sets)
{
    static const gp_presence presences[] = {GP_PRESENCE_HIDDEN, GP_PRESENCE_GHOST,
                                            GP_PRESENCE_SHOWN};
    rig with = strip_rig(0);
    sample samples[24] = {0};
    find_samples(&with, samples);
    uint64_t seed = 5;
    for (int step = 0; step < 200; step++) {
        test_case("step %d", step);
        uint32_t choice = (uint32_t)test_random_below(&seed, 3), ways[2];
        size_t count = 1 + test_random_below(&seed, 2);
        bool isolates = choice < 2 && !test_random_below(&seed, 5);
        gp_highlight items[2];
        for (size_t i = 0; i < count; i++) {
            ways[i] = (uint32_t)test_random_below(&seed, 3);
            items[i] = strip_item(ways[i] ? (int32_t)ways[i] : GP_NONE,
                                  &samples[test_random_below(&seed, 24)].keys[ways[i]]);
        }
        CHECK_OK(
            gp_view_set_visibility(with.view, items, count, presences[choice], isolates, NULL));
        for (sample *one = samples; one < samples + 24; one++) {
            if (isolates) one->left_out = ".:"[choice];
            for (size_t i = 0; i < count; i++)
                if (one->keys[ways[i]] == *items[i].elements)
                    one->left_out = 0, one->given = ".:"[isolates ? 2 : choice];
        }
        if (step % 3 == 0) {
            static char text[1 << 14];
            size_t size = gp_view_save_viewpoint(with.view, GP_NONE, text, sizeof text);
            CHECK_OK(gp_view_restore_viewpoint(with.view, GP_NONE, text, size, NULL));
        }
        check_samples(&with, samples, step > 5 && step < 20);
        if (step % 20 < 19) continue;
        CHECK_OK(gp_view_show_all(with.view, NULL));
        for (sample *one = samples; one < samples + 24; one++) one->given = one->left_out = 0;
    }
    rig_destroy(&with);
}

TEST(two_sets_paint_and_hide_together_and_a_third_is_refused)
{
    rig with = strip_rig(0);
    sample samples[24] = {0};
    find_samples(&with, samples);
    const gp_highlight red = strip_item(2, (uint32_t[]){7}), green = strip_item(1, (uint32_t[]){6});
    const gp_highlight faded[] = {strip_item(1, (uint32_t[]){7}), strip_item(2, (uint32_t[]){2})};
    const gp_highlight hidden[] = {strip_item(1, (uint32_t[]){261}),
                                   strip_item(2, (uint32_t[]){0})};
    const gp_highlight more[] = {strip_item(GP_NONE, (uint32_t[]){1}),
                                 strip_item(0, (uint32_t[]){0})};
    CHECK_OK(gp_scene_set_color(with.scene, &red, 1, &(gp_vec3){1, 0, 0}, NULL));
    CHECK_OK(gp_scene_set_color(with.scene, &green, 1, &(gp_vec3){0, 1, 0}, NULL));
    CHECK_OK(gp_scene_set_opacity(with.scene, faded, 2, 0.04, NULL));
    CHECK_OK(gp_scene_set_visibility(with.scene, hidden, 2, GP_PRESENCE_HIDDEN, NULL));
    gp_error error;
    CHECK_EQUAL(gp_scene_set_color(with.scene, more, 2, &(gp_vec3){1, 0, 0}, NULL),
                GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_scene_set_visibility(with.scene, more, 2, GP_PRESENCE_HIDDEN, &error),
                GP_ERROR_ARGUMENT);
    CHECK(strstr(error.message, "before using set 0"));
    for (int i = 0; i < 24; i++) samples[i].given = ".\0:\0\0\0grgggg::::::......"[i];
    check_samples(&with, samples, true);

    CHECK_OK(gp_scene_set_visibility(with.scene, hidden + 1, 1, GP_PRESENCE_INHERIT, NULL));
    CHECK_OK(gp_scene_set_visibility(with.scene, hidden, 1, GP_PRESENCE_INHERIT, NULL));
    CHECK_OK(gp_scene_set_visibility(with.scene, more, 2, GP_PRESENCE_HIDDEN, NULL));
    rig_destroy(&with);
}

/* Three cubes along x, where the strip's first three columns are, and one behind the first. With
 * `joined`, each cube's two sides that face along z are in a second primitive. */
static gp_model *merged_cubes(bool joined)
{
    static test_solid cubes, ends;
    cubes.count = ends.count = 0;
    for (int i = 0; i < 4; i++) {
        gp_vec3 low = {i % 3 - 1.9, -0.5, i < 3 ? -0.4 : -1.4};
        test_add_box(&cubes, (gp_vec3){low.x - (i == 3), low.y, low.z},
                     (gp_vec3){low.x + 0.8, 0.8, low.z + 0.8});
        if (!joined) continue;
        cubes.count -= 12;
        memcpy(ends.positions[ends.count], cubes.positions[cubes.count],
               12 * sizeof *ends.positions);
        ends.count += 12;
    }
    gp_primitive_arrays primitives[] = {test_solid_arrays(&cubes, 0, 0),
                                        test_solid_arrays(&ends, 0, 0)};
    gp_mesh_arrays mesh = {.primitives = primitives, .primitive_count = 1 + joined};
    return gp_model_create(&(gp_model_arrays){.meshes = &mesh, .mesh_count = 1}, NULL, NULL);
}

/* Each cube as capped (c), seen (t) or gone (.), by the pick, the map, the ids and the picture. */
static const char *cuts(rig *with)
{
    static feature_map map;
    static uint8_t rgba[HEIGHT][WIDTH][4];
    static gp_id ids[HEIGHT][WIDTH];
    static char seen[4];
    const gp_camera *camera = &with->state->camera;
    CHECK_OK(gp_view_update(with->view, 0, &(uint32_t){0}, NULL));
    map_features(with, 0, &map);
    CHECK_OK(gp_view_draw_pixels(with->view, **rgba, NULL));
    CHECK_OK(gp_renderer_read_ids(with->renderer, camera, 0, 0, WIDTH, HEIGHT, NULL, *ids, NULL));
    for (int i = 0; i < 3; i++) {
        int x = (int)column(with, i).x, y = (int)column(with, i).y;
        gp_hit hit;
        CHECK_OK(gp_pick(with->picker, camera, (gp_vec2){x + 0.5, y + 0.5}, NULL, &hit, NULL));
        seen[i] = (char)(hit.kind == GP_HIT_CAP ? 'c' : hit.kind ? 't' : '.');
        const double *weights = map.weights[y][x];
        CHECK_EQUAL(map.indices[1][y][x], hit.node);
        CHECK_EQUAL(weights[0] + weights[1] + weights[2] > 0, seen[i] == 't');
        CHECK_EQUAL(ids[y][x].node, hit.node);
        if (hit.kind) CHECK_NEAR(ids[y][x].depth, 6 - hit.position.z, 1e-3);
        CHECK_EQUAL(rgba[y][x][1] > 20, hit.kind != GP_HIT_NONE);
    }
    return seen;
}

static void hide_run(rig *with, int32_t primitive, uint32_t first, uint32_t count)
{
    uint32_t elements[12];
    for (uint32_t i = 0; i < count; i++) elements[i] = first + i;
    gp_highlight item = {{1, .has_node = true, .has_primitive = true, .primitive = primitive},
                         elements,
                         .element_count = count};
    CHECK_OK(gp_view_set_visibility(with->view, &item, 1, GP_PRESENCE_HIDDEN, false, NULL));
}

TEST(what_is_left_of_a_merged_mesh_keeps_its_caps)
{
    const gp_section section = {.planes = {{{0, 0, -1}, 0}}, .plane_count = 1, .cap = true};
    for (int joined = 0; joined < 2; joined++) {
        test_case("joined %d", joined);
        rig with = rig_of(merged_cubes(joined), 0);
        CHECK_OK(gp_scene_set_section(with.scene, &section, NULL));
        CHECK_TEXT(cuts(&with), "ccc");
        hide_run(&with, 0, 0, joined ? 8 : 12);
        if (joined) hide_run(&with, 1, 0, 4);
        CHECK_TEXT(cuts(&with), "tcc");
        hide_run(&with, 0, joined ? 8 : 12, 2);
        CHECK_TEXT(cuts(&with), joined ? "t.." : "t.c");
        CHECK_OK(gp_view_show_all(with.view, NULL));
        CHECK_TEXT(cuts(&with), "ccc");
        rig_destroy(&with);
    }
}

TEST(a_cap_looks_like_its_feature_where_other_triangles_have_several)
{
    static test_solid cubes;
    float ids[3 * 36];
    for (uint32_t i = 0; i < 3; i++)
        test_add_box(&cubes, (gp_vec3){i - 1.9, -0.5, -0.4}, (gp_vec3){i - 1.1, 0.8, 0.4});
    for (uint32_t i = 0; i < 3 * 36; i++) ids[i] = (float)(int)(i < 72 ? i / 36 : 1 + i % 3);
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", COUNT_OF(ids), *cubes.positions);
    test_gltf_floats(&gltf, "SCALAR", COUNT_OF(ids), ids);
    test_gltf_json(&gltf,
                   "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
                   "'_FEATURE_ID_0':1},'extensions':{'EXT_mesh_features':{'featureIds':[{'"
                   "attribute':0}]}}}]}]");
    rig with = rig_of(test_gltf_load(&gltf), 0);
    const gp_section section = {.planes = {{{0, 0, -1}, 0}}, .plane_count = 1, .cap = true};
    CHECK_OK(gp_scene_set_section(with.scene, &section, NULL));
    gp_highlight item = strip_item(0, (uint32_t[]){1});
    CHECK_OK(gp_scene_set_color(with.scene, &item, 1, &(gp_vec3){0, 1, 0}, NULL));
    CHECK_TEXT(cuts(&with), "ccc");
    static uint8_t rgba[HEIGHT][WIDTH][4];
    CHECK_OK(gp_view_draw_pixels(with.view, **rgba, NULL));
    for (int i = 0; i < 3; i++) {
        const uint8_t *at = rgba[(int)column(&with, i).y][(int)column(&with, i).x];
        CHECK_EQUAL(at[1] - at[0] > 60, i == 1);
    }

    gp_highlights found = {0};
    gp_feature_options options = {{.placement = 1}, .ids = (uint32_t[]){0, 1, 3}, .id_count = 3};
    CHECK_OK(gp_features_find(with.scene, &options, &found, NULL));
    REQUIRE(found.count == 2);
    CHECK(found.items[0].has_feature_set && found.items[0].element_count == 2);
    CHECK(!found.items[1].has_feature_set && found.items[1].element_count == 12);
    gp_highlights_free(&found);
    rig_click(&with, column(&with, 0), 0);
    CHECK_EQUAL(*picture(&with), 'o');
    rig_destroy(&with);
}

TEST(a_feature_is_pointed_out_alone_until_its_model_goes)
{
    for (int32_t set = 0; set < 2; set++) {
        test_case("set %d", set);
        rig with = strip_rig(set);
        gp_hit hit;
        gp_highlights found = {0};
        CHECK_OK(gp_pick(with.picker, &with.state->camera, column(&with, 0), NULL, &hit, NULL));
        CHECK_OK(gp_feature_find(with.scene, &hit, set, &found, NULL));
        CHECK_OK(gp_view_point_out_items(with.view, found.items, found.count, NULL));
        gp_highlights_free(&found);
        CHECK_TEXT(picture(&with), set ? "bwww" : "bwbw");
        CHECK_OK(gp_scene_remove(with.scene, hit.placement, NULL));
        CHECK_TEXT(picture(&with), "....");
        rig_destroy(&with);
    }
}

TEST(a_feature_has_its_own_presence)
{
    for (int32_t set = 0; set < 2; set++) {
        test_case("set %d", set);
        rig with = strip_rig(set);
        gp_highlights found[2] = {0};
        for (int i = 0; i < 2; i++) {
            rig_click(&with, column(&with, i), 0);
            CHECK_OK(gp_feature_find(with.scene, &with.state->click, set, &found[i], NULL));
        }
        set_selected(&with, GP_PRESENCE_HIDDEN, false);
        for (int i = 0; i < 2; i++)
            CHECK_EQUAL(gp_view_get_item_presences(with.view, found[i].items, found[i].count),
                        1U << (i ? GP_PRESENCE_HIDDEN : GP_PRESENCE_SHOWN));
        CHECK_OK(gp_view_set_visibility(with.view, found[1].items, found[1].count,
                                        GP_PRESENCE_GHOST, true, NULL));
        for (int i = 0; i < 2; i++) {
            CHECK_EQUAL(gp_view_get_item_presences(with.view, found[i].items, found[i].count),
                        1U << (i ? GP_PRESENCE_SHOWN : GP_PRESENCE_GHOST));
            gp_highlights_free(&found[i]);
        }
        rig_destroy(&with);
    }
}

TEST(a_click_on_a_cap_takes_the_piece_that_was_cut)
{
    const gp_section section = {.planes = {{{0, 0, -1}, 0}}, .plane_count = 1, .cap = true};
    rig with = rig_of(merged_cubes(false), 0);
    CHECK_OK(gp_scene_set_section(with.scene, &section, NULL));
    CHANGE(&with, grain, GP_GRAIN_PIECE);
    rig_click(&with, column(&with, 1), 0);
    rig_move(&with, column(&with, 2));
    CHECK(!strncmp(picture(&with) + 1, "ob", 2));
    set_selected(&with, GP_PRESENCE_HIDDEN, false);
    CHECK_TEXT(cuts(&with), "c.c");
    rig_destroy(&with);
}
