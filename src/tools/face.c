#include "tools/face.h"

#include "base/error.h"
#include "model/features.h"
#include "tools/creases.h"
#include "tools/fillets.h"
#include "tools/occlusion.h"

typedef struct triangle_set {
    gpi_posed_part posed;
    const gpi_topology *topology;
    uint64_t *members; /* a bit for each triangle */
    size_t count;
} triangle_set;

static bool holds(const triangle_set *found, uint32_t element)
{
    return found->members[element / 64] >> element % 64 & 1;
}

static void add(triangle_set *found, uint32_t element)
{
    found->members[element / 64] |= (uint64_t)1 << element % 64;
    found->count++;
}

/* The first member from `element` on. There must be one. */
static uint32_t next_member(const triangle_set *found, uint32_t element)
{
    uint64_t bits = found->members[element / 64] >> element % 64;
    while (!bits) {
        element = (element | 63) + 1;
        bits = found->members[element / 64];
    }
    return element + (uint32_t)__builtin_ctzll(bits);
}

static gp_status begin(gp_picker *picker, const gp_hit *hit, const gp_face *face,
                       triangle_set *found, gp_error *error)
{
    GPI_TRY(gpi_hit_require(picker, hit, &found->posed, error));
    const gpi_geometry *geometry = found->posed.pose.geometry;
    if (!face || geometry->corners != 3) {
        GPI_FAIL_ARGUMENT(error, face ? "a point or a line has no face and no piece"
                                      : "no gp_face was given to fill");
        return GP_ERROR_ARGUMENT;
    }
    found->count = 0;
    GPI_TRY(gpi_topology_require(found->posed.part, &found->topology, error));
    found->members = GPI_NEW_ZEROED(&picker->memory, uint64_t, geometry->element_count / 64 + 1);
    if (found->members) return GP_OK;
    gpi_fail_memory(error);
    return GP_ERROR_MEMORY;
}

static bool is_border(const triangle_set *found, uint32_t side)
{
    const uint32_t *around = found->topology->around;
    if (around[side] == GPI_NO_SIDE) return false;
    for (uint32_t other = around[side]; other != side; other = around[other])
        if (holds(found, other / 3)) return false;
    return true;
}

static void describe(const triangle_set *found, gp_face *face)
{
    const gpi_pose *pose = &found->posed.pose;
    gpi_affine cofactors = gpi_affine_cofactors(&pose->to_world);
    face->area = 0;
    face->outline_count = 0;
    face->element_count = found->count;
    uint32_t element = 0;
    for (size_t i = 0; i < found->count; i++, element++) {
        face->elements[i] = element = next_member(found, element);
        uint32_t vertices[3];
        gp_vec3 corners[3];
        gpi_geometry_element(pose->geometry, element, vertices);
        for (int k = 0; k < 3; k++) corners[k] = gpi_pose_vertex(pose, vertices[k]);
        gp_vec3 normal =
            gpi_cross(gpi_sub(corners[1], corners[0]), gpi_sub(corners[2], corners[0]));
        double area = gpi_length(gpi_affine_vector(&cofactors, normal)) / 2;
        if (isfinite(area)) face->area += area;
        for (uint32_t k = 0; k < 3; k++) {
            if (!isfinite(area) || !is_border(found, 3 * element + k)) continue;
            gp_vec3 *edge = &face->outline[2 * face->outline_count++];
            edge[0] = gpi_affine_point(&pose->to_world, corners[k]);
            edge[1] = gpi_affine_point(&pose->to_world, corners[(k + 1) % 3]);
        }
    }
    face->id = face->elements[0];
}

static gp_status finish(const gp_picker *picker, triangle_set *found, bool complete, gp_face *face,
                        gp_error *error)
{
    size_t edges = 0;
    uint32_t element = 0;
    for (size_t i = 0; complete && i < found->count; i++, element++) {
        element = next_member(found, element);
        for (uint32_t k = 0; k < 3; k++) edges += is_border(found, 3 * element + k);
    }
    gp_allocator allocator = picker->memory.allocator;
    bool was_empty = !face->elements;
    complete = complete &&
               gpi_reserve_detached(allocator, &face->elements, found->count, sizeof(uint32_t)) &&
               gpi_reserve_detached(allocator, &face->outline, edges, 2 * sizeof(gp_vec3));
    if (complete) describe(found, face);
    else if (was_empty) gp_face_free(face);
    gpi_free(found->members);
    return complete ? GP_OK : gpi_fail_memory(error);
}

