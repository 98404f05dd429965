/* From what the user typed to the things in a model that it names. */
#ifndef APP_PARTS_H
#define APP_PARTS_H

#include "settings.h"

/* Fills `indices` with the scene, camera, animation or variant that the option of that name chooses
 * in each model, or GP_NONE. "Walk" applies to each model that has it, and "1:Walk" to the second.
 * Several that each follow a file of their own apply to that file. Two for one model are an error.
 */
bool app_find_chosen(const app_settings *settings, gp_model *const *models, size_t count,
                     gp_kind kind, int32_t *indices, app_error *error);

/* The same for one name or number in one model. `subject` begins the message. */
bool app_find_one(gp_model *model, gp_kind kind, const char *subject, const char *text,
                  int32_t *index, app_error *error);

/* Adds the numbers and names of a model's first few things of a kind. */
void app_list_things(app_text *text, const gp_model *model, gp_kind kind);

/* Finds parts by name without reading every node each time. Give it the models, and zero. */
typedef struct app_part_index {
    gp_model *const *models; /* model i is placement i */
    size_t count;
    struct app_part_table *tables; /* sorted when first needed */
} app_part_index;

void app_part_index_free(app_part_index *index);

/* Start it zeroed, and free `items`. */
typedef struct app_targets {
    gp_target *items;
    size_t count;
} app_targets;

/* Appends the parts that `text` names; none is an error. It is
 * [PLACEMENT:][mesh:|material:]NAME[#INSTANCE][@PRIMITIVE], and NAME is a number, a name or a shell
 * pattern. A node with exactly the whole text as its name comes before any other reading. */
bool app_find_parts(app_part_index *index, const char *option, const char *text,
                    app_targets *targets, app_error *error);

#endif
