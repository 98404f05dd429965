#include "raster/sampling.h"

#include "base/error.h"
#include "hit/draw_size.h"

gp_status gpi_sampling_begin(gpi_sampling *sampling, gp_picker *picker, const gp_camera *camera,
                             gp_pick_options options, double point_size, double line_width,
                             gp_error *error)
{
    if (!(point_size >= 0 && line_width >= 0 && point_size + line_width < INFINITY))
        return GPI_FAIL_ARGUMENT(error, "point_size and line_width must be finite and at least 0");
    *sampling = (gpi_sampling){.picker = picker, .options = options, .radii = {-1, -1}};
    GPI_TRY(gpi_picker_begin(picker, camera, &sampling->options, &sampling->filter, error));
    GPI_TRY(gpi_scene_check_piles(picker->scene, error));
    if (gpi_max(camera->width, camera->height) > GPI_VIEWPORT_LIMIT)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL, "the viewport is over %d pixels on a side",
                        GPI_VIEWPORT_LIMIT);
    if (sampling->filter.radius >= 0 && gpi_accel_has_points_or_lines(picker->accel)) {
        sampling->radii[0] = gpi_point_radius(point_size);
        sampling->radii[1] = gpi_line_radius(line_width);
    }
    return gpi_part_ids_init(&sampling->part_ids, &picker->memory, picker->scene)
               ? GP_OK
               : gpi_fail_memory(error);
}

void gpi_sampling_end(gpi_sampling *sampling)
{
    gpi_free(sampling->part_ids.entries);
}

void gpi_sampling_overlap(const gpi_sampling *sampling, gp_vec2 min, gp_vec2 max,
                          gpi_element_mask shapes, gpi_visitor *visitor)
{
    double radius = shapes == GPI_TRIANGLES ? 0 : gpi_max(sampling->radii[0], sampling->radii[1]);
    if (radius < 0) return;
    double margin = radius + 0x1p-6; /* so that one sample, too, has a frustum with an inside */
    gpi_frustum frustum =
        gpi_view_frustum(&sampling->filter.view, (gp_vec2){min.x - margin, min.y - margin},
                         (gp_vec2){max.x + margin, max.y + margin});
    visitor->shapes = shapes;
    gpi_accel_overlap_frustum(sampling->picker->accel, &frustum, visitor);
}
