/* A run of edges sweeps the same angle as its chord, plus that of any surface between the two. From
 * afar, that surface is a dipole (Barill, Dickson, Schmidt, Levin and Jacobson 2018). */
#include "proximity/loops.h"

enum { LEAF_EDGES = 4, FEWEST_TREE_EDGES = 64, MOST_UNEVEN_SPLITS = 24 };
#define NO_EDGE UINT32_MAX

typedef struct gpi_loop {
    uint32_t first, last; /* points */
    gp_vec3 center;
} gpi_loop;

/* A run of one loop's edges, or some whole loops. Its children follow it. */
typedef struct gpi_loop_node {
    gp_vec3 center, half; /* of its box */
    gp_vec3 normal;       /* as long as the surface's net area */
    double area, radius;
    uint32_t first, last; /* the chord's points; the same for whole loops */
    uint32_t next;        /* the node after its children */
} gpi_loop_node;

/* Each edge leads on to one that starts at its end, until the loop closes. */
static bool follow_loop(gpi_memory *memory, gpi_loops *loops, const gp_vec3 *points,
                        const gpi_edge *edges, uint32_t *heads, const uint32_t *links,
                        uint32_t start)
{
    if (!GPI_RESERVE(memory, loops->loops, loops->loop_count + 1)) return false;
    gpi_loop *loop = &loops->loops[loops->loop_count++];
    gp_box box = gpi_box_empty();
    loop->first = loops->point_count;
    loops->points[loops->point_count++] = points[start];
    uint32_t at = start;
    do {
        uint32_t edge = heads[at];
        heads[at] = links[edge];
        at = edges[edge].to;
        loops->points[loops->point_count++] = points[at];
        box = gpi_box_with(box, points[at]);
    } while (at != start && heads[at] != NO_EDGE);
    loop->last = loops->point_count - 1;
    loop->center = gpi_box_center(box);
    return true;
}

bool gpi_loops_init(gpi_memory *memory, gpi_loops *loops, const gp_vec3 *points,
                    uint32_t point_count, const gpi_boundary *boundary)
{
    uint32_t count = boundary->count;
    *loops = (gpi_loops){0};
    if (!count) return true;
    uint32_t *heads = GPI_NEW(memory, uint32_t, (size_t)point_count + count);
    loops->points = GPI_NEW(memory, gp_vec3, (size_t)count + count / 2);
    bool done = heads && loops->points;
    if (done) memset(heads, 0xff, point_count * sizeof *heads);
    for (uint32_t i = 0; done && i < count; i++) {
        heads[point_count + i] = heads[boundary->edges[i].from];
        heads[boundary->edges[i].from] = i;
    }
    for (uint32_t start = 0; done && start < point_count; start++)
        while (done && heads[start] != NO_EDGE)
            done = follow_loop(memory, loops, points, boundary->edges, heads, heads + point_count,
                               start);
    gpi_free(heads);
    return done;
}

static void add_area(gpi_loop_node *node, gp_vec3 a, gp_vec3 b, gp_vec3 c)
{
    gp_vec3 normal = gpi_scale(gpi_cross(gpi_sub(b, a), gpi_sub(c, a)), 0.5);
    node->normal = gpi_add(node->normal, normal);
    node->area += gpi_length(normal);
}

/* Once its children have been added. */
static gp_box finish_node(gpi_loops *loops, gpi_loop_node *node, gp_box box)
{
    node->next = loops->node_count;
    for (const gpi_loop_node *child = node + 1; child < loops->nodes + node->next;
         child = loops->nodes + child->next) {
        node->normal = gpi_add(node->normal, child->normal);
        node->area += child->area;
    }
    double rounding = 0x1p-48 * (gpi_largest(box.min) + gpi_largest(box.max));
    node->center = gpi_box_center(box);
    node->half = gpi_add(gpi_box_half(box), (gp_vec3){rounding, rounding, rounding});
    node->radius = gpi_length(node->half);
    return box;
}

