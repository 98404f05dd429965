/* What a view has hidden, ghosted or isolated: a byte for each part, element or feature, apart from
 * the overrides so that neither disturbs the other. */
#ifndef GPI_SCENE_VISIBILITY_H
#define GPI_SCENE_VISIBILITY_H

#include "scene/features.h"

enum {
    GPI_VISIBILITY_PRESENCE = 7, /* the gp_presence that the part was last given */
    /* By the isolation, which the next one replaces. */
    GPI_VISIBILITY_HIDDEN_OUT = 8,
    GPI_VISIBILITY_GHOSTED_OUT = 16,
    GPI_VISIBILITY_DIVIDED = 32 /* in place of all those, where the part has several bytes */
};

/* A part's bytes by element, or by the ids of one set. */
typedef struct gpi_division {
    const gpi_features *set; /* or NULL */
    uint32_t count;
    uint32_t *ids; /* of a set. They ascend, and a last byte stands for all the rest. */
    uint8_t *bytes;
    /* Where the part has other divisions too, a point goes by its byte with the highest of these.
     * 0 is for one that holds nowhere. */
    uint32_t *orders;
    uint32_t latest[GPI_VISIBILITY_DIVIDED]; /* the highest of those for each value, or 0 */
} gpi_division;

typedef struct gpi_divisions {
    uint32_t count;
    uint32_t values; /* a bit for each value among the bytes */
    uint32_t last_order;
    const gpi_features *last_set; /* of the division that has that order */
    bool is_settled;
    gpi_division items[1 + GPI_MOST_SETS];
} gpi_divisions;

/* Room for what solids.h works out of a part whose elements differ, so that no query allocates it.
 */
typedef struct gpi_cap_gaps {
    uint64_t stamp;
    uint32_t count;
    bool has_any, is_closed;
    bool flags[]; /* by element */
} gpi_cap_gaps;

bool gpi_cap_gaps_reserve(gpi_memory *memory, const gpi_part *part);
void gpi_cap_gaps_free(gpi_placement *placement);

/* NULL for a part that has one byte. */
gpi_divisions *gpi_divisions_of(const gpi_placement *placement, const gpi_part *part);

void gpi_division_free(const gpi_division *division);
void gpi_visibility_free(gpi_placement *placement);

/* The presence that a byte makes of the one that overrides give. */
gp_presence gpi_visibility_apply(uint8_t byte, gp_presence overridden);

/* The presences among a part's elements: a sum of 1 << gp_presence. */
uint32_t gpi_visibility_presences(const gpi_placement *placement, const gpi_part *part,
                                  gp_presence overridden);

/* The division by a set, or with NULL by elements. NULL where there is none. */
static inline gpi_division *gpi_division_by(const gpi_divisions *split, const gpi_features *set)
{
    for (uint32_t i = 0; split && i < split->count; i++)
        if (split->items[i].set == set) return (gpi_division *)&split->items[i];
    return NULL;
}

/* Where the byte of an element or an id is. */
static inline uint32_t gpi_division_index(const gpi_division *division, uint32_t key)
{
    if (!division->set) return key;
    uint32_t rest = division->count - 1, at = (uint32_t)gpi_seek_id(division->ids, 0, rest, key);
    return at < rest && division->ids[at] == key ? at : rest;
}

/* A word is a byte below its order, so that the greatest holds. */
static inline uint64_t gpi_word_at(const gpi_division *division, uint32_t index)
{
    if (index >= division->count) return 0;
    return (uint64_t)(division->orders ? division->orders[index] : 1) << 8 | division->bytes[index];
}

static inline uint64_t gpi_last_word(uint64_t word, const gpi_division *division, uint32_t key)
{
    uint64_t own = division ? gpi_word_at(division, gpi_division_index(division, key)) : 0;
    return own > word ? own : word;
}

/* The presence by an element and by its id in a set, which may be NULL, whatever other sets say.
 * GP_PRESENCE_INHERIT where only they say anything. */
static inline gp_presence gpi_cell_presence(const gpi_divisions *split, uint32_t element,
                                            const gpi_features *set, uint32_t id,
                                            gp_presence overridden)
{
    uint64_t word = gpi_last_word(0, gpi_division_by(split, NULL), element);
    if (set) word = gpi_last_word(word, gpi_division_by(split, set), id);
    return word || !set ? gpi_visibility_apply((uint8_t)word, overridden) : GP_PRESENCE_INHERIT;
}

#endif
