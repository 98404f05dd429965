// The environment, blurred for eight roughnesses: octahedral maps side by side, each half the size
// of the one before, down to 32 texels. A map's outer texels lie on the fold, so it needs no border.
// Its last row and column are spare, which puts a texel on each axis, where the map has creases.
uniform sampler2D u_environment;

const float LAST_LEVEL = 7.0;

float level_of(float roughness) {
    return LAST_LEVEL * pow(roughness, 0.6666667);
}

// The left edge and the side of a level, in texels.
vec2 level_place(float level) {
    float halvings = min(level, log2(u_atlas_size) - 5.0);
    float side = floor(u_atlas_size * exp2(-halvings) + 0.5);
    return vec2(floor(2.0 * (u_atlas_size - side) + (level - halvings) * side + 0.5), side);
}

vec3 atlas_level(vec2 spot, float level) {
    vec2 place = level_place(level);
    vec2 texel = spot * (place.y - 2.0) + vec2(place.x + 0.5, 0.5);
    return textureLod(u_environment, texel / vec2(textureSize(u_environment, 0)), 0.0).rgb;
}

// The fold is at the bottom, where the least is seen.
vec2 fold(vec3 direction) {
    if (u_z_up) direction = vec3(direction.xz, -direction.y);
    vec2 p = direction.xz / dot(abs(direction), vec3(1.0));
    if (direction.y < 0.0) p = (1.0 - abs(p.yx)) * (step(0.0, p) * 2.0 - 1.0);
    return p * 0.5 + 0.5;
}

vec3 radiance(vec3 direction, float roughness) {
    float level = level_of(roughness);
    float lower = min(floor(level), LAST_LEVEL - 1.0);
    vec2 spot = fold(direction);
    return mix(atlas_level(spot, lower), atlas_level(spot, lower + 1.0), level - lower);
}

// Over pi. At a roughness of 1 the blur is exactly the cosine's.
vec3 irradiance(vec3 normal) {
    return atlas_level(fold(normal), LAST_LEVEL);
}
