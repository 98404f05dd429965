/* Searching and grouping a catalog, and finding its holders in the scene. */
#include "base/error.h"
#include "scene/features.h"
#include "tools/catalog.h"
#include "tools/item_list.h"
#include "json/collate.h"
#include "json/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct span {
    const char *at;
    size_t size;
} span;

static span trimmed(const char *at, size_t size)
{
    while (size && *at == ' ') at++, size--;
    while (size && at[size - 1] == ' ') size--;
    return (span){at, size};
}

/* NaN unless all of it is one. */
static double number_of(span text)
{
    text = trimmed(text.at, text.size);
    bool is_plain = text.size && strspn(text.at, DIGITS ".+-eE") >= text.size;
    double number = is_plain ? gpi_parse_double(text.at, text.size) : NAN;
    return isfinite(number) ? number : NAN;
}

typedef struct condition {
    span key, value;
    char relation; /* =, < or >; or 0 with no key */
    bool or_equal;
    double number;
} condition;

static condition condition_of(const char *query)
{
    condition wanted = {0};
    const char *rest = query + strcspn(query, "=<>");
    if (*rest) {
        wanted = (condition){trimmed(query, (size_t)(rest - query)), .relation = *rest,
                             .or_equal = *rest != '=' && rest[1] == '='};
        query = rest + 1 + wanted.or_equal;
    }
    wanted.value = trimmed(query, strlen(query));
    wanted.number = number_of(wanted.value);
    return wanted;
}

/* As "REI 60" holds 60, though "REI 160" and "60.5 m" do not. */
static bool holds_number(const char *text, span wanted)
{
    for (const char *at = text; *at;) {
        size_t size = strspn(at, DIGITS);
        if (size && at[size] == '.' && strspn(at + size + 1, DIGITS))
            size += 1 + strspn(at + size + 1, DIGITS);
        size_t sign = *wanted.at == '-' && at > text && at[-1] == '-';
        if (size && size + sign == wanted.size && !memcmp(at - sign, wanted.at, wanted.size))
            return true;
        at += size ? size : 1;
    }
    return false;
}

static bool meets(const char *text, const condition *wanted)
{
    bool compares = wanted->relation == '<' || wanted->relation == '>';
    if (isnan(wanted->number) && !compares)
        return gpi_text_holds(text, wanted->value.at, wanted->value.size);
    span value = {text, strlen(text)};
    double number = number_of(value);
    if (compares)
        return (wanted->relation == '<' ? number < wanted->number : number > wanted->number) ||
               (wanted->or_equal && number == wanted->number);
    /* Ids past 2^53 share their doubles. */
    if (fabs(number) < 0x1p53) return number == wanted->number;
    if (value.size == wanted->value.size && memcmp(text, wanted->value.at, value.size) == 0)
        return true;
    return isnan(number) && holds_number(text, wanted->value);
}

size_t gp_catalog_search(gp_catalog *catalog, const char *query, uint32_t *holders, size_t capacity)
{
    condition wanted = condition_of(query ? query : "");
    condition whole = {.value = trimmed(query ? query : "", query ? strlen(query) : 0),
                       .number = NAN};
    /* A key's term comes before those of its values. A value may hold a relation's sign itself. */
    for (gpi_term *term = catalog->terms, *end = term ? term + catalog->term_count : NULL;
         term != end; term++) {
        const char *text = catalog->text + term->text;
        if (term->key == GPI_IS_KEY)
            term->mark = wanted.key.size ? gpi_text_holds(text, wanted.key.at, wanted.key.size)
                                         : strcmp(text, GPI_MATERIAL_KEY) != 0;
        else
            term->mark = (catalog->terms[term->key].mark && meets(text, &wanted)) ||
                         (wanted.relation && meets(text, &whole));
    }
    size_t count = 0;
    for (uint32_t i = 0; i < catalog->holder_count; i++) {
        uint32_t fact = catalog->holders[i].first, end = catalog->holders[i].end;
        while (fact < end && !catalog->terms[catalog->facts[fact]].mark) fact++;
        if (fact < end && count++ < capacity) holders[count - 1] = i;
    }
    return count;
}

static int compare_values(const void *a, const void *b)
{
    const gpi_ranked *left = a, *right = b;
    bool is_text = isnan(left->number), other_is_text = isnan(right->number);
    if (is_text != other_is_text) return is_text - other_is_text;
    if (!is_text && left->number != right->number) return left->number < right->number ? -1 : 1;
    return gpi_compare_naturally(left->text, right->text);
}

static double linear(double srgb)
{
    return pow((srgb / 255 + 0.055) / 1.055, 2.4);
}

/* The shades are few, so that colouring by them takes few passes over the triangles. */
static gp_vec3 color_of(uint32_t index, uint32_t count, bool are_amounts)
{
    enum { SHADES = 32, HUES = 10 };
    static const uint32_t hues[HUES] = {0xe6553f, 0x3f8fe6, 0x4cbf6b, 0xf2c230, 0xa566d9,
                                        0xf28c28, 0x2fc4c4, 0xe86fb4, 0x9bbf3b, 0x8a6a4f};
    /* A gain and a lift: as they are, pale and dark. */
    static const double tones[][2] = {{1, 0}, {0.45, 140}, {0.55, 0}};
    if (count <= HUES * (are_amounts ? 1 : GPI_COUNT_OF(tones))) {
        uint32_t hue = hues[index % HUES];
        double gain = tones[index / HUES][0], lift = tones[index / HUES][1];
        return (gp_vec3){linear((hue >> 16) * gain + lift), linear((hue >> 8 & 255) * gain + lift),
                         linear((hue & 255) * gain + lift)};
    }
    double part = floor((double)SHADES * index / (count - 1) + 0.5) / SHADES;
    return (gp_vec3){linear(40 + 210 * part * part), linear(60 + 165 * part),
                     linear(200 - 160 * part)};
}

