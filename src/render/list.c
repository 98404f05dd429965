#include "accel/topology.h"
#include "hit/cap.h"
#include "render/material.h"
#include "render/renderer.h"

#define GHOST_OPACITY 0.15

/* An entry in the table: three rows of its matrix, then as vertex.glsl reads them. */
enum { COLOR = 3, LOOK, POSE, ENTRY_SIZE };

/* Makes room at the table's end, and beyond it for the rest of a row. */
static gp_status extend(gpi_gl *gl, gpi_list *list, uint32_t count, uint32_t *at)
{
    uint64_t end = (uint64_t)list->texel_count + count;
    if (end > (uint64_t)gl->row * gl->target_size || end > UINT32_MAX >> GPI_RUN_FLAG_BITS)
        return gpi_fail(gl->error, GP_ERROR_LIMIT, NULL,
                        "the scene has more parts and joints than this device's textures hold");
    if (!GPI_RESERVE(gl->memory, list->texels, (size_t)end + gl->row))
        return gpi_fail_memory(gl->error);
    *at = list->texel_count;
    list->texel_count = (uint32_t)end;
    return GP_OK;
}

static gpi_texel texel_of(gp_vec3 vector, double last)
{
    return (gpi_texel){{(float)vector.x, (float)vector.y, (float)vector.z, (float)last}};
}

static void put_map(gpi_texel *rows, const gpi_affine *map)
{
    for (int i = 0; i < 3; i++) rows[i] = texel_of(map->rows[i].normal, map->rows[i].offset);
}

static gp_status add_light(gpi_gl *gl, gpi_list *list, const gp_light *light,
                           const gpi_affine *world)
{
    uint32_t at = 0;
    GPI_TRY(extend(gl, list, 3, &at));
    double outer = cos(light->outer_cone_angle), cone_scale = 0, cone_offset = 1;
    if (light->type == GP_LIGHT_SPOT) {
        cone_scale = 1 / gpi_max(cos(light->inner_cone_angle) - outer, 0.001);
        cone_offset = -outer * cone_scale;
    }
    gp_vec3 color = {light->color[0], light->color[1], light->color[2]};
    double falloff = light->range > 0 ? 1 / light->range : 0;
    list->texels[at] = texel_of(gpi_sub(gpi_affine_origin(world), list->origin),
                                light->type == GP_LIGHT_DIRECTIONAL ? -1 : falloff);
    list->texels[at + 1] =
        texel_of(gpi_normalize(gpi_affine_vector(world, (gp_vec3){0, 0, -1})), cone_scale);
    list->texels[at + 2] = texel_of(gpi_scale(color, light->intensity), cone_offset);
    list->light_count++;
    return GP_OK;
}

static gp_status add_lights(gpi_gl *gl, gpi_list *list, gpi_placement *placement,
                            const gp_scene *scene)
{
    const gp_model *model = placement->model;
    if (!model->counts[GP_KIND_LIGHT]) return GP_OK;
    for (int32_t node = 0; node < (int32_t)model->counts[GP_KIND_NODE]; node++)
        if (model->nodes[node].light != GP_NONE && gp_scene_has_node(scene, placement->id, node) &&
            gpi_node_flags(placement, node) & GP_NODE_VISIBLE)
            GPI_TRY(add_light(gl, list, gpi_placement_light(placement, model->nodes[node].light),
                              gpi_node_world(placement, node)));
    return GP_OK;
}

gp_status gpi_list_start(gp_renderer *renderer, gpi_list *list, gpi_pass pass,
                         const gpi_hit_filter *rule, gp_vec3 origin)
{
    const gp_scene *scene = renderer->scene;
    list->pass = pass;
    list->rule = rule;
    list->origin = origin;
    list->features = list->light_count = 0;
    list->has_solids = false;
    list->entry_count = list->batch_count = list->stretch_count = list->texel_count = 0;
    gpi_forget(&list->known);
    for (uint32_t i = 0; pass == GPI_PASS_SHADE && i < scene->slot_count; i++)
        if (scene->placements[i])
            GPI_TRY(add_lights(&renderer->gl, list, scene->placements[i], scene));
    return GP_OK;
}

static gp_status add_material(gpi_gl *gl, gpi_list *list, const gp_material *material, uint32_t *at)
{
    if (gpi_recall(&list->known, (uintptr_t)material, at)) return GP_OK;
    GPI_TRY(extend(gl, list, gpi_material_size(material), at));
    gpi_material_write(material, (float(*)[4])(list->texels + *at));
    return gpi_remember(gl, &list->known, (uintptr_t)material, *at);
}

