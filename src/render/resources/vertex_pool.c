#include "render/resources/vertex_pool.h"

#include "geometry/components.h"
#include "render/resources/morph_layout.h"
#include "render/resources/program.h"

enum { HEADER = 3, STAGED_ROWS = 4, NO_NORMAL = 0x8000 };

/* Where a vertex's attributes are, in texels. The first holds its position and its normal, and
 * pairs of UV sets follow. */
typedef struct layout {
    uint32_t color, tangent, skin, morph;
    uint64_t stride;
    gpi_morph_layout morphs; /* at `morph`: where its sparse deltas are, if any; then the dense */
} layout;

/* False when out of memory. Free its `morphs` either way. */
static bool lay_out(gpi_gl *gl, const gpi_geometry *geometry, layout *at)
{
    at->color = 1 + (geometry->uv_count + 1) / 2;
    at->tangent = at->color + (geometry->colors != NULL);
    at->skin = at->tangent + (geometry->tangents != NULL);
    at->morph = at->skin + 2 * geometry->influence_count;
    bool done = gpi_morph_layout_init(gl->memory, geometry, &at->morphs);
    at->stride = (uint64_t)at->morph + (at->morphs.ends != NULL) + at->morphs.dense_count;
    return done;
}

/* The geometry's number for one of a piece's vertices. */
static uint32_t vertex_of(const gpi_geometry *geometry, const gpi_piece *piece, uint32_t i)
{
    if (!piece->unrolled) return piece->first_vertex + i;
    return gpi_index_at(geometry->indices, geometry->index_size,
                        (size_t)piece->first * geometry->corners + i);
}

static const size_t *sparse_of(const gpi_geometry *geometry, const layout *at, uint32_t vertex)
{
    return &at->morphs.ends[vertex - geometry->first_vertex];
}

static uint32_t features_of(const gpi_geometry *geometry)
{
    static const uint32_t shapes[] = {0, GPI_WITH_POINTS, GPI_WITH_LINES, 0};
    return shapes[geometry->corners] | (geometry->colors ? GPI_WITH_COLORS : 0) |
           (geometry->normals ? GPI_WITH_NORMALS : 0) |
           (geometry->normals && geometry->tangents ? GPI_WITH_TANGENTS : 0);
}

/* Vertices far from their origin would otherwise shake. Moving them must be exact, or neighbouring
 * primitives would crack apart: it is, by a float within a factor of two of them all. */
static gp_vec3 center_of(const gpi_geometry *geometry)
{
    double center[3] = {0};
    const double low[] = {geometry->bounds.min.x, geometry->bounds.min.y, geometry->bounds.min.z};
    const double high[] = {geometry->bounds.max.x, geometry->bounds.max.y, geometry->bounds.max.z};
    double size = gpi_largest(gpi_box_half(geometry->bounds));
    for (int i = 0; i < 3 && !geometry->influence_count; i++)
        if (fabs(low[i] + high[i]) > 64 * size) center[i] = (float)((low[i] + high[i]) / 2);
    return (gp_vec3){center[0], center[1], center[2]};
}

static uint64_t index_texels(const gpi_geometry *geometry, const gpi_piece *piece)
{
    return piece->unrolled ? 0 : ((uint64_t)piece->count * geometry->corners + 3) / 4;
}

/* Chooses the piece's vertices, and returns its size in texels. */
static uint64_t shape_piece(const gpi_geometry *geometry, const layout *at, gpi_piece *piece)
{
    uint32_t low = geometry->first_vertex, high = geometry->vertex_end - 1;
    size_t first = (size_t)piece->first * geometry->corners;
    size_t corners = (size_t)piece->count * geometry->corners;
    if (piece->count < geometry->element_count) {
        low = UINT32_MAX, high = 0;
        for (size_t i = first; i < first + corners; i++) {
            uint32_t vertex = gpi_index_at(geometry->indices, geometry->index_size, i);
            if (vertex < low) low = vertex;
            if (vertex > high) high = vertex;
        }
    }
    piece->unrolled = corners <= (size_t)(high - low) + 1;
    piece->first_vertex = piece->unrolled ? 0 : low;
    piece->vertex_count = piece->unrolled ? (uint32_t)corners : high - low + 1;
    uint64_t size = HEADER + index_texels(geometry, piece) + piece->vertex_count * at->stride;
    for (uint32_t i = 0; at->morphs.ends && i < piece->vertex_count; i++) {
        const size_t *sparse = sparse_of(geometry, at, vertex_of(geometry, piece, i));
        size += sparse[1] - sparse[0];
    }
    return size;
}

