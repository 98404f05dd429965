/* A draw list: the parts that a pass may draw, and the table that the shaders read them from. */
#ifndef GPI_RENDER_DRAW_DRAW_LIST_H
#define GPI_RENDER_DRAW_DRAW_LIST_H

#include "hit/intersect.h"
#include "render/draw/batch.h"

/* What a run holds beside its item's place in the table, as in varyings.glsl. */
typedef enum gpi_run_flags {
    GPI_RUN_INDEXED = 1,
    GPI_RUN_MIRRORED = 2,
    GPI_RUN_NO_FRONT = 4, /* these two need GPI_WITH_SIDES */
    GPI_RUN_NO_BACK = 8,
    GPI_RUN_FLAG_BITS = 4,
    GPI_RUN_TIES = 16 /* only chooses the program */
} gpi_run_flags;

#define GPI_NOT_DRAWN UINT32_MAX

/* In the order that they are drawn. */
typedef enum gpi_layer_order {
    GPI_OPAQUE,
    GPI_GLASS,
    GPI_BLENDED,
    GPI_UNSEEN /* only closes a solid that it shares with other parts */
} gpi_layer_order;

typedef struct gpi_draw_item {
    gpi_placement *placement;
    const gpi_part *part;
    gpi_vertex_pool *pool;
    gpi_gpu_mesh *mesh;
    gp_vec3 center, half; /* its box, from the list's origin */
    uint32_t at;          /* in the table */
    uint32_t batch;
    gpi_range elements; /* its geometry's */
    gpi_range ranges;   /* of the list's; none means every element */
    gpi_range close;    /* of the list's ranges: those that may tie with another surface */
    /* Where the part's elements differ in presence, the item is those that have one of these. */
    const gpi_divisions *visibility;
    uint8_t presences, overridden; /* a sum of 1 << gp_presence; see gpi_visibility_apply */
    /* Of the table: for each run of painted elements its first, the one after its last, and the
     * copy of the item that it is drawn as, or GPI_NOT_DRAWN. */
    gpi_range colors;
    bool only_painted;
    float depth;
    uint8_t order;   /* a gpi_layer_order */
    uint8_t solid;   /* a gpi_solid, where the section may give it a cap */
    uint32_t object; /* in a list for edges: the same for the pieces of one mesh */
    bool fills;      /* that cap may show its look */
    bool mirrored, double_sided, back_only, in_view, capped, is_triangles, deforms;
} gpi_draw_item;

typedef struct gpi_draw_list {
    gpi_pass pass;
    const gpi_hit_filter *filter; /* while it is being filled */
    const gp_highlight *only;     /* the same: ids of features to narrow items to, or NULL */
    gp_vec3 origin;
    uint64_t signature; /* the same for the same items in the same places */
    bool has_solids, has_ties;
    bool plays; /* a clip is set */
    gpi_draw_item *items;
    gpi_draw_batches batches;
    gpi_range *ranges;
    gpi_texel *texels;
    gpi_range lights; /* the first one's texel, and how many there are */
    uint32_t item_count, range_count, texel_count;
    gpi_table known; /* where it already has a material, joints or weights */
    gpi_gl_object table;
} gpi_draw_list;

/* Empties it, and keeps its memory. */
void gpi_draw_list_start(const gp_scene *scene, gpi_draw_list *list, gpi_pass pass,
                         const gpi_hit_filter *filter, gp_vec3 origin);

/* Adds nothing for a part that the pass does not draw. */
gp_status gpi_draw_list_add(gpi_device *device, gpi_draw_list *list, gpi_placement *placement,
                            const gpi_part *part);
gp_status gpi_draw_list_add_scene(gpi_device *device, const gp_scene *scene, gpi_draw_list *list);

/* Narrows the last item to some of its elements. Calls add up. */
gp_status gpi_draw_list_add_elements(gpi_gl *gl, gpi_draw_list *list, const uint32_t *elements,
                                     size_t count);

/* Makes room at the table's end. */
gp_status gpi_draw_list_extend(gpi_gl *gl, gpi_draw_list *list, uint32_t count, uint32_t *at);

gp_status gpi_draw_list_upload(gpi_gl *gl, gpi_draw_list *list);
void gpi_draw_list_free(gpi_gl *gl, gpi_draw_list *list);

#endif
