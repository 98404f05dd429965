#include "scene/deform_all.h"

#if defined(GPI_AVX2)
/* The usual skin, with four weights and no morph. Each sum runs in gpi_pose_deform's order. */
GPI_INLINE void skin(const gpi_pose *pose, uint32_t joint_size, float *positions)
{
    const gpi_geometry *geometry = pose->geometry;
    gpi_influences set = geometry->influences[0];
    set.joint_size = joint_size;
    const gpi_stream rest = geometry->positions;
    const gpi_affine *joints = pose->joints;
    const d4 origin = {pose->origin.x, pose->origin.y, pose->origin.z, 0};
    for (uint32_t vertex = geometry->first_vertex, end = geometry->vertex_end; vertex < end;
         vertex++, positions += 3) {
        d4 weights = _mm256_cvtps_pd(f4_load(gpi_stream_at(set.weights, vertex))), rows[3] = {0};
#pragma GCC unroll 4
        for (uint32_t slot = 0; slot < 4; slot++) {
            const gp_plane *own = joints[gpi_influence_joint(&set, vertex, slot)].rows;
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++)
                rows[i] += (d4)_mm256_loadu_pd(&own[i].normal.x) * weights[slot];
        }
        d4 point = _mm256_cvtps_pd(f4_load3(gpi_stream_at(rest, vertex)) + (f4){0, 0, 0, 1});
        d4 x = rows[0] * point, y = rows[1] * point, z = rows[2] * point;
        /* The last lane adds up the weights. */
        d4 even = _mm256_unpacklo_pd(x, y), odd = _mm256_unpackhi_pd(x, y);
        d4 more_even = _mm256_unpacklo_pd(z, weights), more_odd = _mm256_unpackhi_pd(z, weights);
        d4 sum = (d4)_mm256_permute2f128_pd(even + odd, more_even + more_odd, 0x20) +
                 (d4)_mm256_permute2f128_pd(even, more_even, 0x31) +
                 (d4)_mm256_permute2f128_pd(odd, more_odd, 0x31);
        f4 rounded = _mm256_cvtpd_ps(sum * (1 / sum[3]) - origin);
        /* A joint with no weight is passed over there, even if it is not finite. */
        if (i4_bits(rounded != rounded)) gpi_pose_deform(pose, vertex, positions);
        else memcpy(positions, &rounded, 3 * sizeof *positions);
    }
}
#endif

void GPI_KERNEL(gpi_deform_all)(const gpi_pose *pose, float *positions)
{
    const gpi_geometry *geometry = pose->geometry;
#if defined(GPI_AVX2)
    if (pose->joints && !pose->weights && geometry->influence_count == 1) {
        if (geometry->influences->joint_size == 1) skin(pose, 1, positions);
        else skin(pose, 2, positions);
        return;
    }
#endif
    for (uint32_t vertex = geometry->first_vertex; vertex < geometry->vertex_end;
         vertex++, positions += 3)
        gpi_pose_deform(pose, vertex, positions);
}