/* By the rest shape in the mesh's own space, so that no pose changes a face. */
typedef struct flood {
    gpi_pose rest;
    gpi_creases creases;
    const uint8_t *borders; /* NULL where only the angle counts */
    uint32_t *queue;        /* the members, in the order that they were added */
} flood;

/* An angle of 0 means the default, which also stops at fillets. The caller frees the queue. */
static bool start_flood(gpi_memory *memory, const triangle_set *found, double angle, flood *work)
{
    const gpi_geometry *geometry = found->posed.pose.geometry;
    *work = (flood){.rest = {.geometry = geometry,
                             .to_world = gpi_affine_identity(),
                             .posed = geometry->positions}};
    work->creases = gpi_creases_over(found->topology, &work->rest, angle ? angle : GPI_PI / 6);
    if (!angle) work->borders = gpi_fillet_borders(&work->creases);
    if (angle || work->borders) work->queue = GPI_NEW(memory, uint32_t, geometry->element_count);
    return work->queue;
}

/* Spreads from the members that are queued from `first` on. */
static void spread(const flood *work, triangle_set *found, size_t first)
{
    const uint32_t *around = found->topology->around;
    for (size_t i = first; i < found->count; i++) {
        for (uint32_t side = 3 * work->queue[i]; side < 3 * work->queue[i] + 3; side++) {
            if (work->borders && work->borders[side / 3] >> side % 3 & 1) continue;
            for (uint32_t other = around[side]; other != side && other != GPI_NO_SIDE;
                 other = around[other]) {
                if (holds(found, other / 3) || !gpi_sides_are_flush(&work->creases, side, other))
                    continue;
                work->queue[found->count] = other / 3;
                add(found, other / 3);
            }
        }
    }
}

static bool flood_members(gpi_memory *memory, triangle_set *found, double angle)
{
    flood work;
    if (!start_flood(memory, found, angle, &work)) return false;
    for (uint32_t i = 0, element = 0; i < found->count; i++, element++)
        work.queue[i] = element = next_member(found, element);
    spread(&work, found, 0);
    gpi_free(work.queue);
    return true;
}

/* A triangle has the id at its centre, so that it belongs to one face. */
static bool feature_of(const triangle_set *found, uint32_t element, uint32_t *id)
{
    const gpi_geometry *geometry = found->posed.pose.geometry;
    gpi_spot spot = {geometry, found->posed.pose.weights, element, GPI_CENTER};
    return gpi_feature_at(found->posed.placement->model, geometry->features, &spot, id);
}

/* Adds the triangles that share a piece or a feature id with a member. Members with no id flood. */
static bool grow(gpi_memory *memory, triangle_set *found, const gp_face_options *options)
{
    const gpi_geometry *geometry = found->posed.pose.geometry;
    const gpi_topology *topology = found->topology;
    bool by_key = !options || (geometry->feature_set_count && !options->ignore_ids), fits = true;
    gpi_table keys = {0};
    for (int pass = 0; pass < 2 && fits; pass++) {
        for (uint32_t i = geometry->first_element; by_key && i < geometry->element_count && fits;
             i++) {
            uint32_t key = 0;
            if (pass ? !keys.count || holds(found, i) : !holds(found, i)) continue;
            if (!options) key = topology->piece[gpi_side_start(topology, geometry, 3 * i)];
            else if (!feature_of(found, i, &key)) continue;
            if (pass) {
                if (gpi_table_get(&keys, key)) add(found, i);
                continue;
            }
            fits = gpi_table_set(memory, &keys, key, found);
            found->members[i / 64] ^= (uint64_t)1 << i % 64;
            found->count--;
        }
        if (!pass && fits && found->count)
            fits = flood_members(memory, found, options ? options->angle : 0);
    }
    gpi_table_free(&keys);
    return fits;
}

static gp_status check_options(const gp_face_options *options, gp_error *error)
{
    if (!options || (options->angle >= 0 && options->angle <= GPI_PI)) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "a face's angle must be from 0 to pi radians (180 degrees)");
}

static gp_status find(gp_picker *picker, const gp_hit *hit, const gp_face_options *options,
                      gp_face *face, gp_error *error)
{
    triangle_set found;
    GPI_TRY(begin(picker, hit, face, &found, error));
    add(&found, hit->element);
    return finish(picker, &found, grow(&picker->memory, &found, options), face, error);
}

