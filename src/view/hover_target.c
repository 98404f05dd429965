#include "view/hover_target.h"

#include "scene/solids.h"
#include "tools/feature.h"

static bool is_among(uint32_t element, const uint32_t *ascending, size_t count)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ascending[middle] < element) low = middle + 1;
        else high = middle;
    }
    return low < count && ascending[low] == element;
}

static bool find_face(gp_picker *picker, const gp_view_settings *settings, const gp_hit *hit,
                      gpi_hover_target *found, gp_error *error)
{
    gp_face *face = &found->face;
    if (found->face_placement == hit->placement && found->face_mesh == hit->mesh &&
        found->face_primitive == hit->primitive &&
        is_among(hit->element, face->elements, face->element_count))
        return true;
    if (settings->grain == GP_GRAIN_FACE ? gp_face_find(picker, hit, &settings->face, face, error)
                                         : gp_piece_find(picker, hit, face, error))
        return false;
    found->face_placement = hit->placement;
    found->face_mesh = hit->mesh;
    found->face_primitive = hit->primitive;
    return true;
}

/* The pieces of a solid of several primitives are only some of what its cap cuts. */
static bool caps_a_piece(gp_picker *picker, const gp_hit *hit)
{
    const gpi_part *part = NULL;
    return !gpi_placement_find_part(gpi_scene_find(gp_picker_scene(picker), hit->placement),
                                    hit->node, hit->instance, hit->primitive, &part, NULL) &&
           gpi_part_solid(part) == GPI_SOLID_ALONE;
}

void gpi_hover_target_find(gp_picker *picker, const gp_view_settings *settings, const gp_hit *hit,
                           gpi_hover_target *found, gp_error *error)
{
    gp_highlight *highlight = &found->highlight;
    found->exists = hit->kind != GP_HIT_NONE;
    found->element = hit->element;
    *highlight = (gp_highlight){.target = {.placement = hit->placement,
                                           .has_node = true,
                                           .node = hit->node,
                                           .has_instance = hit->instance != GP_NONE,
                                           .instance = hit->instance,
                                           .without_subtree = true}};
    found->parts.count = 0;
    found->scene = settings->grain == GP_GRAIN_FEATURE ? gp_picker_scene(picker) : NULL;
    if (found->exists && found->scene) {
        if (gpi_hit_feature(found->scene, hit, settings->feature_set, &found->feature))
            gp_feature_find(found->scene, hit, settings->feature_set, &found->parts, error);
        found->feature.set = settings->feature_set;
        return;
    }
    if (!found->exists || settings->grain == GP_GRAIN_OBJECT) return;
    /* A cap has no triangles of its own, so it stands for the piece or the object that was cut. */
    bool is_cap = hit->kind == GP_HIT_CAP;
    found->is_piece = settings->grain == GP_GRAIN_PIECE;
    if (is_cap && !(found->is_piece && caps_a_piece(picker, hit))) return;
    highlight->target.has_primitive = true;
    highlight->target.primitive = hit->primitive;
    highlight->elements = &found->element;
    highlight->element_count = 1;
    if (settings->grain == GP_GRAIN_ELEMENT || (hit->kind != GP_HIT_TRIANGLE && !is_cap)) return;
    if (!find_face(picker, settings, hit, found, error)) return;
    highlight->elements = found->face.elements;
    highlight->element_count = found->face.element_count;
}

bool gpi_hover_target_holds(const gpi_hover_target *found, const gp_hit *hit)
{
    const gp_highlight *highlight = &found->highlight;
    const gp_target *target = &highlight->target;
    if (!found->exists || !hit->kind) return !found->exists && !hit->kind;
    gp_feature feature;
    bool has_id = found->scene && gpi_hit_feature(found->scene, hit, found->feature.set, &feature);
    if (has_id != (found->parts.count > 0)) return false;
    if (has_id && (feature.id != found->feature.id || feature.table != found->feature.table))
        return false;
    if (has_id && feature.table != GP_NONE) return target->placement == hit->placement;
    if (target->placement != hit->placement || target->node != hit->node ||
        target->instance != hit->instance)
        return false;
    if (!target->has_primitive) return true;
    return target->primitive == hit->primitive && (hit->kind != GP_HIT_CAP || found->is_piece) &&
           is_among(hit->element, highlight->elements, highlight->element_count);
}
