#include "feature_parts.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>

#define PREFIX "feature:"

enum { MOST_PROPERTY_BYTES = 1 << 29 };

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

bool app_names_features(const gp_scene *scene, const char *text)
{
    if (strncmp(text, PREFIX, strlen(PREFIX)) != 0) return false;
    for (gp_placement i = 0; i < placement_count(scene); i++)
        if (gp_model_find(gp_scene_model(scene, i), GP_KIND_NODE, text, NULL, 0)) return false;
    return true;
}

/* Returns how many there are, or 0 for anything but whole numbers between commas. */
static size_t read_ids(const char *text, uint32_t *ids)
{
    for (size_t count = 0; *text >= '0' && *text <= '9';) {
        char *end = NULL;
        unsigned long long id = strtoull(text, &end, 10);
        if (id > UINT32_MAX) break;
        ids[count++] = (uint32_t)id;
        if (*end != ',') return *end ? 0 : count;
        text = end + 1;
    }
    return 0;
}

static void append(const gp_highlights *found, gp_highlight **items, size_t *count)
{
    *items = app_resize(*items, *count + found->count + 1, sizeof **items);
    for (const gp_highlight *item = found->items; item < found->items + found->count; item++) {
        gp_highlight *copy = &(*items)[(*count)++];
        *copy = *item;
        if (item->element_count)
            copy->elements = memcpy(app_resize(NULL, item->element_count, sizeof(uint32_t)),
                                    item->elements, item->element_count * sizeof(uint32_t));
    }
}

bool app_find_features(const gp_scene *scene, int32_t set, const char *option, const char *text,
                       gp_highlight **items, size_t *count, app_error *error)
{
    uint32_t *ids = app_zeroed(strlen(text), sizeof *ids);
    gp_feature_options options = {
        .set = set, .ids = ids, .id_count = read_ids(text + strlen(PREFIX), ids)};
    bool fine = options.id_count ||
                app_fail(error, APP_USAGE, "--%s %s: give ids, such as feature:3,7", option, text);
    size_t before = *count;
    gp_highlights found = {0};
    for (; fine && options.target.placement < placement_count(scene); options.target.placement++) {
        gp_error cause;
        if (gp_features_find(scene, &options, &found, &cause))
            fine = app_fail_with(error, text, &cause);
        else append(&found, items, count);
    }
    gp_highlights_free(&found);
    free(ids);
    return fine &&
           (*count > before || app_fail(error, APP_UNUSABLE, "--%s %s: set %d has no such feature",
                                        option, text, set));
}

bool app_edit_features(gp_scene *scene, int32_t set, const app_edit *edit, app_error *error)
{
    const gp_override *change = &edit->change;
    if (!change->presence && !change->has_color)
        return app_fail(error, APP_USAGE, "--%s does not take features: try --ghost", edit->option);
    gp_highlight *items = NULL;
    size_t count = 0;
    gp_error cause;
    gp_vec3 color = {change->color[0], change->color[1], change->color[2]};
    bool fine = app_find_features(scene, set, edit->option, edit->parts, &items, &count, error);
    if (fine && (change->has_color
                     ? gp_scene_set_color(scene, items, count, &color, &cause)
                     : gp_scene_set_visibility(scene, items, count, change->presence, &cause)))
        fine = app_fail_with(error, edit->parts, &cause);
    for (size_t i = 0; i < count; i++) free((void *)items[i].elements);
    free(items);
    return fine;
}
