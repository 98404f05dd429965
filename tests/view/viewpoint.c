#include "feature_strip.h"
#include "rig.h"

#include <stdio.h>

/* The last two stay valid. */
static const char *saved(rig *with)
{
    static char texts[2][4096];
    static int turn;
    char *text = texts[turn ^= 1];
    size_t size = gp_view_save_viewpoint(with->view, GP_NONE, text, sizeof *texts);
    CHECK(size > 0 && size < sizeof *texts);
    return text;
}

static gp_status restore(rig *with, const char *text, gp_error *error)
{
    return gp_view_restore_viewpoint(with->view, GP_NONE, text, strlen(text), error);
}

/* A viewpoint with a camera and these members, with ' for ". */
static const char *viewpoint(const char *members)
{
    static char text[1024];
    snprintf(
        text, sizeof text,
        "{'format':'glpick-viewpoint','version':1,'camera':{'eye':[0,0,6],'target':[0,0,0]}%s%s}",
        *members ? "," : "", members);
    for (char *at = text; (at = strchr(at, '\''));) *at = '"';
    return text;
}

/* The cubes, and above them the strip of features, whose node 0 is named "near". */
static rig two_models(test_heap *heap)
{
    rig with = rig_create(heap, NULL);
    gp_model *strip = test_feature_strip();
    gp_mat4 raised = gp_mat4_identity();
    raised.m[13] = 5;
    CHECK_OK(
        gp_scene_add(with.scene, strip, &(gp_placement_options){.transform = &raised}, NULL, NULL));
    gp_model_release(strip);
    return with;
}

static gp_highlight elements_of(gp_placement placement, int32_t node, const uint32_t *elements,
                                size_t count)
{
    return (gp_highlight){{placement, .has_node = true, .node = node, .has_primitive = true},
                          elements,
                          .element_count = count};
}

static gp_highlight texture_features(const uint32_t *ids, size_t count)
{
    gp_highlight item = elements_of(1, 0, ids, count);
    item.has_feature_set = true;
    item.feature_set = 1;
    return item;
}

static void set_up(rig *with)
{
    gp_view *view = with->view;
    CHECK_OK(gp_scene_set_animation(with->scene, 0, 0, 1, NULL));
    CHANGE(with, tool, GP_TOOL_DISTANCE);
    CHANGE(with, measure_axis, GP_AXIS_Y);
    rig_click(with, rig_pixel(with, -0.49, -0.49, 0.5), 0);
    rig_click(with, rig_pixel(with, 1.51, 1.49, 0.5), 0);
    gp_highlight kept[] = {{.target = {.has_node = true, .node = FRONT}},
                           {.target = {1, .has_node = true, .without_subtree = true}}};
    CHECK_OK(gp_view_set_visibility(view, kept, 2, GP_PRESENCE_GHOST, true, NULL));
    gp_highlight hidden[] = {elements_of(0, FRONT, (uint32_t[]){0, 1}, 2),
                             texture_features((uint32_t[]){6}, 1)};
    CHECK_OK(gp_view_set_visibility(view, hidden, 2, GP_PRESENCE_HIDDEN, false, NULL));
    gp_highlight selected[] = {elements_of(0, BEHIND, (uint32_t[]){2, 3, 7}, 3),
                               texture_features((uint32_t[]){5, 261}, 2)};
    CHECK_OK(gp_view_select(view, selected, 2, GP_SELECT_REPLACE, NULL));
    CHECK_OK(gp_view_set_section(view, (gp_vec3){0, 0, 1}, 0.01, NULL));
    CHECK_OK(gp_view_look_at(view, (gp_vec3){0, 2, 20}, (gp_vec3){0, 2, 0}, NULL));
    CHECK_OK(gp_view_set_lens(view, 0.5, true, NULL));
}

/* Which of the strip's four columns are picked. */
static const char *columns(rig *with)
{
    static char seen[5];
    for (int i = 0; i < 4; i++)
        seen[i] = rig_node_at(with, rig_pixel(with, i - 1.5, 5.3, 0)) == 0 ? 'x' : '.';
    return seen;
}

