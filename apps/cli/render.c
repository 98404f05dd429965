#include "render.h"

#include "files.h"
#include "frames.h"
#include "picture.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Where a frame's number goes: at %d or %04d, else before .png, else in the folder. */
static void frame_path(app_text *path, const char *pattern, size_t index)
{
    const char *cut = pattern + strlen(pattern), *rest = ".png", *joint = "/";
    const char *mark = strrchr(pattern, '%');
    size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
    int width = 6;
    if (mark && digits <= 2 && mark[1 + digits] == 'd') {
        width = (int)strtol(mark + 1, NULL, 10);
        cut = mark;
        rest = mark + 2 + digits;
        joint = "";
    } else if (cut - pattern >= 4 && !strcasecmp(cut - 4, ".png")) {
        rest = cut -= 4;
        joint = "-";
    }
    char number[128];
    int length = snprintf(number, sizeof number, "%s%0*zu", joint, width, index);
    app_text_clear(path);
    app_text_add(path, pattern, (size_t)(cut - pattern));
    app_text_add(path, number, (size_t)length);
    app_text_add(path, rest, strlen(rest));
}

static void make_folder_of(invocation *run, char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash || slash == path) return;
    *slash = '\0';
    must(run, app_make_folder(path, &run->error));
    *slash = '/';
}

static void render_sequence(invocation *run, frames *list)
{
    const app_settings *settings = &run->settings;
    if (!strcmp(settings->output, "-"))
        fail(run, APP_USAGE, "-o -: a sequence needs a name or a folder");
    app_text path = {0};
    for (size_t i = list->first; i < list->end; i++) {
        frame_path(&path, settings->output, i);
        bool wanted = !settings->resume || access(path.data, F_OK) != 0;
        if (wanted) {
            frames_show(run, list, i);
            must(run, gpu_open(run));
            make_folder_of(run, path.data);
            picture_write(run, path.data, &(marks){0});
        }
        frames_advance(run, list, wanted);
    }
    app_text_free(&path);
}

void command_render(invocation *run)
{
    if (!run->settings.output) fail(run, APP_USAGE, "name the picture with -o OUT.png");
    picture_check(run);
    frames list;
    frames_open(run, &list);
    if (list.numbered) render_sequence(run, &list);
    else picture_write(run, run->settings.output, &(marks){0});
    frames_close(&list);
}
