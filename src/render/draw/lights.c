#include "render/draw/lights.h"

/* The first node from `node` on whose light shines, or GP_NONE. */
static int32_t next_light(const gp_scene *scene, gpi_placement *placement, int32_t node)
{
    const gp_model *model = placement ? placement->model : NULL;
    if (!model || !model->counts[GP_KIND_LIGHT]) return GP_NONE;
    for (; node < (int32_t)model->counts[GP_KIND_NODE]; node++)
        if (model->nodes[node].light != GP_NONE && gp_scene_has_node(scene, placement->id, node) &&
            gpi_node_is_shown(placement, node))
            return node;
    return GP_NONE;
}

bool gpi_scene_has_lights(const gp_scene *scene)
{
    for (uint32_t slot = 0; slot < scene->slot_count; slot++)
        if (next_light(scene, scene->placements[slot], 0) != GP_NONE) return true;
    return false;
}

/* By the file's own intensities, so that a clip can still flicker them. */
static double dimming(const gp_scene *scene, gpi_placement *placement, gp_box box)
{
    double strongest = GPI_LIGHT_LIMIT;
    for (int32_t node = -1; (node = next_light(scene, placement, node + 1)) != GP_NONE;) {
        const gp_light *light = &placement->model->lights[placement->model->nodes[node].light];
        double lux = light->intensity *
                     gpi_largest((gp_vec3){light->color[0], light->color[1], light->color[2]});
        if (light->type != GP_LIGHT_DIRECTIONAL) {
            if (gpi_box_is_empty(box)) continue;
            gp_vec3 away =
                gpi_sub(gpi_affine_origin(gpi_node_world(placement, node)), gpi_box_center(box));
            double distance = gpi_max(gpi_length(away), gpi_length(gpi_box_half(box)) / 4);
            lux /= distance * distance;
        }
        strongest = gpi_max(lux, strongest);
    }
    return GPI_LIGHT_LIMIT / strongest;
}

static gp_status add_light(gpi_gl *gl, gpi_draw_list *list, const gp_light *light,
                           const gpi_affine *world, double share)
{
    uint32_t at = 0;
    GPI_TRY(gpi_draw_list_extend(gl, list, 3, &at));
    double outer = cos(light->outer_cone_angle), cone_scale = 0, cone_offset = 1;
    if (light->type == GP_LIGHT_SPOT) {
        cone_scale = 1 / gpi_max(cos(light->inner_cone_angle) - outer, 0.001);
        cone_offset = -outer * cone_scale;
    }
    gp_vec3 color = {light->color[0], light->color[1], light->color[2]};
    double falloff = light->range > 0 ? 1 / light->range : 0;
    list->texels[at] = gpi_texel_of(gpi_sub(gpi_affine_origin(world), list->origin),
                                    light->type == GP_LIGHT_DIRECTIONAL ? -1 : falloff);
    list->texels[at + 1] =
        gpi_texel_of(gpi_normalize(gpi_affine_vector(world, (gp_vec3){0, 0, -1})), cone_scale);
    list->texels[at + 2] = gpi_texel_of(gpi_scale(color, light->intensity * share), cone_offset);
    list->lights.count++;
    return GP_OK;
}

gp_status gpi_lights_add(gpi_gl *gl, const gp_scene *scene, gpi_draw_list *list, bool physical)
{
    list->lights = (gpi_range){list->texel_count, 0};
    for (uint32_t slot = 0, next = 0; slot < scene->slot_count && list->batches.has_lights;
         slot++) {
        gpi_placement *placement = scene->placements[slot];
        gp_box box = gpi_box_empty();
        for (; next < list->item_count && list->items[next].placement == placement; next++) {
            gp_vec3 center = gpi_add(list->items[next].center, list->origin),
                    half = list->items[next].half;
            box = gpi_box_union(box, (gp_box){gpi_sub(center, half), gpi_add(center, half)});
        }
        double share = physical ? 1 : dimming(scene, placement, box);
        for (int32_t node = -1; (node = next_light(scene, placement, node + 1)) != GP_NONE;)
            GPI_TRY(add_light(gl, list,
                              gpi_placement_light(placement, placement->model->nodes[node].light),
                              gpi_node_world(placement, node), share));
    }
    return GP_OK;
}
