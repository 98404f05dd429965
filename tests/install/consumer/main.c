/* Prints the name and distance of what is in the middle of a file. It is both C and C++. */
#include <glpick/glpick.h>

#include <stdio.h>

int main(int count, char **arguments)
{
    gp_error error;
    gp_camera camera;
    gp_hit hit;
    const gp_vec3 eye = {0, 0, 3}, target = {0, 0, 0};
    const gp_vec2 pixel = {400, 300};
    gp_model *model = gp_model_open(arguments[count - 1], NULL, &error);
    gp_scene *scene = model ? gp_scene_create(NULL, &error) : NULL;
    gp_picker *picker = scene ? gp_picker_create(scene, NULL, &error) : NULL;
    bool failed = !picker || gp_scene_add(scene, model, NULL, NULL, &error) != GP_OK ||
                  gp_camera_look_at(eye, target, NULL, &camera, &error) != GP_OK ||
                  gp_pick(picker, &camera, pixel, NULL, &hit, &error) != GP_OK;
    if (failed) fprintf(stderr, "%s\n", error.message);
    else printf("%s at %g\n", hit.name ? hit.name : "nothing", hit.distance);
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    gp_model_release(model);
    return failed;
}
