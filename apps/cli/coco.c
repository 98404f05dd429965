#include "coco.h"

#include "files.h"
#include "map_folder.h"

#include <unistd.h>

static json_value read_summary(batch *output, size_t frame)
{
    return json_read_file(map_path(map_folder_of(output, frame), MAP_SUMMARY_NAME).text);
}

/* From the end, where a shard that finishes early soon meets a gap. */
static bool has_every_frame(batch *output)
{
    for (size_t frame = output->list->count; frame--;)
        if (access(map_path(map_folder_of(output, frame), MAP_SUMMARY_NAME).text, F_OK) != 0)
            return false;
    return true;
}

static void put(FILE *file, app_json *json)
{
    fwrite(json->text->data, 1, json->text->size, file);
    app_text_clear(json->text);
}

static void write_head(app_json *json, const asset_table *assets)
{
    json_begin_object(json, "info");
    json_string(json, "description", "Made by glpick");
    json_end_object(json);
    json_begin_array(json, "licenses");
    json_end_array(json);
    json_begin_array(json, "categories");
    for (size_t id = BACKGROUND_CLASS + 1; id < assets->class_count; id++) {
        json_break(json);
        json_begin_object(json, NULL);
        json_integer(json, "id", (int64_t)id);
        json_string(json, "name", assets->classes[id]);
        json_string(json, "supercategory", assets->classes[id]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_image(app_json *json, const frames *list, size_t frame, const json_value *summary)
{
    char name[32] = "color.png";
    if (list->numbered) snprintf(name, sizeof name, "%06zu/color.png", frame);
    json_break(json);
    json_begin_object(json, NULL);
    json_integer(json, "id", (int64_t)frame);
    json_string(json, "file_name", name);
    json_number(json, "width", json_get(json_get(summary, "camera"), "width")->number);
    json_number(json, "height", json_get(json_get(summary, "camera"), "height")->number);
    json_end_object(json);
}

/* `keys` are those of the box, the area and the segmentation. */
static void write_region(app_json *json, const json_value *region, const char *const keys[3])
{
    const json_value *box = json_get(region, "box"), *mask = json_get(region, "mask"),
                     *size = json_get(mask, "size");
    double n[4] = {0};
    for (size_t i = 0; i < box->count && i < 4; i++) n[i] = box->items[i].number;
    json_numbers(json, keys[0], (double[]){n[0], n[1], n[2] - n[0], n[3] - n[1]}, 4);
    json_number(json, keys[1], json_get(region, "pixels")->number);
    json_begin_object(json, keys[2]);
    json_begin_array(json, "size");
    for (size_t i = 0; i < size->count; i++) json_number(json, NULL, size->items[i].number);
    json_end_array(json);
    json_string(json, "counts", json_get(mask, "counts")->string);
    json_end_object(json);
}

static void write_annotations(app_json *json, size_t frame, const json_value *assets,
                              int64_t *last_id)
{
    for (size_t i = 0; i < assets->count; i++) {
        const json_value *asset = &assets->items[i], *amodal = json_get(asset, "amodal");
        double class_id = json_get(asset, "class_id")->number;
        if (class_id == BACKGROUND_CLASS || json_get(asset, "pixels")->number == 0) continue;
        json_break(json);
        json_begin_object(json, NULL);
        json_integer(json, "id", ++*last_id); /* COCO's evaluation takes 0 for no match */
        json_integer(json, "image_id", (int64_t)frame);
        json_number(json, "category_id", class_id);
        json_integer(json, "iscrowd", 0);
        json_number(json, "placement", json_get(asset, "placement")->number);
        write_region(json, asset, (const char *const[]){"bbox", "area", "segmentation"});
        if (amodal->type) {
            json_number(json, "visible_fraction", json_get(asset, "visible_fraction")->number);
            write_region(
                json, amodal,
                (const char *const[]){"amodal_bbox", "amodal_area", "amodal_segmentation"});
        }
        json_end_object(json);
    }
}

/* The annotations go straight to the file, and the images, which are small, wait in memory. */
bool coco_begin_file(batch *output)
{
    invocation *run = output->run;
    if (!has_every_frame(output)) return false;
    FILE *file = app_output_begin(map_path(output->folder, MAP_COCO_NAME).text, &run->error);
    must(run, file);
    app_json json = {.text = &(app_text){0}}, images = {.text = &(app_text){0}};
    json_begin_object(&json, NULL);
    write_head(&json, &output->list->assets);
    json_begin_array(&json, "annotations");
    int64_t last_id = 0;
    bool whole = true;
    for (size_t frame = 0; whole && frame < output->list->count; frame++) {
        json_value summary = read_summary(output, frame);
        whole = json_get(&summary, "assets")->type == JSON_ARRAY;
        if (!whole)
            warn(run,
                 "frame %zu is damaged, so there is no new " MAP_COCO_NAME
                 "; --resume makes it again",
                 frame);
        write_image(&images, output->list, frame, &summary);
        write_annotations(&json, frame, json_get(&summary, "assets"), &last_id);
        put(file, &json);
        json_free(&summary);
    }
    json_end_array(&json);
    json_begin_array(&json, "images");
    put(file, &json);
    put(file, &images);
    json_end_array(&json);
    json_end_object(&json);
    json_end_line(&json);
    put(file, &json);
    app_text_free(json.text);
    app_text_free(images.text);
    if (!whole) app_outputs_abandon();
    return whole;
}
