#include "scene/feature_bounds.h"

#include "model/feature_cells.h"
#include "scene/features.h"
#include "scene/pose.h"

typedef struct survey {
    gpi_cell_walk walk;
    const gpi_resolved_material *look; /* or else: */
    const gp_highlight *item;
    uint32_t element;
    gp_vec3 corners[3];
    gp_box box;
} survey;

static bool counts(gpi_cell_walk *walk, int64_t key)
{
    const survey *work = (survey *)walk;
    const gpi_resolved_material *look = work->look;
    if (!look) return gpi_has_id(work->item->elements, work->item->element_count, (uint32_t)key);
    gp_presence own = gpi_cell_presence(look->divisions, work->element, walk->set, (uint32_t)key,
                                        look->overridden);
    return own && own != GP_PRESENCE_HIDDEN;
}

static void add_cell(gpi_cell_walk *walk, int64_t id, const gpi_cell *cell)
{
    (void)id;
    survey *work = (survey *)walk;
    const gp_vec3 *at = work->corners;
    for (const gp_vec3 *weights = cell->corners; weights < cell->corners + cell->count; weights++) {
        gp_vec3 point = gpi_add_scaled(gpi_scale(at[0], weights->x), at[1], weights->y);
        work->box = gpi_box_with(work->box, gpi_add_scaled(point, at[2], weights->z));
    }
}

static gp_box widen(survey *work, const gpi_part *part, const gpi_features *set)
{
    gpi_pose pose;
    gpi_part_pose(part->placement, part, &pose);
    const gpi_geometry *geometry = pose.geometry;
    work->walk =
        (gpi_cell_walk){part->placement->model, set, geometry, pose.weights, counts, add_cell, 0};
    for (uint32_t element = geometry->first_element; element < geometry->element_count; element++) {
        work->element = element;
        if (!set && !counts(&work->walk, element)) continue;
        uint32_t vertices[3];
        gpi_geometry_element(geometry, element, vertices);
        gp_box with_all = work->box;
        bool is_finite = true;
        for (int i = 0; i < 3; i++) {
            work->corners[i] =
                gpi_affine_point(&pose.to_world, gpi_pose_vertex(&pose, vertices[i]));
            is_finite &= gpi_is_finite(work->corners[i]);
            with_all = gpi_box_with(with_all, work->corners[i]);
        }
        if (!is_finite) continue;
        bool adds_nothing = gpi_largest(gpi_sub(with_all.min, work->box.min)) == 0 &&
                            gpi_largest(gpi_sub(with_all.max, work->box.max)) == 0;
        if (!set || adds_nothing || !gpi_walk_cells(&work->walk, element)) work->box = with_all;
    }
    return work->box;
}

GPI_FETCHED_LATER gp_box gpi_box_with_unhidden(gp_box box, const gpi_part *part,
                                               const gpi_resolved_material *look)
{
    const gpi_divisions *split = look->divisions;
    for (const gpi_division *each = split->items; each < split->items + split->count; each++)
        if (each->set || split->count == 1)
            box = widen(&(survey){.look = look, .box = box}, part, each->set);
    return box;
}

GPI_FETCHED_LATER gp_box gpi_box_with_features(gp_box box, const gpi_part *part,
                                               const gp_highlight *item)
{
    const gpi_features *set = gpi_item_set(part, item);
    return set ? widen(&(survey){.item = item, .box = box}, part, set) : box;
}
