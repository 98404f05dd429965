#include "gltf/meshes.h"

#include "gltf/draco.h"
#include "gltf/fields.h"

/* A fault in the one called `essential`, which may be NULL, is the primitive's. */
static bool read_attributes(gp_loader *loader, const gpi_json *object, const char *essential,
                            const gp_attribute **attributes, uint32_t *count)
{
    if (object && object->type != GPI_JSON_OBJECT &&
        (object->type != GPI_JSON_ARRAY || object->size))
        return gpi_wrong_value(loader, object, "an object");
    gp_attribute *list = GPI_BUILDER_NEW(&loader->builder, gp_attribute, gpi_json_count(object));
    *attributes = list;
    for (uint32_t i = 0; list && i < gpi_json_count(object); i++) {
        const gpi_json *member = gpi_item(loader, object, i);
        if (member->type == GPI_JSON_NULL) continue;
        const char *name = list[*count].name = loader->document->text + member->key;
        if (gpi_read_index(loader, member, GP_KIND_ACCESSOR, &list[*count].accessor)) ++*count;
        else if ((essential && strcmp(name, essential) == 0) ||
                 !gpi_drop(&loader->builder, "the attribute is left out"))
            return false;
    }
    return list;
}

static bool read_targets(gp_loader *loader, const gpi_json *list, gp_primitive *primitive)
{
    primitive->target_count = gpi_json_count(list);
    if (!primitive->target_count) return true;
    gp_morph_target *targets =
        GPI_BUILDER_NEW(&loader->builder, gp_morph_target, primitive->target_count);
    primitive->targets = targets;
    for (uint32_t i = 0; targets && i < primitive->target_count; i++)
        if (!read_attributes(loader, gpi_item(loader, list, i), NULL, &targets[i].attributes,
                             &targets[i].attribute_count) &&
            !gpi_drop(&loader->builder, "the target moves nothing"))
            return false;
    return targets;
}

typedef struct mapping_json {
    int32_t material;
    const gpi_json *variants;
} mapping_json;

#define OWNER mapping_json
static const gpi_field mapping_fields[] = {
    GPI_REQUIRED("material", INDEX, material, GP_KIND_MATERIAL),
    GPI_FIELD("variants", ARRAY, variants, 0),
    {0}};
#undef OWNER

static bool read_mapping(gp_loader *loader, const gpi_json *json, int32_t *materials)
{
    mapping_json mapping = {0};
    if (!gpi_read_fields(loader, json, mapping_fields, &mapping)) return false;
    for (uint32_t i = 0; i < gpi_json_count(mapping.variants); i++) {
        int32_t variant = 0;
        if (gpi_read_index(loader, gpi_item(loader, mapping.variants, i), GP_KIND_VARIANT,
                           &variant))
            materials[variant] = mapping.material;
        else if (!gpi_drop(&loader->builder, "it is ignored")) return false;
    }
    return true;
}

static bool read_mappings(gp_loader *loader, const gpi_json *mappings, gp_primitive *primitive)
{
    uint32_t count = loader->builder.model->counts[GP_KIND_VARIANT];
    if (!gpi_json_count(mappings) || !count) return true;
    if (!gpi_amplify(gpi_at(&loader->builder, mappings), count * sizeof(int32_t), "variants"))
        return false;
    int32_t *materials = GPI_BUILDER_NEW(&loader->builder, int32_t, count);
    if (!materials) return false;
    for (uint32_t i = 0; i < count; i++) materials[i] = primitive->material;
    primitive->variant_materials = materials;
    for (uint32_t i = 0; i < gpi_json_count(mappings); i++)
        if (!read_mapping(loader, gpi_item(loader, mappings, i), materials) &&
            !gpi_drop(&loader->builder, "the mapping is ignored"))
            return false;
    return true;
}

typedef struct primitive_json {
    gp_primitive primitive;
    const gpi_json *attributes, *targets, *draco, *mappings;
} primitive_json;

