/* Undoes the usual mistakes one at a time, until a coarse map sees something. */
#include "empty_view.h"

enum { SIDE = 96 };

static bool sees(invocation *run, gp_camera camera, const gp_pick_options *pick)
{
    double across = SIDE / camera.width, down = SIDE / camera.height;
    camera.fx *= across;
    camera.cx *= across;
    camera.fy *= down;
    camera.cy *= down;
    camera.width = camera.height = SIDE;
    int32_t nodes[SIDE * SIDE];
    check(run, gp_map(invocation_picker(run), &camera, &(gp_map_options){.pick = *pick},
                      &(gp_map_layers){.placement = nodes}, &run->cause));
    for (size_t i = 0; i < APP_COUNT(nodes); i++)
        if (nodes[i] != GP_NONE) return true;
    return false;
}

static gp_vec3 opposite(gp_vec3 v)
{
    return (gp_vec3){-v.x, -v.y, -v.z};
}

static double dot(gp_vec3 a, gp_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static gp_camera turned_around(gp_camera camera)
{
    camera.up = opposite(camera.up);
    camera.forward = opposite(camera.forward);
    return camera;
}

/* The camera whose pose is the inverse of this one's, in glTF's axes. */
static gp_camera inverted(gp_camera camera)
{
    gp_vec3 x = camera.right, y = camera.up, z = opposite(camera.forward), eye = camera.eye;
    camera.right = (gp_vec3){x.x, y.x, z.x};
    camera.up = (gp_vec3){x.y, y.y, z.y};
    camera.forward = (gp_vec3){-x.z, -y.z, -z.z};
    camera.eye = (gp_vec3){-dot(x, eye), -dot(y, eye), -dot(z, eye)};
    return camera;
}

static const char *cause_in_options(invocation *run, const gp_pick_options *pick)
{
    gp_camera camera = run->stage.camera;
    gp_pick_options other = *pick;
    other.back_faces = true;
    if (sees(run, camera, &other))
        return "every face in view points away from the camera, which may be inside or behind the "
               "model; --double-sided shows the backs";
    other.include_hidden = true;
    if (sees(run, camera, &other))
        return "the file marks all that is in view invisible; --hidden includes it";
    other.through_glass = false;
    other.blend_threshold = -1;
    other.radius = 0;
    if (sees(run, camera, &other))
        return "all that is in view is let through, by --blend-threshold, --through-glass or "
               "--radius";
    camera.near_plane = camera.orthographic ? -1e30 : 0;
    camera.far_plane = 0;
    return sees(run, camera, pick) ? "all that is in view lies outside the near and far planes"
                                   : NULL;
}

static const char *cause_in_pose(invocation *run, const gp_pick_options *pick)
{
    gp_camera camera = run->stage.camera, flipped = turned_around(camera);
    if (!run->settings.views)
        return sees(run, flipped, pick) ? "the model is behind the camera" : NULL;
    if (sees(run, flipped, pick))
        return "the model is behind the camera, so the pose may have the other --axes: gltf looks "
               "down -Z, and opencv down +Z";
    if (sees(run, inverted(camera), pick) || sees(run, turned_around(inverted(camera)), pick) ||
        sees(run, inverted(flipped), pick) || sees(run, turned_around(inverted(flipped)), pick))
        return "the inverse of its pose would see the model, so world to camera and camera to "
               "world "
               "may be swapped";
    return NULL;
}

const char *empty_view_cause(invocation *run)
{
    const app_settings *settings = &run->settings;
    gp_pick_options pick = settings->command == APP_MAP
                               ? settings->pick
                               : (gp_pick_options){.include_hidden = settings->pick.include_hidden};
    if (sees(run, run->stage.camera, &pick)) return NULL;
    const char *cause = cause_in_options(run, &pick);
    if (!cause) cause = cause_in_pose(run, &pick);
    if (cause) return cause;
    if (settings->section.plane_count) return "--clip may have cut away all that is in view";
    for (size_t i = 0; i < settings->edit_count; i++)
        if (settings->edits[i].change.presence || settings->edits[i].change.has_opacity)
            return "the filters, such as --hide and --only, may leave nothing in view";
    gp_box box;
    check(run, gp_scene_bounds(run->stage.scene, GP_NONE, GP_NONE, &box, &run->cause));
    if (box.min.x > box.max.x) return "nothing in the scene is drawn";
    return "the model is out of view or smaller than a pixel; compare the camera's place and units "
           "with the bounds that `glpick info` gives";
}
