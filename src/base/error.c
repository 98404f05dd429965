#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Text that was cut to fit must not end in half a UTF-8 sequence. */
static void drop_last_character(char *text)
{
    size_t end = strlen(text);
    while (end > 0 && ((unsigned char)text[end - 1] & 0xc0) == 0x80) end--;
    if (end > 0 && (unsigned char)text[end - 1] >= 0xc0) end--;
    text[end] = '\0';
}

gp_status gpi_fail(gp_error *error, gp_status status, const char *where, const char *format, ...)
{
    if (!error) return status;
    /* Built aside, because the arguments may point into `error`. */
    gp_error filled = {.status = status};
    if (where &&
        snprintf(filled.where, sizeof filled.where, "%s", where) >= (int)sizeof filled.where)
        drop_last_character(filled.where);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof filled.message) drop_last_character(filled.message);
    *error = filled;
    return status;
}

gp_status gpi_fail_memory(gp_error *error)
{
    return gpi_fail(error, GP_ERROR_MEMORY, NULL, "out of memory");
}

gp_status gpi_check_reserved(const void *bytes, size_t size, gp_error *error)
{
    uint8_t any = 0;
    for (size_t i = 0; i < size; i++) any |= ((const uint8_t *)bytes)[i];
    return any ? GPI_FAIL_ARGUMENT(error, "`reserved` must be zero: start from a zeroed struct")
               : GP_OK;
}

const char *gp_status_name(gp_status status)
{
    static const char *const names[] = {"ok",     "argument",    "memory", "limit",    "file",
                                        "format", "unsupported", "device", "cancelled"};
    return (size_t)status < sizeof names / sizeof names[0] ? names[status] : "unknown";
}
