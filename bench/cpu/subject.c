#include "subject.h"

#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const setting warm_settings[WARM_SETTING_COUNT] = {
    {"flat, medium", LAYOUT_FLAT, RTC_BUILD_QUALITY_MEDIUM, RTC_SCENE_FLAG_NONE},
    {"flat, high", LAYOUT_FLAT, RTC_BUILD_QUALITY_HIGH, RTC_SCENE_FLAG_NONE},
    {"flat, low", LAYOUT_FLAT, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_NONE},
    {"instanced, high", LAYOUT_INSTANCED, RTC_BUILD_QUALITY_HIGH, RTC_SCENE_FLAG_NONE},
};

static void keep(void *user, const void *data)
{
    (void)user, (void)data;
}

gp_model *subject_load(const subject *s)
{
    gp_error error;
    gp_model *model = gp_model_load((gp_bytes){s->bytes.data, s->bytes.size, keep, NULL},
                                    &(gp_load_options){.root = s->folder}, &error);
    bench_require(model != NULL, &error);
    return model;
}

gp_scene *subject_place(const subject *s, gp_model *model)
{
    gp_error error;
    gp_scene *scene = gp_scene_create(NULL, &error);
    bench_require(scene && gp_scene_add(scene, model, NULL, NULL, &error) == GP_OK, &error);
    if (gp_model_animation(model, 0))
        bench_require(gp_scene_set_animation(scene, 0, 0, s->time, &error) == GP_OK, &error);
    return scene;
}

gp_picker *new_picker(gp_scene *scene, gp_tier max_tier)
{
    gp_error error;
    gp_picker_options options = {.max_tier = max_tier, .threads.count = 1};
    gp_picker *picker = gp_picker_create(scene, &options, &error);
    bench_require(picker != NULL, &error);
    return picker;
}

gp_picker *subject_prepared(subject *s)
{
    if (!s->prepared) {
        gp_error error;
        s->prepared = new_picker(s->scene, GP_TIER_DEFAULT);
        bench_require(gp_picker_prepare(s->prepared, GP_TIER_FLAT, &error) == GP_OK, &error);
    }
    return s->prepared;
}

peer *subject_warm_peer(subject *s, uint32_t index)
{
    if ((s->plan.quick && index > 0) || !peer_suits(&warm_settings[index], &s->arrays)) return NULL;
    if (!s->warm_peers[index])
        s->warm_peers[index] = peer_create(&warm_settings[index], &s->arrays);
    return s->warm_peers[index];
}

/* Embree decides what hits, so that a hole in glpick's answers cannot hide. */
static void choose_pixels(subject *s)
{
    static const setting rough = {"", LAYOUT_FLAT, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_NONE};
    peer *tracer = s->arrays.item_count ? peer_create(&rough, &s->arrays) : NULL;
    s->pixels = bench_allocate(PIXEL_COUNT, sizeof *s->pixels);
    uint64_t seed = 5;
    for (uint32_t count = 0, tries = 0; count < PIXEL_COUNT; tries++) {
        if (tries > 1000 * (count + 100)) bench_fail("%s is too small in its own view", s->name);
        gp_vec2 *pixel = &s->pixels[count];
        pixel->x = bench_random(&seed, 0, s->camera.width);
        pixel->y = bench_random(&seed, 0, s->camera.height);
        count += !tracer || peer_pick(tracer, &s->camera, *pixel).node != GP_NONE;
    }
    peer_destroy(tracer);
}

static void set_up(subject *s)
{
    s->model = subject_load(s);
    const gp_animation *clip = gp_model_animation(s->model, 0);
    if (clip) s->time = clip->start + 0.37 * (clip->end - clip->start);
    s->scene = subject_place(s, s->model);
    s->arrays = arrays_read(s->scene);
    s->options.identity_only = true;
    gp_error error;
    gp_box box;
    gp_scene_bounds(s->scene, GP_NONE, GP_NONE, &box, NULL);
    s->size =
        (float)fmax(fmax(box.max.x - box.min.x, box.max.y - box.min.y), box.max.z - box.min.z);
    gp_status status = s->kind == SUBJECT_FILE ? gp_scene_frame(s->scene, NULL, &s->camera, &error)
                                               : gp_camera_look_at(WORKLOAD_EYE, (gp_vec3){0}, NULL,
                                                                   &s->camera, &error);
    bench_require(status == GP_OK, &error);
    choose_pixels(s);
}

void subject_generate(subject *s, const plan *how, workload kind)
{
    *s = (subject){.plan = *how, .kind = kind, .bytes = workload_generate(kind, how->scale)};
    snprintf(s->name, sizeof s->name, "%s", workload_name(kind));
    set_up(s);
}

/* Embree has no alpha test, so glpick is spared its own: the key that asks for one is renamed. */
static void make_opaque(char *bytes, size_t size)
{
    static const char key[] = "\"alphaMode\"";
    for (char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), key, strlen(key)));)
        at[1] = '_';
}

void subject_open(subject *s, const plan *how, const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0) bench_fail("cannot read %s", path);
    size_t size = (size_t)status.st_size;
    char *bytes = bench_allocate(size, 1);
    if (fread(bytes, 1, size, file) != size) bench_fail("cannot read %s", path);
    fclose(file);
    make_opaque(bytes, size);

    *s = (subject){.plan = *how,
                   .kind = SUBJECT_FILE,
                   .bytes = {bytes, size, bench_free, NULL},
                   .options = {.purpose = GP_PURPOSE_SEE, .back_faces = true, .radius = -1}};
    char *copy = strdup(path);
    snprintf(s->name, sizeof s->name, "%s", basename(copy));
    s->folder = strdup(dirname(copy));
    free(copy);
    s->name[strcspn(s->name, ".|")] = '\0';
    set_up(s);
    if (s->arrays.item_count == 0) bench_fail("%s has no triangles", path);
}

void subject_close(subject *s)
{
    for (uint32_t i = 0; i < WARM_SETTING_COUNT; i++) peer_destroy(s->warm_peers[i]);
    gp_picker_destroy(s->prepared);
    arrays_free(&s->arrays);
    gp_scene_destroy(s->scene);
    gp_model_release(s->model);
    s->bytes.release(s->bytes.user, s->bytes.data);
    free(s->pixels);
    free(s->folder);
}
