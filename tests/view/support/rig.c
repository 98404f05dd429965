#include "rig.h"

#include "gltf.h"

static gp_model *load_cubes(void)
{
    static const uint32_t indices[] = {4, 5, 7, 4, 7, 6, 0, 2, 3, 0, 3, 1, 1, 3, 7, 1, 7, 5,
                                       0, 4, 6, 0, 6, 2, 2, 6, 7, 2, 7, 3, 0, 1, 5, 0, 5, 4};
    float corners[24];
    for (int i = 0; i < 24; i++) corners[i] = (i / 3) >> (i % 3) & 1 ? 0.5F : -0.5F;
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 8, corners);
    test_gltf_indices(&gltf, COUNT_OF(indices), indices);
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){0, 2});
    test_gltf_floats(&gltf, "VEC3", 2, (float[]){2, 0, 0, 2, 2, 0});
    test_gltf_floats(&gltf, "VEC3", 2, (float[]){0, 0, 8, 0, 2, 8});
    test_gltf_json(&gltf,
                   "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
                   "'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.1}}],"
                   "'nodes':[{'mesh':0,'children':[1]},{'mesh':0,'translation':[0,0,-2]},"
                   "{'mesh':0,'translation':[2,0,0]},{'camera':0,'translation':[0,0,8]}],"
                   "'animations':[{'samplers':[{'input':2,'output':3},{'input':2,'output':4}],"
                   "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}},"
                   "{'sampler':1,'target':{'node':3,'path':'translation'}}]}]");
    return test_gltf_load(&gltf);
}

rig rig_create(test_heap *heap, const gp_renderer_options *drawing)
{
    gp_scene_options options = {0};
    if (heap) options.allocator = test_allocator(heap);
    rig with = {.model = load_cubes(), .scene = gp_scene_create(&options, NULL), .now = 100};
    REQUIRE(with.scene && gp_scene_add(with.scene, with.model, NULL, NULL, NULL) == GP_OK);
    with.picker = gp_picker_create(with.scene, NULL, NULL);
    with.renderer = drawing ? gp_renderer_create(with.scene, drawing, NULL) : NULL;
    with.view = gp_view_create(with.picker, with.renderer, NULL);
    REQUIRE(with.view && !drawing == !with.renderer);
    with.state = gp_view_get_state(with.view);
    CHECK_OK(gp_view_look_at(with.view, (gp_vec3){0, 0, 6}, (gp_vec3){0, 0, 0}, NULL));
    if (!drawing) rig_frame(&with, 0);
    return with;
}

void rig_destroy(rig *with)
{
    gp_view_destroy(with->view);
    if (with->renderer) gp_renderer_destroy(with->renderer);
    gp_picker_destroy(with->picker);
    gp_scene_destroy(with->scene);
    gp_model_release(with->model);
}

uint32_t rig_events(rig *with)
{
    uint32_t events = 0;
    for (gp_view_event event; (event = gp_view_poll(with->view));) events |= 1U << event;
    return events;
}

uint32_t rig_frame(rig *with, double seconds)
{
    uint32_t needs;
    with->now += seconds;
    CHECK_OK(gp_view_update(with->view, with->now, &needs, NULL));
    if (needs & GP_VIEW_NEEDS_DRAW) CHECK_OK(gp_view_draw(with->view, NULL));
    return needs;
}

gp_vec2 rig_pixel(const rig *with, double x, double y, double z)
{
    gp_vec2 pixel = {0, 0};
    CHECK(gp_camera_project(&gp_view_get_state(with->view)->camera, (gp_vec3){x, y, z}, &pixel));
    return pixel;
}

int32_t rig_node_at(rig *with, gp_vec2 pixel)
{
    gp_hit hit;
    CHECK_OK(gp_pick(with->picker, &with->state->camera, pixel, NULL, &hit, NULL));
    return hit.node;
}

void rig_move(rig *with, gp_vec2 pixel)
{
    gp_view_pointer(with->view, GP_POINTER_MOVE, 1, GP_BUTTON_LEFT, pixel.x, pixel.y, 0);
}

void rig_drag(rig *with, gp_button button, const gp_vec2 *path, size_t count, uint32_t modifiers)
{
    for (size_t i = 0; i <= count; i++) {
        gp_pointer_action action = i == 0      ? GP_POINTER_DOWN
                                   : i < count ? GP_POINTER_MOVE
                                               : GP_POINTER_UP;
        gp_vec2 at = path[i < count ? i : count - 1];
        gp_view_pointer(with->view, action, 1, button, at.x, at.y, modifiers);
    }
}

void rig_click(rig *with, gp_vec2 pixel, uint32_t modifiers)
{
    rig_drag(with, GP_BUTTON_LEFT, &pixel, 1, modifiers);
}

const char *rig_selected(rig *with)
{
    static char digits[16];
    const gp_view_state *state = gp_view_get_state(with->view);
    memset(digits, 0, sizeof digits);
    for (size_t i = 0; i < state->selection_count && i < 15; i++)
        digits[i] = (char)('0' + state->selection[i].target.node);
    return digits;
}
