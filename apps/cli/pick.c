#include "pick.h"

#include "frames.h"
#include "hit.h"
#include "lines.h"
#include "picture.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct picking {
    invocation *run;
    gp_hits drilled;
    gp_snapped snapped; /* its hit also holds a plain pick */
    gp_face face;
    marks marked;
} picking;

static void json_edge(app_json *json, const char *key, const gp_vec3 ends[2])
{
    json_begin_array(json, key);
    json_vec3(json, NULL, ends[0]);
    json_vec3(json, NULL, ends[1]);
    json_end_array(json);
}

static void add_face(picking *self, const gp_hit *hit, const char *name, bool whole_piece)
{
    invocation *run = self->run;
    app_text *out = &run->out;
    gp_face *face = &self->face;
    if (hit->kind != GP_HIT_TRIANGLE) {
        if (run->settings.json) json_null(&run->json, name);
        return;
    }
    check(run, whole_piece ? gp_piece_find(invocation_picker(run), hit, face, &run->cause)
                           : gp_face_find(invocation_picker(run), hit, &run->settings.faces, face,
                                          &run->cause));
    double perimeter = 0;
    for (size_t i = 0; i < face->outline_count; i++)
        perimeter += gp_measure_distance(face->outline[2 * i], face->outline[2 * i + 1]);
    if (!run->settings.json) {
        app_say(out, "  %s     %s%u: %zu triangle%s, area %g, outline of %zu edges and length %g\n",
                name, whole_piece ? "" : " ", face->id, face->element_count,
                face->element_count == 1 ? "" : "s", face->area, face->outline_count, perimeter);
        return;
    }
    app_json *json = &run->json;
    json_begin_object(json, name);
    json_integer(json, "id", face->id);
    json_number(json, "area", face->area);
    json_number(json, "perimeter", perimeter);
    json_integers(json, "elements", face->elements, face->element_count);
    json_begin_array(json, "outline");
    for (size_t i = 0; i < face->outline_count; i++) json_edge(json, NULL, &face->outline[2 * i]);
    json_end_array(json);
    json_end_object(json);
}

static void add_anchor(invocation *run, const gp_hit *hit)
{
    app_text text = {0};
    if (hit->kind != GP_HIT_CAP) {
        gp_anchor anchor;
        char plain[GP_ANCHOR_TEXT_SIZE];
        check(run, gp_anchor_from_hit(invocation_picker(run), hit, &anchor, &run->cause));
        gp_anchor_to_text(&anchor, plain);
        if (run->stage.count > 1) app_say(&text, "%d:", hit->placement);
        app_say(&text, "%s", plain);
    }
    if (run->settings.json) json_string(&run->json, "anchor", text.data);
    else if (text.data) app_say(&run->out, "  anchor    %s\n", text.data);
    app_text_free(&text);
}

static void add_snap(invocation *run, const gp_snapped *snapped)
{
    const char *kind = app_snap_kind_name(snapped->kind);
    bool on_edge = snapped->kind & (GP_SNAP_MIDPOINT | GP_SNAP_EDGE);
    if (!run->settings.json) {
        app_say(&run->out, "  snap      %s, at pixel %g,%g\n", kind, snapped->pixel.x,
                snapped->pixel.y);
        if (on_edge)
            app_say(&run->out, "  edge      %s to %s\n", app_xyz(snapped->edge[0]).text,
                    app_xyz(snapped->edge[1]).text);
        return;
    }
    json_begin_object(&run->json, "snap");
    json_string(&run->json, "kind", kind);
    json_vec2(&run->json, "pixel", snapped->pixel);
    if (on_edge) json_edge(&run->json, "edge", snapped->edge);
    else json_null(&run->json, "edge");
    json_end_object(&run->json);
}

static void mark_hit(picking *self, const gp_hit *hit)
{
    const app_settings *settings = &self->run->settings;
    gp_selected object = {hit->placement, hit->node, hit->instance, hit->primitive, NULL, 0, {0}};
    if ((settings->face || settings->piece) && hit->kind == GP_HIT_TRIANGLE) {
        object.elements = self->face.elements;
        object.element_count = self->face.element_count;
    }
    if (!settings->snap || object.elements) mark_object(self->run, &self->marked, &object);
}

static void add_hits(picking *self, const gp_hit *hits, size_t count)
{
    invocation *run = self->run;
    const app_settings *settings = &run->settings;
    app_text *out = &run->out;
    if (settings->json) json_begin_array(&run->json, "hits");
    else if (!count) app_say(out, ": nothing\n");
    for (size_t i = 0; i < count; i++) {
        if (settings->json) {
            json_begin_object(&run->json, NULL);
            app_json_hit(&run->json, run->stage.scene, &hits[i], settings->details);
        } else {
            app_say(out, i ? "behind that: " : ": ");
            app_say_hit(out, run->stage.scene, &hits[i], settings->details);
        }
        if (settings->snap) add_snap(run, &self->snapped);
        if (settings->piece) add_face(self, &hits[i], "piece", true);
        if (settings->face) add_face(self, &hits[i], "face", false);
        if (settings->anchor) add_anchor(run, &hits[i]);
        if (settings->json) json_end_object(&run->json);
        mark_hit(self, &hits[i]);
    }
    if (settings->json) json_end_array(&run->json);
}

static void end_answer(invocation *run)
{
    if (run->settings.json) {
        json_end_object(&run->json);
        json_end_line(&run->json);
    }
    flush_if_full(run);
}

