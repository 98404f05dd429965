// Fills one level of the atlas from the panorama: the GGX lobe seen head on (Karis 2013), each
// sample read at the mip level of its share of the lobe (Colbert and Krivanek 2007).
uniform sampler2D u_scene;
in vec2 v_spot;
out vec4 o_color;

vec3 panorama(vec3 direction, float solid_angle) {
    vec2 size = vec2(textureSize(u_scene, 0));
    vec2 uv = vec2(atan(direction.z, direction.x + 1e-9) / (2.0 * PI) + 0.5,
                   acos(clamp(direction.y, -1.0, 1.0)) / PI);
    float texel = 2.0 * PI * PI * max(length(direction.xz), 0.25) / (size.x * size.y);
    return textureLod(u_scene, uv, 0.5 * log2(solid_angle / texel)).rgb;
}

void main() {
    float level = u_arguments[0].x, samples = u_arguments[0].y;
    float side = level_place(level).y;
    vec3 normal = normalize(unfold((v_spot * side - 0.5) / (side - 2.0) * 2.0 - 1.0).xzy);
    vec3 across = normalize(cross(normal, abs(normal.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    mat3 frame = mat3(across, cross(normal, across), normal);
    float alpha2 = max(pow(level / LAST_LEVEL, 6.0), 1e-12);
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < samples; i++) {
        // Only half vectors within 45 degrees reflect above the horizon.
        float share = (i + 0.5) / samples / (1.0 + alpha2);
        float tan2 = alpha2 * share / (1.0 - share);
        float cosine = (1.0 - tan2) / (1.0 + tan2), turn = i * 2.39996323;
        vec3 light = vec3(2.0 * sqrt(tan2) / (1.0 + tan2) * vec2(cos(turn), sin(turn)), cosine);
        float spread = (alpha2 + tan2) / (1.0 + tan2);
        float solid_angle = 4.0 * PI * spread * spread / (alpha2 * (1.0 + alpha2) * samples);
        sum += cosine * vec4(panorama(frame * light, max(2.0 * solid_angle, 8.0 / (side * side))), 1.0);
    }
    o_color = sum / sum.a;
}
