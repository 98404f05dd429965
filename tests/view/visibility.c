#include "rig.h"

static const gp_target family = {.has_node = true, .node = FRONT};

/* A letter for each cube: shown, hidden, ghost or passive. */
static const char *cubes(rig *with)
{
    static char letters[4];
    for (int32_t node = 0; node < 3; node++) {
        gp_target target = node_target(node);
        letters[node] = "?shgp"[__builtin_ctz(gp_view_get_presences(with->view, &target))];
    }
    return letters;
}

static void set(rig *with, gp_target target, gp_presence presence, bool others)
{
    CHECK_OK(gp_view_set_presence(with->view, &target, 1, presence, others, NULL));
}

TEST(colouring_leaves_what_is_hidden_or_isolated_as_it_was)
{
    static const gp_override red = {.has_color = true, .color = {1, 0, 0}};
    for (int isolates = 0; isolates < 2; isolates++) {
        rig with = rig_create(NULL, NULL);
        gp_target front = node_target(FRONT);
        set(&with, front, GP_PRESENCE_HIDDEN, isolates);
        CHECK_OK(gp_scene_set_override(with.scene, &front, &red, NULL));
        CHECK_OK(gp_scene_set_override(with.scene, &(gp_target){0}, &red, NULL));
        CHECK_TEXT(cubes(&with), isolates ? "shh" : "hss");
        CHECK_OK(gp_scene_clear_overrides(with.scene, GP_NONE, NULL));
        CHECK_EQUAL(rig_node_at(&with, (gp_vec2){410, 305}), isolates ? FRONT : BEHIND);
        CHECK_TEXT(cubes(&with), isolates ? "shh" : "hss");
        rig_destroy(&with);
    }
}

TEST(the_last_word_on_a_part_holds_however_it_was_named)
{
    rig with = rig_create(NULL, NULL);
    set(&with, (gp_target){.has_node = true, .has_primitive = true}, GP_PRESENCE_GHOST, false);
    CHECK_TEXT(cubes(&with), "gss");
    set(&with, family, GP_PRESENCE_HIDDEN, false);
    CHECK_TEXT(cubes(&with), "hhs");
    set(&with, node_target(FRONT), GP_PRESENCE_HIDDEN, true);
    CHECK_TEXT(cubes(&with), "shh");
    set(&with, node_target(SIDE), GP_PRESENCE_GHOST, true);
    CHECK_TEXT(cubes(&with), "ghs");
    set(&with, (gp_target){.has_material = true, .material = GP_NONE}, GP_PRESENCE_SHOWN, false);
    CHECK_TEXT(cubes(&with), "sss");
    CHECK(!with.state->presence_count && !with.state->isolation);
    rig_destroy(&with);
}

TEST(the_callers_presences_hold_until_a_part_is_shown)
{
    rig with = rig_create(NULL, NULL);
    gp_target behind = node_target(BEHIND), side = node_target(SIDE);
    CHECK_OK(gp_scene_set_override(with.scene, &behind,
                                   &(gp_override){.presence = GP_PRESENCE_HIDDEN}, NULL));
    CHECK_OK(gp_scene_set_override(with.scene, &side,
                                   &(gp_override){.presence = GP_PRESENCE_PASSIVE}, NULL));
    set(&with, family, GP_PRESENCE_HIDDEN, true);
    CHECK_TEXT(cubes(&with), "shh");
    set(&with, behind, GP_PRESENCE_HIDDEN, true);
    set(&with, side, GP_PRESENCE_SHOWN, false);
    CHECK_TEXT(cubes(&with), "hsp");
    CHECK_OK(gp_view_show_all(with.view, NULL));
    CHECK_TEXT(cubes(&with), "shp");
    rig_destroy(&with);
}

TEST(hiding_a_face_opens_it_to_picks_rays_and_maps)
{
    static const gp_vec2 centre = {410.5, 305.5};
    rig with = rig_create(NULL, NULL);
    CHANGE(&with, grain, GP_GRAIN_FACE);
    rig_click(&with, centre, 0);
    CHECK(gp_view_key(with.view, 'h', 0));
    gp_target front = node_target(FRONT);
    CHECK_EQUAL(gp_view_get_presences(with.view, &front),
                1U << GP_PRESENCE_SHOWN | 1U << GP_PRESENCE_HIDDEN);
    for (int prepared = 0; prepared < 2; prepared++) {
        gp_hit hit;
        CHECK_EQUAL(rig_node_at(&with, centre), BEHIND);
        CHECK_OK(gp_pick_ray(with.picker, (gp_ray){{0, 5, 0.1}, {0, -1, 0}}, NULL, &hit, NULL));
        CHECK_EQUAL(hit.node, FRONT);
        gp_surface_point inner;
        gp_rays ray = {1, .origins.data = (float[]){0.1F, 0.2F, 5},
                       .directions.data = (float[]){0, 0, -1}};
        CHECK_OK(gp_raycast(with.picker, &ray, NULL, &inner, NULL));
        CHECK_NEAR(inner.distance, 5.5, 1e-6);
        static int32_t nodes[600][800];
        CHECK_OK(
            gp_map(with.picker, &with.state->camera, NULL, &(gp_map_layers){.node = *nodes}, NULL));
        CHECK_EQUAL(nodes[305][410], BEHIND);
        CHECK_OK(gp_picker_prepare(with.picker, GP_TIER_DEFAULT, NULL));
    }

    gp_highlight listed;
    REQUIRE(gp_view_list_visibility(with.view, GP_PRESENCE_HIDDEN, &listed, 1) == 1);
    CHECK(listed.element_count == 2 && listed.elements[1] == 1);
    CHECK_OK(gp_view_set_visibility(with.view, &listed, 1, GP_PRESENCE_HIDDEN, true, NULL));
    CHECK(rig_node_at(&with, centre) == FRONT && with.state->isolation == GP_PRESENCE_HIDDEN);
    set(&with, (gp_target){0}, GP_PRESENCE_SHOWN, false);
    CHECK_EQUAL(with.state->presence_count, 0);
    rig_destroy(&with);
}

TEST(the_lists_bring_any_visibility_back)
{
    static const gp_presence order[] = {GP_PRESENCE_INHERIT, GP_PRESENCE_GHOST, GP_PRESENCE_HIDDEN};
    rig with = rig_create(NULL, NULL);
    uint64_t seed = 2;
    for (int step = 0; step < 500; step++) {
        test_case("step %d", step);
        int32_t node = (int32_t)test_random_below(&seed, 4);
        gp_presence presence = (gp_presence)(1 + test_random_below(&seed, 3));
        set(&with, node == 3 ? family : node_target(node), presence,
            presence != GP_PRESENCE_SHOWN && !test_random_below(&seed, 3));
        char before[4];
        memcpy(before, cubes(&with), sizeof before);
        gp_highlight items[3][3];
        size_t counts[3];
        gp_presence isolation = with.state->isolation;
        for (int i = 0; i < 3; i++)
            counts[i] = gp_view_list_visibility(with.view, order[i], items[i], 3);
        CHECK_OK(gp_view_show_all(with.view, NULL));
        for (int i = 0; i < 3; i++)
            CHECK_OK(gp_view_set_visibility(with.view, items[i], counts[i],
                                            i ? order[i] : isolation, !i, NULL));
        CHECK_TEXT(cubes(&with), before);
    }
    rig_destroy(&with);
}
