#include "hit/tie.h"

/* One or two steps of a float: exporters round more than once. */
#define FLOAT_STEP 0x1p-23

/* An entry of a rotation is off by a float's step of its column, however small it is; but not by
 * more than twice itself, so a matrix that keeps an axis keeps that axis's precision. The last
 * term covers the test in double, on triangles up to 100,000 times longer than wide. */
static double entry_error(double entry, double column)
{
    return gpi_min(2 * fabs(entry), FLOAT_STEP * column) + 0x1p-34 * column;
}

/* How far a vertex was from the origin when it was rounded, before morphs and joints moved it. */
static gp_vec3 rest_reach(const gpi_pose *pose)
{
    gp_vec3 low = gpi_abs(pose->geometry->bounds.min), high = gpi_abs(pose->geometry->bounds.max);
    gp_vec3 reach = {gpi_max(low.x, high.x), gpi_max(low.y, high.y), gpi_max(low.z, high.z)};
    if (!pose->joints) return reach;
    double turned = 0;
    for (int i = 0; i < 3; i++) turned += gpi_dot(gpi_abs(pose->joints[0].rows[i].normal), reach);
    return (gp_vec3){turned, turned, turned};
}

void gpi_rounding_init(gpi_rounding *rounding, const gpi_pose *pose, gp_vec3 eye)
{
    const gp_plane *rows = pose->to_world.rows;
    gp_vec3 x = gpi_abs(rows[0].normal), y = gpi_abs(rows[1].normal), z = gpi_abs(rows[2].normal);
    gp_vec3 columns = {gpi_max(gpi_max(x.x, y.x), z.x), gpi_max(gpi_max(x.y, y.y), z.y),
                       gpi_max(gpi_max(x.z, y.z), z.z)};
    gp_vec3 origin = gpi_affine_origin(&pose->to_world);
    double noise = 0x1p-46 * gpi_largest(gpi_sub(origin, eye)) + 0x1p-50 * gpi_largest(origin);
    for (int i = 0; i < 3; i++) {
        gp_vec3 row = rows[i].normal;
        rounding->error.rows[i] =
            (gp_plane){{entry_error(row.x, columns.x), entry_error(row.y, columns.y),
                        entry_error(row.z, columns.z)},
                       noise};
    }
    rounding->normals = gpi_affine_cofactors(&pose->to_world);
    if (!pose->weights && !pose->joints) return;
    gp_vec3 rest = rest_reach(pose);
    for (int i = 0; i < 3; i++)
        rounding->error.rows[i].offset += gpi_max(gpi_dot(rounding->error.rows[i].normal, rest), 0);
}

void gpi_nearest_offer(gpi_nearest *nearest, const gpi_intersection *intersection)
{
    bool is_later =
        nearest->winner.placement && gpi_intersection_is_later(intersection, &nearest->winner);
    if (gpi_tie_offer(&nearest->tie, intersection->interval, is_later))
        nearest->winner = *intersection;
}
