// Draws the lines of smooth_edges.glsl, whose rows are from the top. Arguments: the exposure's
// factor in 0.y, and the widths of edges and of cut outlines in 1.xy, in pixels.
uniform sampler2D u_pool, u_scene, u_depths;
in vec2 v_spot;
out vec4 o_color;

// What the line of a pixel covers of one that is `away` from it: across the line, and along it.
float cover(vec2 line, vec2 away) {
    float code = round(line.y * 255.0), kind = floor(code / 16.0), slope = (code - 16.0 * kind) / 15.0;
    away.x = (away.x + (line.x * 255.0 - 127.0) / 254.0) * inversesqrt(1.0 + slope * slope);
    float width = kind == 15.0 ? u_arguments[1].y : u_arguments[1].x;
    // A line that is narrower than a pixel is fainter instead.
    float share = clamp(0.5 * max(width, 1.0) + 0.5 - length(away), 0.0, 1.0) * min(width, 1.0);
    return share * (kind == 15.0 ? 1.0 : kind * (0.75 / 14.0));
}

vec4 lines_at(vec2 offset) {
    return textureLod(u_pool, vec2(v_spot.x, 1.0 - v_spot.y) + offset / vec2(textureSize(u_pool, 0)), 0.0);
}

void main() {
    float widest = max(u_arguments[1].x, u_arguments[1].y), alpha = 0.0;
    // Wide lines reach past their ends, to fill corners.
    float reach = ceil(0.5 * widest), past = floor(0.4 * widest);
    for (float along = -past; along <= past; along += max(past, 1.0))
        for (float across = -reach; across <= reach; across++) {
            vec2 away = vec2(across, along);
            alpha = max(alpha, max(cover(lines_at(away.yx).rg, away), cover(lines_at(away).ba, away)));
        }
    if (alpha <= 0.0) discard;

    // A line is light where there is only darkness on both sides of it.
    vec2 beside = (0.5 * widest + 1.0) / vec2(textureSize(u_pool, 0));
    float light = 0.0, depth = 1.0;
    for (int i = 0; i < 4; i++) {
        vec2 spot = v_spot + beside * vec2(i % 2 * 2 - 1, i / 2 * 2 - 1);
        vec4 scene = textureLod(u_scene, spot, 0.0);
        vec3 color = scene.rgb * u_arguments[0].y;
        if (u_arguments[0].z > 0.0) color = tone_map(color);
        light = max(light, dot(color + u_background.rgb * (1.0 - min(scene.a, 1.0)), vec3(0.3, 0.55, 0.15)));
#ifdef COMPOSE
        depth = min(depth, min(textureLod(u_depths, spot, 0.0).r, textureLod(u_depths, mix(v_spot, spot, 0.4), 0.0).r));
#endif
    }
    o_color = for_display(vec3(light < 0.06 ? 0.25 : 0.004), alpha);
#ifdef COMPOSE
    gl_FragDepth = min(depth, textureLod(u_depths, v_spot, 0.0).r);
#endif
}