/* A holder's value of a key, or NULL. */
static gpi_term *value_of(const gp_catalog *catalog, const gpi_holder *holder, uint32_t key)
{
    for (uint32_t fact = holder->first; holder->is_drawn && fact < holder->end; fact++)
        if (catalog->terms[catalog->facts[fact]].key == key)
            return &catalog->terms[catalog->facts[fact]];
    return NULL;
}

size_t gp_catalog_group(gp_catalog *catalog, const char *key, gp_property_group *groups,
                        size_t capacity)
{
    uint32_t wanted = GPI_IS_KEY, count = 0;
    for (uint32_t i = 0; key && i < catalog->term_count; i++) {
        gpi_term *term = &catalog->terms[i];
        term->mark = 0;
        if (term->key == GPI_IS_KEY && strcmp(catalog->text + term->text, key) == 0) wanted = i;
    }
    if (wanted == GPI_IS_KEY) return 0;
    /* A counting sort: a value's mark is first its holders' number, and then their place. */
    for (uint32_t i = 0; i < catalog->holder_count; i++) {
        gpi_term *term = value_of(catalog, &catalog->holders[i], wanted);
        if (!term || term->mark++) continue;
        const char *text = catalog->text + term->text;
        catalog->ranked[count++] = (gpi_ranked){text, number_of((span){text, strlen(text)}),
                                                (uint32_t)(term - catalog->terms)};
    }
    if (!capacity || !count) return count;
    qsort(catalog->ranked, count, sizeof *catalog->ranked, compare_values);
    /* Numbers come first. A material's is its name. */
    bool are_amounts =
        !isnan(catalog->ranked[count / 2].number) && strcmp(key, GPI_MATERIAL_KEY) != 0;
    for (uint32_t i = 0, at = 0; i < count; i++) {
        uint32_t *mark = &catalog->terms[catalog->ranked[i].term].mark, size = *mark;
        if (i < capacity)
            groups[i] = (gp_property_group){catalog->ranked[i].text, catalog->members + at, size,
                                            .color = color_of(i, count, are_amounts)};
        *mark = at;
        at += size;
    }
    for (uint32_t i = 0; i < catalog->holder_count; i++) {
        gpi_term *term = value_of(catalog, &catalog->holders[i], wanted);
        if (term) catalog->members[term->mark++] = i;
    }
    return count;
}

typedef struct finding {
    gpi_item_list list;
    uint32_t *rows;
    gp_highlights of_table;
} finding;

static gp_status add_item(finding *work, const gp_highlight *item, gp_error *error)
{
    return gpi_item_list_add_elements(&work->list, item->elements, item->element_count) &&
                   gpi_item_list_add(&work->list, *item)
               ? GP_OK
               : gpi_fail_memory(error);
}

/* Once they are sorted, the rows of one table are together. Each gives way to its row's number. */
static gp_status find_items(finding *work, const gp_catalog *catalog, size_t count, gp_error *error)
{
    count = gpi_sort_ids(work->rows, count);
    for (size_t i = 0; i < count;) {
        const gpi_holder *first = &catalog->holders[work->rows[i]];
        const gp_holder *holder = &first->base;
        gp_feature_options options = {.target.placement = holder->placement,
                                      .has_table = true,
                                      .table = holder->table,
                                      .ids = work->rows + i};
        if (!gp_scene_model(catalog->scene, holder->placement)) {
            i++;
            continue;
        }
        if (holder->table == GP_NONE) {
            bool is_node = holder->node != GP_NONE;
            gp_highlight item = {.target = {holder->placement, !is_node, is_node,
                                            .material = holder->material, .node = holder->node,
                                            .without_subtree = is_node}};
            if (first->is_drawn) GPI_TRY(add_item(work, &item, error));
            i++;
            continue;
        }
        for (; i < count; i++, options.id_count++) {
            const gp_holder *next = &catalog->holders[work->rows[i]].base;
            if (next->placement != holder->placement || next->table != holder->table) break;
            work->rows[i] = next->row;
        }
        GPI_TRY(gp_features_find(catalog->scene, &options, &work->of_table, error));
        for (size_t n = 0; n < work->of_table.count; n++)
            GPI_TRY(add_item(work, &work->of_table.items[n], error));
    }
    return GP_OK;
}

gp_status gp_catalog_find(const gp_catalog *catalog, const uint32_t *holders, size_t count,
                          gp_highlights *found, gp_error *error)
{
    if (!catalog || (count && !holders) || !found)
        return GPI_FAIL_ARGUMENT(error, "a catalog, holders and a gp_highlights are needed");
    for (size_t i = 0; i < count; i++)
        if (holders[i] >= catalog->holder_count)
            return GPI_FAIL_ARGUMENT(error, "there is no holder %u", holders[i]);
    finding work = {.list.memory.allocator = catalog->memory.allocator};
    work.rows = GPI_NEW(&work.list.memory, uint32_t, count);
    if (!work.rows) return gpi_fail_memory(error);
    if (count) memcpy(work.rows, holders, count * sizeof *holders);
    gp_status status = find_items(&work, catalog, count, error);
    if (status == GP_OK && !gpi_item_list_copy(&work.list, found)) status = gpi_fail_memory(error);
    gp_highlights_free(&work.of_table);
    gpi_item_list_free(&work.list);
    gpi_free(work.rows);
    return status;
}
