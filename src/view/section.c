#include "view/section.h"

#include "scene/scene.h"
#include "view/orbit.h"

/* Half the width of the section's bounds along a unit vector, and a little more, so that a plane at
 * either end does not fight with a surface there. */
static double reach(const gp_view *view, gp_vec3 direction)
{
    gp_vec3 half = gpi_box_half(view->section_bounds);
    return gpi_max(gpi_dot(half, gpi_abs(direction)) + gpi_length(half) * 1e-3, 1e-30);
}

static gp_vec3 plane_centre(const gp_view *view, gp_vec3 normal, double position)
{
    return gpi_add_scaled(gpi_box_center(view->section_bounds), normal,
                          (2 * position - 1) * reach(view, normal));
}

static gp_status cut(gp_view *view, gp_vec3 normal, double position, gp_error *error)
{
    gp_vec3 centre = plane_centre(view, normal, position);
    gp_section section = gp_scene_get_section(view->scene);
    section.planes[0] = (gp_plane){normal, -gpi_dot(normal, centre)};
    section.plane_count = 1;
    section.cap = !view->state.settings.no_caps;
    GPI_TRY(gp_scene_set_section(view->scene, gpi_largest(normal) > 0 ? &section : NULL, error));
    view->section_plane = view->scene->section.planes[0];
    view->state.section_normal = normal;
    view->state.section_position = position;
    view->can_step = false;
    return GP_OK;
}

gp_status gp_view_set_section(gp_view *view, gp_vec3 normal, double position, gp_error *error)
{
    if (!gpi_is_finite(normal) || !isfinite(position))
        return GPI_FAIL_ARGUMENT(error, "a section's normal and position must be finite");
    gpi_view_sync_section(view);
    /* The bounds are kept while it is in use, so that it does not jump as the model moves. */
    if (!gpi_view_is_cut(view)) view->section_bounds = gpi_view_scene_bounds(view);
    return cut(view, gpi_normalize(normal), gpi_clamp(position, 0, 1), error);
}

void gpi_view_user_section(gp_view *view, gp_vec3 normal, double position)
{
    if (gp_view_set_section(view, normal, position, &view->error) == GP_OK)
        gpi_view_raise(view, GP_EVENT_SECTION);
}

static double position_of(const gp_view *view, gp_plane plane)
{
    return 0.5 - gpi_plane_at(plane, gpi_box_center(view->section_bounds)) /
                     (2 * reach(view, plane.normal));
}

void gpi_view_sync_section(gp_view *view)
{
    gp_view_state *state = &view->state;
    const gp_section *section = &view->scene->section;
    gp_plane plane = section->planes[0];
    bool may_grow = gpi_view_catch_up(view, &view->section_seen) == GPI_SCENE_RELISTED ||
                    view->section_presence_revision != state->presence_revision;
    view->section_presence_revision = state->presence_revision;
    bool was_cut = gpi_view_is_cut(view);
    if (section->plane_count != 1) {
        state->section_normal = (gp_vec3){0, 0, 0};
        return;
    }
    if (may_grow || !was_cut) {
        gp_box bounds = gpi_view_scene_bounds(view);
        view->section_bounds = was_cut ? gpi_box_union(view->section_bounds, bounds) : bounds;
    } else if (plane.offset == view->section_plane.offset &&
               gpi_largest(gpi_sub(plane.normal, view->section_plane.normal)) == 0) {
        return;
    }
    view->section_plane = plane;
    state->section_normal = plane.normal;
    double position = position_of(view, plane);
    /* Rounding must not change the number that the caller gave. */
    if (!(fabs(position - state->section_position) < 1e-12)) state->section_position = position;
}

void gpi_view_recap_section(gp_view *view)
{
    gp_section section = gp_scene_get_section(view->scene);
    section.cap = !view->state.settings.no_caps;
    if (section.plane_count) gp_scene_set_section(view->scene, &section, &view->error);
}

/* Just under the surface, which is then the first thing to go. */
void gpi_view_section_at(gp_view *view, gp_vec2 pixel)
{
    gp_hit hit = gpi_view_pick(view, pixel, GP_PURPOSE_SEE);
    if (hit.kind != GP_HIT_TRIANGLE) return;
    view->section_bounds = gpi_view_scene_bounds(view);
    gp_vec3 normal = gpi_scale(hit.normal, -1);
    gp_plane plane = {normal, -gpi_dot(normal, hit.position)};
    gpi_view_user_section(view, normal, position_of(view, plane) + 0.002);
}

void gpi_view_slide_section(gp_view *view, double x, double y)
{
    const gp_view_state *state = &view->state;
    if (!gpi_view_is_cut(view)) return;
    gp_vec3 normal = state->section_normal;
    /* It follows the pointer along its normal, or goes away as the pointer rises when the normal
     * points too nearly at the eye for that. */
    double right = gpi_dot(normal, state->camera.right), down = -gpi_dot(normal, state->camera.up);
    double seen = right * right + down * down;
    double pixels =
        seen > 0.1 ? (x * right + y * down) / seen : -y * gpi_dot(normal, state->camera.forward);
    double step = pixels * gpi_view_pixel_size(view, view->pivot) / (2 * reach(view, normal));
    gpi_view_user_section(view, normal, state->section_position + step);
}

void gpi_view_section_corners(const gp_view *view, gp_vec3 corners[4])
{
    gp_vec3 normal = view->state.section_normal;
    bool level = fabs(normal.y) > 0.9;
    gp_vec3 u = gpi_normalize(gpi_cross(normal, (gp_vec3){level, !level, 0}));
    gp_vec3 v = gpi_cross(normal, u);
    gp_vec3 centre = plane_centre(view, normal, view->state.section_position);
    for (int i = 0; i < 4; i++) {
        gp_vec3 side = gpi_add_scaled(centre, u, (i & 2 ? 1.05 : -1.05) * reach(view, u));
        corners[i] = gpi_add_scaled(side, v, ((i + 1) & 2 ? 1.05 : -1.05) * reach(view, v));
    }
}
