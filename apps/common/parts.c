#include "parts.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define MOST_LISTED 12

static const char *const kind_names[] = {
    [GP_KIND_SCENE] = "scene",       [GP_KIND_NODE] = "node",     [GP_KIND_MESH] = "mesh",
    [GP_KIND_MATERIAL] = "material", [GP_KIND_CAMERA] = "camera", [GP_KIND_ANIMATION] = "animation",
    [GP_KIND_VARIANT] = "variant"};

static bool is_index(const char *text)
{
    return *text && !text[strspn(text, DIGITS)];
}

static int32_t read_index(const char *digits)
{
    long long index = strtoll(digits, NULL, 10);
    return index > INT32_MAX ? INT32_MAX : (int32_t)index;
}

/* Takes "1:" off the front when there are several models. */
static int32_t take_placement(const char **text, size_t model_count)
{
    size_t digits = strspn(*text, DIGITS);
    if (model_count < 2 || !digits || (*text)[digits] != ':') return GP_NONE;
    int32_t placement = read_index(*text);
    *text += digits + 1;
    return placement;
}

/* Lists things of a kind by number and name: all, or those with exactly this name. */
static void list_things(app_text *text, const gp_model *model, gp_kind kind, const char *only)
{
    size_t listed = 0;
    for (int32_t i = 0; i < (int32_t)gp_model_count(model, kind); i++) {
        const char *name = gp_model_name(model, kind, i);
        if (only && (!name || strcmp(name, only) != 0)) continue;
        if (listed++ >= MOST_LISTED) continue;
        app_say(text, "%s%d", listed > 1 ? ", " : "", i);
        if (name && !only) app_say(text, " '%s'", name);
    }
    if (listed > MOST_LISTED) app_say(text, " and %zu more", listed - MOST_LISTED);
    if (!listed) app_say(text, "none");
}

static const char *in_another_case(gp_model *const *models, size_t count, gp_kind kind,
                                   const char *text)
{
    for (size_t model = 0; model < count; model++) {
        for (int32_t i = 0; i < (int32_t)gp_model_count(models[model], kind); i++) {
            const char *name = gp_model_name(models[model], kind, i);
            if (name && !strcasecmp(name, text)) return name;
        }
    }
    return NULL;
}

static bool fail_missing(gp_model *const *models, size_t count, gp_kind kind, const char *option,
                         const char *text, app_error *error)
{
    app_text known = {0};
    const char *similar = in_another_case(models, count, kind, text);
    if (similar) {
        app_say(&known, "did you mean '%s'?", similar);
    } else if (count == 1) {
        app_say(&known, "the file has ");
        list_things(&known, models[0], kind, NULL);
    } else {
        app_say(&known, "`glpick info` lists them");
    }
    app_fail(error, APP_USAGE, "--%s: no %s matches '%s'; %s", option, kind_names[kind], text,
             known.data);
    app_text_free(&known);
    return false;
}

static bool fail_ambiguous(const gp_model *model, gp_kind kind, const char *option,
                           const char *name, app_error *error)
{
    app_text fitting = {0};
    list_things(&fitting, model, kind, name);
    app_fail(error, APP_USAGE, "--%s: '%s' is the name of %ss %s; give a number", option, name,
             kind_names[kind], fitting.data);
    app_text_free(&fitting);
    return false;
}

bool app_find_one(gp_model *const *models, size_t count, gp_kind kind, const char *option,
                  const char *text, int32_t *indices, app_error *error)
{
    for (size_t i = 0; i < count; i++) indices[i] = GP_NONE;
    if (!text) return true;
    const char *name = text;
    int32_t placement = take_placement(&name, count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (placement != GP_NONE && (size_t)placement != i) continue;
        if (!is_index(name)) {
            if (gp_model_find(models[i], kind, name, &indices[i], 1) > 1)
                return fail_ambiguous(models[i], kind, option, name, error);
        } else if ((uint32_t)read_index(name) < gp_model_count(models[i], kind)) {
            indices[i] = read_index(name);
        }
        found |= indices[i] != GP_NONE;
    }
    return found || fail_missing(models, count, kind, option, text, error);
}

