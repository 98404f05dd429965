#include "view/visibility.h"

#include "scene/material_state.h"
#include "scene/visibility_edit.h"
#include "view/selection.h"
#include "view/visibility_walk.h"

enum { LEFT_OUT = GPI_VISIBILITY_HIDDEN_OUT | GPI_VISIBILITY_GHOSTED_OUT };

void gpi_view_prune_visibility(gp_view *view)
{
    gp_view_state *state = &view->state;
    uint8_t all = 0;
    state->presence_count = 0;
    for (uint32_t i = 0; i < view->scene->slot_count; i++) {
        const gpi_placement *placement = view->scene->placements[i];
        size_t count = placement ? gpi_block_size(placement->visibility) : 0;
        for (size_t n = 0; n < count; n++) {
            state->presence_count += placement->visibility[n] != 0;
            all |= placement->visibility[n];
        }
        for (size_t n = 0; count && n < placement->divisions.capacity; n++) {
            const gpi_divisions *split = placement->divisions.slots[n].value;
            if (split && split->values >> GPI_VISIBILITY_HIDDEN_OUT) all |= LEFT_OUT;
        }
    }
    if (!(all & LEFT_OUT)) state->isolation = GP_PRESENCE_INHERIT;
}

void gpi_view_visibility_changed(gp_view *view)
{
    for (uint32_t i = 0; i < view->scene->slot_count; i++) {
        gpi_placement *placement = view->scene->placements[i];
        for (uint32_t n = 0; placement && placement->divisions.count && n < placement->part_count;
             n++)
            gpi_visibility_settle(placement, &placement->parts[n]);
    }
    gpi_view_prune_visibility(view);
    view->state.presence_revision++;
    view->can_step = false;
}

enum { UNSEEN = 1U << GP_PRESENCE_HIDDEN | 1U << GP_PRESENCE_GHOST };

static gp_presence overridden_presence(gpi_placement *placement, const gpi_part *part)
{
    gpi_resolved_material resolved;
    gpi_resolve_material(placement, part, &resolved);
    return resolved.overridden;
}

/* What other divisions have been given since is taken to meet the item. */
static uint32_t item_presences(const gpi_divisions *split, const gpi_division *own,
                               const gp_highlight *item, gp_presence overridden)
{
    uint32_t found = 0;
    uint64_t oldest = UINT64_MAX;
    for (size_t i = 0; i < item->element_count; i++) {
        uint64_t word = gpi_last_word(0, own, item->elements[i]);
        if (word || !own->orders) found |= 1U << gpi_visibility_apply((uint8_t)word, overridden);
        if (word < oldest) oldest = word;
    }
    for (const gpi_division *other = split->items; other < split->items + split->count; other++)
        for (uint8_t byte = 0; other != own && byte < GPI_VISIBILITY_DIVIDED; byte++)
            if (other->latest[byte] > oldest >> 8)
                found |= 1U << gpi_visibility_apply(byte, overridden);
    return found;
}

static uint32_t presences_of(gpi_placement *placement, const gp_highlight *item, bool by_overrides)
{
    uint32_t found = 0;
    gpi_target_parts parts = gpi_target_parts_of(placement, &item->target);
    for (const gpi_part *part; (part = gpi_target_next(&parts));) {
        gp_presence overridden = overridden_presence(placement, part);
        const gpi_divisions *split = gpi_divisions_of(placement, part);
        const gpi_division *own = gpi_division_by(split, gpi_item_set(part, item));
        if (by_overrides) found |= 1U << overridden;
        else if (own && item->element_count) found |= item_presences(split, own, item, overridden);
        else found |= gpi_visibility_presences(placement, part, overridden);
        if (!placement->overrides.count && (by_overrides || !placement->visibility)) break;
    }
    return found;
}

uint32_t gp_view_get_item_presences(gp_view *view, const gp_highlight *items, size_t count)
{
    uint32_t found = 0;
    for (size_t i = 0; items && i < count; i++)
        if (gpi_check_item(view->scene, &items[i], NULL) == GP_OK)
            found |= presences_of(gpi_scene_find(view->scene, items[i].target.placement), &items[i],
                                  false);
    return found;
}

uint32_t gp_view_get_presences(gp_view *view, const gp_target *target)
{
    return target ? gp_view_get_item_presences(view, &(gp_highlight){.target = *target}, 1) : 0;
}

/* Keeps some of the bits of an item's bytes, and adds others. With `shows`, it also outranks an
 * override that hides or ghosts. What is passive or blocking is drawn already, and stays so. */
static void edit(gp_view *view, const gp_highlight *item, uint8_t kept, uint8_t added, bool shows)
{
    gpi_placement *placement = gpi_scene_find(view->scene, item->target.placement);
    gpi_target_parts parts = gpi_target_parts_of(placement, &item->target);
    for (const gpi_part *part; (part = gpi_target_next(&parts));) {
        if (shows)
            added = UNSEEN >> overridden_presence(placement, part) & 1 ? GP_PRESENCE_SHOWN : 0;
        gpi_visibility_edit(placement, part, item, kept, added);
    }
    gpi_placement_restyle(view->scene, placement);
}

