/* The figures of a cold start. */
#include "figures.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const setting settings[] = {
    {"lazy, low", LAYOUT_LAZY, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_NONE},
    {"lazy, medium", LAYOUT_LAZY, RTC_BUILD_QUALITY_MEDIUM, RTC_SCENE_FLAG_NONE},
    {"instanced, low", LAYOUT_INSTANCED, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_NONE},
    {"flat, low", LAYOUT_FLAT, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_NONE},
    {"flat, low, compact", LAYOUT_FLAT, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_COMPACT},
    {"flat, low, dynamic", LAYOUT_FLAT, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_DYNAMIC},
    {"flat, medium", LAYOUT_FLAT, RTC_BUILD_QUALITY_MEDIUM, RTC_SCENE_FLAG_NONE},
};

/* Returns the answer, and keeps the time in the row if it is the best so far. */
static answer peer_first_pick(const subject *s, const setting *how, row *result)
{
    double start = bench_cpu_time();
    peer *tracer = peer_create(how, &s->arrays);
    answer found = peer_pick(tracer, &s->camera, s->pixels[0]);
    if (keep_least(&result->theirs, bench_cpu_time() - start)) result->setting = how->name;
    found = peer_name(tracer, found);
    peer_destroy(tracer);
    return found;
}

/* A setting that is far behind is not tried twice. */
static const setting *fastest_setting(const subject *s, row *result)
{
    const setting *best = NULL;
    for (const setting *how = settings; how < settings + COUNT_OF(settings); how++) {
        if (!peer_suits(how, &s->arrays) || (best && s->plan.quick)) continue;
        row trial = new_row(NULL);
        for (int i = 0; i < 3 && (i == 0 || trial.theirs < 2 * result->theirs); i++)
            peer_first_pick(s, how, &trial);
        if (keep_least(&result->theirs, trial.theirs)) best = how, result->setting = how->name;
    }
    return best;
}

void measure_first(subject *s)
{
    row whole = new_row("First pick, from the file's bytes");
    const setting *how = fastest_setting(s, &whole);
    double once_loaded = INFINITY;
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        answer theirs = peer_first_pick(s, how, &whole);
        double start = bench_cpu_time();
        gp_model *model = subject_load(s);
        double loaded = bench_cpu_time();
        gp_scene *scene = subject_place(s, model);
        gp_picker *picker = new_picker(scene, GP_TIER_DEFAULT);
        answer ours = subject_pick(s, picker, s->pixels[0]);
        double end = bench_cpu_time();
        keep_least(&whole.ours, end - start);
        keep_least(&once_loaded, end - loaded);
        if (round == 0) compare(s, ours, theirs, &whole.answers);
        gp_picker_destroy(picker);
        gp_scene_destroy(scene);
        gp_model_release(model);
    }
    print_row(s, &whole);

    /* Where parsing or decompressing is most of the work, which Embree does not do. */
    whole.figure = "First pick, from the loaded model";
    whole.ours = once_loaded;
    print_row(s, &whole);
}

/* The picks are the same in every round, so each has a best time of its own. */
void measure_slowest(subject *s)
{
    if (s->kind != WORKLOAD_DENSE && s->kind != WORKLOAD_DENSE_SHUFFLED) return;
    row result = new_row("Slowest of the first 10,000 picks");
    const setting *how = fastest_setting(s, &result);
    double *times = bench_allocate(HOVER_COUNT, sizeof *times);
    for (uint32_t i = 0; i < HOVER_COUNT; i++) times[i] = INFINITY;
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        peer_first_pick(s, how, &result);
        gp_model *model = subject_load(s);
        gp_scene *scene = subject_place(s, model);
        gp_picker *picker = new_picker(scene, GP_TIER_DEFAULT);
        for (uint32_t i = 0; i < HOVER_COUNT; i++) {
            double start = bench_cpu_time();
            subject_pick(s, picker, s->pixels[i]);
            keep_least(&times[i], bench_cpu_time() - start);
        }
        gp_picker_destroy(picker);
        gp_scene_destroy(scene);
        gp_model_release(model);
    }
    result.ours = 0;
    for (uint32_t i = 0; i < HOVER_COUNT; i++) result.ours = fmax(result.ours, times[i]);
    free(times);
    print_row(s, &result);
}

/* Returns the command's processor time, and what it wrote to both of its outputs. */
static double run(char *const *command, char *output, size_t capacity)
{
    FILE *captured = tmpfile();
    if (!captured) bench_fail("cannot make a temporary file");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(captured), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(captured), STDERR_FILENO);
    pid_t child;
    int status;
    struct rusage usage;
    if (posix_spawnp(&child, command[0], &actions, NULL, command, environ) != 0 ||
        wait4(child, &status, 0, &usage) < 0)
        bench_fail("cannot run %s", command[0]);
    posix_spawn_file_actions_destroy(&actions);
    rewind(captured);
    output[fread(output, 1, capacity - 1, captured)] = '\0';
    fclose(captured);
    if (status != 0) bench_fail("%s failed: %s", command[0], output);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

static double field(const char *output, const char *key)
{
    const char *at = strstr(output, key);
    if (!at) bench_fail("no %s in %s", key, output);
    return strtod(at + strlen(key), NULL);
}

void measure_process(subject *s)
{
    if (s->kind != WORKLOAD_DENSE) return;
    char path[] = "/tmp/glpick-bench-XXXXXX", pixel[64], output[4096];
    close(mkstemp(path));
    bench_write_file(path, s->bytes.data, s->bytes.size);
    snprintf(pixel, sizeof pixel, "%.17g,%.17g", s->pixels[0].x, s->pixels[0].y);
    /* A child inherits this process's peak memory, so a small one stands between. */
    char *const watched[] = {"time", "--format=peak:%M", (char *)s->plan.program, "pick",   path,
                             pixel,  "--eye=0,0,2",      "--target=0,0,0",        "--json", NULL};

    row speed = new_row("The whole `glpick pick` process");
    const setting *how = fastest_setting(s, &speed);
    answer theirs = {0};
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        theirs = peer_first_pick(s, how, &speed);
        keep_least(&speed.ours, run(watched + 2, output, sizeof output));
    }
    run(watched, output, sizeof output);
    unlink(path);
    answer ours = {(int32_t)field(output, "\"node\":"), (uint32_t)field(output, "\"element\":"),
                   (float)field(output, "\"distance\":")};
    compare(s, ours, theirs, &speed.answers);
    print_row(s, &speed);
    print_row(s,
              &(row){"Peak memory of that process", UNIT_BYTES, 1024 * field(output, "peak:"),
                     1.5 * (double)s->bytes.size + 10e6, .peer = "1.5 times the file, plus 10 MB"});
}
