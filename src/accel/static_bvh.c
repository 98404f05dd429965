#include "accel/static_bvh.h"

#include "scene/material_state.h"
#include "scene/pose.h"

/* No less than the sum that hit/tie.c makes for any of the part's vertices. */
static double rounding_of(const gpi_pose *pose, gp_vec3 reach)
{
    double size = reach.x + reach.y + reach.z, largest = 0, turned = 1;
    for (int i = 0; i < 3; i++)
        largest = gpi_max(largest, gpi_largest(pose->to_world.rows[i].normal));
    for (int i = 0; pose->joints && i < 3; i++)
        turned += 3 * gpi_largest(pose->joints[0].rows[i].normal);
    gp_box rest = pose->geometry->bounds;
    if (pose->weights || pose->joints)
        size += 3 * turned * gpi_max(gpi_largest(rest.min), gpi_largest(rest.max));
    return 0x1.1p-23 * largest * size + 0x1p-49 * gpi_largest(gpi_affine_origin(&pose->to_world));
}

bool gpi_static_part_place(const gpi_static_bvh *bvh, gpi_static_part *part, const gpi_pose *pose,
                           const gp_box *bounds)
{
    gpi_affine map = gpi_affine_relative(&pose->to_world, bvh->origin), inverse = {0};
    gp_box box = gpi_affine_box(&map, *bounds);
    gp_vec3 reach =
        gpi_box_with((gp_box){gpi_abs(bounds->min), gpi_abs(bounds->min)}, gpi_abs(bounds->max))
            .max;
    double terms = 0;
    for (int i = 0; i < 3; i++) {
        gp_plane row = map.rows[i];
        terms = gpi_max(gpi_dot(gpi_abs(row.normal), reach) + fabs(row.offset), terms);
        if (!(gpi_largest(row.normal) < 1e15)) return false;
    }
    double slack = 0x1p-20 * (terms + 2 * bvh->reach) + 0x1p-50 * gpi_largest(bvh->origin);
    /* Triangles that are lost in the rounding would all be candidates. */
    double grain = gpi_largest(gpi_sub(box.max, box.min)) / sqrt(pose->geometry->element_count);
    if (!(gpi_largest(reach) < 1e15 && grain > 4 * slack &&
          gpi_max(gpi_largest(box.min), gpi_largest(box.max)) <= bvh->reach))
        return false;
    bool invertible = gpi_affine_invert(&map, &inverse);
    for (int i = 0; i < 3; i++) {
        double row[4], back[4];
        memcpy(row, &map.rows[i], sizeof row);

        memcpy(back, &inverse.rows[i], sizeof back);
        for (int k = 0; k < 4; k++) {
            part->rows[i][k] = (float)row[k];

            part->inverse[k][i] = invertible ? (float)gpi_clamp(back[k], -1e30, 1e30) : 1e30F;
        }
    }
    part->to_world = pose->to_world;
    part->slack = (float)slack;

    part->rounding = (float)(rounding_of(pose, reach) + 0x1p-43 * (terms + bvh->reach));
    part->flags =
        (part->flags & ~(uint32_t)GPI_STATIC_MIRRORED) | (pose->mirrored ? GPI_STATIC_MIRRORED : 0);

    return true;
}

static bool is_solid(const gpi_resolved_material *look, const gpi_geometry *geometry)
{
    const uint32_t all = GPI_NODE_SHOWN | GP_NODE_VISIBLE | GP_NODE_SELECTABLE | GP_NODE_HOVERABLE;
    const gp_material *material = look->material;
    bool varies = look->alpha || (geometry->colors && geometry->colors->width == 4);
    return (look->flags & all) == all && look->presence == GP_PRESENCE_SHOWN &&
           look->opacity == 1 && !look->divisions && !look->fades &&
           (material->alpha_mode == GP_ALPHA_OPAQUE ||
            (material->alpha_mode == GP_ALPHA_MASK && !varies &&
             material->base_color[3] >= material->alpha_cutoff));
}

