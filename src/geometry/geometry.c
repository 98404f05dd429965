#include "geometry/geometry.h"

void gpi_normalize_weights(float *weights, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(weights[i] > 0 && weights[i] < INFINITY)) weights[i] = 0;
        sum += weights[i];
    }
    if (sum == 0) sum = weights[0] = 1;
    for (size_t i = 0; i < count; i++) weights[i] = (float)(weights[i] / sum);
}
