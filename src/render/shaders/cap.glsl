// The filled cut of a solid, where a ray enters the section inside it. See caps.c for the steps.

// The depth at which this pixel's ray enters what the section keeps. False when it does not.
bool find_entry(out float entry, out vec3 normal) {
    vec3 aside = u_rays * vec3(gl_FragCoord.xy, 1.0);
    vec3 ray = u_orthographic ? u_forward : aside, start = u_orthographic ? aside : vec3(0.0);
    float leave = u_farthest;
    entry = -1e38;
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
    return entry <= leave && entry >= u_nearest && entry * length(ray) <= u_reach;
}

// The same for a face at this depth, which counts only beyond the entry. Its own depth orders it
// among the others, however far it is.
bool find_cap(float depth, out float entry, out vec3 normal) {
    gl_FragDepth = (depth - u_nearest) / (depth - u_nearest + u_farthest - u_nearest);
    return find_entry(entry, normal) && depth > entry + abs(entry) * 1e-6;
}
