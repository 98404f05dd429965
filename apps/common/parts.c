#include "parts.h"

#include "values.h"

#include <fnmatch.h>
#include <stdio.h>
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

void app_list_things(app_text *text, const gp_model *model, gp_kind kind)
{
    list_things(text, model, kind, NULL);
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

static bool fail_missing(gp_model *const *models, size_t count, gp_kind kind, const char *subject,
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
    app_fail(error, APP_USAGE, "%s: no %s matches '%s'; %s", subject, kind_names[kind], text,
             known.data);
    app_text_free(&known);
    return false;
}

static app_phrase dashed(const char *option)
{
    app_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "--%s", option);
    return phrase;
}

/* A name that fits nothing gives GP_NONE, and one that fits several an error. */
static bool look_up(const gp_model *model, gp_kind kind, const char *subject, const char *name,
                    int32_t *index, app_error *error)
{
    *index = GP_NONE;
    if (is_index(name)) {
        if ((uint32_t)read_index(name) < gp_model_count(model, kind)) *index = read_index(name);
        return true;
    }
    if (gp_model_find(model, kind, name, index, 1) < 2) return true;
    app_text fitting = {0};
    list_things(&fitting, model, kind, name);
    app_fail(error, APP_USAGE, "%s: '%s' is the name of %ss %s; give a number", subject, name,
             kind_names[kind], fitting.data);
    app_text_free(&fitting);
    return false;
}

bool app_find_one(gp_model *model, gp_kind kind, const char *subject, const char *text,
                  int32_t *index, app_error *error)
{
    return look_up(model, kind, subject, text, index, error) &&
           (*index != GP_NONE || fail_missing(&model, 1, kind, subject, text, error));
}

static bool is_bare(const app_typed *typed, gp_kind kind, size_t model_count)
{
    const char *name = typed->value;
    return !strcmp(typed->option->name, kind_names[kind]) &&
           take_placement(&name, model_count) == GP_NONE;
}

static bool each_follows_its_file(const app_settings *settings, gp_kind kind, size_t model_count)
{
    size_t bare = 0, file = 0;
    for (size_t i = 0; i < settings->typed_count; i++) {
        const app_typed *typed = &settings->typed[i];
        if (!is_bare(typed, kind, model_count)) continue;
        if (bare++ && typed->file == file) return false;
        file = typed->file;
    }
    return bare > 1;
}

typedef struct chooser {
    gp_model *const *models;
    size_t count;
    gp_kind kind;
    int32_t *indices;
    const app_typed **sources; /* of each index */
} chooser;

/* `file` is the one that a bare name is meant for, or GP_NONE. */
static bool choose(chooser *self, const app_typed *typed, int32_t file, app_error *error)
{
    const char *name = typed->value, *option = typed->option->name;
    int32_t placement = take_placement(&name, self->count);
    bool bare = placement == GP_NONE, found = false;
    if (bare) placement = file;
    for (size_t i = 0; i < self->count; i++) {
        if (placement != GP_NONE && (size_t)placement != i) continue;
        int32_t index;
        if (!look_up(self->models[i], self->kind, dashed(option).text, name, &index, error))
            return false;
        if (index == GP_NONE) continue;
        found = true;
        const app_typed *rival = self->sources[i];
        bool rival_bare = rival && is_bare(rival, self->kind, self->count);
        if (rival && rival_bare == bare && index != self->indices[i])
            return app_fail(error, APP_USAGE,
                            "--%s %s and --%s %s both apply to file %zu, which takes one%s", option,
                            rival->value, option, typed->value, i,
                            self->count > 1 ? "; put each after its own file" : "");
        if (rival && bare && !rival_bare) continue;
        self->indices[i] = index;
        self->sources[i] = typed;
    }
    bool one = placement != GP_NONE && (size_t)placement < self->count;
    return found || fail_missing(self->models + (one ? placement : 0), one ? 1 : self->count,
                                 self->kind, dashed(option).text, typed->value, error);
}

bool app_find_chosen(const app_settings *settings, gp_model *const *models, size_t count,
                     gp_kind kind, int32_t *indices, app_error *error)
{
    for (size_t i = 0; i < count; i++) indices[i] = GP_NONE;
    chooser self = {models, count, kind, indices, app_zeroed(count, sizeof(app_typed *))};
    bool positional = each_follows_its_file(settings, kind, count), fine = true;
    for (size_t i = settings->typed_count; fine && i--;) {
        const app_typed *typed = &settings->typed[i];
        if (strcmp(typed->option->name, kind_names[kind]) != 0) continue;
        /* There is one view, so only the last --camera counts. */
        bool only = kind == GP_KIND_CAMERA;
        fine = choose(&self, typed, positional && !only ? (int32_t)typed->file : GP_NONE, error);
        if (only) break;
    }
    free(self.sources);
    return fine;
}

/* A node under its own name or its mesh's, or a material. */
typedef struct entry {
    const char *name; /* empty for none */
    int32_t number;   /* of what has the name */
    gp_placement placement;
    int32_t item;
} entry;

typedef struct app_part_table {
    entry *entries;
    size_t count;
} part_table;

enum { TABLE_COUNT = 2 * (GP_KIND_MATERIAL + 1) }; /* by name and by number, for each kind */

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const entry *)one)->name, ((const entry *)other)->name);
}

static int compare_numbers(const void *one, const void *other)
{
    return ((const entry *)one)->number - ((const entry *)other)->number;
}

