/* Every hit along a ray, in one traversal. */
#include "base/error.h"
#include "pick/cast.h"

#include <stdlib.h>

typedef struct drill {
    gpi_cast cast;
    gpi_memory *memory;
    gpi_contact *contacts;
    size_t count;
    bool out_of_memory;
} drill;

static void take_all(gpi_cast *cast, const gpi_contact *contact)
{
    drill *work = (drill *)cast;
    if (GPI_RESERVE(work->memory, work->contacts, work->count + 1))
        work->contacts[work->count++] = *contact;
    else work->out_of_memory = true;
    if (contact->blocks) cast->last_rank = gpi_min(cast->last_rank, gpi_tie_limit(contact->rank));
}

static int nearer_first(const void *left, const void *right)
{
    double a = ((const gpi_contact *)left)->rank, b = ((const gpi_contact *)right)->rank;
    return (a > b) - (a < b);
}

static int later_first(const void *left, const void *right)
{
    return gpi_contact_is_later(right, left) - gpi_contact_is_later(left, right);
}

static bool is_on_border(const gpi_contact *contact)
{
    const double *weights = contact->weights;
    if (contact->kind == GP_HIT_LINE) return weights[0] == 0 || weights[1] == 0;
    return contact->kind == GP_HIT_TRIANGLE &&
           (weights[0] == 0 || weights[1] == 0 || weights[2] == 0);
}

/* Of two contacts that tie: whether they are one spot, on an edge or a vertex of one object. */
static bool is_same_spot(const gpi_contact *a, const gpi_contact *b)
{
    return a->placement == b->placement && a->part->object == b->part->object &&
           a->kind == b->kind && is_on_border(b) &&
           gpi_largest(gpi_sub(a->point, b->point)) <= 1e-9 * gpi_largest(a->point);
}

/* Orders the contacts as picks would peel them off, and returns how many are left. */
static size_t arrange(gpi_contact *contacts, size_t count)
{
    if (count > 1) qsort(contacts, count, sizeof *contacts, nearer_first);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && contacts[end].rank <= gpi_tie_limit(contacts[first].rank)) end++;
        qsort(contacts + first, end - first, sizeof *contacts, later_first);
        const gpi_contact *border = NULL;
        for (size_t i = first; i < end; i++) {
            if (contacts[i].blocks) return kept;
            if (border && is_same_spot(border, &contacts[i])) continue;
            contacts[kept] = contacts[i];
            if (is_on_border(&contacts[kept])) border = &contacts[kept];
            kept++;
        }
    }
    return kept;
}

static gp_status finish_drill(gp_picker *picker, drill *work, gp_hits *hits, gp_error *error)
{
    if (!hits) return GPI_FAIL_ARGUMENT(error, "no gp_hits was given to fill");
    work->cast.take = take_all;
    work->cast.last_rank = INFINITY;
    work->memory = &picker->memory;
    if (gpi_cast_is_in_view(&work->cast)) gpi_cast_run(picker, &work->cast);
    size_t count = arrange(work->contacts, work->count);
    bool done = !work->out_of_memory &&
                (!count || gpi_reserve_detached(picker->memory.allocator, &hits->items, count,
                                                sizeof *hits->items));
    for (size_t i = 0; done && i < count; i++)
        gpi_hit_fill(work->cast.rule, &work->contacts[i], &hits->items[i]);
    if (done) hits->count = count;
    gpi_free(work->contacts);
    return done ? GP_OK : gpi_fail_memory(error);
}

gp_status gp_drill(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                   const gp_pick_options *options, gp_hits *hits, gp_error *error)
{
    gpi_rule rule;
    drill work = {0};
    GPI_TRY(gpi_cast_at_pixel(picker, camera, pixel, options, &rule, &work.cast, error));
    return finish_drill(picker, &work, hits, error);
}

gp_status gp_drill_ray(gp_picker *picker, gp_ray ray, const gp_pick_options *options, gp_hits *hits,
                       gp_error *error)
{
    gpi_rule rule;
    drill work = {0};
    GPI_TRY(gpi_cast_along_ray(picker, ray, options, &rule, &work.cast, error));
    return finish_drill(picker, &work, hits, error);
}

void gp_hits_free(gp_hits *hits)
{
    if (!hits) return;
    gpi_free(hits->items);
    *hits = (gp_hits){0};
}