/* All that can fail, so that a failure changes nothing. */
static gp_status prepare(gp_view *view, const gp_highlight *items, size_t count, bool others,
                         gp_error *error)
{
    gp_scene *scene = view->scene;
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        GPI_TRY(gpi_check_item(scene, &items[i], error));
        GPI_TRY(gpi_visibility_prepare(scene, &items[i], error));
    }
    for (uint32_t i = 0; others && i < scene->slot_count; i++)
        if (scene->placements[i])
            fits &= gpi_visibility_reserve(&scene->memory, scene->placements[i]);
    return fits ? GP_OK : gpi_fail_memory(error);
}

gp_status gp_view_set_visibility(gp_view *view, const gp_highlight *items, size_t count,
                                 gp_presence presence, bool others, gp_error *error)
{
    gp_scene *scene = view->scene;
    bool hides = presence == GP_PRESENCE_HIDDEN, deselects = !items && hides && !others;
    bool isolates = others && (hides || presence == GP_PRESENCE_GHOST);
    if ((uint32_t)presence > GP_PRESENCE_BLOCKING)
        return GPI_FAIL_ARGUMENT(error, "%d is not a gp_presence", (int)presence);
    if (!items) {
        gpi_view_prune_selection(view);
        items = view->state.selection;
        count = view->state.selection_count;
    }
    if (!count) return GP_OK;
    gp_status status = prepare(view, items, count, others, error);
    if (status != GP_OK) {
        gpi_view_visibility_changed(view);
        return status;
    }
    uint8_t out = hides ? GPI_VISIBILITY_HIDDEN_OUT : GPI_VISIBILITY_GHOSTED_OUT;
    for (uint32_t i = 0; others && i < scene->slot_count; i++) {
        gpi_placement *placement = scene->placements[i];
        if (placement)
            edit(view, &(gp_highlight){.target.placement = placement->id},
                 isolates ? GPI_VISIBILITY_PRESENCE : 0, isolates ? out : (uint8_t)presence, false);
    }
    for (const gp_highlight *item = items; item < items + count; item++) {
        gpi_placement *placement = gpi_scene_find(scene, item->target.placement);
        /* An isolated group keeps hidden what an override hides in it, unless that is all of it. */
        if (others)
            edit(view, item, 0, 0, !(presences_of(placement, item, true) & ~(uint32_t)UNSEEN));
        else
            edit(view, item, hides ? LEFT_OUT : 0, (uint8_t)presence,
                 presence == GP_PRESENCE_SHOWN);
    }
    if (isolates) view->state.isolation = presence;
    gpi_view_visibility_changed(view);
    return deselects ? gp_view_select(view, NULL, 0, GP_SELECT_REPLACE, error) : GP_OK;
}

gp_status gp_view_set_presence(gp_view *view, const gp_target *targets, size_t count,
                               gp_presence presence, bool others, gp_error *error)
{
    gp_highlight *items = targets ? GPI_NEW_ZEROED(&view->memory, gp_highlight, count) : NULL;
    if (targets && !items) return gpi_fail_memory(error);
    for (size_t i = 0; items && i < count; i++) items[i].target = targets[i];
    gp_status status = gp_view_set_visibility(view, items, count, presence, others, error);
    gpi_free(items);
    return status;
}

gp_status gp_view_show_all(gp_view *view, gp_error *error)
{
    (void)error;
    for (uint32_t i = 0; i < view->scene->slot_count; i++) {
        gpi_placement *placement = view->scene->placements[i];
        if (!placement || !placement->visibility) continue;
        gpi_visibility_free(placement);
        gpi_placement_restyle(view->scene, placement);
    }
    gpi_view_visibility_changed(view);
    return GP_OK;
}

/* Those of the divided primitive that a walk has come to. */
static size_t list_elements(const gpi_visibility_walk *walk, uint32_t *elements)
{
    const uint8_t *bytes = walk->split->bytes;
    /* An id that is plain where the rest of its set is not has been shown. */
    bool takes_plain = walk->value == GP_PRESENCE_SHOWN && walk->split->set && bytes[walk->count];
    size_t count = 0;
    for (uint32_t i = 0; i < walk->count; i++)
        if (gpi_visibility_walk_takes(walk, i) || (takes_plain && !bytes[i]))
            elements[count++] = gpi_visibility_walk_id(walk, i);
    return count;
}

size_t gp_view_list_visibility(gp_view *view, gp_presence presence, gp_highlight *items,
                               size_t capacity)
{
    gp_scene *scene = view->scene;
    if (!presence && !view->state.isolation) return 0;
    size_t most = 1;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        gpi_placement *placement = scene->placements[i];
        if (!placement || !placement->visibility) continue;
        if (!gpi_visibility_reserve(&scene->memory, placement)) most = SIZE_MAX / 2;
        for (size_t n = 0; n < placement->divisions.capacity; n++) {
            const gpi_divisions *split = placement->divisions.slots[n].value;
            for (uint32_t k = 0; split && k < split->count; k++) most += split->items[k].count;
        }
    }
    if (!GPI_RESERVE(&view->memory, view->listed, most)) {
        gpi_fail_memory(&view->error);
        return 0;
    }
    size_t count = 0;
    uint32_t *elements = view->listed;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        if (!scene->placements[i]) continue;
        gpi_visibility_walk walk = gpi_visibility_walk_of(scene->placements[i], presence);
        for (gp_highlight item; gpi_visibility_walk_next(&walk, &item);) {
            if (walk.split) {
                item.elements = elements;
                elements += item.element_count = list_elements(&walk, elements);
                if (!item.element_count) continue;
            }
            if (count++ < capacity) items[count - 1] = item;
        }
    }
    return count;
}
