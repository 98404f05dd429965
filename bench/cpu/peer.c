#include "peer.h"

#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct peer {
    setting how;
    const arrays *all;
    RTCScene scene;
    RTCScene *shapes;
    float *positions;
    uint32_t *indices;
    float4 *corners; /* of each item's box, when lazy */
    double memory;
};

static RTCDevice device;
static ssize_t device_memory;

static bool count_memory(void *user, ssize_t bytes, bool after)
{
    (void)user, (void)after;
    device_memory += bytes;
    return true;
}

static void give_up(void *user, enum RTCError code, const char *message)
{
    (void)user;
    bench_fail("Embree's error %d: %s", code, message);
}

const char *peer_start(void)
{
    device = rtcNewDevice("threads=1,hugepages=1,frequency_level=simd512");
    if (!device) bench_fail("Embree does not start on this machine");
    rtcSetDeviceErrorFunction(device, give_up, NULL);
    rtcSetDeviceMemoryMonitorFunction(device, count_memory, NULL);
    return RTC_VERSION_STRING;
}

bool peer_suits(const setting *how, const arrays *all)
{
    return how->layout == LAYOUT_FLAT || (!all->skinned && all->item_count > 1);
}

/* Embree refits a geometry only inside a scene of low quality. */
static RTCScene new_scene(const setting *how)
{
    RTCScene scene = rtcNewScene(device);
    bool refits = how->quality == RTC_BUILD_QUALITY_REFIT;
    rtcSetSceneBuildQuality(scene, refits ? RTC_BUILD_QUALITY_LOW : how->quality);
    rtcSetSceneFlags(scene, how->flags);
    return scene;
}

static void attach(RTCScene scene, RTCGeometry geometry)
{
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

static RTCScene build_shape(const setting *how, const shape *mesh)
{
    RTCScene scene = new_scene(how);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(geometry, how->quality);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->positions, 0, 12, mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices,
                               0, 12, mesh->triangle_count);
    attach(scene, geometry);
    rtcCommitScene(scene);
    return scene;
}

static RTCScene shape_scene(peer *tracer, uint32_t index)
{
    if (!tracer->shapes[index])
        tracer->shapes[index] = build_shape(&tracer->how, &tracer->all->shapes[index]);
    return tracer->shapes[index];
}

static bool is_in_world_space(const arrays *all)
{
    static const matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    return all->item_count == 1 && !all->skinned && !all->can_pose &&
           memcmp(all->items[0].transform, &identity, sizeof identity) == 0;
}

static uint32_t *merge_indices(const arrays *all)
{
    uint32_t *indices = bench_allocate((size_t)3 * all->triangle_count + 1, sizeof *indices);
    for (const item *placed = all->items; placed < all->items + all->item_count; placed++) {
        const shape *mesh = &all->shapes[placed->shape];
        uint32_t *to = indices + (size_t)3 * placed->first_triangle;
        size_t count = (size_t)3 * mesh->triangle_count;
        for (size_t i = 0; i < count; i++) to[i] = mesh->indices[i] + placed->first_vertex;
    }
    return indices;
}

static void build_flat(peer *tracer)
{
    const arrays *all = tracer->all;
    shape merged = all->shapes[all->items[0].shape];
    merged.vertex_count = all->vertex_count;
    merged.triangle_count = all->triangle_count;
    if (!is_in_world_space(all)) {
        tracer->positions = bench_allocate((size_t)3 * all->vertex_count + 1, sizeof(float));
        merged.positions = tracer->positions;
        arrays_flatten(all, merged.positions);
    }
    if (all->item_count > 1) merged.indices = tracer->indices = merge_indices(all);
    tracer->scene = build_shape(&tracer->how, &merged);
}

static void set_instance_transform(RTCGeometry geometry, const item *placed)
{
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, placed->transform);
}

static void attach_instances(peer *tracer)
{
    for (uint32_t i = 0; i < tracer->all->item_count; i++) {
        RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(geometry, shape_scene(tracer, tracer->all->items[i].shape));
        set_instance_transform(geometry, &tracer->all->items[i]);
        attach(tracer->scene, geometry);
    }
}

static float4 absolute(float4 v)
{
    return (float4){fabsf(v[0]), fabsf(v[1]), fabsf(v[2]), fabsf(v[3])};
}

