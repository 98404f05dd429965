/* A scene's properties as text, to list, search and group by, as a viewer's panels do. */
#ifndef GLPICK_CATALOG_H
#define GLPICK_CATALOG_H

#include "feature.h"

/* Members of members have keys such as "Pset_WallCommon.FireRating". A value is a string's text, or
 * else JSON, in which integers are exact. A null or a NaN is left out. */
typedef struct gp_property {
    const char *key, *value;
} gp_property;

/* Start it zeroed. */
typedef struct gp_property_list {
    gp_property *items;
    size_t count;
    uint64_t reserved[4];
} gp_property_list;

/* Those of a JSON object, such as extras or a table's row, in its order. Other JSON has none. */
GP_API gp_status gp_properties_flatten(const char *json, gp_property_list *found, gp_error *error);
GP_API void gp_property_list_free(gp_property_list *found);

/* The "Name" or "name" that gp_scene_set_properties gave to this very node, or NULL. */
GP_API const char *gp_scene_node_label(const gp_scene *scene, gp_placement placement, int32_t node);

/* How many sets of features there are to choose from, and the first label of each, or NULL. */
GP_API uint32_t gp_model_feature_set_count(const gp_model *model);
GP_API const char *gp_model_feature_set_label(const gp_model *model, int32_t set);

typedef struct gp_catalog gp_catalog;

/* Reads every node's properties and extras, every row of every table, and under the key
 * "glTF material" the materials that are in use. For each key a node has one value: that of its
 * properties, or of its extras, or its parent's. The catalog does not follow later edits, and the
 * scene must outlive it. More than 1 GiB of keys and values is refused. */
GP_API gp_catalog *gp_catalog_create(const gp_scene *scene, gp_error *error);
GP_API void gp_catalog_destroy(gp_catalog *catalog);

/* What has properties. Of `node`, `table` and `material`, two are GP_NONE. */
typedef struct gp_holder {
    gp_placement placement;
    int32_t node, table, material;
    uint32_t row;
    uint32_t reserved[1];
} gp_holder;

/* Both are NULL past the last. Keys are in alphabetical order. */
GP_API const gp_holder *gp_catalog_holder(const gp_catalog *catalog, uint32_t index);
GP_API const char *gp_catalog_key(const gp_catalog *catalog, uint32_t index);

/* The holders, ascending, with a value that holds the query, in either case. With "key=value" the
 * key must hold its part too, and "key<3" and "key>3" compare numbers. A number matches its equal,
 * and text that has it whole: 60 finds "REI 60", but not 160. A material needs a query with a key.
 */
GP_API size_t gp_catalog_search(gp_catalog *catalog, const char *query, uint32_t *holders,
                                size_t capacity);

/* Whether text holds a part, in either case, as in a search. For filtering names alike. */
GP_API bool gp_text_holds(const char *text, const char *part);

typedef struct gp_property_group {
    const char *value;
    const uint32_t *holders; /* until the next grouping; never a node that has no mesh */
    size_t holder_count;
    gp_vec3 color; /* distinct for up to 10 numbers or 30 names; more go from blue to yellow */
    uint64_t reserved[2];
} gp_property_group;

/* One for each value of a key: numbers in order, and then text. */
GP_API size_t gp_catalog_group(gp_catalog *catalog, const char *key, gp_property_group *groups,
                               size_t capacity);

/* What holders are in the picture: a node's own mesh, a row's features, or a material. Rows cost a
 * pass over the triangles, so ask for many at once. Those of a removed placement are left out.
 * Free `found` with gp_highlights_free. */
GP_API gp_status gp_catalog_find(const gp_catalog *catalog, const uint32_t *holders, size_t count,
                                 gp_highlights *found, gp_error *error);

#endif
