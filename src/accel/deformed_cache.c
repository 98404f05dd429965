#include "accel/deformed_cache.h"

#include "accel/policy.h"
#include "geometry/scan.h"
#include "scene/deform_all.h"

/* A copy's trees grow with its elements, however few its vertices. It counts as at least this much
 * for each, which is what an ordinary mesh's vertices take. */
enum { ELEMENT_BYTES = 6 };

gpi_deformed_cache *gpi_deformed_entry(gpi_accel *accel, uint32_t slot)
{
    gpi_deformed_cache *cache = gpi_table_get(&accel->deformed, slot);
    if (cache) return cache;
    cache = GPI_NEW_ZEROED(accel->memory, gpi_deformed_cache, 1);
    if (!cache || !gpi_table_set(accel->memory, &accel->deformed, slot, cache)) {
        gpi_free(cache);
        return NULL;
    }
    gpi_bitset_add(&accel->sets[GPI_CACHED], slot, slot + 1);
    return cache;
}

bool gpi_deformed_pose(gpi_accel *accel, gpi_deformed_cache *cache, const gpi_pose *pose)
{
    const gpi_geometry *geometry = pose->geometry;
    const size_t stride = 3 * sizeof(float), count = geometry->vertex_end - geometry->first_vertex;
    if (cache->positions.data) return true;
    if (accel->deformed_bytes >= GPI_MOST_DEFORMED_BYTES) return false;
    /* A block that was just given up is still in the cache, and has its pages. */
    if (gpi_block_size(accel->spare_vertices) == count * stride) {
        cache->block = accel->spare_vertices;
        accel->spare_vertices = NULL;
    } else {
        cache->block = gpi_alloc(accel->memory, count, stride);
    }
    if (!cache->block) return false;
    GPI_CHOOSE_KERNEL(accel->isa, gpi_deform_all)(pose, cache->block);
    uintptr_t vertex_zero = (uintptr_t)cache->block - geometry->first_vertex * stride;
    cache->positions = (gpi_stream){(const uint8_t *)vertex_zero, stride};
    cache->bounds =
        gpi_stream_bounds(cache->positions, geometry->first_vertex, geometry->vertex_end);
    double charge =
        gpi_max((double)(count * stride), (double)ELEMENT_BYTES * geometry->element_count);
    cache->charge = (size_t)gpi_min(charge, GPI_MOST_DEFORMED_BYTES);
    accel->deformed_bytes += cache->charge;
    accel->work.builds++;
    return true;
}

bool gpi_deformed_fill(gpi_accel *accel, gpi_deformed_cache *cache, const gpi_pose *pose,
                       const gpi_blas *rest)
{
    gpi_blas *blas = &cache->blas;
    if (!gpi_deformed_pose(accel, cache, pose)) return false;
    /* What was together at rest is together in any pose, so the order carries over. */
    if (blas->stage == GPI_STAGE_UNASKED && rest && rest->stage == GPI_STAGE_CLUSTERED) {
        if (rest->order) blas->order = gpi_alloc(accel->memory, gpi_block_size(rest->order), 1);
        if (blas->order) memcpy(blas->order, rest->order, gpi_block_size(rest->order));
        if (blas->order || !rest->order) blas->stage = GPI_STAGE_BOX_SORTED;
    }
    gpi_vertices vertices = gpi_deformed_vertices(cache, pose->geometry);
    return gpi_blas_cluster(accel->memory, blas, &vertices);
}

void gpi_deformed_drop(gpi_accel *accel, uint32_t first, uint32_t end)
{
    GPI_FOR_MEMBERS (slot, &accel->sets[GPI_CACHED], first, end) {
        gpi_deformed_cache *cache = gpi_table_get(&accel->deformed, slot);
        accel->deformed_bytes -= cache->charge;
        gpi_blas_free(&cache->blas);
        gpi_free(accel->spare_vertices);
        accel->spare_vertices = cache->block;
        gpi_free(cache);
        gpi_table_remove(&accel->deformed, slot);
        gpi_bitset_remove(&accel->sets[GPI_CACHED], slot, slot + 1);
    }
}
