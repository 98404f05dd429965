/* glpick inside a GLFW program that has its own camera and draws things of its own.
 *
 * Point at a part to highlight it. Drag a model over the floor and over the other models.
 * A adds a model under the pointer, Delete removes the one there, and Escape ends. */
#include "host.h"

#include <glpick/glpick.h>

#define GLFW_INCLUDE_ES3
#include <GLFW/glfw3.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct editor {
    gp_model *model;
    gp_scene *scene;
    gp_picker *picker;
    gp_renderer *renderer;
    gp_camera camera;
    gp_vec2 pointer;
    gp_mat4 upright;      /* scales the model to 2.5 m, and stands it on the origin */
    gp_placement dragged; /* or GP_NONE */
    gp_vec2 grip;         /* from the pointer to the dragged model's foot, in pixels */
    gp_error error;
} editor;

static void require(const editor *self, bool fine)
{
    if (fine) return;
    fprintf(stderr, "%s\n", self->error.message);
    exit(EXIT_FAILURE);
}

static gp_verdict skip_dragged(void *user, const gp_part *part)
{
    const editor *self = user;
    return part->placement == self->dragged ? GP_VERDICT_PASS : GP_VERDICT_PICK;
}

static gp_hit pick(editor *self, gp_vec2 pixel)
{
    gp_pick_options options = {.filter = skip_dragged, .filter_user = self};
    gp_hit hit;
    require(self, !gp_pick(self->picker, &self->camera, pixel, &options, &hit, &self->error));
    return hit;
}

/* The spot under a pixel: on another model, else on the host's floor. */
static bool find_spot(editor *self, gp_vec2 pixel, gp_vec3 *spot)
{
    gp_hit hit = pick(self, pixel);
    *spot = hit.position;
    return hit.kind != GP_HIT_NONE ||
           gp_drag_on_plane(&self->camera, pixel, (gp_plane){{0, 1, 0}, 0}, spot);
}

static void move_to(editor *self, gp_placement placement, gp_vec3 foot)
{
    gp_mat4 shift = gp_mat4_from_trs(&(gp_trs){foot, {0, 0, 0, 1}, {1, 1, 1}});
    gp_mat4 matrix = gp_mat4_multiply(&shift, &self->upright);
    require(self, !gp_scene_set_transform(self->scene, placement, GP_NONE, GP_SPACE_WORLD, &matrix,
                                          &self->error));
}

static gp_vec3 foot_of(editor *self, gp_placement placement)
{
    gp_mat4 matrix;
    require(self, !gp_scene_get_transform(self->scene, placement, GP_NONE, GP_SPACE_WORLD, &matrix,
                                          &self->error));
    const double *now = matrix.m + 12, *first = self->upright.m + 12;
    return (gp_vec3){now[0] - first[0], now[1] - first[1], now[2] - first[2]};
}

static void report(editor *self, const char *action, gp_placement placement)
{
    gp_vec3 foot = foot_of(self, placement);
    printf("%s %d at %.2f %.2f %.2f\n", action, placement, foot.x, foot.y, foot.z);
    fflush(stdout);
}

static void add(editor *self, gp_vec3 foot)
{
    gp_placement placement;
    require(self, !gp_scene_add(self->scene, self->model, NULL, &placement, &self->error));
    move_to(self, placement, foot);
    report(self, "added", placement);
}

static void on_move(GLFWwindow *window, double x, double y)
{
    editor *self = glfwGetWindowUserPointer(window);
    int width, height; /* the window's units need not be the framebuffer's pixels */
    glfwGetWindowSize(window, &width, &height);
    if (!width || !height) return;
    self->pointer = (gp_vec2){x * self->camera.width / width, y * self->camera.height / height};
    gp_vec2 pixel = {self->pointer.x + self->grip.x, self->pointer.y + self->grip.y};
    gp_vec3 spot;
    if (self->dragged != GP_NONE && find_spot(self, pixel, &spot))
        move_to(self, self->dragged, spot);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    (void)modifiers;
    editor *self = glfwGetWindowUserPointer(window);
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;
    if (self->dragged != GP_NONE) report(self, "dropped", self->dragged);
    self->dragged = GP_NONE;
    gp_placement under = action == GLFW_PRESS ? pick(self, self->pointer).placement : GP_NONE;
    gp_vec2 foot;
    if (under == GP_NONE || !gp_camera_project(&self->camera, foot_of(self, under), &foot)) return;
    self->dragged = under;
    self->grip = (gp_vec2){foot.x - self->pointer.x, foot.y - self->pointer.y};
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    (void)scancode, (void)modifiers;
    editor *self = glfwGetWindowUserPointer(window);
    if (action != GLFW_PRESS) return;
    gp_placement under = pick(self, self->pointer).placement;
    gp_vec3 spot;
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, true);
    if (key == GLFW_KEY_A && find_spot(self, self->pointer, &spot)) add(self, spot);
    if (key == GLFW_KEY_DELETE && under != GP_NONE) {
        report(self, "deleted", under);
        require(self, !gp_scene_remove(self->scene, under, &self->error));
    }
}

