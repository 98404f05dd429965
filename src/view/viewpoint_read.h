/* Checked reading of a viewpoint's values. The first fault is kept, with its JSON pointer, and
 * what is read after it means nothing. A member that is null counts as left out. */
#ifndef GPI_VIEW_VIEWPOINT_READ_H
#define GPI_VIEW_VIEWPOINT_READ_H

#include "base/table.h"
#include "view/viewpoint.h"
#include "json/document.h"

typedef struct gpi_viewpoint_reader {
    gp_view *view;
    gpi_document document;
    gpi_viewpoint_models models;
    gp_error error;
    uint64_t spent;     /* parts and elements named so far */
    gpi_table by_name;  /* the nodes of the models that have been searched */
    uint32_t *elements; /* of the items read since `element_count` was last zeroed */
    size_t element_count;
} gpi_viewpoint_reader;

/* Blames a value for the error in `cause`, if `status` is one. True while there is no fault. */
bool gpi_viewpoint_check(gpi_viewpoint_reader *work, const gpi_json *value, gp_status status,
                         const gp_error *cause);

/* As in "`eye` must be three numbers". With no `key` it is about the value itself. */
void gpi_viewpoint_expect(gpi_viewpoint_reader *work, const gpi_json *value, const char *key,
                          const char *what);

/* A member of a GPI_JSON type, or NULL. */
const gpi_json *gpi_viewpoint_member(gpi_viewpoint_reader *work, const gpi_json *object,
                                     const char *key, uint32_t type);

/* An array's item, which must be an object. NULL past the last, and after a fault. */
const gpi_json *gpi_viewpoint_object(gpi_viewpoint_reader *work, const gpi_json *array,
                                     uint32_t index);

/* Where these are left out they give `fallback`, a fault, GP_NONE, false, and the first model. A
 * `fallback` of NaN makes a fault too. */
double gpi_viewpoint_number(gpi_viewpoint_reader *work, const gpi_json *object, const char *key,
                            double fallback);
gp_vec3 gpi_viewpoint_vector(gpi_viewpoint_reader *work, const gpi_json *object, const char *key);
int32_t gpi_viewpoint_index(gpi_viewpoint_reader *work, const gpi_json *object, const char *key);
bool gpi_viewpoint_flag(gpi_viewpoint_reader *work, const gpi_json *object, const char *key);
gp_placement gpi_viewpoint_model(gpi_viewpoint_reader *work, const gpi_json *object);

typedef enum gpi_item_role { GPI_ITEM_STEP, GPI_ITEM_PRESENCE, GPI_ITEM_SELECTED } gpi_item_role;

/* A checked item, whose elements are added to the reader's and hold until the next is read. With an
 * `except` they are the ids that it leaves out. */
bool gpi_viewpoint_item(gpi_viewpoint_reader *work, const gpi_json *object, gpi_item_role role,
                        gp_highlight *item);

#endif
