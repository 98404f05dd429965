#ifndef GPI_BASE_ERROR_H
#define GPI_BASE_ERROR_H

#include <glpick/base.h>

/* Fills `error`, which may be NULL, and returns `status`. `where` is a JSON pointer or NULL. */
__attribute__((format(printf, 4, 5), cold)) gp_status
gpi_fail(gp_error *error, gp_status status, const char *where, const char *format, ...);

__attribute__((cold)) gp_status gpi_fail_memory(gp_error *error);

#define GPI_FAIL_ARGUMENT(error, ...) gpi_fail(error, GP_ERROR_ARGUMENT, NULL, __VA_ARGS__)

/* Fails unless some bytes are all zero, so that a later release can give them a meaning. */
gp_status gpi_check_reserved(const void *bytes, size_t size, gp_error *error);
#define GPI_CHECK_RESERVED(value, error)                                                           \
    gpi_check_reserved((value)->reserved, sizeof(value)->reserved, error)

/* Returns a failed status to the caller. */
#define GPI_TRY(call)                                                                              \
    do {                                                                                           \
        gp_status tried_status = (call);                                                           \
        if (tried_status != GP_OK) return tried_status;                                            \
    } while (0)

#endif
