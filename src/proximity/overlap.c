/* What a sphere, a box or a capsule touches. */
#include "base/error.h"
#include "base/sort.h"
#include "proximity/distance.h"
#include "proximity/search.h"
#include "query/batch.h"

#include <glpick/proximity.h>
#include <stdlib.h>

/* The search's box is the shape's own, or a capsule's axis along z. */
typedef struct overlap {
    gpi_near_search search;
    gp_shape_kind kind;
    gpi_affine axes;
    gp_vec3 span; /* of a capsule's axis, in world space */
    bool elements;
    uint64_t *keys; /* each a slot above an element, which is 0 when objects are asked for */
    size_t key_count;
    bool out_of_memory;
} overlap;

static bool is_within(gp_vec3 a, gp_vec3 b, gp_vec3 c, double radius)
{
    gpi_closest closest;
    gpi_closest_on_triangle((const gp_vec3[]){a, b, c}, &closest);
    return sqrt(closest.squared_distance) <= radius;
}

/* The triangle, swept back along the capsule's axis, is a prism. The axis comes as near to the
 * triangle as its start does to that. */
static bool touches_capsule(const gp_vec3 corners[3], gp_vec3 span, double radius)
{
    gp_vec3 ends[3];
    for (int i = 0; i < 3; i++) ends[i] = gpi_sub(corners[i], span);
    if (is_within(corners[0], corners[1], corners[2], radius) ||
        is_within(ends[0], ends[1], ends[2], radius))
        return true;
    int sides = 0;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        if (is_within(corners[i], corners[next], ends[i], radius) ||
            is_within(ends[i], ends[next], corners[next], radius))
            return true;
        double side = gpi_dot(span, gpi_cross(corners[i], corners[next]));
        sides += side >= 0 ? 1 : -1;
    }
    gp_vec3 normal = gpi_cross(gpi_sub(corners[1], corners[0]), gpi_sub(corners[2], corners[0]));
    double from = gpi_dot(normal, corners[0]), to = gpi_dot(normal, ends[0]);
    return abs(sides) == 3 && gpi_min(from, to) < 0 && gpi_max(from, to) > 0;
}

static bool separates(gp_vec3 axis, const gp_vec3 corners[3], gp_vec3 half)
{
    double a = gpi_dot(axis, corners[0]), b = gpi_dot(axis, corners[1]),
           c = gpi_dot(axis, corners[2]), reach = gpi_dot(gpi_abs(axis), half);
    return gpi_min(gpi_min(a, b), c) > reach || gpi_max(gpi_max(a, b), c) < -reach;
}

/* By separating axes (Akenine-Möller 2001). */
static bool touches_box(const gp_vec3 world[3], const gpi_affine *axes, gp_vec3 half)
{
    static const gp_vec3 units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    gp_vec3 corners[3], edges[3];
    for (int i = 0; i < 3; i++) corners[i] = gpi_affine_vector(axes, world[i]);
    for (int i = 0; i < 3; i++) {
        if (separates(units[i], corners, half)) return false;
        edges[i] = gpi_sub(corners[(i + 1) % 3], corners[i]);
    }
    for (int i = 0; i < 9; i++)
        if (separates(gpi_cross(units[i / 3], edges[i % 3]), corners, half)) return false;
    return !separates(gpi_cross(edges[0], edges[1]), corners, half);
}

static bool touches(const overlap *work, const gp_vec3 corners[3])
{
    double radius = work->search.radius;
    if (work->kind == GP_SHAPE_BOX) return touches_box(corners, &work->axes, work->search.high);
    return work->kind == GP_SHAPE_CAPSULE ? touches_capsule(corners, work->span, radius)
                                          : is_within(corners[0], corners[1], corners[2], radius);
}

/* Alpha is read at the element's point that is closest to the middle of the shape. */
static bool is_solid(overlap *work, const gpi_near_element *element)
{
    gp_vec3 corners[3];
    gpi_closest closest;
    gpi_near_corners(element, gpi_add_scaled(work->search.origin, work->span, 0.5), corners);
    gpi_closest_on_triangle(corners, &closest);
    return gpi_near_is_solid(&work->search, element, closest.weights);
}

static void visit(gpi_near_search *search, const gpi_near_element *element)
{
    overlap *work = (overlap *)search;
    if (!gpi_near_wants(search, element->slot) || search->part_filter.blocks) return;
    gp_vec3 corners[3];
    gpi_polygon polygon;
    gpi_near_corners(element, search->origin, corners);
    gpi_near_polygon(search, corners, element->corner_count, &polygon);
    bool touched = false;
    for (uint32_t i = 0; !touched && i < gpi_fan_count(&polygon); i++) {
        gpi_fan_triangle(&polygon, i, corners);
        touched = touches(work, corners);
    }
    if (!touched || (element->may_be_absent && !is_solid(work, element))) return;
    if (!GPI_RESERVE(search->accel->memory, work->keys, work->key_count + 1)) {
        work->out_of_memory = true;
        return;
    }
    work->keys[work->key_count++] =
        (uint64_t)element->slot << 32 | (work->elements ? element->element : 0);
    search->is_wanted = work->elements;
}

/* Rows for a rotation that takes a direction to z. */
static gpi_affine axes_along(gp_vec3 direction)
{
    gp_vec3 z = gpi_normalize(direction);
    if (gpi_largest(z) == 0) return gpi_affine_identity();
    gp_vec3 x =
        gpi_normalize(gpi_cross(fabs(z.y) < 0.7 ? (gp_vec3){0, 1, 0} : (gp_vec3){1, 0, 0}, z));
    return (gpi_affine){{{x, 0}, {gpi_cross(z, x), 0}, {z, 0}}};
}

