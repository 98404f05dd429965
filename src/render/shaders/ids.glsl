// The id buffer (gpi_id): part, element, depth along the view axis, and placement.
void main() {
    float depth = depth_of(v_position);
#ifdef CAP
    vec3 normal;
    if (!find_cap(depth, depth, normal) || !is_covered()) discard;
    o_id = uvec4(v_ids.yz, floatBitsToUint(depth), 2u * v_ids.w + 1u);
#else
    if (!is_covered() || !is_in_range(v_position)) discard;
    o_id = uvec4(v_ids.yz, floatBitsToUint(depth), 2u * v_ids.w);
#ifdef CAPSULE
    // It ranks by its distance along this pixel's ray, less its radius.
    float lead = MARK_RADIUS * u_pixel_size;
    depth = u_orthographic ? depth - lead
                           : (length(v_position) - lead * depth) / length(u_rays * vec3(gl_FragCoord.xy, 1.0));
#endif
    gl_FragDepth = buffer_depth(depth - abs(depth) * u_tie);
#endif
}
