/* Measures glpick beside Embree, and prints a Markdown table. docs/speed.md has the method. */
#include "figures.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: cpu [OPTION...] [FILE...]\n"
    "  --figure LIST    first, slowest, process, moving, set, warm, hovered, memory, map,\n"
    "                   ray, batch, coherent, build, pose, ray-threads, own, edits,\n"
    "                   closest, threads, region, points (default: all)\n"
    "  --workload LIST  dense, dense-shuffled, assembly, crowd, character, character-shuffled,\n"
    "                   cloud, or all (default: all, or none when there are files)\n"
    "  --rounds N       report the best of N (5)\n"
    "  --scale X        make the workloads X times their full size (1)\n"
    "  --quick          try only the likeliest of Embree's settings\n"
    "Example: cpu --figure first,warm --workload dense --quick\n";

typedef enum scope { FOR_TRIANGLES, FOR_SHUFFLED_TOO, FOR_POINTS } scope;

static const struct figure {
    const char *name;
    void (*measure)(subject *s);
    scope scope;
} figures[] = {
    {"first", measure_first, FOR_SHUFFLED_TOO},
    {"slowest", measure_slowest, FOR_SHUFFLED_TOO},
    {"process", measure_process, FOR_TRIANGLES},
    {"moving", measure_moving, FOR_SHUFFLED_TOO},
    {"set", measure_set, FOR_TRIANGLES},
    {"warm", measure_warm, FOR_TRIANGLES},
    {"hovered", measure_hovered, FOR_SHUFFLED_TOO},
    {"ray", measure_ray, FOR_TRIANGLES},
    {"batch", measure_batch, FOR_TRIANGLES},
    {"coherent", measure_coherent, FOR_TRIANGLES},
    {"build", measure_build, FOR_TRIANGLES},
    {"pose", measure_pose, FOR_TRIANGLES},
    {"ray-threads", measure_ray_threads, FOR_TRIANGLES},
    {"own", measure_own, FOR_SHUFFLED_TOO},
    {"edits", measure_edits, FOR_TRIANGLES},
    {"closest", measure_closest, FOR_TRIANGLES},
    {"memory", measure_memory, FOR_TRIANGLES},
    {"map", measure_map, FOR_TRIANGLES},
    {"threads", measure_threads, FOR_TRIANGLES},
    {"region", measure_region, FOR_TRIANGLES},
    {"points", measure_points, FOR_POINTS},
};

static const char *figure_name(uint32_t index)
{
    return index < COUNT_OF(figures) ? figures[index].name : NULL;
}

static const char *scene_name(uint32_t index)
{
    return index < WORKLOAD_COUNT ? workload_name(index) : NULL;
}

/* A bit for each name in a list with commas. */
static uint32_t parse_list(char *list, const char *(*name_of)(uint32_t))
{
    if (strcmp(list, "all") == 0) return UINT32_MAX;
    uint32_t chosen = 0;
    for (const char *word; (word = strsep(&list, ","));) {
        uint32_t index = 0;
        while (name_of(index) && strcmp(name_of(index), word) != 0) index++;
        if (!name_of(index)) bench_fail("nothing is named \"%s\"\n%s", word, usage);
        chosen |= 1U << index;
    }
    return chosen;
}

/* Those of the chosen figures that may apply. */
static uint32_t figures_for(workload kind, uint32_t chosen)
{
    bool shuffled = kind == WORKLOAD_DENSE_SHUFFLED || kind == WORKLOAD_CHARACTER_SHUFFLED;
    uint32_t fitting = 0;
    for (uint32_t i = 0; i < COUNT_OF(figures); i++)
        if ((figures[i].scope == FOR_POINTS) == (kind == WORKLOAD_CLOUD) &&
            (!shuffled || figures[i].scope == FOR_SHUFFLED_TOO))
            fitting |= 1U << i;
    return fitting & chosen;
}

static void measure(subject *s, uint32_t chosen)
{
    for (uint32_t i = 0; i < COUNT_OF(figures); i++)
        if (figures_for(s->kind, chosen) >> i & 1) figures[i].measure(s);
    subject_close(s);
}

int main(int count, char **arguments)
{
    static const struct option options[] = {{"figure", required_argument, NULL, 'f'},
                                            {"workload", required_argument, NULL, 'w'},
                                            {"rounds", required_argument, NULL, 'r'},
                                            {"scale", required_argument, NULL, 's'},
                                            {"quick", no_argument, NULL, 'q'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    plan how = {.scale = 1, .rounds = 5, .program = GLPICK_PROGRAM};
    uint32_t chosen = UINT32_MAX, workloads = 0;
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        switch (option) {
        case 'f': chosen = parse_list(optarg, figure_name); break;
        case 'w': workloads = parse_list(optarg, scene_name); break;
        case 'r': how.rounds = (uint32_t)strtoul(optarg, NULL, 10); break;
        case 's': how.scale = strtod(optarg, NULL); break;
        case 'q': how.quick = true; break;
        default: fputs(usage, option == 'h' ? stdout : stderr); return option == 'h' ? 0 : 2;
        }
    }
    if (how.rounds < 1 || how.rounds > 1000 || !(how.scale > 0 && how.scale <= 50))
        bench_fail("--rounds must be from 1 to 1000, and --scale above 0 and at most 50");
    if (!workloads && optind == count) workloads = UINT32_MAX;

    printf("glpick %s beside Embree %s, best of %u, at scale %g%s.\n\n", gp_version(), peer_start(),
           how.rounds, how.scale, how.quick ? ", with Embree's settings untried" : "");
    print_header();
    subject s;
    for (workload kind = 0; kind < WORKLOAD_COUNT; kind++) {
        if (!(workloads >> kind & 1) || !figures_for(kind, chosen)) continue;
        subject_generate(&s, &how, kind);
        measure(&s, chosen);
    }
    for (int i = optind; i < count; i++) {
        subject_open(&s, &how, arguments[i]);
        measure(&s, chosen);
    }
    if (!all_agreed()) bench_fail("the answers differ in the rows that say so");
    return 0;
}
