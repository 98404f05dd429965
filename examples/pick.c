#include <glpick/glpick.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    gp_error error;
    gp_camera camera;
    gp_hit hit;
    gp_model *model = gp_model_open(argc > 1 ? argv[1] : "examples/windmill.glb", NULL, &error);
    gp_scene *scene = model ? gp_scene_create(NULL, &error) : NULL;
    gp_picker *picker = scene ? gp_picker_create(scene, NULL, &error) : NULL;
    bool failed = !picker || gp_scene_add(scene, model, NULL, NULL, &error) ||
                  gp_scene_frame(scene, NULL, &camera, &error) || /* 800 x 600 */
                  gp_pick(picker, &camera, (gp_vec2){400, 300}, NULL, &hit, &error);

    if (failed) fprintf(stderr, "%s\n", error.message);
    else if (hit.kind == GP_HIT_NONE) puts("nothing");
    else printf("node %d (%s), %g m away\n", hit.node, hit.name ? hit.name : "", hit.distance);

    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    gp_model_release(model);
    return failed;
}
