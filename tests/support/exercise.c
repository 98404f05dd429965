#include "sample.h"

#include "base/error.h"
#include "base/table.h"
#include "raster/region.h"

#include <stdlib.h>

enum { SIZE = 12, MOST_PASSES = 2 };

/* Unlike REQUIRE, this is a crash, which is what a fuzzer looks for. */
static void insist(bool holds)
{
    if (!holds) abort();
}

static gp_status read_model(const gp_model *model)
{
    char text[64];
    insist(gp_model_json(model, "", text, sizeof text) >= strlen(text));
    for (int32_t i = 0; gp_model_accessor_layout(model, i); i++) {
        const gp_accessor *accessor = gp_model_accessor(model, i);
        if (!accessor) return GP_ERROR_MEMORY;
        float last[16];
        insist(!accessor->count ||
               gp_accessor_read_floats(accessor, accessor->count - 1, 1, last, NULL) == GP_OK);
    }
    for (int32_t i = 0; i < MOST_PASSES; i++) {
        gp_pixels pixels = {0};
        if (gp_model_decode_image(model, i, &pixels, NULL) == GP_ERROR_MEMORY)
            return GP_ERROR_MEMORY;
        gp_pixels_free(&pixels);
    }
    return GP_OK;
}

static gp_status follow_hit(gp_picker *picker, const gp_camera *camera, const gp_hit *hit)
{
    gp_anchor anchor;
    gp_anchor_state state;
    GPI_TRY(gp_anchor_from_hit(picker, hit, &anchor, NULL));
    GPI_TRY(gp_anchor_locate(picker, hit->placement, &anchor, camera, NULL, &state, NULL));
    if (hit->kind != GP_HIT_TRIANGLE) return GP_OK;
    gp_face face = {0};
    gp_status status = gp_face_find(picker, hit, NULL, &face, NULL);
    gp_face_free(&face);
    return status;
}

static gp_status use_tools(gp_picker *picker, const gp_camera *camera)
{
    gp_vec2 middle = {SIZE / 2.0, SIZE / 2.0};
    gp_snapped snapped;
    GPI_TRY(gp_snap(picker, camera, middle, &(gp_snap_options){.radius = 1}, &snapped, NULL));
    int32_t nodes[SIZE * SIZE];
    GPI_TRY(gp_map(picker, camera, NULL, &(gp_map_layers){.node = nodes}, NULL));
    gp_hits hits = {0};
    gp_status status = gp_drill(picker, camera, middle, NULL, &hits, NULL);
    gp_hits_free(&hits);
    GPI_TRY(status);
    gp_selection selection = {0};
    status = gp_select_rect(picker, camera, (gp_vec2){1, 1}, middle,
                            &(gp_region_options){.through = true}, &selection, NULL);
    gp_selection_free(&selection);
    return status;
}

/* `digest` sums up what was hit. */
static gp_status pick_around(gp_picker *picker, const gp_camera *camera, int *hits,
                             uint64_t *digest)
{
    const gp_model *model = gp_scene_model(gp_picker_scene(picker), 0);
    gp_hit hit, last = {0};
    *digest = 0;
    for (int y = 1; y < SIZE; y += 3) {
        for (int x = 1; x < SIZE; x += 3) {
            GPI_TRY(gp_pick(picker, camera, (gp_vec2){x + 0.4, y + 0.7},
                            &(gp_pick_options){.radius = 0.25}, &hit, NULL));
            *digest = gpi_hash(*digest + ((uint64_t)hit.node << 32 | hit.element));
            if (hit.kind == GP_HIT_NONE) continue;
            uint32_t vertices[3];
            insist(
                gp_model_element_vertices(model, hit.mesh, hit.primitive, hit.element, vertices));
            insist(gp_model_node(model, hit.node)->mesh == hit.mesh);
            last = hit;
            ++*hits;
        }
    }
    return last.kind == GP_HIT_NONE ? GP_OK : follow_hit(picker, camera, &last);
}