/* `map` is the pose's `to_world`, to the list's origin. */
static gp_status add_joints(gpi_gl *gl, gpi_list *list, const gpi_posed_part *posed,
                            const gpi_affine *map, uint32_t *at)
{
    const gp_model *model = posed->placement->model;
    const gpi_part *part = posed->part;
    uint64_t key = (uintptr_t)posed->pose.joints;
    if (part->instance != GP_NONE) key = gpi_hash(gpi_hash(key) + part->object);
    if (gpi_recall(&list->known, key, at)) return GP_OK;
    uint32_t count = model->skins[model->nodes[part->node].skin].joint_count;
    GPI_TRY(extend(gl, list, 3 * count, at));
    for (uint32_t i = 0; i < count; i++) {
        gpi_affine joint = gpi_affine_relative(&posed->pose.joints[i], posed->pose.origin);
        joint = gpi_affine_multiply(map, &joint);
        put_map(list->texels + *at + 3 * i, &joint);
    }
    return gpi_remember(gl, &list->known, key, *at);
}

/* Only the targets that have weight are listed. */
static gp_status add_weights(gpi_gl *gl, gpi_list *list, const gpi_pose *pose, uint32_t *at)
{
    uint32_t count = pose->geometry->morph_count, used = 0;
    uint64_t key = gpi_hash(gpi_hash((uintptr_t)pose->weights) + count);
    if (gpi_recall(&list->known, key, at)) return GP_OK;
    GPI_TRY(extend(gl, list, 1 + count, at));
    for (uint32_t i = 0; pose->weights && i < count; i++) {
        if (pose->weights[i] == 0) continue;
        gpi_texel *target = &list->texels[*at + ++used];
        target->words[0] = i;
        target->numbers[1] = (float)pose->weights[i];
    }
    list->texels[*at] = (gpi_texel){.words = {used, count}};
    list->texel_count -= count - used;
    return gpi_remember(gl, &list->known, key, *at);
}

/* The picture's counterpart of gpi_part_filter_init. A highlight leaves out the holes that a pick
 * does.
 */
static gpi_layer_order treat_for_picture(const gpi_list *list, const gpi_posed_part *posed,
                                         gpi_part_filter *treatment)
{
    gpi_resolved_material *look = &treatment->look;
    gpi_resolve_material(posed->placement, posed->part, look);
    const gp_material *material = look->material;
    bool blends = material->alpha_mode == GP_ALPHA_BLEND;
    treatment->double_sided = material->double_sided;
    treatment->tests_alpha =
        material->alpha_mode == GP_ALPHA_MASK || (blends && list->pass == GPI_PASS_MASK);
    treatment->least_alpha = blends ? list->rule->blend_threshold : material->alpha_cutoff;
    if (look->presence == GP_PRESENCE_GHOST) look->opacity *= GHOST_OPACITY;
    if ((look->flags & list->rule->flags) != list->rule->flags ||
        look->presence == GP_PRESENCE_HIDDEN || look->opacity <= 0)
        return GPI_UNSEEN;
    if (list->pass == GPI_PASS_MASK) return GPI_OPAQUE;
    if (blends || look->opacity < 1) return GPI_BLENDED;
    return gpi_material_features(material) & GPI_WITH_TRANSMISSION ? GPI_GLASS : GPI_OPAQUE;
}

static gp_status write_entry(gpi_gl *gl, gpi_list *list, const gpi_posed_part *posed,
                             const gpi_part_filter *treatment, gpi_entry *entry)
{
    const gpi_pose *pose = &posed->pose;
    const gpi_resolved_material *look = &treatment->look;
    gpi_affine map = gpi_affine_relative(&pose->to_world, list->origin);
    gp_box box = gpi_affine_box(&map, gpi_pose_bounds(pose));
    entry->center = gpi_box_center(box);
    entry->half = gpi_box_half(box);

    uint32_t material = 0, joints = 0, weights = 0;
    GPI_TRY(add_material(gl, list, look->material, &material));
    if (pose->joints) GPI_TRY(add_joints(gl, list, posed, &map, &joints));
    if (pose->geometry->morph_count) GPI_TRY(add_weights(gl, list, pose, &weights));
    GPI_TRY(extend(gl, list, ENTRY_SIZE, &entry->at));
    gpi_texel *texels = list->texels + entry->at;
    gp_vec3 center = entry->assets->meshes[entry->part->geometry].center;
    for (int i = 0; i < 3; i++) map.rows[i].offset = gpi_plane_at(map.rows[i], center);
    put_map(texels, &map);
    const double *color = look->color ? look->color : look->material->base_color;
    texels[COLOR] =
        texel_of((gp_vec3){color[0], color[1], color[2]}, look->material->base_color[3]);
    texels[LOOK].words[0] = material;
    texels[LOOK].words[1] = (uint32_t)(entry->part - entry->placement->parts) + 1;
    texels[LOOK].numbers[2] = (float)look->opacity;
    texels[LOOK].numbers[3] = (float)treatment->least_alpha;
    texels[POSE] = (gpi_texel){.words = {joints, weights, (uint32_t)entry->placement->id}};
    return GP_OK;
}

static uint32_t features_of(const gpi_list *list, const gpi_entry *entry, const gpi_pose *pose,
                            const gpi_part_filter *treatment)
{
    return entry->assets->meshes[entry->part->geometry].features |
           (pose->joints ? GPI_WITH_SKIN : 0) | (pose->geometry->morph_count ? GPI_WITH_MORPH : 0) |
           (list->rule->plane_count ? GPI_WITH_SECTION : 0) |
           (treatment->tests_alpha ? GPI_WITH_CUTOUT : 0) |
           (entry->order == GPI_BLENDED ? GPI_WITH_SIDES : 0);
}

