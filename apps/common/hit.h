/* A hit as JSON and as lines for people. */
#ifndef APP_HIT_H
#define APP_HIT_H

#include "json.h"

#include <glpick/glpick.h>

/* "triangle", "line", "point" or "cap". */
const char *app_hit_kind_name(gp_hit_kind kind);

/* "vertex", "midpoint", "edge" or "surface". */
const char *app_snap_kind_name(gp_snap_kind kind);

/* Writes "node", and beside it "file_node" for a copy of a node with several parents. */
void app_json_node(app_json *json, const gp_model *model, int32_t node);

/* The members of a hit's object, without the braces, so that the caller can add more. `details`
 * adds the smooth normal, the feature id, and the extras and extensions along the node's path. */
void app_json_hit(app_json *json, const gp_scene *scene, const gp_hit *hit, bool details);

/* A title line, such as `wheel (node 3)`, and an indented line for each fact. */
void app_say_hit(app_text *text, const gp_scene *scene, const gp_hit *hit, bool details);

/* The title alone, with no line end. */
void app_say_object(app_text *text, const gp_scene *scene, gp_placement placement, int32_t node,
                    int32_t instance);

/* The JSON of a member such as "extras" of a thing in a list such as "nodes", or with no list of
 * the file, for the caller to free. NULL if there is none. */
char *app_member(const gp_model *model, const char *list, int32_t index, const char *member);

/* The same for a row of a property table, which is never NULL. */
char *app_row(const gp_model *model, int32_t table, uint32_t row);

/* Writes that member under `key`, or null. */
void app_json_member(app_json *json, const char *key, const gp_model *model, const char *list,
                     int32_t index, const char *member);

/* Adds `before` and that member, if there is one. */
bool app_add_member(app_text *text, const char *before, const gp_model *model, const char *list,
                    int32_t index, const char *member);

#endif
