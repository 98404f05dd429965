// The look of the features at this fragment: up to two sets of ids, each with a sorted list of runs.
#ifdef FEATURES_UV
vec4 style_in(highp sampler2D ids, vec2 uv, uint at) {
    vec4 texel = textureLod(ids, vec3(uv, 1.0) * mat2x3(table(at + 1u).xyz, table(at + 2u).xyz), 0.0);
#ifdef CORNER_IDS
    // The texture then holds the id of each element's corners, and the nearest counts.
    if (table_words(at + 2u).w != 0u) {
        vec3 w = v_weights;
        int corner = 3 * int(v_ids.z) + (w.x >= max(w.y, w.z) ? 0 : w.y >= w.z ? 1 : 2);
        int width = textureSize(ids, 0).x;
        texel = texelFetch(ids, ivec2(corner % width, corner / width), 0);
    }
#endif
    uvec4 shares = uvec4(texel * 255.0 + 0.5) * table_words(at);
    uint id = shares.x + shares.y + shares.z + shares.w;
    uint low = 0u, high = table_words(at + 1u).w;
    while (low < high) {
        uint middle = (low + high) / 2u;
        uvec4 run = table_words(at + 4u + 2u * middle);
        if (run.y < id) low = middle + 1u;
        else if (run.x > id) high = middle;
        else return table(at + 5u + 2u * middle);
    }
    return table(at + 3u);
}

// A colour, or a negative red for the part's own; and an opacity, which is 0 where it is left out.
vec4 feature_style() {
    uint at = table_words((v_flags >> 4) + 5u).w;
    vec4 style = style_in(FEATURES_MAP, FEATURES_UV, at);
#ifdef MORE_FEATURES_UV
    vec4 more = style_in(MORE_FEATURES_MAP, MORE_FEATURES_UV, at + 4u + 2u * table_words(at + 1u).w);
    style = vec4(more.rgb, more.a * style.a);
#endif
    return style;
}
#endif
