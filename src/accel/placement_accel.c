#include "accel/placement_accel.h"

enum {
    FEWEST_PARTS = 3, /* for a grove to pay */
    /* Many nodes over one large skinned mesh must not multiply its size. */
    MOST_STILL_BYTES = 256 << 20,
    /* A copy's trees grow with its elements, however few its vertices. It counts as at least this
     * much for each, which is what an ordinary mesh's vertices take. */
    STILL_ELEMENT_BYTES = 6
};

/* Grown by what rounding in world space may have cost. */
static gp_box with_slack(gp_box box, double magnitude)
{
    double slack = 1e-14 * (magnitude + gpi_largest(box.min) + gpi_largest(box.max));
    gp_vec3 margin = {slack, slack, slack};
    return gpi_box_is_empty(box) ? box
                                 : (gp_box){gpi_sub(box.min, margin), gpi_add(box.max, margin)};
}

static gp_box tight_box(void *context, uint32_t part)
{
    gpi_placement *placement = context;
    gpi_pose pose;
    gpi_part_pose(placement, &placement->parts[part], &pose);
    gp_box box = gpi_affine_box(&pose.to_world, gpi_pose_bounds(&pose));
    return with_slack(box, gpi_largest(gpi_affine_origin(&pose.to_world)));
}

typedef struct sweeping {
    gpi_placement *placement;
    gpi_motion_bounds *sweeps;
} sweeping;

static gp_box swept_box(void *context, uint32_t number)
{
    const sweeping *work = context;
    gpi_placement *placement = work->placement;
    const gpi_part *part = &placement->parts[number];
    const gpi_motion_bounds *sweep = &work->sweeps[part->node];
    if (gpi_part_deforms(placement, part)) return gpi_box_empty();
    if (!sweep->moves) return tight_box(placement, number);
    gp_box box = gpi_part_geometry(placement, part)->bounds;
    if (gpi_box_is_empty(box)) return box;
    if (part->instance != GP_NONE) {
        gpi_affine matrix = gpi_instance_matrix(
            placement->model, &placement->model->nodes[part->node], part->instance);
        box = gpi_affine_box(&matrix, box);
    }
    double radius =
        sweep->stretch * gpi_length(gpi_add(gpi_abs(gpi_box_center(box)), gpi_box_half(box)));
    gp_vec3 reach = {radius, radius, radius};
    return with_slack(
        (gp_box){gpi_sub(sweep->origin.min, reach), gpi_add(sweep->origin.max, reach)}, 0);
}

static bool list_deforming(gpi_memory *memory, gpi_layout *layout)
{
    if (layout->deforming) return true;
    const gpi_placement *placement = layout->placement;
    uint32_t count = 0;
    for (uint32_t part = 0; part < placement->part_count; part++)
        count += gpi_part_deforms(placement, &placement->parts[part]);
    layout->deforming = GPI_NEW(memory, uint32_t, count);
    for (uint32_t part = 0; layout->deforming && layout->deforming_count < count; part++)
        if (gpi_part_deforms(placement, &placement->parts[part]))
            layout->deforming[layout->deforming_count++] = part;
    return layout->deforming;
}

static bool fit_grove(gpi_memory *memory, gpi_layout *layout, gpi_fit fit)
{
    gpi_placement *placement = layout->placement;
    if (fit == GPI_FIT_TIGHT)
        return gpi_tlas_fit(memory, &layout->grove, placement->part_count, tight_box, placement);
    sweeping work = {placement,
                     GPI_NEW(memory, gpi_motion_bounds, placement->model->counts[GP_KIND_NODE])};
    if (!work.sweeps) return false;
    gpi_placement_motion_bounds(placement, work.sweeps);
    bool fitted = gpi_tlas_fit(memory, &layout->grove, placement->part_count, swept_box, &work);
    gpi_free(work.sweeps);
    return fitted;
}

void gpi_layout_fit(gpi_accel *index, gpi_layout *layout, gpi_fit fit)
{
    if (layout->fit == fit || layout->placement->part_count < FEWEST_PARTS) return;
    bool fitted = list_deforming(index->memory, layout) && fit_grove(index->memory, layout, fit);
    layout->fit = fitted ? fit : GPI_FIT_NONE;
    layout->moves = 0;
}

void gpi_layout_ask(gpi_accel *index, gpi_layout *layout)
{
    if (layout->fit == GPI_FIT_SWEPT &&
        layout->visits > 2 * (uint64_t)layout->placement->part_count + 64)
        gpi_layout_fit(index, layout, GPI_FIT_TIGHT);
    if (layout->asks > GPI_SETTLED_ASKS) return;
    layout->asks++;
    if (layout->fit != GPI_FIT_NONE) return;
    if (layout->asks == 1 && layout->plays >= 2 && !layout->sweeps_too_wide)
        gpi_layout_fit(index, layout, GPI_FIT_SWEPT);
    else if (layout->asks == GPI_SETTLED_ASKS) gpi_layout_fit(index, layout, GPI_FIT_TIGHT);
}

static void move_part(gpi_layout *layout, uint32_t part)
{
    /* Many moves cost more than a fit, and wear the tree's structure out. */
    if (layout->fit != GPI_FIT_TIGHT || ++layout->moves > 16 + layout->placement->part_count / 4 ||
        !gpi_tlas_move(&layout->grove, part, tight_box(layout->placement, part)))
        layout->fit = GPI_FIT_NONE;
}

