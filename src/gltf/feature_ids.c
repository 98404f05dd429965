#include "gltf/feature_ids.h"

#include "gltf/fields.h"
#include "gltf/materials.h"

#include <stdio.h>

typedef struct feature_json {
    uint64_t attribute, null_id, table;
    const gpi_json *texture;
    const char *label;
    char attribute_name[40];
} feature_json;

#define OWNER feature_json
static const gpi_field feature_fields[] = {GPI_ESSENTIAL("attribute", U64, attribute, 0),
                                           GPI_FIELD("nullFeatureId", U64, null_id, 0),
                                           GPI_ESSENTIAL("texture", OBJECT, texture, 0),
                                           GPI_FIELD("propertyTable", U64, table, 0),
                                           GPI_FIELD("label", TEXT, label, 0),
                                           {0}};

bool gpi_read_texels(gp_loader *loader, const gpi_json *json, gpi_features *features)
{
    const gp_model *model = loader->builder.model;
    if (!gpi_read_fields(loader, json, gpi_texture_use_fields, &features->texture)) return false;
    if (features->texture.texture == GP_NONE)
        return GPI_MALFORMED(gpi_at(&loader->builder, json), "", "\"index\" must name a texture");
    features->texture.has_texture = true;
    const gpi_json *channels = gpi_member(loader, json, "channels");
    features->channel_count = 1;
    if (channels && (channels->type != GPI_JSON_ARRAY || channels->size > 4))
        return gpi_wrong_value(loader, channels, "an array of at most 4 channels");
    for (uint32_t i = 0; i < gpi_json_count(channels); i++) {
        double channel = gpi_json_number(loader->document, gpi_item(loader, channels, i));
        if (!(channel >= 0 && channel < 4 && channel == (uint8_t)channel))
            return gpi_wrong_value(loader, channels, "channels from 0 to 3");
        features->channels[i] = (uint8_t)channel;
        features->channel_count = i + 1;
    }
    const gp_texture *texture = gp_model_texture(model, features->texture.texture);
    if (!texture || texture->image == GP_NONE) return true;
    gpi_image_source *image = &loader->images[model->image_twins[texture->image]];
    if (!image->ids) image->ids = GPI_BUILDER_NEW(&loader->builder, gp_pixels, 1);
    features->pixels = image->ids;
    return image->ids;
}

/* What the sets of primitives and of instances have in common. */
static bool read_set(gp_loader *loader, const gpi_json *json, feature_json *read,
                     gpi_features *features)
{
    *read = (feature_json){.attribute = UINT64_MAX, .null_id = UINT64_MAX, .table = UINT64_MAX};
    if (!gpi_read_fields(loader, json, feature_fields, read)) return false;
    *features =
        (gpi_features){.texture = GPI_NO_TEXTURE, .null_id = read->null_id, .label = read->label};
    if (read->attribute != UINT64_MAX)
        (void)snprintf(read->attribute_name, sizeof read->attribute_name, "_FEATURE_ID_%llu",
                       (unsigned long long)read->attribute);
    if (read->table == UINT64_MAX) return true;
    features->has_table = read->table < loader->builder.model->table_count;
    features->table = (int32_t)read->table;
    if (features->has_table) return true;
    GPI_MALFORMED(gpi_at(&loader->builder, json), "/propertyTable", "there is no such table");
    return gpi_drop(&loader->builder, "the features have no properties");
}

/* An early draft of the extension gave ids in other ways, which would pass for none. */
static bool is_implicit(gp_loader *loader, const gpi_json *json)
{
    static const char *const drafted[] = {"index", "offset", "repeat"};
    for (size_t i = 0; i < GPI_COUNT_OF(drafted); i++)
        if (gpi_member(loader, json, drafted[i]))
            return GPI_MALFORMED(gpi_at(&loader->builder, json), "",
                                 "\"%s\" is of a draft of the extension that is not read",
                                 drafted[i]);
    return true;
}

static bool read_primitive_set(gp_loader *loader, const gpi_json *json, const void *primitive,
                               gpi_features *features)
{
    feature_json read;
    if (!read_set(loader, json, &read, features)) return false;
    if (!*read.attribute_name)
        return read.texture ? gpi_read_texels(loader, read.texture, features)
                            : is_implicit(loader, json);
    features->attribute = gpi_find_attribute(primitive, read.attribute_name);
    return features->attribute || GPI_MALFORMED(gpi_at(&loader->builder, json), "/attribute",
                                                "the primitive has no %s", read.attribute_name);
}

