#include "tools/creases.h"

gpi_creases gpi_creases_over(const gpi_topology *topology, const gpi_pose *pose, double angle)
{
    /* The slack makes a twelve-sided prism one face at 30 degrees, and a torus of that section,
     * whose facets meet at a little more. */
    return (gpi_creases){topology, pose, cos(gpi_min(angle * 1.01, GPI_PI)) - 1e-12};
}

/* A triangle too thin to have a normal of its own, such as fills a T-junction, takes that of the
 * triangle on its longest side. */
gp_vec3 gpi_triangle_normal(const gpi_creases *creases, uint32_t element)
{
    const gpi_pose *pose = creases->pose;
    gp_vec3 normal = {0, 0, 0};
    for (int step = 0; step < 8; step++) {
        uint32_t vertices[3], longest = 0;
        gp_vec3 corners[3], sides[3];
        gpi_geometry_element(pose->geometry, element, vertices);
        for (int k = 0; k < 3; k++) corners[k] = gpi_pose_vertex(pose, vertices[k]);
        for (uint32_t k = 0; k < 3; k++) {
            sides[k] = gpi_sub(corners[(k + 1) % 3], corners[k]);
            if (gpi_dot(sides[k], sides[k]) > gpi_dot(sides[longest], sides[longest])) longest = k;
        }
        normal = gpi_cross(sides[0], sides[1]);
        double height = gpi_length(normal) / gpi_length(sides[longest]);
        uint32_t across = creases->topology->around[3 * element + longest];
        if (height > 0x1p-22 * gpi_largest(corners[(longest + 2) % 3]) || across == GPI_NO_SIDE ||
            across / 3 == element)
            break;
        element = across / 3;
    }
    gpi_affine cofactors = gpi_affine_cofactors(&pose->to_world);
    return gpi_normalize(gpi_affine_vector(&cofactors, normal));
}

bool gpi_sides_are_flush(const gpi_creases *creases, uint32_t side, uint32_t other)
{
    const gpi_topology *topology = creases->topology;
    const gpi_geometry *geometry = creases->pose->geometry;
    double cosine =
        gpi_dot(gpi_triangle_normal(creases, side / 3), gpi_triangle_normal(creases, other / 3));
    if (gpi_side_start(topology, geometry, side) != gpi_side_start(topology, geometry, other))
        return cosine >= creases->least_cosine;
    /* One is wound the wrong way. Among more than two, it is the back of a two-sided sheet. */
    return topology->around[topology->around[side]] == side && -cosine >= creases->least_cosine;
}

bool gpi_side_is_crease(const gpi_creases *creases, uint32_t side)
{
    const uint32_t *around = creases->topology->around;
    if (around[side] == GPI_NO_SIDE) return false;
    for (uint32_t other = around[side]; other != side; other = around[other])
        if (gpi_sides_are_flush(creases, side, other)) return false;
    return true;
}
