#include "view/viewpoint_read.h"

#include "scene/features.h"
#include "scene/target.h"
#include "json/pointer.h"

/* A few bytes can name millions of parts or elements. */
enum { MOST_NAMED = 1 << 27 };

bool gpi_viewpoint_check(gpi_viewpoint_reader *work, const gpi_json *value, gp_status status,
                         const gp_error *cause)
{
    if (work->error.status != GP_OK) return false;
    if (status == GP_OK) return true;
    char where[2 * sizeof cause->where] = "";
    if (value && status != GP_ERROR_MEMORY)
        gpi_json_locate(&work->document, value, where, sizeof where);
    gpi_fail(&work->error, status, where, "%s", cause->message);
    return false;
}

#define FAULT(work, value, status, ...)                                                            \
    do {                                                                                           \
        gp_error cause;                                                                            \
        gpi_viewpoint_check(work, value, gpi_fail(&cause, status, NULL, __VA_ARGS__), &cause);     \
    } while (0)

void gpi_viewpoint_expect(gpi_viewpoint_reader *work, const gpi_json *value, const char *key,
                          const char *what)
{
    const gpi_json *member = key ? gpi_json_member(&work->document, value, key) : NULL;
    if (!key) FAULT(work, value, GP_ERROR_FORMAT, "it must be %s", what);
    else if (member) FAULT(work, member, GP_ERROR_FORMAT, "`%s` must be %s", key, what);
    else FAULT(work, value, GP_ERROR_FORMAT, "`%s` is missing, and must be %s", key, what);
}

const gpi_json *gpi_viewpoint_member(gpi_viewpoint_reader *work, const gpi_json *object,
                                     const char *key, uint32_t type)
{
    static const char *const types[] = {"null",     "true or false", "a number",
                                        "a string", "an array",      "an object"};
    const gpi_json *member = gpi_json_member(&work->document, object, key);
    if (!member || member->type == type) return member;
    gpi_viewpoint_expect(work, object, key, types[type]);
    return NULL;
}

const gpi_json *gpi_viewpoint_object(gpi_viewpoint_reader *work, const gpi_json *array,
                                     uint32_t index)
{
    if (index >= gpi_json_count(array)) return NULL;
    const gpi_json *item = gpi_json_item(&work->document, array, index);
    if (item->type != GPI_JSON_OBJECT) gpi_viewpoint_expect(work, item, NULL, "an object");
    return work->error.status == GP_OK ? item : NULL;
}

double gpi_viewpoint_number(gpi_viewpoint_reader *work, const gpi_json *object, const char *key,
                            double fallback)
{
    const gpi_json *member = gpi_json_member(&work->document, object, key);
    double number = member ? gpi_json_number(&work->document, member) : fallback;
    if (isfinite(number)) return number;
    gpi_viewpoint_expect(work, object, key, "a number");
    return 0;
}

/* False unless it is an array of just so many. */
static bool read_numbers(const gpi_document *document, const gpi_json *array, double *numbers,
                         uint32_t count)
{
    bool sound = array && array->type == GPI_JSON_ARRAY && array->size == count;
    for (uint32_t i = 0; sound && i < count; i++)
        sound = isfinite(numbers[i] = gpi_json_number(document, gpi_json_item(document, array, i)));
    return sound;
}

gp_vec3 gpi_viewpoint_vector(gpi_viewpoint_reader *work, const gpi_json *object, const char *key)
{
    double xyz[3];
    if (read_numbers(&work->document, gpi_json_member(&work->document, object, key), xyz, 3))
        return (gp_vec3){xyz[0], xyz[1], xyz[2]};
    gpi_viewpoint_expect(work, object, key, "three numbers");
    return (gp_vec3){0, 0, 0};
}

static bool is_whole(double number, double most)
{
    return number >= 0 && number <= most && number == floor(number);
}

int32_t gpi_viewpoint_index(gpi_viewpoint_reader *work, const gpi_json *object, const char *key)
{
    const gpi_json *member = gpi_json_member(&work->document, object, key);
    double number = gpi_json_number(&work->document, member);
    if (is_whole(number, INT32_MAX)) return (int32_t)number;
    if (member) gpi_viewpoint_expect(work, object, key, "a whole number, from 0");
    return GP_NONE;
}

