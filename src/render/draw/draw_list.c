#include "render/draw/draw_list.h"

#include "hit/cap.h"
#include "render/draw/index_map.h"
#include "render/draw/paint.h"
#include "render/resources/material.h"
#include "render/resources/morph_layout.h"
#include "render/resources/program.h"

#include <float.h>

#define GHOST_OPACITY 0.15

/* An item in the table: three rows of its matrix, then as vertex.glsl reads them. */
enum { COLOR = 3, LOOK, POSE, REST, ITEM_SIZE };

/* There is always room for the rest of a row, which is uploaded whole. */
gp_status gpi_draw_list_extend(gpi_gl *gl, gpi_draw_list *list, uint32_t count, uint32_t *at)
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

static void put_map(gpi_texel *rows, const gpi_affine *map)
{
    for (int i = 0; i < 3; i++) rows[i] = gpi_texel_of(map->rows[i].normal, map->rows[i].offset);
}

void gpi_draw_list_start(const gp_scene *scene, gpi_draw_list *list, gpi_pass pass,
                         const gpi_hit_filter *filter, gp_vec3 origin)
{
    list->pass = list->batches.pass = pass;
    list->filter = filter;
    list->origin = origin;
    list->batches.features = 0;
    list->signature = scene->revision + 1;
    list->has_solids = list->has_ties = list->plays = false;
    list->item_count = list->batches.count = list->range_count = list->texel_count = 0;
    gpi_index_map_clear(&list->known);
    gpi_index_map_clear(&list->batches.known);
}

static gp_status add_material(gpi_gl *gl, gpi_draw_list *list, const gp_material *material,
                              uint32_t *at)
{
    if (gpi_index_map_get(&list->known, (uintptr_t)material, at)) return GP_OK;
    GPI_TRY(gpi_draw_list_extend(gl, list, gpi_material_size(material), at));
    gpi_material_write(material, (float(*)[4])(list->texels + *at));
    return gpi_index_map_set(gl, &list->known, (uintptr_t)material, *at);
}

/* `map` is the pose's `to_world`, to the list's origin. The matrices follow their count. */
static gp_status add_joints(gpi_gl *gl, gpi_draw_list *list, const gpi_posed_part *posed,
                            const gpi_affine *map, uint32_t *at)
{
    const gpi_pose *pose = &posed->pose;
    bool own = gpi_has_own_joints(pose->geometry);
    uint32_t count =
        own ? gpi_geometry_joint_count(pose->geometry, false) : pose->geometry->joint_limit;
    uint64_t key = gpi_hash((uintptr_t)pose->joints);
    if (posed->part->instance != GP_NONE) key = gpi_hash(key + 1 + posed->part->object);
    if (!own && gpi_index_map_get(&list->known, key, at) && list->texels[*at - 1].words[0] >= count)
        return GP_OK;
    GPI_TRY(gpi_draw_list_extend(gl, list, 1 + 3 * count, at));
    list->texels[(*at)++] = (gpi_texel){.words = {count}};
    for (uint32_t i = 0; i < count; i++) {
        gpi_affine joint = gpi_affine_relative(
            &pose->joints[own ? gpi_geometry_joint(pose->geometry, i) : i], pose->origin);
        joint = gpi_affine_multiply(map, &joint);
        put_map(list->texels + *at + 3 * i, &joint);
    }
    return own ? GP_OK : gpi_index_map_set(gl, &list->known, key, *at);
}

/* As deform.glsl reads them: the dense channels that have weight, then every weight for the sparse.
 */
