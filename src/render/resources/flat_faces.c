#include "render/resources/flat_faces.h"

#include <stdlib.h>

void gpi_triangle_corners(const gpi_pose *pose, uint32_t element, gp_vec3 corners[3])
{
    uint32_t vertices[3];
    gpi_geometry_element(pose->geometry, element, vertices);
    for (int i = 0; i < 3; i++) corners[i] = gpi_pose_vertex(pose, vertices[i]);
}

static int largest_first(const void *one, const void *other)
{
    const gpi_flat_face *a = one, *b = other;
    if (a->share != b->share) return a->share > b->share ? -1 : 1;
    return a->largest < b->largest ? -1 : 1;
}

static void keep_largest(gpi_flat_faces *faces)
{
    if (faces->count > 1) qsort(faces->items, faces->count, sizeof *faces->items, largest_first);
    if (faces->count > GPI_MOST_FACES) faces->count = GPI_MOST_FACES;
}

/* The face that is being gathered. */
typedef struct growing {
    gpi_flat_face face;
    gp_vec3 normal, point; /* of the largest triangle */
    double largest, area;  /* both doubled */
} growing;

/* Loose, so that rounding does not break a face up. What it lets in counts as thickness. */
static bool joins(growing *run, const gp_vec3 corners[3], gp_vec3 normal, double area)
{
    if (!(gpi_dot(normal, run->normal) > 0.9999 * area)) return false;
    double farthest = run->face.thickness;
    for (int i = 0; i < 3; i++) {
        gp_vec3 away = gpi_sub(corners[i], run->point);
        double height = fabs(gpi_dot(run->normal, away));
        if (height > 1e-5 * gpi_largest(away) + 1e-6 * gpi_largest(corners[i])) return false;
        farthest = gpi_max(farthest, height);
    }
    run->face.thickness = (float)farthest;
    return true;
}

bool gpi_flat_faces_find(gpi_memory *memory, const gpi_pose *pose, gpi_flat_faces *faces)
{
    gp_vec3 half = gpi_box_half(gpi_pose_bounds(pose));
    double unit = 8 * gpi_dot(half, half), least = 0;
    uint32_t end = pose->geometry->element_count;
    growing run = {0};
    faces->count = 0;
    for (uint32_t element = pose->geometry->first_element; element <= end; element++) {
        gp_vec3 corners[3], normal = {0, 0, 0};
        double area = 0;
        if (element < end) {
            gpi_triangle_corners(pose, element, corners);
            normal = gpi_cross(gpi_sub(corners[1], corners[0]), gpi_sub(corners[2], corners[0]));
            area = sqrt(gpi_dot(normal, normal));
            if (!(area > 0 && area < INFINITY)) continue;
        }
        if (element == end || !joins(&run, corners, normal, area)) {
            run.face.share = (float)(run.area / unit);
            if (run.face.share > least) {
                if (!GPI_RESERVE(memory, faces->items, faces->count + 1)) return false;
                faces->items[faces->count++] = run.face;
            }
            if (faces->count == 2 * GPI_MOST_FACES) {
                keep_largest(faces);
                least = faces->items[faces->count - 1].share;
            }
            if (element == end) break;
            run = (growing){.face = {.elements.first = element, .box = gpi_box_empty()}};
        }
        if (area > run.largest) {
            run.largest = area;
            run.normal = gpi_scale(normal, 1 / area);
            run.point = corners[0];
            run.face.largest = element;
        }
        run.area += area;
        run.face.elements.count = element + 1 - run.face.elements.first;
        for (int i = 0; i < 3; i++) run.face.box = gpi_box_with(run.face.box, corners[i]);
    }
    keep_largest(faces);
    if (pose->posed.data) gpi_shrink(memory, &faces->items, faces->count, sizeof *faces->items);
    faces->found = true;
    faces->revision = pose->geometry->position_revision;
    return true;
}
