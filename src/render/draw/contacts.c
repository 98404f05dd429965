#include "render/draw/contacts.h"

#include "render/draw/index_map.h"
#include "render/resources/program.h"

#include <stdlib.h>

enum {
    MOVING_FACES = 2048,   /* the budget while the search must be made for every frame */
    DEFORMED_LIMIT = 1024, /* triangles; a larger mesh is not posed just for this */
    TESTED_PAIRS = 1024,   /* of triangles; larger faces are taken to overlap where boxes do */
    WORK_PER_FACE = 256,   /* beyond it the rest are taken to touch */
    STILL_CHANGES = 3,     /* more in a row make a scene a moving one */
    SIZE_CLASSES = 256
};

/* A gap wider than this share of a face matters only once the face is a few pixels across. */
#define WIDEST_GAP (1.0 / 32)
#define WIDEST_ANGLE 2e-3

/* Positions are in world space. */
typedef struct gpi_contact {
    uint32_t item;
    gpi_range elements;
    float gap; /* to the nearest face that overlaps it, less what rounding may take of that */
    gp_vec3 center, half;
} gpi_contact;

typedef struct gpi_blended_pair {
    uint32_t earlier, later;
    gp_vec3 point, lift; /* from the earlier one's plane to the later; zero where they tie */
} gpi_blended_pair;

typedef struct gpi_placed_face {
    gpi_contact contact;
    gp_vec3 normal, point; /* the normal is the front's */
    double size, rounding, thickness;
} face;

/* Faces are swept along a line, among those of about one normal. */
typedef struct gpi_face_span {
    uint32_t cell, face;
    double from, to;
} span;

typedef struct search {
    gpi_gl *gl;
    gpi_contacts *contacts;
    const gpi_draw_list *list;

    uint32_t count;
    int64_t work;
} search;

/* Along no axis and no diagonal, where real models have their faces. */
static const gp_vec3 skew[] = {
    {0.8137, 0.4917, 0.3101}, {-0.5283, 0.4031, 0.7473}, {0.2425, -0.7719, 0.5877}};

static void world_corners(const gpi_pose *pose, uint32_t element, gp_vec3 corners[3])
{
    gpi_triangle_corners(pose, element, corners);
    for (int i = 0; i < 3; i++) corners[i] = gpi_affine_point(&pose->to_world, corners[i]);
}

/* Whether an edge of one triangle has all of the other outside it, seen along a normal. */
static bool is_outside(const gp_vec3 one[3], const gp_vec3 other[3], gp_vec3 normal)
{
    for (int i = 0; i < 3; i++) {
        gp_vec3 inward = gpi_cross(normal, gpi_sub(one[(i + 1) % 3], one[i]));
        double own = gpi_dot(inward, gpi_sub(one[(i + 2) % 3], one[i]));
        double low = INFINITY, high = -INFINITY;
        for (int k = 0; k < 3; k++) {
            double height = gpi_dot(inward, gpi_sub(other[k], one[i])) / own;
            low = gpi_min(height, low);
            high = gpi_max(height, high);
        }
        if (!(high > 1e-4 * gpi_min(high - low, 1))) return true;
    }
    return false;
}

/* Whether every `step`-th of some triangles, or their last, lies over one of some others. */
static bool overlap(search *work, const gpi_pose *pose, gpi_range some, uint32_t step,
                    const gpi_pose *other_pose, gpi_range others, gp_vec3 normal)
{
    for (uint32_t i = 0; i < some.count + step - 1; i += step) {
        uint32_t element = some.first + (i < some.count ? i : some.count - 1);
        gp_vec3 a[3], b[3];
        world_corners(pose, element, a);
        work->work -= others.count;
        for (uint32_t other = others.first; other < others.first + others.count; other++) {
            if (pose == other_pose && other == element) continue;
            world_corners(other_pose, other, b);
            if (!is_outside(a, b, normal) && !is_outside(b, a, normal)) return true;
        }
    }
    return false;
}

static void pose_item(const search *work, uint32_t number, gpi_pose *pose)
{
    const gpi_draw_item *item = &work->list->items[number];
    gpi_part_pose(item->placement, item->part, pose);
}

