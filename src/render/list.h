/* A draw list: the parts that a pass may draw, and the table that the shaders read them from. */
#ifndef GPI_RENDER_LIST_H
#define GPI_RENDER_LIST_H

#include "hit/hit.h"
#include "hit/intersect.h"
#include "hit/tie.h"
#include "render/assets.h"
#include "render/program.h"

/* All that draws must have in common to be one. Plain materials differ only in the table. */
typedef struct gpi_batch {
    gpi_program_key key;
    GLuint textures[GPI_SLOT_COUNT], samplers[GPI_SLOT_COUNT];
    /* The first to use it, for errors. */
    const gp_model *model;
    int32_t material;
} gpi_batch;

/* In the order that they are drawn. */
typedef enum gpi_layer_order {
    GPI_OPAQUE,
    GPI_GLASS,
    GPI_BLENDED,
    GPI_UNSEEN /* only closes a solid that it shares with other parts */
} gpi_layer_order;

typedef struct gpi_stretch {
    uint32_t first, count;
} gpi_stretch;

typedef struct gpi_entry {
    gpi_placement *placement;
    const gpi_part *part;
    gpi_assets *assets;
    gp_vec3 center, half; /* its box, from the list's origin */
    uint32_t at;          /* in the table */
    uint32_t batch;
    gpi_stretch stretches; /* of the list's; none means every element */
    float depth;
    uint8_t order; /* a gpi_layer_order */
    uint8_t solid; /* a gpi_solid, where the section may give it a cap */
    bool fills;    /* that cap may show its look */
    bool mirrored, double_sided, in_view, capped;
} gpi_entry;

typedef struct gpi_list {
    gpi_pass pass;
    const gpi_hit_filter *rule; /* while it is being filled */
    gp_vec3 origin;
    uint32_t features; /* of all its batches */
    bool has_solids;
    gpi_entry *entries;
    gpi_batch *batches;
    gpi_stretch *stretches;
    gpi_texel *texels; /* the lights come first */
    uint32_t entry_count, batch_count, stretch_count, texel_count, light_count;
    gpi_table known; /* where it already has a batch, a material, joints or weights */
    gpi_object table;
} gpi_list;

/* Empties it, and keeps its memory. */
gp_status gpi_list_start(gp_renderer *renderer, gpi_list *list, gpi_pass pass,
                         const gpi_hit_filter *rule, gp_vec3 origin);

/* Adds nothing for a part that the pass does not draw. */
gp_status gpi_list_add(gp_renderer *renderer, gpi_list *list, gpi_placement *placement,
                       const gpi_part *part);
gp_status gpi_list_add_scene(gp_renderer *renderer, gpi_list *list);

/* Narrows the last entry to some of its elements. Calls add up. */
gp_status gpi_list_add_elements(gpi_gl *gl, gpi_list *list, const uint32_t *elements, size_t count);

gp_status gpi_list_upload(gpi_gl *gl, gpi_list *list);
void gpi_list_free(gpi_gl *gl, gpi_list *list);

/* Finds or adds the batch for a part that looks like this, whose other features are known. */
gp_status gpi_batch_find(gp_renderer *renderer, gpi_list *list, gpi_assets *assets,
                         const gpi_geometry *geometry, const gpi_resolved_material *look,
                         uint32_t features, uint32_t *batch);

/* A gpi_table as a map to numbers. */
static inline bool gpi_recall(const gpi_table *table, uint64_t key, uint32_t *number)
{
    uintptr_t value = (uintptr_t)gpi_table_get(table, key);
    *number = (uint32_t)value - 1;
    return value;
}

static inline gp_status gpi_remember(gpi_gl *gl, gpi_table *table, uint64_t key, uint32_t number)
{
    return gpi_table_set(gl->memory, table, key, (void *)((uintptr_t)number + 1))
               ? GP_OK
               : gpi_fail_memory(gl->error);
}

static inline void gpi_forget(gpi_table *table)
{
    if (table->count) memset(table->slots, 0, table->capacity * sizeof *table->slots);
    table->count = 0;
}

#endif