gp_status gp_face_find(gp_picker *picker, const gp_hit *hit, const gp_face_options *options,
                       gp_face *face, gp_error *error)
{
    GPI_TRY(check_options(options, error));
    if (hit && hit->kind == GP_HIT_CAP)
        return GPI_FAIL_ARGUMENT(error, "a section's cap is no face of the model");
    return find(picker, hit, options ? options : &(gp_face_options){0}, face, error);
}

gp_status gp_piece_find(gp_picker *picker, const gp_hit *hit, gp_face *piece, gp_error *error)
{
    return find(picker, hit, NULL, piece, error);
}

/* The faces of an item's elements, or of all the others. The caller frees the members. */
static gp_status faces_of(gp_picker *picker, const gp_selected *item, bool others,
                          const gp_face_options *options, triangle_set *found, gp_error *error)
{
    gp_hit hit = {.kind = GP_HIT_TRIANGLE,
                  .placement = item->placement,
                  .node = item->node,
                  .instance = item->instance,
                  .primitive = item->primitive};
    GPI_TRY(gpi_hit_require(picker, &hit, &found->posed, error));
    const gpi_geometry *geometry = found->posed.pose.geometry;
    if (geometry->corners == 3) GPI_TRY(begin(picker, &hit, &(gp_face){0}, found, error));
    else
        found->members =
            GPI_NEW_ZEROED(&picker->memory, uint64_t, geometry->element_count / 64 + 1);
    if (!found->members) return gpi_fail_memory(error);
    for (uint32_t i = 0, next = 0; i < geometry->element_count; i++) {
        bool listed = next < item->element_count && item->elements[next] == i;
        next += listed;
        if (listed != others) add(found, i);
    }
    bool fits = geometry->corners != 3 || grow(&picker->memory, found, options);
    return fits ? GP_OK : gpi_fail_memory(error);
}

gp_status gpi_grow_to_faces(gp_picker *picker, gp_selected *item, const gp_selected *within,
                            const gp_face_options *options, gp_error *error)
{
    GPI_TRY(check_options(options, error));
    triangle_set touched = {0}, beyond = {0};
    gp_status status = faces_of(picker, item, false, options, &touched, error);
    if (status == GP_OK && within) status = faces_of(picker, within, true, options, &beyond, error);
    uint32_t *elements = status ? NULL : GPI_NEW(&picker->memory, uint32_t, touched.count);
    item->elements = elements;
    item->element_count = 0;
    for (uint32_t i = 0, element = 0; elements && i < touched.count; i++, element++) {
        element = next_member(&touched, element);
        if (!beyond.members || !holds(&beyond, element)) elements[item->element_count++] = element;
    }
    gpi_free(touched.members);
    gpi_free(beyond.members);
    return status || elements ? status : gpi_fail_memory(error);
}

gp_status gpi_label_faces(gp_picker *picker, const gp_hit *hit, const gp_face_options *options,
                          uint32_t *labels, gp_error *error)
{
    triangle_set found;
    GPI_TRY(check_options(options, error));
    GPI_TRY(begin(picker, hit, &(gp_face){0}, &found, error));
    const gpi_geometry *geometry = found.posed.pose.geometry;
    bool by_id = options && geometry->feature_set_count && !options->ignore_ids;
    flood work = {0};
    bool fits = !options || start_flood(&picker->memory, &found, options->angle, &work);
    gpi_table firsts = {0}; /* by piece or id: the label of its lowest triangle */
    for (uint32_t i = geometry->first_element; fits && i < geometry->element_count; i++) {
        uint32_t key = found.topology->piece[gpi_side_start(found.topology, geometry, 3 * i)];
        if (!options || (by_id && feature_of(&found, i, &key))) {
            const uint32_t *first = gpi_table_get(&firsts, key);
            labels[i] = first ? *first : i;
            fits = first || gpi_table_set(&picker->memory, &firsts, key, &labels[i]);
        } else if (!holds(&found, i)) {
            size_t start = found.count;
            work.queue[start] = i;
            add(&found, i);
            spread(&work, &found, start);
            for (; start < found.count; start++)
                if (work.queue[start] >= i) labels[work.queue[start]] = i;
        }
    }
    gpi_table_free(&firsts);
    gpi_free(work.queue);
    gpi_free(found.members);
    return fits ? GP_OK : gpi_fail_memory(error);
}

void gp_face_free(gp_face *face)
{
    if (!face) return;
    gpi_free(face->elements);
    gpi_free(face->outline);
    *face = (gp_face){0};
}
