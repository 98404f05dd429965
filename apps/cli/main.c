#include "arguments.h"
#include "files.h"
#include "gpu.h"
#include "help.h"
#include "info.h"
#include "locate.h"
#include "map.h"
#include "measure.h"
#include "pick.h"
#include "render.h"
#include "select.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void say_version(app_text *out)
{
    app_say(out, "glpick %s\ncodecs:", gp_version());
    for (uint32_t i = 0; gp_codec_name(i); i++) app_say(out, " %s", gp_codec_name(i));
    app_say(out, "%s\nrenderer: %s\n", gp_codec_name(0) ? "" : " none", CLI_RENDER ? "yes" : "no");
}

/* The viewer is a program of its own, so that this one needs no window system. */
static _Noreturn void run_viewer(invocation *run, char **arguments)
{
    static char viewer[] = "glpick-view";
    char path[PATH_MAX + sizeof viewer];
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    arguments[0] = viewer;
    signal(SIGPIPE, SIG_DFL);
    if (slash) {
        memcpy(slash + 1, viewer, sizeof viewer);
        execv(path, arguments);
    }
    execvp(viewer, arguments);
    fail(run, APP_UNUSABLE,
         "cannot run %s from beside glpick or from PATH: %s. It is built where GLFW and Dear ImGui "
         "are installed; `glpick render` and `glpick pick` need no window",
         viewer, strerror(errno));
}

static void run_command(invocation *run, app_command command, int count, char **arguments)
{
    must(run, app_settings_parse(&run->settings, command, count - 1, arguments + 1, &run->error));
    if (run->settings.help) {
        app_help(&run->out, command);
        return;
    }
    if (run->settings.output) app_outputs_guard();
    switch (command) {
    case APP_INFO: command_info(run); break;
    case APP_PICK: command_pick(run); break;
    case APP_RENDER: command_render(run); break;
    case APP_SELECT: command_select(run); break;
    case APP_MEASURE: command_measure(run); break;
    case APP_LOCATE: command_locate(run); break;
    case APP_MAP: command_map(run); break;
    case APP_VIEW: run_viewer(run, arguments);
    }
}

int main(int argc, char **argv)
{
    invocation run = {.json.text = &run.out};
    signal(SIGPIPE, SIG_IGN); /* a write fails instead, and drafts are cleared away */
    if (argc < 2) {
        app_help(&run.out, 0);
        fputs(run.out.data, stderr);
        app_text_free(&run.out);
        return APP_USAGE;
    }
    const char *first = argv[1];
    app_command command = app_command_named(first);
    bool asks_version = !strcmp(first, "--version") || !strcmp(first, "-V");
    bool asks_help = !strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help");
    app_command topic = asks_help && argc > 2 ? app_command_named(argv[2]) : 0;
    if (command) run_command(&run, command, argc - 1, argv + 1);
    else if (asks_version && argc == 2) say_version(&run.out);
    else if (asks_help && argc == (topic ? 3 : 2)) app_help(&run.out, topic);
    else if (asks_version || topic)
        fail(&run, APP_USAGE, "%s takes no '%s'", first, argv[argc - 1]);
    else
        fail(&run, APP_USAGE,
             "'%s' is not a command; begin with info, pick, render, select, measure, locate, map "
             "or view",
             asks_help ? argv[2] : first);
    gpu_close(&run);
    invocation_close(&run);
    return 0;
}
