/* A solid less a closed surface is still a solid. So it is enough to test what is taken away. */
#include "scene/solids.h"

#include "geometry/topology.h"
#include "geometry/weld.h"
#include "model/feature_cells.h"
#include "scene/material_state.h"
#include "scene/paint.h"

static gpi_cap_gaps *gaps_of(const gpi_part *part)
{
    return gpi_table_get(&part->placement->cap_gaps, (uint64_t)(part - part->placement->parts));
}

static uint64_t stamp_of(const gpi_part *part)
{
    return part->placement->look_revision + part->geometry->revision + 1;
}

static bool is_seen(gp_presence presence)
{
    return presence != GP_PRESENCE_HIDDEN && presence != GP_PRESENCE_GHOST;
}

/* One way in which a part's elements or ids differ: by a paint, or else in presence. */
typedef struct division {
    gpi_cell_walk walk;
    const gpi_resolved_material *look;
    const gpi_paint *paint;
    uint32_t element;
    bool has_hole;
} division;

static bool is_hole(const division *by, uint32_t key)
{
    if (by->paint) return gpi_paint_opacity(by->paint, key) < 1;
    const gpi_resolved_material *look = by->look;
    gp_presence own =
        gpi_cell_presence(look->divisions, by->element, by->walk.set, key, look->overridden);
    return own && own != look->presence;
}

static bool note_hole(gpi_cell_walk *walk, int64_t id)
{
    division *by = (division *)walk;
    by->has_hole = by->has_hole || is_hole(by, (uint32_t)id);
    return false;
}

static void mark_holes(const gpi_part *part, const gpi_features *set, division by,
                       gpi_cap_gaps *gaps)
{
    const gpi_geometry *geometry = part->geometry;
    by.walk = (gpi_cell_walk){part->placement->model, set, geometry, .wants = note_hole};
    for (uint32_t i = geometry->first_element; i < geometry->element_count && i < gaps->count;
         i++) {
        by.element = i;
        by.has_hole = false;
        if (by.walk.set ? !gpi_walk_cells(&by.walk, i) || by.has_hole : is_hole(&by, i))
            gaps->flags[i] = gaps->has_any = true;
    }
}

/* Marks what is not drawn solid, and returns the part's presence. `gaps` may be NULL. */
static gp_presence mark_part(const gpi_part *part, gpi_cap_gaps *gaps)
{
    gpi_resolved_material look;
    gpi_resolve_material(part->placement, part, &look);
    if (!gaps) return look.presence;
    memset(gaps->flags, false, gaps->count);
    gaps->has_any = false;
    gaps->stamp = stamp_of(part);
    const gpi_divisions *split = look.divisions;
    for (uint32_t i = 0; split && i < split->count; i++)
        if (split->items[i].set || split->count == 1)
            mark_holes(part, split->items[i].set, (division){.look = &look}, gaps);
    const gpi_paints *paints = gpi_paints_of(part);
    for (uint32_t i = 0; paints && i < paints->count; i++)
        if (paints->items[i].fades)
            mark_holes(part, paints->items[i].set, (division){.paint = &paints->items[i]}, gaps);
    return look.presence;
}

/* Adds the gaps' edges, or with NULL `gaps` all: to one border, or by piece with a topology. */
static void add_edges(const gpi_part *part, const gpi_cap_gaps *gaps, const gpi_topology *topology,
                      gpi_edge_hashes *borders)
{
    const gpi_geometry *geometry = part->geometry;
    double size = gpi_weld_size(gpi_mesh_bounds(gpi_part_mesh(part)));
    for (uint32_t i = geometry->first_element; i < geometry->element_count; i++)
        if (!gaps || gpi_is_gap(gaps, i))
            gpi_hash_edges(
                &borders[topology ? topology->piece[gpi_side_start(topology, geometry, 3 * i)] : 0],
                geometry, i, size);
}

static bool is_closed(const gpi_part *part, gpi_edge_hashes border)
{
    return !border.odd_edges && (!border.sum || gpi_solid_is_by_parity(part));
}

