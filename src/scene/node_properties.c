#include "scene/node_properties.h"

#include "base/error.h"
#include "model/properties.h"
#include "scene/scene.h"
#include "json/write.h"

#include <glpick/feature.h>

/* The key under which a name is in the table, or would be. Names that collide take the next. */
static uint64_t key_of(const gpi_table *names, const gpi_document *document, const char *name)
{
    uint64_t key = gpi_hash_text(0, name);
    for (const gpi_json *member; (member = gpi_table_get(names, key)); key++)
        if (strcmp(document->text + member->key, name) == 0) break;
    return key;
}

static gp_status index_names(gpi_memory *memory, const gpi_document *document, gpi_table *names,
                             gp_error *error)
{
    if (document->root->type != GPI_JSON_OBJECT)
        return gpi_fail(error, GP_ERROR_FORMAT, NULL,
                        "properties must be a JSON object whose keys are the names of nodes");
    for (uint32_t i = 0; i < document->root->size; i++) {
        const gpi_json *member = gpi_json_item(document, document->root, i);
        const char *name = document->text + member->key;
        if (member->type == GPI_JSON_NULL) continue;
        if (member->type != GPI_JSON_OBJECT)
            return gpi_fail(error, GP_ERROR_FORMAT, NULL,
                            "the properties of \"%.80s\" must be a JSON object", name);
        if (!gpi_table_set(memory, names, key_of(names, document, name), (void *)member))
            return gpi_fail_memory(error);
    }
    return GP_OK;
}

static uint32_t match_nodes(const gp_model *model, const gpi_table *names,
                            gpi_node_properties *properties)
{
    uint32_t matched = 0;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        const char *name = model->nodes[i].name;
        if (name)
            properties->by_node[i] =
                gpi_table_get(names, key_of(names, &properties->document, name));
        matched += properties->by_node[i] != NULL;
    }
    return matched;
}

gp_status gp_scene_set_properties(gp_scene *scene, gp_placement placement, const char *json,
                                  size_t size, uint32_t *matched, gp_error *error)
{
    gpi_placement *found = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &found, error));
    gpi_node_properties *made = NULL;
    uint32_t count = 0;
    if (json) {
        size_t nodes = found->model->counts[GP_KIND_NODE];
        made = gpi_alloc_zeroed(&scene->memory, sizeof *made + nodes * sizeof(void *), 1);
        if (!made) return gpi_fail_memory(error);
        gpi_table names = {0};
        gp_status status = gpi_json_read(&scene->memory, json, size, &made->document, error);
        if (status == GP_OK) status = index_names(&scene->memory, &made->document, &names, error);
        if (status == GP_OK) count = match_nodes(found->model, &names, made);
        else gpi_node_properties_free(made);
        gpi_table_free(&names);
        GPI_TRY(status);
    }
    gpi_node_properties_free(found->properties);
    found->properties = made;
    if (matched) *matched = count;
    return GP_OK;
}

size_t gp_scene_properties(const gp_scene *scene, gp_placement placement, int32_t node, char *text,
                           size_t capacity)
{
    const gpi_placement *found = scene ? gpi_scene_find(scene, placement) : NULL;
    if (!found || !gp_model_node(found->model, node) ||
        (!found->properties && !found->model->table_count))
        return gpi_json_write(NULL, NULL, text, capacity);
    const gp_model *model = found->model;
    const gpi_node_properties *given = found->properties;
    for (; node != GP_NONE; node = model->nodes[node].parent) {
        int32_t table = 0;
        uint32_t row = 0;
        if (given && given->by_node[node])
            return gpi_json_write(&given->document, given->by_node[node], text, capacity);
        if (gpi_node_row(model, node, &table, &row))
            return gp_model_properties(model, table, row, text, capacity);
    }
    return gpi_json_write(NULL, NULL, text, capacity);
}
