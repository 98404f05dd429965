/* Keeps the index in step with its scene. */
#include "accel/query.h"
#include "base/error.h"

enum { FEWEST_MEMBERS = 5 }; /* for a grove of placements to pay */

gpi_accel *gpi_accel_create(gp_scene *scene, gpi_memory *memory, gp_tier max_tier, gpi_isa isa)
{
    gpi_accel *index = GPI_NEW(memory, gpi_accel, 1);
    if (index)
        *index = (gpi_accel){.scene = scene,
                             .memory = memory,
                             .max_tier = max_tier ? max_tier : GP_TIER_FLAT,
                             .isa = isa,
                             .revision = UINT64_MAX,
                             .list_revision = UINT64_MAX};
    return index;
}

static gpi_blas_set *share_shapes(gpi_accel *index, const gp_model *model)
{
    uint64_t key = (uintptr_t)model;
    gpi_blas_set *set = gpi_table_get(&index->shape_sets, key);
    if (!set) {
        set = gpi_alloc_zeroed(index->memory, 1,
                               sizeof *set + model->geometry_count * sizeof(gpi_blas));
        if (!set || !gpi_table_set(index->memory, &index->shape_sets, key, set)) {
            gpi_free(set);
            return NULL;
        }
        set->key = key;
        set->count = model->geometry_count;
    }
    set->users++;
    return set;
}

static void leave_grove(gpi_accel *index, gpi_layout *layout)
{
    if (layout->in_grove) index->members[layout->member] = NULL;
    layout->in_grove = false;
}

static void destroy_layout(gpi_accel *index, gpi_layout *layout)
{
    gpi_blas_set *set = layout->shapes;
    if (--set->users == 0) {
        for (uint32_t i = 0; i < set->count; i++) gpi_blas_free(&set->shapes[i]);
        gpi_table_remove(&index->shape_sets, set->key);
        gpi_free(set);
    }
    leave_grove(index, layout);
    gpi_layout_free(index, layout);
    gpi_free(layout);
}

void gpi_accel_destroy(gpi_accel *index)
{
    if (!index) return;
    for (uint32_t i = 0; i < index->layout_count; i++) destroy_layout(index, index->layouts[i]);
    gpi_table_free(&index->shape_sets);
    gpi_tlas_free(&index->grove);
    gpi_flat_free(&index->flat);
    gpi_free(index->layouts);
    gpi_free(index->members);
    gpi_free(index->loose);
    gpi_free(index);
}

static bool add_layout(gpi_accel *index, gpi_placement *placement)
{
    gpi_memory *memory = index->memory;
    if (!GPI_RESERVE(memory, index->layouts, index->layout_count + 1) ||
        !GPI_RESERVE(memory, index->loose, index->layout_count + 1))
        return false;
    gpi_layout *layout = GPI_NEW(memory, gpi_layout, 1);
    gpi_blas_set *shapes = layout ? share_shapes(index, placement->model) : NULL;
    if (!shapes) {
        gpi_free(layout);
        return false;
    }
    *layout = (gpi_layout){.placement = placement,
                           .shapes = shapes,
                           .id = placement->id,
                           .revision = placement->pose_revision};
    index->layouts[index->layout_count++] = layout;
    return true;
}

static void list_loose(gpi_accel *index)
{
    index->loose_count = 0;
    for (uint32_t i = 0; i < index->layout_count; i++)
        if (!index->layouts[i]->in_grove) index->loose[index->loose_count++] = index->layouts[i];
}

/* Both lists are in the order of their ids, and what is new comes last. Removals go first, because
 * a new model may have the address of one that is gone. */
static bool follow_list(gpi_accel *index)
{
    const gp_scene *scene = index->scene;
    uint32_t slot = 0, kept = 0;
    gpi_flat_free(&index->flat);
    for (uint32_t i = 0; i < index->layout_count; i++) {
        while (slot < scene->slot_count && !scene->placements[slot]) slot++;
        if (slot < scene->slot_count && scene->placements[slot]->id == index->layouts[i]->id) {
            index->layouts[kept++] = index->layouts[i];
            slot++;
        } else {
            destroy_layout(index, index->layouts[i]);
        }
    }
    index->layout_count = kept;
    for (; slot < scene->slot_count; slot++)
        if (scene->placements[slot] && !add_layout(index, scene->placements[slot])) return false;
    index->has_points_or_lines = false;
    for (uint32_t i = 0; i < index->layout_count; i++)
        index->has_points_or_lines |= index->layouts[i]->placement->has_points_or_lines;
    list_loose(index);
    index->list_revision = scene->list_revision;
    return true;
}

static void follow_pose(gpi_accel *index, gpi_layout *layout)
{
    if (layout->revision == layout->placement->pose_revision) return;
    if (index->flat.asks || index->flat.stage) gpi_flat_free(&index->flat);
    if (layout->in_grove) index->loose[index->loose_count++] = layout;
    leave_grove(index, layout);
    gpi_layout_sync(index, layout);
}

/* For a list that has not changed, so the placement has a layout. */
static void follow_edit(void *context, gp_placement id)
{
    gpi_accel *index = context;
    uint32_t low = 0, high = index->layout_count - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (index->layouts[middle]->id < id) low = middle + 1;
        else high = middle;
    }
    follow_pose(index, index->layouts[low]);
}

gp_status gpi_accel_sync(gpi_accel *index, gp_error *error)
{
    const gp_scene *scene = index->scene;
    if (index->revision == scene->revision) return GP_OK;
    index->read_only = false;
    index->prepared_tier = GP_TIER_DEFAULT;
    bool same_list = index->list_revision == scene->list_revision;
    if (!same_list && !follow_list(index)) return gpi_fail_memory(error);
    /* A few edits among many placements cost only their own. */
    bool few = same_list && scene->revision - index->revision < index->layout_count;
    if (!few || !gpi_scene_edits(scene, index->revision, follow_edit, index))
        for (uint32_t i = 0; i < index->layout_count; i++) follow_pose(index, index->layouts[i]);
    index->revision = scene->revision;
    return GP_OK;
}

static gp_box member_box(void *context, uint32_t member)
{
    return gpi_layout_bounds(((gpi_accel *)context)->members[member]);
}

void gpi_accel_regroup(gpi_accel *index)
{
    index->loose_visits = 0;
    if (index->layout_count < FEWEST_MEMBERS ||
        !GPI_RESERVE(index->memory, index->members, index->layout_count))
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < index->layout_count; i++) {
        gpi_layout *layout = index->layouts[i];
        layout->in_grove = false;
        if (layout->asks >= GPI_SETTLED_ASKS) index->members[count++] = layout;
    }
    if (count >= FEWEST_MEMBERS &&
        gpi_tlas_fit(index->memory, &index->grove, count, member_box, index)) {
        for (uint32_t member = 0; member < count; member++) {
            index->members[member]->in_grove = true;
            index->members[member]->member = member;
        }
    } else {
        gpi_tlas_free(&index->grove);
    }
    list_loose(index);
}

bool gpi_accel_has_points_or_lines(const gpi_accel *index)
{
    return index->has_points_or_lines;
}

void gpi_accel_raycast(gpi_accel *index, const gpi_ray_query *probe, gpi_visitor *visitor)
{
    GPI_CHOOSE_KERNEL(index->isa, gpi_search)(index, probe, NULL, visitor);
}

void gpi_accel_overlap_frustum(gpi_accel *index, const gpi_frustum *beam, gpi_visitor *visitor)
{
    GPI_CHOOSE_KERNEL(index->isa, gpi_search)(index, NULL, beam, visitor);
}
