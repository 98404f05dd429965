// The look of the features at this fragment, from a list for each set of ids and one for elements.
// See paint.c.
#ifdef FEATURES_UV
// A colour, or a negative red for the part's own; and an opacity, which is 0 where it is left out.
vec4 style;
uint list_at;
vec2 last_word;

// A red of -1 leaves the colour. One below that is a presence, of which only the lowest counts.
void take_list(uint key, bool has_key) {
    uint low = 0u, count = table_words(list_at).x, high = has_key ? count : 0u, found = 0u;
    while (low < high) {
        uint middle = (low + high) / 2u + 1u;
        uvec4 run = table_words(list_at + 2u * middle);
        if (run.y < key) low = middle;
        else high = middle - 1u;
        if (run.x <= key && key <= run.y) found = middle;
    }
    vec4 look = table(list_at + 2u * found + 1u);
    list_at += 2u * count + 2u;
    if (look.r >= 0.0) style.rgb = look.rgb;
    if (look.r >= -1.0) style.a *= look.a;
    else if (look.r < last_word.x) last_word = look.ra;
}

void take_set(highp sampler2D ids, vec2 uv) {
    vec4 texel = textureLod(ids, vec3(uv, 1.0) * mat2x3(table(list_at + 1u).xyz, table(list_at + 2u).xyz), 0.0);
    bool has_id = false;
#ifdef CORNER_IDS
    // The texture then holds the id of each element's corners, and the nearest counts.
    if (table_words(list_at + 2u).w != 0u) {
        vec3 w = v_weights;
        int width = textureSize(ids, 0).x;
        ivec3 corners = 3 * int(v_ids.z) + ivec3(0, 1, 2), x = corners % width, y = corners / width;
        vec4 a = texelFetch(ids, ivec2(x.x, y.x), 0), b = texelFetch(ids, ivec2(x.y, y.y), 0), c = texelFetch(ids, ivec2(x.z, y.z), 0);
        texel = w.x >= max(w.y, w.z) ? a : w.y >= w.z ? b : c;
        has_id = a == b && b == c;
    }
#endif
#ifndef CAP
    has_id = true;
#endif
    uvec4 shares = uvec4(texel * 255.0 + 0.5) * table_words(list_at);
    list_at += 3u;
    take_list(shares.x + shares.y + shares.z + shares.w, has_id);
}

// A cap has only the id that its element has at every corner.
void find_style() {
    list_at = table_words((v_flags >> 4) + 5u).w;
    style = vec4(-1.0, 0.0, 0.0, 1.0);
    last_word = vec2(0.0, 1.0);
    take_set(FEATURES_MAP, FEATURES_UV);
#ifdef FEATURES1_UV
    take_set(FEATURES1_MAP, FEATURES1_UV);
#endif
#ifdef FEATURES2_UV
    take_set(FEATURES2_MAP, FEATURES2_UV);
#endif
#ifdef FEATURES3_UV
    take_set(FEATURES3_MAP, FEATURES3_UV);
#endif
#ifdef CORNER_IDS
    take_list(v_ids.z, true);
#endif
    style.a *= last_word.y;
}
#endif
