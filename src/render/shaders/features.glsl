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

#ifdef CORNER_IDS
vec4 corner_id(highp sampler2D ids, int corner) {
    int at = 3 * int(v_ids.z) + corner, width = textureSize(ids, 0).x;
    return texelFetch(ids, ivec2(at % width, at / width), 0);
}
#endif

void take_set(highp sampler2D ids, vec2 uv) {
    vec4 texel = textureLod(ids, vec3(uv, 1.0) * mat2x3(table(list_at + 1u).xyz, table(list_at + 2u).xyz), 0.0);
    bool has_id = false;
#ifdef CORNER_IDS
    // The texture then holds the id of each element's corners, and the nearest counts.
    if (table_words(list_at + 2u).w != 0u) {
        vec3 w = v_weights;
        texel = corner_id(ids, w.x >= max(w.y, w.z) ? 0 : w.y >= w.z ? 1 : 2);
#ifdef CAP
        has_id = corner_id(ids, 0) == corner_id(ids, 1) && corner_id(ids, 1) == corner_id(ids, 2);
#endif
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