static gp_status add_contact(search *work, gpi_contact contact)
{
    gpi_contacts *contacts = work->contacts;
    if (!GPI_RESERVE(work->gl->memory, contacts->items, contacts->count + 1))
        return gpi_fail_memory(work->gl->error);
    contacts->items[contacts->count++] = contact;
    return gpi_index_map_set(work->gl, &contacts->parts,
                             (uintptr_t)work->list->items[contact.item].part, contact.item);
}

static gp_status add_face(search *work, uint32_t item, const gpi_pose *pose, gpi_flat_face *flat)
{
    gp_vec3 corners[3];
    world_corners(pose, flat->largest, corners);
    gp_vec3 normal =
        gpi_normalize(gpi_cross(gpi_sub(corners[1], corners[0]), gpi_sub(corners[2], corners[0])));
    gp_box box = gpi_affine_box(&pose->to_world, flat->box);
    gp_vec3 center = gpi_box_center(box), half = gpi_box_half(box);
    double size = 2 * gpi_length(half), scale = 0;
    if (!(gpi_dot(normal, normal) > 0.5 && size < INFINITY)) return GP_OK;
    if (!GPI_RESERVE(work->gl->memory, work->contacts->faces, work->count + 1) ||
        !GPI_RESERVE(work->gl->memory, work->contacts->spans, work->count + 1))
        return gpi_fail_memory(work->gl->error);
    if (!flat->folds) {
        int64_t before = work->work;
        flat->folds = 1 + overlap(work, pose, flat->elements, flat->elements.count / 16 + 1, pose,
                                  flat->elements, normal);
        work->work = before;
    }
    for (int i = 0; i < 3; i++) scale = gpi_max(scale, gpi_length(pose->to_world.rows[i].normal));
    /* Touching edges do not count, and the box reaches out to the faces before and behind. */
    half = gpi_add_scaled(gpi_scale(half, 0.9999), gpi_abs(normal), size * WIDEST_GAP);
    work->contacts->faces[work->count] = (face){
        {item, flat->elements, flat->folds == 2 ? 0 : INFINITY, center, half},
        gpi_scale(normal,
                  work->list->items[item].mirrored != work->list->items[item].back_only ? -1 : 1),
        corners[0],
        size,
        0x1p-21 * scale * gpi_max(gpi_largest(flat->box.min), gpi_largest(flat->box.max)),
        scale * flat->thickness};
    double side = gpi_dot(normal, skew[0]) < 0 ? -32 : 32;
    double along = gpi_dot(center, skew[0]), reach = gpi_dot(half, skew[0]);
    work->contacts->spans[work->count] =
        (span){(uint32_t)(side * gpi_dot(normal, skew[1]) + 64) << 8 |
                   (uint32_t)(side * gpi_dot(normal, skew[2]) + 64),
               work->count, along - reach, along + reach};
    work->count++;
    return GP_OK;
}

/* A mesh that stands twice in one place ties with itself, however fine or curved it is. */
static gp_status find_twin(search *work, uint32_t number)
{
    const gpi_draw_item *item = &work->list->items[number];
    const double box[] = {item->center.x, item->center.y, item->center.z,      item->half.x,
                          item->half.y,   item->half.z,   item->elements.count};
    uint64_t key = gpi_hash_words(box, sizeof box);
    uint32_t twin = 0;
    if (gpi_index_map_get(&work->contacts->twins, key, &twin)) {
        gpi_contact whole = {number, item->elements, 0, gpi_add(item->center, work->list->origin),
                             item->half};
        GPI_TRY(add_contact(work, whole));
        whole.item = twin;
        whole.elements = work->list->items[twin].elements;
        GPI_TRY(add_contact(work, whole));
    }
    return gpi_index_map_set(work->gl, &work->contacts->twins, key, number);
}

/* By powers of two of its area. */
static int size_class(const gpi_draw_item *item, const gpi_flat_face *flat)
{
    float area = (float)(flat->share * gpi_dot(item->half, item->half));
    uint32_t bits = 0;
    memcpy(&bits, &area, sizeof bits);
    return (int)(bits >> 23 & 255);
}

