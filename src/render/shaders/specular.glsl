// KHR_materials_specular: the strength and colour of the dielectric's reflection.
void read_specular() {
    vec4 specular = SPECULAR_FACTORS * vec4(SPECULAR_COLOR_TEXEL.rgb, SPECULAR_TEXEL.a);
    surface.dielectric_f0 = min(surface.dielectric_f0 * specular.rgb, 1.0) * specular.a;
    surface.dielectric_f90 = specular.a;
}
