// KHR_materials_pbrSpecularGlossiness: a dielectric with any f0.
void read_specular_glossiness() {
    vec4 texel = METALLIC_ROUGHNESS_TEXEL;
    surface.metallic = 0.0;
    surface.dielectric_f0 = min(SPECULAR_FACTORS.rgb * texel.rgb, 1.0);
    surface.roughness = filtered_roughness(1.0 - (1.0 - CORE_FACTORS.y) * texel.a);
}
