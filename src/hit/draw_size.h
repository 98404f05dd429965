/* The radius in pixels at which points and lines are drawn, from a caller's size that may be 0. */
#ifndef GPI_HIT_DRAW_SIZE_H
#define GPI_HIT_DRAW_SIZE_H

static inline double gpi_point_radius(double point_size)
{
    return (point_size > 0 ? point_size : 3) / 2;
}

static inline double gpi_line_radius(double line_width)
{
    return (line_width > 0 ? line_width : 1) / 2;
}

#endif
