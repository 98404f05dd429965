// The ground's shadow, seen from above. Arguments: in 1 to 3 the planes that give a position's
// place across the ground's square, from its middle, and its height.
uniform sampler2D u_scene;
out vec4 o_color;

void main() {
    vec3 aside = u_rays * vec3(gl_FragCoord.xy, 1.0);
    mat3x4 to_ground = mat3x4(u_arguments[1], u_arguments[2], u_arguments[3]);
    vec3 start = vec4(u_orthographic ? aside : vec3(0.0), 1.0) * to_ground;
    vec3 ray = vec4(u_orthographic ? u_forward : aside, 0.0) * to_ground;
    if (ray.z >= 0.0 || !u_orthographic && start.z <= 0.0) discard;
    vec2 spot = start.xy - ray.xy * start.z / ray.z;
    if (max(abs(spot.x), abs(spot.y)) > 0.5) discard;
    // Four taps hide the texels' squares.
    vec2 tap = 0.5 / vec2(textureSize(u_scene, 0));
    float shadow = 0.0;
    for (int i = 0; i < 4; i++) shadow += textureLod(u_scene, spot + 0.5 + tap * vec2(i % 2 * 2 - 1, i / 2 * 2 - 1), 0.0).r;
    o_color = vec4(0.0, 0.0, 0.0, 0.2 * shadow);
}
