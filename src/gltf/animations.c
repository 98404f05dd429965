#include "gltf/animations.h"

#include "gltf/cameras.h"
#include "gltf/fields.h"
#include "gltf/materials.h"
#include "json/pointer.h"

/* Aims a channel at a node's property. `name` may end in the number of a single weight. */
static void aim_at_node(const gp_model *model, const char *name, gp_channel *channel,
                        gpi_track *track)
{
    static const struct {
        const char *name;
        uint8_t width;
    } properties[] = {[GP_PATH_TRANSLATION] = {"translation", 3},
                      [GP_PATH_ROTATION] = {"rotation", 4},
                      [GP_PATH_SCALE] = {"scale", 3},
                      [GP_PATH_WEIGHTS] = {"weights", 0},
                      [GP_PATH_VISIBLE] = {"extensions/KHR_node_visibility/visible", 1},
                      [GP_PATH_SELECTABLE] = {"extensions/KHR_node_selectability/selectable", 1},
                      [GP_PATH_HOVERABLE] = {"extensions/KHR_node_hoverability/hoverable", 1}};
    const gp_mesh *mesh = gp_model_mesh(model, model->nodes[channel->target].mesh);
    uint32_t weight_count = mesh ? mesh->weight_count : 0;
    for (gp_path path = GP_PATH_TRANSLATION; path < GPI_COUNT_OF(properties); path++) {
        if (*name != *properties[path].name || strcmp(name, properties[path].name) != 0) continue;
        channel->path = path;
        track->width = path == GP_PATH_WEIGHTS ? weight_count : properties[path].width;
        if (path >= GP_PATH_VISIBLE) channel->interpolation = GP_INTERPOLATION_STEP;
        return;
    }
    uint32_t weight = 0;
    if (gpi_skip(&name, "weights/") && gpi_parse_index(&name, &weight) && !*name &&
        weight < weight_count) {
        channel->path = GP_PATH_WEIGHTS;
        *track = (gpi_track){.width = 1, .field = weight};
    }
}

static void aim_by_pointer(const gp_model *model, gp_channel *channel, gpi_track *track)
{
    const char *rest = channel->pointer;
    gp_kind kind = gpi_skip(&rest, "/nodes/")       ? GP_KIND_NODE
                   : gpi_skip(&rest, "/materials/") ? GP_KIND_MATERIAL
                   : gpi_skip(&rest, "/cameras/")   ? GP_KIND_CAMERA
                                                    : GP_KIND_LIGHT;
    uint32_t index = 0;
    if ((kind == GP_KIND_LIGHT && !gpi_skip(&rest, "/extensions/KHR_lights_punctual/lights/")) ||
        !gpi_parse_index(&rest, &index) || index >= model->counts[kind] || *rest != '/')
        return;
    channel->target = (int32_t)index;
    if (kind == GP_KIND_NODE) {
        aim_at_node(model, rest + 1, channel, track);
        return;
    }
    const gpi_field *field =
        kind == GP_KIND_MATERIAL
            ? gpi_find_material_field(&model->materials[index], rest, &track->field)
            : gpi_find_field(kind == GP_KIND_CAMERA ? gpi_camera_fields : gpi_light_fields, rest,
                             &track->field);
    if (!field) return;
    track->width = field->argument;
    channel->path = kind == GP_KIND_MATERIAL ? GP_PATH_MATERIAL
                    : kind == GP_KIND_CAMERA ? GP_PATH_CAMERA
                                             : GP_PATH_LIGHT;
}

typedef struct sampler_json {
    gp_interpolation interpolation;
    int32_t input, output;
} sampler_json;

#define OWNER sampler_json
static const gpi_field sampler_fields[] = {
    GPI_REQUIRED("input", INDEX, input, GP_KIND_ACCESSOR),
    GPI_REQUIRED("output", INDEX, output, GP_KIND_ACCESSOR),
    GPI_WORD("interpolation", interpolation, "LINEAR\0STEP\0CUBICSPLINE\0", GPI_IS_OPTIONAL),
    {0}};
