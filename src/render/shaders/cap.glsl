// The filled cut of a solid. It shows where a ray enters the section inside the solid, which is
// where the first of the solid's faces beyond that spot is a back face. See caps.c for the steps.
const uint CAP_CLEAR = 0u, CAP_SETTLE = 2u;

// Where this fragment's ray enters what the section keeps. False when it does not, or only beyond
// the fragment.
bool find_cap(out vec3 position, out vec3 normal) {
    vec3 ray = ray_through(v_position);
    vec3 start = u_orthographic ? v_position - ray * depth_of(v_position) : vec3(0.0);
    float entry = -1e38, leave = 1e38;
    normal = -u_forward;
    for (uint i = 0u; i < u_plane_count; i++) {
        float slope = dot(u_planes[i].xyz, ray), height = dot(u_planes[i], vec4(start, 1.0));
        if (slope > 0.0 && -height / slope > entry) {
            entry = -height / slope;
            normal = -u_planes[i].xyz;
        }
        if (slope < 0.0) leave = min(leave, -height / slope);
        if (slope == 0.0 && height < 0.0) leave = -1e38;
    }
    position = start + ray * entry;
    return entry <= leave && entry <= depth_of(v_position) && entry >= u_nearest &&
           is_in_range(position);
}

// The depth to write in this step, given the cap's own.
float cap_depth(float settled) {
    uint mode = v_ids.w / FIRST_MODE;
    float ahead = depth_of(v_position) - u_nearest;
    return mode == CAP_CLEAR ? 1.0 : mode == CAP_SETTLE ? settled : ahead / (ahead + u_farthest - u_nearest);
}