static gp_status add_weights(gpi_gl *gl, gpi_draw_list *list, const gpi_pose *pose, bool has_sparse,
                             uint32_t *at)
{
    const gpi_geometry *geometry = pose->geometry;
    uint64_t key = gpi_hash(gpi_hash((uintptr_t)pose->weights) + (uintptr_t)geometry);
    if (gpi_index_map_get(&list->known, key, at)) return GP_OK;
    GPI_TRY(gpi_draw_list_extend(gl, list, 1, at));
    uint32_t place = has_sparse, used = 0, next = 0;
    for (gpi_morph_channel channel = {0};
         pose->weights && gpi_morph_channel_next(geometry, &channel);) {
        if (channel.deltas->vertices) continue;
        bool shades = channel.moves == GPI_MOVES_NORMAL || channel.moves == GPI_MOVES_TANGENT;
        place++;
        if (pose->weights[channel.target] == 0 || (shades && list->pass != GPI_PASS_SHADE))
            continue;
        GPI_TRY(gpi_draw_list_extend(gl, list, 1, &next));
        list->texels[next].words[0] = place - 1;
        list->texels[next].numbers[1] = (float)pose->weights[channel.target];
        used++;
    }
    has_sparse &= pose->weights != NULL;
    list->texels[*at] = (gpi_texel){.words = {used, has_sparse ? used + 1 : 0}};
    if (has_sparse) GPI_TRY(gpi_draw_list_extend(gl, list, (geometry->morph_count + 3) / 4, &next));
    for (uint32_t i = 0; has_sparse && i < geometry->morph_count; i++)
        list->texels[next + i / 4].numbers[i % 4] = (float)pose->weights[i];
    return gpi_index_map_set(gl, &list->known, key, *at);
}

/* The picture's counterpart of gpi_part_filter_init. A highlight leaves out the holes that a pick
 * does.
 */
static gpi_layer_order treat_for_picture(const gpi_draw_list *list, const gpi_posed_part *posed,
                                         bool ghosts, gpi_part_filter *part_filter)
{
    gpi_resolved_material *resolved = &part_filter->resolved;
    gpi_resolve_material(posed->placement, posed->part, resolved);
    if (ghosts) resolved->presence = GP_PRESENCE_GHOST;
    const gp_material *material = resolved->material;
    bool blends = material->alpha_mode == GP_ALPHA_BLEND;
    part_filter->double_sided = resolved->sides == GP_SIDES_BOTH;
    part_filter->back_only = resolved->sides == GP_SIDES_BACK;
    /* Mipmaps would spread a blended cut-out beyond what is picked of it. */
    bool cuts = list->pass == GPI_PASS_MASK ||
                (resolved->alpha && material->base_color[3] >= list->filter->blend_threshold);
    part_filter->tests_alpha = material->alpha_mode == GP_ALPHA_MASK || (blends && cuts);
    part_filter->least_alpha = blends ? list->filter->blend_threshold : material->alpha_cutoff;
    if (resolved->presence == GP_PRESENCE_GHOST) resolved->opacity *= GHOST_OPACITY;
    if ((resolved->flags & list->filter->flags) != list->filter->flags ||
        resolved->presence == GP_PRESENCE_HIDDEN || resolved->opacity <= 0)
        return GPI_UNSEEN;
    if (list->pass == GPI_PASS_MASK) return GPI_OPAQUE;
    if (blends || resolved->opacity < 1) return GPI_BLENDED;
    return gpi_material_features(material) & GPI_WITH_TRANSMISSION ? GPI_GLASS : GPI_OPAQUE;
}

/* Whether a part goes on from the one before, which an exporter ended at the limit of 16-bit
 * indices. */
static bool continues_split(const gpi_part *before, const gpi_part *part)
{
    const gp_node *nodes = part->placement->model->nodes;
    uint32_t vertices = before->geometry->vertex_end - before->geometry->first_vertex;
    return vertices > 65000 && vertices <= 65536 && before->placement == part->placement &&
           before->geometry != part->geometry && before->material == part->material &&
           nodes[before->node].parent == nodes[part->node].parent;
}

/* Edges part surfaces, which are what one object has of one material. See edge_buffer.glsl. */
static void write_surface(gpi_draw_list *list, gpi_draw_item *item)
{
    gpi_texel *texels = list->texels + item->at;
    const gpi_draw_item *last = list->item_count ? &list->items[list->item_count - 1] : NULL;
    const gpi_part *part = item->part;
    if (last && ((last->placement == item->placement && last->part->object == part->object) ||
                 continues_split(last->part, part)))
        item->object = last->object;
    else item->object = list->item_count + 1;
    uint32_t surface = (uint32_t)gpi_hash((uint64_t)item->object << 32 | texels[LOOK].words[0]) | 1;
    texels[LOOK].words[1] = surface;
    texels[POSE].words[2] = item->solid == GPI_SOLID_JOINED ? 2 * item->object : surface;
}

