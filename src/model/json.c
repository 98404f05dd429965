/* A model's JSON, by pointer. */
#include "model/metadata.h"
#include "json/pointer.h"
#include "json/write.h"

static const gpi_json *resolve(const gp_model *model, const char *pointer)
{
    size_t length = strlen(GPI_SCHEMA_POINTER);
    if (model->schema.root && pointer && strncmp(pointer, GPI_SCHEMA_POINTER, length) == 0 &&
        (!pointer[length] || pointer[length] == '/'))
        return gpi_json_resolve(&model->schema, model->schema.root, pointer + length);
    /* A copy of a node has the JSON of its original. */
    const char *rest = pointer && strncmp(pointer, "/nodes/", 7) == 0 ? pointer + 7 : "";
    uint32_t index = 0;
    const gp_node *node =
        gpi_parse_index(&rest, &index) ? gp_model_node(model, (int32_t)index) : NULL;
    const gpi_json *nodes = gpi_json_member(&model->document, model->document.root, "nodes");
    if (node && nodes && node->file_node != GP_NONE)
        return gpi_json_resolve(&model->document,
                                gpi_json_item(&model->document, nodes, (uint32_t)node->file_node),
                                rest);
    return gpi_json_resolve(&model->document, model->document.root, pointer);
}

size_t gp_model_json(const gp_model *model, const char *pointer, char *text, size_t capacity)
{
    const gpi_json *value = resolve(model, pointer);
    return gpi_json_write(gpi_document_of(model, value), value, text, capacity);
}

const char *gp_model_json_string(const gp_model *model, const char *pointer)
{
    const gpi_json *value = resolve(model, pointer);
    return gpi_json_string(gpi_document_of(model, value), value);
}

bool gp_model_json_number(const gp_model *model, const char *pointer, double *number)
{
    const gpi_json *value = resolve(model, pointer);
    if (!value || value->type != GPI_JSON_NUMBER) return false;
    *number = gpi_json_number(gpi_document_of(model, value), value);
    return true;
}
