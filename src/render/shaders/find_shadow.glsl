// How much of the sky is hidden from a texel of the ground, by the id buffer drawn from below.
// Arguments: in 1.x the shadow's reach in texels, which is also how far the eye is under the ground,
// and in 1.y the texels in a metre.
uniform usampler2D u_pool;
out vec4 o_color;

const float TAPS = 192.0, NEAREST = 0.5;

void main() {
    float reach = u_arguments[1].x, span = log(reach / NEAREST), hidden = 0.0;
    // A spiral, with as many taps in each doubling of the radius.
    for (float i = 0.5; i < TAPS; i++) {
        float radius = NEAREST * exp(span * i / TAPS), turn = 2.39996323 * i;
        ivec2 at = ivec2(gl_FragCoord.xy + radius * vec2(cos(turn), sin(turn)));
        uvec4 id = texelFetch(u_pool, clamp(at, ivec2(0), textureSize(u_pool, 0) - 1), 0);
        // What is low is taken to rise from there, as a wall does.
        float height = max(uintBitsToFloat(id.z) * u_arguments[1].y - reach, radius);
        float share = radius * height / (radius * radius + height * height);
        if (id.x != 0u) hidden += 2.0 * share * share * smoothstep(0.0, 1.0, 1.0 - radius / reach);
    }
    o_color = vec4(1.0 - exp(-2.2 * hidden * span / TAPS));
}
