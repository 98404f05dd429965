#include "copied_options.h"

#include "copied_parts.h"

#include <math.h>

/* The numbers are exact, so that the other commands see the same pixels. */
static void add_option(app_text *text, const char *name, const double *numbers, size_t count)
{
    app_say(text, " --%s ", name);
    for (size_t i = 0; i < count; i++) {
        if (i) app_say(text, ",");
        app_text_add_exact(text, numbers[i]);
    }
}

static void describe_camera(app_text *text, const viewer *app)
{
    const gp_view_state *state = app->state;
    const gp_camera *camera = &state->camera;
    app_say(text, "--size %dx%d", (int)camera->width, (int)camera->height);
    if (state->file_camera != GP_NONE) {
        app_say(text, " --camera ");
        if (app->open->stage.count > 1) app_say(text, "%d:", state->camera_placement);
        app_say(text, "%d", state->file_camera);
        return;
    }
    const char *const names[] = {"eye", "target", "up"};
    const gp_vec3 vectors[] = {camera->eye, state->target, camera->up};
    for (int i = 0; i < 3; i++)
        add_option(text, names[i], (double[]){vectors[i].x, vectors[i].y, vectors[i].z}, 3);
    if (camera->orthographic) add_option(text, "ortho", &(double){camera->height / camera->fy}, 1);
    else add_option(text, "fov", &(double){state->fov * 180 / M_PI}, 1);
    if (camera->near_plane != 0) add_option(text, "near", &camera->near_plane, 1);
    if (camera->far_plane != 0) add_option(text, "far", &camera->far_plane, 1);
}

bool describe_view(app_text *text, const viewer *app)
{
    const document *opened = app->open;
    const gp_scene *scene = opened->stage.scene;
    describe_camera(text, app);
    gp_placement placement = viewer_placement_with(app, GP_KIND_ANIMATION);
    int32_t index = GP_NONE;
    double time;
    gp_scene_get_animation(scene, placement, &index, &time, NULL);
    if (index != GP_NONE) {
        app_say(text, " --animation ");
        if (opened->stage.count > 1) app_say(text, "%d:", placement);
        app_say(text, "%d", index);
        add_option(text, "time", &time, 1);
    }
    placement = viewer_placement_with(app, GP_KIND_VARIANT);
    index = placement == GP_NONE ? GP_NONE : gp_scene_get_variant(scene, placement);
    if (index != GP_NONE) {
        app_say(text, " --variant ");
        if (opened->stage.count > 1) app_say(text, "%d:", placement);
        app_say(text, "%d", index);
    }
    gp_section section = gp_scene_get_section(scene);
    for (const gp_plane *plane = section.planes; plane < section.planes + section.plane_count;
         plane++)
        add_option(text, "clip",
                   (double[]){plane->normal.x, plane->normal.y, plane->normal.z, plane->offset}, 4);
    if (section.plane_count && section.cap) app_say(text, " --cap");
    if (gp_scene_get_double_sided(scene)) app_say(text, " --double-sided");
    const gp_draw_options *draw = &app->state->settings.draw;
    if (draw->edges) app_say(text, " --edges");
    if (draw->cut_outlines) app_say(text, " --cut-outlines");
    if (draw->ground_shadow) app_say(text, " --ground-shadow");
    return describe_presences(text, app);
}
