// C has no call for the shortest text of a double, and C++ does.
#include "number.h"

#include <charconv>
#include <cmath>

char *app_number_write(char text[APP_NUMBER_SIZE], double value)
{
    return std::to_chars(text, text + APP_NUMBER_SIZE, value).ptr;
}

const char *app_number_read(const char *text, const char *end, double *value)
{
    if (end - text > 1 && text[0] == '+' && text[1] != '-') text++;
    auto [after, fault] = std::from_chars(text, end, *value);
    return fault == std::errc() && std::isfinite(*value) ? after : nullptr;
}