static gp_box add_run(gpi_loops *loops, uint32_t first, uint32_t last)
{
    const gp_vec3 *points = loops->points;
    gpi_loop_node *node = &loops->nodes[loops->node_count++];
    *node = (gpi_loop_node){.first = first, .last = last};
    gp_box box = gpi_box_empty();
    if (last - first > LEAF_EDGES) {
        uint32_t middle = first + (last - first) / 2;
        box = add_run(loops, first, middle);
        box = gpi_box_union(box, add_run(loops, middle, last));
        add_area(node, points[first], points[middle], points[last]);
    } else {
        for (uint32_t i = first; i <= last; i++) box = gpi_box_with(box, points[i]);
        for (uint32_t i = first + 1; i < last; i++)
            add_area(node, points[first], points[i], points[i + 1]);
    }
    return finish_node(loops, node, box);
}

/* Parts them at the middle of their centres' longest side. Returns the size of the lower share. */
static uint32_t split_loops(gpi_loop *items, uint32_t count)
{
    gp_box box = gpi_box_empty();
    for (uint32_t i = 0; i < count; i++) box = gpi_box_with(box, items[i].center);
    gp_vec3 half = gpi_box_half(box), middle = gpi_box_center(box);
    double longest = gpi_largest(half);
    gp_vec3 axis = {half.x == longest, half.x != longest && half.y == longest,
                    half.x != longest && half.y != longest};
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        gpi_loop item = items[i];
        if (!(gpi_dot(gpi_sub(item.center, middle), axis) < 0)) continue;
        items[i] = items[lower];
        items[lower++] = item;
    }
    return lower;
}

static gp_box add_loops(gpi_loops *loops, gpi_loop *items, uint32_t count, uint32_t depth)
{
    if (count == 1) return add_run(loops, items->first, items->last);
    gpi_loop_node *node = &loops->nodes[loops->node_count++];
    *node = (gpi_loop_node){0};
    uint32_t lower = depth < MOST_UNEVEN_SPLITS ? split_loops(items, count) : 0;
    if (lower == 0 || lower == count) lower = count / 2;
    gp_box box = add_loops(loops, items, lower, depth + 1);
    box = gpi_box_union(box, add_loops(loops, items + lower, count - lower, depth + 1));
    return finish_node(loops, node, box);
}

void gpi_loops_build_tree(gpi_memory *memory, gpi_loops *loops)
{
    if (loops->point_count < FEWEST_TREE_EDGES) return;
    /* The loops keep their own order, which the bits of the exact sum depend on. */
    gpi_loop *items = GPI_NEW(memory, gpi_loop, loops->loop_count);
    if (items) loops->nodes = GPI_NEW(memory, gpi_loop_node, loops->point_count);
    if (loops->nodes) {
        memcpy(items, loops->loops, loops->loop_count * sizeof *items);
        add_loops(loops, items, loops->loop_count, 0);
    }
    gpi_free(items);
}

void gpi_loops_free(gpi_loops *loops)
{
    gpi_free(loops->points);
    gpi_free(loops->loops);
    gpi_free(loops->nodes);
}

/* A sum of angles. Small ones are multiplied up as complex numbers, which spares most arctangents.
 */
typedef struct angle_sum {
    double angle, real, imaginary;
} angle_sum;

static double settle(angle_sum *sum)
{
    *sum = (angle_sum){sum->angle + atan2(sum->imaginary, sum->real), 1, 0};
    return -sum->angle / (2 * GPI_PI);
}

/* A point as the formula takes it: z becomes its length less z, and it is never on the ray. */
GPI_INLINE gp_vec3 lift(gp_vec3 point)
{
    double across = point.x * point.x + point.y * point.y;
    double sum = sqrt(across + point.z * point.z) + fabs(point.z);
    if (point.z < 0) return (gp_vec3){point.x, point.y, sum};
    return across > 0 ? (gp_vec3){point.x, point.y, across / sum} : (gp_vec3){-1, 0, 0};
}

