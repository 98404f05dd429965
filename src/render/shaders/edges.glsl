// Widens the lines of find_edges.glsl, whose rows are from the top, and draws them.
// Arguments, in pixels: the widths of edges and of cut outlines in 1.xy, and the mask's in 1.z.
uniform sampler2D u_scene, u_depths;
in vec2 v_spot;
out vec4 o_color;

vec2 mask_at(vec2 offset) {
    vec2 spot = v_spot + offset * 0.5 / u_half_window;
    spot.y = 1.0 - spot.y;
    // The texels on both sides of an edge show it.
    vec2 before = spot - 1.0 / vec2(textureSize(u_scene, 0));
    return min(textureLod(u_scene, spot, 0.0).rg + textureLod(u_scene, before, 0.0).rg, 1.0);
}

void main() {
    vec2 widths = u_arguments[1].xy, reach = 0.5 * (widths - u_arguments[1].z);
    vec2 cover = mask_at(vec2(0.0));
    for (float radius = max(reach.x, reach.y); radius > 0.0; radius -= 1.0) {
        vec2 share = clamp((reach - radius) * 2.0 + 1.0, 0.0, 1.0);
        float taps = 4.0 * ceil(radius + 0.5);
        for (float i = 0.0; i < taps; i++) {
            float turn = 2.0 * PI * i / taps;
            cover = max(cover, share * mask_at(radius * vec2(cos(turn), sin(turn))));
        }
    }
    // A line that is narrower than the mask's is fainter instead.
    cover *= min(widths / u_arguments[1].z, 1.0) * vec2(0.75, 1.0);
    float alpha = max(cover.x, cover.y);
    if (alpha <= 0.0) discard;
    o_color = for_display(vec3(0.004), alpha);
#ifdef COMPOSE
    float depth = 1.0;
    vec2 away = (0.5 * max(widths.x, widths.y) + 0.5) * 0.5 / u_half_window;
    for (int i = 0; i < 9; i++)
        depth = min(depth, textureLod(u_depths, v_spot + away * vec2(i % 3 - 1, i / 3 - 1), 0.0).r);
    gl_FragDepth = depth;
#endif
}