static bool has_faces(const gpi_draw_item *item)
{
    return item->order != GPI_UNSEEN && item->is_triangles;
}

/* Finds the size class above which all rigid faces fit the budget, and takes them from it. */
static gp_status choose_size(search *work, int *least, uint32_t *budget)
{
    uint32_t counts[SIZE_CLASSES] = {0}, above = 0;
    bool is_moving = work->contacts->changes > STILL_CHANGES;
    for (uint32_t number = 0; number < work->list->item_count; number++) {
        const gpi_draw_item *item = &work->list->items[number];
        gpi_flat_faces *faces = &item->mesh->faces;
        if (!has_faces(item) || item->deforms) continue;
        if (!faces->found || faces->revision != item->part->geometry->position_revision) {
            gpi_pose pose;
            faces->count = 0;
            if (is_moving && !item->part->geometry->primitive &&
                item->elements.count > DEFORMED_LIMIT)
                continue;
            pose_item(work, number, &pose);
            if (!gpi_flat_faces_find(work->gl->memory, &pose, faces))
                return gpi_fail_memory(work->gl->error);
        }
        for (uint32_t i = 0; i < faces->count; i++) {
            int size = size_class(item, &faces->items[i]);
            if (size <= *least) break;
            counts[size]++;
            for (above++; above > *budget;) above -= counts[++*least];
        }
    }
    *budget -= above;
    return GP_OK;
}

static gp_status gather(search *work, uint32_t budget)
{
    uint32_t posed_left = MOVING_FACES;
    int least = 0;
    GPI_TRY(choose_size(work, &least, &budget));
    for (uint32_t number = 0; number < work->list->item_count; number++) {
        const gpi_draw_item *item = &work->list->items[number];
        gpi_flat_faces *faces = item->deforms ? &work->contacts->deformed : &item->mesh->faces;
        gpi_pose pose;
        if (!has_faces(item)) continue;
        if (item->elements.count > 16) GPI_TRY(find_twin(work, number));
        if (item->deforms) {
            if (item->elements.count > DEFORMED_LIMIT || item->elements.count > posed_left)
                continue;
            posed_left -= item->elements.count;
            pose_item(work, number, &pose);
            if (!gpi_flat_faces_find(work->gl->memory, &pose, faces))
                return gpi_fail_memory(work->gl->error);
        }
        for (uint32_t i = 0; i < faces->count; i++) {
            int size = item->deforms ? SIZE_CLASSES : size_class(item, &faces->items[i]);
            if (size < least || (size == least && !budget)) break;
            budget -= size == least;
            if (i == 0) pose_item(work, number, &pose);
            GPI_TRY(add_face(work, number, &pose, &faces->items[i]));
        }
    }
    return GP_OK;
}

static gp_status add_pair(search *work, const face *large, const face *small, double height)
{
    gpi_contacts *contacts = work->contacts;
    uint32_t a = large->contact.item, b = small->contact.item;
    if (!GPI_RESERVE(work->gl->memory, contacts->pairs, contacts->pair_count + 1))
        return gpi_fail_memory(work->gl->error);
    if (fabs(height) <= (large->rounding + small->rounding) / 2) height = 0;
    contacts->pairs[contacts->pair_count++] =
        (gpi_blended_pair){a < b ? a : b, a < b ? b : a, small->point,
                           gpi_scale(large->normal, a < b ? height : -height)};
    return GP_OK;
}

