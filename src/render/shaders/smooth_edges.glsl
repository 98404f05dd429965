// Places the lines of find_edges.glsl between pixels, by where their staircases step, as
// morphological antialiasing does (Reshetov 2009). Those texels are at the pixels' corners, so their
// lines run through the centres. For the line along a pixel's row in red and green, and along its
// column in blue and alpha, it writes the offset, then 16 times the kind plus 15 times the slope.
// Argument: how far to look for a step, in 1.x.
uniform sampler2D u_scene;
out vec4 o_color;

// `at` and the result are given as if the line ran along a row.
vec2 lines_at(ivec2 at, bool upright) {
    vec2 lines = textureLod(u_scene, (vec2(upright ? at.yx : at) + 0.5) / vec2(textureSize(u_scene, 0)), 0.0).rg;
    return upright ? lines.yx : lines;
}

// 1 for an edge and 2 for a cut's outline, which do not continue each other.
float family(float line) {
    return sign(line) + step(0.97, line);
}

// How many texels on a run goes, and half a pixel toward the row in which it then continues.
vec2 follow(ivec2 at, int way, bool upright, float own) {
    const ivec2 down = ivec2(0, 1);
    vec2 here = lines_at(at, upright);
    for (float count = 0.0; count < u_arguments[1].x; count++) {
        ivec2 next = at + ivec2(way, 0);
        vec2 there = lines_at(next, upright);
        bool is_risen_to = (way > 0 ? here.y : there.y) > 0.0, goes_on = family(there.x) == own;
        if (goes_on && !is_risen_to) {
            at = next;
            here = there;
            continue;
        }
        bool falls = lines_at((way > 0 ? at : next) + down, upright).y > 0.0 && family(lines_at(next + down, upright).x) == own;
        bool rises = is_risen_to && family(lines_at(next - down, upright).x) == own;
        // Two lines that step together touch, and are not one run.
        if (!goes_on || falls && rises) return vec2(count, 0.5 * (float(falls) - float(rises)));
        at = next;
        here = there;
    }
    return vec2(u_arguments[1].x, 0.0);
}

vec2 place(ivec2 at, bool upright) {
    float line = lines_at(at, upright).x, next = lines_at(at + ivec2(1, 0), upright).x, shift = 1.0;
    if (next > line) {
        line = next;
        shift = 0.0;
        at.x++;
    }
    if (line == 0.0) return vec2(0.0);
    vec2 before = follow(at, -1, upright, family(line)), after = follow(at, 1, upright, family(line));
    float run = before.x + after.x + 1.0, along = 2.0 * (before.x + shift) / run - 1.0;
    float steps = abs(sign(before.y)) + abs(sign(after.y));
    if (u_arguments[1].x > 0.0) {
        // A short run is part of a diagonal, or else only the riser of lines that run the other way.
        if (steps == 0.0 && run <= family(line)) return vec2(0.0);
        if (run == 1.0 && steps == 1.0) {
            float fall = after.y - before.y;
            before.y = -fall;
            after.y = fall;
        }
        // Edges that crowd together are fainter, or fine detail would turn black.
        float crowd = 0.0;
        for (int side = -1; side <= 1; side += 2)
            crowd += max(sign(lines_at(at + ivec2(0, side), upright).x), 0.8 * sign(lines_at(at + ivec2(0, 2 * side), upright).x));
        if (run <= 3.0 && steps < 2.0) crowd = max(crowd, 3.0 - steps);
        if (line < 0.97) line *= 1.0 - 0.24 * crowd;
    }
    float end = along < 0.0 ? before.y : after.y;
    return vec2(end * abs(along) * 254.0 + 127.0, 16.0 * round(15.0 * line) + round(30.0 * abs(end) / run)) / 255.0;
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    o_color = vec4(place(at, false), place(at.yx, true));
}