#define OWNER primitive_json
static const gpi_field primitive_fields[] = {
    GPI_ESSENTIAL("attributes", OBJECT, attributes, 0),
    GPI_ESSENTIAL("indices", INDEX, primitive.indices, GP_KIND_ACCESSOR),
    GPI_FIELD("material", INDEX, primitive.material, GP_KIND_MATERIAL),
    GPI_ESSENTIAL("mode", U32, primitive.mode, 0),
    GPI_FIELD("targets", ARRAY, targets, 0),
    GPI_NESTED("extensions", GPI_ESSENTIAL("KHR_draco_mesh_compression", OBJECT, draco, 0),
               GPI_NESTED("KHR_materials_variants", GPI_FIELD("mappings", ARRAY, mappings, 0))),
    {0}};
#undef OWNER

static bool read_primitive(gp_loader *loader, const gpi_json *json, gp_primitive *primitive)
{
    primitive_json read = {
        .primitive = {.mode = GP_MODE_TRIANGLES, .indices = GP_NONE, .material = GP_NONE}};
    if (!gpi_read_fields(loader, json, primitive_fields, &read)) return false;
    *primitive = read.primitive;
    if ((uint32_t)primitive->mode > GP_MODE_TRIANGLE_FAN)
        return GPI_MALFORMED(gpi_at(&loader->builder, json), "/mode", "there is no mode %u",
                             (uint32_t)primitive->mode);
    return read_attributes(loader, read.attributes, "POSITION", &primitive->attributes,
                           &primitive->attribute_count) &&
           read_targets(loader, read.targets, primitive) &&
           read_mappings(loader, read.mappings, primitive) &&
           (!read.draco || gpi_read_draco(loader, read.draco, primitive));
}

/* Each primitive with mappings gets a material for every variant. */
static bool afford_variants(gp_loader *loader)
{
    const gpi_json *meshes = loader->lists[GP_KIND_MESH];
    uint64_t primitives = 0, variants = loader->builder.model->counts[GP_KIND_VARIANT];
    for (uint32_t i = 0; variants && i < gpi_json_count(meshes); i++)
        primitives += gpi_json_count(gpi_member(loader, gpi_item(loader, meshes, i), "primitives"));
    return gpi_builder_check_budget(&loader->builder, primitives * variants * sizeof(int32_t));
}

typedef struct mesh_json {
    const char *name;
    const gpi_json *primitives, *weights;
} mesh_json;

#define OWNER mesh_json
static const gpi_field mesh_fields[] = {GPI_ESSENTIAL("primitives", ARRAY, primitives, 0),
                                        GPI_FIELD("name", TEXT, name, 0),
                                        GPI_FIELD("weights", ARRAY, weights, 0),
                                        {0}};
#undef OWNER

bool gpi_read_mesh(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    mesh_json read = {0};
    if ((!index && !afford_variants(loader)) || !gpi_read_fields(loader, json, mesh_fields, &read))
        return false;
    gp_mesh *mesh = &loader->builder.model->meshes[index];
    *mesh = (gp_mesh){.name = read.name};
    mesh->primitive_count = gpi_json_count(read.primitives);
    gp_primitive *primitives =
        GPI_BUILDER_NEW(&loader->builder, gp_primitive, mesh->primitive_count);
    mesh->primitives = primitives;
    if (!primitives) return false;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        if (!read_primitive(loader, gpi_item(loader, read.primitives, i), &primitives[i]))
            return false;
        if (primitives[i].target_count > mesh->weight_count)
            mesh->weight_count = primitives[i].target_count;
    }
    if (!mesh->weight_count) return true;
    double *weights = GPI_BUILDER_NEW(&loader->builder, double, mesh->weight_count);
    mesh->weights = weights;
    uint32_t given = gpi_json_count(read.weights);
    if (given && given < mesh->weight_count)
        gpi_warn(gpi_at(&loader->builder, read.weights), "", "morph targets with no weight get 0");
    if (!weights || !given) return weights;
    return gpi_read_doubles(loader, read.weights,
                            given < mesh->weight_count ? given : mesh->weight_count, weights) ||
           gpi_drop(&loader->builder, "the weights from there on are 0");
}

bool gpi_read_variant(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    static const gpi_field fields[] = {{.name = "name", .type = GPI_FIELD_TEXT}, {0}};
    return gpi_read_fields(loader, json, fields, (void *)&loader->builder.model->variants[index]);
}
