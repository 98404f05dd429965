// A texel of the buffer that edges are found in:
//   x  the surface, above 8 bits for how far its normals turn in a pixel; 0 where there is none
//   y  the face's normal in 2 x 10 bits, and the shading normal in 2 x 6, both toward the eye
//   z  the depth
//   w  the solid that the section cuts here, or 0

#ifdef IDS
uint pack_direction(vec3 v, float most, uint bits) {
    v /= max(dot(abs(v), vec3(1.0)), 1e-30);
    vec2 folded = v.z >= 0.0 ? v.xy : (1.0 - abs(v.yx)) * (step(0.0, v.xy) * 2.0 - 1.0);
    uvec2 steps = uvec2((folded * 0.5 + 0.5) * most + 0.5);
    return steps.x << bits | steps.y;
}

// The list gives the surface in place of the part, and the solid in place of the placement.
uvec4 edge_texel(vec3 face, vec3 normal, float turn, float depth, uint solid) {
    return uvec4(v_ids.y << 8 | uint(min(turn, 1.0) * 255.0),
                 pack_direction(face, 1022.0, 10u) << 12 | pack_direction(normal, 62.0, 6u),
                 floatBitsToUint(depth), solid);
}

void main() {
    float depth = depth_of(v_position);
#ifdef CAP
    vec3 face;
    if (!find_cap(depth, depth, face) || !is_covered()) discard;
    o_id = edge_texel(face, face, 0.0, depth, v_ids.w);
#else
    vec3 face = cross(unit(dFdx(v_position)), unit(dFdy(v_position)));
    if (dot(face, u_orthographic ? u_forward : v_position) > 0.0) face = -face;
#ifdef NORMALS
    vec3 normal = unit(v_normal);
    float turn = max(length(dFdx(normal)), length(dFdy(normal))), side = dot(normal, face);
    o_id = edge_texel(face, side == 0.0 ? face : normal * sign(side), turn, depth, 0u);
#else
    o_id = edge_texel(face, face, 0.0, depth, 0u);
#endif
    if (!is_covered() || !is_in_range(v_position)) discard;
#ifdef TIES
    vec3 depths = plane_depths();
    gl_FragDepth = (u_tie_step == FAR_ENDS ? depths.z : depths.y) * u_tie_scale;
#else
    gl_FragDepth = buffer_depth(depth);
#endif
#endif
}
#else
struct Spot {
    uint surface, solid;
    float turn;
    vec3 face, normal, position;
};

uniform usampler2D u_pool;

vec3 ray_at(ivec2 at) {
    return u_rays * vec3(vec2(at) + 0.5, 1.0);
}

vec3 unpack_direction(uvec2 steps, float most) {
    return normalize(unfold(vec2(steps) * (2.0 / most) - 1.0));
}

Spot spot_at(ivec2 at) {
    at = min(at, textureSize(u_pool, 0) - 1);
    uvec4 texel = texelFetch(u_pool, at, 0);
    float depth = uintBitsToFloat(texel.z);
    return Spot(texel.x >> 8, texel.w, float(texel.x & 255u) / 255.0,
                unpack_direction(texel.yy >> uvec2(22u, 12u) & 1023u, 1022.0),
                unpack_direction(texel.yy >> uvec2(6u, 0u) & 63u, 62.0),
                u_orthographic ? ray_at(at) + u_forward * depth : ray_at(at) * depth);
}
#endif