TEST(all_of_a_view_comes_back_in_another)
{
    rig with = two_models(NULL), other = two_models(NULL);
    set_up(&with);
    const char *text = saved(&with);
    CHECK_OK(restore(&other, text, NULL));
    CHECK_TEXT(saved(&other), text);
    CHECK_TEXT(columns(&other), "x.xx");
    CHECK_EQUAL(rig_node_at(&other, rig_pixel(&other, 0, 0, 0.5)), BEHIND);
    CHECK_EQUAL(rig_node_at(&other, rig_pixel(&other, 2, 1, 0.5)), GP_NONE);
    CHECK(other.state->isolation == GP_PRESENCE_GHOST && other.state->camera.orthographic);
    CHECK_NEAR(other.state->fov, 0.5, 0);
    CHECK_VEC3(other.state->section_normal, 0, 0, 1, 0);
    REQUIRE(other.state->selection_count == 2 && other.state->measurement_count == 1);
    CHECK(other.state->selection[1].has_feature_set &&
          other.state->selection[1].elements[1] == 261);
    CHECK_NEAR(other.state->measurement.distance, 2, 1e-6);
    CHECK_OK(gp_scene_set_animation(other.scene, 0, 0, 2, NULL));
    rig_frame(&other, 0);
    CHECK_NEAR(other.state->measurement.distance, 3, 1e-6);

    CHECK_OK(restore(&other, viewpoint(""), NULL));
    CHECK(!other.state->presence_count && !other.state->selection_count &&
          !other.state->measurement_count && !gp_scene_get_section(other.scene).plane_count);
    rig_destroy(&with);
    rig_destroy(&other);
}

TEST(a_texture_that_is_hidden_but_for_one_feature_stays_so)
{
    rig with = two_models(NULL), other = two_models(NULL);
    gp_highlight whole = {.target.placement = 1}, one = texture_features((uint32_t[]){7}, 1);
    CHECK_OK(gp_view_set_visibility(with.view, &whole, 1, GP_PRESENCE_HIDDEN, false, NULL));
    CHECK_OK(gp_view_set_visibility(with.view, &one, 1, GP_PRESENCE_SHOWN, false, NULL));
    CHECK_OK(gp_view_look_at(with.view, (gp_vec3){0, 5, 9}, (gp_vec3){0, 5, 0}, NULL));
    CHECK_OK(restore(&other, saved(&with), NULL));
    CHECK_TEXT(columns(&other), "..x.");
    REQUIRE(gp_view_list_visibility(other.view, GP_PRESENCE_SHOWN, &one, 1) == 1);
    CHECK(one.element_count == 1 && one.elements[0] == 7);
    rig_destroy(&with);
    rig_destroy(&other);
}

TEST(an_isolation_does_not_bring_back_what_an_override_hides)
{
    rig with = rig_create(NULL, NULL);
    gp_target behind = node_target(BEHIND), group = {.has_node = true, .node = FRONT};
    gp_scene_set_override(with.scene, &behind, &(gp_override){.presence = GP_PRESENCE_HIDDEN},
                          NULL);
    CHECK_OK(gp_view_set_presence(with.view, &group, 1, GP_PRESENCE_HIDDEN, true, NULL));
    CHECK_OK(restore(&with, saved(&with), NULL));
    CHECK_EQUAL(gp_view_get_presences(with.view, &behind), 1U << GP_PRESENCE_HIDDEN);
    rig_destroy(&with);
}

TEST(a_followed_camera_and_the_end_of_an_eased_move_are_saved)
{
    rig with = rig_create(NULL, NULL), other = rig_create(NULL, NULL);
    CHANGE(&with, ease, 1);
    CHECK_OK(gp_view_look_at(with.view, (gp_vec3){9, 0, 0}, (gp_vec3){1, 0, 0}, NULL));
    rig_frame(&with, 0);
    CHECK(rig_frame(&with, 0.3) & GP_VIEW_NEEDS_UPDATE);
    CHECK_OK(restore(&other, saved(&with), NULL));
    CHECK_VEC3(other.state->camera.eye, 9, 0, 0, 1e-12);
    CHECK_VEC3(other.state->target, 1, 0, 0, 1e-12);
    CHECK_OK(gp_view_follow_camera(with.view, 0, 0, NULL));
    CHECK_OK(restore(&other, saved(&with), NULL));
    CHECK_EQUAL(other.state->file_camera, 0);
    rig_destroy(&with);
    rig_destroy(&other);
}

TEST(a_name_outranks_a_number_and_models_count_from_the_first)
{
    rig with = two_models(NULL);
    const char *text = viewpoint("'selected':[{'node':1,'name':'near'},{'model':1,'node':2}]");
    CHECK_OK(gp_view_restore_viewpoint(with.view, 1, text, strlen(text), NULL));
    CHECK_TEXT(rig_selected(&with), "20");
    char again[1024];
    gp_view_save_viewpoint(with.view, 1, again, sizeof again);
    CHECK(strstr(again, "{\"model\": 1, \"node\": 2}") && strstr(again, "{\"node\": 0, \"name\""));
    CHECK(gp_is_viewpoint(again, 60) && !gp_is_viewpoint("{\"format\":{}}", 13));
    rig_destroy(&with);
}

