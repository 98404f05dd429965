/* Turns a contact into all that a caller is told about it. */
#include "pick/rule.h"

/* Scaled first, so that neither a tiny nor a huge triangle leaves the range of doubles. */
static gp_vec3 direction_of(gp_vec3 vector)
{
    double largest = gpi_largest(vector);
    return largest > 0 ? gpi_normalize(gpi_scale(vector, 1 / largest)) : vector;
}

static void describe_triangle(const gpi_pose *pose, const uint32_t vertices[3],
                              const gp_vec3 corners[3], gp_hit *hit)
{
    gp_vec3 first = gpi_affine_vector(&pose->to_world, gpi_sub(corners[1], corners[0]));
    gp_vec3 second = gpi_affine_vector(&pose->to_world, gpi_sub(corners[2], corners[0]));
    gp_vec3 normal = direction_of(gpi_cross(first, second)), smooth = {0, 0, 0};
    /* Adding zero turns a negative zero into a plain one. */
    hit->normal = gpi_add(gpi_scale(normal, pose->mirrored != hit->back_face ? -1 : 1), smooth);
    for (int i = 0; pose->geometry->normals && i < 3; i++)
        smooth = gpi_add_scaled(smooth, gpi_pose_normal(pose, vertices[i]), hit->barycentric[i]);
    smooth = gpi_normalize(smooth);
    double side = gpi_dot(smooth, hit->normal);
    hit->smooth_normal =
        side == 0 ? hit->normal : gpi_add(gpi_scale(smooth, side < 0 ? -1 : 1), (gp_vec3){0, 0, 0});
}

static void describe_spot(const gpi_contact *contact, gp_hit *hit)
{
    gpi_pose pose;
    gpi_part_pose(contact->placement, contact->part, &pose);
    const gpi_geometry *geometry = pose.geometry;
    uint32_t vertices[3];
    gpi_geometry_element(geometry, contact->element, vertices);
    gp_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = gpi_pose_vertex(&pose, vertices[i]);
        hit->barycentric[i] = contact->weights[i];
    }
    /* From the element and not the ray: a point of a flat face then lies exactly in its plane. */
    gp_vec3 spot = gpi_add_scaled(corners[0], gpi_sub(corners[1], corners[0]), contact->weights[1]);
    hit->position = gpi_affine_point(
        &pose.to_world, gpi_add_scaled(spot, gpi_sub(corners[2], corners[0]), contact->weights[2]));
    hit->back_face = contact->back_face;
    if (contact->kind == GP_HIT_TRIANGLE) describe_triangle(&pose, vertices, corners, hit);
    if (geometry->uv_count && geometry->uvs[0]) {
        double uv[4];
        gpi_attribute_at(geometry->uvs[0], vertices, contact->weights, uv);
        hit->has_uv = isfinite(uv[0] + uv[1]);
        if (hit->has_uv) hit->uv = (gp_vec2){uv[0], uv[1]};
    }
    if (geometry->has_features)
        hit->has_feature_id =
            gpi_geometry_feature(contact->placement->model, geometry, contact->element,
                                 contact->weights, &hit->feature_id);
}

void gpi_hit_fill(const gpi_rule *rule, const gpi_contact *contact, gp_hit *hit)
{
    static const gp_hit miss = {.placement = GP_NONE,
                                .node = GP_NONE,
                                .instance = GP_NONE,
                                .mesh = GP_NONE,
                                .primitive = GP_NONE,
                                .material = GP_NONE};
    *hit = miss;
    gpi_placement *placement = contact->placement;
    if (!placement || contact->blocks) return;
    const gp_model *model = placement->model;
    const gpi_part *part = contact->part;
    gpi_look look;
    gpi_part_look(placement, part, &look);
    hit->kind = contact->kind;
    hit->placement = placement->id;
    hit->node = part->node;
    hit->instance = part->instance;
    hit->mesh = model->nodes[part->node].mesh;
    hit->primitive = gpi_part_primitive(placement, part);
    hit->material = look.material_index;
    hit->element = contact->element;
    hit->distance = gpi_frame_distance(&rule->frame, contact->point);
    if (rule->options->identity_only) return;

    hit->name = model->nodes[part->node].name;
    hit->mesh_name = model->meshes[hit->mesh].name;
    hit->material_name = hit->material == GP_NONE ? NULL : model->materials[hit->material].name;
    if (contact->kind == GP_HIT_CAP) {
        hit->position = gpi_frame_to_world(&rule->frame, contact->point);
        hit->normal = hit->smooth_normal = contact->normal;
    } else {
        describe_spot(contact, hit);
    }
}