/* Boxes, finds, paints and hides features, and picks the rest. */
static gp_status use_features(gp_picker *picker, const gp_camera *camera, int32_t set)
{
    gp_scene *scene = gp_picker_scene(picker);
    const gp_vec2 corners[] = {{1, 1}, {SIZE - 3, SIZE - 3}};
    gp_selection boxed = {0};
    gp_highlights found = {0};
    gp_feature_options options = {.set = set, .ids = (uint32_t[]){0, 1, 255}, .id_count = 3};
    gp_status status = gpi_select_feature_ids(picker, camera, corners, 2,
                                              &(gp_region_options){.through = set, .inside = set},
                                              set, &boxed, NULL);
    if (!status) status = gp_features_find(scene, &options, &found, NULL);
    if (!status) status = gp_scene_set_opacity(scene, found.items, found.count, 0.5, NULL);
    if (!status)
        status = gp_scene_set_visibility(scene, found.items, found.count, GP_PRESENCE_HIDDEN, NULL);
    gp_selection_free(&boxed);
    gp_highlights_free(&found);
    GPI_TRY(status);
    gp_box box;
    GPI_TRY(gp_scene_bounds(scene, GP_NONE, GP_NONE, &box, NULL));
    for (int x = 1; x < SIZE; x += 3) {
        gp_hit hit;
        GPI_TRY(gp_pick(picker, camera, (gp_vec2){x, SIZE / 2.0}, NULL, &hit, NULL));
        gp_hit_surface_properties(scene, &hit, NULL, 0);
    }
    for (uint32_t row = 0; row < 2; row++)
        gp_model_properties(gp_scene_model(scene, 0), set, row, NULL, 0);
    return GP_OK;
}

static gp_status pose_and_pick(gp_scene *scene, gp_picker *picker, const gp_model *model, int *hits)
{
    gp_camera camera;
    GPI_TRY(
        gp_scene_frame(scene, &(gp_camera_options){.width = SIZE, .height = SIZE}, &camera, NULL));
    uint64_t before = 0, after = 0;
    GPI_TRY(pick_around(picker, &camera, hits, &before));
    for (int32_t i = 0; i < MOST_PASSES; i++) {
        const gp_animation *clip = gp_model_animation(model, i);
        if (clip)
            GPI_TRY(gp_scene_set_animation(scene, 0, i, 0.7 * clip->start + 0.3 * clip->end, NULL));
        if (gp_model_count(model, GP_KIND_VARIANT))
            GPI_TRY(gp_scene_set_variant(scene, 0, i - 1, NULL));
        gp_camera own = camera;
        if (gp_scene_camera(scene, 0, i, SIZE, SIZE, &own, NULL) == GP_ERROR_MEMORY)
            return GP_ERROR_MEMORY;
        GPI_TRY(pick_around(picker, &own, hits, &before));
        for (gp_tier tier = i ? GP_TIER_TREE : GP_TIER_CLUSTERS;
             tier <= (i ? GP_TIER_FLAT : GP_TIER_CLUSTERS); tier++) {
            GPI_TRY(gp_picker_prepare(picker, tier, NULL));
            GPI_TRY(pick_around(picker, &own, hits, &after));
            insist(before == after); /* every tier gives the same answers */
        }
    }
    GPI_TRY(use_tools(picker, &camera));
    GPI_TRY(use_features(picker, &camera, 0));
    return use_features(picker, &camera, 1);
}

gp_status test_exercise(const void *data, size_t size, gp_allocator allocator, int *hits)
{
    gp_load_options options = {
        .limits = {.memory = 1 << 20, .image_size = 256, .objects = 64, .amplification = 2},
        .allocator = allocator};
    gp_error error = {0};
    *hits = 0;
    gp_model *model = gp_model_load((gp_bytes){.data = data, .size = size}, &options, &error);
    gp_scene *scene =
        model ? gp_scene_create(&(gp_scene_options){.allocator = allocator}, &error) : NULL;
    gp_picker *picker =
        scene && gp_scene_add(scene, model, NULL, NULL, &error) == GP_OK
            ? gp_picker_create(scene, &(gp_picker_options){.threads.count = 1}, &error)
            : NULL;
    insist(picker || (error.status != GP_OK && error.message[0]));
    gp_status status = picker ? read_model(model) : error.status;
    if (status == GP_OK) status = pose_and_pick(scene, picker, model, hits);
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    gp_model_release(model);
    return status;
}