static gp_ray ray_of(const double *n)
{
    return (gp_ray){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
}

static void add_dragged(invocation *run, const char *key, const char *label, const gp_vec3 *point)
{
    if (run->settings.json && point) json_vec3(&run->json, key, *point);
    else if (run->settings.json) json_null(&run->json, key);
    else if (point) app_say(&run->out, "  %s  %s\n", label, app_xyz(*point).text);
    else app_say(&run->out, "  %s  none\n", label);
}

static void add_drags(invocation *run, gp_vec2 pixel)
{
    const double *plane = run->settings.plane.items, *axis = run->settings.axis.items;
    const gp_camera *camera = &run->stage.camera;
    gp_vec3 point;
    if (plane) {
        gp_plane on = {{plane[0], plane[1], plane[2]}, plane[3]};
        bool met = gp_drag_on_plane(camera, pixel, on, &point);
        add_dragged(run, "on_plane", "on plane", met ? &point : NULL);
    }
    if (axis) {
        bool met = gp_drag_on_axis(camera, pixel, ray_of(axis), &point);
        add_dragged(run, "on_axis", "on axis ", met ? &point : NULL);
    }
}

static void answer_pixel(picking *self, const pixel_line *line)
{
    invocation *run = self->run;
    const app_settings *settings = &run->settings;
    warn_if_outside(run, line->pixel);
    if (settings->all)
        check(run, gp_drill(invocation_picker(run), &run->stage.camera, line->pixel,
                            &settings->pick, &self->drilled, &run->cause));
    else self->snapped = pick_or_snap(run, line->pixel);

    if (settings->json) {
        json_begin_object(&run->json, NULL);
        json_vec2(&run->json, "pixel", line->pixel);
        if (line->has_time) json_number(&run->json, "time", line->time);
    } else {
        app_say(&run->out, "%g,%g", line->pixel.x, line->pixel.y);
        if (line->has_time) app_say(&run->out, " at %g s", line->time);
    }

    bool found = self->snapped.hit.kind != GP_HIT_NONE;
    if (settings->all) add_hits(self, self->drilled.items, self->drilled.count);
    else add_hits(self, &self->snapped.hit, found);
    add_drags(run, line->pixel);
    mark_dot(run, &self->marked, found ? self->snapped.pixel : line->pixel);
    end_answer(run);
}

static void answer_ray(picking *self, gp_ray ray)
{
    invocation *run = self->run;
    const app_settings *settings = &run->settings;
    gp_picker *picker = invocation_picker(run);
    gp_hit hit;
    check(run, settings->all
                   ? gp_drill_ray(picker, ray, &settings->pick, &self->drilled, &run->cause)
                   : gp_pick_ray(picker, ray, &settings->pick, &hit, &run->cause));
    if (settings->json) {
        json_begin_object(&run->json, NULL);
        json_begin_object(&run->json, "ray");
        json_vec3(&run->json, "origin", ray.origin);
        json_vec3(&run->json, "direction", ray.direction);
        json_end_object(&run->json);
    } else {
        app_say(&run->out, "from %s along %s", app_xyz(ray.origin).text,
                app_xyz(ray.direction).text);
    }
    if (settings->all) add_hits(self, self->drilled.items, self->drilled.count);
    else add_hits(self, &hit, hit.kind != GP_HIT_NONE);
    end_answer(run);
}

static void answer_input(picking *self, double usual_time)
{
    invocation *run = self->run;
    if (isatty(STDIN_FILENO) && !run->settings.quiet)
        fputs("Type a pixel a line, as `X Y` or `X Y TIME`. Ctrl-D ends.\n", stderr);
    line_reader *reader = app_zeroed(1, sizeof *reader);
    for (pixel_line line; read_pixel_line(run, reader, &line);) {
        invocation_set_time(run, line.has_time ? line.time : usual_time);
        answer_pixel(self, &line);
    }
    free(reader);
}

gp_snapped pick_or_snap(invocation *run, gp_vec2 pixel)
{
    const app_settings *settings = &run->settings;
    const gp_camera *camera = &run->stage.camera;
    gp_snapped found = {.kind = GP_SNAP_SURFACE, .pixel = pixel};
    gp_picker *picker = invocation_picker(run);
    if (settings->snap)
        check(run, gp_snap(picker, camera, pixel, &settings->snaps, &found, &run->cause));
    else if (settings->method != APP_METHOD_GPU)
        check(run, gp_pick(picker, camera, pixel, &settings->pick, &found.hit, &run->cause));
    /* Vertices and edges are found on the CPU under either method. */
    if (settings->method == APP_METHOD_GPU && found.kind == GP_SNAP_SURFACE)
        gpu_pick(run, pixel, &found.hit);
    return found;
}

void command_pick(invocation *run)
{
    const app_settings *settings = &run->settings;
    for (size_t i = 0; i < settings->operands.count; i++) operand_pixel(run, i);
    frames list;
    open_one_frame(run, &list);

    picking self = {.run = run};
    for (size_t i = 0; i < settings->operands.count; i++)
        answer_pixel(&self, &(pixel_line){.pixel = operand_pixel(run, i)});
    for (size_t i = 0; i < settings->rays.count; i += 6)
        answer_ray(&self, ray_of(settings->rays.items + i));
    if (!settings->operands.count && !settings->rays.count) answer_input(&self, list.time);
    picture_write(run, settings->output, &self.marked);
    gp_hits_free(&self.drilled);
    gp_face_free(&self.face);
    frames_close(run, &list);
}
