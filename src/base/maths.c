#include "base/maths.h"

gp_mat4 gpi_affine_to_mat4(const gpi_affine *map)
{
    gp_plane x = map->rows[0], y = map->rows[1], z = map->rows[2];
    return (gp_mat4){{x.normal.x, y.normal.x, z.normal.x, 0, x.normal.y, y.normal.y, z.normal.y, 0,
                      x.normal.z, y.normal.z, z.normal.z, 0, x.offset, y.offset, z.offset, 1}};
}

bool gpi_affine_invert(const gpi_affine *map, gpi_affine *inverse)
{
    double factor = 1 / gpi_affine_determinant(map);
    if (!isfinite(factor) || factor == 0) return false;
    gpi_affine cofactors = gpi_affine_cofactors(map);
    gp_vec3 a = cofactors.rows[0].normal, b = cofactors.rows[1].normal,
            c = cofactors.rows[2].normal;
    gp_vec3 rows[3] = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
    gp_vec3 origin = gpi_affine_origin(map);
    for (int i = 0; i < 3; i++) {
        gp_vec3 row = gpi_scale(rows[i], factor);
        inverse->rows[i] = (gp_plane){row, -gpi_dot(row, origin)};
    }
    return true;
}

gp_box gpi_affine_box(const gpi_affine *map, gp_box box)
{
    if (gpi_box_is_empty(box)) return box;
    gp_vec3 center = gpi_affine_point(map, gpi_box_center(box)), half = gpi_box_half(box);
    gp_vec3 reach = {gpi_dot(gpi_abs(map->rows[0].normal), half),
                     gpi_dot(gpi_abs(map->rows[1].normal), half),
                     gpi_dot(gpi_abs(map->rows[2].normal), half)};
    return (gp_box){gpi_sub(center, reach), gpi_add(center, reach)};
}

gp_quat gp_quat_from_axis_angle(gp_vec3 axis, double angle)
{
    gp_vec3 turn = gpi_scale(gpi_normalize(axis), sin(angle / 2));
    return gpi_quat_normalize((gp_quat){turn.x, turn.y, turn.z, cos(angle / 2)});
}

gp_mat4 gp_mat4_identity(void)
{
    return (gp_mat4){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
}

gp_mat4 gp_mat4_from_trs(const gp_trs *trs)
{
    gp_trs unit = {trs->translation, gpi_quat_normalize(trs->rotation), trs->scale};
    gpi_affine map = gpi_affine_from_trs(&unit);
    return gpi_affine_to_mat4(&map);
}

gp_mat4 gp_mat4_multiply(const gp_mat4 *left, const gp_mat4 *right)
{
    gp_mat4 product = {{0}};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int k = 0; k < 4; k++)
                product.m[4 * column + row] += left->m[4 * k + row] * right->m[4 * column + k];
    return product;
}

gp_vec3 gp_mat4_transform_point(const gp_mat4 *matrix, gp_vec3 point)
{
    gpi_affine map = gpi_affine_from_mat4(matrix);
    const double *m = matrix->m;
    double w = m[3] * point.x + m[7] * point.y + m[11] * point.z + m[15];
    return gpi_scale(gpi_affine_point(&map, point), 1 / w);
}
