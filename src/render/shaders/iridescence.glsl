// KHR_materials_iridescence: a thin film over the base (Belcour and Barla 2017).

// The eye's response to a wave of this path difference in nanometres, in linear sRGB: the Fourier
// transforms of four Gaussians fitted to the CIE curves. The fourth is the second lobe of X.
vec3 film_response(float path, vec3 shift) {
    const vec4 amplitude = vec4(0.846591, 1.000222, 1.001123, 0.153868);
    const vec4 frequency = vec4(0.0105620, 0.0112802, 0.0138757, 0.0140737);
    const vec4 falloff = vec4(1.70855e-7, 3.67331e-7, 2.61035e-7, 1.78766e-7);
    vec4 lobes = amplitude * cos(frequency * path + shift.xyzx) * exp(-falloff * path * path);
    vec3 xyz = lobes.xyz + vec3(lobes.w, 0.0, 0.0);
    return vec3(dot(xyz, vec3(3.2404542, -1.5371385, -0.4985314)),
                dot(xyz, vec3(-0.9692660, 1.8760108, 0.0415560)),
                dot(xyz, vec3(0.0556434, -0.2040259, 1.0572252)));
}

// The f0 with which Schlick's formula gives the film's reflectance toward the viewer.
vec3 film_f0(vec3 base_f0, float ior, float thickness) {
    float inner_cos2 = 1.0 - (1.0 - surface.NoV * surface.NoV) / (ior * ior);
    if (inner_cos2 < 0.0) return vec3(1.0);
    vec3 root = sqrt(clamp(base_f0, 0.0, 0.9999));
    vec3 base_ior = (1.0 + root) / (1.0 - root);
    vec3 outer = vec3((ior - 1.0) / (ior + 1.0)), inner = (base_ior - ior) / (base_ior + ior);
    vec3 top = fresnel(outer * outer, 1.0, surface.NoV);
    vec3 bottom = fresnel(inner * inner, 1.0, sqrt(inner_cos2));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);

    float path = 2.0 * ior * thickness * sqrt(inner_cos2);
    vec3 shift = PI * (step(1.0, ior) + vec3(lessThan(base_ior, vec3(ior))));
    vec3 waves = sqrt(round_trip) * film_response(path, shift) +
                 round_trip * film_response(2.0 * path, 2.0 * shift);
    vec3 reflectance = max(top + returned + 2.0 * (returned + top - 1.0) * waves, 0.0);
    float grazing = min(fifth_power(1.0 - surface.NoV), 0.9999);
    return clamp((reflectance - grazing) / (1.0 - grazing), 0.0, 1.0);
}

void read_iridescence() {
    vec4 film = FILM_FACTORS;
    float thickness = mix(film.z, film.w, IRIDESCENCE_THICKNESS_TEXEL.g);
    float strength = thickness > 0.0 ? min(film.x * IRIDESCENCE_TEXEL.r, 1.0) : 0.0;
    // A film of a few molecules is none.
    float ior = mix(1.0, film.y, smoothstep(0.0, 0.03, thickness));
    surface.dielectric_f0 = mix(surface.dielectric_f0, film_f0(surface.dielectric_f0, ior, thickness), strength);
    surface.metal_f0 = mix(surface.metal_f0, film_f0(surface.metal_f0, ior, thickness), strength);
}
