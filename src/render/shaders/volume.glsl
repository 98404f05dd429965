// KHR_materials_volume: light bends on entering, and is absorbed on its way through.

// Gives where the refracted ray leaves, and returns the share of light that is left.
vec3 cross_volume(out vec3 exit) {
    vec4 volume = VOLUME_FACTORS;
    float thickness = volume.a * THICKNESS_TEXEL.g * v_look.z;
    exit = v_position + thickness * refract(-surface.view, surface.normal, 1.0 / max(surface.ior, 1.0));
    return exp(-volume.rgb * thickness);
}
