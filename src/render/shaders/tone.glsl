// From linear light to the display.

// Khronos PBR Neutral: leaves base colours alone up to 0.76, and takes highlights toward white.
vec3 tone_map(vec3 color) {
    const float knee = 0.76, room = 1.0 - knee;
    float least = min(-largest(-color), 0.08);
    color -= least - least * least / 0.16;
    float peak = largest(color);
    if (peak <= knee) return color;
    float fitted = 1.0 - room * room / (peak - knee + room);
    return mix(vec3(fitted), color * fitted / peak, 1.0 / (1.0 + 0.15 * (peak - fitted)));
}

// Premultiplies a straight colour for the destination, in sRGB unless that encodes by itself.
vec4 for_display(vec3 color, float alpha) {
    color = clamp(color, 0.0, 1.0);
    vec3 encoded = mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
    return vec4(u_arguments[0].x > 0.0 ? color : encoded, 1.0) * alpha;
}
