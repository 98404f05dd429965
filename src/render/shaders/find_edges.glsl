// Marks the texels of the id buffer that have an edge before the next one: in red, and in green if
// it outlines a cut. Arguments: whether each is wanted, in 1.xy.
uniform usampler2D u_pool;
out vec4 o_color;

const float CREASE = 0.52; // radians

uvec4 id_at(ivec2 at) {
    return texelFetch(u_pool, clamp(at, ivec2(0), textureSize(u_pool, 0) - 1), 0);
}

vec3 position_at(ivec2 at, float depth) {
    vec3 aside = u_rays * vec3(vec2(at) + 0.5, 1.0);
    return u_orthographic ? aside + u_forward * depth : aside * depth;
}

// Whether one part bends sharply, or hides itself, between a texel and the next. A crease bends the
// depths at both, so the pair that has the most of it is taken.
bool is_creased(ivec2 first, ivec2 along, uvec4 id) {
    float depths[6];
    bool known[6];
    for (int i = 0; i < 6; i++) {
        ivec2 at = first + (i - 2) * along;
        uvec4 other = id_at(at);
        depths[i] = uintBitsToFloat(other.z);
        known[i] = other.xw == id.xw && clamp(at, ivec2(0), textureSize(u_pool, 0) - 1) == at;
    }
    vec3 aside = u_rays * vec3(vec2(along), 0.0), ray = u_rays * vec3(vec2(first) + 0.5, 1.0);
    float stretch = u_orthographic ? 1.0 : length(ray);
    float lean = u_orthographic ? 0.0 : dot(aside, ray) / stretch;
    float across = sqrt(dot(aside, aside) - lean * lean);
    vec2 steps[5]; // along the surface: across the ray, and along it
    for (int i = 0; i < 5; i++) {
        float scale = u_orthographic || !known[i + 1] ? 1.0 : depths[i + 1];
        steps[i] = vec2(across, lean + (depths[i + 1] - depths[i]) / scale * (stretch + lean * float(i - 2)));
    }
    // What floats lose of a depth is no bend.
    if (across < 2e-6 * (u_orthographic ? abs(depths[2]) : 1.0)) return false;
    float bends[4];
    for (int i = 0; i < 4; i++)
        bends[i] = known[i] && known[i + 1] && known[i + 2] ? distance(normalize(steps[i]), normalize(steps[i + 1])) : 0.0;
    if (bends[1] + bends[2] > CREASE && bends[2] >= bends[0] && bends[1] >= bends[3]) return true;
    float slope = max(known[1] ? abs(steps[1].y) : 0.0, known[4] ? abs(steps[3].y) : 0.0);
    return (known[1] || known[4]) && abs(steps[2].y) > 4.0 * (slope + across);
}

// Whether the surface at a texel meets a plane before the next one, going on as it came.
bool ends_at_cut(ivec2 at, ivec2 along, uvec4 id) {
    uvec4 before = id_at(at - along);
    if (id.x == 0u || before.xw != id.xw) return false;
    vec3 here = position_at(at, uintBitsToFloat(id.z));
    vec3 next = here + 1.5 * (here - position_at(at - along, uintBitsToFloat(before.z)));
    for (uint i = 0u; i < u_plane_count; i++)
        if (dot(u_planes[i], vec4(next, 1.0)) < -1e-5 * largest(abs(next))) return true;
    return false;
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uvec4 id = id_at(at);
    if (id_at(at + ivec2(1, 0)).xyw == id.xyw && id_at(at + ivec2(0, 1)).xyw == id.xyw) discard;
    bool edge = false, cut = false;
    for (int axis = 0; axis < 2; axis++) {
        ivec2 along = ivec2(axis, 1 - axis);
        uvec4 other = id_at(at + along);
        if (other.xw == id.xw && (other.y == id.y || !is_creased(at, along, id))) continue;
        edge = true;
#ifdef SECTION
        cut = cut || ((id.w | other.w) & 1u) != 0u || ends_at_cut(at, along, id) || ends_at_cut(at + along, -along, other);
#endif
    }
    o_color = vec4(vec2(edge, cut) * u_arguments[1].xy, 0.0, 0.0);
}
