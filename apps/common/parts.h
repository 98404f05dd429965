/* From what the user typed to the things in a model that it names. */
#ifndef APP_PARTS_H
#define APP_PARTS_H

#include "settings.h"

/* The one scene, camera, animation or variant that `text` names in each model, or GP_NONE in a
 * model without it. At least one must have it. With several models, "1:Walk" means the second. */
bool app_find_one(gp_model *const *models, size_t count, gp_kind kind, const char *option,
                  const char *text, int32_t *indices, app_error *error);

/* Start it zeroed, and free `items`. */
typedef struct app_targets {
    gp_target *items;
    size_t count;
} app_targets;

/* Appends the parts that `text` names, where model i is placement i; none is an error. It is
 * [PLACEMENT:][mesh:|material:]NAME[#INSTANCE][@PRIMITIVE], and NAME is a number, a name or a shell
 * pattern. A node with exactly the whole text as its name comes before any other reading. */
bool app_find_parts(gp_model *const *models, size_t count, const char *option, const char *text,
                    app_targets *targets, app_error *error);

#endif
