/* Picking on the CPU: what the picture shows under a pixel or along a ray. */
#ifndef GLPICK_PICK_H
#define GLPICK_PICK_H

#include "override.h"

typedef struct gp_picker gp_picker;

typedef enum gp_hit_kind {
    GP_HIT_NONE,
    GP_HIT_POINT,
    GP_HIT_LINE,
    GP_HIT_TRIANGLE,
    GP_HIT_CAP /* the filled cut of a solid; `element` is the triangle where the ray leaves it */
} gp_hit_kind;

/* One primitive of one node or instance: the smallest thing that is drawn. */
typedef struct gp_part {
    gp_placement placement;
    int32_t node, instance, mesh, primitive, material;
    uint64_t reserved[1];
} gp_part;

/* On a miss `kind` is GP_HIT_NONE and every index is GP_NONE, `element` as an unsigned. Names live
 * as long as the model, and gp_model_node_path gives the ancestors. */
typedef struct gp_hit {
    gp_hit_kind kind;
    gp_placement placement;
    int32_t node, instance, mesh, primitive, material;
    uint32_t element; /* the triangle, line or point's number in its primitive */
    double distance;  /* from the eye, the eye's plane when orthographic, or the ray's origin */

    /* The rest is zero when `identity_only` is asked for. */
    const char *name, *mesh_name, *material_name;
    gp_vec3 position;
    gp_vec3 normal; /* the triangle's own, turned toward the viewer; zero for points and lines */
    gp_vec3 smooth_normal; /* from NORMAL, on the same side; `normal` where there is none */
    double barycentric[3]; /* the weights of the element's vertices */
    gp_vec2 uv;            /* TEXCOORD_0, with no texture transform */
    uint32_t feature_id;   /* in the first set, or the caller's: see feature.h */
    bool has_uv, has_feature_id;
    bool back_face;
    uint64_t user_id; /* the placement's; set with `identity_only` too */
    uint64_t reserved[3];
} gp_hit;

typedef enum gp_verdict {
    GP_VERDICT_PICK,
    GP_VERDICT_PASS, /* let the ray through */
    GP_VERDICT_BLOCK /* stop the ray and report nothing */
} gp_verdict;

/* Which of a node's flags a query heeds. In a file that uses that flag's extension, a node that the
 * file makes invisible is still hit. What the caller hides never is. */
typedef enum gp_purpose { GP_PURPOSE_SELECT, GP_PURPOSE_HOVER, GP_PURPOSE_SEE } gp_purpose;

/* What counts as hit, for every kind of query and for both methods. */
typedef struct gp_pick_options {
    gp_purpose purpose;
    bool include_hidden;    /* also hit nodes that the file or its clip makes invisible */
    bool through_glass;     /* let the ray through transmissive materials */
    bool back_faces;        /* treat every material as double-sided */
    bool identity_only;     /* fill a hit only as far as `distance` */
    double radius;          /* for points and lines, in pixels; 0 means 4, negative skips them */
    double blend_threshold; /* the least alpha of a BLEND surface; 0 means 0.05, negative any */
    double max_distance;    /* 0 means no limit */
    /* Asked about parts that would otherwise be picked, in no order and perhaps repeatedly. It
     * must not edit the scene or query the picker. Maps call it from several threads. */
    gp_verdict (*filter)(void *user, const gp_part *part);
    void *filter_user;
    uint32_t layers;    /* only placements in one of these layers; 0 means any placement */
    bool has_placement; /* only this one */
    gp_placement placement;
    uint32_t reserved[13];
} gp_pick_options;

/* A mesh climbs these as it is asked, a step at a time. All give the same answers. */
typedef enum gp_tier {
    GP_TIER_DEFAULT,  /* the highest */
    GP_TIER_SCAN,     /* no structure */
    GP_TIER_CLUSTERS, /* boxes over runs of elements */
    GP_TIER_TREE,     /* a tree down to a few triangles, with copies of their vertices */
    GP_TIER_FLAT      /* one such tree over all the parts that keep still */
} gp_tier;

typedef enum gp_simd {
    GP_SIMD_BEST,
    GP_SIMD_BASELINE, /* SSE2, NEON or wasm SIMD: what the build's target always has */
    GP_SIMD_SCALAR
} gp_simd;

typedef struct gp_picker_options {
    gp_tier max_tier; /* lower it to save memory */
    gp_simd simd;
    gp_threads threads; /* for maps, regions and gp_picker_prepare */
    uint64_t reserved[8];
} gp_picker_options;

typedef struct gp_picker_stats {
    uint64_t memory;     /* bytes that the picker holds */
    const char *kernels; /* "avx2", "sse2", "neon", "wasm" or "scalar" */
    /* The work done so far. Queries that only read, as after gp_picker_prepare, do not count. */
    uint64_t parts_screened; /* one by one, for want of a tree over them */
    uint64_t parts_posed;
    uint64_t nodes_visited;
    uint64_t elements_scanned; /* outside any tree */
    uint64_t builds;           /* of trees, or steps of one */
    uint64_t reserved[3];
} gp_picker_stats;

/* A picker watches a scene and keeps what it learns about it. */
GP_API gp_picker *gp_picker_create(gp_scene *scene, const gp_picker_options *options,
                                   gp_error *error);
GP_API void gp_picker_destroy(gp_picker *picker);
GP_API gp_scene *gp_picker_scene(const gp_picker *picker);
GP_API gp_picker_stats gp_picker_get_stats(const gp_picker *picker);

/* Never needed for a right answer. Builds everything up to a tier now, at least GP_TIER_CLUSTERS.
 * From then until the scene's next edit, picks, drills, snaps, regions and anchors only read: they
 * may run on several threads at once, and climb no higher. */
GP_API gp_status gp_picker_prepare(gp_picker *picker, gp_tier tier, gp_error *error);

/* A miss is GP_OK, and so is a pixel outside the viewport, which is always a miss. */
GP_API gp_status gp_pick(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                         const gp_pick_options *options, gp_hit *hit, gp_error *error);

/* A world-space ray has no pixels, so it hits triangles only. */
GP_API gp_status gp_pick_ray(gp_picker *picker, gp_ray ray, const gp_pick_options *options,
                             gp_hit *hit, gp_error *error);

/* The node or instance that was hit, without its subtree, for overrides and highlights. That of a
 * miss names no placement, so calls refuse it. */
GP_API gp_target gp_hit_target(const gp_hit *hit);

/* Start it zeroed. Passing it again reuses its memory. */
typedef struct gp_hits {
    gp_hit *items;
    size_t count;
    uint64_t reserved[4];
} gp_hits;

/* Every surface, nearest first, up to one that blocks. A shared edge counts once. */
GP_API gp_status gp_drill(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                          const gp_pick_options *options, gp_hits *hits, gp_error *error);
GP_API gp_status gp_drill_ray(gp_picker *picker, gp_ray ray, const gp_pick_options *options,
                              gp_hits *hits, gp_error *error);
GP_API void gp_hits_free(gp_hits *hits);

#endif
