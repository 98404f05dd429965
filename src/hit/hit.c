#include "hit/hit.h"

#include "geometry/texels.h"
#include "scene/features.h"

/* Scaled first, so that neither a tiny nor a huge triangle leaves the range of doubles. */
static gp_vec3 direction_of(gp_vec3 vector)
{
    double largest = gpi_largest(vector);
    return largest > 0 ? gpi_normalize(gpi_scale(vector, 1 / largest)) : vector;
}

void gpi_element_init(gpi_element *element, const gpi_intersection *intersection)
{
    gpi_part_pose(intersection->placement, intersection->part, &element->pose);
    gpi_geometry_element(element->pose.geometry, intersection->element, element->vertices);
    for (int i = 0; i < 3; i++)
        element->corners[i] = gpi_pose_vertex(&element->pose, element->vertices[i]);
}

/* From the element and not the ray: a point of a flat face then lies exactly in its plane. */
gp_vec3 gpi_element_position(const gpi_element *element, const double weights[3])
{
    const gp_vec3 *corners = element->corners;
    gp_vec3 point = gpi_add_scaled(corners[0], gpi_sub(corners[1], corners[0]), weights[1]);
    return gpi_affine_point(&element->pose.to_world,
                            gpi_add_scaled(point, gpi_sub(corners[2], corners[0]), weights[2]));
}

gp_vec3 gpi_element_normal(const gpi_element *element, bool back_face)
{
    const gpi_pose *pose = &element->pose;
    const gp_vec3 *corners = element->corners;
    gp_vec3 first = gpi_affine_vector(&pose->to_world, gpi_sub(corners[1], corners[0]));
    gp_vec3 second = gpi_affine_vector(&pose->to_world, gpi_sub(corners[2], corners[0]));
    gp_vec3 normal = direction_of(gpi_cross(first, second));
    /* Adding zero turns a negative zero into a plain one. */
    return gpi_add(gpi_scale(normal, pose->mirrored != back_face ? -1 : 1), (gp_vec3){0, 0, 0});
}

bool gpi_element_uv(const gpi_element *element, const double weights[3], gp_vec2 *uv)
{
    const gpi_geometry *geometry = element->pose.geometry;
    if (!geometry->uv_count || !geometry->uvs[0]) return false;
    gp_vec2 found = gpi_uv_at(geometry, element->pose.weights, 0, element->vertices, weights);
    if (!isfinite(found.x + found.y)) return false;
    *uv = found;
    return true;
}

gp_vec3 gpi_element_smooth_normal(const gpi_element *element, const double weights[3],
                                  gp_vec3 normal)
{
    const gpi_pose *pose = &element->pose;
    gp_vec3 smooth = {0, 0, 0};
    for (int i = 0; pose->geometry->normals && i < 3; i++)
        smooth = gpi_add_scaled(smooth, gpi_pose_normal(pose, element->vertices[i]), weights[i]);
    smooth = gpi_normalize(smooth);
    double side = gpi_dot(smooth, normal);
    return side == 0 ? normal : gpi_add(gpi_scale(smooth, side < 0 ? -1 : 1), (gp_vec3){0, 0, 0});
}

static void describe_triangle(const gpi_element *element, gp_hit *hit)
{
    hit->normal = gpi_element_normal(element, hit->back_face);
    hit->smooth_normal = gpi_element_smooth_normal(element, hit->barycentric, hit->normal);
}

static void describe_surface_point(const gpi_intersection *intersection, gp_hit *hit)
{
    gpi_element element;
    gpi_element_init(&element, intersection);
    const gpi_geometry *geometry = element.pose.geometry;
    memcpy(hit->barycentric, intersection->weights, sizeof hit->barycentric);
    hit->position = gpi_element_position(&element, intersection->weights);
    hit->back_face = intersection->back_face;
    if (intersection->kind == GP_HIT_TRIANGLE) describe_triangle(&element, hit);
    hit->has_uv = gpi_element_uv(&element, intersection->weights, &hit->uv);
    gpi_spot spot = {geometry, element.pose.weights, intersection->element, intersection->weights};
    hit->has_feature_id = gpi_part_feature(intersection->part, 0, &spot, &hit->feature_id);
}

static bool fill_identity(const gpi_intersection *intersection, gp_hit *hit)
{
    gpi_hit_clear(hit);
    const gpi_placement *placement = intersection->placement;
    if (!placement || intersection->blocks) return false;
    const gpi_part *part = intersection->part;
    hit->kind = intersection->kind;
    hit->placement = placement->id;
    hit->user_id = placement->user_id;
    hit->node = part->node;
    hit->instance = part->instance;
    hit->mesh = part->mesh;
    hit->primitive = part->primitive;
    hit->material = gpi_part_material(placement, part);
    hit->element = intersection->element;
    return true;
}

void gpi_hit_fill_surface(const gpi_intersection *intersection, gp_hit *hit)
{
    const gp_model *model = intersection->placement->model;
    hit->name = model->nodes[hit->node].name;
    hit->mesh_name = model->meshes[hit->mesh].name;
    hit->material_name = hit->material == GP_NONE ? model->default_material.name
                                                  : model->materials[hit->material].name;
    if (intersection->kind != GP_HIT_CAP) describe_surface_point(intersection, hit);
    else
        hit->has_feature_id = gpi_part_feature(
            intersection->part, 0,
            &(gpi_spot){intersection->part->geometry, .element = intersection->element},
            &hit->feature_id);
}

void gpi_hit_fill(const gpi_hit_filter *filter, const gpi_intersection *intersection, gp_hit *hit)
{
    if (!fill_identity(intersection, hit)) return;
    hit->distance = gpi_view_space_distance(&filter->view, intersection->point);
    if (filter->options->identity_only) return;
    gpi_hit_fill_surface(intersection, hit);
    if (intersection->kind != GP_HIT_CAP) return;
    hit->position = gpi_view_space_to_world(&filter->view, intersection->point);
    hit->normal = hit->smooth_normal = intersection->normal;
}

gp_target gp_hit_target(const gp_hit *hit)
{
    if (!hit || hit->kind == GP_HIT_NONE) return (gp_target){.placement = GP_NONE};
    bool has_instance = hit->instance != GP_NONE;
    return (gp_target){.placement = hit->placement,
                       .has_node = true,
                       .has_instance = has_instance,
                       .node = hit->node,
                       .instance = has_instance ? hit->instance : 0,
                       .without_subtree = true};
}