gp_status gpi_list_add(gp_renderer *renderer, gpi_list *list, gpi_placement *placement,
                       const gpi_part *part)
{
    gpi_gl *gl = &renderer->gl;
    const gpi_hit_filter *rule = list->rule;
    gpi_posed_part posed = {.placement = placement, .part = part};
    gpi_surface surface;
    gpi_part_filter *treatment = &surface.treatment;
    gpi_entry entry = {.placement = placement, .part = part};
    gpi_part_pose(placement, part, &posed.pose);
    const gpi_geometry *geometry = posed.pose.geometry;
    if (geometry->corners < 3 && rule->radius < 0) return GP_OK;

    bool is_ids = list->pass == GPI_PASS_IDS;
    if ((is_ids || rule->cap) && !gpi_surface_init(&surface, rule, &posed))
        entry.order = GPI_UNSEEN;
    if (!is_ids) entry.order = treat_for_picture(list, &posed, treatment);
    if (rule->cap && geometry->corners == 3 && gpi_cap_may_fill(&surface))
        entry.solid = gpi_part_solid(placement, part);
    if (entry.order == GPI_UNSEEN && entry.solid != GPI_SOLID_JOINED) return GP_OK;
    entry.fills = entry.order != GPI_UNSEEN && treatment->look.presence != GP_PRESENCE_GHOST;
    entry.mirrored = posed.pose.mirrored;
    entry.double_sided = treatment->double_sided || geometry->corners < 3;
    if (entry.order == GPI_UNSEEN) treatment->tests_alpha = false, treatment->least_alpha = 0;

    GPI_TRY(gpi_assets_get(renderer, placement->model, &entry.assets));
    GPI_TRY(gpi_batch_find(renderer, list, entry.assets, geometry, &treatment->look,
                           features_of(list, &entry, &posed.pose, treatment), &entry.batch));
    GPI_TRY(write_entry(gl, list, &posed, treatment, &entry));
    if (!GPI_RESERVE(gl->memory, list->entries, list->entry_count + 1))
        return gpi_fail_memory(gl->error);
    entry.stretches.first = list->stretch_count;
    list->has_solids |= entry.solid != GPI_SOLID_NONE;
    list->entries[list->entry_count++] = entry;
    return GP_OK;
}

gp_status gpi_list_add_scene(gp_renderer *renderer, gpi_list *list)
{
    for (uint32_t slot = 0; slot < renderer->scene->slot_count; slot++) {
        gpi_placement *placement = renderer->scene->placements[slot];
        for (uint32_t i = 0; placement && i < placement->part_count; i++)
            GPI_TRY(gpi_list_add(renderer, list, placement, &placement->parts[i]));
    }
    for (int counting = 0; counting < 2; counting++)
        for (uint32_t i = 0; i < list->entry_count; i++) {
            gpi_mesh *mesh = &list->entries[i].assets->meshes[list->entries[i].part->geometry];
            mesh->users = counting ? mesh->users + 1 : 0;
        }
    return GP_OK;
}

gp_status gpi_list_add_elements(gpi_gl *gl, gpi_list *list, const uint32_t *elements, size_t count)
{
    gpi_stretch *own = &list->entries[list->entry_count - 1].stretches;
    if (!GPI_RESERVE(gl->memory, list->stretches, list->stretch_count + count))
        return gpi_fail_memory(gl->error);
    for (size_t i = 0; i < count; i++) {
        gpi_stretch *last = own->count ? &list->stretches[list->stretch_count - 1] : NULL;
        if (last && last->first + last->count == elements[i]) {
            last->count++;
        } else {
            list->stretches[list->stretch_count++] = (gpi_stretch){elements[i], 1};
            own->count++;
        }
    }
    return GP_OK;
}

gp_status gpi_list_upload(gpi_gl *gl, gpi_list *list)
{
    uint32_t rows = (list->texel_count + gl->row - 1) / gl->row, spare = rows + rows / 4;
    if (!rows) return GP_OK;
    if (list->table.size < (uint64_t)rows * gl->row * sizeof(gpi_texel))
        GPI_TRY(gpi_texture_create(gl, &list->table, GPI_FORMAT_WORDS, gl->row,
                                   spare < gl->target_size ? spare : rows, NULL));
    gpi_edit_texture(gl, list->table.name);
    GL(TexSubImage2D)
    (GL_TEXTURE_2D, 0, 0, 0, (GLsizei)(rows > 1 ? gl->row : list->texel_count), (GLsizei)rows,
     GL_RGBA_INTEGER, GL_UNSIGNED_INT, list->texels);
    return GP_OK;
}

void gpi_list_free(gpi_gl *gl, gpi_list *list)
{
    gpi_object_delete(gl, &list->table);
    gpi_table_free(&list->known);
    gpi_free(list->entries);
    gpi_free(list->batches);
    gpi_free(list->stretches);
    gpi_free(list->texels);
    *list = (gpi_list){0};
}
