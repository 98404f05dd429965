/* JSON that has been read. */
#ifndef CLI_JSON_VALUE_H
#define CLI_JSON_VALUE_H

#ifdef __cplusplus
#include <glpick/base.h>
extern "C" {
#endif

#include "text.h"

typedef enum json_type {
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} json_type;

typedef struct json_value {
    json_type type;
    char *key;     /* in an object */
    char *string;  /* a string's text, or NULL */
    double number; /* 0 or 1 for a bool; NaN for one that no double holds */
    struct json_value *items;
    size_t count;
    const char *place; /* where it stands in the text that was parsed */
} json_value;

/* Parses one value from `*text` and moves past it. Returns NULL, or what is wrong with the text at
 * `*text`. Free the value either way. */
const char *json_parse(const char **text, json_value *value);

/* Reads a whole file. One that is missing or is not JSON gives a null value. */
json_value json_read_file(const char *path);
void json_free(json_value *value);

/* An object's member, or a null value. */
const json_value *json_get(const json_value *object, const char *key);

/* Numbers may differ by a share of 1 plus their size, and members may stand in any order. */
bool json_equal(const json_value *one, const json_value *other, double share);

#ifdef __cplusplus
}
#endif

#endif
