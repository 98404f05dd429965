/* The bounds of what is drawn, over the vertices in use. */
#include "base/error.h"
#include "scene/feature_bounds.h"
#include "scene/placement.h"
#include "scene/pose.h"

/* The vertices and indices that one call reads. Parts past that count with their boxes. */
enum { WORK_LIMIT = 1 << 26 };

typedef struct survey {
    gpi_memory *memory;
    gp_box box;
    uint64_t work;
    gpi_table usage; /* by geometry: itself when every vertex of its range is used, else `work` */
    uint8_t *marks;
} survey;

static uint64_t corner_count(const gpi_geometry *geometry)
{
    return (uint64_t)geometry->element_count * geometry->corners;
}

static bool mark_vertices(const gpi_geometry *geometry, uint8_t *restrict marks)
{
    const uint8_t *indices = geometry->indices;
    uint32_t first = geometry->first_vertex, range = geometry->vertex_end - first;
    size_t count = (size_t)corner_count(geometry);
    memset(marks, 0, range);
    if (geometry->index_size == 4)
        for (size_t i = 0; i < count; i++) marks[gpi_index_at(indices, 4, i) - first] = 1;
    else
        for (size_t i = 0; i < count; i++) marks[gpi_index_at(indices, 2, i) - first] = 1;
    return !memchr(marks, 0, range);
}

/* False is always safe: the caller then goes through the indices. */
static bool uses_whole_range(survey *state, const gpi_geometry *geometry)
{
    uint32_t range = geometry->vertex_end - geometry->first_vertex;
    if (corner_count(geometry) < range || geometry->first_element) return false;
    if (geometry->index_size == 0) return true;
    const void *known = gpi_table_get(&state->usage, (uintptr_t)geometry);
    if (known) return known == geometry;
    if (state->work > WORK_LIMIT || !GPI_RESERVE(state->memory, state->marks, range)) return false;
    state->work += corner_count(geometry);
    bool whole = mark_vertices(geometry, state->marks);
    gpi_table_set(state->memory, &state->usage, (uintptr_t)geometry,
                  whole ? (void *)geometry : &state->work);
    return whole;
}

/* Whether it maps a box to a box. */
static bool keeps_axes(const gpi_affine *map)
{
    for (int i = 0; i < 3; i++) {
        gp_vec3 row = map->rows[i].normal;
        if ((row.x != 0) + (row.y != 0) + (row.z != 0) > 1) return false;
    }
    return true;
}

static bool box_holds(gp_box outer, gp_box inner)
{
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

GPI_INLINE gp_box with_finite(gp_box box, const gpi_affine *map, gp_vec3 point)
{
    point = gpi_affine_point(map, point);
    return isfinite(point.x + point.y + point.z) ? gpi_box_with(box, point) : box;
}

static void add_vertices(survey *state, const gpi_pose *pose, bool whole)
{
    const gpi_geometry *geometry = pose->geometry;
    size_t first =
        whole ? geometry->first_vertex : (size_t)geometry->first_element * geometry->corners;
    size_t end = whole ? geometry->vertex_end : (size_t)corner_count(geometry);
    uint32_t index_size = whole ? 0 : geometry->index_size;
    gp_box box = state->box;
    for (size_t i = first; i < end; i++)
        box = with_finite(box, &pose->to_world,
                          gpi_pose_vertex(pose, gpi_index_at(geometry->indices, index_size, i)));
    state->box = box;
    state->work += end - first;
}

static void add_part(survey *state, gpi_placement *placement, const gpi_part *part)
{
    gpi_resolved_material look;
    gpi_resolve_material(placement, part, &look);
    if (!(look.flags & GP_NODE_VISIBLE) || look.presence == GP_PRESENCE_HIDDEN) return;
    gpi_pose pose;
    gpi_part_pose(placement, part, &pose);
    gp_box local = gpi_pose_bounds(&pose), loose = gpi_affine_box(&pose.to_world, local);
    if (gpi_box_is_empty(local) || box_holds(state->box, loose)) return;
    if (look.divisions && state->work <= WORK_LIMIT &&
        gpi_visibility_presences(placement, part, look.overridden) >> GP_PRESENCE_HIDDEN & 1) {
        state->box = gpi_box_with_unhidden(state->box, part, &look);
        state->work += pose.geometry->element_count;
        return;
    }
    bool whole = uses_whole_range(state, pose.geometry);
    if (whole && pose.posed.data && keeps_axes(&pose.to_world))
        state->box = with_finite(with_finite(state->box, &pose.to_world, local.min), &pose.to_world,
                                 local.max);
    else if (state->work <= WORK_LIMIT) add_vertices(state, &pose, whole);
    else if (gpi_is_finite(loose.min) && gpi_is_finite(loose.max))
        state->box = gpi_box_union(state->box, loose);
}

static void add_subtree(survey *state, gpi_placement *placement, int32_t node)
{
    const gp_model *model = placement->model;
    uint32_t first = node == GP_NONE ? 0 : model->position[node];
    uint32_t end = node == GP_NONE ? model->counts[GP_KIND_NODE] : model->subtree_end[node];
    for (uint32_t at = first; at < end; at++) {
        const uint32_t *parts = &placement->first_part[model->order[at]];
        for (uint32_t i = parts[0]; i < parts[1]; i++)
            add_part(state, placement, &placement->parts[i]);
    }
}

gp_status gp_scene_bounds(gp_scene *scene, gp_placement placement, int32_t node, gp_box *bounds,
                          gp_error *error)
{
    gpi_placement *only = NULL;
    if (!scene || placement != GP_NONE || node != GP_NONE)
        GPI_TRY(gpi_require_node(scene, placement, node, &only, error));
    survey state = {.memory = &scene->memory, .box = gpi_box_empty()};
    if (only) add_subtree(&state, only, node);
    for (uint32_t i = 0; !only && i < scene->slot_count; i++)
        if (scene->placements[i]) add_subtree(&state, scene->placements[i], GP_NONE);
    gpi_table_free(&state.usage);
    gpi_free(state.marks);
    *bounds = state.box;
    return GP_OK;
}

gp_status gp_scene_frame(gp_scene *scene, const gp_camera_options *options, gp_camera *camera,
                         gp_error *error)
{
    gp_box bounds;
    GPI_TRY(gp_scene_bounds(scene, GP_NONE, GP_NONE, &bounds, error));
    return gp_camera_frame(bounds, (gp_vec3){0, 0, 0}, options, camera, error);
}