/* In one pass, since Embree asks for each box several times and in no order. */
static void bound_items(peer *tracer)
{
    const arrays *all = tracer->all;
    for (size_t i = 0; i < all->item_count; i++) {
        const matrix *transform = all->items[i].transform;
        const shape *mesh = &all->shapes[all->items[i].shape];
        const float4 *column = transform->column;
        float4 centre = matrix_direction(transform, mesh->centre) + column[3];
        float4 extent = absolute(column[0]) * mesh->extent[0] +
                        absolute(column[1]) * mesh->extent[1] +
                        absolute(column[2]) * mesh->extent[2];
        tracer->corners[2 * i] = centre - extent;
        tracer->corners[2 * i + 1] = centre + extent;
    }
}

static void copy_bounds(const struct RTCBoundsFunctionArguments *arguments)
{
    const peer *tracer = arguments->geometryUserPtr;
    memcpy(arguments->bounds_o, tracer->corners + (size_t)2 * arguments->primID, sizeof(float4[2]));
}

static float dot(float4 a, float4 b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static float4 cross(float4 a, float4 b)
{
    return (float4){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                    a[0] * b[1] - a[1] * b[0]};
}

static float4 undo_direction(const matrix *m, float4 v)
{
    float4 x = cross(m->column[1], m->column[2]), y = cross(m->column[2], m->column[0]);
    float4 z = cross(m->column[0], m->column[1]);
    return (float4){dot(x, v), dot(y, v), dot(z, v)} / dot(x, m->column[0]);
}

static inline void aim(struct RTCRayHit *query, float4 origin, float4 direction, float end)
{
    query->ray = (struct RTCRay){
        origin[0], origin[1],  origin[2], 0, direction[0], direction[1], direction[2], 0,
        end,       UINT32_MAX, 0,         0};
    query->hit.geomID = query->hit.primID = query->hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
}

/* For single rays only. */
static void intersect_item(const struct RTCIntersectFunctionNArguments *arguments)
{
    peer *tracer = arguments->geometryUserPtr;
    const item *placed = &tracer->all->items[arguments->primID];
    struct RTCRayHit *outer = (struct RTCRayHit *)arguments->rayhit, inner;
    const struct RTCRay *ray = &outer->ray;
    float4 origin = (float4){ray->org_x, ray->org_y, ray->org_z} - placed->transform->column[3];
    aim(&inner, undo_direction(placed->transform, origin),
        undo_direction(placed->transform, (float4){ray->dir_x, ray->dir_y, ray->dir_z}), ray->tfar);
    rtcIntersect1(shape_scene(tracer, placed->shape), arguments->context, &inner);
    if (inner.hit.geomID == RTC_INVALID_GEOMETRY_ID) return;
    outer->ray.tfar = inner.ray.tfar;
    outer->hit = inner.hit;
    outer->hit.instID[0] = arguments->primID;
}

static void attach_lazily(peer *tracer)
{
    tracer->corners = bench_allocate(tracer->all->item_count, sizeof(float4[2]));
    bound_items(tracer);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryBuildQuality(geometry, tracer->how.quality);
    rtcSetGeometryUserPrimitiveCount(geometry, tracer->all->item_count);
    rtcSetGeometryUserData(geometry, tracer);
    rtcSetGeometryBoundsFunction(geometry, copy_bounds, NULL);
    rtcSetGeometryIntersectFunction(geometry, intersect_item);
    attach(tracer->scene, geometry);
}

peer *peer_create(const setting *how, const arrays *all)
{
    ssize_t before = device_memory;
    peer *tracer = bench_allocate(1, sizeof *tracer);
    *tracer = (peer){*how, all, .shapes = bench_allocate(all->shape_count, sizeof(RTCScene))};
    if (how->layout == LAYOUT_FLAT) {
        build_flat(tracer);
    } else {
        tracer->scene = new_scene(how);
        if (how->layout == LAYOUT_LAZY) attach_lazily(tracer);
        else attach_instances(tracer);
        rtcCommitScene(tracer->scene);
    }
    tracer->memory = (double)(device_memory - before);
    return tracer;
}

void peer_destroy(peer *tracer)
{
    if (!tracer) return;
    rtcReleaseScene(tracer->scene);
    for (uint32_t i = 0; i < tracer->all->shape_count; i++)
        if (tracer->shapes[i]) rtcReleaseScene(tracer->shapes[i]);
    free(tracer->shapes);
    free(tracer->positions);
    free(tracer->indices);
    free(tracer->corners);
    free(tracer);
}

void peer_update(peer *tracer)
{
    if (tracer->corners) bound_items(tracer);
    bool instanced = tracer->how.layout == LAYOUT_INSTANCED;
    for (uint32_t i = 0; i < (instanced ? tracer->all->item_count : 1); i++) {
        RTCGeometry geometry = rtcGetGeometry(tracer->scene, i);
        if (instanced) set_instance_transform(geometry, &tracer->all->items[i]);
        if (tracer->positions) {
            arrays_flatten(tracer->all, tracer->positions);
            rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
        }
        rtcCommitGeometry(geometry);
    }
    rtcCommitScene(tracer->scene);
}

double peer_memory(const peer *tracer)
{
    return tracer->memory;
}

static float4 narrow(gp_vec3 v)
{
    return (float4){(float)v.x, (float)v.y, (float)v.z};
}

/* The direction through pixel (x, y) is corner + x * right + y * down, and is 1 deep. */
typedef struct lens {
    float4 eye, corner, right, down;
} lens;

static inline lens lens_of(const gp_camera *camera)
{
    float4 right = narrow(camera->right) / (float)camera->fx;
    float4 down = narrow(camera->up) / (float)-camera->fy;
    float4 corner = narrow(camera->forward) - right * (float)camera->cx - down * (float)camera->cy;
    return (lens){narrow(camera->eye), corner, right, down};
}

static inline answer raw_answer(const peer *tracer, const struct RTCRayHit *query, float length)
{
    uint32_t id = tracer->how.layout == LAYOUT_FLAT ? query->hit.primID : query->hit.instID[0];
    return (answer){(int32_t)id, query->hit.primID, query->ray.tfar * length};
}

answer peer_pick(peer *tracer, const gp_camera *camera, gp_vec2 pixel)
{
    lens view = lens_of(camera);
    float4 direction = view.corner + view.right * (float)pixel.x + view.down * (float)pixel.y;
    struct RTCIntersectContext context;
    struct RTCRayHit query;
    rtcInitIntersectContext(&context);
    aim(&query, view.eye, direction, INFINITY);
    rtcIntersect1(tracer->scene, &context, &query);
    return raw_answer(tracer, &query, sqrtf(dot(direction, direction)));
}

answer peer_name(const peer *tracer, answer raw)
{
    if (raw.node == GP_NONE) return raw;
    const item *items = tracer->all->items;
    if (tracer->how.layout != LAYOUT_FLAT)
        return (answer){items[raw.node].node, raw.element, raw.distance};
    uint32_t low = 0, high = tracer->all->item_count, triangle = (uint32_t)raw.node;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (items[middle].first_triangle <= triangle) low = middle;
        else high = middle;
    }
    return (answer){items[low].node, triangle - items[low].first_triangle, raw.distance};
}