static gp_status compare(search *work, face *large, face *small)
{
    gpi_contact *a = &large->contact, *b = &small->contact;
    gp_vec3 apart = gpi_sub(gpi_abs(gpi_sub(a->center, b->center)), gpi_add(a->half, b->half));
    if (apart.x > 0 || apart.y > 0 || apart.z > 0) return GP_OK;
    const gpi_draw_item *one = &work->list->items[a->item], *other = &work->list->items[b->item];
    if (gpi_dot(large->normal, small->normal) < 0 && !one->double_sided && !other->double_sided)
        return GP_OK;
    double angle = gpi_length(gpi_cross(large->normal, small->normal));
    double height = gpi_dot(large->normal, gpi_sub(small->point, large->point));
    double gap = fabs(height) - angle * small->size - large->thickness - small->thickness -
                 large->rounding - small->rounding - 2e-6 * large->size;
    bool blend = one != other && one->order == GPI_BLENDED && other->order == GPI_BLENDED;
    gap = gpi_max(gap, 0);
    if (angle > WIDEST_ANGLE || gap > small->size * WIDEST_GAP ||
        (!blend && gap >= a->gap && gap >= b->gap))
        return GP_OK;
    if ((uint64_t)a->elements.count * b->elements.count <= TESTED_PAIRS) {
        gpi_pose poses[2];
        pose_item(work, a->item, &poses[0]);
        pose_item(work, b->item, &poses[1]);
        if (!overlap(work, &poses[0], a->elements, 1, &poses[1], b->elements, large->normal))
            return GP_OK;
    }
    a->gap = (float)gpi_min(gap, a->gap);
    b->gap = (float)gpi_min(gap, b->gap);
    work->work -= blend ? 16 : 0;
    return blend ? add_pair(work, large, small, height) : GP_OK;
}

static int along_the_sweep(const void *one, const void *other)
{
    const span *a = one, *b = other;
    if (a->cell != b->cell) return a->cell < b->cell ? -1 : 1;
    if (a->from != b->from) return a->from < b->from ? -1 : 1;
    return a->face < b->face ? -1 : 1;
}

static int in_drawing_order(const void *one, const void *other)
{
    const gpi_contact *a = one, *b = other;
    if (a->item != b->item) return a->item < b->item ? -1 : 1;
    return (a->elements.first > b->elements.first) - (a->elements.first < b->elements.first);
}

static gp_status find(search *work, uint32_t budget)
{
    gpi_contacts *contacts = work->contacts;
    contacts->count = contacts->pair_count = 0;
    gpi_index_map_clear(&contacts->parts);
    gpi_index_map_clear(&contacts->twins);
    GPI_TRY(gather(work, budget));
    if (work->count > 1) qsort(work->contacts->spans, work->count, sizeof(span), along_the_sweep);
    work->work = (int64_t)WORK_PER_FACE * (work->count + MOVING_FACES);
    for (uint32_t i = 0; i < work->count; i++) {
        const span *own = &work->contacts->spans[i], *end = work->contacts->spans + work->count;
        face *a = &work->contacts->faces[own->face];
        for (const span *next = own + 1;
             next < end && next->cell == own->cell && next->from <= own->to && --work->work > 0;
             next++) {
            face *b = &work->contacts->faces[next->face];
            GPI_TRY(a->size >= b->size ? compare(work, a, b) : compare(work, b, a));
        }
        if (work->work <= 0) a->contact.gap = 0;
        if (a->contact.gap < INFINITY) GPI_TRY(add_contact(work, a->contact));
    }
    if (contacts->count > 1)
        qsort(contacts->items, contacts->count, sizeof(gpi_contact), in_drawing_order);
    return GP_OK;
}

static void free_search(gpi_contacts *contacts)
{
    gpi_free(contacts->faces);
    gpi_free(contacts->spans);
    contacts->faces = NULL;
    contacts->spans = NULL;
    gpi_table_free(&contacts->twins);
}

static gp_status refresh(gpi_gl *gl, gpi_contacts *contacts, const gpi_draw_list *list)
{
    bool is_new = contacts->signature != list->signature;
    contacts->changes = is_new ? contacts->changes + 1 : 0;
    uint32_t budget = contacts->changes > STILL_CHANGES ? MOVING_FACES : GPI_MOST_FACES;
    if (!is_new && budget <= contacts->budget) return GP_OK;
    search work = {.gl = gl, .contacts = contacts, .list = list};
    gp_status status = find(&work, budget);
    if (work.count > 2 * MOVING_FACES && budget > MOVING_FACES) free_search(contacts);
    contacts->signature = list->signature;
    contacts->budget = status == GP_OK ? budget : 0;
    return status;
}

