#include "hit/filter.h"

#include "base/error.h"

static const gp_pick_options default_options;

gp_status gpi_hit_filter_init(gpi_hit_filter *filter, const gp_scene *scene,
                              const gp_pick_options *options, gp_error *error)
{
    static const uint32_t purposes[] = {GP_NODE_SELECTABLE, GP_NODE_HOVERABLE, 0};
    if (!options) options = &default_options;
    if ((size_t)options->purpose >= GPI_COUNT_OF(purposes))
        return GPI_FAIL_ARGUMENT(error, "the purpose is not a gp_purpose");
    if (!isfinite(options->radius + options->blend_threshold) || !(options->max_distance >= 0))
        return GPI_FAIL_ARGUMENT(
            error, "radius and blend_threshold must be finite, and max_distance not negative");
    filter->options = options;
    filter->only = NULL;
    filter->geometric = filter->both_sides = filter->as_drawn = false;
    filter->min_distance = filter->world_radius = 0;
    filter->from = NULL;
    if (options->has_placement)
        GPI_TRY(
            gpi_scene_require(scene, options->placement, (gpi_placement **)&filter->only, error));
    filter->flags = purposes[options->purpose] | GPI_NODE_SHOWN |
                    (options->include_hidden ? 0 : GP_NODE_VISIBLE);
    filter->radius = options->radius == 0 ? 4 : options->radius;
    filter->blend_threshold =
        options->blend_threshold == 0 ? 0.05 : gpi_max(options->blend_threshold, 0);
    filter->max_distance = options->max_distance == 0 ? INFINITY : options->max_distance;
    filter->plane_count = scene->section.plane_count;
    filter->cap = scene->section.cap && filter->plane_count;
    for (uint32_t i = 0; i < filter->plane_count; i++)
        filter->planes[i] = gpi_view_space_plane(&filter->view, scene->section.planes[i]);
    return GP_OK;
}

bool gpi_hit_filter_keeps(const gpi_hit_filter *filter, gp_vec3 point)
{
    if (!(point.z >= filter->view.nearest && point.z <= filter->view.farthest)) return false;
    for (uint32_t i = 0; i < filter->plane_count; i++)
        if (gpi_plane_at(filter->planes[i], point) < 0) return false;
    if (filter->max_distance == INFINITY && filter->min_distance == 0) return true;
    double distance = gpi_view_space_distance(&filter->view, point);
    return distance <= filter->max_distance &&
           (filter->min_distance == 0 || distance >= filter->min_distance);
}

/* False when no point of the part has alpha enough. */
static bool filter_alpha(const gpi_hit_filter *filter, const gpi_geometry *geometry,
                         gpi_part_filter *part_filter)
{
    const gpi_resolved_material *resolved = &part_filter->resolved;
    const gp_material *material = resolved->material;
    part_filter->tests_alpha = false;
    part_filter->least_alpha = 0;
    if (resolved->opacity < 1 && resolved->opacity < filter->blend_threshold) return false;
    if (material->alpha_mode == GP_ALPHA_OPAQUE) return true;
    if (material->alpha_mode == GP_ALPHA_MASK) part_filter->least_alpha = material->alpha_cutoff;
    else if (filter->blend_threshold > 0)
        part_filter->least_alpha = filter->blend_threshold / resolved->opacity;
    bool varies = resolved->alpha || (geometry->colors && geometry->colors->width == 4);
    part_filter->tests_alpha = varies && part_filter->least_alpha > 0;
    return varies || material->base_color[3] >= part_filter->least_alpha;
}

/* Whether a node that lacks some of the wanted flags stops a ray all the same. */
static bool is_excused(const gpi_hit_filter *filter, const gp_model *model, uint32_t missing,
                       bool blocks)
{
    /* What was set to block does so even where the file calls it unselectable. */
    if (missing == GP_NODE_SELECTABLE || missing == GP_NODE_HOVERABLE) return blocks;
    /* In a file that uses the purpose's extension, that alone decides, as Khronos specifies. */
    return missing == GP_NODE_VISIBLE &&
           ((filter->flags & GP_NODE_SELECTABLE && model->uses_selectability) ||
            (filter->flags & GP_NODE_HOVERABLE && model->uses_hoverability));
}

bool gpi_part_filter_init(const gpi_hit_filter *filter, gpi_placement *placement,
                          const gpi_part *part, gpi_part_filter *part_filter)
{
    const gp_pick_options *options = filter->options;
    const gpi_resolved_material *resolved = &part_filter->resolved;
    if (!gpi_options_allow(options, placement)) return false;
    gpi_resolve_material(placement, part, &part_filter->resolved);
    part_filter->blocks = resolved->presence == GP_PRESENCE_BLOCKING && !filter->geometric;
    part_filter->double_sided =
        resolved->sides == GP_SIDES_BOTH || options->back_faces || filter->both_sides;
    part_filter->back_only = resolved->sides == GP_SIDES_BACK;
    uint32_t missing = filter->flags & ~resolved->flags;
    if (missing && !is_excused(filter, placement->model, missing, part_filter->blocks))
        return false;
    part_filter->tests_alpha = false;
    bool stops = resolved->presence == GP_PRESENCE_SHOWN || part_filter->blocks ||
                 (filter->as_drawn && resolved->presence == GP_PRESENCE_PASSIVE);
    if (filter->geometric ? resolved->presence == GP_PRESENCE_HIDDEN : !stops) return false;
    if (options->through_glass && resolved->material->transmission > 0) return false;
    if (!filter->geometric && !filter_alpha(filter, part->geometry, part_filter)) return false;
    if ((resolved->divisions || resolved->fades) && !part_filter->tests_alpha) {
        part_filter->tests_alpha = true;
        part_filter->least_alpha = 0;
    }
    if (!options->filter || part_filter->blocks) return true;
    gp_part asked = {.placement = placement->id,
                     .node = part->node,
                     .instance = part->instance,
                     .mesh = part->mesh,
                     .primitive = part->primitive,
                     .material = resolved->material_index};
    gp_verdict verdict = options->filter(options->filter_user, &asked);
    part_filter->blocks = verdict == GP_VERDICT_BLOCK;
    return verdict != GP_VERDICT_PASS;
}
