#include "gltf/draco.h"

#include "geometry/components.h"
#include "gltf/fields.h"
#include "gltf/needs.h"

typedef struct draco_json {
    int32_t view;
    const gpi_json *attributes;
} draco_json;

#define OWNER draco_json
static const gpi_field draco_fields[] = {
    GPI_REQUIRED("bufferView", INDEX, view, GP_KIND_BUFFER_VIEW),
    GPI_REQUIRED("attributes", OBJECT, attributes, 0),
    {0}};

enum { MOST_ATTRIBUTES = 256 };

/* Where the primitive names the accessor of attribute i, or after the last that of its indices. */
static int32_t *slot_of(const gpi_draco_source *draco, uint32_t i)
{
    return i < draco->attribute_count ? &draco->targets[i]->accessor : &draco->primitive->indices;
}

/* An accessor is filled by the first stream that names it. */
static void claim_accessors(gp_loader *loader, gpi_draco_source *draco)
{
    const gpi_draco_source *first = loader->accessors[*slot_of(draco, 0)].draco;
    bool same =
        first && first->view == draco->view && first->attribute_count == draco->attribute_count;
    for (uint32_t i = 0; i <= draco->attribute_count; i++) {
        int32_t accessor = *slot_of(draco, i);
        same = same && accessor == *slot_of(first, i) &&
               (i == draco->attribute_count || first->attributes[i].id == draco->attributes[i].id);
        if (accessor != GP_NONE && !loader->accessors[accessor].draco)
            loader->accessors[accessor].draco = draco;
    }
    if (same) draco->same_as = first;
    else loader->spare_accessors += draco->attribute_count + 1;
}

static bool add_attribute(gp_loader *loader, gpi_draco_source *draco, gp_attribute *attribute,
                          const gpi_json *id)
{
    const gp_accessor *accessor = &loader->builder.model->accessors[attribute->accessor];
    double number = gpi_json_number(loader->document, id);
    if (!(number >= 0 && number <= UINT32_MAX) || accessor->type > GP_TYPE_VEC4)
        return gpi_wrong_value(loader, id, "the id of a vector attribute");
    draco->attributes[draco->attribute_count] = (gp_draco_attribute){
        .id = (uint32_t)number, .component = accessor->component, .width = accessor->width};
    draco->targets[draco->attribute_count++] = attribute;
    return true;
}

bool gpi_read_draco(gp_loader *loader, const gpi_json *json, gp_primitive *primitive)
{
    draco_json read = {0};
    if (!gpi_read_fields(loader, json, draco_fields, &read)) return false;
    gpi_model_builder *builder = gpi_at(&loader->builder, json);
    if (gpi_json_count(read.attributes) > MOST_ATTRIBUTES)
        return gpi_builder_fail(builder, GP_ERROR_LIMIT, "/attributes",
                                "over the limit of %d attributes", MOST_ATTRIBUTES);
    gpi_draco_source *draco = GPI_SCRATCH(builder, gpi_draco_source, 1);
    if (!draco) return false;
    *draco = (gpi_draco_source){
        .extension = json,
        .view = read.view,
        .primitive = primitive,
        .attributes = GPI_SCRATCH(builder, gp_draco_attribute, primitive->attribute_count),
        .targets = GPI_SCRATCH(builder, gp_attribute *, primitive->attribute_count),
        .next = loader->dracos};
    for (uint32_t i = 0; i < primitive->attribute_count && gpi_builder_ok(builder); i++) {
        gp_attribute *attribute = (gp_attribute *)&primitive->attributes[i];
        const gpi_json *id = gpi_member(loader, read.attributes, attribute->name);
        if (id) add_attribute(loader, draco, attribute, id);
    }
    if (!gpi_builder_ok(builder) || !draco->attribute_count) return gpi_builder_ok(builder);
    loader->dracos = draco;
    claim_accessors(loader, draco);
    return true;
}

static uint32_t declared_count(const gp_model *model, int32_t accessor)
{
    return accessor == GP_NONE ? 0 : model->accessors[accessor].count;
}

