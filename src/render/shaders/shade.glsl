// The picture: reads the material, layers it under the environment and the lights, and writes
// linear, premultiplied colour.

void read_extensions() {
#ifdef SPECULAR_GLOSSINESS
    read_specular_glossiness();
#endif
#ifdef SPECULAR
    read_specular();
#endif
#ifdef IRIDESCENCE
    read_iridescence();
#endif
#ifdef ANISOTROPY
    read_anisotropy();
#endif
#ifdef TRANSMISSION
    read_transmission();
#endif
#ifdef SHEEN
    read_sheen();
#endif
#ifdef CLEARCOAT
    read_clearcoat();
#endif
}

vec4 lit_by_environment(vec2 shares) {
    vec3 single, multiple, metal_single, metal_multiple;
    scatter(surface.dielectric_f0, surface.dielectric_f90, shares, single, multiple);
    scatter(surface.metal_f0, 1.0, shares, metal_single, metal_multiple);
    vec3 entering = vec3((1.0 - surface.metallic) * (1.0 - largest(single + multiple)));
    vec3 surround = irradiance(surface.normal) * surface.occlusion;
#ifdef ANISOTROPY
    vec3 mirrored = reflected(bent_normal(), surface.roughness);
#else
    vec3 mirrored = reflected(surface.normal, surface.roughness);
#endif
    vec3 diffuse = entering * surface.color;
    vec4 color = vec4(mix(single, metal_single, surface.metallic) * mirrored * specular_occlusion(), 1.0);
#ifdef TRANSMISSION
    diffuse *= 1.0 - transmission;
    color.a = transmit(entering, color.rgb);
#endif
    color.rgb += (diffuse + mix(multiple, metal_multiple, surface.metallic)) * surround;
#ifdef SHEEN
    color.rgb = sheen_under_environment(color.rgb, surround);
#endif
    return color;
}

vec4 shade() {
    vec2 shares = response(surface.NoV, surface.roughness).xy;
    vec4 color = lit_by_environment(shares);
    vec3 highlights = vec3(0.0);
    color.rgb += surface.emission;
#ifdef LIGHTS
    vec3 direct = vec3(0.0);
    float lux = 0.0;
    for (uint i = 0u; i < u_light_count; i++) {
        vec3 light;
        vec3 arriving = incoming(i, light);
        lux += largest(arriving);
        direct += arriving * lit_from(light, shares);
#ifdef CLEARCOAT
        highlights += arriving * coat_under_light(light);
#endif
    }
    float share = lux > u_light_limit ? u_light_limit / lux : 1.0;
    color.rgb += direct * share;
    highlights *= share;
#endif
#ifdef CLEARCOAT
    color = add_coat(color, highlights);
#endif
    return color;
}

void main() {
    bool covered = is_covered();
    vec4 base = v_base_color;
#ifdef FEATURES_UV
    if (style.r >= 0.0) base.rgb = style.rgb;
#endif
    base *= BASE_COLOR_TEXEL;
#ifdef COLORS
    base *= v_color;
#endif
    surface.view = u_orthographic ? -u_forward : -unit(v_position);
#if defined(CAP)
    float entry;
    vec3 normal;
    covered = find_cap(depth_of(v_position), entry, normal) && covered;
    // Matt, and darker than the surface, so that the cut shows as one.
    o_color = vec4(base.rgb * irradiance(normal) * 0.6, 1.0);
#elif defined(UNLIT)
    o_color = vec4(base.rgb, 1.0);
#ifdef MARK_RADIUS
    o_color.rgb += EMISSION_FACTORS.rgb * EMISSIVE_TEXEL.rgb;
#endif
#else
    read_surface(base.rgb, tangent_frame());
    read_extensions();
    // That took the last derivative, so light can be spared where it will not be seen.
    bool is_seen = covered;
#ifdef TIES
    if (u_tie_step == UNDERLAY) is_seen = covered && is_beaten();
#endif
    o_color = vec4(0.0);
    if (is_seen) o_color = shade();
#endif
    // Half floats end at 65504, and a NaN would spread through every blur.
    o_color = min(max(o_color, 0.0), 6e4);
#ifndef CAP
    o_color *= v_look.x;
#ifdef FEATURES_UV
    o_color *= style.a;
#endif
#endif
#ifdef BLEND
    o_color *= clamp(base.a, 0.0, 1.0);
    covered = covered && base.a > 0.002;
#endif
#if defined(SIDES) || defined(SECTION) || defined(CUTOUT) || defined(POINTS) || defined(LINES) || defined(BLEND) || defined(CAP) || defined(LOG_DEPTH) || defined(TIES) || defined(FEATURES_UV)
    // Only now, so that neighbours still had their derivatives.
    if (!covered) discard;
#endif
}
