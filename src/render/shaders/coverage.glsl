// Which fragments exist: sides, sections and alpha. The picture, the ids and the highlight mask
// all ask here, so that a click goes through the holes that are seen.

// Firefox loses an output that is declared after gl_FragDepth is named.
#ifdef IDS
out uvec4 o_id;
#else
out vec4 o_color;
#endif

vec4 factors(uint row) {
    return table(v_ids.x + row);
}

vec2 transform_uv(uint row, vec2 uv) {
    return vec3(uv, 1.0) * mat2x3(factors(row).xyz, factors(row + 1u).xyz);
}

bool is_front() {
#if defined(POINTS) || defined(LINES)
    return true;
#else
    return gl_FrontFacing != ((v_flags & MIRRORED) != 0u);
#endif
}

#ifdef ALPHA_UV
// Level 0, filtered here because hardware rounds its weights to 8 bits. The sampler only wraps.
float texture_alpha() {
#ifdef NEAREST_ALPHA
    return textureLod(ALPHA_MAP, ALPHA_UV, 0.0).r;
#else
    vec2 size = vec2(textureSize(ALPHA_MAP, 0));
    vec2 spot = ALPHA_UV * size - 0.5;
    vec2 part = fract(spot);
    vec4 box = (floor(spot).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / size.xyxy;
    return mix(mix(textureLod(ALPHA_MAP, box.xy, 0.0).r, textureLod(ALPHA_MAP, box.zy, 0.0).r, part.x),
               mix(textureLod(ALPHA_MAP, box.xw, 0.0).r, textureLod(ALPHA_MAP, box.zw, 0.0).r, part.x),
               part.y);
#endif
}
#endif

bool is_in_range(vec3 position) {
    float depth = depth_of(position);
#ifndef LINES
    if (depth < u_nearest || depth > u_farthest) return false;
#endif
    return depth * length(ray_through(position)) <= u_reach;
}

bool is_covered() {
    bool covered = true;
#ifdef LOG_DEPTH
    float depth = depth_of(v_position);
    covered = depth <= u_farthest;
#ifdef MARK_RADIUS
    depth -= max(MARK_RADIUS, 1.5) * u_pixel_size * (u_orthographic ? 1.0 : depth);
#elif defined(TIES)
    depth += depth_shift(depth);
#endif
    gl_FragDepth = buffer_depth(depth);
#endif
#if defined(TIES) && !defined(IDS)
    covered = covered && !(u_tie_step == TEST && is_beaten());
#endif
#ifdef SIDES
    covered = covered && (v_flags & (is_front() ? NO_FRONT : NO_BACK)) == 0u;
#endif
#if defined(SECTION) && !defined(LINES)
    for (uint i = 0u; i < u_plane_count; i++)
        covered = covered && dot(u_planes[i], vec4(v_position, 1.0)) >= 0.0;
#endif
#if defined(CAPSULE)
    covered = covered && length(v_offset.xy) <= v_offset.z;
#elif defined(LINES)
    // Its sides are left to the rasteriser, which antialiases them.
    vec2 away = abs(v_offset.xy / v_offset.z) - vec2(v_half_length, 0.0);
    covered = covered && (away.x <= 0.0 || length(away) <= 1.0);
#elif defined(POINTS)
    // A point of about one pixel stays square: rounding it would lose most of its samples.
    covered = covered && (u_point_radius < 0.72 || length(gl_PointCoord - 0.5) <= 0.5);
#endif
#ifdef FEATURES_UV
    find_style();
#ifndef CAP
    covered = covered && style.a > 0.0;
#endif
#endif
#ifdef CUTOUT
    float alpha = v_base_color.a;
#ifdef COLORS
    alpha *= v_color.a;
#endif
#ifdef ALPHA_UV
    alpha *= texture_alpha();
#endif
    // Exactly at the cutoff stays, whatever interpolation has rounded.
    covered = covered && alpha >= v_look.y * 0.999999;
#endif
    return covered;
}
