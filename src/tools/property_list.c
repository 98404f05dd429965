/* The calls of catalog.h that need no catalog. */
#include "base/error.h"
#include "scene/node_properties.h"
#include "scene/scene.h"
#include "json/collate.h"
#include "json/flatten.h"
#include "json/read.h"

#include <glpick/catalog.h>

#include <string.h>

/* A first pass measures, and a second fills one block: the items, and then their text. */
typedef struct listing {
    gp_property *items;
    char *text;
    size_t count, size;
} listing;

static const char *keep(listing *list, const char *text)
{
    size_t at = list->size;
    list->size += strlen(text) + 1;
    return list->items ? memcpy(list->text + at, text, list->size - at) : NULL;
}

static bool add(void *user, const char *key, const char *value)
{
    listing *list = user;
    gp_property kept = {keep(list, key), NULL};
    kept.value = keep(list, value);
    if (list->items) list->items[list->count] = kept;
    list->count++;
    return true;
}

gp_status gp_properties_flatten(const char *json, gp_property_list *found, gp_error *error)
{
    if (!json || !found)
        return GPI_FAIL_ARGUMENT(error, "properties need JSON, and a gp_property_list to fill");
    gpi_memory memory = {0};
    gpi_document document = {0};
    listing list = {0};
    gpi_flattener work = {.memory = &memory, .visit = add, .user = &list};
    gp_status status = gpi_json_read(&memory, json, strlen(json), &document, error);
    if (status == GP_OK) status = gpi_json_flatten(&work, &document, document.root, error);
    if (status == GP_OK) {
        gp_property *items =
            gpi_alloc_detached(memory.allocator, list.count * sizeof *items + list.size, 1);
        list = (listing){.items = items, .text = items ? (char *)(items + list.count) : NULL};
        work.spent = 0;
        status = items ? gpi_json_flatten(&work, &document, document.root, error)
                       : gpi_fail_memory(error);
    }
    gpi_free(work.text);
    gpi_json_free(&document);
    gpi_free(status == GP_OK ? found->items : list.items);
    if (status == GP_OK) *found = (gp_property_list){.items = list.items, .count = list.count};
    return status;
}

void gp_property_list_free(gp_property_list *found)
{
    if (!found) return;
    gpi_free(found->items);
    *found = (gp_property_list){0};
}

const char *gp_scene_node_label(const gp_scene *scene, gp_placement placement, int32_t node)
{
    const gpi_placement *found = scene ? gpi_scene_find(scene, placement) : NULL;
    if (!found || !found->properties || !gp_model_node(found->model, node)) return NULL;
    const gpi_document *document = &found->properties->document;
    const gpi_json *own = found->properties->by_node[node];
    const char *label = gpi_json_string(document, gpi_json_member(document, own, "Name"));
    if (!label) label = gpi_json_string(document, gpi_json_member(document, own, "name"));
    return label && *label ? label : NULL;
}

bool gp_text_holds(const char *text, const char *part)
{
    return gpi_text_holds(text, part, strlen(part));
}
