// KHR_lights_punctual. A light is three rows of the table: position and 1 / range, negative for a
// directional light; direction and the cone's scale; colour and the cone's offset.

// What arrives of a light, and the direction toward it.
vec3 incoming(uint number, out vec3 toward) {
    uint at = u_lights + 3u * number;
    vec4 place = table(at), aim = table(at + 1u), color = table(at + 2u);
    toward = -aim.xyz;
    if (place.w < 0.0) return color.rgb;
    vec3 offset = place.xyz - u_eye - v_position;
    float distance2 = max(dot(offset, offset), 1e-30), spent = distance2 * place.w * place.w;
    toward = unit(offset);
    float cone = clamp(dot(aim.xyz, -toward) * aim.w + color.w, 0.0, 1.0);
    return color.rgb * cone * cone * clamp(1.0 - spent * spent, 0.0, 1.0) / distance2;
}

// What the surface sends to the viewer of a unit of light, its coat aside.
vec3 lit_from(vec3 light, vec2 shares) {
    float NoL = max(dot(surface.normal, light), 0.0);
    float VoH = max(dot(surface.view, unit(light + surface.view)), 0.0);
#ifdef ANISOTROPY
    float lobe = anisotropic_lobe(light);
#else
    float lobe = specular_lobe(surface.normal, light, surface.roughness);
#endif
    vec3 dielectric = fresnel(surface.dielectric_f0, surface.dielectric_f90, VoH);
    vec3 base = surface.color * NoL / PI * (1.0 - largest(dielectric));
#ifdef TRANSMISSION
    base = base * (1.0 - transmission) + transmitted_light(light) * (1.0 - largest(surface.dielectric_f0));
#endif
    // A rough metal gets back what its facets shadow from one another (Turquin 2019).
    vec3 metal = fresnel(surface.metal_f0, 1.0, VoH) * (1.0 + surface.metal_f0 * (1.0 / (shares.x + shares.y) - 1.0));
    vec3 color = base * (1.0 - surface.metallic) + mix(dielectric, metal, surface.metallic) * lobe * NoL;
#ifdef SHEEN
    color = sheen_under_light(color, light);
#endif
    return color;
}
