// Blending adds up a solid's back faces beyond the section's plane, less its front faces.
void main() {
    float entry;
    vec3 normal;
    if (!find_cap(depth_of(v_position), entry, normal)) discard;
    o_color = vec4(is_front() ? -1.0 : 1.0, 0.0, 0.0, 0.0);
}
