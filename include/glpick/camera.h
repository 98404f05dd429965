/* Cameras: where the eye is, and which ray each pixel stands for. */
#ifndef GLPICK_CAMERA_H
#define GLPICK_CAMERA_H

#include "base.h"

/* A point whose offset from the eye is x along `right`, y along `up` and z along `forward` is seen
 * at pixel (cx + fx * x / z, cy - fy * y / z); when orthographic, without the division. */
typedef struct gp_camera {
    gp_vec3 eye;
    gp_vec3 right, up, forward; /* unit length and perpendicular */
    double width, height;       /* of the viewport, in pixels */
    double fx, fy, cx, cy;
    /* Along `forward`. 0 leaves that end to the library: a pick then starts at the eye or has no
     * end, and the renderer fits its own range. Only an orthographic near_plane may be negative. */
    double near_plane, far_plane;
    bool orthographic;
    /* The width over the height of a picture that gp_camera_resize never crops; 0 for none. */
    double aspect;
    uint64_t reserved[3];
} gp_camera;

typedef struct gp_camera_options {
    double width, height; /* both 0 means 800 x 600 */
    gp_vec3 up;           /* zero means +Y */
    double fov;           /* vertical, in radians; 0 means pi / 4 */
    bool orthographic;
    double ortho_height; /* the full height seen; 0 means what `fov` sees at the target */
    double near_plane, far_plane;
    uint64_t reserved[4];
} gp_camera_options;

GP_API gp_status gp_camera_look_at(gp_vec3 eye, gp_vec3 target, const gp_camera_options *options,
                                   gp_camera *camera, gp_error *error);

/* Looks at a box along `direction` from just far enough to see all of it. A zero direction means
 * the standard view: from the front, a little above and to the right. */
GP_API gp_status gp_camera_frame(gp_box box, gp_vec3 direction, const gp_camera_options *options,
                                 gp_camera *camera, gp_error *error);

/* Where a graphics API puts the edges of the view. */
typedef enum gp_clip_space {
    GP_CLIP_SPACE_AUTO,     /* what the matrix shows; OpenGL's for a matrix to be made */
    GP_CLIP_SPACE_OPENGL,   /* depth from -1 to 1, and y up */
    GP_CLIP_SPACE_WEBGPU,   /* depth from 0 to 1, and y up; Metal's too */
    GP_CLIP_SPACE_DIRECT3D, /* the same, as is Vulkan's under a viewport of negative height */
    GP_CLIP_SPACE_VULKAN    /* depth from 0 to 1, and y down */
} gp_clip_space;

typedef struct gp_matrix_convention {
    gp_clip_space clip_space;
    bool reversed_depth; /* the near plane is at 1; a perspective matrix shows this by itself */
    bool left_handed;    /* the view looks down +Z; any matrix shows this by itself */
    uint64_t reserved[4];
} gp_matrix_convention;

/* From a host's view and projection matrices: perspective or orthographic, off-centre and infinite
 * ones too. `convention` may be NULL. Matrices do not show all of theirs, so state the clip space
 * where you know it: without it the near plane may come out too near, and is never behind the eye.
 */
GP_API gp_status gp_camera_import_matrices(const gp_mat4 *view, const gp_mat4 *projection,
                                           double width, double height,
                                           const gp_matrix_convention *convention,
                                           gp_camera *camera, gp_error *error);

/* The matrices of a camera, whose near plane must be set when it has perspective. */
GP_API gp_status gp_camera_export_matrices(const gp_camera *camera,
                                           const gp_matrix_convention *convention, gp_mat4 *view,
                                           gp_mat4 *projection, gp_error *error);

/* The same two, with no convention. */
GP_API gp_status gp_camera_from_matrices(const gp_mat4 *view, const gp_mat4 *projection,
                                         double width, double height, gp_camera *camera,
                                         gp_error *error);
GP_API gp_status gp_camera_to_matrices(const gp_camera *camera, gp_mat4 *view, gp_mat4 *projection,
                                       gp_error *error);

/* Moves a camera to a camera-to-world matrix in glTF's convention: it looks down -Z with +Y up.
 * Scale, shear and mirroring are dropped. */
GP_API gp_status gp_camera_set_pose(gp_camera *camera, const gp_mat4 *pose, gp_error *error);

/* Changes the viewport. It keeps the vertical extent, or the horizontal one in a viewport that is
 * narrower than the camera's `aspect`. */
GP_API gp_status gp_camera_resize(gp_camera *camera, double width, double height, gp_error *error);

/* The ray through a pixel, with a unit direction, from the eye or its plane. */
GP_API gp_ray gp_camera_ray(const gp_camera *camera, gp_vec2 pixel);

/* The pixel of a point, perhaps outside the viewport. False when the point is behind the eye or
 * outside the near and far planes. */
GP_API bool gp_camera_project(const gp_camera *camera, gp_vec3 point, gp_vec2 *pixel);

#endif