static void add_entry(part_table *table, entry added)
{
    table->entries = app_grow(table->entries, table->count, sizeof added);
    table->entries[table->count++] = added;
}

static const part_table *table_of(app_part_index *index, gp_kind kind, bool by_number)
{
    if (!index->tables) index->tables = app_zeroed(TABLE_COUNT, sizeof(part_table));
    part_table *table = &index->tables[2 * kind + by_number];
    if (table->entries) return table;
    table->entries = app_zeroed(1, sizeof(entry));
    for (gp_placement placement = 0; (size_t)placement < index->count; placement++) {
        const gp_model *model = index->models[placement];
        uint32_t total = gp_model_count(model, kind == GP_KIND_MESH ? GP_KIND_NODE : kind);
        for (int32_t item = 0; item < (int32_t)total; item++) {
            int32_t number = kind == GP_KIND_MESH ? gp_model_node(model, item)->mesh : item;
            if (number == GP_NONE) continue;
            const char *name = gp_model_name(model, kind, number);
            add_entry(table, (entry){name ? name : "", number, placement, item});
            /* A node with several parents is named with all its copies, as it is by its name. */
            int32_t original =
                by_number && kind == GP_KIND_NODE ? gp_model_node(model, item)->file_node : item;
            if (original != item && original != GP_NONE)
                add_entry(table, (entry){"", original, placement, item});
        }
    }
    qsort(table->entries, table->count, sizeof(entry), by_number ? compare_numbers : compare_names);
    return table;
}

void app_part_index_free(app_part_index *index)
{
    for (size_t i = 0; index->tables && i < TABLE_COUNT; i++) free(index->tables[i].entries);
    free(index->tables);
    index->tables = NULL;
}

typedef struct query {
    gp_kind kind;
    int32_t placement;
    const char *name;
    bool pattern;
    gp_target narrowing; /* its instance and primitive */
} query;

/* Zero for the entries that may match, which stand together. */
static int compare_with(const entry *candidate, const query *wanted)
{
    if (is_index(wanted->name)) return candidate->number - read_index(wanted->name);
    if (!wanted->pattern) return strcmp(candidate->name, wanted->name);
    return strncmp(candidate->name, wanted->name, strcspn(wanted->name, "*?[\\"));
}

static bool matches(const query *wanted, const gp_model *model, const entry *candidate)
{
    if (wanted->placement != GP_NONE && wanted->placement != candidate->placement) return false;
    if (wanted->pattern && !is_index(wanted->name) &&
        fnmatch(wanted->name, candidate->name, 0) != 0)
        return false;
    if (wanted->kind == GP_KIND_MATERIAL) return true;
    const gp_node *node = gp_model_node(model, candidate->item);
    const gp_mesh *mesh = gp_model_mesh(model, node->mesh);
    const gp_target *part = &wanted->narrowing;
    if (part->has_instance && (uint32_t)part->instance >= node->instance_count) return false;
    return !part->has_primitive || (mesh && (uint32_t)part->primitive < mesh->primitive_count);
}

static bool collect(app_part_index *index, const query *wanted, app_targets *targets)
{
    if (!*wanted->name) return false;
    const part_table *table = table_of(index, wanted->kind, is_index(wanted->name));
    size_t at = 0, before = targets->count;
    for (size_t end = table->count; at < end;) {
        size_t middle = at + (end - at) / 2;
        if (compare_with(&table->entries[middle], wanted) < 0) at = middle + 1;
        else end = middle;
    }
    bool material = wanted->kind == GP_KIND_MATERIAL;
    for (; at < table->count && compare_with(&table->entries[at], wanted) == 0; at++) {
        const entry *found = &table->entries[at];
        if (!matches(wanted, index->models[found->placement], found)) continue;
        gp_target target = wanted->narrowing;
        target.placement = found->placement;
        target.has_material = material;
        target.has_node = !material;
        *(material ? &target.material : &target.node) = found->item;
        target.without_subtree = wanted->kind == GP_KIND_MESH;
        targets->items = app_grow(targets->items, targets->count, sizeof target);
        targets->items[targets->count++] = target;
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

bool app_find_parts(app_part_index *index, const char *option, const char *text,
                    app_targets *targets, app_error *error)
{
    query wanted = {.kind = GP_KIND_NODE, .placement = GP_NONE, .name = text};
    if (collect(index, &wanted, targets)) return true;

    wanted.placement = take_placement(&wanted.name, index->count);
    if (take_prefix(&wanted.name, "material:")) wanted.kind = GP_KIND_MATERIAL;
    else if (take_prefix(&wanted.name, "mesh:")) wanted.kind = GP_KIND_MESH;
    if (collect(index, &wanted, targets)) return true;

    app_text name = {0};
    app_text_add(&name, wanted.name, strlen(wanted.name));
    wanted.name = name.data;
    if (wanted.kind != GP_KIND_MATERIAL) {
        gp_target *part = &wanted.narrowing;
        part->has_primitive = take_suffix(name.data, '@', &part->primitive);
        part->has_instance = take_suffix(name.data, '#', &part->instance);
    }
    bool found = collect(index, &wanted, targets);
    wanted.pattern = true;
    found = found || collect(index, &wanted, targets);
    app_text_free(&name);
    return found ||
           fail_missing(index->models, index->count, wanted.kind, dashed(option).text, text, error);
}
