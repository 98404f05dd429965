/* A model's sets of features, taken together by their numbers. */
#include "model/features.h"

#include <glpick/catalog.h>

/* Counts them, and finds the first label of one. */
static uint32_t survey(const gp_model *model, uint32_t set, const char **label)
{
    uint32_t count = 0;
    *label = NULL;
    for (int32_t node = 0; node < (int32_t)gp_model_count(model, GP_KIND_NODE); node++) {
        int32_t mesh = model->nodes[node].mesh;
        gpi_feature_sets more = gpi_instance_features(model, node);
        for (uint32_t i = 0; mesh != GP_NONE && i < model->meshes[mesh].primitive_count; i++) {
            const gpi_geometry *geometry = &model->geometries[model->first_geometry[mesh] + i];
            uint32_t own = geometry->feature_set_count;
            if (own + more.count > count) count = own + more.count;
            if (!*label && set < own + more.count)
                *label = set < own ? geometry->features[set].label : more.items[set - own].label;
        }
    }
    return count;
}

uint32_t gp_model_feature_set_count(const gp_model *model)
{
    const char *label;
    return survey(model, 0, &label);
}

const char *gp_model_feature_set_label(const gp_model *model, int32_t set)
{
    const char *label;
    survey(model, (uint32_t)set, &label);
    return label;
}