/* The gap that the depth buffer may lose at a depth: to the rasterizer's grid, to floats, and to
 * its own steps. */
static double blur_at(const gpi_device *device, const gpi_draw_list *list, double depth)
{
    const gpi_uniforms *view = &device->uniforms;
    double steps = 0;
    if (list->pass != GPI_PASS_IDS && !(device->view_features & GPI_WITH_LOG_DEPTH))
        steps = view->orthographic ? 1 / view->depth_map[0] : depth * depth / -view->depth_map[2];
    return view->snap * view->pixel_size * (view->orthographic ? 1 : depth) + 0x1p-22 * steps +
           8e-6 * (fabs(depth) + view->extent);
}

static void order_blended(const gpi_contacts *contacts, gpi_draw_list *list, gp_vec3 eye,
                          const gp_vec3 *forward)
{
    for (int round = 0, moved = 1; moved && round < 16; round++) {
        moved = 0;
        for (uint32_t i = 0; i < contacts->pair_count; i++) {
            const gpi_blended_pair *pair = &contacts->pairs[i];
            bool sinks = gpi_dot(pair->lift, forward ? *forward : gpi_sub(pair->point, eye)) > 0;
            float under = list->items[sinks ? pair->later : pair->earlier].depth;
            float *over = &list->items[sinks ? pair->earlier : pair->later].depth;
            if (*over < under) continue;
            *over = under - (float)gpi_max(fabsf(under) * 0x1p-22, 1e-30);
            moved = 1;
        }
    }
}

gp_status gpi_contacts_mark(gpi_device *device, gpi_contacts *contacts, gpi_draw_list *list)
{
    gpi_gl *gl = &device->gl;
    const gpi_uniforms *view = &device->uniforms;
    gp_vec3 forward = {view->forward[0], view->forward[1], view->forward[2]};
    gp_vec3 eye = gpi_add(list->origin, (gp_vec3){view->eye[0], view->eye[1], view->eye[2]});
    GPI_TRY(refresh(gl, contacts, list));
    if (!GPI_RESERVE(gl->memory, list->ranges, contacts->count + 1))
        return gpi_fail_memory(gl->error);
    list->range_count = 0;
    list->has_ties = false;
    for (uint32_t i = 0; i < contacts->count; i++)
        list->items[contacts->items[i].item].close.count = 0;
    for (uint32_t i = 0; i < contacts->count; i++) {
        const gpi_contact *contact = &contacts->items[i];
        gpi_draw_item *item = &list->items[contact->item];
        double depth = gpi_dot(forward, gpi_sub(contact->center, eye)) +
                       gpi_dot(gpi_abs(forward), contact->half);
        if (!item->in_view || depth < view->nearest || contact->gap > blur_at(device, list, depth))
            continue;
        uint32_t end = contact->elements.first + contact->elements.count;
        gpi_range *last = item->close.count ? &list->ranges[list->range_count - 1] : NULL;
        if (last && contact->elements.first <= last->first + last->count) {
            if (end > last->first + last->count) last->count = end - last->first;
            continue;
        }
        if (!item->close.count++) item->close.first = list->range_count;
        list->ranges[list->range_count++] = contact->elements;
        list->has_ties |= item->order == GPI_OPAQUE;
    }
    order_blended(contacts, list, eye, view->orthographic ? &forward : NULL);
    return GP_OK;
}

bool gpi_contacts_hold(const gpi_contacts *contacts, const gpi_draw_list *list,
                       const gpi_part *part)
{
    uint32_t item = 0;
    return list->has_ties && gpi_index_map_get(&contacts->parts, (uintptr_t)part, &item) &&
           list->items[item].close.count;
}

void gpi_contacts_free(gpi_contacts *contacts)
{
    gpi_free(contacts->items);
    gpi_free(contacts->pairs);
    gpi_free(contacts->deformed.items);
    free_search(contacts);
    gpi_table_free(&contacts->parts);
    *contacts = (gpi_contacts){0};
}
