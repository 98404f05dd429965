// The look of the feature that a texture of ids has at this fragment, from a sorted list.
#ifdef FEATURES_UV
// A colour; or in red -1 for the part's own, and -2 for a feature that is left out.
vec3 feature_style() {
    uint at = table_words((v_flags >> 4) + 5u).w;
    vec2 uv = vec3(FEATURES_UV, 1.0) * mat2x3(table(at + 1u).xyz, table(at + 2u).xyz);
    uvec4 shares = uvec4(textureLod(FEATURES_MAP, uv, 0.0) * 255.0 + 0.5) * table_words(at);
    uint id = shares.x + shares.y + shares.z + shares.w;
    uint low = at + 4u, high = low + table_words(at + 3u).x;
    while (low < high) {
        uint middle = (low + high) / 2u;
        uvec4 entry = table_words(middle);
        if (entry.x == id) return uintBitsToFloat(entry.yzw);
        if (entry.x < id) low = middle + 1u;
        else high = middle;
    }
    return table(at + 3u).yzw;
}
#endif
