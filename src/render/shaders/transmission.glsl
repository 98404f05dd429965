// KHR_materials_transmission: the opaque picture is seen through the surface, blurred by roughness.
uniform sampler2D u_scene;

float transmission;
vec3 tint; // of what comes through

void read_transmission() {
    transmission = min(COAT_FACTORS.w * TRANSMISSION_TEXEL.r, 1.0);
    tint = surface.color;
#ifdef VOLUME
    tint *= cross_volume();
#endif
}

// Facets that do not bend light do not blur it.
float transmitted_roughness() {
    return surface.roughness * clamp(surface.ior * 2.0 - 2.0, 0.0, 1.0);
}

// What lies behind, premultiplied. Four taps hide the squares of a magnified mip level.
vec4 seen_through(float ior) {
#ifdef VOLUME
    vec4 clip = u_clip * vec4(volume_exit(ior), 1.0);
#else
    vec4 clip = u_clip * vec4(v_position, 1.0);
#endif
    vec2 size = vec2(textureSize(u_scene, 0)), spot = clip.xy / clip.w * 0.5 + 0.5;
    float level = log2(size.x) * transmitted_roughness();
    vec3 tap = vec3(0.5 * (exp2(level) - 1.0) / size, 0.0);
    vec4 scene = 0.25 * (textureLod(u_scene, spot + tap.xy, level) + textureLod(u_scene, spot - tap.xy, level) +
                         textureLod(u_scene, spot + tap.xz - tap.zy, level) +
                         textureLod(u_scene, spot - tap.xz + tap.zy, level));
    return scene + u_background * (1.0 - scene.a);
}

// Adds what comes through to `color`, and returns the alpha. Where nothing lies behind, the surface
// stays as transparent as its darkest channel, and the rest of its tint is what white would give.
float transmit(vec3 share, inout vec3 color) {
    vec4 behind = seen_through(surface.ior);
    vec3 cover = behind.aaa;
#ifdef DISPERSION
    // KHR_materials_dispersion: blue's index exceeds red's by (ior - 1) over the Abbe number.
    float spread = 0.5 * (surface.ior - 1.0) * DISPERSION_FACTOR / 20.0;
    vec4 red = seen_through(surface.ior - spread), blue = seen_through(surface.ior + spread);
    behind.rb = vec2(red.r, blue.b);
    cover.rb = vec2(red.a, blue.a);
#endif
    vec3 passed = share * transmission * tint, open = passed * (1.0 - cover);
    float clear = max(-largest(-open), 0.0);
    color += passed * behind.rgb + open - clear;
    return 1.0 - clear;
}

// A light behind the surface shines through it as its mirror image would be reflected.
vec3 transmitted_light(vec3 light) {
    float behind = max(-dot(surface.normal, light), 0.0);
    float lobe = specular_lobe(surface.normal, reflect(light, surface.normal), max(transmitted_roughness(), 0.0525));
    return transmission * tint * lobe * behind;
}
