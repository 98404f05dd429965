// What lies between a texel of edge_buffer.glsl and the next one below, in red, and to the right,
// in green: 1 for a cut's outline, else up to 14 / 15 for an edge. Argument: 1 for edges, in 1.x.
out vec4 o_color;

// How plainly one surface bends, or hides itself, between two spots that are a pixel apart.
float crease(Spot a, Spot b, float pixel) {
    // As chords: 0.52 is 30 degrees. What is shaded as smooth has no crease, short of 75.
    float bend = distance(a.face, b.face);
    float jump = distance(a.normal, b.normal) - min(a.turn, b.turn);
    float fold = max(smoothstep(0.5, 0.6, min(bend, 1.5 * jump)), smoothstep(1.15, 1.3, bend));
    // Across a bend, each is on the same side of the other's plane. Across a step it is not.
    vec3 apart = (b.position - a.position) / pixel;
    vec2 heights = vec2(dot(a.face, apart), -dot(b.face, apart));
    float rise = min(abs(heights.x), abs(heights.y)) - (0.01 + 0.2 * bend) * length(apart);
    return max(fold, heights.x * heights.y < 0.0 ? smoothstep(0.2, 0.6, rise) : 0.0);
}

#ifdef SECTION
// Whether a face meets a plane of the section before another texel's ray.
bool ends_at_cut(Spot a, ivec2 next, float pixel) {
    vec3 ray = u_orthographic ? u_forward : ray_at(next);
    vec3 aside = (u_orthographic ? ray_at(next) : vec3(0.0)) - a.position;
    vec3 on = aside - ray * dot(a.face, aside) / min(dot(a.face, ray), -1e-6);
    float reach = length(on);
    on *= 1.2 * min(1.0, 8.0 * pixel / reach);
    bool ends = false;
    for (uint i = 0u; i < u_plane_count; i++)
        ends = ends || dot(u_planes[i], vec4(a.position + on, 1.0)) < -0.02 * length(on);
    return ends && a.surface != 0u;
}
#endif

float line_after(Spot a, ivec2 at, ivec2 along) {
    Spot b = spot_at(at + along);
    float depth = abs(depth_of(a.surface != 0u ? a.position : b.position));
    float pixel = u_pixel_size * (u_orthographic ? 1.0 : depth), edge = 1.0;
    // What floats lose of a position is no bend.
    if (a.surface == b.surface) edge = a.surface != 0u && pixel > 2e-6 * depth ? crease(a, b, pixel) : 0.0;
#ifdef SECTION
    if (a.solid != b.solid) return 1.0;
    if (edge > 0.5 && a.solid == 0u && (ends_at_cut(a, at + along, pixel) || ends_at_cut(b, at, pixel))) return 1.0;
#endif
    return floor(edge * u_arguments[1].x * 14.0 + 0.5) / 15.0;
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    Spot own = spot_at(at);
    o_color = vec4(line_after(own, at, ivec2(0, 1)), line_after(own, at, ivec2(1, 0)), 0.0, 0.0);
}
