/* Features and their properties: EXT_mesh_features, EXT_instance_features,
 * EXT_structural_metadata, and properties that the caller gives by node name. */
#ifndef GLPICK_FEATURE_H
#define GLPICK_FEATURE_H

#include "face.h"
#include "map.h"
#include "render.h"

/* A primitive's sets of ids are numbered as in the file. Those of its node's instances follow. */
typedef struct gp_feature {
    int32_t set;
    uint32_t id;
    int32_t table;     /* the property table that `id` is a row of, or GP_NONE */
    const char *label; /* the set's, or NULL */
    uint64_t reserved[2];
} gp_feature;

/* One for each set that has an id where the hit is. The hit must not be `identity_only`. */
GP_API size_t gp_hit_features(const gp_scene *scene, const gp_hit *hit, gp_feature *features,
                              size_t capacity);

typedef struct gp_property_table {
    const char *name, *class_name;
    uint32_t row_count;
    uint32_t reserved[5];
} gp_property_table;

/* NULL past the last. A faulty one has no rows. */
GP_API const gp_property_table *gp_model_property_table(const gp_model *model, int32_t index);

/* Writes a row as one JSON object, as gp_model_json does: "{}" where there is no such row. Integers
 * are exact, enums are their names, and a value that is missing has its default or is left out. */
GP_API size_t gp_model_properties(const gp_model *model, int32_t table, uint32_t row, char *text,
                                  size_t capacity);

/* Writes one property of every row as a JSON array, with null for what is left out. Returns 0 where
 * the table has no such property. */
GP_API size_t gp_model_property_column(const gp_model *model, int32_t table, const char *name,
                                       char *text, size_t capacity);

/* Writes what the primitive's property attributes and property textures hold at a hit, as a row is
 * written: the values of the nearest vertex and texel. Returns 0 where it has none of those. */
GP_API size_t gp_hit_surface_properties(const gp_scene *scene, const gp_hit *hit, char *text,
                                        size_t capacity);

/* Gives a placement's nodes properties: a JSON object with an object for each node's name. The text
 * is copied, and NULL removes them. `matched` may be NULL, and gets how many nodes are named. */
GP_API gp_status gp_scene_set_properties(gp_scene *scene, gp_placement placement, const char *json,
                                         size_t size, uint32_t *matched, gp_error *error);

/* Writes those of a node, or else the row of a table that the file gives it; or else the same of
 * its nearest ancestor that has either. Returns 0 for none. */
GP_API size_t gp_scene_properties(const gp_scene *scene, gp_placement placement, int32_t node,
                                  char *text, size_t capacity);

/* Start it zeroed. The items suit highlights, a view's selection and visibility, and the calls
 * below. */
typedef struct gp_highlights {
    gp_highlight *items;
    size_t count;
    uint64_t reserved[4];
} gp_highlights;

typedef struct gp_feature_options {
    gp_target target; /* where to look */
    bool has_table;   /* in every set that has this table; else in the set of that number */
    int32_t table, set;
    const uint32_t *ids;
    size_t id_count;
    uint64_t reserved[4];
} gp_feature_options;

/* What some features are made of: instances or elements; or their ids, where they cut across
 * elements, as in a texture. The first call for a set of vertices reads all of it. */
GP_API gp_status gp_features_find(const gp_scene *scene, const gp_feature_options *options,
                                  gp_highlights *found, gp_error *error);

/* The same for a hit's feature in one set: all over the placement if it has a table, and else in
 * the object that was hit. Finds nothing where the hit has no id in the set. */
GP_API gp_status gp_feature_find(const gp_scene *scene, const gp_hit *hit, int32_t set,
                                 gp_highlights *found, gp_error *error);

GP_API void gp_highlights_free(gp_highlights *found);

/* Replaces the base colour factor of features, faces, pieces or whole targets; NULL gives it back.
 * That of elements outranks any override's, that of ids outranks both, and a later set's an earlier
 * one's. A primitive takes paint by the ids of two sets: a third is refused, and changes
 * nothing. gp_scene_clear_overrides clears it all. */
GP_API gp_status gp_scene_set_color(gp_scene *scene, const gp_highlight *items, size_t count,
                                    const gp_vec3 *color, gp_error *error);

/* The same for an opacity, as in an override; 1 gives it back. That of elements or ids multiplies
 * the override's. */
GP_API gp_status gp_scene_set_opacity(gp_scene *scene, const gp_highlight *items, size_t count,
                                      double opacity, gp_error *error);

/* Hides, ghosts or shows them, in the pick as in the picture, as gp_view_set_visibility does for a
 * scene that has a view. GP_PRESENCE_INHERIT undoes it. Where elements and features
 * overlap, the last call holds. The same limit of two sets applies. */
GP_API gp_status gp_scene_set_visibility(gp_scene *scene, const gp_highlight *items, size_t count,
                                         gp_presence presence, gp_error *error);

/* The caller's arrays, of a map's size. NULL leaves a layer out, and -1 means none. */
typedef struct gp_feature_layers {
    int64_t *feature;
    int32_t *face, *piece; /* the `id` of a gp_face; a point or a line is its own */
    uint64_t reserved[4];
} gp_feature_layers;

typedef struct gp_feature_map_options {
    int32_t set;
    gp_face_options face;
    uint64_t reserved[4];
} gp_feature_map_options;

/* Adds to a map of the scene as it stands, which needs its placement, node, instance, primitive,
 * element and barycentric layers. */
GP_API gp_status gp_map_features(gp_picker *picker, const gp_map_layers *map, uint32_t width,
                                 uint32_t height, const gp_feature_map_options *options,
                                 const gp_feature_layers *layers, gp_error *error);

#endif
