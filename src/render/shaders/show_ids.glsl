// The id buffer as colours. Argument 0.y is 1 to tell elements apart.
uniform usampler2D u_pool;
in vec2 v_spot;
out vec4 o_color;

void main() {
    uvec4 id = textureLod(u_pool, vec2(v_spot.x, 1.0 - v_spot.y), 0.0);
    uint bits = (id.x + id.w / 2u * 7919u) * 2654435761u + id.y * uint(u_arguments[0].y) * 2246822519u;
    bits = (bits ^ bits >> 15) * 3266489917u;
    vec3 color = vec3(uvec3(bits) >> uvec3(8, 16, 24) & 255u) / 320.0 + 0.2;
    o_color = id.x != 0u ? vec4(color, 1.0) : vec4(pow(u_background.rgb, vec3(1.0 / 2.2)), u_background.a);
}
