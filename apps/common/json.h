/* The programs' JSON writer. It places the commas. Each call takes the member's key, or NULL for an
 * item of an array or a value on its own. */
#ifndef APP_JSON_H
#define APP_JSON_H

#include "text.h"

/* Start it as {.text = text}. The text may be emptied between calls. */
typedef struct app_json {
    app_text *text;
    bool after_value, line_break;
} app_json;

void json_begin_object(app_json *json, const char *key);
void json_end_object(app_json *json);
void json_begin_array(app_json *json, const char *key);
void json_end_array(app_json *json);

void json_null(app_json *json, const char *key);
void json_bool(app_json *json, const char *key, bool value);
void json_integer(app_json *json, const char *key, int64_t value);
void json_index(app_json *json, const char *key, int32_t index);     /* null for GP_NONE */
void json_string(app_json *json, const char *key, const char *text); /* null for NULL */

/* The shortest text that reads back exactly; null for what is not finite. */
void json_number(app_json *json, const char *key, double value);
void json_numbers(app_json *json, const char *key, const double *values, size_t count);
void json_vec2(app_json *json, const char *key, gp_vec2 value);
void json_vec3(app_json *json, const char *key, gp_vec3 value);
void json_matrix(app_json *json, const char *key, const gp_mat4 *matrix); /* as four rows */
void json_integers(app_json *json, const char *key, const uint32_t *values, size_t count);
void json_indices(app_json *json, const char *key, const int32_t *indices, size_t count);

/* A value that is JSON already; null for NULL. */
void json_verbatim(app_json *json, const char *key, const char *value);

/* Puts the next member or item on a new line. */
void json_break(app_json *json);

/* Ends a document with a line end. Another may follow. */
void json_end_line(app_json *json);

#endif
