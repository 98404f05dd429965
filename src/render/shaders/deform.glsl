// Fetches a vertex from the pool, and morphs, skins and places it. Every pass goes through here.
uniform usampler2D u_pool;

uint item; // in the table
uint stride;
uvec4 offsets; // of a vertex's colour, tangent, influences and targets

uvec4 pool_words(uint at) {
    return texelFetch(u_pool, texel_at(at), 0);
}

vec4 pool(uint at) {
    return uintBitsToFloat(pool_words(at));
}

struct Vertex {
    vec3 position;
    vec3 local; // before the item's map; for a skin, from the table's origin
    vec3 normal;
    vec4 tangent, color;
    float scale;
#if UV_COUNT > 0
    vec2 uv[UV_COUNT];
#endif
};

#if UV_COUNT > 0
const uint uv_sets[UV_COUNT] = uint[UV_COUNT](UV_SETS);
#endif

// A delta's last word is its target times 8, plus what it moves (morph_layout.h).
void add_delta(inout Vertex v, uvec4 words, float weight) {
    vec3 delta = uintBitsToFloat(words.xyz);
    uint kind = words.w & 7u;
    if (kind == 0u) v.position += weight * delta;
    if (kind == 1u) v.normal += weight * delta;
    if (kind == 2u) v.tangent.xyz += weight * delta;
    if (kind == 3u) v.color.rgb += weight * delta;
    if (kind == 4u) v.color.a += weight * delta.x;
#if UV_COUNT > 0
    for (int i = 0; i < UV_COUNT; i++)
        if (kind == 5u && words.z == uv_sets[i]) v.uv[i] += weight * delta.xy;
#endif
}

vec3 unpack_normal(uint bits) {
    ivec2 halves = ivec2(uvec2(bits << 16, bits)) >> 16;
    return halves.x == -32768 ? vec3(0.0) : normalize(unfold(vec2(halves) / 32767.0));
}

// The columns of the result are the rows of an affine map.
mat3x4 table_map(uint at) {
    return mat3x4(table(at), table(at + 1u), table(at + 2u));
}

Vertex deform(uint at) {
    uvec4 first = pool_words(at);
    Vertex v;
    v.position = uintBitsToFloat(first.xyz);
    v.normal = unpack_normal(first.w);
    v.tangent = v.color = vec4(0.0);
#ifdef COLORS
    v.color = pool(at + offsets.x);
#endif
#if UV_COUNT > 0
    for (int i = 0; i < UV_COUNT; i++) {
        vec4 pair = pool(at + 1u + uv_sets[i] / 2u);
        v.uv[i] = uv_sets[i] % 2u == 0u ? pair.xy : pair.zw;
    }
#endif
#ifdef TANGENTS
    v.tangent = pool(at + offsets.y);
#endif
    uvec2 pose = table_words(item + 5u).xy; // where its joints and weights are

#ifdef MORPH
    uvec2 targets = table_words(pose.y).xy; // how many dense deltas have a weight; where all weights are
    for (uint i = 1u; i <= targets.x; i++) {
        uvec4 dense = table_words(pose.y + i);
        add_delta(v, pool_words(at + offsets.w + dense.x), uintBitsToFloat(dense.y));
    }
    uvec2 sparse = targets.y == 0u ? uvec2(0u) : pool_words(at + offsets.w).xy;
    for (uint i = sparse.x; i < sparse.y; i++) {
        uvec4 delta = pool_words(i);
        float weight = table(pose.y + targets.y + delta.w / 32u)[delta.w / 8u % 4u];
        if (weight != 0.0) add_delta(v, delta, weight);
    }
    v.color = clamp(v.color, 0.0, 1.0);
#endif

#ifdef SKIN
    mat3x4 map = mat3x4(0.0);
    float total = 0.0;
    for (uint set = at + offsets.z; set < at + offsets.w; set += 2u) {
        uvec4 joints = pose.x + 3u * pool_words(set);
        vec4 weights = pool(set + 1u);
        map += weights.x * table_map(joints.x) + weights.y * table_map(joints.y) +
               weights.z * table_map(joints.z) + weights.w * table_map(joints.w);
        total += dot(weights, vec4(1.0));
    }
    map /= total;
    v.local = vec4(v.position, 1.0) * map;
#else
    mat3x4 map = table_map(item);
    v.local = v.position;
#endif
    v.position = vec4(v.position, 1.0) * map - u_eye;

    // Cofactors map normals even where the matrix has no inverse.
    mat3 axes = transpose(mat3(map));
    v.scale = (length(axes[0]) + length(axes[1]) + length(axes[2])) / 3.0;
    axes /= v.scale;
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float handedness = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v.normal = unit(cofactors * v.normal) * handedness;
    v.tangent = vec4(unit(axes * v.tangent.xyz), v.tangent.w * handedness);
    return v;
}
