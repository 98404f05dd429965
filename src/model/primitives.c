#include "model/primitives.h"

#include "model/attributes.h"
#include "model/elements.h"
#include "model/influences.h"
#include "model/morphs.h"

static void check_features(gpi_model_builder *builder, gpi_geometry *geometry)
{
    for (uint32_t i = 0; i < geometry->feature_set_count; i++) {
        gpi_features *set = (gpi_features *)&geometry->features[i];
        uint32_t uv_set = set->texture.uv_set;
        if (set->is_faulty) continue;
        if (set->attribute)
            set->is_faulty = !gpi_attribute_accessor(builder, geometry, set->attribute, 1, 1);
        if (!set->texture.has_texture) continue;
        bool has_uv = uv_set < geometry->uv_count && geometry->uvs[uv_set];
        set->is_faulty = !has_uv || !set->pixels || !set->pixels->rgba.data;
        if (!has_uv)
            gpi_warn(builder, "/attributes",
                     "there is no TEXCOORD_%u, so hits have no feature id in set %u", uv_set, i);
    }
}

static bool make_geometry(gpi_model_builder *builder, gpi_geometry *geometry, const gp_mesh *mesh,
                          uint32_t joint_count)
{
    gp_primitive *primitive = (gp_primitive *)geometry->primitive;
    geometry->bounds = gpi_box_empty();
    const gp_accessor *positions =
        gp_model_accessor_layout(builder->model, gp_primitive_attribute(primitive, "POSITION"));
    if (positions && positions->type != GP_TYPE_VEC3)
        return GPI_MALFORMED(builder, "/attributes/POSITION", "positions must be VEC3");
    if (!gpi_make_elements(builder, geometry, positions)) return false;
    primitive->element_count = geometry->element_count;
    if (!geometry->element_count) return true;
    if (!gpi_make_positions(builder, geometry, positions, &geometry->positions,
                            &geometry->bounds) ||
        !gpi_find_attributes(builder, geometry) ||
        !gpi_make_morphs(builder, geometry, mesh->weight_count))
        return false;
    check_features(builder, geometry);
    return !joint_count || gpi_make_influences(builder, geometry, joint_count);
}

bool gpi_make_geometries(gpi_model_builder *builder)
{
    gp_model *model = builder->model;
    /* For each mesh, the joints of the smallest skin that it is used with. */
    uint32_t *joint_counts = GPI_SCRATCH(builder, uint32_t, model->counts[GP_KIND_MESH]);
    if (!joint_counts) return false;
    for (uint32_t i = 0; model->counts[GP_KIND_SKIN] && i < model->counts[GP_KIND_NODE]; i++) {
        const gp_node *node = &model->nodes[i];
        if (node->mesh == GP_NONE || node->skin == GP_NONE) continue;
        uint32_t count = model->skins[node->skin].joint_count, *least = &joint_counts[node->mesh];
        if (!*least || count < *least) *least = count;
    }
    for (uint32_t m = 0; m < model->counts[GP_KIND_MESH]; m++) {
        const gp_mesh *mesh = &model->meshes[m];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            builder->place = (gpi_place){NULL, "meshes", "primitives", m, p};
            gpi_geometry *geometry = &model->geometries[model->first_geometry[m] + p];
            if (make_geometry(builder, geometry, mesh, joint_counts[m])) continue;
            if (!gpi_drop_item(builder, GP_KIND_MESH, m)) return false;
            geometry->element_count = 0;
        }
    }
    return gpi_builder_ok(builder);
}

static bool plan_targets(gpi_model_builder *builder, const gp_mesh *mesh, size_t size)
{
    uint64_t total = (uint64_t)mesh->weight_count * size;
    return gpi_plan(builder, total) && gpi_amplify(builder, total, "morph targets");
}

static bool count_objects(gpi_model_builder *builder)
{
    const gp_model *model = builder->model;
    uint64_t objects = 0;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        gp_node *node = &model->nodes[i];
        if (node->mesh == GP_NONE) continue;
        const gp_mesh *mesh = &model->meshes[node->mesh];
        if (!node->weights) node->weights = mesh->weights;
        objects += (uint64_t)(mesh->primitive_count ? mesh->primitive_count : 1) *
                   (node->instance_count ? node->instance_count : 1);
        gpi_at_item(builder, "nodes", i);
        if (objects > model->limits.objects)
            return gpi_builder_fail(builder, GP_ERROR_LIMIT, "",
                                    "the model draws at least %llu objects, over the limit of %u",
                                    (unsigned long long)objects, model->limits.objects);
        /* A scene keeps weights for each node. */
        if (!plan_targets(builder, mesh, sizeof(double))) return false;
    }
    return true;
}

bool gpi_plan_meshes(gpi_model_builder *builder)
{
    gp_model *model = builder->model;
    uint32_t mesh_count = model->counts[GP_KIND_MESH];
    model->first_geometry = GPI_BUILDER_NEW(builder, uint32_t, mesh_count + 1);
    if (!model->first_geometry || !count_objects(builder)) return false;
    for (uint32_t m = 0; m < mesh_count; m++)
        model->first_geometry[m + 1] = model->geometry_count += model->meshes[m].primitive_count;
    gpi_geometry *next = model->geometries =
        GPI_BUILDER_NEW(builder, gpi_geometry, model->geometry_count);
    if (!next) return false;
    for (uint32_t m = 0; m < mesh_count; m++) {
        const gp_mesh *mesh = &model->meshes[m];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            builder->place = (gpi_place){NULL, "meshes", "primitives", m, p};
            next->memory = &model->memory;
            next++->primitive = &mesh->primitives[p];
            if (!plan_targets(builder, mesh, sizeof(gpi_morph)) ||
                !gpi_plan_elements(builder, &mesh->primitives[p]))
                return false;
        }
    }
    return true;
}
