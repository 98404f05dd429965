#include "gltf/needs.h"

gp_need *gpi_add_need(gp_loader *loader, gp_need_kind kind, uint32_t index)
{
    gpi_memory *memory = &loader->builder.model->memory;
    size_t count = loader->need_count;
    if (!GPI_RESERVE(memory, loader->needs, count + 1) ||
        !GPI_RESERVE(memory, loader->need_states, count + 1)) {
        gpi_builder_fail_memory(&loader->builder);
        return NULL;
    }
    loader->need_count++;
    loader->need_states[count] = (gpi_need_state){0};
    loader->needs[count] = (gp_need){
        .kind = kind, .index = (int32_t)index, .size_limit = gpi_builder_room(&loader->builder)};
    return &loader->needs[count];
}

gp_need *gpi_add_decoding(gp_loader *loader, gp_need_kind kind, uint32_t index, const void *input,
                          uint64_t size)
{
    gp_need *need =
        gpi_builder_charge_work(&loader->builder, size) ? gpi_add_need(loader, kind, index) : NULL;
    if (!need) return NULL;
    need->input = input;
    need->input_size = (size_t)size;
    return need;
}
