#include "model/json.h"

#include <fast_float/fast_float.h>

double gpi_parse_double(const char *text, size_t size)
{
    double value = 0;
    fast_float::from_chars(text, text + size, value);
    return value;
}