static void animate(editor *self, double time)
{
    const gp_animation *clip = gp_model_animation(self->model, 0);
    if (!clip || clip->end <= 0) return;
    size_t count = gp_scene_placements(self->scene, NULL, 0);
    gp_placement *placements = malloc((count + 1) * sizeof *placements);
    if (!placements) return;
    gp_scene_placements(self->scene, placements, count);
    for (size_t i = 0; i < count; i++)
        require(self, !gp_scene_set_animation(self->scene, placements[i], 0,
                                              fmod(time + placements[i], clip->end), &self->error));
    free(placements);
}

/* Picks in every frame, since a part can move under a pointer that does not. */
static void hover(editor *self, GLFWwindow *window)
{
    gp_hit hit = pick(self, self->pointer);
    gp_highlight part = {.target = {.placement = hit.placement,
                                    .has_node = true,
                                    .node = hit.node,
                                    .has_instance = hit.instance != GP_NONE,
                                    .instance = hit.instance,
                                    .without_subtree = true}};
    if (self->dragged != GP_NONE) part.target = (gp_target){.placement = self->dragged};
    require(self, !gp_renderer_set_highlights(self->renderer, GP_HIGHLIGHT_HOVER, &part,
                                              part.target.placement != GP_NONE, &self->error));
    char title[200];
    snprintf(title, sizeof title, "glpick embedded: %s", hit.name ? hit.name : "drag, A, Delete");
    glfwSetWindowTitle(window, title);
}

static void draw_frame(editor *self, GLFWwindow *window)
{
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    if (!width || !height) return;
    gp_mat4 view, projection;
    host_matrices((double)width / height, &view, &projection);
    glViewport(0, 0, width, height);
    host_draw(&view, &projection);

    require(self, !gp_camera_from_matrices(&view, &projection, width, height, &self->camera,
                                           &self->error));
    animate(self, glfwGetTime());
    hover(self, window);
    /* `compose` draws over the host's picture, and shares its depth. */
    require(self, !gp_renderer_draw(self->renderer, &self->camera,
                                    &(gp_draw_options){.compose = true}, &self->error));
    glfwSwapBuffers(window);
}

static void open_editor(editor *self, const char *path)
{
    gp_renderer_options options = {.get_proc_address = glfwGetProcAddress};
    self->model = gp_model_open(path, NULL, &self->error);
    self->scene = self->model ? gp_scene_create(NULL, &self->error) : NULL;
    self->picker = self->scene ? gp_picker_create(self->scene, NULL, &self->error) : NULL;
    self->renderer = self->picker ? gp_renderer_create(self->scene, &options, &self->error) : NULL;

    gp_placement probe = GP_NONE;
    gp_box box;
    require(self,
            self->renderer && !gp_scene_add(self->scene, self->model, NULL, &probe, &self->error));
    require(self, !gp_scene_bounds(self->scene, probe, GP_NONE, &box, &self->error));
    require(self, !gp_scene_remove(self->scene, probe, &self->error));
    double size = fmax(box.max.x - box.min.x, fmax(box.max.y - box.min.y, box.max.z - box.min.z));
    double scale = 2.5 / size;
    gp_vec3 shift = {-scale * (box.min.x + box.max.x) / 2, -scale * box.min.y,
                     -scale * (box.min.z + box.max.z) / 2};
    self->upright = gp_mat4_from_trs(&(gp_trs){shift, {0, 0, 0, 1}, {scale, scale, scale}});
    add(self, (gp_vec3){-2.5, 0, 0.5});
    add(self, (gp_vec3){2.5, 0, 0.5});
}

static void on_glfw_error(int code, const char *description)
{
    fprintf(stderr, "GLFW error %#x: %s\n", (unsigned)code, description);
}

int main(int argc, char **argv)
{
    glfwSetErrorCallback(on_glfw_error);
    if (!glfwInit()) return EXIT_FAILURE;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    GLFWwindow *window = glfwCreateWindow(800, 500, "glpick embedded", NULL, NULL);
    if (!window) return EXIT_FAILURE;
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    host_create();

    editor self = {.dragged = GP_NONE, .pointer = {-1, -1}};
    open_editor(&self, argc > 1 ? argv[1] : "examples/windmill.glb");
    glfwSetWindowUserPointer(window, &self);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetKeyCallback(window, on_key);
    while (!glfwWindowShouldClose(window)) {
        draw_frame(&self, window);
        glfwPollEvents();
    }

    gp_renderer_destroy(self.renderer);
    gp_picker_destroy(self.picker);
    gp_scene_destroy(self.scene);
    gp_model_release(self.model);
    glfwTerminate();
    return EXIT_SUCCESS;
}
