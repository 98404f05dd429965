#include "render/passes/highlight.h"

#include "render/passes/caps.h"
#include "render/passes/ties.h"
#include "scene/features.h"
#include "scene/solids.h"

enum { LAYERS = 2, WIDEST_OUTLINE = 32, MOST_TESTED = 1 << 16 /* elements, in each frame */ };

static gp_status check_layer(const gp_renderer *renderer, gp_highlight_layer layer, gp_error *error)
{
    if (renderer && (uint32_t)layer < LAYERS) return GP_OK;
    return GPI_FAIL_ARGUMENT(error,
                             renderer ? "the layer is out of range" : "no renderer was given");
}

static gp_status check_highlight(const gp_scene *scene, const gp_highlight *highlight,
                                 gp_error *error)
{
    const gp_target *target = &highlight->target;
    gpi_placement *placement = gpi_scene_find(scene, target->placement);
    if (highlight->element_count && (!highlight->elements || !target->has_primitive))
        return GPI_FAIL_ARGUMENT(error, "a highlight's elements need an array and a primitive");
    if (!placement) return GP_OK;
    GPI_TRY(gpi_target_require(scene, target, &placement, error));
    if (!highlight->element_count) return GP_OK;
    if (highlight->has_feature_set) return gpi_check_item(scene, highlight, error);
    const gp_model *model = placement->model;
    uint32_t first = model->first_geometry[model->nodes[target->node].mesh];
    uint32_t count = placement->attachment
                         ? placement->attachment->geometry->element_total
                         : model->geometries[first + target->primitive].element_count;
    for (size_t i = 0; i < highlight->element_count; i++)
        GPI_TRY(gpi_require_index((int32_t)highlight->elements[i], count, "element", error));
    return GP_OK;
}

gp_status gp_renderer_set_highlights(gp_renderer *renderer, gp_highlight_layer layer,
                                     const gp_highlight *highlights, size_t count, gp_error *error)
{
    GPI_TRY(check_layer(renderer, layer, error));
    if (count && !highlights) return GPI_FAIL_ARGUMENT(error, "no highlights were given");
    gpi_highlights *kept = &renderer->highlights[layer];
    uint64_t size = (uint64_t)count * sizeof *highlights;
    for (size_t i = 0; i < count; i++) {
        GPI_TRY(check_highlight(renderer->scene, &highlights[i], error));
        size += (uint64_t)highlights[i].element_count * sizeof(uint32_t);
    }
    if (size > SIZE_MAX / 2 || !gpi_reserve(&renderer->memory, &kept->items, (size_t)size + 1, 1))
        return gpi_fail_memory(error);
    uint32_t *elements = (uint32_t *)(kept->items + count);
    kept->count = 0;
    for (const gp_highlight *given = highlights; count--; given++) {
        /* Its number could yet be given to a placement that it was not checked against. */
        if (!gpi_scene_find(renderer->scene, given->target.placement)) continue;
        gp_highlight *copy = &kept->items[kept->count++];
        *copy = *given;
        if (!given->element_count) continue;
        copy->elements = memcpy(elements, given->elements, given->element_count * sizeof *elements);
        if (given->has_feature_set)
            copy->element_count = gpi_sort_ids(elements, given->element_count);
        elements += given->element_count;
    }
    return GP_OK;
}

gp_status gp_renderer_set_highlight_style(gp_renderer *renderer, gp_highlight_layer layer,
                                          const gp_highlight_style *style, gp_error *error)
{
    GPI_TRY(check_layer(renderer, layer, error));
    if (!style) style = &gpi_usual_styles[layer];
    double sum = style->outline_width + style->behind;
    for (int i = 0; i < 4; i++) sum += style->fill[i] + style->outline[i];
    if (!isfinite(sum) || style->outline_width < 0)
        return GPI_FAIL_ARGUMENT(error,
                                 "a style needs finite colours, and a width that is not negative");
    renderer->highlights[layer].style = *style;
    return GP_OK;
}

const gp_highlight_style gpi_usual_styles[LAYERS] = {
    {.fill = {1, 0.36, 0.03, 0.35}, .outline = {1, 0.36, 0.03, 1}, .outline_width = 2},
    {.fill = {0.15, 0.5, 1, 0.22}, .outline = {0.15, 0.5, 1, 1}, .outline_width = 1.5}};

static gp_status add_part(gp_renderer *renderer, const gp_highlight *highlight,
                          gpi_placement *placement, const gpi_part *part)
{
    gpi_draw_list *list = &renderer->scratch;
    const gp_target *target = &highlight->target;
    uint32_t number = list->item_count;
    if (!gpi_target_holds(placement, target, part)) return GP_OK;
    list->only = gpi_item_set(part, highlight) ? highlight : NULL;
    gp_status status = gpi_draw_list_add(&renderer->device, list, placement, part);
    list->only = NULL;
    GPI_TRY(status);
    if (list->item_count == number) return GP_OK;
    gpi_draw_item *item = &list->items[number];
    item->close.count = gpi_contacts_hold(&renderer->picture_contacts, &renderer->picture, part);
    list->has_ties |= item->close.count;
    /* Some of a solid has a cap only if it is closed too, as a piece is. */
    if (item->solid == GPI_SOLID_JOINED
            ? target->has_primitive || target->has_material
            : item->solid && highlight->element_count &&
                  (highlight->has_feature_set || highlight->element_count > MOST_TESTED ||
                   !gpi_elements_close(part, highlight->elements, highlight->element_count)))
        item->solid = GPI_SOLID_NONE;
    if (!highlight->element_count || highlight->has_feature_set) return GP_OK;
    return gpi_draw_list_add_elements(&renderer->device.gl, list, highlight->elements,
                                      highlight->element_count);
}