static bool read_instance_set(gp_loader *loader, const gpi_json *json, const void *owner,
                              gpi_features *features)
{
    const gp_node *node = owner;
    feature_json read;
    if (!read_set(loader, json, &read, features)) return false;
    if (!*read.attribute_name) return is_implicit(loader, json);
    const gpi_json *instancing =
        gpi_extension(loader, gpi_item(loader, loader->lists[GP_KIND_NODE], node->file_node),
                      "EXT_mesh_gpu_instancing");
    const gpi_json *attribute =
        gpi_member(loader, gpi_member(loader, instancing, "attributes"), read.attribute_name);
    int32_t index = GP_NONE;
    if (attribute && !gpi_read_index(loader, attribute, GP_KIND_ACCESSOR, &index)) return false;
    const gp_accessor *ids = features->ids = gp_model_accessor(loader->builder.model, index);
    return (ids && ids->data && ids->width == 1 && ids->count >= node->instance_count) ||
           GPI_MALFORMED(gpi_at(&loader->builder, json), "/attribute",
                         "there is no %s with a number for each instance", read.attribute_name);
}

typedef bool set_reader(gp_loader *loader, const gpi_json *json, const void *owner,
                        gpi_features *features);

/* A faulty set keeps its number, and has no ids. */
static bool read_sets(gp_loader *loader, const gpi_json *extension, set_reader *read,
                      const void *owner, const gpi_features **all, uint32_t *count)
{
    static const gpi_field extension_fields[] = {{.name = "featureIds", .type = GPI_FIELD_ARRAY},
                                                 {0}};
    const gpi_json *list = NULL;
    if (extension && !gpi_read_fields(loader, extension, extension_fields, (void *)&list))
        return gpi_drop(&loader->builder, "hits have no feature id");
    if (!gpi_json_count(list)) return true;
    gpi_features *sets = GPI_BUILDER_NEW(&loader->builder, gpi_features, list->size);
    if (!sets) return false;
    *all = sets;
    *count = list->size;
    for (uint32_t i = 0; i < list->size; i++) {
        sets[i].is_faulty = !read(loader, gpi_item(loader, list, i), owner, &sets[i]);
        if (sets[i].is_faulty && !gpi_drop(&loader->builder, "hits have no id in this set"))
            return false;
    }
    return true;
}

bool gpi_read_features(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    gpi_geometry *geometry = model->geometries;
    for (uint32_t m = 0; m < model->counts[GP_KIND_MESH]; m++) {
        const gpi_json *mesh = gpi_item(loader, loader->lists[GP_KIND_MESH], m);
        const gpi_json *primitives = gpi_member(loader, mesh, "primitives");
        for (uint32_t p = 0; p < model->meshes[m].primitive_count; p++, geometry++)
            if (!read_sets(
                    loader,
                    gpi_extension(loader, gpi_item(loader, primitives, p), "EXT_mesh_features"),
                    read_primitive_set, geometry->primitive, &geometry->features,
                    &geometry->feature_set_count))
                return false;
    }
    return true;
}

bool gpi_read_instance_features(gp_loader *loader)
{
    gp_model *model = loader->builder.model;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        const gp_node *node = &model->nodes[i];
        if (!node->instance_count) continue;
        const gpi_json *json = gpi_item(loader, loader->lists[GP_KIND_NODE], node->file_node);
        const gpi_json *extension = gpi_extension(loader, json, "EXT_instance_features");
        if (!extension) continue;
        if (!model->instance_features)
            model->instance_features =
                GPI_BUILDER_NEW(&loader->builder, gpi_feature_sets, model->counts[GP_KIND_NODE]);
        gpi_feature_sets *sets = model->instance_features;
        if (!sets) return false;
        if (node->file_node < (int32_t)i && sets[node->file_node].count)
            sets[i] = sets[node->file_node];
        else if (!read_sets(loader, extension, read_instance_set, node, &sets[i].items,
                            &sets[i].count))
            return false;
    }
    return true;
}