static gp_status write_item(gpi_gl *gl, gpi_draw_list *list, const gpi_posed_part *posed,
                            const gpi_part_filter *part_filter, gpi_draw_item *item)
{
    const gpi_pose *pose = &posed->pose;
    const gpi_resolved_material *resolved = &part_filter->resolved;
    gpi_affine map = gpi_affine_relative(&pose->to_world, list->origin);
    gp_box box = gpi_affine_box(&map, gpi_pose_bounds(pose));
    item->center = gpi_box_center(box);
    item->half = gpi_box_half(box);

    uint32_t material = 0, joints = 0, weights = 0;
    GPI_TRY(add_material(gl, list, resolved->material, &material));
    if (pose->joints) GPI_TRY(add_joints(gl, list, posed, &map, &joints));
    if (pose->geometry->morph_count)
        GPI_TRY(add_weights(gl, list, pose, item->mesh->has_sparse, &weights));
    GPI_TRY(gpi_draw_list_extend(gl, list, ITEM_SIZE, &item->at));
    gpi_texel *texels = list->texels + item->at;
    gp_vec3 center = item->mesh->center;
    for (int i = 0; i < 3; i++) map.rows[i].offset = gpi_plane_at(map.rows[i], center);
    put_map(texels, &map);
    /* What rounding took from its place. */
    for (int i = 0; i < 3; i++)
        texels[REST].numbers[i] = (float)(map.rows[i].offset - texels[i].numbers[3]);
    const double *color = resolved->color ? resolved->color : resolved->material->base_color;
    texels[COLOR] =
        gpi_texel_of((gp_vec3){color[0], color[1], color[2]}, resolved->material->base_color[3]);
    texels[LOOK].words[0] = material;
    texels[LOOK].words[1] = (uint32_t)(item->part - item->placement->parts) + 1;
    texels[LOOK].numbers[2] = (float)resolved->opacity;
    texels[LOOK].numbers[3] = (float)part_filter->least_alpha;
    texels[POSE] = (gpi_texel){.words = {joints, weights, (uint32_t)item->placement->id}};
    return GP_OK;
}

static gp_status add_id_lists(gpi_gl *gl, gpi_draw_list *list, const gpi_draw_item *item,
                              const gpi_item_styles *styles)
{
    uint32_t at = 0;
    GPI_TRY(gpi_draw_list_extend(gl, list, gpi_item_id_lists(styles, NULL), &at));
    list->texels[item->at + POSE].words[3] = at;
    gpi_item_id_lists(styles, list->texels + at);
    return GP_OK;
}

/* The copy of an item that has a run's look. */
static gp_status add_copy(gpi_gl *gl, gpi_draw_list *list, uint32_t item, const gpi_paint_run *run,
                          uint32_t *at)
{
    uint64_t key = gpi_hash(gpi_hash_words(run->color, sizeof run->color) +
                            gpi_hash_words(&run->opacity, sizeof run->opacity) + item);
    if (gpi_index_map_get(&list->known, key, at)) return GP_OK;
    GPI_TRY(gpi_draw_list_extend(gl, list, ITEM_SIZE, at));
    gpi_texel *copy = memcpy(list->texels + *at, list->texels + item, ITEM_SIZE * sizeof *copy);
    if (run->color[0] >= 0) memcpy(copy + COLOR, run->color, sizeof run->color);
    copy[LOOK].numbers[2] *= run->opacity;
    return gpi_index_map_set(gl, &list->known, key, *at);
}

static gp_status add_colors(gpi_gl *gl, gpi_draw_list *list, gpi_draw_item *item,
                            const gpi_item_styles *styles, const gpi_paint *paint)
{
    item->only_painted = !gpi_item_takes(styles, 0, 1);
    item->colors.count = (uint32_t)paint->count;
    GPI_TRY(gpi_draw_list_extend(gl, list, item->colors.count, &item->colors.first));
    for (uint32_t i = 0; i < item->colors.count; i++) {
        const gpi_paint_run *run = &paint->runs[i];
        uint32_t at = gpi_item_takes(styles, 0, run->opacity) ? item->at : GPI_NOT_DRAWN;
        if (styles->shades && at == item->at) GPI_TRY(add_copy(gl, list, item->at, run, &at));
        list->texels[item->colors.first + i] =
            (gpi_texel){.words = {run->first, run->last + 1, at}};
    }
    return GP_OK;
}

