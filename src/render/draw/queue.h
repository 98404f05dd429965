/* Turns items of a list into few draw calls. A run is some consecutive elements of one item, and
 * is drawn as an instance, so runs of any meshes share a call while they share a batch. */
#ifndef GPI_RENDER_DRAW_QUEUE_H
#define GPI_RENDER_DRAW_QUEUE_H

#include "render/draw/draw_list.h"

typedef enum gpi_ordering {
    GPI_FEWEST_CALLS,
    GPI_BY_KEY,  /* and runs are cut to one size, so that neighbours still share a call */
    GPI_AS_SOLID /* as they come, with both sides */
} gpi_ordering;

typedef struct gpi_queue {
    gpi_draw_list *list;
    gpi_ordering ordering;
    struct gpi_draw_run *runs, *spare;
    struct gpi_group *groups;
    gpi_texel *staged;
    uint32_t run_count, group_count;
    gpi_table known; /* the groups */
    gpi_gl_object buffer;
    size_t start, end; /* of the last upload in the buffer; `end` goes back to 0 at each call */
} gpi_queue;

void gpi_queue_start(gpi_queue *queue, gpi_draw_list *list, gpi_ordering ordering);

/* `flags` are the sides to leave out. */
gp_status gpi_queue_add(gpi_gl *gl, gpi_queue *queue, const gpi_draw_item *item, uint32_t flags,
                        uint64_t key);

/* Sorts and uploads the runs. They can then be drawn any number of times. */
gp_status gpi_queue_upload_runs(gpi_gl *gl, gpi_queue *queue);

/* Starts anew with the close ranges of a list's opaque items, in the order that breaks ties, and
 * uploads them. */
gp_status gpi_queue_ties(gpi_gl *gl, gpi_queue *queue, gpi_draw_list *list);

/* `instead`, where not NULL, replaces each batch's program, but for how it moves vertices and, with
 * GPI_WITH_TIES, where it has holes. */
gp_status gpi_queue_draw(gpi_device *device, gpi_queue *queue, const gpi_program_key *instead);

/* Uploads the first `count` of `staged`, for the instances of a draw. */
gp_status gpi_queue_upload(gpi_gl *gl, gpi_queue *queue, size_t count);

/* Makes one of those the first instance. */
void gpi_queue_seek(gpi_gl *gl, const gpi_queue *queue, size_t first);

void gpi_queue_free(gpi_gl *gl, gpi_queue *queue);

/* Queues and draws those of some items that are in view and of this order. Close ranges that are
 * opaque are left to ties.h. */
gp_status gpi_draw_items(gpi_device *device, gpi_queue *queue, gpi_draw_list *list, gpi_range items,
                         gpi_layer_order order);

#endif