static gp_status add_piece(gpi_gl *gl, gpi_vertex_pool *pool, gpi_piece piece, uint64_t size)
{
    if (!pool->page_count ||
        pool->pages[pool->page_count - 1].size + size > (uint64_t)gl->row * gl->row) {
        if (!GPI_RESERVE(gl->memory, pool->pages, pool->page_count + 1))
            return gpi_fail_memory(gl->error);
        pool->pages[pool->page_count++] = (gpi_page){0};
    }
    if (!GPI_RESERVE(gl->memory, pool->pieces, pool->piece_count + 1))
        return gpi_fail_memory(gl->error);
    piece.page = pool->page_count - 1;
    piece.at = pool->pages[piece.page].size;
    piece.size = (uint32_t)size;
    pool->pages[piece.page].size += piece.size;
    pool->bytes += size * sizeof(gpi_texel);
    pool->pieces[pool->piece_count++] = piece;
    return GP_OK;
}

static gp_status split(gpi_gl *gl, gpi_vertex_pool *pool, const gpi_geometry *geometry,
                       const layout *at)
{
    uint64_t size = 0;
    gpi_piece piece = {.count = geometry->element_count};
    for (; piece.first < geometry->element_count; piece.first += piece.count) {
        if (piece.count > geometry->element_count - piece.first)
            piece.count = geometry->element_count - piece.first;
        while ((size = shape_piece(geometry, at, &piece)) > (uint64_t)gl->row * gl->row) {
            if (piece.count == 1)
                return gpi_fail(gl->error, GP_ERROR_LIMIT, NULL,
                                "a vertex has more attributes than this device's textures hold");
            piece.count = (piece.count + 1) / 2;
        }
        GPI_TRY(add_piece(gl, pool, piece, size));
    }
    return GP_OK;
}

/* The same for rigid primitives that read the same bytes in the same way. */
static uint64_t fingerprint(const gpi_geometry *geometry)
{
    const gp_accessor *fixed[] = {geometry->normals, geometry->tangents, geometry->colors};
    const uintptr_t shape[] = {
        (uintptr_t)geometry->positions.data,
        geometry->positions.stride,
        (uintptr_t)geometry->indices,
        geometry->index_size * 4 + geometry->corners,
        geometry->element_count,
        geometry->influence_count || geometry->morph_count ? (uintptr_t)geometry : 0};
    uint64_t hash = gpi_hash_words(shape, sizeof shape);
    for (uint32_t i = 0; i < 3 + geometry->uv_count; i++) {
        const gp_accessor *read = i < 3 ? fixed[i] : geometry->uvs[i - 3];
        hash = gpi_hash(hash + (read ? (uintptr_t)read->data : 1));
        if (read)
            hash = gpi_hash(hash + ((uint64_t)read->stride << 32) + (read->component << 8) +
                            (read->width << 1) + read->normalized);
    }
    return hash;
}

