/* What a search by distance is asked, and how it hands over what it finds. */
#ifndef GPI_PROXIMITY_VISITOR_H
#define GPI_PROXIMITY_VISITOR_H

#include "accel/policy.h"
#include "accel/state.h"
#include "hit/filter.h"

/* A finite element. A triangle has its corners in three places; a line or a point repeats its last.
 */
typedef struct gpi_near_element {
    uint32_t slot, element;
    uint32_t corner_count;
    bool mirrored;
    bool may_be_absent; /* its part has holes or hidden elements */
    /* In the world a corner is `origin` plus one of these. The sum would round away the detail of a
     * part that is far from zero. */
    gp_vec3 origin, corners[3];
} gpi_near_element;

typedef struct gpi_near_search gpi_near_search;
struct gpi_near_search {
    /* Elements come roughly nearest first, and a triangle may come more than once. */
    void (*visit)(gpi_near_search *self, const gpi_near_element *element);
    gpi_accel *accel;
    const gpi_hit_filter *filter; /* chooses the parts */
    bool is_plain;                /* it takes every part that is not hidden */
    bool only_triangles;

    gp_vec3 origin;
    double radius; /* the visitor may lower it */
    /* A box from `low` to `high` about the origin takes the point's place. Its axes are the rows of
     * a rotation, or the world's where that is NULL. */
    bool is_box;
    gp_vec3 low, high;
    const gpi_affine *axes;
    /* The visitor wants only the nearest, and refuses none but those that may be absent, so the
     * search may lower `radius`. */
    bool shrinks;
    bool is_counted;                /* gpi_batch_run has already built what this search is worth */
    struct gpi_near_static *walked; /* set by gpi_near_run_each */

    /* The part that the filter was last asked about. */
    uint32_t asked_slot;
    bool is_wanted; /* the visitor may clear it, to be spared more of that part */
    gpi_part_filter part_filter;
};

static inline void gpi_near_search_init(gpi_near_search *search, gpi_accel *accel,
                                        const gpi_hit_filter *filter)
{
    const gp_pick_options *options = filter->options;
    search->accel = accel;
    search->filter = filter;
    search->is_plain = filter->geometric && !options->filter && !options->has_placement &&
                       !options->layers && !options->through_glass;
    search->only_triangles = search->is_box = search->shrinks = search->is_counted = false;
    search->radius = 0;
    search->low = search->high = (gp_vec3){0, 0, 0};
    search->axes = NULL;
    search->walked = NULL;
    search->asked_slot = GPI_NOTHING;
}

/* Whether the filter lets a part through. It also sets `part_filter`. */
static inline bool gpi_near_wants(gpi_near_search *search, uint32_t slot)
{
    if (slot == search->asked_slot) return search->is_wanted;
    const gpi_part *part = &search->accel->scene->parts[slot];
    search->asked_slot = slot;
    search->is_wanted =
        gpi_part_filter_init(search->filter, part->placement, part, &search->part_filter);
    return search->is_wanted;
}

/* Whether a search goes straight to the parts of one small placement, past the top-level trees. */
static inline bool gpi_near_is_direct(const gpi_accel *accel, const gpi_hit_filter *filter)
{
    return filter->only && filter->only->part_count <= GPI_FEW_PARTS &&
           filter->only->slot_count < accel->slot_end;
}

/* Points `first` up to `end`. */
typedef struct gpi_near_points gpi_near_points;
struct gpi_near_points {
    size_t first, end;
    double (*read)(gpi_near_points *self, size_t index, gp_vec3 *point); /* returns its radius */
    /* Comes once for each, in any order. A search for that point then has less left to do. */
    void (*answer)(gpi_near_points *self, size_t index);
};

#endif