void gpi_static_part_style(gpi_static_part *part, const gpi_part *source)
{
    gpi_resolved_material look;
    gpi_resolve_material(source->placement, source, &look);
    const uint32_t shown = GPI_NODE_SHOWN | GP_NODE_VISIBLE;
    bool seen =
        (look.flags & shown) == shown && look.presence != GP_PRESENCE_HIDDEN && !look.divisions;
    part->flags = (part->flags & GPI_STATIC_MIRRORED) | (seen ? GPI_STATIC_SEEN : 0) |
                  (is_solid(&look, source->geometry) ? GPI_STATIC_SOLID : 0) |
                  (look.sides != GP_SIDES_BACK ? GPI_STATIC_FRONT : 0) |
                  (look.sides != GP_SIDES_FRONT ? GPI_STATIC_BACK : 0);
    part->user_id = source->placement->user_id;
    part->layers = source->placement->layers;
    part->placement = source->placement->id;
    part->node = source->node;
    part->instance = source->instance;
    part->mesh = source->mesh;
    part->primitive = source->primitive;
    part->material = look.material_index;
}

void gpi_static_part_kill(gpi_static_bvh *bvh, gpi_static_part *part)
{
    if (!part->is_live) return;
    part->is_live = false;
    bvh->dead_count++;
    for (int i = 0; i < 3; i++) part->rows[i][3] = NAN;
}

float gpi_static_instance_slack(const gpi_static_part *part)
{
    f4 sums = {0};
    for (int k = 0; k < 3; k++) sums += f4_abs(f4_load3(part->inverse[k]));
    return 2 * part->slack * (float)gpi_max(gpi_max(sums[0], sums[1]), sums[2]);
}

gpi_fbox gpi_static_box(const gpi_static_part *part, gpi_fbox box)
{
    gpi_fbox moved = gpi_fbox_empty();
    for (int i = 0; i < 3; i++) {
        f4 row = f4_load(part->rows[i]), a = row * box.min, b = row * box.max;
        f4 low = f4_min(a, b), high = f4_max(a, b);
        moved.min[i] = low[0] + low[1] + low[2] + row[3];
        moved.max[i] = high[0] + high[1] + high[2] + row[3];
    }
    return moved;
}

gpi_fbox gpi_static_block_box(const gpi_static_part *part, const gpi_triangle_block *block)
{
    f4 low[4], high[4];
    for (int axis = 0; axis < 3; axis++) {
        const float *row = part->rows[axis];
        low[axis] = f4_splat(INFINITY);
        high[axis] = -low[axis];
        for (size_t first = 0; first < GPI_BLOCK_VERTICES; first += 4) {
            f4 values = f4_load(block->coordinates[0] + first) * row[0] +
                        f4_load(block->coordinates[1] + first) * row[1] +
                        f4_load(block->coordinates[2] + first) * row[2] + row[3];
            values += values * 0; /* an infinite vertex becomes NaN, and is passed over */
            low[axis] = f4_min(values, low[axis]);
            high[axis] = f4_max(values, high[axis]);
        }
    }
    return (gpi_fbox){f4_min_each(low[0], low[1], low[2]),
                      -f4_min_each(-high[0], -high[1], -high[2])};
}

float gpi_static_cost(const gpi_static_bvh *bvh)
{
    f4 area = {0};
    for (uint32_t i = 0; i < bvh->node_count; i++) {
        float(*planes)[GPI_BVH_WIDTH] = bvh->nodes[i].node.planes;
        for (size_t first = 0; first < GPI_BVH_WIDTH; first += 4) {
            f4 size[3];
            for (size_t axis = 0; axis < 3; axis++)
                size[axis] = f4_max(f4_load(planes[2 * axis + 1] + first) -
                                        f4_load(planes[2 * axis] + first),
                                    f4_splat(0));
            area += size[0] * (size[1] + size[2]) + size[1] * size[2];
        }
    }
    return area[0] + area[1] + area[2] + area[3];
}

void gpi_static_free(gpi_static_bvh *bvh)
{
    gpi_free(bvh->nodes);
    gpi_free(bvh->blocks);
    gpi_free(bvh->parts);
    gpi_free(bvh->vertex_ids);
    gpi_free(bvh->part_of_slot);
    *bvh = (gpi_static_bvh){0};
}