static gp_status plan(gpi_gl *gl, gpi_vertex_pool *pool, const gpi_geometry *geometries,
                      gpi_table *seen)
{
    for (uint32_t i = 0; i < pool->mesh_count; i++) {
        const gpi_geometry *geometry = &geometries[i];
        gpi_gpu_mesh *mesh = &pool->meshes[i];
        if (!geometry->element_count) continue;
        uint64_t key = fingerprint(geometry);
        const gpi_gpu_mesh *twin = gpi_table_get(seen, key);
        if (twin) {
            *mesh = *twin;
            mesh->borrowed = true;
            continue;
        }
        if (!gpi_table_set(gl->memory, seen, key, mesh)) return gpi_fail_memory(gl->error);
        mesh->center = center_of(geometry);
        mesh->features = features_of(geometry);
        mesh->first_piece = pool->piece_count;
        layout at;
        gp_status status = lay_out(gl, geometry, &at) ? split(gl, pool, geometry, &at)
                                                      : gpi_fail_memory(gl->error);
        mesh->has_sparse = at.morphs.ends;
        gpi_morph_layout_free(&at.morphs);
        GPI_TRY(status);
        mesh->piece_count = pool->piece_count - mesh->first_piece;
    }
    return GP_OK;
}

gp_status gpi_vertex_pool_plan(gpi_gl *gl, gpi_vertex_pool *pool, const gpi_geometry *geometries,
                               uint32_t count)
{
    gpi_table seen = {0};
    pool->meshes = GPI_NEW_ZEROED(gl->memory, gpi_gpu_mesh, count);
    if (!pool->meshes) return gpi_fail_memory(gl->error);
    pool->mesh_count = count;
    gp_status status = plan(gl, pool, geometries, &seen);
    gpi_table_free(&seen);
    return status;
}

bool gpi_vertex_pool_inherit(gpi_vertex_pool *pool, gpi_vertex_pool *older, bool same_indices)
{
    if (pool->piece_count != 1 || older->piece_count != 1 || pool->bytes != older->bytes)
        return false;
    gpi_piece *piece = pool->pieces, *old = older->pieces;
    pool->pages->texture = older->pages->texture;
    older->pages->texture = (gpi_gl_object){0};
    if (!same_indices || piece->unrolled != old->unrolled) return false;
    piece->indices = old->indices;
    old->indices = (gpi_gl_object){0};
    return true;
}

/* Fills the bound page from its start, a few rows at a time. */
typedef struct writer {
    gpi_gl *gl;
    gpi_texel *staged;
    uint32_t count, first_row;
    uint16_t *joints; /* by the skin's joint: its place among a geometry's own */
} writer;

static void flush(writer *out)
{
    gpi_gl *gl = out->gl;
    uint32_t rows = out->count / gl->row, rest = out->count % gl->row;
    if (rows) GL(TexSubImage2D)
    (GL_TEXTURE_2D, 0, 0, (GLint)out->first_row, (GLsizei)gl->row, (GLsizei)rows, GL_RGBA_INTEGER,
     GL_UNSIGNED_INT, out->staged);
    if (rest) GL(TexSubImage2D)
    (GL_TEXTURE_2D, 0, 0, (GLint)(out->first_row + rows), (GLsizei)rest, 1, GL_RGBA_INTEGER,
     GL_UNSIGNED_INT, out->staged + (size_t)rows * gl->row);
    out->first_row += rows;
    out->count = 0;
}

static gpi_texel *next(writer *out)
{
    if (out->count == STAGED_ROWS * out->gl->row) flush(out);
    return &out->staged[out->count++];
}

/* Reads up to four values, and leaves the rest as they are. */
static void read_element(const gp_accessor *accessor, uint32_t vertex, float *numbers)
{
    double values[16];
    if (!accessor) return;
    gpi_accessor_element(accessor, vertex, values);
    for (uint32_t i = 0; i < accessor->width && i < 4; i++) numbers[i] = (float)values[i];
}

static void put_element(writer *out, const gp_accessor *accessor, uint32_t vertex)
{
    gpi_texel *texel = next(out);
    *texel = (gpi_texel){{0, 0, 0, 1}};
    read_element(accessor, vertex, texel->numbers);
}

