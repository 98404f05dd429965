// Tone maps the picture, and lays it over the background. Arguments: whether the destination
// encodes by itself, the exposure's factor, and whether to tone map.
uniform sampler2D u_scene, u_depths;
in vec2 v_spot;
out vec4 o_color;

void main() {
    vec4 scene = textureLod(u_scene, v_spot, 0.0);
    float alpha = min(scene.a, 1.0);
    vec3 color = scene.rgb / max(alpha, 1e-6) * u_arguments[0].y;
    color = u_arguments[0].z > 0.0 ? tone_map(color) : min(color, 1.0);
    vec4 over = vec4(color, 1.0) * alpha + u_background * (1.0 - alpha);
    o_color = for_display(over.rgb / max(over.a, 1e-6), over.a);
#ifdef COMPOSE
    if (alpha <= 0.0) discard;
    float depth = textureLod(u_depths, v_spot, 0.0).r;
    // A pixel on a silhouette may have kept the depth of a sample that missed.
    if (depth == 1.0) {
        vec2 texel = 0.5 / u_half_window;
        for (int i = 0; i < 9; i++)
            depth = min(depth, textureLod(u_depths, v_spot + texel * vec2(i % 3 - 1, i / 3 - 1), 0.0).r);
    }
    gl_FragDepth = depth;
#endif
}
