#include "gltf/schema.h"

#include "gltf/container.h"
#include "gltf/data_uri.h"
#include "gltf/fields.h"
#include "gltf/needs.h"
#include "model/metadata.h"

#include <stdio.h>

const gpi_json *gpi_schema_uri(const gp_loader *loader)
{
    const gpi_json *json = gpi_extension(loader, loader->document->root, "EXT_structural_metadata");
    const gpi_json *uri = gpi_member(loader, json, "schemaUri");
    if (!gpi_json_string(loader->document, uri) || gpi_member(loader, json, "schema")) return NULL;
    for (gpi_store store = 0; store <= GPI_IN_TABLES; store++)
        if (gpi_json_count(gpi_member(loader, json, gpi_store_list(store)))) return uri;
    return NULL;
}

bool gpi_ask_schema(gp_loader *loader)
{
    const gpi_json *json = gpi_schema_uri(loader);
    const char *uri = gpi_json_string(loader->document, json);
    if (!uri) return true;
    if (gpi_is_data_uri(uri)) {
        gpi_model_builder *builder = gpi_at(&loader->builder, json);
        gp_bytes bytes = {0};
        if (gpi_decode_data_uri(builder, json, &bytes.data, &bytes.size))
            return gpi_set_schema(loader, bytes.data, bytes.size);
        GPI_MALFORMED(builder, "", "the data URI is not valid base64");
        return gpi_drop(builder, "features have no properties");
    }
    gp_need *need = gpi_add_need(loader, GP_NEED_BUFFER, (uint32_t)GP_NONE);
    if (!need) return false;
    need->uri = uri;
    need->media_type = "application/json";
    return true;
}

bool gpi_set_schema(gp_loader *loader, const char *text, size_t size)
{
    const gpi_json *json = gpi_schema_uri(loader);
    gpi_model_builder *builder = gpi_at(&loader->builder, json);
    gpi_document *schema = &builder->model->schema;
    if (gpi_read_json(builder, "a schema", text, size, schema)) return true;
    schema->root = NULL;
    char outcome[128];
    (void)snprintf(outcome, sizeof outcome, "without \"%.60s\", features have no properties",
                   gpi_json_string(loader->document, json));
    return gpi_drop(builder, outcome);
}