bool gpi_viewpoint_flag(gpi_viewpoint_reader *work, const gpi_json *object, const char *key)
{
    const gpi_json *member = gpi_viewpoint_member(work, object, key, GPI_JSON_BOOL);
    return member && member->size;
}

gp_placement gpi_viewpoint_model(gpi_viewpoint_reader *work, const gpi_json *object)
{
    int32_t given = gpi_viewpoint_index(work, object, "model");
    uint32_t number = given == GP_NONE ? 0 : (uint32_t)given, count = work->models.count;
    if (number < count) return work->models.ids[number];
    FAULT(work, object, GP_ERROR_ARGUMENT, "there is no model %u: %u %s open", number, count,
          count == 1 ? "is" : "are");
    return GP_NONE;
}

/* The key under which a model's node of a name is in the table, or would be. It is even, and the
 * next key has a value where several nodes share the name. */
static uint64_t key_of(const gpi_table *table, const gp_model *model, const char *name)
{
    uint64_t key = gpi_hash_text((uintptr_t)model, name);
    for (const gp_node *node; (node = gpi_table_get(table, key << 1)); key++)
        if ((uintptr_t)node - (uintptr_t)model->nodes <
                model->counts[GP_KIND_NODE] * sizeof *node &&
            strcmp(node->name, name) == 0)
            break;
    return key << 1;
}

static bool index_names(gpi_viewpoint_reader *work, const gp_model *model)
{
    gpi_memory *memory = &work->view->memory;
    uint64_t done = (uintptr_t)model | 1;
    if (gpi_table_get(&work->by_name, done)) return true;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        const gp_node *node = &model->nodes[i];
        if (!node->name) continue;
        uint64_t key = key_of(&work->by_name, model, node->name);
        key += gpi_table_get(&work->by_name, key) != NULL;
        if (!gpi_table_set(memory, &work->by_name, key, (void *)node)) return false;
    }
    return gpi_table_set(memory, &work->by_name, done, work);
}

/* The name decides where a new export has numbered the nodes anew. */
static int32_t read_node(gpi_viewpoint_reader *work, const gpi_json *object, const gp_model *model)
{
    const gpi_json *member = gpi_viewpoint_member(work, object, "name", GPI_JSON_STRING);
    const char *name = gpi_json_string(&work->document, member);
    int32_t index = gpi_viewpoint_index(work, object, "node");
    const char *own = gp_model_name(model, GP_KIND_NODE, index);
    if (!name || (own && strcmp(own, name) == 0)) return index;
    if (!index_names(work, model)) FAULT(work, NULL, GP_ERROR_MEMORY, "out of memory");
    uint64_t key = key_of(&work->by_name, model, name);
    const gp_node *node = gpi_table_get(&work->by_name, key);
    if (!node) FAULT(work, member, GP_ERROR_ARGUMENT, "no node is named \"%s\"", name);
    else if (gpi_table_get(&work->by_name, key + 1))
        FAULT(work, member, GP_ERROR_ARGUMENT,
              "several nodes are named \"%s\", and none has this number", name);
    return node ? (int32_t)(node - model->nodes) : GP_NONE;
}

static bool spend(gpi_viewpoint_reader *work, const gpi_json *value, uint64_t count)
{
    if ((work->spent += count) > MOST_NAMED)
        FAULT(work, value, GP_ERROR_LIMIT, "it names over the limit of %d parts and elements",
              MOST_NAMED);
    return work->error.status == GP_OK;
}

/* `end` is one past the last number that there may be. */
static void read_runs(gpi_viewpoint_reader *work, const gpi_json *runs, double end)
{
    if (!runs->size) gpi_viewpoint_expect(work, runs, NULL, "one run or more");
    for (uint32_t i = 0; work->error.status == GP_OK && i < runs->size; i++) {
        const gpi_json *run = gpi_json_item(&work->document, runs, i);
        double pair[2];
        if (!read_numbers(&work->document, run, pair, 2) || !is_whole(pair[0], UINT32_MAX) ||
            !is_whole(pair[1], UINT32_MAX) || pair[1] == 0) {
            gpi_viewpoint_expect(work, run, NULL, "a first number and a count above 0");
            return;
        }
        uint32_t first = (uint32_t)pair[0], count = (uint32_t)pair[1];
        if (pair[0] + pair[1] > end)
            FAULT(work, run, GP_ERROR_ARGUMENT, "the run goes past the last element");
        if (!spend(work, run, count)) return;
        if (!GPI_RESERVE(&work->view->memory, work->elements, work->element_count + count))
            FAULT(work, NULL, GP_ERROR_MEMORY, "out of memory");
        else
            for (uint32_t n = 0; n < count; n++) work->elements[work->element_count++] = first + n;
    }
}

