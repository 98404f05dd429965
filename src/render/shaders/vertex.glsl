// The one vertex shader for parts. An instance is a run of elements of one piece of the pool.
layout(location = 0) in uvec4 a_run; // item and flags, piece, first element, element count

// The piece's header: where vertex 0 is, where its indices are or 0, the stride, the first element.
uvec4 header;
uint vertex_at, other_at;
vec2 kept = vec2(0.0, 1.0); // of a line, as shares of the way from this vertex to the other

// Keeps where a function with these values at the two ends is not negative.
void cut(vec2 ends) {
    float crossing = ends.x / (ends.x - ends.y);
    if (ends.x < 0.0) kept.x = ends.y < 0.0 ? 2.0 : max(kept.x, crossing);
    else if (ends.y < 0.0) kept.y = min(kept.y, crossing);
}

uint vertex_of(uint corner) {
    uint vertex = corner;
    if (header.y != 0u && (a_run.x & INDEXED) == 0u)
        vertex = pool_words(header.y + corner / 4u)[corner % 4u];
    return header.x + vertex * stride;
}

#if defined(POINTS) || defined(LINES)
// A point or a line counts as nearer by its radius, so that it wins over a surface it lies on.
vec4 project_nearer(vec3 position, float radius) {
    vec4 clip = u_clip * vec4(position, 1.0);
    float lift = max(radius, 1.5) * u_pixel_size * (u_orthographic ? 1.0 : depth_of(position));
    vec4 lifted = u_clip * vec4(position - ray_through(position) * lift, 1.0);
    if (lifted.w > 0.0 && clip.z <= clip.w) clip.z = max(lifted.z / lifted.w, -0.999999) * clip.w;
    return clip;
}

// Moves a corner of a quad out from its spot, by radii along and across the direction.
void spread(vec2 direction, vec2 offset, float radius) {
    vec2 pixels = (direction * offset.x + vec2(-direction.y, direction.x) * offset.y) * radius;
    gl_Position.xy += pixels / u_half_window * gl_Position.w;
#if defined(CAPSULE) || defined(LINES)
    v_offset = vec3(offset, 1.0) * gl_Position.w;
#endif
}
#endif

// Points and lines are quads. For ids a line is three, so that its ends are round and a spot
// beside it has the attributes of the nearest one on it.
#if defined(LINES) && defined(IDS)
const uint VERTICES = 18u;
#elif defined(LINES) || defined(CAPSULE)
const uint VERTICES = 6u;
#elif defined(POINTS)
const uint VERTICES = 1u;
#else
const uint VERTICES = 3u;
#endif

void main() {
    uint number = uint(gl_VertexID);
    uint element = a_run.z + number / VERTICES;
    bool shown = number / VERTICES < a_run.w || (a_run.x & INDEXED) != 0u;
    item = a_run.x >> 4;
    header = pool_words(a_run.y);
    offsets = pool_words(a_run.y + 1u);
    stride = header.z;
    if (!shown) element = a_run.z;
    // Along and across, for the six corners of a quad.
    uvec2 corner = (uvec2(50u, 44u) >> (number % 6u)) & 1u;

#if defined(LINES)
    uint station = VERTICES == 6u ? 3u * corner.x : number % 18u / 6u + corner.x;
    uint end = station / 2u;
    vertex_at = vertex_of(2u * element + end);
    other_at = vertex_of(2u * element + 1u - end);
    Vertex v = deform(vertex_at);
    Vertex far_vertex = deform(other_at);
    vec3 other = far_vertex.position;
    // It is clipped first, so that a cut end is round too.
    vec2 depths = vec2(depth_of(v.position), depth_of(other));
    cut(depths - u_nearest);
    cut(u_farthest - depths);
    for (uint i = 0u; i < u_plane_count; i++)
        cut(u_planes[i] * mat2x4(v.position, 1.0, other, 1.0));
    shown = shown && kept.x <= kept.y;
    vec4 far_end = u_clip * vec4(mix(v.position, other, kept.y), 1.0);
    v.position = mix(v.position, other, kept.x);
    v.color = mix(v.color, far_vertex.color, kept.x);
#if UV_COUNT > 0
    for (int i = 0; i < UV_COUNT; i++) v.uv[i] = mix(v.uv[i], far_vertex.uv[i], kept.x);
#endif
    gl_Position = project_nearer(v.position, u_line_radius);
    vec2 along = (far_end.xy / far_end.w - gl_Position.xy / gl_Position.w) * u_half_window;
    float pixels = length(along), outward = float(station == 3u) - float(station == 0u);
    along = pixels > 1e-4 ? along / (end == 0u ? pixels : -pixels) : vec2(1.0, 0.0);
    spread(along, vec2(outward, float(corner.y) * 2.0 - 1.0), u_line_radius);
#ifndef IDS
    v_half_length = 0.5 * pixels / u_line_radius;
    v_offset.x *= 1.0 + v_half_length;
#endif
#elif defined(POINTS)
    vertex_at = vertex_of(element);
    Vertex v = deform(vertex_at);
    shown = shown && depth_of(v.position) >= u_nearest;
    gl_Position = project_nearer(v.position, u_point_radius);
#ifdef CAPSULE
    spread(vec2(1.0, 0.0), vec2(corner) * 2.0 - 1.0, u_point_radius);
#else
    gl_PointSize = u_point_size;
#endif
#else
    vertex_at = vertex_of(3u * element + number % 3u);
    Vertex v = deform(vertex_at);
    gl_Position = u_clip * vec4(v.position, 1.0);
#ifdef CAP
    gl_Position.z = u_orthographic ? 0.0 : -0.5 * u_nearest; // no far plane
#endif
#ifdef TIES
    mat3 corners;
    for (uint i = 0u; i < 3u; i++) corners[i] = deform(vertex_of(3u * element + i)).local;
#ifdef SKIN
    find_plane(corners, mat3x4(1.0), vec3(0.0), 2.0 * abs(corners[0]));
#else
    find_plane(corners, table_map(item), table(item + 6u).xyz, pool(a_run.y + 2u).xyz);
#endif
#endif
#endif
    if (!shown) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);

    uvec4 look = table_words(item + 4u);
    v_position = v.position;
    v_base_color = table(item + 3u);
    v_look = vec3(uintBitsToFloat(look.zw), v.scale);
    v_ids = uvec4(look.xy, header.w + element, table_words(item + 5u).z);
    v_flags = a_run.x;
#if defined(CORNER_IDS) && defined(LINES)
    float toward_second = end == 0u ? kept.x : 1.0 - kept.x;
    v_weights = vec3(1.0 - toward_second, toward_second, 0.0);
#elif defined(CORNER_IDS)
    v_weights = vec3(equal(uvec3(number % 3u), uvec3(0u, 1u, 2u)));
#endif
#ifdef COLORS
    v_color = v.color;
#endif
#ifdef NORMALS
    v_normal = v.normal;
#endif
#ifdef TANGENTS
    v_tangent = v.tangent;
#endif
#if UV_COUNT > 0
    for (int i = 0; i < UV_COUNT; i += 2) v_uv[i / 2] = vec4(v.uv[i], v.uv[min(i + 1, UV_COUNT - 1)]);
#endif
#ifdef ID_UV
    for (int i = 0; i < ID_UV; i++) v_id_uv[i] = v_uv[i];
#endif
}
