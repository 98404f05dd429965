#include "json.h"

#include <math.h>

static void add_quoted(app_text *text, const char *string)
{
    app_text_add(text, "\"", 1);
    app_text_add_escaped(text, string, true);
    app_text_add(text, "\"", 1);
}

/* Writes all that comes before a value, and returns where the value goes. */
static app_text *begin_value(app_json *json, const char *key)
{
    if (json->after_value) app_text_add(json->text, ",", 1);
    if (json->line_break) app_text_add(json->text, "\n", 1);
    json->after_value = true;
    json->line_break = false;
    if (key) {
        add_quoted(json->text, key);
        app_text_add(json->text, ":", 1);
    }
    return json->text;
}

void json_begin_object(app_json *json, const char *key)
{
    app_text_add(begin_value(json, key), "{", 1);
    json->after_value = false;
}

void json_end_object(app_json *json)
{
    app_text_add(json->text, "}", 1);
    json->after_value = true;
}

void json_begin_array(app_json *json, const char *key)
{
    app_text_add(begin_value(json, key), "[", 1);
    json->after_value = false;
}

void json_end_array(app_json *json)
{
    app_text_add(json->text, "]", 1);
    json->after_value = true;
}

void json_null(app_json *json, const char *key)
{
    app_text_add_string(begin_value(json, key), "null");
}

void json_bool(app_json *json, const char *key, bool value)
{
    app_text_add_string(begin_value(json, key), value ? "true" : "false");
}

void json_integer(app_json *json, const char *key, int64_t value)
{
    app_text_add_integer(begin_value(json, key), value);
}

void json_index(app_json *json, const char *key, int32_t index)
{
    if (index == GP_NONE) json_null(json, key);
    else json_integer(json, key, index);
}

void json_string(app_json *json, const char *key, const char *text)
{
    if (text) add_quoted(begin_value(json, key), text);
    else json_null(json, key);
}

void json_number(app_json *json, const char *key, double value)
{
    if (isfinite(value)) app_text_add_exact(begin_value(json, key), value);
    else json_null(json, key);
}

void json_numbers(app_json *json, const char *key, const double *values, size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) json_number(json, NULL, values[i]);
    json_end_array(json);
}

void json_vec2(app_json *json, const char *key, gp_vec2 value)
{
    json_numbers(json, key, (double[]){value.x, value.y}, 2);
}

void json_vec3(app_json *json, const char *key, gp_vec3 value)
{
    json_numbers(json, key, (double[]){value.x, value.y, value.z}, 3);
}

void json_matrix(app_json *json, const char *key, const gp_mat4 *matrix)
{
    json_begin_array(json, key);
    for (const double *row = matrix->m; row < matrix->m + 4; row++)
        json_numbers(json, NULL, (double[]){row[0], row[4], row[8], row[12]}, 4);
    json_end_array(json);
}

void json_integers(app_json *json, const char *key, const uint32_t *values, size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) json_integer(json, NULL, values[i]);
    json_end_array(json);
}

void json_indices(app_json *json, const char *key, const int32_t *indices, size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) json_index(json, NULL, indices[i]);
    json_end_array(json);
}

void json_verbatim(app_json *json, const char *key, const char *value)
{
    if (value) app_text_add_escaped(begin_value(json, key), value, false);
    else json_null(json, key);
}

void json_break(app_json *json)
{
    json->line_break = true;
}

void json_end_line(app_json *json)
{
    app_text_add(json->text, "\n", 1);
    json->after_value = false;
}
