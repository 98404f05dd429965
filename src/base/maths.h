/* Vectors, boxes and affine maps in double precision. */
#ifndef GPI_BASE_MATHS_H
#define GPI_BASE_MATHS_H

#include <glpick/base.h>

#include <math.h>

#define GPI_PI 3.14159265358979323846
#define GPI_INLINE static inline __attribute__((always_inline))

/* For a function with one caller that a viewer fetches later. Only an export is never inlined. */
#ifdef __EMSCRIPTEN__
#define GPI_FETCHED_LATER __attribute__((noinline, used))
#else
#define GPI_FETCHED_LATER
#endif

/* Unlike fmin and fmax these are one instruction, and give `b` when either is NaN. */
static inline double gpi_min(double a, double b)
{
    return a < b ? a : b;
}
static inline double gpi_max(double a, double b)
{
    return a > b ? a : b;
}
static inline double gpi_clamp(double value, double low, double high)
{
    return gpi_min(gpi_max(value, low), high);
}

static inline gp_vec3 gpi_add(gp_vec3 a, gp_vec3 b)
{
    return (gp_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline gp_vec3 gpi_sub(gp_vec3 a, gp_vec3 b)
{
    return (gp_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline gp_vec3 gpi_scale(gp_vec3 a, double factor)
{
    return (gp_vec3){a.x * factor, a.y * factor, a.z * factor};
}
static inline gp_vec3 gpi_add_scaled(gp_vec3 a, gp_vec3 b, double factor)
{
    return gpi_add(a, gpi_scale(b, factor));
}
static inline gp_vec3 gpi_abs(gp_vec3 a)
{
    return (gp_vec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}
static inline double gpi_dot(gp_vec3 a, gp_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline double gpi_length(gp_vec3 a)
{
    return sqrt(gpi_dot(a, a));
}
static inline double gpi_largest(gp_vec3 a)
{
    return gpi_max(gpi_max(fabs(a.x), fabs(a.y)), fabs(a.z));
}
static inline bool gpi_is_finite(gp_vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline gp_vec3 gpi_cross(gp_vec3 a, gp_vec3 b)
{
    return (gp_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero for a vector with no direction. */
static inline gp_vec3 gpi_normalize(gp_vec3 a)
{
    double length = gpi_length(a);
    return length > 0 && length < INFINITY ? gpi_scale(a, 1 / length) : (gp_vec3){0, 0, 0};
}

static inline double gpi_plane_at(gp_plane plane, gp_vec3 point)
{
    return gpi_dot(plane.normal, point) + plane.offset;
}

static inline gp_box gpi_box_empty(void)
{
    return (gp_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool gpi_box_is_empty(gp_box box)
{
    return !(box.min.x <= box.max.x);
}
static inline gp_vec3 gpi_box_center(gp_box box)
{
    return gpi_scale(gpi_add(box.min, box.max), 0.5);
}
static inline gp_vec3 gpi_box_half(gp_box box)
{
    return gpi_scale(gpi_sub(box.max, box.min), 0.5);
}

static inline gp_box gpi_box_union(gp_box a, gp_box b)
{
    return (gp_box){
        {gpi_min(b.min.x, a.min.x), gpi_min(b.min.y, a.min.y), gpi_min(b.min.z, a.min.z)},
        {gpi_max(b.max.x, a.max.x), gpi_max(b.max.y, a.max.y), gpi_max(b.max.z, a.max.z)}};
}

static inline gp_box gpi_box_with(gp_box box, gp_vec3 point)
{
    return gpi_box_union(box, (gp_box){point, point});
}

/* An affine map as its three rows: each gives one coordinate of the image. */
typedef struct gpi_affine {
    gp_plane rows[3];
} gpi_affine;

static inline gpi_affine gpi_affine_translation(gp_vec3 by)
{
    return (gpi_affine){{{{1, 0, 0}, by.x}, {{0, 1, 0}, by.y}, {{0, 0, 1}, by.z}}};
}

static inline gpi_affine gpi_affine_identity(void)
{
    return gpi_affine_translation((gp_vec3){0, 0, 0});
}

static inline bool gpi_affine_is_identity(const gpi_affine *map)
{
    gpi_affine identity = gpi_affine_identity();
    for (int i = 0; i < 3; i++) {
        gp_plane a = map->rows[i], b = identity.rows[i];
        if (a.offset != b.offset || a.normal.x != b.normal.x || a.normal.y != b.normal.y ||
            a.normal.z != b.normal.z)
            return false;
    }
    return true;
}

static inline gp_vec3 gpi_affine_origin(const gpi_affine *map)
{
    return (gp_vec3){map->rows[0].offset, map->rows[1].offset, map->rows[2].offset};
}

static inline gp_vec3 gpi_affine_vector(const gpi_affine *map, gp_vec3 vector)
{
    return (gp_vec3){gpi_dot(map->rows[0].normal, vector), gpi_dot(map->rows[1].normal, vector),
                     gpi_dot(map->rows[2].normal, vector)};
}

static inline gp_vec3 gpi_affine_point(const gpi_affine *map, gp_vec3 point)
{
    return gpi_add(gpi_affine_vector(map, point), gpi_affine_origin(map));
}

/* The plane as a function of the map's input. This needs no inverse. */
static inline gp_plane gpi_plane_through(gp_plane plane, const gpi_affine *map)
{
    gp_vec3 n = plane.normal;
    gp_vec3 normal = gpi_add_scaled(gpi_scale(map->rows[0].normal, n.x), map->rows[1].normal, n.y);
    return (gp_plane){gpi_add_scaled(normal, map->rows[2].normal, n.z),
                      gpi_plane_at(plane, gpi_affine_origin(map))};
}

/* `inner`, then `outer`. */
static inline gpi_affine gpi_affine_multiply(const gpi_affine *outer, const gpi_affine *inner)
{
    return (gpi_affine){{gpi_plane_through(outer->rows[0], inner),
                         gpi_plane_through(outer->rows[1], inner),
                         gpi_plane_through(outer->rows[2], inner)}};
}

/* The same map, with its image measured from `origin`. */
static inline gpi_affine gpi_affine_relative(const gpi_affine *map, gp_vec3 origin)
{
    gpi_affine moved = *map;
    moved.rows[0].offset -= origin.x;
    moved.rows[1].offset -= origin.y;
    moved.rows[2].offset -= origin.z;
    return moved;
}

static inline double gpi_affine_determinant(const gpi_affine *map)
{
    return gpi_dot(map->rows[0].normal, gpi_cross(map->rows[1].normal, map->rows[2].normal));
}

/* The inverse transpose times the determinant: it maps normals, and always exists. */
static inline gpi_affine gpi_affine_cofactors(const gpi_affine *map)
{
    gp_vec3 a = map->rows[0].normal, b = map->rows[1].normal, c = map->rows[2].normal;
    return (gpi_affine){{{gpi_cross(b, c), 0}, {gpi_cross(c, a), 0}, {gpi_cross(a, b), 0}}};
}

static inline gpi_affine gpi_affine_from_mat4(const gp_mat4 *matrix)
{
    const double *m = matrix->m;
    return (gpi_affine){
        {{{m[0], m[4], m[8]}, m[12]}, {{m[1], m[5], m[9]}, m[13]}, {{m[2], m[6], m[10]}, m[14]}}};
}

/* The rotation must have unit length. */
static inline gpi_affine gpi_affine_from_trs(const gp_trs *trs)
{
    gp_quat q = trs->rotation;
    gp_vec3 s = trs->scale, t = trs->translation;
    double xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
    double xy = 2 * q.x * q.y, xz = 2 * q.x * q.z, yz = 2 * q.y * q.z;
    double wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
    return (gpi_affine){{{{(1 - yy - zz) * s.x, (xy - wz) * s.y, (xz + wy) * s.z}, t.x},
                         {{(xy + wz) * s.x, (1 - xx - zz) * s.y, (yz - wx) * s.z}, t.y},
                         {{(xz - wy) * s.x, (yz + wx) * s.y, (1 - xx - yy) * s.z}, t.z}}};
}

gp_mat4 gpi_affine_to_mat4(const gpi_affine *map);

/* False when there is none. */
bool gpi_affine_invert(const gpi_affine *map, gpi_affine *inverse);

/* A box around the image of a box. */
gp_box gpi_affine_box(const gpi_affine *map, gp_box box);

/* The identity for a quaternion with no direction. */
static inline gp_quat gpi_quat_normalize(gp_quat q)
{
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (!(length > 0 && length < INFINITY)) return (gp_quat){0, 0, 0, 1};
    double factor = 1 / length;
    return (gp_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

#endif
