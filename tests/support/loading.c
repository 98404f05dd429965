#include "loading.h"

#include <stdio.h>
#include <stdlib.h>

static void append_json(test_text *text, const char *json)
{
    for (; *json; json++) test_append(text, *json == '\'' ? "\"" : json, 1);
}

test_text test_json(const char *members)
{
    test_text text = {0};
    append_json(&text, "{'asset':{'version':'2.0'},");
    append_json(&text, members);
    append_json(&text, "}");
    return text;
}

static void add_to_word(char *word, size_t amount)
{
    uint32_t value = 0;
    memcpy(&value, word, sizeof value);
    value += (uint32_t)amount;
    memcpy(word, &value, sizeof value);
}

test_text test_edit(test_text file, const char *old, const char *replacement)
{
    bool glb = memcmp(file.data, "glTF", 4) == 0;
    test_text wanted = {0}, edited = {0};
    append_json(&wanted, old);
    const char *at = strstr(file.data + (glb ? 20 : 0), wanted.data);
    REQUIRE(at);
    size_t before = (size_t)(at - file.data), growth = strlen(replacement) - wanted.size;
    test_append(&edited, file.data, before);
    append_json(&edited, replacement);
    if (glb) {
        /* White space before the JSON keeps the chunk's length a multiple of 4. */
        size_t spaces = -growth & 3;
        test_append(&edited, "   ", spaces);
        memmove(edited.data + 20 + spaces, edited.data + 20, edited.size - 20 - spaces);
        memset(edited.data + 20, ' ', spaces);
        add_to_word(edited.data + 8, growth + spaces);
        add_to_word(edited.data + 12, growth + spaces);
    }
    test_append(&edited, at + wanted.size, file.size - before - wanted.size);
    free(wanted.data);
    free(file.data);
    return edited;
}

void test_add_triangle(test_gltf *gltf)
{
    *gltf = (test_gltf){0};
    test_gltf_floats(gltf, "VEC3", 3, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0});
}

gp_model *test_load(test_text file, const gp_load_options *options, gp_error *error)
{
    gp_model *model =
        gp_model_load((gp_bytes){.data = file.data, .size = file.size}, options, error);
    free(file.data);
    return model;
}

gp_model *test_accept(test_text file)
{
    gp_error error = {0};
    gp_model *model = test_load(file, NULL, &error);
    if (!model) printf("%s: %s\n", error.where, error.message);
    REQUIRE(model);
    return model;
}

bool test_warns(const gp_model *model, const char *where, const char *words)
{
    const gp_warning *warning = NULL;
    for (int32_t i = 0; (warning = gp_model_warning(model, i)); i++)
        if (strcmp(warning->where, where) == 0 && strstr(warning->message, words)) return true;
    return false;
}

void test_check_error(const gp_error *error, gp_status status, const char *where, const char *words)
{
    CHECK_TEXT(gp_status_name(error->status), gp_status_name(status));
    CHECK_TEXT(error->where, where);
    if (!strstr(error->message, words)) CHECK_TEXT(error->message, words);
}

gp_hit test_drop(gp_model *model, double x, double y)
{
    gp_scene *scene = gp_scene_create(NULL, NULL);
    REQUIRE(scene && gp_scene_add(scene, model, NULL, NULL, NULL) == GP_OK);
    gp_picker *picker = gp_picker_create(scene, NULL, NULL);
    REQUIRE(picker);
    gp_hit hit = {0};
    CHECK_OK(gp_pick_ray(picker, (gp_ray){{x, y, 10}, {0, 0, -1}}, NULL, &hit, NULL));
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    return hit;
}

static void count_release(void *user, const void *data)
{
    (void)data;
    ++*(int *)user;
}

gp_bytes test_lend(const void *data, size_t size, int *releases)
{
    *releases = 0;
    return (gp_bytes){data, size, count_release, releases};
}
