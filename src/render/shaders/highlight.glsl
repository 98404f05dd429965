// Fills and outlines what the mask holds: what is seen of the selection and the hover in red and
// green, and all of them in blue and alpha.
// Arguments: the outlines' widths in 0.zw, each layer's fill and outline, and `behind` in 5.xy.
uniform sampler2D u_scene, u_depths;
in vec2 v_spot;
out vec4 o_color;

float nearest = 1.0;

vec4 mask_at(vec2 offset) {
    vec2 spot = v_spot + offset * 0.5 / u_half_window;
    vec4 mask = textureLod(u_scene, spot, 0.0);
#ifdef COMPOSE
    if (mask != vec4(0.0)) nearest = min(nearest, textureLod(u_depths, spot, 0.0).r);
#endif
    return mask;
}

void lay(vec4 color, float cover) {
    o_color = for_display(color.rgb, color.a * cover) + o_color * (1.0 - color.a * cover);
}

void main() {
    vec4 inside = mask_at(vec2(0.0)), near = inside, widths = u_arguments[0].zwzw;
    // Rings two pixels apart, and dense enough that a thin line cannot slip between their taps.
    for (float radius = max(widths.x, widths.y); radius > 0.0; radius -= 2.0) {
        vec4 reach = clamp((widths - radius) * 0.5 + 1.0, 0.0, 1.0) * sign(widths);
        float taps = 4.0 * ceil(radius);
        for (float i = 0.0; i < taps; i++) {
            float turn = 2.0 * PI * i / taps;
            near = max(near, reach * min(1.5 * mask_at(radius * vec2(cos(turn), sin(turn))), 1.0));
        }
    }
    if (near == vec4(0.0)) discard;
    vec4 edge = near * (1.0 - inside) * sign(widths);
    vec2 behind = u_arguments[5].xy;
    vec2 fill = max(inside.xy, inside.zw * behind), rim = max(edge.xy, edge.zw * behind);
    // Where they meet the selection wins, or a click would seem to do nothing.
    o_color = vec4(0.0);
    lay(u_arguments[3], fill.y * (1.0 - inside.x));
    lay(u_arguments[1], fill.x);
    lay(u_arguments[4], rim.y * (1.0 - edge.x));
    lay(u_arguments[2], rim.x);
#ifdef COMPOSE
    gl_FragDepth = nearest;
#endif
}
