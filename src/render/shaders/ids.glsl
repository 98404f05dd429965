// The id buffer: part, element, depth along the view axis, and whether it is a cap.
out uvec4 o_id;

float depth_of_rank(float rank) {
    return (rank - abs(rank) * u_tie) * u_depth_map.x + u_depth_map.y;
}

void main() {
#ifdef CAP
    vec3 position, normal;
    if (!find_cap(position, normal) || !is_covered()) discard;
    o_id = uvec4(v_ids.yz, floatBitsToUint(depth_of(position)), 1u);
    gl_FragDepth = cap_depth(depth_of_rank(depth_of(position)));
#else
    if (!is_covered() || !is_in_range(v_position)) discard;
    float rank = depth_of(v_position);
    o_id = uvec4(v_ids.yz, floatBitsToUint(rank), 0u);
#if defined(POINTS)
    rank -= u_point_radius * u_pixel_size * (u_orthographic ? 1.0 : rank);
#elif defined(LINES)
    rank -= u_line_radius * u_pixel_size * (u_orthographic ? 1.0 : rank);
#endif
    gl_FragDepth = depth_of_rank(rank);
#endif
}
