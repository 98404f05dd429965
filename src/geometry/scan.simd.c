#include "geometry/scan.h"

/* Compilers turn this reduction into each instruction set's unsigned minimum and maximum. */
#define DEFINE_RANGE(name, type)                                                                   \
    static void name(const uint8_t *values, size_t count, uint32_t *low, uint32_t *high)           \
    {                                                                                              \
        type least = (type)UINT32_MAX, greatest = 0;                                               \
        VECTORIZE for (size_t i = 0; i < count; i++)                                               \
        {                                                                                          \
            type value;                                                                            \
            memcpy(&value, values + i * sizeof value, sizeof value);                               \
            least = value < least ? value : least;                                                 \
            greatest = value > greatest ? value : greatest;                                        \
        }                                                                                          \
        *low = least;                                                                              \
        *high = greatest;                                                                          \
    }

#if defined(GPI_WASM) /* which may be built for size */
#define VECTORIZE _Pragma("clang loop vectorize(enable) interleave_count(2)")
#elif defined(__clang__)
#define VECTORIZE
#else
#define VECTORIZE _Pragma("GCC unroll 4")
#endif

DEFINE_RANGE(range8, uint8_t)
DEFINE_RANGE(range16, uint16_t)
DEFINE_RANGE(range32, uint32_t)

static void range(const uint8_t *values, uint32_t size, size_t count, uint32_t *low, uint32_t *high)
{
    (size == 4 ? range32 : size == 2 ? range16 : range8)(values, count, low, high);
}

/* Packed positions are read as three vectors at a time, whose lanes keep their axes. Returns the
 * first vertex that is left. */
static uint32_t bound_packed(const uint8_t *data, uint32_t first, uint32_t end, f4 *low, f4 *high,
                             bool *finite)
{
    fw least[3], greatest[3];
    iw odd = {0};
    for (int i = 0; i < 3; i++) {
        least[i] = fw_splat(INFINITY);
        greatest[i] = fw_splat(-INFINITY);
    }
    for (; end - first >= GPI_WIDTH; first += GPI_WIDTH) {
        const uint8_t *at = data + (size_t)12 * first;
        fw a = fw_load(at), b = fw_load(at + sizeof(fw)), c = fw_load(at + 2 * sizeof(fw));
        least[0] = fw_min(least[0], a);
        least[1] = fw_min(least[1], b);
        least[2] = fw_min(least[2], c);
        greatest[0] = fw_max(greatest[0], a);
        greatest[1] = fw_max(greatest[1], b);
        greatest[2] = fw_max(greatest[2], c);
        odd |= a * 0 * b * c != 0; /* zero times infinity or NaN is NaN */
    }
    for (size_t i = 0; i < GPI_WIDTH; i++) {
        *low = f4_min(*low, f4_load3((const uint8_t *)least + 12 * i));
        *high = f4_max(*high, f4_load3((const uint8_t *)greatest + 12 * i));
    }
    *finite = !iw_bits(odd);
    return first;
}

static bool bounds(gpi_stream positions, uint32_t first, uint32_t end, gp_box *box)
{
    f4 low = f4_splat(INFINITY), high = -low;
    bool finite = true;
    if (positions.stride == 12 && end - first >= 4 * GPI_WIDTH)
        first = bound_packed(positions.data, first, end, &low, &high, &finite);
    i4 odd = {0};
    for (; first < end; first++) {
        f4 position = f4_load3(gpi_stream_at(positions, first));
        low = f4_min(low, position);
        high = f4_max(high, position);
        odd |= position * 0 != 0;
    }
    *box = (gp_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    return finite && !i4_bits(odd);
}

/* Takes four vertices at a time, repeating the last where they run out. */
static gpi_weight_summary weights(const gpi_influences *sets, uint32_t set_count,
                                  uint32_t vertex_count)
{
    f4 least = f4_splat(INFINITY), least_sum = least, greatest_sum = -least;
    i4 odd = {0};
    for (uint64_t vertex = 0; vertex < vertex_count; vertex += 4) {
        size_t left = (size_t)(vertex_count - 1 - vertex);
        size_t second = left < 1 ? left : 1, third = left < 2 ? left : 2;
        size_t fourth = left < 3 ? left : 3;
        f4 sums = {0};
        for (uint32_t set = 0; set < set_count; set++) {
            const uint8_t *at = gpi_stream_at(sets[set].weights, (uint32_t)vertex);
            size_t stride = sets[set].weights.stride;
            f4 a = f4_load(at), b = f4_load(at + second * stride);
            f4 c = f4_load(at + third * stride), d = f4_load(at + fourth * stride);
            least = f4_min(least, f4_min(f4_min(a, b), f4_min(c, d)));
            sums += f4_add_pairs(f4_add_pairs(a, b), f4_add_pairs(c, d));
        }
        least_sum = f4_min(least_sum, sums);
        greatest_sum = f4_max(greatest_sum, sums);
        odd |= sums * 0 != 0;
    }
    gpi_weight_summary summary = {INFINITY, INFINITY, -INFINITY, !i4_bits(odd)};
    for (int i = 0; i < 4; i++) {
        summary.least = (float)gpi_min(summary.least, least[i]);
        summary.least_sum = (float)gpi_min(summary.least_sum, least_sum[i]);
        summary.greatest_sum = (float)gpi_max(summary.greatest_sum, greatest_sum[i]);
    }
    return summary;
}

const gpi_scans GPI_KERNEL(gpi_scans) = {range, bounds, weights};
