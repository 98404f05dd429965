#include "accel/blas_cache.h"

#include "accel/deform_bounds.h"
#include "accel/policy.h"

static void empty(gpi_blas *blas)
{
    gpi_deform_bounds_destroy(blas->deform_bounds);
    gpi_blas_free(blas);
}

/* What was together is likely to stay so under new positions, so the order of the clusters is kept.
 */
static void follow_update(gpi_accel *accel, gpi_blas_entry *entry, const gpi_geometry *geometry)
{
    gpi_blas *blas = &entry->blas, next = {.scans_left = GPI_SCANS_AFTER_UPDATE};
    if (entry->topology_revision == geometry->topology_revision) {
        next.order = blas->order;
        next.vertex_runs = blas->vertex_runs;
        blas->order = blas->vertex_runs = NULL;
        if (!next.vertex_runs) next.vertex_runs = gpi_list_vertex_runs(accel->memory, geometry);
    }
    empty(blas);
    *blas = next;
}

gpi_blas *gpi_blas_find_or_add(gpi_accel *accel, uint32_t slot)
{
    const gpi_geometry *geometry = accel->scene->parts[slot].geometry;
    if (accel->read_only || accel->max_tier == GP_TIER_SCAN ||
        geometry->element_count <= GPI_TINY_GEOMETRY)
        return NULL;
    gpi_blas_entry *entry = accel->blas_by_slot[slot];
    if (!entry) {
        uint64_t key = (uintptr_t)geometry;
        entry = gpi_table_get(&accel->blas_by_geometry, key);
        if (!entry) {
            entry = GPI_NEW(accel->memory, gpi_blas_entry, 1);
            if (!entry || !gpi_table_set(accel->memory, &accel->blas_by_geometry, key, entry)) {
                gpi_free(entry);
                return NULL;
            }
            *entry = (gpi_blas_entry){.key = key, .position_revision = geometry->position_revision};
        }
        entry->users++;
        accel->blas_by_slot[slot] = entry;
    }
    if (entry->position_revision != geometry->position_revision)
        follow_update(accel, entry, geometry);
    entry->position_revision = geometry->position_revision;
    entry->topology_revision = geometry->topology_revision;
    return &entry->blas;
}

void gpi_blas_release(gpi_accel *accel, uint32_t slot)
{
    gpi_blas_entry *entry = accel->blas_by_slot[slot];
    if (!entry) return;
    accel->blas_by_slot[slot] = NULL;
    if (--entry->users) return;
    empty(&entry->blas);
    gpi_table_remove(&accel->blas_by_geometry, entry->key);
    gpi_free(entry);
}
