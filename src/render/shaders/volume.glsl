// KHR_materials_volume: light bends on entering, and is absorbed on its way through.

float thickness;

// The share of light that is left.
vec3 cross_volume() {
    vec4 volume = VOLUME_FACTORS;
    thickness = volume.a * THICKNESS_TEXEL.g * v_look.z;
    return exp(-volume.rgb * thickness);
}

// Where the refracted ray leaves.
vec3 volume_exit(float ior) {
    return v_position + thickness * refract(-surface.view, surface.normal, 1.0 / max(ior, 1.0));
}