bool gpi_ask_draco(gp_loader *loader)
{
    const gp_model *model = loader->builder.model;
    uint64_t total = 0;
    for (gpi_draco_source *draco = loader->dracos; draco; draco = draco->next) {
        if (draco->same_as) continue;
        gpi_at(&loader->builder, draco->extension);
        const gp_buffer_view *view = &model->buffer_views[draco->view];
        gp_need *need =
            gpi_add_decoding(loader, GP_NEED_DRACO, (uint32_t)draco->view, view->data, view->size);
        if (!need) return false;
        loader->need_states[loader->need_count - 1].draco = draco;
        need->draco =
            (gp_draco_stream){.attributes = draco->attributes,
                              .attribute_count = draco->attribute_count,
                              .vertex_count = declared_count(model, *slot_of(draco, 0)),
                              .index_count = declared_count(model, draco->primitive->indices)};
        total += 4 * (need->draco.index_count + (uint64_t)3 * need->draco.vertex_count);
        if (!gpi_builder_check_budget(&loader->builder, total)) return false;
    }
    return true;
}

/* The accessor that a stream may fill for a slot. Where the file's is another stream's, or there
 * is none, one is added after the file's own. */
static gp_accessor *own_accessor(gp_loader *loader, const gpi_draco_source *draco, int32_t *slot)
{
    gp_model *model = loader->builder.model;
    if (*slot != GP_NONE && loader->accessors[*slot].draco == draco &&
        !model->accessors[*slot].data)
        return &model->accessors[*slot];
    uint32_t count = model->counts[GP_KIND_ACCESSOR];
    if (count == gpi_json_count(loader->lists[GP_KIND_ACCESSOR])) {
        gp_accessor *grown = GPI_BUILDER_NEW(&loader->builder, gp_accessor,
                                             (uint64_t)count + loader->spare_accessors);
        if (!grown) return NULL;
        model->accessors = memcpy(grown, model->accessors, count * sizeof *grown);
    }
    gp_accessor *added = &model->accessors[count];
    *added = *slot != GP_NONE ? model->accessors[*slot] : (gp_accessor){.buffer_view = GP_NONE};
    added->sparse = false;
    *slot = (int32_t)model->counts[GP_KIND_ACCESSOR]++;
    return added;
}

bool gpi_set_draco(gp_loader *loader, gpi_draco_source *draco, uint32_t index_count,
                   uint32_t vertex_count, const uint8_t *data, size_t size)
{
    uint64_t end = (uint64_t)4 * index_count;
    for (uint32_t i = 0; i < draco->attribute_count + (index_count > 0); i++) {
        bool indices = i == draco->attribute_count;
        gp_draco_attribute layout = {.component = GP_COMPONENT_UINT32, .width = 1};
        if (!indices) layout = draco->attributes[i];
        uint32_t stride = layout.width * gpi_component_size(layout.component);
        uint64_t start = indices ? 0 : end;
        if (!indices) end += ((uint64_t)vertex_count * stride + 3) & ~(uint64_t)3;
        if (end > size)
            return gpi_builder_fail(&loader->builder, GP_ERROR_ARGUMENT, "",
                                    "the bytes do not fill the mesh");
        gp_accessor *accessor = own_accessor(loader, draco, slot_of(draco, i));
        if (!accessor) return false;
        accessor->component = layout.component;
        accessor->type = (gp_accessor_type)(GP_TYPE_SCALAR + layout.width - 1);
        accessor->width = layout.width;
        accessor->count = indices ? index_count : vertex_count;
        accessor->stride = stride;
        accessor->data = data + start;
    }
    if (!index_count) draco->primitive->indices = GP_NONE;
    if (!index_count || draco->primitive->mode > GP_MODE_TRIANGLES)
        draco->primitive->mode = index_count ? GP_MODE_TRIANGLES : GP_MODE_POINTS;
    return true;
}

bool gpi_draco_has_fallback(const gp_loader *loader, const gpi_draco_source *draco)
{
    for (uint32_t i = 0; i <= draco->attribute_count; i++) {
        const gp_accessor *accessor =
            gp_model_accessor_layout(loader->builder.model, *slot_of(draco, i));
        if (accessor && accessor->buffer_view == GP_NONE) return false;
    }
    return true;
}

void gpi_share_draco(gp_loader *loader)
{
    for (gpi_draco_source *draco = loader->dracos; draco; draco = draco->next) {
        if (!draco->same_as) continue;
        for (uint32_t i = 0; i <= draco->attribute_count; i++)
            *slot_of(draco, i) = *slot_of(draco->same_as, i);
        draco->primitive->mode = draco->same_as->primitive->mode;
    }
}
