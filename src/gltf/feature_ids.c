#include "gltf/feature_ids.h"

#include "gltf/fields.h"
#include "gltf/materials.h"

#include <stdio.h>

typedef struct feature_json {
    uint64_t attribute, null_id;
    const gpi_json *texture;
} feature_json;

#define OWNER feature_json
static const gpi_field feature_fields[] = {GPI_ESSENTIAL("attribute", U64, attribute, 0),
                                           GPI_FIELD("nullFeatureId", U64, null_id, 0),
                                           GPI_ESSENTIAL("texture", OBJECT, texture, 0),
                                           {0}};

static bool read_feature_texture(gp_loader *loader, const gpi_json *json, gpi_features *features)
{
    const gp_model *model = loader->builder.model;
    if (!gpi_read_fields(loader, json, gpi_texture_use_fields, &features->texture)) return false;
    features->texture.has_texture = true;
    const gpi_json *channels = gpi_member(loader, json, "channels");
    features->channel_count = 1;
    if (gpi_json_count(channels) > 4)
        return gpi_wrong_value(loader, channels, "at most 4 channels");
    for (uint8_t i = 0; i < gpi_json_count(channels); i++) {
        double channel = gpi_json_number(loader->document, gpi_item(loader, channels, i));
        if (!(channel >= 0 && channel < 4))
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

static bool read_feature_set(gp_loader *loader, const gpi_json *json, gpi_geometry *geometry)
{
    feature_json read = {.attribute = UINT64_MAX, .null_id = UINT64_MAX};
    gpi_features *features = GPI_BUILDER_NEW(&loader->builder, gpi_features, 1);
    if (!features || !gpi_read_fields(loader, json, feature_fields, &read)) return false;
    *features = (gpi_features){.texture = GPI_NO_TEXTURE, .null_id = read.null_id};
    if (read.attribute != UINT64_MAX) {
        char name[40];
        snprintf(name, sizeof name, "_FEATURE_ID_%llu", (unsigned long long)read.attribute);
        features->attribute = gpi_find_attribute(geometry->primitive, name);
        if (!features->attribute) {
            gpi_warn(gpi_at(&loader->builder, json), "/attribute", "the primitive has no %s", name);
            return true;
        }
    } else if (read.texture && !read_feature_texture(loader, read.texture, features)) {
        return false;
    }
    geometry->features = features;
    return true;
}

bool gpi_read_features(gp_loader *loader)
{
    static const gpi_field extension_fields[] = {{.name = "featureIds", .type = GPI_FIELD_ARRAY},
                                                 {0}};
    const gp_model *model = loader->builder.model;
    gpi_geometry *geometry = model->geometries;
    for (uint32_t m = 0; m < model->counts[GP_KIND_MESH]; m++) {
        const gpi_json *mesh = gpi_item(loader, loader->lists[GP_KIND_MESH], m);
        const gpi_json *primitives = gpi_member(loader, mesh, "primitives");
        for (uint32_t p = 0; p < model->meshes[m].primitive_count; p++, geometry++) {
            const gpi_json *extension =
                gpi_extension(loader, gpi_item(loader, primitives, p), "EXT_mesh_features");
            const gpi_json *sets = NULL;
            if (extension && !gpi_read_fields(loader, extension, extension_fields, (void *)&sets) &&
                !gpi_drop(&loader->builder, "hits have no feature id"))
                return false;
            if (gpi_json_count(sets) &&
                !read_feature_set(loader, gpi_item(loader, sets, 0), geometry) &&
                !gpi_drop(&loader->builder, "hits have no feature id"))
                return false;
        }
    }
    return true;
}
