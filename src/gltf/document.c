#include "gltf/document.h"

#include "gltf/accessors.h"
#include "gltf/animations.h"
#include "gltf/buffers.h"
#include "gltf/cameras.h"
#include "gltf/extensions.h"
#include "gltf/fields.h"
#include "gltf/images.h"
#include "gltf/materials.h"
#include "gltf/meshes.h"
#include "gltf/nodes.h"
#include "model/hierarchy.h"
#include "model/primitives.h"

static bool check_version(gp_loader *loader)
{
    const gpi_json *asset = gpi_member(loader, loader->document->root, "asset");
    const gpi_json *version = gpi_member(loader, asset, "version");
    const gpi_json *least = gpi_member(loader, asset, "minVersion");
    if (!version || (version->type != GPI_JSON_STRING && version->type != GPI_JSON_NUMBER))
        return GPI_MALFORMED(&loader->builder, "/asset/version",
                             "not a glTF file: the JSON has no asset version");
    const char *text = loader->document->text + version->at;
    const char *needed = gpi_json_string(loader->document, least);
    bool is_two = text[0] == '2' && (version->size == 1 || text[1] == '.');
    if (is_two && (!needed || strcmp(needed, "2.1") < 0)) return true;
    const gpi_json *fault = is_two ? least : version;
    return gpi_builder_fail(gpi_at(&loader->builder, fault), GP_ERROR_UNSUPPORTED, "",
                            "this is a glTF %.*s file, and only 2.0 is supported", (int)fault->size,
                            loader->document->text + fault->at);
}

/* Some exporters leave out extensionsUsed, so the nodes count too. */
static bool uses_node_extension(gp_loader *loader, const char *name)
{
    const gpi_document *document = loader->document;
    const gpi_json *used = gpi_json_member(document, document->root, "extensionsUsed");
    for (uint32_t i = 0; i < gpi_json_count(used); i++) {
        const char *listed = gpi_json_string(document, gpi_json_item(document, used, i));
        if (listed && strcmp(listed, name) == 0) return true;
    }
    const gpi_json *nodes = loader->lists[GP_KIND_NODE];
    for (uint32_t i = 0; i < gpi_json_count(nodes); i++) {
        const gpi_json *node = gpi_json_item(document, nodes, i);
        if (gpi_json_member(document, gpi_json_member(document, node, "extensions"), name))
            return true;
    }
    return false;
}

#define OWNER gp_loader
#define LIST(name, kind) GPI_FIELD(name, ARRAY, lists[GP_KIND_##kind], 0)
static const gpi_field list_fields[] = {
    LIST("scenes", SCENE),
    LIST("nodes", NODE),
    LIST("meshes", MESH),
    LIST("materials", MATERIAL),
    LIST("textures", TEXTURE),
    LIST("images", IMAGE),
    LIST("samplers", SAMPLER),
    LIST("skins", SKIN),
    LIST("cameras", CAMERA),
    LIST("animations", ANIMATION),
    LIST("accessors", ACCESSOR),
    LIST("bufferViews", BUFFER_VIEW),
    LIST("buffers", BUFFER),
    GPI_NESTED("extensions", GPI_NESTED("KHR_lights_punctual", LIST("lights", LIGHT)),
               GPI_NESTED("KHR_materials_variants", LIST("variants", VARIANT))),
    {0}};

/* In an order where each may look at those before it. */
static const struct {
    gp_kind kind;
    gpi_item_reader *read;
} readers[] = {{GP_KIND_BUFFER, gpi_read_buffer},      {GP_KIND_BUFFER_VIEW, gpi_read_view},
               {GP_KIND_ACCESSOR, gpi_read_accessor},  {GP_KIND_IMAGE, gpi_read_image},
               {GP_KIND_SAMPLER, gpi_read_sampler},    {GP_KIND_TEXTURE, gpi_read_texture},
               {GP_KIND_MATERIAL, gpi_read_material},  {GP_KIND_VARIANT, gpi_read_variant},
               {GP_KIND_MESH, gpi_read_mesh},          {GP_KIND_CAMERA, gpi_read_camera},
               {GP_KIND_LIGHT, gpi_read_light},        {GP_KIND_SKIN, gpi_read_skin},
               {GP_KIND_NODE, gpi_read_node},          {GP_KIND_SCENE, gpi_read_scene},
               {GP_KIND_ANIMATION, gpi_read_animation}};

static bool make_lists(gp_loader *loader)
{
    gpi_model_builder *builder = gpi_at(&loader->builder, NULL);
    gp_model *model = builder->model;
    uint32_t *counts = model->counts;
    uint64_t size = 0;
    for (gp_kind kind = 0; kind <= GP_KIND_BUFFER; kind++) {
        counts[kind] = gpi_json_count(loader->lists[kind]);
        size += (uint64_t)counts[kind] * gpi_model_lists[kind].item_size;
    }
    if (!gpi_builder_check_budget(builder, size)) return false;
    for (gp_kind kind = 0; kind <= GP_KIND_BUFFER; kind++) {
        void *items = gpi_builder_alloc(builder, counts[kind], gpi_model_lists[kind].item_size);
        memcpy((char *)model + gpi_model_lists[kind].offset, &items, sizeof items);
    }
    model->tracks = GPI_BUILDER_NEW(builder, gpi_track *, counts[GP_KIND_ANIMATION]);
    model->image_twins = GPI_BUILDER_NEW(builder, int32_t, counts[GP_KIND_IMAGE]);
    model->alphas = GPI_BUILDER_NEW(builder, gpi_alpha_plane, counts[GP_KIND_IMAGE]);
    loader->meshopts = GPI_SCRATCH(builder, gpi_meshopt_source *, counts[GP_KIND_BUFFER_VIEW]);
    loader->accessors = GPI_SCRATCH(builder, gpi_accessor_source, counts[GP_KIND_ACCESSOR]);
    loader->textures = GPI_SCRATCH(builder, gpi_texture_source, counts[GP_KIND_TEXTURE]);
    loader->images = GPI_SCRATCH(builder, gpi_image_source, counts[GP_KIND_IMAGE]);
    return gpi_builder_ok(builder);
}

bool gpi_read_document(gp_loader *loader)
{
    gp_model *model = loader->builder.model;
    const gpi_json *root = loader->document->root;
    if (!check_version(loader) || !gpi_check_extensions(loader) ||
        !gpi_read_fields(loader, root, list_fields, loader) || !make_lists(loader))
        return false;
    for (size_t i = 0; i < GPI_COUNT_OF(readers); i++) {
        const gpi_json *list = loader->lists[readers[i].kind];
        for (uint32_t index = 0; index < gpi_json_count(list); index++) {
            const gpi_json *json = gpi_item(loader, list, index);
            gpi_at(&loader->builder, json);
            if (!readers[i].read(loader, json, index)) return false;
        }
    }
    model->uses_selectability = uses_node_extension(loader, "KHR_node_selectability");
    model->uses_hoverability = uses_node_extension(loader, "KHR_node_hoverability");
    const gpi_json *scene = gpi_member(loader, root, "scene");
    if (model->counts[GP_KIND_SCENE]) model->default_scene = 0;
    return (!scene || gpi_read_index(loader, scene, GP_KIND_SCENE, &model->default_scene)) &&
           gpi_link_nodes(&loader->builder) && gpi_plan_accessors(loader) &&
           gpi_plan_meshes(&loader->builder) && gpi_builder_ok(&loader->builder);
}
