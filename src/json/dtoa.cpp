#include "json/dtoa.h"

#include <rapidjson/internal/dtoa.h>

size_t gpi_format_double(double value, char text[GPI_NUMBER_SIZE])
{
    return static_cast<size_t>(rapidjson::internal::dtoa(value, text) - text);
}