static uint32_t features_of(const gpi_draw_list *list, const gpi_draw_item *item,
                            const gpi_pose *pose, const gpi_part_filter *part_filter)
{
    return item->mesh->features | (pose->joints ? GPI_WITH_SKIN : 0) |
           (pose->geometry->morph_count ? GPI_WITH_MORPH : 0) |
           (list->filter->plane_count ? GPI_WITH_SECTION : 0) |
           (part_filter->tests_alpha ? GPI_WITH_CUTOUT : 0) |
           /* The shader then needs the number of its element. */
           (item->visibility && item->visibility->count > 1 ? GPI_WITH_CORNER_IDS : 0) |
           (item->order == GPI_BLENDED ? GPI_WITH_SIDES : 0);
}

static gp_status add_item(gpi_device *device, gpi_draw_list *list, gpi_placement *placement,
                          const gpi_part *part, uint32_t share)
{
    gpi_gl *gl = &device->gl;
    const gpi_hit_filter *filter = list->filter;
    gpi_posed_part posed = {.placement = placement, .part = part};
    gpi_surface surface;
    gpi_part_filter *part_filter = &surface.part_filter;
    gpi_gpu_model *gpu_model = NULL;
    gpi_draw_item item = {.placement = placement, .part = part};
    gpi_part_pose(placement, part, &posed.pose);
    const gpi_geometry *geometry = posed.pose.geometry;
    if ((geometry->corners < 3 && filter->radius < 0) || !geometry->element_count) return GP_OK;

    bool is_ids = list->pass == GPI_PASS_IDS;
    /* It has no look to go by, and so cannot even close a solid. */
    if (!gpi_options_allow(filter->options, placement)) return GP_OK;
    if ((is_ids || filter->cap) && !gpi_surface_init(&surface, filter, &posed))
        item.order = GPI_UNSEEN;
    if (!is_ids)
        item.order = treat_for_picture(list, &posed, share == GPI_SHARE_GHOSTS, part_filter);
    if (share != GPI_SHARE_MAIN && item.order != GPI_UNSEEN) item.order = GPI_BLENDED;
    if (filter->cap && share == GPI_SHARE_MAIN && geometry->corners == 3 &&
        gpi_cap_may_fill(&surface))
        item.solid = gpi_part_solid(part);
    if (item.order == GPI_UNSEEN && item.solid != GPI_SOLID_JOINED) return GP_OK;
    const gpi_resolved_material *resolved = &part_filter->resolved;
    item.fills = item.order != GPI_UNSEEN && resolved->presence != GP_PRESENCE_GHOST &&
                 !gpi_cap_is_open(resolved);
    if (!item.fills && item.solid == GPI_SOLID_ALONE) item.solid = GPI_SOLID_NONE;
    uint32_t drawn =
        ~(1U << GP_PRESENCE_HIDDEN | (list->pass == GPI_PASS_MASK ? 0 : 1U << GP_PRESENCE_GHOST));
    item.visibility = resolved->divisions;
    item.overridden = (uint8_t)resolved->overridden;
    item.presences =
        (uint8_t)(is_ids || resolved->presence == GP_PRESENCE_GHOST ? 1U << resolved->presence
                                                                    : drawn);
    item.mirrored = posed.pose.mirrored;
    item.double_sided = part_filter->double_sided || geometry->corners < 3;
    if (item.order == GPI_UNSEEN) part_filter->tests_alpha = false, part_filter->least_alpha = 0;

    GPI_TRY(gpi_gpu_model_get(device, placement->model, &gpu_model));
    GPI_TRY(gpi_gpu_mesh_get(device, gpu_model, geometry, &item.pool, &item.mesh));
    item.elements =
        (gpi_range){geometry->first_element, geometry->element_count - geometry->first_element};
    item.back_only = part_filter->back_only && !item.double_sided;
    item.is_triangles = geometry->corners == 3;
    item.deforms = !posed.pose.posed.data;
    list->plays |= placement->animation != GP_NONE;
    list->signature =
        gpi_hash(list->signature + 8 * (uintptr_t)part + 2 * item.order + item.double_sided);
    gpi_item_styles styles = {part,
                              list->only,
                              item.visibility,
                              item.presences,
                              item.overridden,
                              .shades = list->pass == GPI_PASS_SHADE,
                              .share = share,
                              .least_opacity = is_ids ? (float)filter->blend_threshold : FLT_MIN};
    const gpi_features *ids[GPI_ID_SLOTS] = {NULL};
    if (list->only || item.visibility || placement->paints.count) gpi_item_id_sets(&styles, ids);
    GPI_TRY(gpi_draw_batch_find(device, &list->batches, gpu_model, geometry, &part_filter->resolved,
                                features_of(list, &item, &posed.pose, part_filter), ids,
                                &item.batch));
    GPI_TRY(write_item(gl, list, &posed, part_filter, &item));
    if (list->batches.for_edges) write_surface(list, &item);
    if (ids[0]) GPI_TRY(add_id_lists(gl, list, &item, &styles));
    const gpi_paint *paint = gpi_item_paint(&styles, 0);
    if (paint && !paint->set) GPI_TRY(add_colors(gl, list, &item, &styles, paint));
    if (!GPI_RESERVE(gl->memory, list->items, list->item_count + 1))
        return gpi_fail_memory(gl->error);
    item.ranges.first = list->range_count;
    list->has_solids |= item.solid != GPI_SOLID_NONE;
    list->items[list->item_count++] = item;
    return GP_OK;
}

