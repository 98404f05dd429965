#include "gltf/document.h"

#include "gltf/accessors.h"
#include "gltf/animations.h"
#include "gltf/buffers.h"
#include "gltf/cameras.h"
#include "gltf/extensions.h"
#include "gltf/fields.h"
#include "gltf/graph.h"
#include "gltf/images.h"
#include "gltf/materials.h"
#include "gltf/meshes.h"
#include "gltf/nodes.h"
#include "gltf/views.h"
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
#define ESSENTIAL_LIST(name, kind) GPI_ESSENTIAL(name, ARRAY, lists[GP_KIND_##kind], 0)
static const gpi_field list_fields[] = {
    LIST("scenes", SCENE),
    ESSENTIAL_LIST("nodes", NODE),
    ESSENTIAL_LIST("meshes", MESH),
    LIST("materials", MATERIAL),
    LIST("textures", TEXTURE),
    LIST("images", IMAGE),
    LIST("samplers", SAMPLER),
    LIST("skins", SKIN),
    LIST("cameras", CAMERA),
    LIST("animations", ANIMATION),
    ESSENTIAL_LIST("accessors", ACCESSOR),
    ESSENTIAL_LIST("bufferViews", BUFFER_VIEW),
    ESSENTIAL_LIST("buffers", BUFFER),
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
    if (!gpi_builder_check_budget(builder, size) || !gpi_amplify(builder, size / 2, "lists"))
        return false;
    for (gp_kind kind = 0; kind <= GP_KIND_BUFFER; kind++) {
        void *items = gpi_builder_alloc(builder, counts[kind], gpi_model_lists[kind].item_size);
        memcpy((char *)model + gpi_model_lists[kind].offset, &items, sizeof items);
    }
    model->tracks = GPI_BUILDER_NEW(builder, gpi_track *, counts[GP_KIND_ANIMATION]);
    model->image_twins = GPI_BUILDER_NEW(builder, int32_t, counts[GP_KIND_IMAGE]);
    model->alphas = GPI_BUILDER_NEW(builder, gpi_alpha_plane, counts[GP_KIND_IMAGE]);
    loader->buffers = GPI_SCRATCH(builder, gpi_buffer_source, counts[GP_KIND_BUFFER]);
    loader->meshopts = GPI_SCRATCH(builder, gpi_meshopt_source *, counts[GP_KIND_BUFFER_VIEW]);
    loader->accessors = GPI_SCRATCH(builder, gpi_accessor_source, counts[GP_KIND_ACCESSOR]);
    loader->textures = GPI_SCRATCH(builder, gpi_texture_source, counts[GP_KIND_TEXTURE]);
    loader->images = GPI_SCRATCH(builder, gpi_image_source, counts[GP_KIND_IMAGE]);
    return gpi_builder_ok(builder);
}

/* A faulty item keeps its place in its list, as an empty one. */
static bool empty_item(gp_loader *loader, gp_kind kind, gpi_item_reader *read, uint32_t index)
{
    static const gpi_json nothing = {.type = GPI_JSON_OBJECT};
    gpi_model_builder *builder = &loader->builder;
    switch (kind) {
    case GP_KIND_BUFFER: builder->model->buffers[index] = (gp_buffer){.data = ""}; return true;
    case GP_KIND_BUFFER_VIEW: gpi_empty_view(loader, index); return true;
    case GP_KIND_ACCESSOR: gpi_empty_accessor(loader, index); return true;
    case GP_KIND_LIGHT: builder->model->lights[index].intensity = 0; return true;
    default: break;
    }
    builder->quiet = true;
    bool emptied = read(loader, &nothing, index);
    builder->quiet = false;
    return emptied;
}

static bool read_lists(gp_loader *loader)
{
    for (size_t i = 0; i < GPI_COUNT_OF(readers); i++) {
        gp_kind kind = readers[i].kind;
        for (uint32_t index = 0; index < gpi_json_count(loader->lists[kind]); index++) {
            const gpi_json *json = gpi_item(loader, loader->lists[kind], index);
            gpi_at(&loader->builder, json);
            if (readers[i].read(loader, json, index)) continue;
            if (!gpi_drop_item(&loader->builder, kind, index) ||
                !empty_item(loader, kind, readers[i].read, index))
                return false;
        }
    }
    return true;
}

static bool choose_scene(gp_loader *loader)
{
    gp_model *model = loader->builder.model;
    const gpi_json *scene = gpi_member(loader, loader->document->root, "scene");
    if (model->counts[GP_KIND_SCENE]) model->default_scene = 0;
    return !scene || gpi_read_index(loader, scene, GP_KIND_SCENE, &model->default_scene) ||
           gpi_drop(&loader->builder, "it is ignored");
}

bool gpi_read_document(gp_loader *loader)
{
    gp_model *model = loader->builder.model;
    const gpi_json *root = loader->document->root;
    if (!check_version(loader) || !gpi_check_extensions(loader) ||
        !gpi_read_fields(loader, root, list_fields, loader) || !make_lists(loader) ||
        !choose_scene(loader) || !read_lists(loader))
        return false;
    model->uses_selectability = uses_node_extension(loader, "KHR_node_selectability");
    model->uses_hoverability = uses_node_extension(loader, "KHR_node_hoverability");
    return gpi_unshare_nodes(loader) && gpi_add_center_node(loader) &&
           gpi_link_nodes(&loader->builder) && gpi_plan_accessors(loader) &&
           gpi_plan_meshes(&loader->builder) && gpi_builder_ok(&loader->builder);
}
