/* What a view has hidden, ghosted or isolated: a byte for each part or element, apart from the
 * overrides so that neither disturbs the other. */
#ifndef GPI_SCENE_VISIBILITY_H
#define GPI_SCENE_VISIBILITY_H

#include "scene/scene.h"

#include <glpick/render.h>

enum {
    GPI_VISIBILITY_PRESENCE = 7, /* the gp_presence that the part was last given */
    /* By the isolation, which the next one replaces. */
    GPI_VISIBILITY_HIDDEN_OUT = 8,
    GPI_VISIBILITY_GHOSTED_OUT = 16,
    GPI_VISIBILITY_BY_ELEMENT = 32
};

/* The bytes of a part's elements, where those differ. The part's own is GPI_VISIBILITY_BY_ELEMENT.
 */
typedef struct gpi_element_visibility {
    uint32_t count;
    uint32_t values; /* a bit for each value among the bytes */
    /* Not NULL where the bytes are those of features in this set: one for each of `ids`,
     * which ascend, and a last for all the rest. */
    const gpi_features *set;
    const uint32_t *ids;
    uint8_t bytes[];
} gpi_element_visibility;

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

/* Makes `placement->visibility` hold every part. False when out of memory. */
bool gpi_visibility_reserve(gpi_memory *memory, gpi_placement *placement);

/* Makes room for all that a checked item names. Elements start as their part is. A part that
 * was divided in another way first becomes one again, like the most visible of it. */
gp_status gpi_visibility_prepare(gp_scene *scene, const gp_highlight *item, gp_error *error);

/* Keeps some of the bits of a prepared item's bytes in one of its parts, and adds others. */
void gpi_visibility_edit(gpi_placement *placement, const gpi_part *part, const gp_highlight *item,
                         uint8_t kept, uint8_t added);

/* Where the byte of a feature is, among those of a set. */
uint32_t gpi_visibility_index(const gpi_element_visibility *elements, uint32_t id);

/* NULL for a part that has one byte. */
gpi_element_visibility *gpi_visibility_elements(const gpi_placement *placement,
                                                const gpi_part *part);

/* Call it after changing a split part's bytes. Where they are all the same it has one again. */
void gpi_visibility_settle(gpi_placement *placement, const gpi_part *part);

void gpi_visibility_free(gpi_placement *placement);

/* The presence that a byte makes of the one that overrides give. */
gp_presence gpi_visibility_apply(uint8_t byte, gp_presence overridden);

/* The presences among a part's elements: a sum of 1 << gp_presence. */
uint32_t gpi_visibility_presences(const gpi_placement *placement, const gpi_part *part,
                                  gp_presence overridden);

static inline gp_presence gpi_element_presence(const gpi_element_visibility *elements,
                                               uint32_t element, gp_presence overridden)
{
    return gpi_visibility_apply(element < elements->count ? elements->bytes[element] : 0,
                                overridden);
}

/* The same by an element's number, or by an id where the part is divided by a set. */
static inline gp_presence gpi_key_presence(const gpi_element_visibility *elements, uint32_t key,
                                           gp_presence overridden)
{
    return gpi_element_presence(elements, elements->set ? gpi_visibility_index(elements, key) : key,
                                overridden);
}

#endif
