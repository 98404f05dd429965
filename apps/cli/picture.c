#include "picture.h"

#include "png_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_file(const char *one, const char *other)
{
    struct stat a, b;
    return other && !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

void picture_check(invocation *run)
{
    static const char *const others[] = {".jpg",  ".jpeg", ".webp", ".gif",  ".bmp", ".tif",
                                         ".tiff", ".exr",  ".hdr",  ".svg",  ".pdf", ".mp4",
                                         ".glb",  ".gltf", ".bin",  ".json", ".npy"};
    const app_settings *settings = &run->settings;
    const char *path = settings->output;
    if (!path) return;
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < APP_COUNT(others); i++)
        if (!strcasecmp(suffix, others[i]))
            fail(run, APP_USAGE, "-o %s: the picture is a PNG, so end its name in .png", path);
    bool input = same_file(path, settings->views) || same_file(path, settings->environment);
    for (size_t i = 0; i < settings->file_count; i++)
        input |= same_file(path, settings->files[i].path);
    if (input) fail(run, APP_USAGE, "-o %s would overwrite an input", path);
    if (!strcmp(path, "-") && (settings->command != APP_RENDER || isatty(STDOUT_FILENO)))
        fail(run, APP_USAGE, "-o - is for `glpick render` into a pipe or a file");
    if (!settings->views) checked_pixels(run, settings->lens.width, settings->lens.height);
}

void mark_object(const invocation *run, marks *marked, const gp_selected *object)
{
    if (!run->settings.output) return;
    gp_highlight highlight = {.target = {.placement = object->placement,
                                         .has_node = true,
                                         .node = object->node,
                                         .has_instance = object->instance != GP_NONE,
                                         .instance = object->instance,
                                         .has_primitive = object->element_count > 0,
                                         .primitive = object->primitive,
                                         .without_subtree = true},
                              .element_count = object->element_count};
    if (object->element_count)
        highlight.elements = memcpy(app_resize(NULL, object->element_count, sizeof(uint32_t)),
                                    object->elements, object->element_count * sizeof(uint32_t));
    marked->highlights = app_grow(marked->highlights, marked->highlight_count, sizeof highlight);
    marked->highlights[marked->highlight_count++] = highlight;
}

static void add_overlay(const invocation *run, marks *marked, gp_vec2 from, gp_vec2 to,
                        double width)
{
    if (!run->settings.output) return;
    /* Dark under light, to show on any colour. */
    for (int light = 0; light < 2; light++) {
        double level = light ? 1 : 0.01;
        marked->overlays = app_grow(marked->overlays, marked->overlay_count, sizeof(gp_overlay));
        marked->overlays[marked->overlay_count++] =
            (gp_overlay){.from = {from.x, from.y, 0},
                         .to = {to.x, to.y, 0},
                         .color = {level, level, level, 1},
                         .width = light ? width : width + 2.5,
                         .in_pixels = true};
    }
}

void mark_dot(const invocation *run, marks *marked, gp_vec2 pixel)
{
    add_overlay(run, marked, pixel, pixel, 6);
}

void mark_line(const invocation *run, marks *marked, gp_vec2 from, gp_vec2 to)
{
    add_overlay(run, marked, from, to, 1.5);
}

void picture_write(invocation *run, const char *path, marks *marked)
{
    if (!path) return;
    const gp_camera *camera = &run->stage.camera;
    uint8_t *rgba = gpu_draw(run, marked);
    must(run,
         app_write_png(path, rgba, (uint32_t)camera->width, (uint32_t)camera->height, &run->error));
    free(rgba);
    for (size_t i = 0; i < marked->highlight_count; i++)
        free((void *)marked->highlights[i].elements);
    free(marked->highlights);
    free(marked->overlays);
    *marked = (marks){0};
}
