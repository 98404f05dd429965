/* three.wasm: the acceleration structure alone, for src/three. It lists the elements that a ray may
 * touch, and three.js's own arithmetic then decides. Each tree is a scene of one geometry, which is
 * asked in its own space. Arrays are borrowed. */
#include "accel/accel.h"
#include "base/linked.h"
#include "import.h"

#include <glpick/geometry.h>

typedef struct tree {
    gp_geometry *geometry;
    gp_scene *scene;
    gpi_accel *accel;
    bool has_instances;
} tree;

/* Shared with src/three/engine.ts. */
typedef struct exchange {
    gp_ray ray;    /* with a unit direction */
    double near;   /* along it */
    double far;    /* lowered by a search for the nearest */
    double radius; /* how far from the ray an element may be */
    uint32_t *found;
} exchange;

enum { FRONT = 1, BACK = 2 };

typedef struct search {
    gpi_visitor visitor;
    const gpi_geometry *geometry;
    bool lists_instances, failed;
    uint32_t sides; /* whose hits end the ray */
    uint32_t count;
} search;

const bool gpi_static_is_linked = false, gpi_clips_are_linked = false;

static gpi_memory memory;
static exchange shared;

EXPORT("exchange") exchange *get_exchange(void)
{
    return &shared;
}

EXPORT("used") size_t get_used(void)
{
    return memory.used;
}

EXPORT("destroy") void destroy(tree *self)
{
    gpi_accel_destroy(self->accel);
    gp_scene_destroy(self->scene);
    gp_geometry_release(self->geometry);
    gpi_free(self);
}

/* `targets` holds one array of displacements after another. NULL when the arrays are unusable. */
EXPORT("create")
tree *create(gp_mode mode, const float *positions, uint32_t vertex_count, const void *indices,
             uint32_t index_count, uint32_t index_size, const float *joints, const float *weights,
             const float *targets, uint32_t target_count)
{
    tree *self = GPI_NEW_ZEROED(&memory, tree, 1);
    if (!self) return NULL;
    gp_morph_streams *morphs = GPI_NEW_ZEROED(&memory, gp_morph_streams, target_count);
    for (size_t i = 0; morphs && i < target_count; i++)
        morphs[i].positions.data = targets + 3 * i * vertex_count;
    gp_geometry_streams streams = {
        .vertex_count = vertex_count,
        .index_count = index_count,
        .positions.data = positions,
        .indices = {indices, .format = index_size == 2 ? GP_FORMAT_UINT16 : GP_FORMAT_UINT32},
        .joints = {joints, .format = GP_FORMAT_FLOAT32},
        .weights.data = weights,
        .targets = target_count ? morphs : NULL,
        .target_count = target_count};
    gp_geometry_options options = {.has_mode = true, .mode = mode, .borrow = true};
    if (morphs) self->geometry = gp_geometry_create(&streams, &options, NULL);
    gpi_free(morphs);
    self->scene = gp_scene_create(NULL, NULL);
    if (gp_scene_add_geometry(self->scene, self->geometry, NULL, NULL, NULL) == GP_OK)
        self->accel = gpi_accel_create(self->scene, &memory, GP_TIER_TREE, GPI_ISA_BASELINE);
    if (self->accel) return self;
    destroy(self);
    return NULL;
}

EXPORT("setPositions") gp_status set_positions(tree *self, const float *positions, uint32_t count)
{
    gp_geometry_streams streams = {.vertex_count = count, .positions.data = positions};
    return gp_geometry_update(self->geometry, &streams, NULL);
}

EXPORT("setWeights") gp_status set_weights(tree *self, const double *weights, uint32_t count)
{
    return gp_scene_set_weights(self->scene, 0, 0, weights, count, NULL);
}

EXPORT("setJoints") gp_status set_joints(tree *self, const double *joints, uint32_t count)
{
    gp_matrices matrices = {{joints, .format = GP_FORMAT_FLOAT64}, count, .borrow = true};
    return gp_scene_set_joints(self->scene, 0, count ? &matrices : NULL, NULL);
}

/* From now on, searches list instances. */
EXPORT("setInstances") gp_status set_instances(tree *self, const float *instances, uint32_t count)
{
    gp_matrices matrices = {{instances, .format = GP_FORMAT_FLOAT32}, count, .borrow = true};
    self->has_instances = true;
    return gp_scene_set_instances(self->scene, 0, &matrices, NULL);
}

