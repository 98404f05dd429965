#include "json/number.h"

#include <fast_float/fast_float.h>

#include <cmath>

double gpi_parse_double(const char *text, size_t size)
{
    double value = 0;
    // The parser lets such words as NInf and Inf.5 through.
    return fast_float::from_chars(text, text + size, value).ptr == text + size ? value : NAN;
}
