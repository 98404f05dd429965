/* Faces and pieces: sets of one primitive's triangles. */
#ifndef GPI_TOOLS_FACE_H
#define GPI_TOOLS_FACE_H

#include <glpick/face.h>
#include <glpick/region.h>

/* Replaces an item's elements by those of their faces, or with NULL `options` of their pieces, in a
 * new block for gpi_free. With `within`, only faces that lie wholly among its elements are kept.
 * Points and lines stand for themselves. */
gp_status gpi_grow_to_faces(gp_picker *picker, gp_selected *item, const gp_selected *within,
                            const gp_face_options *options, gp_error *error);

/* For each triangle of a hit's primitive, the id of its face, or with NULL `options` of its piece.
 */
gp_status gpi_label_faces(gp_picker *picker, const gp_hit *hit, const gp_face_options *options,
                          uint32_t *labels, gp_error *error);

#endif