static gp_status add_highlight(gp_renderer *renderer, const gp_highlight *highlight)
{
    const gp_target *target = &highlight->target;
    gpi_placement *placement = gpi_scene_find(renderer->scene, target->placement);
    if (!placement) return GP_OK;
    const gp_model *model = placement->model;
    uint32_t at = target->has_node ? model->position[target->node] : 0;
    uint32_t end =
        target->has_node ? model->subtree_end[target->node] : model->counts[GP_KIND_NODE];
    if (target->has_instance || target->has_primitive ||
        (target->has_node && target->without_subtree))
        end = at + 1;
    for (; at < end; at++) {
        const uint32_t *parts = &placement->first_part[model->order[at]];
        uint32_t first = parts[0], count = parts[1] - first;
        if (target->has_instance) {
            uint32_t instances = gpi_instance_count(placement, target->node);
            if ((uint32_t)target->instance >= instances)
                continue; /* the caller has taken it away */
            count /= instances;
            first += count * (uint32_t)target->instance;
        }
        for (uint32_t i = first; i < first + count; i++)
            GPI_TRY(add_part(renderer, highlight, placement, &placement->parts[i]));
    }
    return GP_OK;
}

gp_status gpi_mask_highlights(gp_renderer *renderer, const gpi_pass_view *view, bool *any)
{
    static const float unmarked[4];
    gpi_gl *gl = &renderer->device.gl;
    gpi_draw_list *list = &renderer->scratch;
    gpi_range layers[LAYERS];
    /* The picture's own origin gives the picture's own depths. */
    gpi_draw_list_start(renderer->scene, list, GPI_PASS_MASK, &view->filter,
                        renderer->picture.origin);
    for (int layer = 0; layer < LAYERS; layer++) {
        uint32_t first = list->item_count;
        for (size_t i = 0; i < renderer->highlights[layer].count; i++)
            GPI_TRY(add_highlight(renderer, &renderer->highlights[layer].items[i]));
        layers[layer] = (gpi_range){first, list->item_count - first};
    }
    *any = list->item_count;
    if (!*any) return GP_OK;
    GPI_TRY(gpi_draw_list_upload(gl, list));
    gpi_pass_view_aim(&renderer->device, view, list);
    /* Not the scene's colour again: SwiftShader loses a resolve whose source is then cleared. */
    GPI_TRY(gpi_framebuffer_use_over(gl, &renderer->mask_target, GPI_FORMAT_BYTES,
                                     &renderer->scene_target));
    GL(ClearBufferfv)(GL_COLOR, 0, unmarked);
    for (int layer = 0; layer < LAYERS; layer++) {
        const GLboolean colors[4] = {layer == 0, layer == 1};
        GL(ColorMask)(colors[0], colors[1], GL_FALSE, GL_FALSE);
        if (list->has_ties) gpi_set_tie_step(&renderer->device, GPI_TIE_TEST);
        GPI_TRY(
            gpi_draw_items(&renderer->device, &renderer->queue, list, layers[layer], GPI_OPAQUE));
        GPI_TRY(gpi_mask_caps(renderer, list, layers[layer], colors));
        if (!(renderer->highlights[layer].style.behind > 0)) continue;
        GL(ColorMask)(GL_FALSE, GL_FALSE, colors[0], colors[1]);
        GL(Disable)(GL_DEPTH_TEST);
        if (list->has_ties) gpi_set_tie_step(&renderer->device, GPI_TIE_NONE);
        GPI_TRY(
            gpi_draw_items(&renderer->device, &renderer->queue, list, layers[layer], GPI_OPAQUE));
        GL(Enable)(GL_DEPTH_TEST);
    }
    GL(ColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    return GP_OK;
}

gp_status gpi_draw_highlights(gp_renderer *renderer, uint32_t features)
{
    float(*arguments)[4] = renderer->device.uniforms.arguments;
    for (int layer = 0; layer < LAYERS; layer++) {
        const gpi_highlights *highlights = &renderer->highlights[layer];
        const gp_highlight_style *style = &highlights->style;
        arguments[0][2 + layer] =
            highlights->count ? (float)gpi_min(style->outline_width, WIDEST_OUTLINE) : 0;
        arguments[5][layer] = (float)gpi_clamp(style->behind, 0, 1);
        for (int i = 0; i < 4; i++) {
            arguments[1 + 2 * layer][i] = (float)gpi_clamp(style->fill[i], 0, 1);
            arguments[2 + 2 * layer][i] = (float)gpi_clamp(style->outline[i], 0, 1);
        }
    }
    gpi_bind_clamped(&renderer->device.gl, GPI_UNIT_SCENE, renderer->mask.color.name, GL_LINEAR);
    return gpi_cover_viewport(&renderer->device, GPI_PASS_HIGHLIGHT, features);
}
