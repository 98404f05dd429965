/* Which parts a query can hit, and which of several intersections wins. */
#include "hit/filter.h"

#include "base/error.h"

static const gp_pick_options default_options;

gp_status gpi_hit_filter_init(gpi_hit_filter *rule, const gp_scene *scene,
                              const gp_pick_options *options, gp_error *error)
{
    static const uint32_t purposes[] = {GP_NODE_SELECTABLE, GP_NODE_HOVERABLE, 0};
    if (!options) options = &default_options;
    if ((size_t)options->purpose >= GPI_COUNT_OF(purposes))
        return GPI_FAIL_ARGUMENT(error, "the purpose is not a gp_purpose");
    if (!isfinite(options->radius + options->blend_threshold) || !(options->max_distance >= 0))
        return GPI_FAIL_ARGUMENT(
            error, "radius and blend_threshold must be finite, and max_distance not negative");
    rule->options = options;
    rule->flags = purposes[options->purpose] | GPI_NODE_SHOWN |
                  (options->include_hidden ? 0 : GP_NODE_VISIBLE);
    rule->radius = options->radius == 0 ? 4 : options->radius;
    rule->blend_threshold =
        options->blend_threshold == 0 ? 0.05 : gpi_max(options->blend_threshold, 0);
    rule->max_distance = options->max_distance == 0 ? INFINITY : options->max_distance;
    rule->plane_count = scene->section.plane_count;
    rule->cap = scene->section.cap && rule->plane_count;
    for (uint32_t i = 0; i < rule->plane_count; i++) {
        gp_plane plane = scene->section.planes[i];
        rule->planes[i] = (gp_plane){gpi_affine_vector(&rule->frame.axes, plane.normal),
                                     gpi_plane_at(plane, rule->frame.origin)};
    }
    return GP_OK;
}

double gpi_view_space_distance(const gpi_view_space *frame, gp_vec3 point)
{
    return frame->camera && frame->camera->orthographic ? point.z : gpi_length(point);
}

bool gpi_hit_filter_keeps(const gpi_hit_filter *rule, gp_vec3 point)
{
    if (!(point.z >= rule->frame.nearest && point.z <= rule->frame.farthest)) return false;
    for (uint32_t i = 0; i < rule->plane_count; i++)
        if (gpi_plane_at(rule->planes[i], point) < 0) return false;
    return rule->max_distance == INFINITY ||
           gpi_view_space_distance(&rule->frame, point) <= rule->max_distance;
}

/* False when no spot of the part has alpha enough. */
static bool treat_alpha(const gpi_hit_filter *rule, const gpi_geometry *geometry,
                        gpi_part_filter *treatment)
{
    const gpi_resolved_material *look = &treatment->look;
    const gp_material *material = look->material;
    treatment->tests_alpha = false;
    treatment->least_alpha = 0;
    if (look->opacity < 1 && look->opacity < rule->blend_threshold) return false;
    if (material->alpha_mode == GP_ALPHA_OPAQUE) return true;
    if (material->alpha_mode == GP_ALPHA_MASK) treatment->least_alpha = material->alpha_cutoff;
    else if (rule->blend_threshold > 0)
        treatment->least_alpha = rule->blend_threshold / look->opacity;
    bool varies = look->alpha || (geometry->colors && geometry->colors->width == 4);
    treatment->tests_alpha = varies && treatment->least_alpha > 0;
    return varies || material->base_color[3] >= treatment->least_alpha;
}

/* Whether a node that lacks some of the wanted flags stops a ray all the same. */
static bool is_excused(const gpi_hit_filter *rule, const gp_model *model, uint32_t missing,
                       bool blocks)
{
    /* What was set to block does so even where the file calls it unselectable. */
    if (missing == GP_NODE_SELECTABLE || missing == GP_NODE_HOVERABLE) return blocks;
    /* In a file that uses the purpose's extension, that alone decides, as Khronos specifies. */
    return missing == GP_NODE_VISIBLE &&
           ((rule->flags & GP_NODE_SELECTABLE && model->uses_selectability) ||
            (rule->flags & GP_NODE_HOVERABLE && model->uses_hoverability));
}

bool gpi_part_filter_init(const gpi_hit_filter *rule, gpi_placement *placement,
                          const gpi_part *part, gpi_part_filter *treatment)
{
    const gp_pick_options *options = rule->options;
    const gpi_resolved_material *look = &treatment->look;
    gpi_resolve_material(placement, part, &treatment->look);
    treatment->blocks = look->presence == GP_PRESENCE_BLOCKING;
    treatment->double_sided = look->material->double_sided || options->back_faces;
    uint32_t missing = rule->flags & ~look->flags;
    if (missing && !is_excused(rule, placement->model, missing, treatment->blocks)) return false;
    if (look->presence != GP_PRESENCE_SHOWN && !treatment->blocks) return false;
    if (options->through_glass && look->material->transmission > 0) return false;
    if (!treat_alpha(rule, gpi_part_geometry(placement, part), treatment)) return false;
    if (!options->filter || treatment->blocks) return true;
    gp_part asked = {.placement = placement->id,
                     .node = part->node,
                     .instance = part->instance,
                     .mesh = part->mesh,
                     .primitive = gpi_part_primitive(placement, part),
                     .material = look->material_index};
    gp_verdict verdict = options->filter(options->filter_user, &asked);
    treatment->blocks = verdict == GP_VERDICT_BLOCK;
    return verdict != GP_VERDICT_PASS;
}

void gpi_nearest_offer(gpi_nearest *nearest, const gpi_intersection *intersection)
{
    if (intersection->rank < nearest->rank) {
        double limit = gpi_tie_limit(intersection->rank);
        if (nearest->winner.placement && nearest->winner.rank > limit) {
            nearest->in_doubt = nearest->rank <= limit;
            nearest->winner.placement = NULL;
        }
        nearest->rank = intersection->rank;
    } else if (intersection->rank > gpi_tie_limit(nearest->rank)) {
        return;
    }
    if (!nearest->winner.placement || gpi_intersection_is_later(intersection, &nearest->winner))
        nearest->winner = *intersection;
}