gp_status gpi_draw_list_add(gpi_device *device, gpi_draw_list *list, gpi_placement *placement,
                            const gpi_part *part)
{
    uint32_t before = list->item_count;
    GPI_TRY(add_item(device, list, placement, part, GPI_SHARE_MAIN));
    if (list->pass != GPI_PASS_SHADE || list->item_count == before) return GP_OK;
    const gpi_draw_item *item = &list->items[before];
    if (item->visibility && gpi_visibility_presences(placement, part, item->overridden) &
                                ~item->presences & 1U << GP_PRESENCE_GHOST)
        GPI_TRY(add_item(device, list, placement, part, GPI_SHARE_GHOSTS));
    const gpi_paints *paints = gpi_paints_of(part);
    for (uint32_t i = 0; paints && i < paints->count; i++)
        if (paints->items[i].fades)
            GPI_TRY(add_item(device, list, placement, part, GPI_SHARE_FADED + i));
    return GP_OK;
}

gp_status gpi_draw_list_add_scene(gpi_device *device, const gp_scene *scene, gpi_draw_list *list)
{
    for (uint32_t slot = 0; slot < scene->slot_count; slot++) {
        gpi_placement *placement = scene->placements[slot];
        for (uint32_t i = 0; placement && i < placement->part_count; i++)
            GPI_TRY(gpi_draw_list_add(device, list, placement, &placement->parts[i]));
    }
    for (int counting = 0; counting < 2; counting++)
        for (uint32_t i = 0; i < list->item_count; i++) {
            gpi_gpu_mesh *mesh = list->items[i].mesh;
            mesh->users = counting ? mesh->users + 1 : 0;
        }
    return GP_OK;
}

gp_status gpi_draw_list_add_elements(gpi_gl *gl, gpi_draw_list *list, const uint32_t *elements,
                                     size_t count)
{
    gpi_range *own = &list->items[list->item_count - 1].ranges;
    if (!GPI_RESERVE(gl->memory, list->ranges, list->range_count + count))
        return gpi_fail_memory(gl->error);
    for (size_t i = 0; i < count; i++) {
        gpi_range *last = own->count ? &list->ranges[list->range_count - 1] : NULL;
        if (last && last->first + last->count == elements[i]) {
            last->count++;
        } else {
            list->ranges[list->range_count++] = (gpi_range){elements[i], 1};
            own->count++;
        }
    }
    return GP_OK;
}

gp_status gpi_draw_list_upload(gpi_gl *gl, gpi_draw_list *list)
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

void gpi_draw_list_free(gpi_gl *gl, gpi_draw_list *list)
{
    gpi_gl_object_delete(gl, &list->table);
    gpi_table_free(&list->known);
    gpi_free(list->items);
    gpi_table_free(&list->batches.known);
    gpi_free(list->batches.items);
    gpi_free(list->ranges);
    gpi_free(list->texels);
    *list = (gpi_draw_list){0};
}
