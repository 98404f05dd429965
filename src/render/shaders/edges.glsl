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
    // A diagonal is the widest along a row. Wide lines also reach past their ends, to fill corners.
    float reach = ceil(0.7 * widest + 0.2), past = floor(0.4 * widest);
    for (float along = -past; along <= past; along += max(past, 1.0))
        for (float across = -reach; across <= reach; across++) {
            vec2 away = vec2(across, along);
            alpha = max(alpha, max(cover(lines_at(away.yx).rg, away), cover(lines_at(away).ba, away)));
        }
    if (alpha <= 0.0) discard;

    // A line is light where both its sides are dark, and so is what lies a little farther off.
    vec2 beside = (0.5 * widest + 1.0) / vec2(textureSize(u_pool, 0));
    float light = 0.0, depth = 1.0;
    const vec3 shares = vec3(0.3, 0.55, 0.15);
    for (int i = 0; i < 4; i++) {
        vec2 away = beside * vec2(i % 2 * 2 - 1, i / 2 * 2 - 1);
        vec4 near = textureLod(u_scene, v_spot + away, 0.0), far = textureLod(u_scene, v_spot + 3.0 * away, 0.0);
        light = max(light, max(dot(near.rgb, shares), 0.5 * dot(far.rgb, shares)) * u_arguments[0].y +
                               dot(u_background.rgb, shares) * (1.0 - near.a));
#ifdef COMPOSE
        depth = min(depth, min(textureLod(u_depths, v_spot + away, 0.0).r, textureLod(u_depths, v_spot + 0.4 * away, 0.0).r));
#endif
    }
    o_color = for_display(vec3(0.004 + 0.2 * pow(1.0 - smoothstep(0.03, 0.08, light), 2.0)), alpha);
#ifdef COMPOSE
    gl_FragDepth = min(depth, textureLod(u_depths, v_spot, 0.0).r);
#endif
}
