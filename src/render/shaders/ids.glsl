// The id buffer (gpi_id): part, element, depth along the view axis, and placement.
#ifndef EDGES
void main() {
    float depth = depth_of(v_position);
#ifdef CAP
    vec3 normal;
    if (!find_cap(depth, depth, normal) || !is_covered()) discard;
    o_id = uvec4(v_ids.yz, floatBitsToUint(depth), 2u * v_ids.w + 1u);
#else
    if (!is_covered() || !is_in_range(v_position)) discard;
#ifdef TIES
    vec3 depths = plane_depths();
    uvec2 middle = u_tie_step == WINNERS ? floatBitsToUint(depths.yz) : uvec2(v_ids.z, floatBitsToUint(u_pivot + depths.x));
    o_id = uvec4(v_ids.y, middle, 2u * v_ids.w);
    gl_FragDepth = (u_tie_step == FAR_ENDS ? depths.z : depths.y) * u_tie_scale;
#else
    o_id = uvec4(v_ids.yz, floatBitsToUint(depth), 2u * v_ids.w);
#ifdef CAPSULE
    // It ranks by its distance along this pixel's ray, less its radius.
    float lead = MARK_RADIUS * u_pixel_size;
    depth = u_orthographic ? depth - lead
                           : (length(v_position) - lead * depth) / length(u_rays * vec3(gl_FragCoord.xy, 1.0));
    depth += abs(depth) * (u_tie_step == FAR_ENDS ? 3e-7 : -3e-7);
#endif
    gl_FragDepth = buffer_depth(depth);
#endif
#endif
}
#endif
