// The core material at a fragment. Extensions change `surface`, and add layers of their own.

// The rows of a material's factors (material.c).
#define CORE_FACTORS factors(0u) // metallic, roughness, normal scale, occlusion strength
#define EMISSION_FACTORS factors(1u) // emission, and the index of refraction
#define SPECULAR_FACTORS factors(2u) // colour, strength
#define COAT_FACTORS factors(3u) // strength, roughness, normal scale; and transmission
#define SHEEN_FACTORS factors(4u) // colour, roughness
#define VOLUME_FACTORS factors(5u) // extinction per metre, thickness
#define FILM_FACTORS factors(6u) // strength, index of refraction, least and greatest thickness
#define ANISOTROPY_FACTORS factors(7u) // strength, rotation
#define DISPERSION_FACTOR factors(7u).z

struct Surface {
    vec3 color;
    float metallic, roughness, occlusion, ior;
    vec3 dielectric_f0, metal_f0;
    float dielectric_f90;
    vec3 emission;
    vec3 view, normal;
    float NoV;
    mat3 frame; // tangent, bitangent, and the normal before any map
    float curvature; // how much that normal changes over a pixel
} surface;

// Widens highlights that would be smaller than a pixel.
float filtered_roughness(float roughness) {
    return min(max(roughness, 0.0525) + surface.curvature, 1.0);
}

vec3 mapped_normal(vec3 texel, float scale) {
    vec3 normal = unit(surface.frame * ((texel * 2.0 - 1.0) * vec3(scale, scale, 1.0)));
    return normal == vec3(0.0) ? surface.frame[2] : normal;
}

#if defined(NORMAL_UV)
#define FRAME_UV NORMAL_UV
#elif defined(CLEARCOAT_NORMAL_UV)
#define FRAME_UV CLEARCOAT_NORMAL_UV
#elif UV_COUNT > 0
#define FRAME_UV v_uv[0].xy
#else
#define FRAME_UV v_position.xy
#endif

// Where the file has none, normals are flat and tangents follow the texture across the triangle.
mat3 tangent_frame() {
    vec3 dx = dFdx(v_position), dy = dFdy(v_position);
    float side = is_front() ? 1.0 : -1.0;
    vec3 normal = unit(cross(unit(dx), unit(dy)));
    if (normal == vec3(0.0)) normal = surface.view;
    normal *= dot(normal, surface.view) < 0.0 ? -side : side;
#ifdef NORMALS
    if (dot(v_normal, v_normal) > 1e-12) normal = normalize(v_normal);
#endif
#ifdef TANGENTS
    vec3 tangent = unit(v_tangent.xyz);
    vec3 bitangent = unit(cross(normal, tangent)) * (v_tangent.w < 0.0 ? -1.0 : 1.0);
#else
    vec2 uv_dx = dFdx(FRAME_UV), uv_dy = dFdy(FRAME_UV);
    float turn = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 tangent = (dx * uv_dy.y - dy * uv_dx.y) * turn;
    vec3 bitangent = (dx * uv_dy.x - dy * uv_dx.x) * turn; // up the image, as v falls
    tangent = unit(tangent - normal * dot(normal, tangent));
    bitangent = cross(normal, tangent) * (dot(cross(normal, tangent), bitangent) < 0.0 ? -1.0 : 1.0);
#endif
    return mat3(tangent, bitangent, normal) * side;
}

void read_surface(vec3 color, mat3 frame) {
    vec4 core = CORE_FACTORS, emission = EMISSION_FACTORS, texel = METALLIC_ROUGHNESS_TEXEL;
    surface.frame = frame;
    surface.normal = frame[2];
    surface.curvature = min(largest(max(abs(dFdx(frame[2])), abs(dFdy(frame[2])))), 1.0);
#ifdef NORMAL_UV
    surface.normal = mapped_normal(NORMAL_TEXEL.rgb, core.z);
#endif
    surface.NoV = clamp(dot(surface.normal, surface.view), 1e-4, 1.0);
    surface.color = surface.metal_f0 = color;
    surface.metallic = clamp(core.x * texel.b, 0.0, 1.0);
    surface.roughness = filtered_roughness(core.y * texel.g);
    surface.occlusion = mix(1.0, OCCLUSION_TEXEL.r, core.w);
    surface.emission = emission.rgb * EMISSIVE_TEXEL.rgb;
    surface.ior = emission.a;
    float root = (surface.ior - 1.0) / (surface.ior + 1.0);
    surface.dielectric_f0 = vec3(root * root);
    surface.dielectric_f90 = 1.0;
}