#undef OWNER

typedef struct channel_json {
    uint32_t sampler;
    int32_t node;
    const char *path, *pointer;
} channel_json;

#define OWNER channel_json
static const gpi_field channel_fields[] = {
    GPI_REQUIRED("sampler", U32, sampler, 0),
    GPI_NESTED("target", GPI_FIELD("node", INDEX, node, GP_KIND_NODE),
               GPI_FIELD("path", TEXT, path, 0),
               GPI_NESTED("extensions", GPI_NESTED("KHR_animation_pointer",
                                                   GPI_FIELD("pointer", TEXT, pointer, 0)))),
    {0}};
#undef OWNER

static bool read_channel(gp_loader *loader, const gpi_json *json, const sampler_json *samplers,
                         uint32_t sampler_count, gp_channel *channel, gpi_track *track)
{
    channel_json read = {.node = GP_NONE};
    if (!gpi_read_fields(loader, json, channel_fields, &read)) return false;
    gpi_model_builder *builder = gpi_at(&loader->builder, json);
    if (read.sampler >= sampler_count)
        return GPI_MALFORMED(builder, "/sampler", "there is no sampler %u; the animation has %u",
                             read.sampler, sampler_count);
    sampler_json sampler = samplers[read.sampler];
    if (sampler.input == GP_NONE) return true;
    *channel = (gp_channel){.target = read.node,
                            .interpolation = sampler.interpolation,
                            .input = sampler.input,
                            .output = sampler.output,
                            .pointer = read.pointer};
    if (read.pointer) aim_by_pointer(builder->model, channel, track);
    else if (read.path && read.node != GP_NONE)
        aim_at_node(builder->model, read.path, channel, track);
    if (channel->path != GP_PATH_UNKNOWN) return true;
    channel->target = GP_NONE;
    if (read.pointer || (read.path && read.node != GP_NONE))
        gpi_warn(builder, "/target", "%s cannot be animated",
                 read.pointer ? read.pointer : read.path);
    return true;
}

typedef struct animation_json {
    const char *name;
    const gpi_json *channels, *samplers;
} animation_json;

#define OWNER animation_json
static const gpi_field animation_fields[] = {GPI_FIELD("channels", ARRAY, channels, 0),
                                             GPI_FIELD("samplers", ARRAY, samplers, 0),
                                             GPI_FIELD("name", TEXT, name, 0),
                                             {0}};

bool gpi_read_animation(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    gpi_model_builder *builder = &loader->builder;
    animation_json read = {0};
    if (!gpi_read_fields(loader, json, animation_fields, &read)) return false;
    uint32_t count = gpi_json_count(read.channels), sampler_count = gpi_json_count(read.samplers);
    sampler_json *samplers = GPI_SCRATCH(builder, sampler_json, sampler_count);
    gp_channel *channels = GPI_BUILDER_NEW(builder, gp_channel, count);
    gpi_track *tracks = builder->model->tracks[index] = GPI_BUILDER_NEW(builder, gpi_track, count);
    if (!gpi_builder_ok(builder)) return false;
    builder->model->animations[index] =
        (gp_animation){.name = read.name, .channels = channels, .channel_count = count};
    for (uint32_t i = 0; i < sampler_count; i++) {
        if (gpi_read_fields(loader, gpi_item(loader, read.samplers, i), sampler_fields,
                            &samplers[i]))
            continue;
        if (!gpi_drop(builder, "its channels are not played")) return false;
        samplers[i].input = GP_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        channels[i] = (gp_channel){.target = GP_NONE, .input = GP_NONE, .output = GP_NONE};
        if (!read_channel(loader, gpi_item(loader, read.channels, i), samplers, sampler_count,
                          &channels[i], &tracks[i]) &&
            !gpi_drop(builder, "the channel is not played"))
            return false;
    }
    return true;
}