/* Adds half the angle of each strip (Van Oosterom and Strackee 1983), from every `step`th point. */
static void add_strips(angle_sum *sum, const gpi_axis_ray *ray, const gp_vec3 *points,
                       uint32_t first, uint32_t last, uint32_t step)
{
    gp_vec3 from = gpi_axis_ray_place(ray, points[first]), a = lift(from);
    for (uint32_t i = first; i < last; i += step) {
        gp_vec3 to = gpi_axis_ray_place(ray, points[i + step]), b = lift(to);
        double real = gpi_dot(a, b), area = gpi_edge_area(a, b);
        if (fabs(area) < real) {
            double slope = area / real;
            *sum = (angle_sum){sum->angle, sum->real - sum->imaginary * slope,
                               sum->imaginary + sum->real * slope};
            if (!(fabs(sum->imaginary) < sum->real && sum->real < 1e100)) settle(sum);
        } else {
            sum->angle += atan2(fabs(area), real) * gpi_edge_side(from, to, area);
        }
        from = to;
        a = b;
    }
}

double gpi_loops_angle(const gpi_loops *loops, const gpi_axis_ray *ray)
{
    if (!loops->loop_count) return 0;
    angle_sum sum = {0, 1, 0};
    for (uint32_t i = 0; i < loops->loop_count; i++)
        add_strips(&sum, ray, loops->points, loops->loops[i].first, loops->loops[i].last, 1);
    return settle(&sum);
}

/* Takes a node for a dipole where that is off by at most `tolerance` steradians. */
static double estimate(const gpi_loops *loops, const gpi_axis_ray *ray, double tolerance,
                       double *error)
{
    angle_sum sum = {0, 1, 0};
    double dipoles = 0, errors = 0;
    for (uint32_t index = 0; index < loops->node_count;) {
        const gpi_loop_node *node = &loops->nodes[index++];
        gp_vec3 to = gpi_sub(node->center, ray->origin), gap = gpi_sub(gpi_abs(to), node->half);
        gap = (gp_vec3){gpi_max(gap.x, 0), gpi_max(gap.y, 0), gpi_max(gap.z, 0)};
        double squared = gpi_dot(gap, gap), cubed = squared * sqrt(squared);
        /* The ray must not pass through the surface, or it would be a whole sphere off. */
        gp_vec3 turned = gpi_axis_ray_turn(ray, gap);
        bool is_clear =
            turned.x != 0 || turned.y != 0 || (turned.z != 0 && gpi_axis_ray_turn(ray, to).z < 0);
        double bound = 2 * node->area * node->radius;
        if (is_clear && bound < tolerance * cubed) {
            double length = gpi_length(to);
            dipoles += gpi_dot(node->normal, to) / (length * length * length);
            errors += bound / cubed;
            if (node->first != node->last)
                add_strips(&sum, ray, loops->points, node->first, node->last,
                           node->last - node->first);
            index = node->next;
        } else if (index == node->next) {
            add_strips(&sum, ray, loops->points, node->first, node->last, 1);
        }
    }
    *error = errors / (4 * GPI_PI) + 1e-6;
    return settle(&sum) + dipoles / (4 * GPI_PI);
}

bool gpi_loops_enclose(const gpi_loops *loops, const gpi_axis_ray *ray, double crossings)
{
    static const double tolerances[] = {0.5, 0.05, 0.004, 1e-4};
    for (size_t i = 0; loops->nodes && i < GPI_COUNT_OF(tolerances); i++) {
        double error = 0;
        double excess = fabs(crossings + estimate(loops, ray, tolerances[i], &error)) - 0.5;
        if (fabs(excess) > error) return excess > 0;
    }
    return fabs(crossings + gpi_loops_angle(loops, ray)) > 0.5;
}
