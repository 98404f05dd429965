// The depth of a triangle from its plane, for surfaces that lie close together. See passes/ties.h.
// It is measured from an anchor just before the scene, so its error does not grow with the eye's
// distance, and it is an interval: hit/tie.h's, widened by what floats lose here.
flat VARYING vec4 v_plane; // the unit normal, and the height over the anchor
flat VARYING vec4 v_bounds; // the least and greatest depth; along the normal, our error and rounding

const float ROUNDOFF = 6e-8;

// How far toward the eye rounding may reach, at a depth.
float most_rounding(float depth) {
    return (abs(depth) + u_extent) / 8192.0;
}

#ifndef FRAGMENT
// `corners` are before the map, and `center` was taken from them.
void find_plane(mat3 corners, mat3x4 map, vec3 rest, vec3 center) {
    mat3 axes = transpose(mat3(map));
    vec3 offset = vec3(map[0].w, map[1].w, map[2].w) - u_anchor + rest;
    vec3 first = axes * corners[0] + offset;
    vec3 u = axes * (corners[1] - corners[0]), v = axes * (corners[2] - corners[0]);
    vec3 extent = max(abs(u), abs(v)), reach = max(abs(corners[0]), max(abs(corners[1]), abs(corners[2])));
    vec3 depths = depth_of(first) + vec3(0.0, depth_of(u), depth_of(v));
    float size = exp2(-floor(log2(largest(extent))));
    vec3 one = u.yzx * size * (v.zxy * size), other = u.zxy * size * (v.yzx * size);
    float area = length(one - other);
    vec3 normal = area > 0.0 ? (one - other) / area : u_forward;
    vec3 moved = abs(offset), rounded = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        moved += abs(axes[i]) * reach[i];
        rounded += min(2.0 * abs(axes[i]), 2.0 * ROUNDOFF * largest(abs(axes[i]))) * (reach[i] + abs(center[i]));
    }
    float tilt = dot(abs(one) + abs(other), extent) / max(area, 1e-4);
    v_plane = vec4(normal, dot(normal, first));
    v_bounds = vec4(-largest(-depths), largest(depths), ROUNDOFF * (dot(abs(normal), 0.5 * moved + abs(offset)) + 0.25 * tilt), dot(abs(normal), rounded));
#if !defined(IDS) && !defined(LOG_DEPTH)
    // The underlay moves back by all that the depth buffer may get wrong. What is tested moves
    // forward by its own share of that.
    vec3 from_eye = first + (u_anchor - u_eye);
    float slip = v_bounds.z + 5e-7 * (largest(abs(from_eye)) + largest(moved));
    float pixel = 0.0, steps = 0.0, w = gl_Position.w;
    if (u_tie_step == UNDERLAY) {
        slip += v_bounds.w;
        pixel = u_snap * u_pixel_size;
        steps = 8.0 * ROUNDOFF;
    } else {
        slip = -slip - min(v_bounds.w, most_rounding(u_pivot + v_bounds.y));
    }
    float least = 50.0 * (abs(slip) + pixel * max(u_pivot + v_bounds.x, u_nearest));
    gl_Position.z += steps * w + 2.0 * (pixel * w + slip) *
        (u_orthographic ? u_depth_map.x / max(abs(depth_of(normal)), 0.003)
                        : -u_depth_map.z / max(abs(dot(normal, from_eye)), least));
#endif
}
#else
uniform usampler2D u_winners;

// Where this pixel's ray meets the plane, and the interval's near and far ends.
vec3 plane_depths() {
    vec3 aside = mat2x3(u_rays) * (gl_FragCoord.xy - u_middle);
    vec3 ray = u_orthographic ? u_forward : u_rays * vec3(gl_FragCoord.xy, 1.0);
    if (!u_orthographic) aside *= u_pivot;
    float slope = dot(v_plane.xyz, ray);
    if (abs(slope) < 1e-12) slope = 1e-12;
    float depth = (v_plane.w - dot(v_plane.xyz, aside)) / slope;
    vec2 errors = v_bounds.zw;
    errors.x += ROUNDOFF * dot(abs(v_plane.xyz), abs(aside) + abs(ray * depth));
    errors /= abs(slope);
#ifdef IDS
    // The rasterizer's grid can give a triangle that is seen edge on a pixel far from its plane.
    float span = v_bounds.y - v_bounds.x;
    errors.x = min(errors.x, span + 4.0 * most_rounding(u_pivot + v_bounds.y));
    depth = clamp(depth, v_bounds.x - 0.5 * span - errors.x, v_bounds.y + 0.5 * span + errors.x);
#endif
    return depth + vec3(0.0, -errors.x - min(errors.y, most_rounding(u_pivot + depth)), errors.x + errors.y);
}

#ifndef IDS
bool is_beaten() {
    uvec4 winner = texelFetch(u_winners, ivec2(gl_FragCoord.xy), 0);
    vec2 ends = uintBitsToFloat(winner.yz);
    vec3 own = plane_depths();
    if (winner.x == 0u || own.z < ends.x) return false;
    // What lies far behind has only samples that the winner does not cover.
    if (own.y > ends.y) return own.y - ends.y < 0.02 * (abs(u_pivot + ends.y) + u_extent);
    uint placement = winner.w / 2u;
    return v_ids.w != placement ? v_ids.w < placement : v_ids.y < winner.x;
}

// The vertex shader's move, where the depth is written here.
float depth_shift(float depth) {
    float slip = 2.0 * v_bounds.z + 4e-6 * (abs(depth) + u_extent) + 5e-7 * (v_bounds.y - v_bounds.x);
    slip = u_tie_step == UNDERLAY ? slip + v_bounds.w + u_pixel_size * (u_orthographic ? 1.0 : depth)
                                  : -slip - min(v_bounds.w, most_rounding(depth));
    return slip / max(abs(dot(v_plane.xyz, ray_through(v_position))), 0.01);
}
#endif
#endif
