// KHR_materials_clearcoat: a clear layer over everything else, emission included.
float coat, coat_roughness;
vec3 coat_normal;

void read_clearcoat() {
    vec3 given = COAT_FACTORS.xyz;
    coat = min(given.x * CLEARCOAT_TEXEL.r, 1.0);
    coat_roughness = filtered_roughness(given.y * CLEARCOAT_ROUGHNESS_TEXEL.g);
    coat_normal = surface.frame[2];
#ifdef CLEARCOAT_NORMAL_UV
    coat_normal = mapped_normal(CLEARCOAT_NORMAL_TEXEL.rgb, given.z);
#endif
}

vec3 coat_under_light(vec3 light) {
    float VoH = max(dot(surface.view, unit(light + surface.view)), 0.0);
    return coat * fresnel(vec3(0.04), 1.0, VoH) * specular_lobe(coat_normal, light, coat_roughness) *
           max(dot(coat_normal, light), 0.0);
}

// Lays the coat over a premultiplied colour. The base loses at least what the coat reflects.
vec4 add_coat(vec4 base, vec3 highlights) {
    float NoV = clamp(dot(coat_normal, surface.view), 0.0, 1.0);
    float albedo = dot(response(NoV, coat_roughness).xy, vec2(0.04, 1.0));
    float taken = coat * max(fresnel(vec3(0.04), 1.0, NoV).r, albedo);
    vec3 mirrored = coat * albedo * reflected(coat_normal, coat_roughness) * surface.occlusion;
    return base * (1.0 - taken) + vec4(mirrored + highlights, taken);
}
