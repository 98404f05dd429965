/* A workload or a file under measurement, and what its figures share. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "peer.h"
#include "support.h"
#include "workloads.h"

enum { PIXEL_COUNT = 100000, HOVER_COUNT = 10000, WARM_SETTING_COUNT = 4 };

/* The `kind` of a subject that is a file. */
#define SUBJECT_FILE WORKLOAD_COUNT

typedef struct plan {
    double scale;
    uint32_t rounds;
    bool quick;          /* try only the likeliest of Embree's settings */
    const char *program; /* the command line */
} plan;

typedef struct subject {
    plan plan;
    workload kind;
    char name[64];
    char *folder; /* of a file */
    gp_bytes bytes;
    gp_model *model;
    gp_scene *scene;
    double time; /* in the first clip, for the figures that hold still */
    float size;  /* the longest side of its bounds */
    gp_camera camera;
    gp_pick_options options;
    arrays arrays;
    gp_vec2 *pixels; /* PIXEL_COUNT random ones that hit */
    gp_picker *prepared;
    peer *warm_peers[WARM_SETTING_COUNT];
} subject;

void subject_generate(subject *s, const plan *how, workload kind);
void subject_open(subject *s, const plan *how, const char *path);
void subject_close(subject *s);

/* Each makes a new one: a model from the bytes, a scene posed at `time`, a picker on one thread. */
gp_model *subject_load(const subject *s);
gp_scene *subject_place(const subject *s, gp_model *model);
gp_picker *new_picker(gp_scene *scene, gp_tier max_tier);

/* These two belong to the subject. The peer is NULL when its setting is not worth trying. */
gp_picker *subject_prepared(subject *s);
peer *subject_warm_peer(subject *s, uint32_t index);
extern const setting warm_settings[WARM_SETTING_COUNT];

static inline answer subject_pick(const subject *s, gp_picker *picker, gp_vec2 pixel)
{
    gp_hit hit;
    gp_error error;
    if (gp_pick(picker, &s->camera, pixel, &s->options, &hit, &error) != GP_OK)
        bench_require(false, &error);
    return (answer){hit.node, hit.element, (float)hit.distance};
}

#endif