/* An octahedral map with 16 bits a side (Cigolle et al. 2014). */
static uint32_t pack_normal(const gp_accessor *normals, uint32_t vertex)
{
    float n[4] = {0};
    read_element(normals, vertex, n);
    float sum = fabsf(n[0]) + fabsf(n[1]) + fabsf(n[2]);
    if (!(sum > 0 && sum < INFINITY)) return NO_NORMAL;
    uint32_t packed = 0;
    for (int i = 1; i >= 0; i--) {
        float value = n[2] >= 0 ? n[i] / sum : copysignf(1 - fabsf(n[1 - i]) / sum, n[i]);
        packed = packed << 16 | (uint16_t)(int32_t)(value * 32767 + copysignf(0.5F, value));
    }
    return packed;
}

/* A triangle with a NaN corner is dropped by every rasteriser; an infinity is less certain. */
static gpi_texel *put_position(writer *out, gp_vec3 position)
{
    gpi_texel *texel = next(out);
    if (!gpi_is_finite(position)) position.x = NAN;
    *texel = (gpi_texel){{(float)position.x, (float)position.y, (float)position.z}};
    return texel;
}

static void put_influences(writer *out, const gpi_geometry *geometry, uint32_t vertex)
{
    for (uint32_t i = 0; i < geometry->influence_count; i++) {
        const gpi_influences *set = &geometry->influences[i];
        gpi_texel *joints = next(out);
        for (uint32_t slot = 0; slot < 4; slot++) {
            uint32_t joint = gpi_influence_joint(set, vertex, slot);
            joints->words[slot] = gpi_has_own_joints(geometry) ? out->joints[joint] : joint;
        }
        memcpy(next(out), gpi_stream_at(set->weights, vertex), sizeof(gpi_texel));
    }
}

static void put_vertex(writer *out, const gpi_geometry *geometry, gp_vec3 center, uint32_t vertex)
{
    gp_vec3 position = gpi_sub(gpi_stream_vec3(geometry->positions, vertex), center);
    put_position(out, position)->words[3] = pack_normal(geometry->normals, vertex);
    for (uint32_t set = 0; set < geometry->uv_count; set += 2) {
        float pair[6] = {0};
        read_element(geometry->uvs[set], vertex, pair);
        if (set + 1 < geometry->uv_count) read_element(geometry->uvs[set + 1], vertex, pair + 2);
        memcpy(next(out), pair, sizeof(gpi_texel));
    }
    if (geometry->colors) put_element(out, geometry->colors, vertex);
    if (geometry->tangents) put_element(out, geometry->tangents, vertex);
    put_influences(out, geometry, vertex);
}

static void put_piece(writer *out, const gpi_geometry *geometry, const layout *at, gp_vec3 center,
                      const gpi_piece *piece)
{
    uint32_t stride = (uint32_t)at->stride, vertices = piece->at + HEADER;
    uint32_t indices = piece->at + piece->size - (uint32_t)index_texels(geometry, piece);
    *next(out) =
        (gpi_texel){.words = {vertices, piece->unrolled ? 0 : indices, stride, piece->first}};
    *next(out) = (gpi_texel){.words = {at->color, at->tangent, at->skin, at->morph}};
    *next(out) = gpi_texel_of(center, 0);
    for (uint32_t i = 0, end = vertices + piece->vertex_count * stride; i < piece->vertex_count;
         i++) {
        uint32_t vertex = vertex_of(geometry, piece, i), start = end;
        put_vertex(out, geometry, center, vertex);
        if (at->morphs.ends) {
            const size_t *sparse = sparse_of(geometry, at, vertex);
            end += (uint32_t)(sparse[1] - sparse[0]);
            *next(out) = (gpi_texel){.words = {start, end}};
        }
        for (uint32_t k = 0; k < at->morphs.dense_count; k++)
            *next(out) = gpi_morph_texel(&at->morphs.dense[k], vertex);
    }
    for (uint32_t i = 0; at->morphs.ends && i < piece->vertex_count; i++) {
        const size_t *sparse = sparse_of(geometry, at, vertex_of(geometry, piece, i));
        for (size_t k = sparse[0]; k < sparse[1]; k++) *next(out) = at->morphs.sparse[k];
    }
}