/* An item that says nothing is the whole model, so a misspelt key must not pass. */
static void check_keys(gpi_viewpoint_reader *work, const gpi_json *object, gpi_item_role role)
{
    static const char *const keys[] = {
        "as",       "leftOut",  "except",         "model",      "node",      "name",
        "instance", "material", "withoutSubtree", "featureSet", "primitive", "runs"};
    for (uint32_t i = 0; i < object->size; i++) {
        const gpi_json *member = gpi_json_item(&work->document, object, i);
        const char *key = work->document.text + member->key;
        size_t known = role == GPI_ITEM_STEP ? 0 : role == GPI_ITEM_PRESENCE ? 2 : 3;
        while (known < GPI_COUNT_OF(keys) && strcmp(keys[known], key) != 0) known++;
        if (known == GPI_COUNT_OF(keys))
            FAULT(work, member, GP_ERROR_FORMAT, "an item here has no `%s`", key);
    }
}

static gp_target read_target(gpi_viewpoint_reader *work, const gpi_json *object)
{
    const gpi_json *material = gpi_json_member(&work->document, object, "material");
    gp_target target = {.placement = gpi_viewpoint_model(work, object)};
    if (work->error.status != GP_OK) return target;
    target.node = read_node(work, object, gp_scene_model(work->view->scene, target.placement));
    target.instance = gpi_viewpoint_index(work, object, "instance");
    target.primitive = gpi_viewpoint_index(work, object, "primitive");
    /* GP_NONE is the material of primitives that have none. */
    target.material = gpi_json_number(&work->document, material) == GP_NONE
                          ? GP_NONE
                          : gpi_viewpoint_index(work, object, "material");
    target.has_material = material != NULL;
    target.has_node = target.node != GP_NONE;
    target.has_instance = target.instance != GP_NONE;
    target.has_primitive = target.primitive != GP_NONE;
    target.without_subtree = gpi_viewpoint_flag(work, object, "withoutSubtree");
    return target;
}

bool gpi_viewpoint_item(gpi_viewpoint_reader *work, const gpi_json *object, gpi_item_role role,
                        gp_highlight *item)
{
    const gp_scene *scene = work->view->scene;
    check_keys(work, object, role);
    *item = (gp_highlight){.target = read_target(work, object)};
    item->feature_set = gpi_viewpoint_index(work, object, "featureSet");
    item->has_feature_set = item->feature_set != GP_NONE;
    if (!item->has_feature_set) item->feature_set = 0;
    const gpi_json *runs = gpi_viewpoint_member(work, object, "runs", GPI_JSON_ARRAY);
    const gpi_json *except = gpi_viewpoint_member(work, object, "except", GPI_JSON_ARRAY);
    if (except ? runs || !item->has_feature_set : item->has_feature_set && !runs)
        gpi_viewpoint_expect(work, object, NULL, "a `featureSet` with `runs` or with `except`");
    gp_error cause;
    gpi_placement *placement = NULL;
    if (!gpi_viewpoint_check(work, object,
                             gpi_target_require(scene, &item->target, &placement, &cause), &cause))
        return false;

    gpi_target_parts parts = gpi_target_parts_of(placement, &item->target);
    const gpi_part *first = gpi_target_next(&parts);
    size_t before = work->element_count;
    double end = first ? first->geometry->element_count : 0;
    if (runs || except)
        read_runs(work, except ? except : runs, item->has_feature_set ? 0x1p32 : end);
    item->element_count = work->element_count - before;
    if (item->element_count) item->elements = work->elements + before;
    uint64_t cost = item->target.has_material ? placement->part_count : 0;
    for (const gpi_part *part = first; part; part = gpi_target_next(&parts))
        cost += 1 + (part == first ? 0 : item->element_count);
    return spend(work, object, cost) &&
           gpi_viewpoint_check(work, object, gpi_check_item(scene, item, &cause), &cause);
}