TEST(a_fault_names_its_place_and_changes_nothing)
{
    static const struct {
        const char *members, *where, *words;
        gp_status status;
    } cases[] = {
        {"'version':2", "/version", "version 1", GP_ERROR_UNSUPPORTED},
        {"'format':'other'", "", "`format`", GP_ERROR_FORMAT},
        {"'hidden':[", "", "line 1", GP_ERROR_FORMAT},
        {"'camera':null", "", "`camera` is missing", GP_ERROR_FORMAT},
        {"'camera':{'eye':[0,0],'target':[0,0,0]}", "/camera/eye", "three", GP_ERROR_FORMAT},
        {"'camera':{'eye':[0,0,0],'target':[0,0,0]}", "/camera", "differ", GP_ERROR_ARGUMENT},
        {"'camera':{'eye':[0,0,1],'target':[0,0,0],'fov':45}", "/camera/fov", "radians",
         GP_ERROR_FORMAT},
        {"'follows':{'camera':3}", "/follows", "camera", GP_ERROR_ARGUMENT},
        {"'poses':[{},{'clip':0}]", "/poses/1", "animation", GP_ERROR_ARGUMENT},
        {"'section':{'planes':[{'normal':[0,0,0],'offset':1}]}", "/section/planes", "normal",
         GP_ERROR_ARGUMENT},
        {"'section':{'planes':[{},{},{},{},{},{},{}]}", "/section/planes", "six", GP_ERROR_FORMAT},
        {"'isolated':{'items':[]}", "/isolated", "`others`", GP_ERROR_FORMAT},
        {"'steps':[{'node':0,'as':'gone'}]", "/steps/0/as", "list's name", GP_ERROR_FORMAT},
        {"'hidden':[{'as':'shown'}]", "/hidden/0/as", "has no", GP_ERROR_FORMAT},
        {"'hidden':{}", "/hidden", "array", GP_ERROR_FORMAT},
        {"'hidden':[{'node':0},3]", "/hidden/1", "object", GP_ERROR_FORMAT},
        {"'hidden':[{'id':'x'}]", "/hidden/0/id", "`id`", GP_ERROR_FORMAT},
        {"'hidden':[{'node':'0'}]", "/hidden/0/node", "whole number", GP_ERROR_FORMAT},
        {"'hidden':[{'node':9}]", "/hidden/0", "node", GP_ERROR_ARGUMENT},
        {"'hidden':[{'model':2}]", "/hidden/0", "2 are open", GP_ERROR_ARGUMENT},
        {"'hidden':[{'node':0,'primitive':0,'runs':[]}]", "/hidden/0/runs", "one run",
         GP_ERROR_FORMAT},
        {"'ghosted':[{'node':0,'primitive':0,'runs':[[10,3]]}]", "/ghosted/0/runs/0", "past",
         GP_ERROR_ARGUMENT},
        {"'hidden':[{'model':1,'node':0,'primitive':0,'featureSet':1,'runs':[[0,4e9]]}]",
         "/hidden/0/runs/0", "limit", GP_ERROR_LIMIT},
        {"'hidden':[{'node':0,'primitive':0,'featureSet':0,'except':[[0,1]]}]", "/hidden/0", "set",
         GP_ERROR_ARGUMENT},
        {"'measurements':[{'points':[{}]}]", "/measurements/0/points", "two", GP_ERROR_FORMAT},
        {"'hidden':[{}],'selected':[{'name':'gone'}]", "/selected/0/name", "\"gone\"",
         GP_ERROR_ARGUMENT}};
    rig with = two_models(NULL);
    set_up(&with);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("%s", cases[i].members);
        const char *before = saved(&with);
        gp_error error = {0};
        CHECK_EQUAL(restore(&with, viewpoint(cases[i].members), &error), cases[i].status);
        test_check_error(&error, cases[i].status, cases[i].where, cases[i].words);
        CHECK_TEXT(saved(&with), before);
        CHECK_TEXT(columns(&with), "x.xx");
    }
    rig_destroy(&with);
}

TEST(damaged_text_and_failed_allocations_restore_all_or_nothing)
{
    test_heap heap = {0};
    rig with = two_models(&heap);
    set_up(&with);
    char whole[4096], damaged[4096], plain[4096];
    size_t size = gp_view_save_viewpoint(with.view, GP_NONE, whole, sizeof whole);
    CHECK_OK(restore(&with, viewpoint("'poses':[{}],'hidden':[{'node':2}]"), NULL));
    gp_view_save_viewpoint(with.view, GP_NONE, plain, sizeof plain);
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        memcpy(damaged, whole, size + 1);
        damaged[test_random_below(&seed, (uint32_t)size)] = "0179-e.]},\"x"[i % 12];
        if (restore(&with, damaged, NULL) == GP_OK) CHECK_OK(restore(&with, plain, NULL));
        CHECK_TEXT(saved(&with), plain);
    }
    size_t nth = 1;
    for (gp_status status = GP_ERROR_MEMORY; status == GP_ERROR_MEMORY; nth++) {
        heap.fail_at = heap.allocations + nth;
        status = restore(&with, whole, NULL);
        heap.fail_at = 0;
        CHECK_TEXT(saved(&with), status == GP_OK ? whole : plain);
    }
    CHECK(nth > 10);
    rig_destroy(&with);
    CHECK_EQUAL(heap.live, 0);
}
