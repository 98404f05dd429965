// Marks what is seen of the highlighted parts. The colour mask chooses the layer's channel.
void main() {
#ifdef CAP
    float entry;
    vec3 normal;
    if (!find_cap(depth_of(v_position), entry, normal)) discard;
#endif
    if (!is_covered()) discard;
    o_color = vec4(1.0);
}