static gp_status take_shape(overlap *work, const gp_shape *shape, gp_error *error)
{
    gpi_near_search *search = &work->search;
    if ((uint32_t)shape->kind > GP_SHAPE_CAPSULE)
        return GPI_FAIL_ARGUMENT(error, "the shape's kind is not a gp_shape_kind");
    GPI_TRY(GPI_CHECK_RESERVED(shape, error));
    work->kind = shape->kind;
    search->origin = shape->center;
    search->is_box = shape->kind != GP_SHAPE_SPHERE;
    search->axes = search->is_box ? &work->axes : NULL;
    if (shape->kind == GP_SHAPE_CAPSULE) work->span = gpi_sub(shape->end, shape->center);
    if (!gpi_is_finite(shape->center) || !isfinite(gpi_length(work->span)))
        return GPI_FAIL_ARGUMENT(error, "the shape's center and end must be finite");
    if (shape->kind != GP_SHAPE_BOX) {
        if (!(shape->radius >= 0 && shape->radius < INFINITY))
            return GPI_FAIL_ARGUMENT(error, "the shape's radius must be finite and not negative");
        search->radius = shape->radius;
        search->high.z = gpi_length(work->span);
        work->axes = axes_along(work->span);
        return GP_OK;
    }
    gp_vec3 half = shape->half_sizes;
    gp_quat turn = shape->rotation;
    if (!gpi_is_finite(half) || half.x < 0 || half.y < 0 || half.z < 0)
        return GPI_FAIL_ARGUMENT(error, "the box's half_sizes must be finite and not negative");
    if (!isfinite(turn.x + turn.y + turn.z + turn.w))
        return GPI_FAIL_ARGUMENT(error, "the box's rotation must be finite");
    gp_quat back = gpi_quat_normalize((gp_quat){-turn.x, -turn.y, -turn.z, turn.w});
    work->axes = gpi_affine_from_trs(&(gp_trs){.rotation = back, .scale = {1, 1, 1}});
    search->low = gpi_scale(half, -1);
    search->high = half;
    return GP_OK;
}

static int compare_items(const void *a, const void *b)
{
    const gp_selected *left = a, *right = b;
    const int64_t gaps[] = {(int64_t)left->placement - right->placement, left->node - right->node,
                            left->instance - right->instance, left->primitive - right->primitive};
    for (size_t i = 0; i < GPI_COUNT_OF(gaps); i++)
        if (gaps[i]) return gaps[i] > 0 ? 1 : -1;
    return 0;
}

/* Leaves one key for each thing that is touched, and returns how many items they make. */
static size_t weed_keys(overlap *work)
{
    const gpi_part *parts = work->search.accel->scene->parts, *last = NULL;
    size_t count = 0, items = 0;
    for (size_t i = 0; i < work->key_count; i++) {
        uint64_t key = work->keys[i];
        const gpi_part *part = &parts[key >> 32];
        bool same_object =
            last && last->placement == part->placement && last->object == part->object;
        if (same_object && (!work->elements || key == work->keys[count - 1])) continue;
        items += part != last;
        work->keys[count++] = key;
        last = part;
    }
    work->key_count = count;
    return items;
}

/* The elements follow the items in one block. False when out of memory. */
static bool write_selection(overlap *work, gp_selection *selection)
{
    const gpi_accel *accel = work->search.accel;
    size_t count = weed_keys(work), element_count = work->elements ? work->key_count : 0;
    size_t extra = element_count / (sizeof(gp_selected) / sizeof(uint32_t)) + 1;
    if (!gpi_reserve_detached(accel->memory->allocator, &selection->items, count + extra,
                              sizeof(gp_selected)))
        return false;
    uint32_t *elements = (uint32_t *)(selection->items + count);
    gp_selected *item = NULL;
    for (size_t i = 0; i < work->key_count; i++) {
        const gpi_part *part = &accel->scene->parts[work->keys[i] >> 32];
        if (!item || work->keys[i] >> 32 != work->keys[i - 1] >> 32) {
            item = item ? item + 1 : selection->items;
            *item = (gp_selected){.placement = part->placement->id,
                                  .node = part->node,
                                  .instance = part->instance,
                                  .primitive = work->elements ? part->primitive : GP_NONE,
                                  .elements = work->elements ? elements + i : NULL};
        }
        if (!work->elements) continue;
        elements[i] = (uint32_t)work->keys[i];
        item->element_count++;
    }
    selection->count = count;
    qsort(selection->items, count, sizeof *item, compare_items);
    return true;
}

gp_status gp_overlap(gp_picker *picker, const gp_shape *shape, bool elements,
                     const gp_query_options *options, gp_selection *selection, gp_error *error)
{
    if (!shape || !selection) return GPI_FAIL_ARGUMENT(error, "the shape or the selection is NULL");
    gpi_batch batch;
    GPI_TRY(gpi_batch_begin(&batch, picker, options, 1, error));
    overlap work = {.elements = elements};
    gpi_near_search_init(&work.search, picker->accel, &batch.filter);
    work.search.visit = visit;
    GPI_TRY(take_shape(&work, shape, error));
    gpi_near_run(&work.search);
    bool done =
        !work.out_of_memory &&
        (work.key_count < 2 || gpi_sort_keys(&picker->memory, work.keys, work.key_count, 0)) &&
        write_selection(&work, selection);
    gpi_free(work.keys);
    return done ? GP_OK : gpi_fail_memory(error);
}
