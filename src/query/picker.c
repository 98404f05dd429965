#include "query/picker.h"

#include "accel/prepare.h"
#include "base/error.h"

gp_picker *gp_picker_create(gp_scene *scene, const gp_picker_options *options, gp_error *error)
{
    gp_picker_options chosen = options ? *options : (gp_picker_options){0};
    if (!scene || (uint32_t)chosen.max_tier > GP_TIER_FLAT ||
        (uint32_t)chosen.simd > GP_SIMD_SCALAR) {
        GPI_FAIL_ARGUMENT(error, scene ? "max_tier or simd is out of range" : "no scene was given");
        return NULL;
    }
    if (GPI_CHECK_RESERVED(&chosen, error) != GP_OK) return NULL;
    gp_picker *picker = gpi_alloc_detached(scene->memory.allocator, 1, sizeof *picker);
    if (picker) {
        const gpi_isa isas[] = {gpi_best_isa(), GPI_ISA_BASELINE, GPI_ISA_SCALAR};
        *picker =
            (gp_picker){.memory = {.allocator = scene->memory.allocator},
                        .scene = scene,
                        .isa = isas[chosen.simd],
                        .pool = {.threads = chosen.threads, .allocator = scene->memory.allocator}};
        picker->accel = gpi_accel_create(scene, &picker->memory, chosen.max_tier, picker->isa);
        if (picker->accel) return picker;
    }
    gpi_free(picker);
    gpi_fail_memory(error);
    return NULL;
}

void gp_picker_destroy(gp_picker *picker)
{
    if (!picker) return;
    gpi_pool_destroy(&picker->pool);
    gpi_accel_destroy(picker->accel);
    gpi_free(picker);
}

gp_scene *gp_picker_scene(const gp_picker *picker)
{
    return picker->scene;
}

gp_picker_stats gp_picker_get_stats(const gp_picker *picker)
{
    const char *kernels = picker->isa == GPI_ISA_AVX2 ? "avx2" : GPI_SIMD_NAME;
#ifdef GPI_HAVE_SCALAR
    if (picker->isa == GPI_ISA_SCALAR) kernels = "scalar";
#endif
    gpi_work_counts work = gpi_accel_work(picker->accel);
    return (gp_picker_stats){.parts_screened = work.parts_screened,
                             .parts_posed = work.parts_posed,
                             .nodes_visited = work.nodes_visited,
                             .elements_scanned = work.elements_scanned,
                             .builds = work.builds,
                             .memory = __atomic_load_n(&picker->memory.used, __ATOMIC_RELAXED),
                             .kernels = kernels};
}

gp_status gp_picker_prepare(gp_picker *picker, gp_tier tier, gp_error *error)
{
    if (!picker || (uint32_t)tier > GP_TIER_FLAT)
        return GPI_FAIL_ARGUMENT(error,
                                 picker ? "the tier is out of range" : "no picker was given");
    return gpi_accel_prepare(picker->accel, tier, &picker->pool, error);
}

gp_status gpi_picker_begin(gp_picker *picker, const gp_camera *camera,
                           const gp_pick_options *options, gpi_hit_filter *filter, gp_error *error)
{
    if (!picker) return GPI_FAIL_ARGUMENT(error, "no picker was given");
    GPI_TRY(gpi_view_space_from_camera(camera, &filter->view, error));
    GPI_TRY(gpi_hit_filter_init(filter, picker->scene, options, error));
    return gpi_accel_sync(picker->accel, error);
}
