// The specification's microfacet model, for one light and, by the split sum, for the environment.
uniform sampler2D u_response;

float fifth_power(float x) {
    return x * x * x * x * x;
}

vec3 fresnel(vec3 f0, float f90, float cosine) {
    return mix(f0, vec3(f90), fifth_power(1.0 - cosine));
}

// GGX's distribution times its height-correlated visibility.
float specular_lobe(vec3 normal, vec3 light, float roughness) {
    float alpha2 = roughness * roughness * roughness * roughness;
    float NoL = max(dot(normal, light), 0.0), NoV = max(dot(normal, surface.view), 1e-4);
    float NoH = max(dot(normal, unit(light + surface.view)), 0.0);
    float spread = max(NoH * NoH * (alpha2 - 1.0) + 1.0, alpha2);
    float shadowing = NoL * sqrt(mix(NoV * NoV, 1.0, alpha2)) + NoV * sqrt(mix(NoL * NoL, 1.0, alpha2));
    return alpha2 / (2.0 * PI * spread * spread * shadowing);
}

// What a lobe reflects of an even surround: GGX's share of f0 and of f90, and the sheen's albedo.
vec3 response(float NoV, float roughness) {
    return textureLod(u_response, (vec2(NoV, roughness) * 31.0 + 0.5) / 32.0, 0.0).rgb;
}

// What is reflected at once, and what after more bounces between the facets (Fdez-Aguera 2019).
// With a white f0 they sum to one.
void scatter(vec3 f0, float f90, vec2 shares, out vec3 single, out vec3 multiple) {
    float missing = max(1.0 - shares.x - shares.y, 0.0);
    vec3 average = mix(f0, vec3(f90), 1.0 / 21.0);
    single = f0 * shares.x + f90 * shares.y;
    multiple = single * average * missing / (1.0 - missing * average);
}

// A rough lobe leans from the mirror direction toward the normal.
vec3 reflected(vec3 normal, float roughness) {
    float alpha = roughness * roughness;
    return radiance(normalize(mix(reflect(-surface.view, normal), normal, alpha * alpha)), roughness);
}

// Occlusion hides less of a narrow lobe seen head on (Lagarde and de Rousiers 2014).
float specular_occlusion() {
#ifdef OCCLUSION_UV
    float open = surface.occlusion;
    return clamp(pow(max(surface.NoV + open, 0.0), exp2(-16.0 * surface.roughness - 1.0)) - 1.0 + open, 0.0, 1.0);
#else
    return 1.0;
#endif
}