static void move_subtree(void *context, int32_t root)
{
    gpi_layout *layout = context;
    const gpi_placement *placement = layout->placement;
    const gp_model *model = placement->model;
    for (uint32_t at = model->position[root];
         at < model->subtree_end[root] && layout->fit == GPI_FIT_TIGHT; at++) {
        int32_t node = model->order[at];
        for (uint32_t part = placement->first_part[node]; part < placement->first_part[node + 1];
             part++)
            move_part(layout, part);
    }
}

static void follow_edits(gpi_layout *layout)
{
    if (!gpi_placement_edits(layout->placement, layout->revision, move_subtree, layout))
        layout->fit = GPI_FIT_NONE;
    /* Any of the edited nodes may be a joint. */
    for (uint32_t i = 0; i < layout->deforming_count; i++) move_part(layout, layout->deforming[i]);
}

static void empty_stills(gpi_accel *index, gpi_layout *layout)
{
    for (size_t i = 0; i < layout->stills.capacity; i++) {
        gpi_still *still = layout->stills.slots[i].value;
        if (!still) continue;
        index->still_bytes -= still->charge;
        gpi_free(still->block);
        gpi_blas_free(&still->shape);
        *still = (gpi_still){0};
    }
}

void gpi_layout_sync(gpi_accel *index, gpi_layout *layout)
{
    const gpi_placement *placement = layout->placement;
    bool replaced = placement->clip_revision > layout->revision,
         edited = placement->node_revision > layout->revision;
    bool played = placement->time_revision > layout->revision;
    /* The sweeps of parts that travel far, or turn about a distant ancestor, all overlap. */
    if (layout->fit == GPI_FIT_SWEPT && layout->asks == 1 &&
        layout->visits > 16 + placement->part_count / 4)
        layout->sweeps_too_wide = true;
    if (replaced) layout->sweeps_too_wide = false;
    if (replaced || (layout->fit == GPI_FIT_TIGHT ? played : edited || layout->sweeps_too_wide))
        layout->fit = GPI_FIT_NONE;
    if (layout->fit == GPI_FIT_TIGHT) follow_edits(layout);
    layout->plays = replaced || edited ? 0 : layout->plays + 1;
    layout->asks = 0;
    layout->visits = 0;
    layout->revision = placement->pose_revision;
    empty_stills(index, layout);
}

gp_box gpi_layout_bounds(gpi_layout *layout)
{
    const gpi_tlas *grove = &layout->grove;
    if (layout->fit == GPI_FIT_TIGHT)
        return with_slack((gp_box){gpi_add(grove->origin, grove->bounds.min),
                                   gpi_add(grove->origin, grove->bounds.max)},
                          0);
    gp_box bounds = gpi_box_empty();
    for (uint32_t part = 0; part < layout->placement->part_count; part++)
        bounds = gpi_box_union(bounds, tight_box(layout->placement, part));
    return bounds;
}

gpi_still *gpi_layout_still(gpi_accel *index, gpi_layout *layout, uint32_t part)
{
    gpi_still *still = gpi_table_get(&layout->stills, part);
    if (still || index->read_only) return still;
    still = GPI_NEW_ZEROED(index->memory, gpi_still, 1);
    if (still && gpi_table_set(index->memory, &layout->stills, part, still)) return still;
    gpi_free(still);
    return NULL;
}

static gp_box pose_vertices(const gpi_pose *pose, float *positions)
{
    gpi_fbox bounds = gpi_fbox_empty();
    for (uint32_t vertex = pose->geometry->first_vertex; vertex < pose->geometry->vertex_end;
         vertex++, positions += 3) {
        gpi_pose_deform(pose, vertex, positions);
        f4 position = {positions[0], positions[1], positions[2], 0};
        if (i4_bits(f4_abs(position) < INFINITY) == 15) bounds = gpi_fbox_with(bounds, position);
    }
    return gpi_fbox_widen(bounds);
}

bool gpi_still_fill(gpi_accel *index, gpi_still *still, const gpi_pose *pose, const gpi_blas *rest)
{
    const gpi_geometry *geometry = pose->geometry;
    const size_t stride = 3 * sizeof(float), count = geometry->vertex_end - geometry->first_vertex;
    if (still->positions.data) return true;
    if (index->still_bytes >= MOST_STILL_BYTES) return false;
    float *block = gpi_alloc(index->memory, count, stride);
    /* What was together at rest is together in any pose, so the order carries over. */
    gpi_blas shape = {.stage = GPI_STAGE_BOX_SORTED};
    if (rest->order) shape.order = GPI_NEW(index->memory, uint32_t, geometry->element_count);
    if (block && (shape.order || !rest->order)) {
        if (shape.order) memcpy(shape.order, rest->order, gpi_block_size(shape.order));
        gp_box bounds = pose_vertices(pose, block);
        uintptr_t vertex_zero = (uintptr_t)block - geometry->first_vertex * stride;
        gpi_stream positions = {(const uint8_t *)vertex_zero, stride};
        if (gpi_blas_cluster(index->memory, &shape,
                             &(gpi_vertices){geometry, positions, &bounds})) {
            double charge = gpi_max((double)gpi_block_size(block),
                                    (double)STILL_ELEMENT_BYTES * geometry->element_count);
            *still = (gpi_still){
                shape, positions, bounds, block, (size_t)gpi_min(charge, MOST_STILL_BYTES), 0};
            index->still_bytes += still->charge;
            return true;
        }
    }
    gpi_blas_free(&shape);
    gpi_free(block);
    return false;
}

void gpi_layout_free(gpi_accel *index, gpi_layout *layout)
{
    empty_stills(index, layout);
    for (size_t i = 0; i < layout->stills.capacity; i++) gpi_free(layout->stills.slots[i].value);
    gpi_table_free(&layout->stills);
    gpi_tlas_free(&layout->grove);
    gpi_free(layout->deforming);
}