/* False when out of memory. */
static bool drop_open_pieces(const gpi_part *part, gpi_cap_gaps *gaps)
{
    const gpi_geometry *geometry = part->geometry;
    const gpi_topology *topology = gpi_geometry_topology(geometry);
    gpi_edge_hashes *borders = topology
                                   ? GPI_NEW_ZEROED(geometry->memory, gpi_edge_hashes,
                                                    geometry->vertex_end - geometry->first_vertex)
                                   : NULL;
    if (!borders) return false;
    add_edges(part, gaps, topology, borders);
    for (uint32_t i = geometry->first_element; i < geometry->element_count && i < gaps->count; i++)
        if (!is_closed(part, borders[topology->piece[gpi_side_start(topology, geometry, 3 * i)]]))
            gaps->flags[i] = true;
    gpi_free(borders);
    return true;
}

static gpi_solid solid_alone(const gpi_part *part)
{
    gpi_cap_gaps *gaps = gaps_of(part);
    if (gaps && gaps->stamp != stamp_of(part)) {
        gpi_edge_hashes border = {0};
        mark_part(part, gaps);
        if (gaps->has_any) add_edges(part, gaps, NULL, &border);
        gaps->is_closed = is_closed(part, border) || drop_open_pieces(part, gaps);
    }
    return !gaps || gaps->is_closed ? GPI_SOLID_ALONE : GPI_SOLID_NONE;
}

static bool is_joined(const gpi_part *part)
{
    return gpi_geometry_solid(part->geometry, gpi_part_mesh(part)) == GPI_SOLID_JOINED;
}

/* Surveys the joined parts of one object. */
static void survey_joined(const gpi_part *first, const gpi_part *end)
{
    gpi_edge_hashes border = {0};
    for (const gpi_part *part = first; part < end; part++) {
        if (!is_joined(part)) continue;
        gpi_cap_gaps *gaps = gaps_of(part);
        if (!is_seen(mark_part(part, gaps))) add_edges(part, NULL, NULL, &border);
        else if (gaps && gaps->has_any) add_edges(part, gaps, NULL, &border);
    }
    for (const gpi_part *part = first; part < end; part++)
        if (is_joined(part) && gaps_of(part)) gaps_of(part)->is_closed = is_closed(part, border);
}

/* A part that is hidden whole still closes the solid that it shares, unless others have gaps: it
 * may then hold the rest of what they lack. */
static gpi_solid solid_joined(const gpi_part *member)
{
    const gpi_placement *placement = member->placement;
    const gpi_part *first = member, *end = member;
    while (first > placement->parts && first[-1].object == member->object) first--;
    while (end < placement->parts + placement->part_count && end->object == member->object) end++;
    for (const gpi_part *part = first; part < end; part++) {
        const gpi_cap_gaps *gaps = gaps_of(part);
        if (!gaps || !is_joined(part)) continue;
        if (gaps->stamp != stamp_of(part)) survey_joined(first, end);
        if (gaps->has_any)
            return gaps->is_closed && is_seen(mark_part(member, NULL)) ? GPI_SOLID_JOINED
                                                                       : GPI_SOLID_NONE;
    }
    return GPI_SOLID_JOINED;
}

GPI_FETCHED_LATER gpi_solid gpi_part_solid(const gpi_part *part)
{
    gpi_solid solid = gpi_geometry_solid(part->geometry, gpi_part_mesh(part));
    if (solid == GPI_SOLID_NONE || !part->placement->cap_gaps.count) return solid;
    return solid == GPI_SOLID_ALONE ? solid_alone(part) : solid_joined(part);
}

GPI_FETCHED_LATER const gpi_cap_gaps *gpi_part_gaps(const gpi_part *part)
{
    const gpi_cap_gaps *gaps = part->placement->cap_gaps.count ? gaps_of(part) : NULL;
    return gaps && gpi_part_solid(part) && gaps->has_any ? gaps : NULL;
}

GPI_FETCHED_LATER bool gpi_elements_close(const gpi_part *part, const uint32_t *elements,
                                          size_t count)
{
    const gpi_geometry *geometry = part->geometry;
    double size = gpi_weld_size(gpi_mesh_bounds(gpi_part_mesh(part)));
    gpi_edge_hashes border = {0};
    for (size_t i = 0; i < count; i++)
        if (elements[i] >= geometry->first_element && elements[i] < geometry->element_count)
            gpi_hash_edges(&border, geometry, elements[i], size);
    return is_closed(part, border);
}
