#include "feature_parts.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { MOST_PROPERTY_BYTES = 1 << 29, MOST_LISTED = 1 << 26 };

static gp_placement placement_count(const gp_scene *scene)
{
    return (gp_placement)gp_scene_placements(scene, NULL, 0);
}

bool app_attach_properties(gp_scene *scene, const char *path, app_error *error)
{
    app_text bytes = {0};
    bool fine = app_read_file(path, MOST_PROPERTY_BYTES, &bytes, error), any = false;
    for (gp_placement i = 0; fine && i < placement_count(scene); i++) {
        gp_error cause;
        uint32_t matched = 0;
        if (gp_scene_set_properties(scene, i, bytes.data ? bytes.data : "", bytes.size, &matched,
                                    &cause))
            fine = app_fail_with(error, path, &cause);
        any |= matched > 0;
    }
    app_text_free(&bytes);
    return fine && (any || app_fail(error, APP_UNUSABLE,
                                    "%s: none of its keys is the name of a node", path));
}

void app_items_add(app_items *list, const gp_highlight *item)
{
    list->items = app_grow(list->items, list->count, sizeof *item);
    gp_highlight *copy = &list->items[list->count++];
    *copy = *item;
    copy->elements = !item->element_count
                         ? NULL
                         : memcpy(app_resize(NULL, item->element_count, sizeof(uint32_t)),
                                  item->elements, item->element_count * sizeof(uint32_t));
}

void app_items_free(app_items *list)
{
    for (size_t i = 0; i < list->count; i++) free((void *)list->items[i].elements);
    free(list->items);
    *list = (app_items){0};
}

typedef struct lookup {
    gp_scene *scene;
    const app_settings *settings;
    const char *option, *text;
    app_items *found;
    app_error *error;
    uint32_t *numbers; /* of its list */
    size_t count;
} lookup;

static bool refuse(const lookup *work, int status, const char *reason)
{
    return app_fail(work->error, status, "--%s %s: %s", work->option, work->text, reason);
}

static bool read_number(const char **text, unsigned long long *number)
{
    char *end = NULL;
    if (!strspn(*text, DIGITS)) return false;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return *number <= UINT32_MAX;
}

/* False for anything but whole numbers and ranges between commas. */
static bool read_list(lookup *work, const char *text)
{
    for (unsigned long long first = 0, last = 0; read_number(&text, &first); text++) {
        last = first;
        if (*text == '-' && !(text++, read_number(&text, &last))) break;
        if (last < first || last - first >= MOST_LISTED - work->count) break;
        for (; first <= last; first++) {
            work->numbers = app_grow(work->numbers, work->count, sizeof *work->numbers);
            work->numbers[work->count++] = (uint32_t)first;
        }
        if (*text != ',') return !*text;
    }
    return false;
}

static void take_all(const lookup *work, gp_highlights *found)
{
    for (size_t i = 0; i < found->count; i++) app_items_add(work->found, &found->items[i]);
    gp_highlights_free(found);
}

static bool find_features(const lookup *work, gp_target target, int32_t set)
{
    gp_feature_options options = {target, .set = set, .ids = work->numbers,
                                  .id_count = work->count};
    gp_highlights found = {0};
    gp_error cause;
    if (gp_features_find(work->scene, &options, &found, &cause))
        return app_fail_with(work->error, work->text, &cause);
    take_all(work, &found);
    return true;
}

static bool find_everywhere(lookup *work, const char *list)
{
    size_t before = work->found->count;
    int32_t set = (int32_t)work->settings->feature_set;
    if (!read_list(work, list)) return refuse(work, APP_USAGE, "give ids, such as feature:3,7-9");
    for (gp_placement i = 0; i < placement_count(work->scene); i++)
        if (!find_features(work, (gp_target){.placement = i}, set)) return false;
    return work->found->count > before ||
           app_fail(work->error, APP_UNUSABLE, "--%s %s: set %d has no such feature", work->option,
                    work->text, set);
}

static bool find_by_property(const lookup *work, const char *query)
{
    if (!*query) return refuse(work, APP_USAGE, "give a property, such as where:use=office");
    gp_error cause;
    gp_catalog *catalog = gp_catalog_create(work->scene, &cause);
    if (!catalog) return app_fail_with(work->error, work->text, &cause);
    size_t before = work->found->count, count = gp_catalog_search(catalog, query, NULL, 0);
    uint32_t *holders = app_zeroed(count, sizeof *holders);
    gp_catalog_search(catalog, query, holders, count);
    gp_highlights found = {0};
    bool fine = !gp_catalog_find(catalog, holders, count, &found, &cause) ||
                app_fail_with(work->error, work->text, &cause);
    take_all(work, &found);
    free(holders);
    gp_catalog_destroy(catalog);
    return fine && (work->found->count > before ||
                    refuse(work, APP_UNUSABLE, "nothing that is drawn has such a property"));
}

