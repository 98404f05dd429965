/* Takes a query from world space, in doubles, to the space of some boxes, in floats. */
#include "accel/query.h"

const gpi_frustum *gpi_query_frustum(gpi_query *query)
{
    if (query->frustum) return query->frustum;
    gp_vec3 along = query->ray->ray.direction, size = gpi_abs(along);
    gp_vec3 least = size.x <= size.y && size.x <= size.z ? (gp_vec3){1, 0, 0}
                    : size.y <= size.z                   ? (gp_vec3){0, 1, 0}
                                                         : (gp_vec3){0, 0, 1};
    gp_vec3 u = gpi_cross(along, least), v = gpi_cross(along, u);
    double drift = 3 * query->ray->drift, across = drift * gpi_largest(u),
           upward = drift * gpi_largest(v);
    /* Depths are brought forward by the drift, so that neither end of their range loses a hit. */
    query->ray_frustum = (gpi_frustum){
        query->ray->ray.origin,
        {{u, across}, {gpi_scale(u, -1), across}, {v, upward}, {gpi_scale(v, -1), upward}},
        {gpi_scale(along, 1 / gpi_dot(along, along)), -drift},
        query->ray->nearest - 2 * drift};
    query->frustum = &query->ray_frustum;
    return query->frustum;
}

static double magnitude(gp_plane plane, gp_vec3 reach)
{
    return gpi_dot(gpi_abs(plane.normal), reach) + fabs(plane.offset);
}

double gpi_lane_scale(gp_plane plane, gp_vec3 reach)
{
    return 0x1p20 / gpi_max(magnitude(plane, reach), 1e-200);
}

static double largest_entry(const gpi_affine *map)
{
    return gpi_max(gpi_max(gpi_largest(map->rows[0].normal), gpi_largest(map->rows[1].normal)),
                   gpi_largest(map->rows[2].normal));
}

/* For each axis, the side of a box where a function with this slope is greatest. */
static void choose_entries(uint8_t entries[3], gp_vec3 slope)
{
    entries[0] = (uint8_t)(GPI_BVH_WIDTH * (0 + (slope.x >= 0)));
    entries[1] = (uint8_t)(GPI_BVH_WIDTH * (2 + (slope.y >= 0)));
    entries[2] = (uint8_t)(GPI_BVH_WIDTH * (4 + (slope.z >= 0)));
}

bool gpi_frustum_localize(const gpi_frustum *frustum, double farthest, const gpi_affine *to_world,
                          const gp_box *bounds, gpi_local *local)
{
    if (gpi_box_is_empty(*bounds)) return false;
    gpi_affine map = gpi_affine_relative(to_world, frustum->origin);
    gp_vec3 center = gpi_box_center(*bounds), half = gpi_box_half(*bounds),
            reach = gpi_box_reach(bounds);
    double noise =
        3 * GPI_DOUBLE_SLACK *
        (gpi_largest(gpi_affine_origin(&map)) + 3 * largest_entry(&map) * gpi_largest(reach));
    if (!(noise < INFINITY)) return false;
    gp_plane sides[4];
    for (int i = 0; i < 4; i++) {
        sides[i] = gpi_plane_through(frustum->sides[i], &map);
        sides[i].offset += noise * gpi_largest(frustum->sides[i].normal) +
                           GPI_DOUBLE_SLACK * fabs(frustum->sides[i].offset);
        if (gpi_plane_at(sides[i], center) + gpi_dot(gpi_abs(sides[i].normal), half) < 0)
            return false;
    }
    gp_plane depth = gpi_plane_through(frustum->depth, &map), slope = {depth.normal, 0};
    double slack =
        GPI_FLOAT_SLACK * magnitude(slope, reach) + noise * gpi_largest(frustum->depth.normal);
    double middle = gpi_plane_at(depth, center),
           extent = gpi_dot(gpi_abs(depth.normal), half) + slack;
    if (middle + extent < frustum->nearest || middle - extent > farthest) return false;

    gpi_sides scaled;
    for (int i = 0; i < 4; i++) {
        gpi_set_side(&scaled, i, sides[i], gpi_lane_scale(sides[i], reach), 0);
        choose_entries(local->entries[i], sides[i].normal);
    }
    gpi_set_lanes(&local->sides, &scaled, reach, GPI_FLOAT_SLACK);
    choose_entries(local->entries[4], depth.normal);
    local->is_ray = false;
    local->shift = depth.offset;
    local->scale = gpi_lane_scale((gp_plane){depth.normal, slack}, reach);
    local->depth = gpi_f4_from(gpi_scale(depth.normal, local->scale));
    local->slack = (float)(slack * local->scale);
    local->nearest = gpi_local_depth(local, frustum->nearest) - local->slack;
    return true;
}

