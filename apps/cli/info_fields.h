/* The fields of each kind of thing in a model, as JSON members or as words for people. */
#ifndef CLI_INFO_FIELDS_H
#define CLI_INFO_FIELDS_H

#include "json.h"

#include <glpick/model.h>

typedef struct describer {
    app_text *out;
    app_json *json; /* NULL for people */
    const gp_model *model;
    bool details;
    size_t said; /* fields on this line so far */
} describer;

typedef struct kind_listing {
    const char *key, *title;
    const char *list; /* where the file keeps them */
    void (*describe)(describer *to, int32_t index);
} kind_listing;

/* By gp_kind. */
extern const kind_listing kind_listings[GP_KIND_BUFFER + 1];

/* A JSON object, or a line without its end. */
void describe(describer *to, gp_kind kind, int32_t index);

/* The lists of the sets of feature ids and of the property tables, with their titles or keys. */
void describe_features(describer *to);

#endif