/* The faces or the pieces that hold the listed triangles. */
static bool find_faces(const lookup *work, const gp_target *target, bool of_pieces)
{
    gp_error cause;
    gp_picker *picker = gp_picker_create(work->scene, NULL, &cause);
    const gp_node *node =
        gp_model_node(gp_scene_model(work->scene, target->placement), target->node);
    gp_hit hit = {.kind = GP_HIT_TRIANGLE,
                  .placement = target->placement,
                  .node = target->node,
                  .instance = target->has_instance   ? target->instance
                              : node->instance_count ? 0
                                                     : GP_NONE,
                  .primitive = target->primitive};
    gp_face face = {0};
    bool fine = picker;
    for (size_t i = 0; fine && i < work->count; i++) {
        hit.element = work->numbers[i];
        fine = !(of_pieces ? gp_piece_find(picker, &hit, &face, &cause)
                           : gp_face_find(picker, &hit, &work->settings->faces, &face, &cause));
        if (fine)
            app_items_add(work->found, &(gp_highlight){*target, face.elements,
                                                       .element_count = face.element_count});
    }
    gp_face_free(&face);
    gp_picker_destroy(picker);
    return fine || refuse(work, APP_USAGE, cause.message);
}

/* `kind` is "face", "piece", "setN", or empty for elements. */
static bool find_within(const lookup *work, gp_target target, const char *kind)
{
    if (*kind == 's') return find_features(work, target, (int32_t)strtol(kind + 3, NULL, 10));
    const gp_model *model = gp_scene_model(work->scene, target.placement);
    const gp_mesh *mesh =
        target.has_node ? gp_model_mesh(model, gp_model_node(model, target.node)->mesh) : NULL;
    if (!mesh) return refuse(work, APP_USAGE, "name a node that has a mesh of its own");
    if (!target.has_primitive && mesh->primitive_count > 1)
        return refuse(work, APP_USAGE, "the mesh has several primitives: name one, as in wheel@1");
    target.has_primitive = true;
    if (*kind) return find_faces(work, &target, *kind == 'p');
    int32_t number = gp_model_node(model, target.node)->mesh;
    uint32_t vertices[3];
    for (size_t i = 0; i < work->count; i++)
        if (!gp_model_element_vertices(model, number, target.primitive, work->numbers[i], vertices))
            return app_fail(work->error, APP_USAGE, "--%s %s: there is no element %u", work->option,
                            work->text, work->numbers[i]);
    app_items_add(work->found,
                  &(gp_highlight){target, work->numbers, .element_count = work->count});
    return true;
}

static bool is_kind(const char *word)
{
    size_t digits = strncmp(word, "set", 3) == 0 ? strspn(word + 3, DIGITS) : 0;
    return !strcmp(word, "face") || !strcmp(word, "piece") ||
           (digits && digits < 9 && !word[3 + digits]);
}

/* Cuts the list and its kind off a name. NULL where it ends in none. */
static const char *take_kind(lookup *work, char *name)
{
    char *list = strrchr(name, ':');
    if (!list || !read_list(work, list + 1)) return NULL;
    *list = '\0';
    char *kind = strrchr(name, ':'), *primitive = strrchr(name, '@');
    if (kind && is_kind(kind + 1)) {
        *kind = '\0';
        return kind + 1;
    }
    return primitive && primitive[1] && !primitive[1 + strspn(primitive + 1, DIGITS)] ? "" : NULL;
}

/* Names may hold colons and numbers, so the whole text is tried first. */
static bool find_named(lookup *work, app_part_index *index)
{
    app_targets targets = {0};
    app_text name = {0};
    app_text_add(&name, work->text, strlen(work->text));
    bool fine = app_find_parts(index, work->option, work->text, &targets, work->error);
    const char *kind = fine ? NULL : take_kind(work, name.data);
    if (kind) fine = app_find_parts(index, work->option, name.data, &targets, work->error);
    size_t before = work->found->count;
    for (size_t i = 0; fine && i < targets.count; i++) {
        if (kind) fine = find_within(work, targets.items[i], kind);
        else app_items_add(work->found, &(gp_highlight){.target = targets.items[i]});
    }
    free(targets.items);
    app_text_free(&name);
    return fine &&
           (work->found->count > before || refuse(work, APP_UNUSABLE, "there is no such feature"));
}

/* What follows a prefix, unless the whole text is a node's name. */
static const char *after(const lookup *work, const char *prefix)
{
    if (strncmp(work->text, prefix, strlen(prefix)) != 0) return NULL;
    for (gp_placement i = 0; i < placement_count(work->scene); i++)
        if (gp_model_find(gp_scene_model(work->scene, i), GP_KIND_NODE, work->text, NULL, 0))
            return NULL;
    return work->text + strlen(prefix);
}

bool app_find_items(gp_scene *scene, app_part_index *index, const app_settings *settings,
                    const char *option, const char *text, app_items *found, app_error *error)
{
    lookup work = {scene, settings, option, text, found, .error = error};
    const char *ids = after(&work, "feature:"), *query = after(&work, "where:");
    bool fine = ids     ? find_everywhere(&work, ids)
                : query ? find_by_property(&work, query)
                        : find_named(&work, index);
    free(work.numbers);
    return fine;
}