GPI_INLINE bool place_ray(const gpi_query *query, gp_vec3 origin, gp_vec3 direction, double slack,
                          const gp_box *bounds, gpi_local *local)
{
    /* The ray starts anew abreast of the box, so that its floats are as exact as the box's own. */
    gp_vec3 size = gpi_abs(direction), center = gpi_box_center(*bounds);
    uint32_t axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double scale = gpi_largest(direction), to_unit = 1 / scale;
    gp_vec3 unit = gpi_scale(direction, to_unit), gap = gpi_sub(center, origin);
    double travel = ((const double[]){gap.x * unit.x, gap.y * unit.y, gap.z * unit.z})[axis];
    f4 start = gpi_f4_from(gpi_add_scaled(origin, unit, travel)), along = gpi_f4_from(unit);

    i4 sign = (i4)along & INT32_MIN;
    f4 inverse = 1 / (f4)((i4)f4_max(f4_abs(along), f4_splat(1e-18F)) | sign);
    f4 margin = (f4)((i4)f4_splat((float)slack) | sign);
    local->is_ray = true;
    local->shift = travel * to_unit;
    local->scale = scale;
    local->slack = (float)slack;
    local->nearest = gpi_local_depth(local, query->ray->nearest) - local->slack;
    local->ray.origin = start;
    local->ray.direction = along;
    local->ray.inverse = inverse;
    local->ray.entry_shift = -(start + margin) * inverse;
    local->ray.exit_shift = -(start - margin) * inverse;
    local->ray.axis = axis;
    for (int i = 0; i < 3; i++)
        local->entries[0][i] = (uint8_t)(GPI_BVH_WIDTH * (2 * i + (sign[i] != 0)));

    f4 min = gpi_f4_from(bounds->min), max = gpi_f4_from(bounds->max);
    f4 entry = f4_select(sign != 0, max, min) * inverse + local->ray.entry_shift;
    f4 exit = f4_select(sign != 0, min, max) * inverse + local->ray.exit_shift;
    return gpi_max(gpi_max(entry[0], entry[1]), gpi_max(entry[2], local->nearest)) <=
           gpi_min(
               gpi_min(exit[0], exit[1]),
               gpi_min(exit[2], gpi_local_depth(local, query->visitor->farthest) + local->slack));
}

bool gpi_query_localize(gpi_query *query, const gpi_affine *to_world, const gp_box *bounds,
                        gpi_local *local)
{
    double farthest = query->visitor->farthest;
    if (!query->ray) return gpi_frustum_localize(query->frustum, farthest, to_world, bounds, local);

    gpi_affine cofactors = gpi_affine_cofactors(to_world);
    double factor = 1 / gpi_dot(to_world->rows[0].normal, cofactors.rows[0].normal);
    double shrinking = largest_entry(&cofactors) * fabs(factor);
    double condition = largest_entry(to_world) * shrinking;
    double reach = gpi_max(gpi_largest(bounds->min), gpi_largest(bounds->max));
    /* Planes need no inverse, and suit any size. */
    if (!(condition < 1e4 && reach > GPI_LEAST_REACH && reach < GPI_GREATEST_REACH))
        return gpi_frustum_localize(gpi_query_frustum(query), farthest, to_world, bounds, local);

    const gp_ray *ray = &query->ray->ray;
    gp_vec3 from = gpi_sub(ray->origin, gpi_affine_origin(to_world));
    gp_vec3 origin = gpi_scale(gpi_plane_through((gp_plane){from, 0}, &cofactors).normal, factor);
    gp_vec3 direction =
        gpi_scale(gpi_plane_through((gp_plane){ray->direction, 0}, &cofactors).normal, factor);
    double slack = GPI_FLOAT_SLACK * reach +
                   GPI_DOUBLE_SLACK * condition * condition * (gpi_largest(origin) + reach) +
                   3 * query->ray->drift * shrinking;
    if (!(slack < reach))
        return gpi_frustum_localize(gpi_query_frustum(query), farthest, to_world, bounds, local);

    return place_ray(query, origin, direction, slack, bounds, local);
}

bool gpi_probe_shift(const gpi_query *query, gp_vec3 origin, const gp_box *bounds, double reach,
                     gpi_local *local)
{
    gp_vec3 from = gpi_sub(query->ray->ray.origin, origin);
    double slack = GPI_FLOAT_SLACK * reach + GPI_DOUBLE_SLACK * (gpi_largest(from) + reach) +
                   query->ray->drift;
    local->is_ray = false;
    return slack < GPI_FLAT_GRAIN / 8 * reach &&
           place_ray(query, from, query->ray->ray.direction, slack, bounds, local);
}

void gpi_local_sides(gpi_local *local)
{
    uint32_t z = local->ray.axis, x = (z + 1) % 3, y = (z + 2) % 3;
    f4 origin = local->ray.origin, direction = local->ray.direction, slopes[3];
    const f4 across = {1, -1, 0, 0}, upward = {0, 0, 1, -1};
    slopes[x] = across;
    slopes[y] = upward;
    slopes[z] = -(across * direction[x] + upward * direction[y]) * direction[z];
    f4 offset =
        2 * local->slack - (across * origin[x] + upward * origin[y] + slopes[z] * origin[z]);
    local->sides = (gpi_lanes){slopes[0], slopes[1], slopes[2], offset};
}
