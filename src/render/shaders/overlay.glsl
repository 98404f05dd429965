// A line or a dot with round ends, over the picture. Arguments: its radius in 0.y, its colour in 1.
VARYING vec2 v_spot; // pixels along it from its middle, and across
flat VARYING float v_half_length;

#ifdef FRAGMENT
out vec4 o_color;

void main() {
    float away = length(vec2(max(abs(v_spot.x) - v_half_length, 0.0), v_spot.y));
    o_color = for_display(u_arguments[1].rgb, u_arguments[1].a * clamp(u_arguments[0].y + 0.5 - away, 0.0, 1.0));
}
#else
layout(location = 0) in uvec4 a_run; // both ends, in pixels from the top left

void main() {
    vec4 ends = uintBitsToFloat(a_run);
    v_half_length = 0.5 * distance(ends.xy, ends.zw);
    vec2 along = v_half_length > 0.0 ? normalize(ends.zw - ends.xy) : vec2(1.0, 0.0);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    v_spot = corner * (vec2(v_half_length, 0.0) + u_arguments[0].y + 1.0);
    vec2 pixel = 0.5 * (ends.xy + ends.zw) + along * v_spot.x + vec2(-along.y, along.x) * v_spot.y;
    gl_Position = vec4((pixel / u_half_window - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#endif