typedef struct query {
    gp_kind kind;
    int32_t placement;
    const char *name;
    bool pattern;
    gp_target narrowing; /* its instance and primitive */
} query;

static bool matches(const query *wanted, const gp_model *model, int32_t index)
{
    if (index == GP_NONE) return false;
    if (is_index(wanted->name)) return index == read_index(wanted->name);
    const char *name = gp_model_name(model, wanted->kind, index);
    if (!wanted->pattern) return name && !strcmp(name, wanted->name);
    return fnmatch(wanted->name, name ? name : "", 0) == 0;
}

static bool node_matches(const query *wanted, const gp_model *model, int32_t index)
{
    const gp_node *node = gp_model_node(model, index);
    const gp_mesh *mesh = gp_model_mesh(model, node->mesh);
    const gp_target *part = &wanted->narrowing;
    if (part->has_instance && (uint32_t)part->instance >= node->instance_count) return false;
    if (part->has_primitive && (!mesh || (uint32_t)part->primitive >= mesh->primitive_count))
        return false;
    return matches(wanted, model, wanted->kind == GP_KIND_MESH ? node->mesh : index);
}

static bool collect(gp_model *const *models, size_t count, const query *wanted,
                    app_targets *targets)
{
    size_t before = targets->count;
    bool material = wanted->kind == GP_KIND_MATERIAL;
    for (int32_t placement = 0; (size_t)placement < count; placement++) {
        if (wanted->placement != GP_NONE && wanted->placement != placement) continue;
        const gp_model *model = models[placement];
        int32_t total = (int32_t)gp_model_count(model, material ? GP_KIND_MATERIAL : GP_KIND_NODE);
        for (int32_t i = 0; i < total; i++) {
            if (!(material ? matches : node_matches)(wanted, model, i)) continue;
            gp_target target = wanted->narrowing;
            target.placement = placement;
            target.has_material = material;
            target.has_node = !material;
            *(material ? &target.material : &target.node) = i;
            target.without_subtree = wanted->kind == GP_KIND_MESH;
            targets->items = app_grow(targets->items, targets->count, sizeof target);
            targets->items[targets->count++] = target;
        }
    }
    return targets->count > before;
}

static bool take_prefix(const char **text, const char *prefix)
{
    if (strncmp(*text, prefix, strlen(prefix)) != 0) return false;
    *text += strlen(prefix);
    return true;
}

static bool take_suffix(char *text, char mark, int32_t *index)
{
    char *suffix = strrchr(text, mark);
    if (!suffix || !is_index(suffix + 1)) return false;
    *index = read_index(suffix + 1);
    *suffix = '\0';
    return true;
}

bool app_find_parts(gp_model *const *models, size_t count, const char *option, const char *text,
                    app_targets *targets, app_error *error)
{
    query wanted = {.kind = GP_KIND_NODE, .placement = GP_NONE, .name = text};
    if (collect(models, count, &wanted, targets)) return true;

    wanted.placement = take_placement(&wanted.name, count);
    if (take_prefix(&wanted.name, "material:")) wanted.kind = GP_KIND_MATERIAL;
    else if (take_prefix(&wanted.name, "mesh:")) wanted.kind = GP_KIND_MESH;
    if (collect(models, count, &wanted, targets)) return true;

    app_text name = {0};
    app_text_add(&name, wanted.name, strlen(wanted.name));
    wanted.name = name.data;
    if (wanted.kind != GP_KIND_MATERIAL) {
        gp_target *part = &wanted.narrowing;
        part->has_primitive = take_suffix(name.data, '@', &part->primitive);
        part->has_instance = take_suffix(name.data, '#', &part->instance);
    }
    bool found = collect(models, count, &wanted, targets);
    wanted.pattern = true;
    found = found || collect(models, count, &wanted, targets);
    app_text_free(&name);
    return found || fail_missing(models, count, wanted.kind, option, text, error);
}