/* The packets of every width are the same rows of lanes. */
#define ROW(field) (offsetof(struct RTCRayHit, field) / sizeof(float))

typedef union lane {
    float real;
    int32_t id;
} lane;

static inline void aim_packet(lane *packet, const lens *view, uint32_t width, uint32_t columns,
                              uint32_t x, uint32_t y)
{
    for (uint32_t i = 0; i < width; i++) {
        uint32_t column = x + i % columns, row = y + i / columns;
        for (uint32_t axis = 0; axis < 3; axis++) {
            packet[(ROW(ray.org_x) + axis) * width + i].real = view->eye[axis];
            packet[(ROW(ray.dir_x) + axis) * width + i].real =
                view->corner[axis] + view->right[axis] * ((float)(int32_t)column + 0.5F) +
                view->down[axis] * ((float)(int32_t)row + 0.5F);
        }
        packet[ROW(ray.tfar) * width + i].real = INFINITY;
        packet[ROW(hit.geomID) * width + i].id = packet[ROW(hit.primID) * width + i].id =
            packet[ROW(hit.instID) * width + i].id = GP_NONE;
    }
}

/* Inlined for each width, so that the loops over lanes become vector code. */
__attribute__((always_inline)) static inline void map_tiles(peer *tracer, const gp_camera *camera,
                                                            uint32_t width, uint32_t columns,
                                                            int32_t *ids, float *depths)
{
    _Alignas(64) lane packet[64 * sizeof(struct RTCRayHit) / sizeof(lane)] = {0};
    _Alignas(64) int valid[16];
    memset(valid, 0xFF, sizeof valid);
    memset(packet + ROW(ray.mask) * width, 0xFF, width * sizeof(lane));
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    lens view = lens_of(camera);
    const lane *found =
        packet + width * (tracer->how.layout == LAYOUT_FLAT ? ROW(hit.primID) : ROW(hit.instID));
    const lane *ends = packet + ROW(ray.tfar) * width;
    uint32_t stride = (uint32_t)camera->width, height = (uint32_t)camera->height;
    for (uint32_t y = 0; y < height; y += width / columns) {
        for (uint32_t x = 0; x < stride; x += columns) {
            aim_packet(packet, &view, width, columns, x, y);
            void *rays = packet;
            if (width == 4) rtcIntersect4(valid, tracer->scene, &context, rays);
            else if (width == 8) rtcIntersect8(valid, tracer->scene, &context, rays);
            else if (width == 16) rtcIntersect16(valid, tracer->scene, &context, rays);
            else rtcIntersectNM(tracer->scene, &context, rays, width, 1, 0);
            for (uint32_t row = 0; row < width / columns; row++) {
                size_t at = (size_t)(y + row) * stride + x;
                memcpy(ids + at, found + row * columns, columns * sizeof(lane));
                memcpy(depths + at, ends + row * columns, columns * sizeof(lane));
            }
        }
    }
}

