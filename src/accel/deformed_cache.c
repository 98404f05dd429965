#include "accel/deformed_cache.h"

#include "accel/policy.h"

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

bool gpi_deformed_fill(gpi_accel *accel, gpi_deformed_cache *cache, const gpi_pose *pose,
                       const gpi_blas *rest)
{
    const gpi_geometry *geometry = pose->geometry;
    const size_t stride = 3 * sizeof(float), count = geometry->vertex_end - geometry->first_vertex;
    if (cache->positions.data) return true;
    if (accel->deformed_bytes >= GPI_MOST_DEFORMED_BYTES) return false;
    float *block = gpi_alloc(accel->memory, count, stride);
    /* What was together at rest is together in any pose, so the order carries over. */
    const uint32_t *order = rest ? rest->order : NULL;
    gpi_blas blas = {.stage = GPI_STAGE_BOX_SORTED};
    if (order) blas.order = GPI_NEW(accel->memory, uint32_t, geometry->element_count);
    if (block && (blas.order || !order)) {
        if (order) memcpy(blas.order, order, gpi_block_size(blas.order));
        for (size_t i = 0; i < count; i++)
            gpi_pose_deform(pose, geometry->first_vertex + (uint32_t)i, block + 3 * i);
        uintptr_t vertex_zero = (uintptr_t)block - geometry->first_vertex * stride;
        gpi_stream positions = {(const uint8_t *)vertex_zero, stride};
        gp_box bounds = gpi_stream_bounds(positions, geometry->first_vertex, geometry->vertex_end);
        if (gpi_blas_cluster(accel->memory, &blas, &(gpi_vertices){geometry, positions, &bounds})) {
            double charge = gpi_max((double)gpi_block_size(block),
                                    (double)ELEMENT_BYTES * geometry->element_count);
            *cache = (gpi_deformed_cache){
                blas, positions, bounds, block, (size_t)gpi_min(charge, GPI_MOST_DEFORMED_BYTES),
                0};
            accel->deformed_bytes += cache->charge;
            accel->work.builds++;
            return true;
        }
    }
    gpi_blas_free(&blas);
    gpi_free(block);
    return false;
}

void gpi_deformed_drop(gpi_accel *accel, uint32_t first, uint32_t end)
{
    GPI_FOR_MEMBERS (slot, &accel->sets[GPI_CACHED], first, end) {
        gpi_deformed_cache *cache = gpi_table_get(&accel->deformed, slot);
        accel->deformed_bytes -= cache->charge;
        gpi_blas_free(&cache->blas);
        gpi_free(cache->block);
        gpi_free(cache);
        gpi_table_remove(&accel->deformed, slot);
        gpi_bitset_remove(&accel->sets[GPI_CACHED], slot, slot + 1);
    }
}
