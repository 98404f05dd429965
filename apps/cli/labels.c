#include "labels.h"

#include <math.h>
#include <stdlib.h>

/* An asset's bounds in its model's own space, for one moment of one clip. */
struct asset_box {
    bool known;
    int32_t clip;
    double time;
    gp_box box;
};

/* A mask in COCO's compressed run lengths: down the columns, from a run of zeros. Start it zeroed.
 */
typedef struct mask {
    app_text counts;
    int64_t earlier[2]; /* the last two runs */
    size_t run_count, run_start;
    map_extent extent;
} mask;

/* From the fourth on, a run is given as its difference from the last of its kind. The number goes
 * five bits to a character, lowest first, with a sixth bit on all but the last. */
static void end_run(mask *self, size_t at)
{
    int64_t length = (int64_t)(at - self->run_start), *like = &self->earlier[self->run_count % 2];
    int64_t rest = self->run_count++ > 2 ? length - *like : length;
    *like = length;
    self->run_start = at;
    for (; rest < -16 || rest > 15; rest = (rest - (rest & 31)) / 32)
        app_text_add(&self->counts, &(char){(char)('0' + 32 + (rest & 31))}, 1);
    app_text_add(&self->counts, &(char){(char)('0' + (rest & 31))}, 1);
}

/* One for each placement, in one walk. */
static mask *visible_masks(const map *maps, size_t count)
{
    const int32_t *placements = maps->layers[APP_LAYER_PLACEMENT];
    mask *masks = app_zeroed(count, sizeof *masks);
    gp_placement before = GP_NONE;
    for (uint32_t x = 0; x < maps->width; x++) {
        for (uint32_t y = 0; y < maps->height; y++) {
            gp_placement now = placements[y * maps->width + x];
            if (now != GP_NONE) map_extent_add(&masks[now].extent, x, y);
            if (now == before) continue;
            if (before != GP_NONE) end_run(&masks[before], x * maps->height + y);
            if (now != GP_NONE) end_run(&masks[now], x * maps->height + y);
            before = now;
        }
    }
    return masks;
}

static mask amodal_mask(const map *maps, size_t plane)
{
    const uint8_t *inside =
        (const uint8_t *)maps->layers[APP_LAYER_AMODAL] + plane * maps->width * maps->height;
    mask found = {0};
    for (uint32_t x = 0; x < maps->width; x++) {
        for (uint32_t y = 0; y < maps->height; y++) {
            uint8_t now = inside[y * maps->width + x];
            if (now) map_extent_add(&found.extent, x, y);
            if (now != found.run_count % 2) end_run(&found, x * maps->height + y);
        }
    }
    return found;
}

/* Its pixels, box and run lengths, as members. It frees the mask. */
static void json_mask(app_json *json, const map *maps, mask *self)
{
    end_run(self, maps->width * maps->height);
    json_integer(json, "pixels", (int64_t)self->extent.pixels);
    if (self->extent.pixels) json_integers(json, "box", self->extent.box, 4);
    else json_null(json, "box");
    json_begin_object(json, "mask");
    json_vec2(json, "size", (gp_vec2){(double)maps->height, (double)maps->width});
    json_string(json, "counts", self->counts.data);
    json_end_object(json);
    app_text_free(&self->counts);
}

/* The scene gives bounds in the world, so the asset stands at the origin for a moment. */
static gp_box model_box(invocation *run, struct asset_box *kept, gp_placement placement,
                        int32_t clip, double time)
{
    if (kept->known && kept->clip == clip && kept->time == time) return kept->box;
    gp_scene *scene = run->stage.scene;
    gp_mat4 identity = gp_mat4_identity(), transform = app_stage_transform(&run->stage, placement);
    *kept = (struct asset_box){.known = true, .clip = clip, .time = time};
    check(run, gp_scene_set_transform(scene, placement, GP_NONE, GP_SPACE_WORLD, &identity,
                                      &run->cause));
    check(run, gp_scene_bounds(scene, placement, GP_NONE, &kept->box, &run->cause));
    check(run, gp_scene_set_transform(scene, placement, GP_NONE, GP_SPACE_WORLD, &transform,
                                      &run->cause));
    return kept->box;
}

static void json_box_3d(app_json *json, gp_box box, const gp_mat4 *to_world)
{
    if (box.min.x > box.max.x) {
        json_null(json, "box_3d");
        return;
    }
    json_begin_object(json, "box_3d");
    json_vec3(json, "min", box.min);
    json_vec3(json, "max", box.max);
    json_begin_array(json, "corners");
    for (int i = 0; i < 8; i++)
        json_vec3(json, NULL, gp_mat4_transform_point(to_world, box_corner(box, i)));
    json_end_array(json);
    json_end_object(json);
}

static void json_pose(app_json *json, invocation *run, map *maps, gp_placement placement)
{
    int32_t clip = GP_NONE;
    double time = 0;
    gp_scene_get_animation(run->stage.scene, placement, &clip, &time, NULL);
    if (clip == GP_NONE) time = 0;
    json_index(json, "animation", clip);
    json_number(json, "time", clip == GP_NONE ? NAN : time);
    gp_mat4 to_world = app_stage_transform(&run->stage, placement);
    gp_mat4 extrinsics = view_world_to_camera(&run->stage.camera),
            to_camera = gp_mat4_multiply(&extrinsics, &to_world);
    json_matrix(json, "model_to_world", &to_world);
    json_matrix(json, "model_to_camera", &to_camera);
    json_box_3d(json, model_box(run, &maps->boxes[placement], placement, clip, time), &to_world);
}

void json_asset_labels(app_json *json, invocation *run, const frames *list, map *maps)
{
    if (!maps->boxes) maps->boxes = app_zeroed(run->stage.count, sizeof *maps->boxes);
    mask *masks = visible_masks(maps, run->stage.count);
    json_begin_array(json, "assets");
    for (size_t i = 0; i < maps->present_count; i++) {
        gp_placement placement = maps->present[i];
        const view_asset *asset = list->assets.shown[placement];
        int32_t class_id = assets_class_id(&list->assets, placement);
        json_break(json);
        json_begin_object(json, NULL);
        json_index(json, "placement", placement);
        json_string(json, "file", run->settings.files[placement].path);
        json_string(json, "name", asset ? asset->name : NULL);
        json_string(json, "class", list->assets.classes[class_id]);
        json_integer(json, "class_id", class_id);
        json_pose(json, run, maps, placement);
        json_mask(json, maps, &masks[placement]);
        if (maps->layers[APP_LAYER_AMODAL]) {
            mask whole = amodal_mask(maps, i);
            double seen = (double)masks[placement].extent.pixels;
            json_number(json, "visible_fraction",
                        whole.extent.pixels ? seen / (double)whole.extent.pixels : 0);
            json_begin_object(json, "amodal");
            json_mask(json, maps, &whole);
            json_end_object(json);
        }
        json_end_object(json);
    }
    json_end_array(json);
    free(masks);
}
