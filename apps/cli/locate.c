#include "locate.h"

#include "frames.h"
#include "hit.h"
#include "picture.h"

#include <stdlib.h>
#include <string.h>

typedef struct placed_anchor {
    gp_placement placement;
    gp_anchor anchor;
} placed_anchor;

/* `glpick pick` puts the placement in front, as in "1:", when there are several files. */
static placed_anchor read_anchor(invocation *run, const char *text)
{
    placed_anchor read = {0};
    size_t digits = strspn(text, "0123456789");
    bool placed = digits && digits < 9 && text[digits] == ':';
    if (placed) read.placement = (gp_placement)strtol(text, NULL, 10);
    if (gp_anchor_from_text(placed ? text + digits + 1 : text, &read.anchor, &run->cause))
        fail(run, APP_USAGE, "'%s': %s", text, run->cause.message);
    if ((size_t)read.placement >= run->settings.file_count)
        fail(run, APP_USAGE, "'%s' is on file %d, counting from 0, which is not given", text,
             read.placement);
    return read;
}

static void locate(invocation *run, const placed_anchor *placed, size_t number, marks *marked)
{
    app_text *out = &run->out;
    gp_anchor_state state;
    if (gp_anchor_locate(invocation_picker(run), placed->placement, &placed->anchor,
                         &run->stage.camera, &run->settings.pick, &state, &run->cause))
        fail(run, APP_UNUSABLE, "%s: anchor %zu: %s", run->settings.files[placed->placement].path,
             number + 1, run->cause.message);
    if (!state.hidden) mark_dot(run, marked, state.pixel);
    if (!run->settings.json) {
        app_say(out, "at %g s: ", run->stage.time);
        app_say_object(out, run->stage.scene, placed->placement, placed->anchor.node,
                       placed->anchor.instance);
        app_say(out, ", position %s, normal %s, ", app_xyz(state.position).text,
                app_xyz(state.normal).text);
        if (!state.in_view) app_say(out, "out of view\n");
        else
            app_say(out, "pixel %g,%g%s\n", state.pixel.x, state.pixel.y,
                    state.hidden ? ", hidden" : "");
        return;
    }
    app_json *json = &run->json;
    json_begin_object(json, NULL);
    json_vec3(json, "position", state.position);
    json_vec3(json, "normal", state.normal);
    if (state.in_view) json_vec2(json, "pixel", state.pixel);
    else json_null(json, "pixel");
    json_bool(json, "hidden", state.hidden);
    json_end_object(json);
}

void command_locate(invocation *run)
{
    const app_settings *settings = &run->settings;
    size_t count = settings->operands.count;
    if (!count) fail(run, APP_USAGE, "give an anchor, from `glpick pick --anchor`");
    placed_anchor *anchors = app_zeroed(count, sizeof *anchors);
    picture_check(run);
    frames list;
    frames_open(run, &list);
    for (size_t i = 0; i < count; i++) anchors[i] = read_anchor(run, settings->operands.items[i]);
    if (settings->output && list.end - list.first != 1)
        fail(run, APP_USAGE, "-o draws one frame; choose it with --range N");

    marks marked = {0};
    for (size_t frame = list.first; frame < list.end; frame++) {
        frames_show(run, &list, frame);
        if (settings->json) {
            json_begin_object(&run->json, NULL);
            json_integer(&run->json, "frame", (int64_t)frame);
            json_number(&run->json, "time", run->stage.time);
            json_begin_array(&run->json, "anchors");
        }
        for (size_t i = 0; i < count; i++) locate(run, &anchors[i], i, &marked);
        if (settings->json) {
            json_end_array(&run->json);
            json_end_object(&run->json);
            json_end_line(&run->json);
        }
        flush_if_full(run);
    }
    picture_write(run, settings->output, &marked);
    frames_close(run, &list);
    free(anchors);
}
