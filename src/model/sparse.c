#include "model/sparse.h"

void gpi_sparse_apply(const gpi_sparse *sparse, uint32_t element_size, uint8_t *dense)
{
    for (size_t i = 0; i < sparse->count; i++)
        memcpy(dense + (size_t)sparse->elements[i] * element_size,
               sparse->values + i * element_size, element_size);
}