static void put_indices(writer *out, const gpi_geometry *geometry, const gpi_piece *piece)
{
    size_t first = (size_t)piece->first * geometry->corners;
    size_t end = first + (size_t)piece->count * geometry->corners;
    for (size_t corner = first; !piece->unrolled && corner < end; corner += 4) {
        gpi_texel *texel = next(out);
        for (size_t i = 0; i < 4; i++)
            texel->words[i] = corner + i >= end ? 0
                                                : gpi_index_at(geometry->indices,
                                                               geometry->index_size, corner + i) -
                                                      piece->first_vertex;
    }
}

/* A page of one row is only as wide as it must be, so that a small geometry stays small. */
static gp_status start_page(writer *out, gpi_page *page)
{
    gpi_gl *gl = out->gl;
    flush(out);
    out->first_row = 0;
    if (!page->texture.name)
        return gpi_texture_create(gl, &page->texture, GPI_FORMAT_WORDS,
                                  page->size < gl->row ? page->size : gl->row,
                                  (page->size + gl->row - 1) / gl->row, NULL);
    gpi_edit_texture(gl, page->texture.name);
    return GP_OK;
}

static gp_status put_mesh(writer *out, gpi_vertex_pool *pool, const gpi_gpu_mesh *mesh,
                          const gpi_geometry *geometry, const layout *at, bool has_indices)
{
    if (gpi_has_own_joints(geometry)) {
        if (!GPI_RESERVE(out->gl->memory, out->joints, geometry->joint_limit))
            return gpi_fail_memory(out->gl->error);
        for (uint32_t i = 0; i < gpi_geometry_joint_count(geometry, false); i++)
            out->joints[gpi_geometry_joint(geometry, i)] = (uint16_t)i;
    }
    for (uint32_t k = 0; k < mesh->piece_count; k++) {
        const gpi_piece *piece = &pool->pieces[mesh->first_piece + k];
        if (piece->at == 0) GPI_TRY(start_page(out, &pool->pages[piece->page]));
        put_piece(out, geometry, at, mesh->center, piece);
        if (!has_indices) put_indices(out, geometry, piece);
    }
    return GP_OK;
}

gp_status gpi_vertex_pool_fill(gpi_gl *gl, gpi_vertex_pool *pool, const gpi_geometry *geometries,
                               bool has_indices, gpi_texel **staged)
{
    if (!GPI_RESERVE(gl->memory, *staged, (size_t)STAGED_ROWS * gl->row))
        return gpi_fail_memory(gl->error);
    writer out = {.gl = gl, .staged = *staged};
    gp_status status = GP_OK;
    for (uint32_t i = 0; i < pool->mesh_count && status == GP_OK; i++) {
        const gpi_gpu_mesh *mesh = &pool->meshes[i];
        layout at;
        if (mesh->borrowed || !mesh->piece_count) continue;
        status = lay_out(gl, &geometries[i], &at)
                     ? put_mesh(&out, pool, mesh, &geometries[i], &at, has_indices)
                     : gpi_fail_memory(gl->error);
        gpi_morph_layout_free(&at.morphs);
    }
    if (status == GP_OK) flush(&out);
    gpi_free(out.joints);
    return status;
}

void gpi_vertex_pool_free(gpi_gl *gl, gpi_vertex_pool *pool)
{
    for (uint32_t i = 0; i < pool->mesh_count; i++) gpi_free(pool->meshes[i].faces.items);
    for (uint32_t i = 0; i < pool->piece_count; i++)
        gpi_gl_object_delete(gl, &pool->pieces[i].indices);
    for (uint32_t i = 0; i < pool->page_count; i++)
        gpi_gl_object_delete(gl, &pool->pages[i].texture);
    for (size_t i = 0; i < pool->corner_ids.capacity; i++) {
        gpi_gl_object *ids = pool->corner_ids.slots[i].value;
        if (ids) gpi_gl_object_delete(gl, ids);
        gpi_free(ids);
    }
    gpi_table_free(&pool->corner_ids);
    gpi_free(pool->meshes);
    gpi_free(pool->pieces);
    gpi_free(pool->pages);
    *pool = (gpi_vertex_pool){0};
}
