// Moves the depth of caps to the section's plane.
void main() {
    float entry;
    vec3 normal;
    find_entry(entry, normal);
    gl_FragDepth = buffer_depth(entry);
}