void peer_map(peer *tracer, const gp_camera *camera, uint32_t width, int32_t *ids, float *depths)
{
    if (width == 4) map_tiles(tracer, camera, 4, 2, ids, depths);
    else if (width == 8) map_tiles(tracer, camera, 8, 4, ids, depths);
    else if (width == 16) map_tiles(tracer, camera, 16, 4, ids, depths);
    else map_tiles(tracer, camera, 64, 8, ids, depths);
}

float *peer_positions(const peer *tracer)
{
    return tracer->positions;
}

RTCScene peer_flat_scene(const peer *tracer, const float **positions, const uint32_t **indices)
{
    const shape *first = &tracer->all->shapes[tracer->all->items[0].shape];
    *positions = tracer->positions ? tracer->positions : first->positions;
    *indices = tracer->indices ? tracer->indices : first->indices;
    return tracer->scene;
}

void peer_refit(peer *tracer)
{
    RTCGeometry geometry = rtcGetGeometry(tracer->scene, 0);
    rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(geometry);
    rtcCommitScene(tracer->scene);
}

__attribute__((always_inline)) static inline void cast_packets(peer *tracer, const peer_ray *rays,
                                                               uint32_t count, uint32_t width,
                                                               bool any, answer *answers)
{
    _Alignas(64) lane packet[PEER_STREAM * sizeof(struct RTCRayHit) / sizeof(lane)] = {0};
    _Alignas(64) int valid[16];
    memset(valid, 0xFF, sizeof valid);
    memset(packet + ROW(ray.mask) * width, 0xFF, width * sizeof(lane));
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    if (width == 8 || width == 16) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    size_t id_row = tracer->how.layout == LAYOUT_FLAT ? ROW(hit.primID) : ROW(hit.instID);
    RTCScene scene = tracer->scene;
    for (const peer_ray *end = rays + count; rays < end; rays += width, answers += width) {
        for (uint32_t i = 0; i < width; i++) {
            for (uint32_t axis = 0; axis < 3; axis++) {
                packet[(ROW(ray.org_x) + axis) * width + i].real = rays[i].origin[axis];
                packet[(ROW(ray.dir_x) + axis) * width + i].real = rays[i].direction[axis];
            }
            packet[ROW(ray.tfar) * width + i].real = INFINITY;
            packet[ROW(hit.geomID) * width + i].id = packet[ROW(hit.primID) * width + i].id =
                packet[ROW(hit.instID) * width + i].id = GP_NONE;
        }
        void *lanes = packet;
        if (width == 1)
            any ? rtcOccluded1(scene, &context, lanes) : rtcIntersect1(scene, &context, lanes);
        else if (width == 8)
            any ? rtcOccluded8(valid, scene, &context, lanes)
                : rtcIntersect8(valid, scene, &context, lanes);
        else if (width == 16)
            any ? rtcOccluded16(valid, scene, &context, lanes)
                : rtcIntersect16(valid, scene, &context, lanes);
        else
            any ? rtcOccludedNM(scene, &context, lanes, width, 1, 0)
                : rtcIntersectNM(scene, &context, lanes, width, 1, 0);
        for (uint32_t i = 0; i < width; i++) {
            float distance = packet[ROW(ray.tfar) * width + i].real;
            answers[i] =
                (answer){any ? (distance < 0 ? 0 : GP_NONE) : packet[id_row * width + i].id,
                         (uint32_t)packet[ROW(hit.primID) * width + i].id, distance};
        }
    }
}

void peer_cast(peer *tracer, const peer_ray *rays, uint32_t count, uint32_t width, bool any,
               answer *answers)
{
    if (width == 1) cast_packets(tracer, rays, count, 1, any, answers);
    else if (width == 8) cast_packets(tracer, rays, count, 8, any, answers);
    else if (width == 16) cast_packets(tracer, rays, count, 16, any, answers);
    else cast_packets(tracer, rays, count, PEER_STREAM, any, answers);
}
