/* Which parts are closed solids. A surface is closed when each edge is run through as often one
 * way as the other. A hash that changes sign with the direction then sums to zero, which needs no
 * table, and adds up over the primitives of a mesh. */
#include "accel/topology.h"
#include "accel/weld.h"

typedef struct shell {
    uint64_t border;
    double volume; /* six times over */
} shell;

static uint64_t edge_hash(uint64_t from, uint64_t to)
{
    /* Antisymmetric, and not additive along a loop. */
    return from * (to >> 32 | 1) - to * (from >> 32 | 1);
}

static shell survey(const gpi_geometry *geometry, gp_box mesh_bounds)
{
    shell found = {0};
    double size = gpi_weld_size(mesh_bounds);
    gp_vec3 center = gpi_box_center(mesh_bounds);
    for (uint32_t element = 0; element < geometry->element_count; element++) {
        uint32_t vertices[3];
        uint64_t keys[3];
        gp_vec3 corners[3];
        gpi_geometry_element(geometry, element, vertices);
        for (int i = 0; i < 3; i++) {
            keys[i] = gpi_weld_key(geometry, vertices[i], size);
            corners[i] = gpi_sub(gpi_stream_vec3(geometry->positions, vertices[i]), center);
        }
        found.border +=
            edge_hash(keys[0], keys[1]) + edge_hash(keys[1], keys[2]) + edge_hash(keys[2], keys[0]);
        found.volume += gpi_dot(corners[0], gpi_cross(corners[1], corners[2]));
    }
    return found;
}

/* Each answer is stored once, and only when final, as a gpi_solid plus one. */
static void classify(const gpi_geometry *geometries, struct gpi_connections *connections,
                     uint32_t count)
{
    gp_box bounds = gpi_box_empty();
    for (uint32_t i = 0; i < count; i++)
        if (geometries[i].element_count) bounds = gpi_box_union(bounds, geometries[i].bounds);
    shell rest = {0};
    for (uint32_t i = 0; i < count; i++) {
        shell own = geometries[i].corners == 3 ? survey(&geometries[i], bounds) : (shell){0};
        if (own.border == 0) {
            uint8_t solid = own.volume > 0 ? GPI_SOLID_ALONE : GPI_SOLID_NONE;
            __atomic_store_n(&connections[i].solid, solid + 1, __ATOMIC_RELAXED);
        } else {
            rest.border += own.border;
            rest.volume += own.volume;
        }
    }
    uint8_t joined = rest.border == 0 && rest.volume > 0 ? GPI_SOLID_JOINED : GPI_SOLID_NONE;
    for (uint32_t i = 0; i < count; i++)
        if (!__atomic_load_n(&connections[i].solid, __ATOMIC_RELAXED))
            __atomic_store_n(&connections[i].solid, joined + 1, __ATOMIC_RELAXED);
}

gpi_solid gpi_part_solid(const gpi_placement *placement, const gpi_part *part)
{
    struct gpi_connections *connections = placement->shared->connections;
    if (!__atomic_load_n(&connections[part->geometry].solid, __ATOMIC_RELAXED)) {
        const gp_model *model = placement->model;
        int32_t mesh = model->nodes[part->node].mesh;
        uint32_t first = model->first_geometry[mesh];
        classify(model->geometries + first, connections + first,
                 model->meshes[mesh].primitive_count);
    }
    return (gpi_solid)(__atomic_load_n(&connections[part->geometry].solid, __ATOMIC_RELAXED) - 1);
}