static void note(search *work, uint32_t item)
{
    if (GPI_RESERVE(&memory, shared.found, work->count + 1)) shared.found[work->count++] = item;
    else work->failed = true;
}

static bool enter(gpi_visitor *visitor, const gpi_posed_part *part)
{
    search *work = (search *)visitor;
    work->geometry = part->pose.geometry;
    if (work->lists_instances) note(work, (uint32_t)part->part->instance);
    return !work->lists_instances;
}

/* Ends the ray at a triangle that it seems to hit. That is only a guess, which the caller checks,
 * so what is listed must not rest on it: everything that reaches up to the ray's end is. */
static bool visit_posed(gpi_visitor *visitor, uint32_t element, const gp_vec3 corners[3])
{
    search *work = (search *)visitor;
    gp_vec3 along = shared.ray.direction, at[3];
    double depths[3];
    for (int i = 0; i < 3; i++) {
        at[i] = gpi_sub(corners[i], shared.ray.origin);
        depths[i] = gpi_dot(at[i], along);
    }
    double least = gpi_min(gpi_min(depths[0], depths[1]), depths[2]);
    if (least - 1e-9 * fabs(least) - 2 * shared.radius > visitor->farthest) return true;
    note(work, element);
    if (!work->sides) return true;
    gp_vec3 u = gpi_sub(at[1], at[0]), v = gpi_sub(at[2], at[0]), across = gpi_cross(along, at[0]);
    double factor = 1 / gpi_dot(gpi_cross(v, u), along);
    double b = gpi_dot(v, across) * factor, c = -gpi_dot(u, across) * factor;
    double depth = depths[0] + b * (depths[1] - depths[0]) + c * (depths[2] - depths[0]);
    if (b >= 0 && c >= 0 && b + c <= 1 && depth >= shared.near &&
        work->sides & (factor > 0 ? FRONT : BACK))
        visitor->farthest = gpi_min(visitor->farthest, depth * (1 + 1e-7) + 8 * shared.radius);
    return true;
}

static bool visit(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    search *work = (search *)visitor;
    for (uint32_t i = 0; i < count; i++) {
        if (!work->sides) {
            note(work, elements[i]);
            continue;
        }
        uint32_t vertices[3];
        gp_vec3 corners[3];
        gpi_geometry_element(work->geometry, elements[i], vertices);
        for (int k = 0; k < 3; k++)
            corners[k] = gpi_stream_vec3(work->geometry->positions, vertices[k]);
        visit_posed(visitor, elements[i], corners);
    }
    return true;
}

/* A square tube around the ray. */
static gpi_frustum tube(void)
{
    gp_vec3 along = shared.ray.direction;
    gp_vec3 u = gpi_cross(along, fabs(along.x) < 0.5 ? (gp_vec3){1, 0, 0} : (gp_vec3){0, 1, 0});
    gp_vec3 v = gpi_cross(along, u);
    double half = shared.radius * gpi_length(u);
    return (gpi_frustum){shared.ray.origin,
                         {{u, half}, {gpi_scale(u, -1), half}, {v, half}, {gpi_scale(v, -1), half}},
                         {along, 0},
                         shared.near};
}

/* Returns how many it listed in `found`, in no order, or -1 when memory is short. With `sides`,
 * which needs triangles at rest, it lists only those up to the nearest that faces that way. */
EXPORT("find") int32_t find(tree *self, bool triangles, uint32_t sides)
{
    if (gpi_accel_sync(self->accel, NULL) != GP_OK) return -1;
    search work = {.visitor = {.enter = enter,
                               .visit = visit,
                               .visit_posed = sides ? visit_posed : NULL,
                               .farthest = shared.far,
                               .shapes = triangles ? GPI_TRIANGLES : GPI_POINTS_AND_LINES},
                   .lists_instances = self->has_instances,
                   .sides = sides};
    if (triangles) {
        gpi_ray_query query = {.ray = shared.ray, .nearest = shared.near, .drift = shared.radius};
        gpi_accel_raycast(self->accel, &query, &work.visitor);
    } else {
        gpi_frustum frustum = tube();
        gpi_accel_overlap_frustum(self->accel, &frustum, &work.visitor);
    }
    shared.far = work.visitor.farthest;
    return work.failed ? -1 : (int32_t)work.count;
}
