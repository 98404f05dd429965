/* Reads a model's files, and none outside its root. */
#ifndef GPI_IO_FILES_H
#define GPI_IO_FILES_H

#include "base/table.h"

#include <glpick/load.h>

typedef struct gpi_folder {
    gpi_memory memory;
    uint64_t room;     /* the bytes that may still be read */
    const char *root;  /* as the caller gave it; NULL for the model's own folder */
    const char *model; /* the model's path; NULL when it came from memory */
    gpi_table files;   /* those already read, by their identity */
} gpi_folder;

/* Reads the model's own file, which may be a pipe. */
gp_status gpi_read_model(gpi_folder *folder, gp_bytes *bytes, gp_error *error);

/* Reads the file that a URI names. `repair` says how the URI had to be mended, or is NULL. A file
 * that is named again is lent from the first answer, which must be kept as long. */
gp_status gpi_read_uri(gpi_folder *folder, const char *uri, gp_bytes *bytes, const char **repair,
                       gp_error *error);

void gpi_folder_free(gpi_folder *folder);

#endif
