#include "tool_panel.h"

#include "actions.h"
#include "properties.h"
#include "report.h"

#include <math.h>
#include <stdio.h>

static void show_measurement(viewer *app)
{
    const gp_measurement *measurement = &app->state->measurement;
    const gp_vec3 *points = measurement->points;
    ui_heading("Measurement");
    gp_tool tool = app->state->settings.tool;
    if (!measurement->complete)
        ui_text(UI_DIM, tool == GP_TOOL_ANGLE
                            ? "Click three points, the corner second. They snap to corners, "
                              "midpoints and edges."
                            : "Click two points. They snap to corners, midpoints and edges.");
    gp_view_settings settings = app->state->settings;
    for (uint32_t axis = 0; tool == GP_TOOL_DISTANCE && axis < 4; axis++) {
        static const char *const axes[] = {"Free", "Along X", "Y##lock", "Z##lock"};
        if (axis) ui_beside(2);
        if (!ui_button(axes[axis], settings.measure_axis == axis, "Z, or hold Shift")) continue;
        settings.measure_axis = (gp_axis)axis;
        viewer_change(app, &settings);
    }
    for (uint32_t i = 0; i + (measurement->count > 0) < app->state->measurement_count; i++) {
        char name[24];
        snprintf(name, sizeof name, "×##%u", i);
        app_text *earlier = viewer_text(app);
        describe_measurement(earlier, gp_view_measurement(app->view, i));
        if (ui_button(name, false, "Remove it")) gp_view_remove_measurement(app->view, i);
        ui_beside(8);
        ui_text(UI_PLAIN, earlier->data);
    }
    if (!measurement->count) return;
    app_text *value = viewer_text(app);
    describe_measurement(value, measurement);
    if (measurement->count > 1)
        ui_field(measurement->count > 2 ? "Angle" : "Distance", "%s", value->data);
    if (measurement->count == 2)
        show_vector("Along axes",
                    (gp_vec3){fabs(points[1].x - points[0].x), fabs(points[1].y - points[0].y),
                              fabs(points[1].z - points[0].z)});
    static const char *const names[] = {"First", "Second", "Third"};
    for (uint32_t i = 0; i < measurement->count; i++) show_vector(names[i], points[i]);
    if (ui_button("Clear all", false, "Backspace removes the last"))
        gp_view_clear_measurement(app->view);
}

/* Where the plane crosses its axis, or else its distance from the origin. */
static void show_section_place(viewer *app)
{
    gp_scene *scene = app->open->stage.scene;
    gp_section section = gp_scene_get_section(scene);
    gp_plane *plane = section.planes;
    gp_vec3 normal = plane->normal;
    const char *name = fabs(normal.x) == 1   ? "At X ="
                       : fabs(normal.y) == 1 ? "At Y ="
                       : fabs(normal.z) == 1 ? "At Z ="
                                             : "Offset";
    double sign = normal.x + normal.y + normal.z < 0 ? 1 : -1, at = sign * plane->offset + 0.0;
    if (!section.plane_count || !ui_number(name, &at, "m")) return;
    plane->offset = sign * at;
    gp_error cause;
    viewer_check(app, gp_scene_set_section(scene, &section, &cause), &cause);
}

static void show_section(viewer *app, bool is_cut)
{
    static const char *const names[] = {"X", "Y", "Z"};
    gp_vec3 normal = app->state->section_normal, forward = app->state->camera.forward;
    const double along[] = {normal.x, normal.y, normal.z},
                 facing[] = {forward.x, forward.y, forward.z};
    double position = app->state->section_position;
    ui_heading("Section");
    if (app->state->settings.tool == GP_TOOL_SECTION)
        ui_text(UI_DIM, "Click a surface to cut along it, then drag to slide the cut.");
    bool changed = ui_button("Off", !is_cut, NULL);
    if (changed) normal = (gp_vec3){0, 0, 0};
    for (int i = 0; i < 3; i++) {
        ui_beside(2);
        if (!ui_button(names[i], fabs(along[i]) == 1, "Cut across this axis (C)")) continue;
        double side = facing[i] < 0 ? -1 : 1;
        normal = (gp_vec3){side * (i == 0), side * (i == 1), side * (i == 2)};
        position = 0.5;
        changed = true;
    }
    if (is_cut) {
        ui_beside(10);
        if (ui_button("Flip", false, "Keep the other side")) {
            normal = (gp_vec3){-normal.x, -normal.y, -normal.z};
            position = 1 - position;
            changed = true;
        }
        gp_view_settings settings = app->state->settings;
        bool caps = !settings.no_caps;
        ui_beside(10);
        if (ui_check("Caps", &caps)) {
            settings.no_caps = !caps;
            viewer_change(app, &settings);
        }
        double percent = 100 * position;
        if (ui_slider("##position", &percent, 0, 100, "%.1f%% cut away")) {
            position = percent / 100;
            changed = true;
        }
        show_section_place(app);
    }
    gp_error cause;
    if (changed)
        viewer_check(app, gp_view_set_section(app->view, normal, position, &cause), &cause);
}

void show_tools(viewer *app)
{
    const gp_view_state *state = app->state;
    gp_view_settings settings = state->settings;
    if (state->presence_count) {
        ui_heading("Parts are hidden or ghosted");
        if (ui_button("Show all", false, "U")) viewer_press(app, 'u');
    }
    if (settings.tool == GP_TOOL_BOX || settings.tool == GP_TOOL_LASSO) {
        ui_heading(settings.tool == GP_TOOL_BOX ? "Box" : "Lasso");
        ui_text(UI_DIM, "Drag around what to select. Shift adds.");
        bool changed = ui_check("Also what is behind", &settings.select_through);
        changed |= ui_check("Only what is wholly inside", &settings.select_inside);
        if (changed) viewer_change(app, &settings);
    }
    gp_vec3 normal = state->section_normal;
    bool is_cut = normal.x != 0 || normal.y != 0 || normal.z != 0;
    if (is_cut || settings.tool == GP_TOOL_SECTION) show_section(app, is_cut);
    if (state->measurement_count || settings.tool == GP_TOOL_DISTANCE ||
        settings.tool == GP_TOOL_ANGLE)
        show_measurement(app);
}
