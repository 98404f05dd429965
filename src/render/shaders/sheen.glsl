// KHR_materials_sheen: fibres over the base (Estevez and Kulla 2017, with Neubelt's visibility).
vec3 sheen_color;
float sheen_roughness;

void read_sheen() {
    vec4 sheen = SHEEN_FACTORS * vec4(SHEEN_COLOR_TEXEL.rgb, SHEEN_ROUGHNESS_TEXEL.a);
    sheen_color = sheen.rgb;
    sheen_roughness = clamp(sheen.a, 0.07, 1.0);
}

// What the fibres reflect is taken from the base.
float under_sheen(float cosine) {
    return 1.0 - largest(sheen_color) * response(cosine, sheen_roughness).z;
}

vec3 sheen_under_environment(vec3 base, vec3 surround) {
    return base * under_sheen(surface.NoV) + sheen_color * response(surface.NoV, sheen_roughness).z * surround;
}

vec3 sheen_under_light(vec3 base, vec3 light) {
    float NoL = max(dot(surface.normal, light), 0.0), NoV = surface.NoV;
    float NoH = dot(surface.normal, unit(light + surface.view));
    float power = 1.0 / (sheen_roughness * sheen_roughness);
    float fibres = (2.0 + power) * pow(max(1.0 - NoH * NoH, 1e-7), 0.5 * power) / (2.0 * PI);
    float visible = min(0.25 / (NoL + NoV - NoL * NoV), 1.0);
    return base * min(under_sheen(NoV), under_sheen(NoL)) + sheen_color * fibres * visible * NoL;
}
