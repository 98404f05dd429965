/* These are warnings and not errors, so that one list of options can serve every command. */
#include "unused.h"

#include "options.h"

#include <stdlib.h>
#include <string.h>

#define LIGHTING                                                                                   \
    "environment exposure physical-lights tone-mapping edges cut-outlines ground-shadow"
#define HIGHLIGHT_STYLE "highlight-fill highlight-outline highlight-width"
#define PICTURE "color background highlight samples show " HIGHLIGHT_STYLE " " LIGHTING
#define DRAWN_SIZES "point-size line-width"
#define HIT_RULE "pass block hover through-glass back-faces radius blend-threshold"
#define CAMERA "size eye target up from frame fov ortho near far camera"

static bool is_listed(const char *names, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); at += length)
        if ((at == names || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
    return false;
}

typedef struct finder {
    const app_settings *settings;
    app_text *text;
    bool *named; /* for each option */
} finder;

static void unused_if(finder *self, bool condition, const char *names, const char *reason)
{
    size_t count = 0;
    for (size_t i = 0; condition && i < app_option_count; i++) {
        const app_option *option = &app_options[i];
        if (!(option->commands & self->settings->command) || self->named[i] ||
            !is_listed(names, option->name) || !app_given(self->settings, option->name))
            continue;
        self->named[i] = true;
        app_say(self->text, "%s--%s", count++ ? ", " : "glpick: warning: ", option->name);
    }
    if (count) app_say(self->text, " %s no effect %s\n", count > 1 ? "have" : "has", reason);
}

static bool adds_up(const app_option *option)
{
    app_reader *read = option->kind->read;
    if (read == app_read_name) return strcmp(option->name, "camera") != 0;
    if (read == app_read_list) return option->kind->variant == APP_LIST_APPEND;
    return read == app_read_words || read == app_read_choices || read == app_read_clip ||
           read == app_read_transform || read == app_read_edit;
}

static void warn_of_replaced(const app_settings *settings, app_text *text)
{
    const app_typed **last = app_zeroed(app_option_count, sizeof(app_typed *));
    for (size_t i = settings->typed_count; i--;) {
        const app_typed *typed = &settings->typed[i];
        if (!typed->value || adds_up(typed->option)) continue;
        const app_typed **used = &last[typed->option - app_options];
        const char *name = typed->option->name;
        bool for_each_file = typed->option->kind->read == app_read_class;
        if (!*used || (for_each_file && (*used)->file != typed->file)) *used = typed;
        else if (strcmp((*used)->value, typed->value) != 0)
            app_say(text, "glpick: warning: --%s %s has no effect, since --%s %s replaces it\n",
                    name, typed->value, name, (*used)->value);
    }
    free(last);
}

void app_warn_of_unused(const app_settings *settings, app_text *text)
{
    warn_of_replaced(settings, text);
    finder self = {settings, text, app_zeroed(app_option_count, sizeof(bool))};
    app_command command = settings->command;
    bool undrawn =
        command & (APP_PICK | APP_SELECT | APP_MEASURE | APP_LOCATE) && !settings->output;
    bool colorless = !(settings->layers & (1U << APP_LAYER_COLOR | 1U << APP_LAYER_ALL));
    bool only_rays = settings->rays.count && !settings->operands.count;

    unused_if(&self, command == APP_INFO, "variant ghost pass block color opacity clip cap hidden",
              "on what `glpick info` lists");
    unused_if(&self, command == APP_INFO && !settings->json, CAMERA,
              "without --json, which lists the view");
    unused_if(&self, command == APP_RENDER && settings->draw.show == GP_SHOW_PICTURE, HIT_RULE,
              "on a picture");
    unused_if(&self, command & (APP_MAP | APP_LOCATE), "hover",
              "here, where visibility alone counts");
    unused_if(&self, command == APP_MAP && colorless, PICTURE, "without the color layer");
    unused_if(&self, command & (APP_MAP | APP_SELECT) && settings->pick.radius > 0, "radius",
              "unless it is 0; --point-size and --line-width set the size here");
    unused_if(&self, undrawn, command == APP_SELECT ? PICTURE : PICTURE " " DRAWN_SIZES,
              "without -o, which draws the picture");
    unused_if(&self, only_rays && undrawn, CAMERA, "on --ray, which has no camera");
    unused_if(&self, only_rays, "radius", "on --ray, which hits triangles only");
    unused_if(&self, settings->through, "back-faces", "with --through");
    unused_if(&self, command & (APP_RENDER | APP_MAP) && !settings->highlights.count,
              HIGHLIGHT_STYLE, "without --highlight");
    unused_if(&self, settings->draw.show != GP_SHOW_PICTURE, "color " LIGHTING,
              "on the ids that --show draws");

    unused_if(&self, settings->dataset, "no-preview", "with --dataset, which has no preview");
    unused_if(&self, settings->file_count && settings->files[0].from_views,
              "scale rotate place class", "without a file before it");

    bool aimed = app_given(settings, "eye") && app_given(settings, "target");
    unused_if(&self, aimed, "frame", "with both --eye and --target");
    unused_if(&self, app_given(settings, "times") && (aimed || app_given(settings, "camera")),
              "time", "with --times, unless the model is framed at that time");
    unused_if(&self, !settings->file_count,
              "scene animation time variant camera frame scale rotate place hide only ghost pass "
              "block color opacity highlight clip cap",
              "without a file");
    free(self.named);
}
