// KHR_materials_anisotropy: a lobe that is rougher along one direction of the surface.
float anisotropy;
mat3 grain; // the rough direction, the smooth one, and the normal

void read_anisotropy() {
    vec2 given = ANISOTROPY_FACTORS.xy;
    vec3 texel = vec3(1.0, 0.0, 1.0);
#ifdef ANISOTROPY_UV
    texel = ANISOTROPY_TEXEL.rgb * vec3(2.0, 2.0, 1.0) - vec3(1.0, 1.0, 0.0);
#endif
    float c = cos(given.y), s = sin(given.y);
    vec3 rough = surface.frame * vec3(mat2(c, s, -s, c) * texel.xy, 0.0);
    vec3 across = unit(cross(surface.normal, rough));
    grain = mat3(cross(across, surface.normal), across, surface.normal);
    anisotropy = across == vec3(0.0) ? 0.0 : min(given.x * texel.b, 1.0);
}

float anisotropic_lobe(vec3 light) {
    if (anisotropy == 0.0) return specular_lobe(surface.normal, light, surface.roughness);
    float alpha = surface.roughness * surface.roughness;
    vec3 range = vec3(mix(alpha, 1.0, anisotropy * anisotropy), alpha, 1.0);
    vec3 l = light * grain, v = vec3((surface.view * grain).xy, surface.NoV);
    vec3 h = unit(l + v) / range;
    float shadowing = max(l.z, 0.0) * length(v * range) + v.z * length(l * range);
    return 0.5 / max(PI * range.x * range.y * dot(h, h) * dot(h, h) * shadowing, 1e-12);
}

// The environment is read once, about a normal that is bent toward the viewer along the grain.
vec3 bent_normal() {
    vec3 facing = unit(surface.view - grain[1] * dot(grain[1], surface.view));
    float round_share = 1.0 - anisotropy * (1.0 - surface.roughness);
    round_share *= round_share;
    return normalize(mix(facing, surface.normal, max(round_share * round_share, 1e-4)));
}
